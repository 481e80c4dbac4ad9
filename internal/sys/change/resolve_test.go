package change_test

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/dossier/dossier/internal/sys/change"
	"github.com/dossier/dossier/internal/sys/git"
	"github.com/dossier/dossier/internal/sys/git/gittest"
)

type files = map[string]string

func TestMain(m *testing.M) {
	// These tests may themselves run for a pull request.
	os.Unsetenv("GITHUB_BASE_REF")
	os.Unsetenv("GITHUB_SHA")
	m.Run()
}

// summary lists a change's files as "modified a.txt, renamed b.txt".
func summary(c *change.Change) string {
	var parts []string
	for _, file := range c.Files {
		parts = append(parts, string(file.Status)+" "+file.Path)
	}
	return strings.Join(parts, ", ")
}

func wantChange(t *testing.T, r *gittest.Repo, req change.Request, want string) *change.Change {
	t.Helper()
	c, err := change.Resolve(t.Context(), r.Open(), r.Dir, req)
	if err != nil {
		t.Fatal(err)
	}
	if got := summary(c); got != want {
		t.Errorf("%s: got %q, want %q", c.Description, got, want)
	}
	return c
}

func wantError(t *testing.T, r *gittest.Repo, req change.Request, want string) string {
	t.Helper()
	_, err := change.Resolve(t.Context(), r.Open(), r.Dir, req)
	if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "\n") {
		t.Fatalf("got %v, want one line with %q", err, want)
	}
	return err.Error()
}

// followRemedy runs the git command that ends an error.
func followRemedy(r *gittest.Repo, message string) {
	_, command, _ := strings.Cut(message, "run: git ")
	r.Git(strings.Fields(command)...)
}

// forked has a branch topic checked out, and main has moved on since.
func forked(t *testing.T) (r *gittest.Repo, fork string) {
	r = gittest.New(t)
	r.Commit("first", files{"a.txt": "a\n", "RULES.md": "first\n"})
	fork = r.Commit("second", files{"b.txt": "b\n"})
	r.Commit("advance", files{"main.txt": "main\n", "RULES.md": "tip\n"})
	r.Git("checkout", "--quiet", "-b", "topic", fork)
	r.Commit("Add topic\n\nBecause.", files{"topic.txt": "topic\n"})
	return r, fork
}

func TestBranchAgainstItsMergeBase(t *testing.T) {
	t.Parallel()
	r, fork := forked(t)
	r.Commit("Edit a", files{"a.txt": "edited\n"})
	r.Write("new.txt", "new\n")
	c := wantChange(t, r, change.Request{}, "modified a.txt, added new.txt, added topic.txt")
	if want := "working tree against main (merge base " + fork[:7] + ")"; c.Description != want || c.Base != fork || c.Head != "" {
		t.Errorf("got %q from %s to %q", c.Description, c.Base, c.Head)
	}
	if len(c.Messages) != 2 || c.Messages[0].Text != "Add topic\n\nBecause." || c.Messages[1].Text != "Edit a" {
		t.Errorf("messages are %q", c.Messages)
	}
	wantChange(t, r, change.Request{Head: "topic"}, "modified a.txt, added topic.txt")
	wantChange(t, r, change.Request{Head: "main", Base: "topic"}, "modified RULES.md, added main.txt")
	wantChange(t, r, change.Request{Base: "HEAD~"}, "modified a.txt, added new.txt")
	wantChange(t, r, change.Request{Staged: true}, "")
	r.Git("add", "new.txt")
	r.Write("b.txt", "not staged\n")
	wantChange(t, r, change.Request{Staged: true}, "added new.txt")
	wantChange(t, r, change.Request{Staged: true, Base: "main"}, "modified a.txt, added new.txt, added topic.txt")
	r.Git("branch", "stacked", "HEAD~")
	r.Git("config", "branch.topic.dossierBase", "stacked")
	wantChange(t, r, change.Request{}, "modified a.txt, modified b.txt, added new.txt")
	r.Git("checkout", "--quiet", "--detach")
	wantChange(t, r, change.Request{}, "modified a.txt, modified b.txt, added new.txt, added topic.txt")
}

func TestNearerOfLocalAndRemoteTarget(t *testing.T) {
	t.Parallel()
	origin := gittest.New(t)
	origin.Commit("first", files{"a.txt": "a\n"})
	r := origin.Clone()
	origin.Commit("second", files{"b.txt": "b\n"})
	r.Git("fetch", "--quiet")
	r.Git("checkout", "--quiet", "-b", "topic", "origin/main")
	r.Commit("topic", files{"topic.txt": "topic\n"})
	wantChange(t, r, change.Request{}, "added topic.txt")
	wantChange(t, r, change.Request{Base: "main"}, "added topic.txt")
	r.Git("remote", "set-head", "origin", "--delete")
	wantChange(t, r, change.Request{}, "added topic.txt")

	r.Git("branch", "--force", "main")
	r.Commit("more", files{"more.txt": "more\n"})
	wantChange(t, r, change.Request{}, "added more.txt")
}

func TestRemoteHeadComesBeforeMain(t *testing.T) {
	t.Parallel()
	origin, _ := forked(t)
	r := origin.Clone()
	r.Write("new.txt", "new\n")
	if c := wantChange(t, r, change.Request{}, "added new.txt"); !strings.Contains(c.Description, "origin/topic") {
		t.Error(c.Description)
	}
}

func TestDuringAMergeOfTheTarget(t *testing.T) {
	t.Parallel()
	r, _ := forked(t)
	r.Commit("conflict", files{"RULES.md": "topic\n"})
	if r.Command("merge", "main").Run() == nil {
		t.Fatal("the merge should conflict")
	}
	wantChange(t, r, change.Request{}, "modified RULES.md, added topic.txt")
	if c := wantChange(t, r, change.Request{Staged: true}, "added main.txt"); len(c.Skipped) != 1 || c.Skipped[0].Path != "RULES.md" {
		t.Errorf("skipped %v", c.Skipped)
	}
	r.Commit("Merge main", files{"RULES.md": "tip\n"})
	if c := wantChange(t, r, change.Request{}, "added topic.txt"); len(c.Messages) != 2 {
		t.Errorf("messages are %q", c.Messages)
	}
}

func TestCleanTreeFallsBackToTheLastCommit(t *testing.T) {
	t.Parallel()
	r := gittest.New(t)
	wantChange(t, r, change.Request{}, "")
	r.Write("a.txt", "a\n")
	wantChange(t, r, change.Request{}, "added a.txt")
	wantError(t, r, change.Request{Commit: "HEAD"}, "unknown revision")
	root := r.Commit("first", nil)
	if c := wantChange(t, r, change.Request{}, "added a.txt"); c.Base != "" || c.Head != root || !strings.Contains(c.Notes[0], "last commit") {
		t.Errorf("from %q to %q, noting %q", c.Base, c.Head, c.Notes)
	}
	wantChange(t, r, change.Request{Gate: true}, "")

	r, _ = forked(t)
	r.Git("checkout", "--quiet", "main")
	r.Git("merge", "--quiet", "--message", "Land topic", "topic")
	if c := wantChange(t, r, change.Request{}, "added topic.txt"); len(c.Messages) != 2 || c.Messages[1].Text != "Land topic" {
		t.Errorf("messages are %q", c.Messages)
	}
}

func TestPullRequestCheckout(t *testing.T) {
	origin, _ := forked(t)
	origin.Git("checkout", "--quiet", "--detach", "main")
	origin.Git("merge", "--quiet", "--message", "Trial merge", "topic")
	origin.Git("update-ref", "refs/pull/1/merge", "HEAD")
	origin.Git("config", "uploadpack.allowAnySHA1InWant", "true")
	for _, baseRef := range []string{"main", ""} {
		t.Setenv("GITHUB_BASE_REF", baseRef)
		r := gittest.New(t)
		r.Git("remote", "add", "origin", origin.Dir)
		r.Git("fetch", "--quiet", "--depth=1", "origin", "+refs/pull/1/merge:refs/remotes/pull/1/merge")
		r.Git("checkout", "--quiet", "pull/1/merge")
		wantError(t, r, change.Request{Commit: "HEAD"}, "git fetch --depth=2 origin")
		followRemedy(r, wantError(t, r, change.Request{Gate: true}, "git fetch --depth=2 origin"))
		wantChange(t, r, change.Request{}, "added topic.txt")
		wantChange(t, r, change.Request{Gate: true}, "added topic.txt")
	}
}

func TestShallowCloneNamesTheFetchThatMendsIt(t *testing.T) {
	t.Parallel()
	origin, _ := forked(t)
	origin.Git("checkout", "--quiet", "main")
	r := origin.Clone("--depth=1", "--branch=topic")
	wantError(t, r, change.Request{Gate: true}, "no target branch")
	followRemedy(r, wantError(t, r, change.Request{Base: "origin/main"}, "git fetch --unshallow origin +main:"))
	wantChange(t, r, change.Request{}, "added topic.txt")

	r = origin.Clone("--depth=1", "--branch=topic", "--no-single-branch")
	wantChange(t, r, change.Request{Staged: true}, "")
	followRemedy(r, wantError(t, r, change.Request{}, "lacks the merge base with origin/main"))
	wantChange(t, r, change.Request{}, "added topic.txt")
}

func TestPartialCloneCostsOnlyWhatItLacks(t *testing.T) {
	t.Parallel()
	origin := gittest.New(t)
	origin.Commit("first", files{"edited": "1\n", "moved": "2\n", "deleted": "3\n"})
	origin.Remove("moved")
	origin.Remove("deleted")
	origin.Commit("second", files{"edited": "4\n", "there": "2\n", "added": "5\n"})
	c := wantChange(t, origin.Clone("--filter=blob:none"), change.Request{Commit: "HEAD"}, "added added, deleted deleted, modified edited, renamed there")
	if len(c.Skipped) != 2 || len(c.Files[0].Hunks) != 1 || !slices.ContainsFunc(c.Notes, func(note string) bool { return strings.Contains(note, "git diff") }) {
		t.Errorf("skipped %v, noting %q", c.Skipped, c.Notes)
	}
}

func TestWhoseRules(t *testing.T) {
	t.Parallel()
	r, fork := forked(t)
	r.Commit("rewrite the rules", files{"RULES.md": "committed\n"})
	wantRules := func(req change.Request, want string) {
		t.Helper()
		c, err := change.Resolve(t.Context(), r.Open(), r.Dir, req)
		if err != nil {
			t.Fatal(err)
		}
		if got, _ := c.Rules.Text("RULES.md"); got != want {
			t.Errorf("%s (gate %v): rules are %q, want %q", c.Description, req.Gate, got, want)
		}
	}
	wantRules(change.Request{}, "tip\n")
	wantRules(change.Request{Staged: true}, "tip\n")
	r.Write("RULES.md", "uncommitted\n")
	wantRules(change.Request{}, "uncommitted\n")
	wantRules(change.Request{Staged: true}, "uncommitted\n")
	wantRules(change.Request{Gate: true}, "tip\n")
	wantRules(change.Request{Staged: true, Gate: true}, "tip\n")
	wantRules(change.Request{Head: "HEAD"}, "tip\n")
	wantRules(change.Request{Commit: "HEAD"}, "first\n")
	wantRules(change.Request{RulesFrom: fork}, "first\n")
	wantRules(change.Request{Patch: []byte(r.Git("diff"))}, "committed\n")
	r.Remove("RULES.md")
	wantRules(change.Request{}, "")
}

func TestCommitIsReadWithoutACheckout(t *testing.T) {
	t.Parallel()
	r := gittest.New(t, "--object-format=sha256")
	r.Commit("first", files{"a.txt": "1\n"})
	id := r.Commit("second", files{"a.txt": "2\n"})
	r.Commit("third", files{"a.txt": "3\n", "b.txt": "3\n"})
	c := wantChange(t, r, change.Request{Commit: id}, "modified a.txt")
	if got, _ := c.New.Text("a.txt"); got != "2\n" || len(c.New.Files()) != 1 {
		t.Errorf("a.txt is %q among %v", got, c.New.Files())
	}
}

func TestOnlyAndExclude(t *testing.T) {
	t.Parallel()
	r := gittest.New(t)
	for _, path := range []string{"a.go", "app/[id]/page.tsx", "src/b.go", "src/gen/c.go"} {
		r.Write(path, path)
	}
	wantChange(t, r, change.Request{Only: []string{"*.go"}, Exclude: []string{"gen/"}}, "added a.go, added src/b.go")
	wantChange(t, r, change.Request{Only: []string{"./src", "app/[id]"}, Exclude: []string{"src/*.go"}}, "added app/[id]/page.tsx, added src/gen/c.go")
	if c := wantChange(t, r, change.Request{Only: []string{"*.py"}}, ""); len(c.Touched) != 4 || len(c.Notes) != 1 {
		t.Errorf("touched %q, noting %q", c.Touched, c.Notes)
	}
}

func TestBadRequests(t *testing.T) {
	t.Parallel()
	r, _ := forked(t)
	wantError(t, r, change.Request{Commit: "HEAD", Staged: true}, "--commit and --staged")
	wantError(t, r, change.Request{Only: []string{"src/["}}, "not a valid glob")
	wantError(t, r, change.Request{Base: "absent"}, `--base: unknown revision "absent"`)
	wantError(t, r, change.Request{Head: "absent"}, `--head: unknown revision "absent"`)
	wantError(t, r, change.Request{RulesFrom: "absent"}, `--rules-from: unknown revision "absent"`)
	wantError(t, r, change.Request{Commit: "main..topic"}, "--base and --head")
	r.Git("checkout", "--quiet", "--orphan", "alone")
	r.Commit("unrelated", nil)
	wantError(t, r, change.Request{Base: "main"}, "shares no history")
	r.Write("new.txt", "new\n")
	wantChange(t, r, change.Request{}, "added new.txt")
	if _, err := change.Resolve(t.Context(), nil, r.Dir, change.Request{}); !errors.Is(err, git.ErrNotRepository) {
		t.Errorf("outside git: %v", err)
	}
}

func TestReadingRunsNothingAndWritesNothing(t *testing.T) {
	t.Parallel()
	r, _ := forked(t)
	r.Commit("attributes", files{".gitattributes": "* diff=trap\nb.txt filter=trap\n"})
	r.Write("a.txt", "edited\n")
	r.Write("b.txt", "edited\n")
	patch := r.Git("diff", "a.txt")
	trap := "touch " + r.Path("marker") + "; cat"
	for _, key := range []string{"diff.external", "diff.trap.textconv", "diff.trap.command", "filter.trap.clean", "filter.trap.process", "core.fsmonitor", "core.pager", "gpg.program"} {
		r.Git("config", key, trap)
	}
	before := listing(t, r.Dir)
	wantChange(t, r, change.Request{}, "added .gitattributes, modified a.txt, added topic.txt")
	wantChange(t, r, change.Request{Staged: true}, "")
	wantChange(t, r, change.Request{Commit: "HEAD"}, "added .gitattributes")
	wantChange(t, r, change.Request{Patch: []byte(patch)}, "modified a.txt")
	wantError(t, r, change.Request{Base: "--output=marker"}, "unknown revision")
	wantError(t, r, change.Request{Commit: "--output=marker"}, "unknown revision")
	if after := listing(t, r.Dir); !slices.Equal(before, after) {
		t.Errorf("new or changed: %q", slices.DeleteFunc(after, func(line string) bool { return slices.Contains(before, line) }))
	}
}

func listing(t *testing.T, dir string) (lines []string) {
	t.Helper()
	err := filepath.Walk(dir, func(path string, info fs.FileInfo, err error) error {
		if err == nil {
			lines = append(lines, fmt.Sprint(path, info.Size(), info.ModTime()))
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return lines
}
