package snapshot_test

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/dossier/dossier/internal/sys/git/gittest"
	"github.com/dossier/dossier/internal/sys/snapshot"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// wantEdits checks which paths differ from HEAD, and returns the working tree.
func wantEdits(t *testing.T, r *gittest.Repo, want ...string) *snapshot.Snapshot {
	t.Helper()
	repo := r.Open()
	working := must(snapshot.Worktree(t.Context(), repo))
	if got := snapshot.Differences(must(snapshot.Commit(t.Context(), repo, "HEAD")), working); !slices.Equal(got, want) {
		t.Errorf("edited paths are %q, want %q", got, want)
	}
	return working
}

func wantText(t *testing.T, s *snapshot.Snapshot, path, want string) {
	t.Helper()
	if got, err := s.Text(path); got != want || err != nil {
		t.Errorf("%s reads %q (%v), want %q", path, got, err, want)
	}
}

func wantSkipped(t *testing.T, s *snapshot.Snapshot, want ...string) {
	t.Helper()
	var got []string
	for _, skip := range s.Skipped() {
		got = append(got, skip.Path)
	}
	if !slices.Equal(got, want) {
		t.Errorf("skipped %q, want %q", s.Skipped(), want)
	}
}

func TestWorktreeIsWhatGitWouldStage(t *testing.T) {
	t.Parallel()
	for _, format := range []string{"sha1", "sha256"} {
		r := gittest.New(t, "--object-format="+format)
		r.Commit("first", map[string]string{
			".gitignore": "p/*\n!p/app\n", "kept": "1\n", "edited": "1\n", "deleted": "1\n", "script": "1\n", "empty": "",
			"to-folder": "1\n", "to-file/x": "1\n", "to-link": "1\n", "was-crlf.auto": "a\r\n",
		})
		for path, content := range map[string]string{
			".gitattributes": "*.auto text=auto\n*.text text\n*.raw -text\n*.id ident\n",
			"edited":         "2\n", "p/app/new": "1\n", "p/ignored": "1\n", "with space": "1\n", "日本語": "1\n", "-dash": "1\n",
			"new.auto": "a\r\n", "was-crlf.auto": "b\r\n", "lone-cr.auto": "a\rb\r\n", "a.text": "a\r\n", "a.raw": "a\r\n", "a.id": "$Id: 12 $\n", "intended": "1\n",
		} {
			r.Write(path, content)
		}
		for _, path := range []string{"deleted", "to-folder", "to-file", "to-link"} {
			r.Remove(path)
		}
		r.Write("to-folder/x", "1\n")
		r.Write("to-file", "1\n")
		if runtime.GOOS != "windows" {
			r.Write(`quo"te`, "1\n")
			r.Write("line\nfeed", "1\n")
			r.Symlink("to-link", "kept")
		}
		check(t, os.Chmod(r.Path("script"), 0o755))
		r.Git("add", "--intent-to-add", "intended")
		repo := r.Open()
		if _, ok := must(snapshot.Staged(t.Context(), repo)).Lookup("intended"); ok {
			t.Error("a file that is only intended counts as staged")
		}

		working := must(snapshot.Worktree(t.Context(), repo))
		r.Git("add", "--all")
		if differing := snapshot.Differences(working, must(snapshot.Staged(t.Context(), repo))); differing != nil {
			t.Errorf("%s: git disagrees about %q", format, differing)
		}
		r.Write("edited", "3\n")
		wantText(t, working, "edited", "2\n")
		wantText(t, working, "kept", "1\n")
		wantText(t, working, "p/app/new", "1\n")
	}
}

func TestNothingHidesASameSizeEdit(t *testing.T) {
	t.Parallel()
	for _, hide := range [][]string{
		{"status"},
		{"config", "core.trustctime", "false"},
		{"config", "core.checkStat", "minimal"},
		{"config", "core.ignoreStat", "true"},
		{"update-index", "--assume-unchanged", "a.txt"},
		{"update-index", "--skip-worktree", "a.txt"},
	} {
		r := gittest.New(t)
		past := time.Now().Add(-time.Hour)
		r.Write("a.txt", "one\n")
		check(t, os.Chtimes(r.Path("a.txt"), past, past))
		r.Commit("first", nil)
		r.Git(hide...)
		wantEdits(t, r)
		r.Write("a.txt", "two\n")
		if runtime.GOOS != "windows" { // there git's index has no time that a program cannot set back
			check(t, os.Chtimes(r.Path("a.txt"), past, past))
		}
		wantText(t, wantEdits(t, r, "a.txt"), "a.txt", "two\n")
	}
}

func TestTouchedFilesAreUnchanged(t *testing.T) {
	t.Parallel()
	const large = "a model's weights"
	r := gittest.New(t)
	r.Commit("first", map[string]string{
		"eol.txt": "a\nb\n", "auto.txt": "a\nb\n", "wide.txt": "é\n", "bare.txt": "é\n", "zh.txt": "订单\n", "script": "1\n",
		"model.bin": fmt.Sprintf("%soid sha256:%x\nsize %d\n", snapshot.LFSPointerPrefix, sha256.Sum256([]byte(large)), len(large)),
	})
	r.Write(".git/info/attributes", "eol.txt eol=crlf\nwide.txt working-tree-encoding=UTF-16\nbare.txt working-tree-encoding=UTF-16BE\nzh.txt working-tree-encoding=GBK\n*.bin filter=lfs -text\n")
	r.Git("config", "core.autocrlf", "true")
	r.Git("config", "core.fileMode", "false")
	r.Write("eol.txt", "a\r\nb\r\n")
	r.Write("auto.txt", "a\r\nb\r\n")
	r.Write("wide.txt", "\xff\xfe\xe9\x00\n\x00")
	r.Write("bare.txt", "\x00\xe9\x00\n")
	r.Write("zh.txt", "\xb6\xa9\xb5\xa5\n")
	r.Write("model.bin", large)
	check(t, os.Chmod(r.Path("script"), 0o755))
	wantSkipped(t, wantEdits(t, r))

	r.Write("model.bin", "other weights")
	r.Write("eol.txt", "a\r\nc\r\n")
	wantEdits(t, r, "eol.txt", "model.bin")
}

func TestFilteredFilesAreNeverShown(t *testing.T) {
	t.Parallel()
	r := gittest.New(t)
	r.Commit("first", map[string]string{".gitattributes": "*.key filter=git-crypt\n", "old.key": "cipher text\n"})
	r.Write("old.key", "plain text\n")
	r.Write("new.key", "plain text\n")
	working := wantEdits(t, r)
	wantSkipped(t, working, "new.key", "old.key")
	wantText(t, working, "old.key", "cipher text\n")
}

func TestANewAttributeHidesNoFile(t *testing.T) {
	t.Parallel()
	r := gittest.New(t)
	r.Commit("first", map[string]string{"a.py": "a\n"})
	r.Git("config", "filter.vault.clean", "cat")
	r.Write(".gitattributes", "a.py filter=none\nb.py filter=lfs\nc.py working-tree-encoding=UTF-16\nd.key filter=vault\n")
	for _, name := range []string{"a.py", "b.py", "c.py", "d.key"} {
		r.Write(name, "edited\n")
	}
	working := wantEdits(t, r, ".gitattributes", "a.py", "b.py", "c.py")
	for _, name := range []string{"a.py", "b.py", "c.py"} {
		wantText(t, working, name, "edited\n")
	}
	wantSkipped(t, working, "d.key")
}

func TestSparseCheckoutKeepsAbsentFiles(t *testing.T) {
	t.Parallel()
	r := gittest.New(t)
	r.Commit("first", map[string]string{"in/a.txt": "a\n", "out/b.txt": "b\n"})
	r.Git("sparse-checkout", "set", "--cone", "--sparse-index", "in")
	r.Write("in/a.txt", "edited\n")
	wantText(t, wantEdits(t, r, "in/a.txt"), "out/b.txt", "b\n")
}

func TestNestedRepositories(t *testing.T) {
	t.Parallel()
	r := gittest.New(t)
	head := r.Commit("first", map[string]string{".gitignore": "ignored\n", "a.txt": "a\n"})
	r.Git("update-index", "--add", "--cacheinfo", "160000,"+head+",module")
	r.Git("commit", "--message", "add a submodule")
	for _, folder := range []string{"module", "ignored", "clone"} {
		r.Git("clone", "--quiet", ".", folder)
	}
	nested := r.Worktree(".claude/worktrees/x", "x")
	nested.Write("a.txt", "its own\n")
	wantText(t, wantEdits(t, nested, "a.txt"), "a.txt", "its own\n")
	wantSkipped(t, wantEdits(t, r), "clone", "module")
}

func TestNothingOutsideTheRootIsRead(t *testing.T) {
	t.Parallel()
	outside := t.TempDir()
	check(t, os.WriteFile(filepath.Join(outside, "a.txt"), []byte("private\n"), 0o600))
	r := gittest.New(t)
	r.Commit("first", map[string]string{"a.txt": "a\n", "folder/a.txt": "a\n"})
	r.Remove("folder")
	r.Symlink("folder", outside)
	r.Symlink("link.txt", filepath.Join(outside, "a.txt"))
	r.Git("config", "core.worktree", outside)
	for _, s := range []*snapshot.Snapshot{wantEdits(t, r, "folder", "folder/a.txt", "link.txt"), must(snapshot.Folder(t.Context(), r.Dir))} {
		if _, err := s.Text("link.txt"); !errors.Is(err, snapshot.ErrNotRegular) {
			t.Errorf("a link read as text gave %v", err)
		}
		for _, file := range s.Files() {
			if strings.Contains(string(must(s.Read(file, 1000))), "private") {
				t.Errorf("%s leads outside", file.Path)
			}
		}
	}
}

func TestMissingBlobCostsOneFile(t *testing.T) {
	t.Parallel()
	r := gittest.New(t)
	r.Commit("first", map[string]string{"on-disk": "1\n", "edited": "2\n", "whole": "3\n"})
	for _, path := range []string{"on-disk", "edited"} {
		id := r.Git("rev-parse", "HEAD:"+path)
		r.Remove(".git/objects/" + id[:2] + "/" + id[2:])
	}
	r.Write("edited", "4\n")
	committed := must(snapshot.Commit(t.Context(), r.Open(), "HEAD"))
	if _, err := committed.Text("edited"); !errors.Is(err, snapshot.ErrMissing) {
		t.Errorf("got %v, want ErrMissing", err)
	}
	wantText(t, committed, "on-disk", "1\n")
	wantText(t, committed, "whole", "3\n")
}

func TestOversizeFileIsListedButNotRead(t *testing.T) {
	t.Parallel()
	r := gittest.New(t)
	r.Commit("first", nil)
	r.Write("data.csv", "")
	check(t, os.Truncate(r.Path("data.csv"), 10*snapshot.MaxTextSize))
	if _, err := wantEdits(t, r, "data.csv").Text("data.csv"); !errors.Is(err, snapshot.ErrTooLarge) {
		t.Errorf("got %v, want ErrTooLarge", err)
	}
}

func TestStagedHonoursAHooksIndex(t *testing.T) {
	r := gittest.New(t)
	r.Commit("first", map[string]string{"a.txt": "old\n"})
	r.Write("a.txt", "new\n")
	add := r.Command("add", "a.txt")
	add.Env = append(add.Env, "GIT_INDEX_FILE=.git/next-index.lock")
	check(t, add.Run())
	t.Setenv("GIT_INDEX_FILE", ".git/next-index.lock")
	wantText(t, must(snapshot.Staged(t.Context(), r.Open())), "a.txt", "new\n")
}

func TestFolderIgnoresWhatGitWould(t *testing.T) {
	t.Parallel()
	r := gittest.New(t)
	r.Write(".gitignore", "\xef\xbb\xbf*.log\r\n!keep.log\n/top\nbuild/\np/*\n!p/app\n# comment\n\\#hash\ndeep/**/x\nall/**\n!all/y\n{a,b}\nspace  \n")
	r.Write("sub/.gitignore", "/local\n!*.log\n")
	for path := range strings.FieldsSeq(`a.log keep.log top sub/top build/x sub/build p/x p/app/x #hash deep/x deep/1/2/x deep/y
		all/x all/y a {a,b} space local sub/local sub/deeper/local sub/a.log`) {
		r.Write(path, path)
	}
	want := must(snapshot.Worktree(t.Context(), r.Open()))
	r.Write("node_modules/x/index.js", "")
	folder := must(snapshot.Folder(t.Context(), r.Dir))
	if differing := snapshot.Differences(want, folder); differing != nil {
		t.Errorf("git disagrees about %q", differing)
	}
	wantText(t, folder, "p/app/x", "p/app/x")
}
