package git_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/dossier/dossier/internal/sys/git"
	"github.com/dossier/dossier/internal/sys/git/gittest"
)

func TestOpenFromASubfolder(t *testing.T) {
	t.Parallel()
	r := gittest.New(t)
	r.Commit("first", map[string]string{"a/b/c.txt": "c\n"})
	worktree := r.Worktree(filepath.Join(filepath.Dir(r.Dir), "second"), "topic")
	for _, want := range []struct{ root, branch string }{{r.Dir, "main"}, {worktree.Dir, "topic"}} {
		repo, err := git.Open(t.Context(), filepath.Join(want.root, "a", "b"))
		if err != nil {
			t.Fatal(err)
		}
		if repo.Root != want.root || repo.Prefix != "a/b" || repo.CommonDir != r.Path(".git") || repo.Branch(t.Context()) != want.branch {
			t.Errorf("got root %s, prefix %s, common %s, branch %s", repo.Root, repo.Prefix, repo.CommonDir, repo.Branch(t.Context()))
		}
	}
}

func TestOpenExplainsFailures(t *testing.T) {
	plain := t.TempDir()
	t.Setenv("GIT_CEILING_DIRECTORIES", filepath.Dir(plain))
	if _, err := git.Open(t.Context(), plain); !errors.Is(err, git.ErrNotRepository) {
		t.Errorf("plain folder: %v", err)
	}
	wantError := func(dir, want string) {
		t.Helper()
		_, err := git.Open(t.Context(), dir)
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "\n") {
			t.Errorf("got %v, want one line with %q", err, want)
		}
	}
	wantError(filepath.Join(plain, "absent"), "is not a folder")
	wantError(gittest.New(t, "--bare").Dir, "bare repository")
	wantError(gittest.New(t).Path(".git"), "git's own folder")
	if foreign := gittest.New(t); os.Chown(foreign.Dir, os.Getuid()+1, -1) == nil { // only root may
		t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
		t.Setenv("GIT_CONFIG_NOSYSTEM", "1")
		wantError(foreign.Dir, "git config --global --add safe.directory "+foreign.Dir)
	}
	t.Setenv("PATH", plain)
	wantError(plain, "install git")
}

func TestEnvironmentCannotRedirectGit(t *testing.T) {
	r, other := gittest.New(t), gittest.New(t)
	want := r.Commit("ours", map[string]string{"ours.txt": "1\n"})
	other.Commit("theirs", map[string]string{"theirs.txt": "2\n"})
	trace := filepath.Join(t.TempDir(), "trace")
	t.Setenv("GIT_DIR", other.Path(".git"))
	t.Setenv("GIT_WORK_TREE", other.Dir)
	t.Setenv("GIT_INDEX_FILE", other.Path(".git/index"))
	t.Setenv("GIT_TRACE", trace)
	repo := r.Open()
	if head, err := repo.Head(t.Context()); head != want {
		t.Errorf("HEAD is %s (%v), want %s", head, err, want)
	}
	if entries, err := repo.Index(t.Context()); len(entries) != 1 || entries[0].Path != "ours.txt" {
		t.Errorf("index is %v (%v)", entries, err)
	}
	if _, err := os.Stat(trace); err == nil {
		t.Error("git wrote a trace")
	}
}

func TestReplacementsAndGraftsAreIgnored(t *testing.T) {
	t.Parallel()
	r := gittest.New(t)
	first := r.Commit("first", map[string]string{"a.txt": "true\n", "b.txt": "false\n"})
	second := r.Commit("second", nil)
	blob := r.Git("rev-parse", "HEAD:a.txt")
	r.Git("replace", blob, r.Git("rev-parse", "HEAD:b.txt"))
	r.Git("config", "core.useReplaceRefs", "true")
	r.Write(".git/info/grafts", second+"\n")
	repo := r.Open()
	if content, err := repo.Read(t.Context(), blob, 100); string(content) != "true\n" {
		t.Errorf("read %q (%v)", content, err)
	}
	if parent, err := repo.Resolve(t.Context(), "HEAD^"); parent != first {
		t.Errorf("parent is %q (%v)", parent, err)
	}
}

func TestResolve(t *testing.T) {
	t.Parallel()
	r := gittest.New(t)
	first := r.Commit("needle", map[string]string{"a.txt": "a\n"})
	r.Git("tag", "-m", "release", "v1")
	r.Commit("second", nil)
	repo := r.Open()
	for _, rev := range []string{"v1", "HEAD~", first[:8], ":/needle"} {
		if id, err := repo.Resolve(t.Context(), rev); id != first {
			t.Errorf("%s is %q (%v)", rev, id, err)
		}
	}
	for _, rev := range []string{"", "absent", "--all", "^HEAD", "v1..HEAD", "HEAD:a.txt", "a\nb", "@{u}", strings.Repeat("1", 40)} {
		if id, err := repo.Resolve(t.Context(), rev); !errors.Is(err, git.ErrUnknownRevision) {
			t.Errorf("%q is %q (%v)", rev, id, err)
		}
	}
}

func TestReadSurvivesLimitsCancellationAndClose(t *testing.T) {
	t.Parallel()
	r := gittest.New(t)
	contents := map[string]string{"empty": "", "small": "small\n", "medium": strings.Repeat("m", 200_000), "large": strings.Repeat("l", 3<<20)}
	r.Commit("first", contents)
	repo := r.Open()
	entries, err := repo.Tree(t.Context(), "HEAD")
	if err != nil || len(entries) != len(contents) {
		t.Fatal(entries, err)
	}
	var readers sync.WaitGroup
	for n := range 8 {
		readers.Go(func() {
			for _, entry := range entries {
				brief, cancel := context.WithCancel(t.Context())
				go cancel()
				if got, err := repo.Read(brief, entry.ID, 4<<20); !errors.Is(err, context.Canceled) && string(got) != contents[entry.Path] {
					t.Errorf("%s while cancelling: %d bytes, %v", entry.Path, len(got), err)
				}
				got, err := repo.Read(t.Context(), entry.ID, 100)
				if want := contents[entry.Path]; len(want) > 100 != errors.Is(err, git.ErrTooLarge) || len(want) <= 100 && (err != nil || string(got) != want) {
					t.Errorf("%s: %d bytes, %v", entry.Path, len(got), err)
				}
				if n == 0 {
					repo.Close()
				}
			}
		})
	}
	readers.Wait()
}

func TestPartialCloneIsNeverCompleted(t *testing.T) {
	t.Parallel()
	for _, format := range []string{"sha1", "sha256"} {
		origin := gittest.New(t, "--object-format="+format)
		for n := range 4 {
			origin.Commit("edit", map[string]string{"a.txt": fmt.Sprintln(n)})
		}
		clone := origin.Clone("--filter=blob:none")
		clone.Git("config", "protocol.file.allow", "always")
		repo := clone.Open()
		for n := 3; n > 0; n-- {
			if _, err := repo.Read(t.Context(), origin.Git("rev-parse", fmt.Sprintf("HEAD~%d:a.txt", n)), 100); !errors.Is(err, git.ErrMissing) {
				t.Errorf("%s: an absent blob gave %v", format, err)
			}
			if got, err := repo.Read(t.Context(), origin.Git("rev-parse", "HEAD:a.txt"), 100); string(got) != "3\n" {
				t.Errorf("%s: a present blob gave %q, %v", format, got, err)
			}
		}
		clone.Git("show", "HEAD~1:a.txt") // the user fetches it
		if got, err := repo.Read(t.Context(), origin.Git("rev-parse", "HEAD~1:a.txt"), 100); string(got) != "2\n" {
			t.Errorf("%s: a blob fetched since gave %q, %v", format, got, err)
		}
	}
}
