package alerts

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/code/resolve"
	"github.com/dossier/dossier/internal/know/standards"
	"github.com/dossier/dossier/internal/review/impact/impacttest"
	"github.com/dossier/dossier/internal/review/verify"
	"github.com/dossier/dossier/internal/sys/cache"
	"github.com/dossier/dossier/internal/sys/config"
	"github.com/dossier/dossier/internal/sys/snapshot"
)

func input(t *testing.T, edits map[string]string, settings string) *Input {
	t.Helper()
	rules := snapshot.FromMap(map[string]string{config.Path: settings})
	cfg, err := config.Load(rules, Names()...)
	if err != nil {
		t.Fatal(err)
	}
	set, err := standards.Discover(t.Context(), rules, cfg, cache.Open(""))
	if err != nil {
		t.Fatal(err)
	}
	return &Input{Impact: impacttest.Of(t, impacttest.Shop(), edits), Config: cfg, Standards: set}
}

func TestFind(t *testing.T) {
	for name, c := range map[string]struct {
		edits    map[string]string
		settings string
		want     []string
	}{
		"a new parameter": {impacttest.NewParameter(), "", []string{"stale_call cart.py:5", "stale_call test_tax.py:5"}},
		"one silenced":    {impacttest.NewParameter(), "silence: {stale_call: [test_*]}", []string{"stale_call cart.py:5"}},
		"a harmless edit": {map[string]string{"banner.py": "GREETING = 'hi'\n"}, "", nil},
		"the gravest first": {
			map[string]string{"AGENTS.md": "Be brief.\n", "test_tax.py": "", "tax.py": "RATE = 20\n"}, "",
			[]string{"dangling_reference cart.py:1", "dangling_reference cart.py:5", "rule_changed AGENTS.md:1"},
		},
	} {
		found := Find(t.Context(), input(t, c.edits, c.settings))
		if got := convert.All(found.Alerts, func(a Alert) string { return fmt.Sprintf("%s %s:%d", a.Kind, a.Path, a.Line) }); !slices.Equal(got, c.want) {
			t.Errorf("%s: %q, want %q", name, got, c.want)
		}
	}
}

func TestAPartRaisesNone(t *testing.T) {
	in := input(t, impacttest.NewParameter(), "")
	in.Part = in.Change.Files
	if found := Find(t.Context(), in); len(found.Alerts) > 0 {
		t.Errorf("%+v", found.Alerts)
	}
}

func TestKindsArePublished(t *testing.T) {
	var schema struct {
		Properties struct {
			Silence struct{ Properties map[string]any }
		}
	}
	raw, schemaErr := os.ReadFile("../../../schemas/config.json")
	manual, manualErr := os.ReadFile("../../../docs/alerts.md")
	if err := errors.Join(schemaErr, manualErr, json.Unmarshal(raw, &schema)); err != nil {
		t.Fatal(err)
	}
	if got := slices.Sorted(maps.Keys(schema.Properties.Silence.Properties)); !slices.Equal(got, slices.Sorted(slices.Values(Names()))) {
		t.Errorf("schemas/config.json can silence %q; want %q", got, Names())
	}
	for _, kind := range Kinds {
		if !strings.Contains(string(manual), "| `"+kind.Name+"` |") || kind.Description == "" || !slices.Contains(verify.Severities, kind.Severity) {
			t.Errorf("%s needs a row in docs/alerts.md, a description and a severity", kind.Name)
		}
	}
}

func TestOfTwoRemovedNamesakesTheOneThatWasUsedIsBlamed(t *testing.T) {
	const class = "class %s:\n    def load_rows(self):\n        pass\n\n    def stay(self):\n        pass\n"
	without := func(name string) string { return "class " + name + ":\n    def stay(self):\n        pass\n" }
	in := input(t, nil, "")
	in.Impact = impacttest.Of(t, map[string]string{
		"a.py": fmt.Sprintf(class, "Album"), "b.py": fmt.Sprintf(class, "Book"), "use.py": "from b import Book\n\nBook().load_rows()\n",
	}, map[string]string{"a.py": without("Album"), "b.py": without("Book")})
	if found := Find(t.Context(), in).Alerts; len(found) != 1 || !strings.Contains(found[0].Message, "Book.load_rows") {
		t.Errorf("%+v", found)
	}
}

func TestANameInTooManyFilesIsNoted(t *testing.T) {
	files := map[string]string{"tax.py": "def with_tax():\n    pass\n"}
	for i := range resolve.MostRead + 1 {
		files[fmt.Sprintf("m%d.py", i)] = "from tax import with_tax\n"
	}
	in := input(t, nil, "")
	in.Impact = impacttest.Of(t, files, map[string]string{"tax.py": "RATE = 1\n"})
	if found := Find(t.Context(), in); len(found.Alerts) == 0 || !strings.Contains(strings.Join(found.Notes, " "), "hold with_tax, only the nearest") {
		t.Errorf("%d alerts; %q", len(found.Alerts), found.Notes)
	}
}
