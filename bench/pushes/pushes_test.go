package pushes

import (
	"encoding/json"
	"flag"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/dossier/dossier"
	"github.com/dossier/dossier/bench/internal/replay"
	"github.com/dossier/dossier/internal/base/classify"
	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/base/tokens"
	"github.com/dossier/dossier/internal/code/lang"
	"github.com/dossier/dossier/internal/review/forge/forgetest"
	"github.com/dossier/dossier/internal/sys/change"
	"github.com/dossier/dossier/internal/sys/git/gittest"
	"github.com/dossier/dossier/internal/sys/llm/llmtest"
)

// Pull requests are stood in for by the latest commits of each size, in changed lines.
var sizes = []struct{ from, to int }{{10, 49}, {50, 199}, {200, 1000}}

const perSize = 3

var assignment = regexp.MustCompile(`^\s+[a-z].*= .*\w`)

type trial struct{ first, second int }

func (t trial) ratio() float64 { return float64(t.second) / float64(t.first) }

func TestSecondReview(t *testing.T) {
	if flag.NArg() == 0 {
		t.Skip("name some clones after -args")
	}
	trials := make([][]trial, len(sizes))
	for _, clone := range flag.Args() {
		source, err := replay.Open(t.Context(), clone)
		must(t, err)
		commits, err := source.Log(0, 300)
		must(t, err)
		files := gittest.New(t)
		files.Write(".git/objects/info/alternates", filepath.Join(source.CommonDir(), "objects"))
		for i, size := range sizes {
			want := len(trials[i]) + perSize
			for _, commit := range commits {
				lines := 0
				for _, file := range commit.Files {
					lines += file.Added + file.Deleted
				}
				if lines < size.from || lines > size.to || len(trials[i]) == want {
					continue
				}
				changed, err := source.Change(t.Context(), commit.Parent, commit.ID, nil)
				must(t, err)
				if path, line := addedStatement(changed); path != "" {
					trials[i] = append(trials[i], try(t, files, commit, path, line))
				}
			}
		}
		must(t, source.Close())
	}
	for i, size := range sizes {
		report(t, trials[i], size.from, size.to)
	}
	report(t, slices.Concat(trials...), sizes[0].from, sizes[len(sizes)-1].to)
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// addedStatement is the first assignment that a change adds to production code.
func addedStatement(c *change.Change) (string, change.Line) {
	for _, file := range c.Files {
		for _, hunk := range file.Hunks {
			for _, line := range hunk.Lines {
				if line.Op == change.Add && assignment.MatchString(line.Text) && lang.Detect(file.Path) != nil && !classify.Test(file.Path) {
					return file.Path, line
				}
			}
		}
	}
	return "", change.Line{}
}

// try has a model remark on a line, and then pushes an edit to it.
func try(t *testing.T, files *gittest.Repo, commit replay.Commit, path string, line change.Line) trial {
	files.Git("checkout", "--quiet", "--force", "--detach", commit.ID)
	files.Git("update-ref", "refs/heads/main", commit.Parent)
	server := forgetest.New(t, files)
	server.Title, server.Description, _ = strings.Cut(files.Git("log", "-1", "--format=%B"), "\n")
	remark, _ := json.Marshal(map[string]any{"path": path, "line": line.New, "quote": line.Text, "message": "This value is not checked before it is used."})
	model := llmtest.New(t, llmtest.Reply{Text: `{"comments": [` + string(remark) + `]}`}, llmtest.Reply{Text: `{"comments": []}`})
	repo, err := dossier.Open(t.Context(), files.Dir, dossier.Options{})
	must(t, err)
	defer repo.Close()
	review := func() (sent int) {
		before := len(model.Calls())
		result, err := repo.Review(t.Context(), dossier.ReviewRequest{
			LLM: dossier.LLM(model.Settings()), Post: &dossier.PostRequest{Forge: "github", URL: server.URL, Pull: forgetest.Pull, Token: forgetest.Token},
		})
		if must(t, err); result.Outcome != "reviewed" || before > 0 && len(result.Unreviewed) > 0 {
			t.Fatalf("%s was not reviewed: %+v", commit.ID, result)
		}
		for _, call := range model.Calls()[before:] {
			sent += tokens.Count(call.Prompt)
		}
		return sent
	}
	first := review()
	content, err := os.ReadFile(files.Path(path))
	must(t, err)
	lines := strings.Split(string(content), "\n")
	lines[line.New-1] = strings.Replace(lines[line.New-1], "= ", "= !", 1)
	files.Commit("Mend it", map[string]string{path: strings.Join(lines, "\n")})
	server.Push()
	return trial{first, review()}
}

func report(t *testing.T, trials []trial, from, to int) {
	if len(trials) == 0 {
		return
	}
	median := func(of func(trial) float64) float64 {
		return slices.Sorted(slices.Values(convert.All(trials, of)))[len(trials)/2]
	}
	t.Logf("%d to %d lines, %d commits: medians of %.0f tokens, then %.0f, and of the ratio %.2f; %d are under a fifth", from, to, len(trials),
		median(func(t trial) float64 { return float64(t.first) }), median(func(t trial) float64 { return float64(t.second) }), median(trial.ratio),
		convert.Count(trials, func(t trial) bool { return t.ratio() < 0.2 }))
}
