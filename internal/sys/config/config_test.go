package config

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/dossier/dossier/internal/sys/snapshot"
)

func load(t *testing.T, files map[string]string) *Config {
	t.Helper()
	c, err := Load(snapshot.FromMap(files), "secret", "stale_call", "rule_changed")
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func TestDefaults(t *testing.T) {
	c := load(t, nil)
	if c.Found || !c.OpenSpec.Enabled || c.References != nil || c.Budget.Total != nil || c.Excludes("a") || len(c.Warnings) > 0 {
		t.Errorf("%+v", c)
	}
	if !load(t, map[string]string{".dossier/config.yml": "# nothing yet\n"}).Found {
		t.Error("an empty config was not found")
	}
}

func TestBothFilesCountAndOursWins(t *testing.T) {
	c := load(t, map[string]string{
		ocrPath: "context: theirs\nbudget: 900\ncontext_discovery:\n  openspec: {enabled: false, config: a.md}\n  additional: [a]\n",
		Path:    "context: ours\nbudget: {docs: 0}\ncontext_discovery:\n  openspec: {enabled: true}\n  additional: [b]\n",
	})
	if c.Guidance[0].Context != "ours" || c.Guidance[1].Context != "theirs" || !slices.Equal(c.Additional, []string{"a", "b"}) ||
		!c.OpenSpec.Enabled || c.OpenSpec.Config != "a.md" || c.Budget.Total != nil || *c.Budget.Docs != 0 || len(c.Warnings) > 0 {
		t.Errorf("%+v", c)
	}
}

func TestLooseRules(t *testing.T) {
	for source, want := range map[string][]string{
		"\n    - Money: never a float":              {"Money: never a float"},
		"\n    - Money: cents: always\n    - Plain": {"Money: cents: always", "Plain"},
		"\n    - `eval` is banned":                  {"`eval` is banned"},
		"\n    - \"Done\" means it's tested":        {`"Done" means it's tested`},
		"\n    - **Never** panic # why":             {"**Never** panic"},
		"\n    - Logs:\n      - no tokens":          {"Logs:\n  - no tokens"},
		" One, with a comma":                        {"One, with a comma"},
		" Note: one":                                {"Note: one"},
		" |\n    - a: b: c\n    - d\nexclude: *.go": {"a: b: c", "d"},
	} {
		c := load(t, map[string]string{Path: "\ufeffrules:\r\n  critical:" + source + "\n"})
		if got := c.Guidance[0].Critical; !reflect.DeepEqual(got, want) {
			t.Errorf("%q gave %q, want %q", source, got, want)
		}
	}
}

func TestCopiedFromAPage(t *testing.T) {
	c := load(t, map[string]string{Path: "```yaml\nbudget:\n\u00a0\u00a0total:\u00a0900\n```\n"})
	if c.Budget.Total == nil || *c.Budget.Total != 900 {
		t.Errorf("%+v", c)
	}
}

func TestContextAsMap(t *testing.T) {
	for source, want := range map[string]string{"Stack: Go\n  Store: SQLite": "Stack: Go\nStore: SQLite", "with_diff: true": ""} {
		if got := load(t, map[string]string{ocrPath: "context:\n  " + source}).Guidance[0].Context; got != want {
			t.Errorf("%q gave %q", source, got)
		}
	}
}

func TestExcludeAndSilence(t *testing.T) {
	for _, list := range []string{
		"[*.gen.ts, build/, '!build/keep.ts']", "\n  - *.gen.ts\n  - build\n  - !build/keep.ts", `"**/*.gen.{ts,js}, ./build/**, !build/keep.ts"`,
	} {
		c := load(t, map[string]string{Path: "exclude: " + list + "\nsilence:\n  secret: testdata/**\n  stale_call: true\n"})
		if !c.Excludes("a/b.gen.ts") || !c.Excludes("build/x/y.ts") || c.Excludes("build/keep.ts") || c.Excludes("builder.ts") {
			t.Errorf("%q gave %q", list, c.Exclude)
		}
		if !c.Silenced("secret", "testdata/k") || c.Silenced("secret", "k") || !c.Silenced("stale_call", "a/b") || c.Silenced("rule_changed", "k") {
			t.Error("wrong alerts silenced")
		}
	}
}

func TestInstructions(t *testing.T) {
	for _, test := range []struct{ setting, text, path, warning string }{
		{"", "default", instructionsPath, ""},
		{"Be brief. See a.md", "Be brief. See a.md", Path, ""},
		{"./docs/review.md", "from a file", "docs/review.md", ""},
		{"gone.md", "", "", "does not exist"},
		{"../up.md", "", "", "leads out"},
	} {
		c := load(t, map[string]string{Path: "instructions: " + test.setting, instructionsPath: "default\n", "docs/review.md": "from a file\n"})
		if c.Instructions != test.text || c.InstructionsPath != test.path || !strings.Contains(strings.Join(c.Warnings, ""), test.warning) {
			t.Errorf("%q gave %q from %q, %q", test.setting, c.Instructions, c.InstructionsPath, c.Warnings)
		}
	}
}

func TestUnknownKeys(t *testing.T) {
	for source, want := range map[string]string{
		"\nbudgte: 900":            `:2: unknown key "budgte" is ignored; did you mean "budget"?`,
		"rules:\n  critcal: [a]":   `did you mean "rules.critical"?`,
		"additional: [a]":          `did you mean "context_discovery.additional"?`,
		"silence: {secrets: true}": `did you mean "silence.secret"?`,
		"endpoint: x":              `unknown key "endpoint" is ignored`,
		"version: 2":               "upgrade dossier",
	} {
		if got := load(t, map[string]string{Path: source}).Warnings; len(got) != 1 || !strings.HasSuffix(got[0], want) {
			t.Errorf("%q gave %q", source, got)
		}
	}
}

func TestErrorsNameFileLineAndCause(t *testing.T) {
	bomb := "a0: &a0 [x, x]\n"
	for i := 1; i < 40; i++ {
		bomb += fmt.Sprintf("a%d: &a%[1]d [*a%d, *a%[2]d]\n", i, i-1)
	}
	for source, want := range map[string]string{
		"context: a\nbudget:\n  total: lots": `:3: budget.total must be a whole number`,
		"budget: 20":                         `:1: budget must be a whole number in plain digits, 500 or more`,
		"similar:\n  min_similarity: 70":     `:2: similar.min_similarity must be a number from 0 to 1`,
		"\nsimilar: 3":                       `:2: similar must hold indented`,
		"rules:\n\tcritical: [a]":            `:2: a tab in the indentation`,
		"context: a\nexclude: [a, b\nx: y":   `: not valid YAML`,
		"just words":                         `:1: expected settings`,
		"context: &a [*a]":                   `:1: aliases expand`,
		bomb + "context: *a39":               `: aliases expand`,
	} {
		_, err := Load(snapshot.FromMap(map[string]string{Path: source}))
		if err == nil || !strings.HasPrefix(err.Error(), Path+":") || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q gave %v", source, err)
		}
	}
}
