package standards

import (
	"os"
	"path/filepath"
	"testing"
)

const samples = "../../../../shared/samples"

func sample(t *testing.T, pattern string) string {
	t.Helper()
	found, _ := filepath.Glob(filepath.Join(samples, pattern))
	if len(found) != 1 {
		t.Skipf("no sample %s beside the repository", pattern)
	}
	content, err := os.ReadFile(found[0])
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

func TestPublishedRuleFiles(t *testing.T) {
	on := func(path, text string) *Focus { return &Focus{Paths: []string{path}, Text: text} }
	for _, test := range []struct {
		pattern, scope string
		in, out        *Focus
	}{
		{"mdc/block*/go.mdc", "**/*.go", on("a/b.go", ""), on("a.ts", "")},
		{"mdc/m-miz*/go.mdc", "", on("a.ts", ""), nil},
		{"mdc/*/ankra-cli.mdc", "**/*.sh, **/*.yaml, **/*.yml, Makefile, **/Makefile, **/*.md", on("Makefile", ""), on("a.go", "")},
		{
			"mdc/*/deduplication.mdc", "changes on its topic",
			on("io/sentry/DuplicateEventDetectionEventProcessor.java", "DuplicateEventDetectionEventProcessor"), on("io/sentry/Span.java", "finish(status)"),
		},
		{
			"mdc/*/component-export.mdc", "changes on its topic",
			on("src/components/Row.tsx", "export const Row: React.FC<Props> = props => {"), on("scripts/deploy.sh", "rsync build"),
		},
		{"copilot/*/autohotkey*", "**/*.ahk, **/*.ahk2", on("a/b.ahk2", ""), on("a.py", "")},
		{"copilot/*/github-actions*", ".github/workflows/*.yml", on(".github/workflows/ci.yml", ""), on("ci.yml", "")},
		{"copilot/*/code-review*", "**", on("a/b.c", ""), nil},
		{"copilot/*/java-17*", "*", on("a/b.py", ""), nil},
		{"copilot/*/python*", "python_files/**", on("python_files/a/b.py", ""), on("src/a.py", "")},
	} {
		found, _ := filepath.Glob(filepath.Join(samples, test.pattern))
		content := sample(t, test.pattern)
		folder := map[string]string{".mdc": ".cursor/rules/", ".md": ".github/instructions/"}[filepath.Ext(found[0])]
		set := discover(t, files{folder + filepath.Base(found[0]): content})
		if all := set.All(); len(all) != 1 || all[0].Scope != test.scope || len(set.Warnings())+len(set.Skipped()) > 0 {
			t.Errorf("%s: %.200v, warnings %q, skipped %q", test.pattern, all, set.Warnings(), set.Skipped())
		}
		if len(set.Sections(*test.in)) == 0 || test.out != nil && len(set.Sections(*test.out)) > 0 {
			t.Errorf("%s: wrong for %v or %v", test.pattern, test.in, test.out)
		}
	}
}

func TestPublishedConfigs(t *testing.T) {
	for _, pattern := range []string{"spencermarx*", "nathan*", "moonrunner*"} {
		set := discover(t, files{
			".ocr/config.yaml": sample(t, "ocr-config/"+pattern+"/config.yaml"), "AGENTS.md": "A", "openspec/specs/a/spec.md": "B",
			"openspec/changes/archive/a/proposal.md": "C",
		})
		wantSources(t, set.All(), "openspec/specs/a/spec.md", "AGENTS.md")
		if len(set.config.Warnings)+len(set.Warnings()) > 0 {
			t.Errorf("%s: %q %q", pattern, set.config.Warnings, set.Warnings())
		}
	}
}
