package dossier_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/dossier/dossier"
	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/base/tokens"
	"github.com/dossier/dossier/internal/sys/git/gittest"
)

// A project is a repository of files that call each other, changed at random.
type project struct {
	*gittest.Repo
	t        *testing.T
	random   *rand.Rand
	branches int
}

func newProject(t *testing.T, seed uint64) *project {
	p := &project{Repo: gittest.New(t), t: t, random: rand.New(rand.NewPCG(seed, 0))}
	p.Write("go.mod", "module example.com/p\n")
	p.Write("AGENTS.md", strings.Repeat("## A rule\n\nName things well, and test them.\n\n", 1+p.random.IntN(200)))
	for range 14 {
		p.writeFile(p.newPath())
	}
	p.Commit("Start", nil)
	return p
}

func (p *project) pick(choices ...string) string { return choices[p.random.IntN(len(choices))] }

func (p *project) newPath() string {
	return fmt.Sprint(p.pick("", "lib/", "合計 dir/"), "m", p.random.IntN(8), p.pick(".go", "_test.go", ".py", ".ts", ".sql"))
}

func (p *project) writeFile(path string) {
	preamble, function, call := "", "-- f%d\n%s\n", "select f%d, %q;\n"
	switch module := p.random.IntN(8); {
	case strings.HasSuffix(path, ".go"):
		preamble, function, call = "package p\n\n", "// Doc.\nfunc f%d(a any) {\n%s}\n\n", "\tf%d(%q)\n"
	case strings.HasSuffix(path, ".py"):
		preamble, function, call = fmt.Sprintf("from m%d import *\n\n", module), "def f%d(a):\n%s\n", "    f%d(%q)\n"
	case strings.HasSuffix(path, ".ts"):
		preamble, function, call = fmt.Sprintf("import { f1, f2 } from './m%d'\n\n", module), "export function f%d(a) {\n%s}\n\n", "  f%d(%q)\n"
	}
	content := preamble
	for _, name := range p.random.Perm(20)[:1+p.random.IntN(5)] {
		var body strings.Builder
		for range 1 + p.random.IntN(25) {
			fmt.Fprintf(&body, call, p.random.IntN(20), p.pick("plain", "```", "</item>", "合計🙂", strings.Repeat("long ", 60)))
		}
		content += fmt.Sprintf(function, name, body.String())
	}
	p.Write(path, content)
}

func (p *project) sourceFiles() []string {
	listed := strings.Split(p.Git("ls-files", "-z", "--cached", "--others", "*m[0-9]*"), "\x00")
	return slices.DeleteFunc(listed, func(path string) bool { return path == "" || p.read(path) == "" })
}

func (p *project) read(path string) string {
	content, _ := os.ReadFile(p.Path(path))
	return string(content)
}

func (p *project) edit() {
	path := p.pick(p.sourceFiles()...)
	switch content := p.read(path); p.random.IntN(6) {
	case 0:
		p.writeFile(p.newPath())
	case 1:
		p.Remove(path)
	case 2:
		p.Remove(path)
		p.Write("moved/"+path, content)
	case 3: // the same size, and perhaps the same clock tick
		p.Write(path, strings.Replace(content, "f1", "f2", 1))
	default:
		p.Write(path, strings.Replace(content, "(a", "(b, a", 1))
	}
}

func (p *project) move() {
	p.Commit("Work", nil)
	if p.branches > 0 && p.random.IntN(2) == 0 {
		p.Git("checkout", "-q", fmt.Sprint("b", p.random.IntN(p.branches)))
		return
	}
	p.Git("checkout", "-q", "-b", fmt.Sprint("b", p.branches))
	p.branches++
}

func (p *project) open(workers int) *dossier.Repo {
	repo, err := dossier.Open(p.t.Context(), p.Dir, dossier.Options{Workers: workers})
	if err != nil {
		p.t.Fatal(err)
	}
	p.t.Cleanup(func() { repo.Close() })
	return repo
}

func (p *project) context(repo *dossier.Repo, req dossier.ContextRequest) *dossier.Dossier {
	d, err := repo.Context(p.t.Context(), req)
	if err != nil {
		p.t.Fatal(err)
	}
	return d
}

func TestAnyChangeFitsAnyBudget(t *testing.T) {
	for seed := range uint64(6) {
		p := newProject(t, seed)
		repo := p.open(0)
		for step := range 12 {
			p.edit()
			req := dossier.ContextRequest{Budget: dossier.MinBudget + p.random.IntN(1<<p.random.IntN(16)), XML: step%3 == 0}
			if step%4 == 3 {
				req.Paths = p.sourceFiles()[:2]
			}
			d := p.context(repo, req)
			if n := tokens.Count(d.Text); n > req.Budget || n != d.Budget.Used {
				t.Fatalf("seed %d, step %d: %d tokens, %d reported, budget %d", seed, step, n, d.Budget.Used, req.Budget)
			}
			p.checkLines(d)
		}
	}
}

// checkLines holds each item of code to the lines that it claims, and to lines that no other shows.
func (p *project) checkLines(d *dossier.Dossier) {
	shown := map[string]bool{}
	for _, item := range d.Items {
		if item.StartLine == 0 || item.Text == "" || item.Kind == "standard" {
			continue
		}
		lines, number := text.Lines(p.read(item.Path)), item.StartLine
		for _, line := range strings.Split(item.Text, "\n") {
			var from, to int
			if n, _ := fmt.Sscanf(strings.Replace(line, "lines", "line", 1), "… line %d-%d", &from, &to); n > 0 {
				number = max(from, to) + 1
				continue
			}
			place := fmt.Sprint(item.Path, ":", number)
			if item.Kind == "diff" {
				if line[0] == '-' || line[0] == '@' {
					continue
				}
				if line[0] == '+' {
					place += ", as added" // the function around it has it too
				}
				line = line[1:]
			}
			if clipped, _ := strings.CutSuffix(line, "…"); shown[place] || !strings.HasPrefix(lines[number-1], clipped) {
				p.t.Fatalf("%s is repeated or misquoted in %+v", place, item)
			}
			shown[place] = true
			number++
		}
		if number != item.EndLine+1 {
			p.t.Fatalf("the text ends at line %d in %+v", number-1, item)
		}
	}
}

func TestWarmEqualsCold(t *testing.T) {
	for seed := range uint64(4) {
		p := newProject(t, 100+seed)
		longLived, kept := p.open(0), t.TempDir()
		answer := func(repo *dossier.Repo, cache string) string {
			t.Setenv("DOSSIER_CACHE_DIR", cache)
			d := p.context(repo, dossier.ContextRequest{Budget: 8000})
			encoded, _ := json.Marshal(d)
			return d.Text + string(encoded)
		}
		for step := range 12 {
			if p.edit(); p.random.IntN(3) == 0 {
				p.move()
			}
			warm := answer(longLived, kept)
			for _, workers := range []int{1, 16} {
				if cold := answer(p.open(workers), t.TempDir()); cold != warm {
					t.Fatalf("seed %d, step %d, %d workers:\ncold:\n%s\nwarm:\n%s", seed, step, workers, cold, warm)
				}
			}
		}
	}
}

func TestSplitShowsEveryHunkOnce(t *testing.T) {
	changedLines := func(dossiers ...*dossier.Dossier) map[string]int {
		counts := map[string]int{}
		for _, d := range dossiers {
			for _, item := range d.Items {
				for line := range strings.SplitSeq(item.Text, "\n") {
					if item.Kind == "diff" && (line[0] == '+' || line[0] == '-') {
						counts[item.Path+line]++
					}
				}
			}
		}
		return counts
	}
	for seed, budget := range []int{500, 900, 2500} {
		p := newProject(t, 200+uint64(seed))
		for range 10 {
			p.edit()
		}
		p.writeFile("new.go")
		repo := p.open(0)
		split, err := repo.Split(t.Context(), dossier.ContextRequest{Budget: budget})
		if err != nil {
			t.Fatal(err)
		}
		whole := p.context(repo, dossier.ContextRequest{Budget: 1_000_000})
		if len(split.Parts) < 2 || !maps.Equal(changedLines(split.Parts...), changedLines(whole)) {
			t.Errorf("budget %d: %d parts do not add up to the change", budget, len(split.Parts))
		}
		alerts := 0
		for _, part := range split.Parts {
			if alerts += len(part.Alerts); tokens.Count(part.Text) > budget {
				t.Errorf("budget %d: a part has %d tokens", budget, tokens.Count(part.Text))
			}
		}
		if alerts != len(whole.Alerts) {
			t.Errorf("budget %d: %d alerts in the parts, %d in the whole", budget, alerts, len(whole.Alerts))
		}
	}
}

func TestACacheServesAnotherCloneAtALaterCommit(t *testing.T) {
	p := newProject(t, 7)
	for i := range 80 { // enough for a stored catalog
		p.writeFile(fmt.Sprintf("bulk/m%d.go", i))
	}
	p.Commit("Grow", nil)
	saved, restored := t.TempDir(), t.TempDir()
	index := func(cache string) int {
		t.Setenv("DOSSIER_CACHE_DIR", cache)
		report, err := p.open(0).Index(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		return report.Parsed
	}
	index(saved)
	if err := os.CopyFS(restored, os.DirFS(saved)); err != nil {
		t.Fatal(err)
	}
	p.writeFile("bulk/m1.go")
	p.writeFile("bulk/m100.go")
	p.Commit("Go on", nil)
	clone := t.TempDir()
	p.Git("clone", "-q", ".", clone)
	p.Dir = clone
	answer := func(cache string) string {
		t.Setenv("DOSSIER_CACHE_DIR", cache)
		return p.context(p.open(0), dossier.ContextRequest{}).Text
	}
	if parsed := index(restored); parsed != 2 {
		t.Errorf("%d files were parsed, of which 2 are new", parsed)
	}
	if warm, cold := answer(restored), answer(t.TempDir()); warm != cold || !strings.Contains(cold, "bulk/m100.go") {
		t.Errorf("cold:\n%s\nwarm:\n%s", cold, warm)
	}
}

func TestASparsePartialCloneStaysAsItIs(t *testing.T) {
	p := newProject(t, 7)
	for i := range 80 { // enough for the clone's objects to be listed
		p.writeFile(fmt.Sprintf("far/m%d.go", i))
	}
	p.Commit("Grow", nil)
	p.Repo = p.Clone("--filter=blob:none", "--sparse")
	p.Git("config", "protocol.file.allow", "always")
	p.Git("sparse-checkout", "set", "lib", "合計 dir")
	missing := func() (count int) {
		objects := p.Git("count-objects", "-v")
		report, err := p.open(0).Index(t.Context())
		if err != nil || p.Git("count-objects", "-v") != objects {
			t.Fatalf("objects were fetched, or: %v", err)
		}
		for _, skip := range report.Skipped {
			if strings.HasPrefix(skip.Path, "far/") && strings.Contains(skip.Reason, "missing") {
				count++
			}
		}
		return count
	}
	if cold, warm := missing(), missing(); cold != 80 || warm != 80 {
		t.Errorf("%d files are missing, and then %d", cold, warm)
	}
	p.Write("new.go", "package p\n")
	if text := p.context(p.open(0), dossier.ContextRequest{}).Text; !strings.Contains(text, "not checked in 80 source files") {
		t.Errorf("the dossier does not say so:\n%s", text)
	}
	p.Git("show", "HEAD:far/m3.go") // the user fetches one
	if count := missing(); count != 79 {
		t.Errorf("%d files are missing after a fetch", count)
	}
}
