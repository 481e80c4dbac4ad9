package standards

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/dossier/dossier/internal/sys/config"
)

// filler is a long document on nothing that a test's change is about.
func filler(sections int) string {
	var b strings.Builder
	for i := range sections {
		fmt.Fprintf(&b, "## Garden %d\n\n%s\n\n", i, strings.Repeat(fmt.Sprintf("Tulips in bed %d flower early. ", i), 30))
	}
	return b.String()
}

func TestOrderOfPayment(t *testing.T) {
	set := discover(t, files{
		config.Path:       "context: A shop\nrules: {consider: [Short names], critical: [No floats], important: [Log errors]}",
		"AGENTS.md":       filler(45) + "## Carts\nA cart's total is in cents.\n",
		"web/AGENTS.md":   "Near",
		"web/x/CLAUDE.md": "Nearest",
	})
	sections := set.Sections(Focus{Paths: []string{"web/x/cart.ts"}, Text: "total += cents"})
	for i, want := range []string{"No floats", "Nearest", "Near", "Log errors", "A shop", "Short names", "in cents."} {
		if !strings.HasSuffix(sections[i].Text, want) {
			t.Errorf("section %d is %.60q, want %q", i, sections[i].Text, want)
		}
	}
	if len(sections) != 7+45 {
		t.Errorf("%d sections; every one of a rule file is offered", len(sections))
	}
}

func TestOnlyWhatBearsIsTakenFromDocuments(t *testing.T) {
	set := discover(t, files{
		config.Path: "context_discovery: {additional: [docs]}",
		"CONTRIBUTING.md": "# Contributing\nWelcome!\n## Chat\nJoin us.\n## Code style\nTabs.\n## Dependencies\nPin them.\n" +
			"## The query parser\nRegenerate it.\n" + filler(2),
		"docs/design.md":                         filler(2) + "## Limits\nOnly `parseTree` may recurse on nested nodes.\n",
		"openspec/specs/cli-parse/spec.md":       "# Parse\nReads a query.",
		"openspec/specs/cli-print/spec.md":       "# Print\nShows a table.",
		"openspec/changes/a/proposal.md":         "Speed up query/parser.go.",
		"openspec/changes/a/tasks.md":            "- [ ] Edit query/parser.go",
		"openspec/changes/b/proposal.md":         "Add colours.",
		"openspec/changes/archive/c/proposal.md": "Retire query/parser.go.",
	})
	got := joined(set.Sections(Focus{Paths: []string{"query/parser.go"}, Text: "func parseTree(nested []node)"}))
	for want, texts := range map[bool][]string{
		true:  {"Tabs.", "Regenerate it.", "may recurse", "Reads a query.", "Speed up"},
		false: {"Welcome", "Join us", "Pin them", "Tulips", "Shows a table", "- [ ]", "colours", "Retire"},
	} {
		for _, text := range texts {
			if strings.Contains(got, text) != want {
				t.Errorf("%q shown: %v", text, !want)
			}
		}
	}
	got = joined(set.Sections(Focus{Paths: []string{"go.mod", "openspec/changes/b/tasks.md"}}))
	if !strings.Contains(got, "Pin them") || !strings.Contains(got, "colours") || strings.Contains(got, "Reads a query") {
		t.Errorf("a manifest and a task list gave %q", got)
	}
}

func TestProcessIsLeftOutAndPointsAreMadeOnce(t *testing.T) {
	set := discover(t, files{
		"AGENTS.md":       "- Every exported name has a doc comment.",
		"CONTRIBUTING.md": filler(2) + "## Pull requests\n\n- Rebase on the main branch.\n- A bug fix needs a regression test.\n\nThank you!",
		".github/pull_request_template.md": "Closes #\n\n- [ ] The bug fix has a regression test\n- [ ] No new globals\n" +
			"- [ ] Exported names have doc comments\n- [ ] All tests pass\n",
	})
	sections := set.Sections(Focus{Paths: []string{"a.go"}})
	want := "- Every exported name has a doc comment.\n- A bug fix needs a regression test.\n- [ ] No new globals\n"
	if got := joined(sections); got != want || sections[2].StartLine != 4 {
		t.Errorf("gave %+v", sections)
	}
}

func TestARuleThatIsAllDescription(t *testing.T) {
	set := discover(t, files{".cursor/rules/a.mdc": "---\ndescription: Prefer: early returns\nalwaysApply: true\n---\n"})
	if got := joined(set.Sections(Focus{})); !strings.Contains(got, "early returns") || len(set.All()) != 1 {
		t.Errorf("gave %q", got)
	}
}

func TestSectionsAreExactLinesAndLoseNone(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	blocks := []string{
		"", "", "---", "# Title %d", "### Sub %d", "Under %d\n=====", "- item %d " + strings.Repeat("x ", 90), "Text %d " + strings.Repeat("y ", 200),
		"```sh\n# open %d\n\n" + strings.Repeat("z ", 150) + "\n\n# close %[1]d\n```",
	}
	for range 200 {
		content := "Start\n"
		for i := range random.IntN(80) {
			block := blocks[random.IntN(len(blocks))]
			if strings.Contains(block, "%") {
				block = fmt.Sprintf(block, i)
			}
			content += block + "\n"
		}
		lines := strings.Split(content, "\n")
		shown := make([]bool, len(lines))
		for _, s := range discover(t, files{"AGENTS.md": content}).Sections(Focus{}) {
			own := strings.Split(s.Text, "\n")
			if !slices.Equal(own, lines[s.StartLine-1:][:len(own)]) || strings.Count(s.Text, "```")%2 != 0 || len(s.Text) > sectionBytes+200 {
				t.Fatalf("bad section at line %d of\n%s", s.StartLine, content)
			}
			for i := range own {
				shown[s.StartLine-1+i] = true
			}
		}
		for i, l := range lines {
			if !shown[i] && len(l) > 100 {
				t.Fatalf("line %d is lost from\n%s", i+1, content)
			}
		}
	}
}

func TestAGuidesLessonsInGitAreLeftOut(t *testing.T) {
	set := discover(t, files{"CONTRIBUTING.md": "# Contributing\n\n## Commit style\n\nTell git your name:\n\n```\ngit config user.name A\n```\n\nA commit must do one thing.\n\n" +
		"## Your pull request\n\n* Run the build:\n    * Windows has `build.ps1`\n    * Tests cover the change\n\nGo back after a while, and amend it if tests failed.\n"})
	var got []string
	for _, section := range set.Sections(Focus{Paths: []string{"a.go"}}) {
		got = append(got, strings.TrimSpace(section.Text))
	}
	if slices.Sort(got); !slices.Equal(got, []string{"* Tests cover the change", "A commit must do one thing."}) {
		t.Errorf("got %q", got)
	}
}
