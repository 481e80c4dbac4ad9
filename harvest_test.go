package dossier_test

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/dossier/dossier"
	"github.com/dossier/dossier/internal/base/markdown"
	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/sys/git/gittest"
	"github.com/dossier/dossier/internal/sys/llm/llmtest"
)

const knowledgeFolder = ".opencode/context/"

// A workspace is a repository that agents have littered at random.
type workspace struct{ *project }

func newWorkspace(t *testing.T, seed uint64) workspace {
	w := workspace{&project{Repo: gittest.New(t), t: t, random: rand.New(rand.NewPCG(seed, 9))}}
	w.Commit("Start", map[string]string{"shop/cart.py": "def round_cents(): pass\n", ".gitignore": ".tmp/\n", "README.md": "# Shop\n"})
	return w
}

func (w workspace) words(n int) string {
	words := make([]string, n)
	for i := range words {
		words[i] = w.pick("cart", "ledger", "coupon", "queue", "shard", "región", "缓存", "tenant", "invoice", "cursor", "batch", "lease")
	}
	return strings.Join(words, " ")
}

func (w workspace) summary(sections int) string {
	content := "# " + w.pick("Session summary", "Tax summary", "../../x", "/etc/x summary", "CON", "a | b [c](d) -->", "Navigation") + "\n"
	for range sections {
		content += "\n## " + w.pick(w.words(2), "../../"+w.words(1), "Related") + "\n\n" + w.pick(
			"We chose "+w.words(6)+" in `shop/cart.py` because "+w.words(5)+".",
			"**Problem:** "+w.words(6)+"\n**Fix:** "+w.words(6)+" with `round_cents()`",
			"1. Run "+w.words(4)+"\n2. Stop "+w.words(4)+"\n3. Start "+w.words(4),
			"```py\n"+strings.Repeat("use('"+w.words(5)+"')\n", 1+w.random.IntN(12))+"```",
			"| A | B |\n|-|-|\n"+strings.Repeat("| "+w.words(5)+" | c |\n", 1+w.random.IntN(30)),
			"- [ ] "+w.words(4), "We chose the same thing again because every agent repeats it.",
		) + "\n"
	}
	return content
}

func (w workspace) saved(content string) string {
	return w.pick(content, content, strings.ReplaceAll(content, "\n", "\r\n"), "\ufeff"+content, strings.TrimSuffix(content, "\n"))
}

func (w workspace) litter() {
	for range 2 + w.random.IntN(4) {
		name := w.pick("", ".tmp/", ".tmp/deep/", "a b/") + w.pick("WORK_SUMMARY.md", "SESSION-1.md", "SESSION-(2).md")
		w.Write(name, w.saved(w.summary(1+w.random.IntN(8))))
		_ = os.Chmod(w.Path(name), fs.FileMode(0o600+w.random.IntN(2)*0o155))
	}
	for _, name := range []string{"navigation.md", "development/navigation.md", "development/errors/tax-errors.md", "development/concepts/tax.md"} {
		if w.random.IntN(2) == 0 {
			w.Write(knowledgeFolder+name, w.saved("# Kept\n\n"+strings.Repeat("- A line that was here\n", w.pickInt(1, 90, 192))))
		}
	}
}

func (w workspace) pickInt(choices ...int) int { return choices[w.random.IntN(len(choices))] }

// tree gives each file's mode and content, and each folder.
func (w workspace) tree() map[string]string {
	found := map[string]string{}
	w.must(fs.WalkDir(os.DirFS(w.Dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if name == ".git" {
			return fs.SkipDir
		}
		if found[name] = ""; err == nil && entry.Type().IsRegular() {
			info, _ := entry.Info()
			found[name] = info.Mode().String() + w.read(name)
		}
		return err
	}))
	return found
}

func (w workspace) must(err error) {
	w.t.Helper()
	if err != nil {
		w.t.Fatal(err)
	}
}

func (w workspace) harvest(repo *dossier.Repo, cleanup string) *dossier.HarvestReport {
	w.t.Helper()
	report, err := repo.Harvest(w.t.Context(), dossier.HarvestRequest{}, dossier.HarvestChoice{Approve: "all", Cleanup: cleanup})
	w.must(err)
	return report
}

func TestHarvestThenUndoRestoresEveryByte(t *testing.T) {
	for seed := range uint64(8) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			w := newWorkspace(t, seed)
			repo := w.open(1)
			entries := 0
			for range 2 { // the second round meets the first's names in the archive
				w.litter()
				start, cleanup := w.tree(), w.pick("archive", "archive", "delete", "keep")
				plan, err := repo.PlanHarvest(t.Context(), dossier.HarvestRequest{})
				w.must(err)
				report := w.harvest(repo, cleanup)
				w.checkRun(start, plan, report)
				after := w.tree()
				if again := w.harvest(repo, cleanup); len(again.Entries) > 0 || !maps.Equal(w.tree(), after) {
					t.Fatalf("a second harvest gives:\n%s", again.Text)
				}
				if entries += len(report.Entries); len(report.Entries) == 0 {
					continue
				}
				_, err = repo.UndoHarvest(t.Context())
				if got := w.tree(); err != nil || !maps.Equal(got, start) {
					t.Fatalf("undo gives %v and\n%q\nnot\n%q", err, got, start)
				}
				w.harvest(repo, cleanup)
			}
			if entries == 0 {
				t.Error("nothing was harvested")
			}
		})
	}
}

// checkRun holds a run against its plan, and against the tree that it started from.
func (w workspace) checkRun(start map[string]string, plan *dossier.HarvestPlan, report *dossier.HarvestReport) {
	w.t.Helper()
	var planned, written []string
	for _, item := range plan.Items {
		if item.Skip == "" {
			planned = append(planned, item.ID+item.Target)
		}
	}
	for _, entry := range report.Entries {
		written = append(written, entry.ID+entry.Path)
	}
	if !slices.Equal(planned, written) {
		w.t.Errorf("planned %q, wrote %q", planned, written)
	}
	now := w.tree()
	for _, source := range report.Sources {
		if source.Action == "archive" && now[source.To] != start[source.Path] || source.Action == "keep" && now[source.Path] != start[source.Path] {
			w.t.Errorf("%s is not whole", source.Path)
		}
	}
	for name, content := range now {
		switch {
		case content == start[name] || content == "" || text.HasAnyPrefix(name, ".tmp/archive/harvested/", ".dossier/findings/"):
		case !strings.HasPrefix(name, knowledgeFolder) || strings.Count(content, "\n") >= 200:
			w.t.Errorf("%s was written, with %d lines", name, strings.Count(content, "\n"))
		case strings.Count(content, "was here") != strings.Count(start[name], "was here"):
			w.t.Errorf("%s lost lines", name)
		}
		for _, line := range text.Lines(content) {
			for _, link := range markdown.Links(line) {
				if _, err := os.Stat(w.Path(path.Join(path.Dir(name), link.File()))); err != nil && strings.HasPrefix(name, knowledgeFolder) {
					w.t.Errorf("%s has a broken link: %s", name, line)
				}
			}
		}
	}
}

func TestManyItemsSplitFilesAndNavigation(t *testing.T) {
	w := newWorkspace(t, 1)
	content := "# Session summary\n"
	for n := range 230 {
		// A long guide has a file of its own.
		content += fmt.Sprintf("\n## How to stock store %d\n\n1. Open store %[1]d%s\n2. Add crate %[1]d%[2]s\n", n, strings.Repeat(" and so on", 70))
	}
	w.Write("SESSION-1.md", content)
	w.Write("TAX_SUMMARY.md", "# Tax summary\n"+strings.ReplaceAll(content[len("# Session summary\n"):len(content)/4], "store", "rate"))
	repo, start := w.open(1), w.tree()
	plan, err := repo.PlanHarvest(t.Context(), dossier.HarvestRequest{})
	w.must(err)
	if ids := plan.Items[25].ID + " " + plan.Items[26].ID + " " + plan.Items[52].ID; ids != "Z AA BA" {
		t.Errorf("the IDs run %s", ids)
	}
	report := w.harvest(repo, "archive")
	w.checkRun(start, plan, report)
	checked, err := repo.Check(t.Context(), dossier.CheckRequest{})
	if w.must(err); len(checked.Problems) > 0 || !slices.Contains(report.Navigation, knowledgeFolder+"development/navigation-2.md") {
		t.Errorf("%q have the problems %v", report.Navigation, checked.Problems)
	}
}

func TestTwoHarvestsAtOnce(t *testing.T) {
	w := newWorkspace(t, 3)
	w.litter()
	start := w.tree()
	var group sync.WaitGroup
	reports, errs := make([]*dossier.HarvestReport, 4), make([]error, 4)
	for i := range reports {
		repo := w.open(1)
		group.Go(func() {
			reports[i], errs[i] = repo.Harvest(t.Context(), dossier.HarvestRequest{}, dossier.HarvestChoice{Approve: "all", Cleanup: "archive"})
		})
	}
	group.Wait()
	for _, err := range errs {
		w.must(err)
	}
	if wrote := slices.DeleteFunc(reports, func(r *dossier.HarvestReport) bool { return len(r.Entries) == 0 }); len(wrote) != 1 {
		t.Errorf("%d runs wrote", len(wrote))
	}
	_, err := w.open(1).UndoHarvest(t.Context())
	if w.must(err); !maps.Equal(w.tree(), start) {
		t.Error("one undo does not restore the tree")
	}
}

func TestADamagedPlanChangesNothing(t *testing.T) {
	w := newWorkspace(t, 1)
	w.Write("SESSION-1.md", "# Prices\n\nWe chose whole cents because floats drift.\n")
	repo, start := w.open(1), w.tree()
	plan, err := repo.PlanHarvest(t.Context(), dossier.HarvestRequest{})
	w.must(err)
	saved, err := json.Marshal(plan)
	w.must(err)
	for _, swap := range [][2]string{
		{plan.Items[0].Target, "../outside.md"}, {plan.Items[0].Target, "README.md"}, {plan.Items[0].Target, knowledgeFolder + "a/../../../README.md"},
		{plan.Items[0].Target, knowledgeFolder + "a/AGENTS.md"}, {"SESSION-1.md", "README.md"}, {"SESSION-1.md", "../SESSION-1.md"},
		{plan.Items[0].Fingerprint, "-->"}, {`"kind":"concept"`, `"kind":"../x"`}, {`"schema":1`, `"schema":2`},
	} {
		var damaged dossier.HarvestPlan
		w.must(json.Unmarshal([]byte(strings.ReplaceAll(string(saved), swap[0], swap[1])), &damaged))
		if _, err := repo.Harvest(t.Context(), dossier.HarvestRequest{Plan: &damaged}, dossier.HarvestChoice{Approve: "all", Cleanup: "delete"}); err == nil || !maps.Equal(w.tree(), start) {
			t.Errorf("%s was accepted", swap[1])
		}
	}
}

func TestAModelOnlySorts(t *testing.T) {
	for _, name := range []string{"HOME", "XDG_CONFIG_HOME"} {
		t.Setenv(name, t.TempDir())
	}
	w := newWorkspace(t, 1)
	const password = "hunter2" + "Xq93kLmZ"
	w.Write("SESSION-1.md", "# Work\n\n## Carts\n\nCarts expire.\n\n## Login\n\nWe chose postgres://shop:"+password+"@db/shop because it is there.\n")
	model := llmtest.New(t, llmtest.Reply{Text: `{"sections":[{"id":0,"kind":"concept"},{"id":1,"kind":"skip"},{"id":7,"kind":"guide"}]}`})
	plan, err := w.open(1).PlanHarvest(t.Context(), dossier.HarvestRequest{LLM: new(dossier.LLM(model.Settings()))})
	w.must(err)
	if plan.Items[0].Text != "## Carts\n\nCarts expire." || plan.Items[0].Kind != "concept" || plan.Items[1].Kind != "skip" {
		t.Errorf("got %+v", plan.Items)
	}
	if sent := model.Calls()[0].Body; strings.Contains(sent, password) || !strings.Contains(sent, "postgres://shop") {
		t.Errorf("the model got %s", sent)
	}
}

func TestAModelsWordingIsHeldToItsSource(t *testing.T) {
	for _, name := range []string{"HOME", "XDG_CONFIG_HOME"} {
		t.Setenv(name, t.TempDir())
	}
	w := newWorkspace(t, 1)
	w.Write("SESSION-1.md", "# Work\n\n## Cents\n\nAfter a long look we chose whole cents because floats drift.\n\n## Rounding\n\nWe chose to round once because the audit is of the total.\n\n"+
		"## Mail\n\nWe chose 3 attempts because the relay locks up.\n")
	model := llmtest.New(t, llmtest.Reply{Text: `{"sections":[]}`}, llmtest.Reply{Text: `{"entries":[
		{"ids":[0,1],"text":"We chose whole cents because floats drift. We round once because the audit is of the total."},
		{"ids":[2],"text":"We chose 5 attempts because the relay locks up."},{"ids":[9],"text":"x"}]}`})
	plan, err := w.open(1).PlanHarvest(t.Context(), dossier.HarvestRequest{LLM: new(dossier.LLM(model.Settings()))})
	w.must(err)
	joined, refused := plan.Items[0], plan.Items[1]
	if strings.Contains(joined.Text, "long look") || !strings.Contains(joined.Text, "round once") || len(joined.Also) != 1 || plan.Items[2].Skip != "duplicate, merged into item A" {
		t.Errorf("got %+v", plan.Items)
	}
	if !strings.Contains(refused.Text, "3 attempts") || !strings.Contains(strings.Join(refused.Notes, ""), "the summary does not say") {
		t.Errorf("got %+v", refused)
	}
}

func TestPublishedSummaries(t *testing.T) {
	files, _ := filepath.Glob("../shared/samples/summaries/*/*/*.md")
	if len(files) == 0 {
		t.Skip("no samples beside the repository")
	}
	for _, folder := range []string{"", "work/"} {
		w := newWorkspace(t, 1)
		likely := map[string]bool{}
		for _, file := range files {
			content, err := os.ReadFile(file)
			w.must(err)
			w.Write(folder+filepath.Base(file), string(content))
			likely[folder+filepath.Base(file)] = filepath.Base(filepath.Dir(filepath.Dir(file))) == "agent"
		}
		plan, err := w.open(1).PlanHarvest(t.Context(), dossier.HarvestRequest{})
		w.must(err)
		for name, want := range likely {
			if got := slices.ContainsFunc(plan.Files, func(f dossier.HarvestFile) bool { return f.Path == name && f.Certainty == "likely" }); got != want {
				t.Errorf("%s: likely is %v", name, got)
			}
		}
	}
}
