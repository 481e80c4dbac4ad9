// Package gittest takes files and commit messages, and gives a real git repository for a test. It does not depend
// on the user's config or the clock, so the same steps give the same commit ids.
package gittest

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/dossier/dossier/internal/sys/git"
	"github.com/dossier/dossier/internal/sys/safefile/linktest"
)

// Repo is a repository in a temporary folder. Its methods fail the test on any error.
type Repo struct {
	Dir    string
	Now    time.Time // the date of the next commit; each commit adds a minute
	Author string    // the name on the next commit

	t testing.TB
}

// New makes an empty repository on the branch main. The options go to git init.
func New(t testing.TB, options ...string) *Repo {
	t.Helper()
	r := at(t, tempDir(t))
	r.Git(append([]string{"init", "--quiet", "--template=", "--initial-branch=main"}, options...)...)
	return r
}

func at(t testing.TB, dir string) *Repo {
	return &Repo{Dir: dir, Now: time.Date(2024, time.January, 1, 12, 0, 0, 0, time.UTC), Author: "Test", t: t}
}

func tempDir(t testing.TB) string {
	t.Helper()
	dir, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	return dir
}

// Clone clones the repository as a remote one would be, so --depth and --filter work.
func (r *Repo) Clone(options ...string) *Repo {
	r.t.Helper()
	r.Git("config", "uploadpack.allowFilter", "true")
	r.Git("config", "uploadpack.allowAnySHA1InWant", "true")
	clone := at(r.t, tempDir(r.t))
	clone.Now = r.Now.Add(time.Hour)
	clone.Git(slices.Concat([]string{"clone", "--quiet", "--template="}, options, []string{"file://" + filepath.ToSlash(r.Dir), "."})...)
	return clone
}

// Worktree adds a worktree on a new branch. A relative dir is inside the repository.
func (r *Repo) Worktree(dir, branch string) *Repo {
	r.t.Helper()
	if !filepath.IsAbs(dir) {
		dir = r.Path(dir)
	}
	r.Git("worktree", "add", "--quiet", "-b", branch, dir)
	worktree := at(r.t, dir)
	worktree.Now = r.Now
	return worktree
}

// Open opens the repository until the test ends.
func (r *Repo) Open() *git.Repo {
	r.t.Helper()
	repo, err := git.Open(r.t.Context(), r.Dir)
	r.check(err)
	r.t.Cleanup(func() { repo.Close() })
	return repo
}

// Git runs a command that must succeed, and returns its output without the last line feed.
func (r *Repo) Git(args ...string) string {
	r.t.Helper()
	cmd := r.Command(args...)
	var stderr strings.Builder
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		r.t.Fatalf("git %s: %v\n%s%s", strings.Join(args, " "), err, out, &stderr)
	}
	return strings.TrimSuffix(string(out), "\n")
}

// Command prepares a git command, for one that needs input or may fail.
func (r *Repo) Command(args ...string) *exec.Cmd {
	cmd := exec.Command("git", append([]string{"-c", "gc.auto=0", "-c", "maintenance.auto=false"}, args...)...)
	cmd.Dir = r.Dir
	date := r.Now.Format(time.RFC3339)
	cmd.Env = append(slices.DeleteFunc(os.Environ(), func(variable string) bool { return strings.HasPrefix(variable, "GIT_") }),
		"GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_CONFIG_NOSYSTEM=1",
		"GIT_AUTHOR_NAME="+r.Author, "GIT_AUTHOR_EMAIL=test@example.com", "GIT_AUTHOR_DATE="+date,
		"GIT_COMMITTER_NAME=Test", "GIT_COMMITTER_EMAIL=test@example.com", "GIT_COMMITTER_DATE="+date)
	return cmd
}

// Path gives the place on disk of a path in the repository.
func (r *Repo) Path(path string) string { return filepath.Join(r.Dir, filepath.FromSlash(path)) }

// Write writes a file, and the folders that lead to it.
func (r *Repo) Write(path, content string) {
	r.t.Helper()
	r.check(os.MkdirAll(filepath.Dir(r.Path(path)), 0o755))
	r.check(os.WriteFile(r.Path(path), []byte(content), 0o644))
}

// Symlink makes path a symbolic link to target.
func (r *Repo) Symlink(path, target string) {
	r.t.Helper()
	r.check(os.MkdirAll(filepath.Dir(r.Path(path)), 0o755))
	linktest.Symlink(r.t, target, r.Path(path))
}

// Remove deletes a file or folder from the working tree.
func (r *Repo) Remove(path string) {
	r.t.Helper()
	r.check(os.RemoveAll(r.Path(path)))
}

// Commit writes files, given by path, commits the whole working tree and returns the commit's id.
func (r *Repo) Commit(message string, files map[string]string) string {
	r.t.Helper()
	for path, content := range files {
		r.Write(path, content)
	}
	r.Git("add", "--all")
	r.Git("commit", "--quiet", "--allow-empty", "--message", message)
	r.Now = r.Now.Add(time.Minute)
	return r.Git("rev-parse", "HEAD")
}

func (r *Repo) check(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatal(err)
	}
}
