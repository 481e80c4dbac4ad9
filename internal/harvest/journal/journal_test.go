package journal

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/dossier/dossier/internal/sys/safefile"
	"github.com/dossier/dossier/internal/sys/safefile/linktest"
)

var before = map[string]string{
	"NOTES.md": "notes\r\n", "a/NOTES.md": "other notes\n", "DELETED.md": "deleted\n", "know/navigation.md": "routes\n",
}

func edits() []Edit {
	was := func(name string) string { return Sum([]byte(before[name])) }
	return []Edit{
		{Path: "NOTES.md", Was: was("NOTES.md"), Remove: true},
		{Path: "a/NOTES.md", Was: was("a/NOTES.md"), Remove: true},
		{Path: "DELETED.md", Was: was("DELETED.md"), Remove: true},
		{Path: "archive/day/NOTES.md", CopyOf: "NOTES.md"},
		{Path: "archive/day/NOTES-2.md", CopyOf: "a/NOTES.md"},
		{Path: "know/navigation.md", Was: was("know/navigation.md"), Content: []byte("routes\nmore\n")},
		{Path: "know/errors/new.md", Content: []byte("new\n")},
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func open(t *testing.T, place Place) *Journal {
	t.Helper()
	j, err := Open(t.Context(), place, nil)
	must(t, err)
	t.Cleanup(j.Close)
	return j
}

func newJournal(t *testing.T) *Journal {
	t.Helper()
	j := open(t, At(t.TempDir(), t.TempDir()))
	for name, content := range before {
		must(t, safefile.Restore(j.Root, name, []byte(content), safefile.Attributes{Mode: 0o640, Modified: time.Unix(1e9, 0)}))
	}
	return j
}

// tree describes every file and folder, with the files' modes and dates.
func tree(t *testing.T, root string) map[string]string {
	t.Helper()
	found := map[string]string{}
	must(t, fs.WalkDir(os.DirFS(root), ".", func(name string, entry fs.DirEntry, err error) error {
		if found[name] = "folder"; err == nil && !entry.IsDir() {
			info, _ := entry.Info()
			found[name] = fmt.Sprint(content(root, name), info.Mode(), info.ModTime().Unix())
		}
		return err
	}))
	return found
}

func content(root, name string) string {
	data, _ := os.ReadFile(filepath.Join(root, name))
	return string(data)
}

// A fault is what happens at one write.
type fault struct {
	name     string
	lands    bool // the write itself is made
	lasting  bool // all later writes fail too
	onlyData bool // of those, only the ones that need space
}

var faults = []fault{
	{name: "one write fails"},
	{name: "one write is made but reports failure", lands: true},
	{name: "the disk fills", lasting: true, onlyData: true},
	{name: "killed before a write", lasting: true},
	{name: "killed after a write", lands: true, lasting: true},
}

type faultyDisk struct {
	fault
	left int // writes before the fault
}

func (d *faultyDisk) try(needsSpace bool, do func() error) error {
	d.left--
	if d.left >= 0 || d.left < -1 && !d.lasting || d.onlyData && !needsSpace {
		return do()
	}
	if d.left == -1 && d.lands {
		_ = do()
	}
	return syscall.ENOSPC
}

func (d *faultyDisk) write(root, name string, data []byte, attributes *safefile.Attributes) error {
	if d.left == 0 && d.lasting && !d.onlyData { // a kill leaves half a temporary file
		_ = safefile.Write(root, path.Join(path.Dir(name), ".dossier-half.tmp"), data[:len(data)/2])
	}
	return d.try(true, func() error { return realDisk{}.write(root, name, data, attributes) })
}

func (d *faultyDisk) rename(root, name, base string) error {
	return d.try(false, func() error { return realDisk{}.rename(root, name, base) })
}

func (d *faultyDisk) remove(root, name string) error {
	return d.try(false, func() error { return realDisk{}.remove(root, name) })
}

func wantSourcesWhole(t *testing.T, j *Journal) {
	t.Helper()
	for name, elsewhere := range map[string]string{
		"NOTES.md":   content(j.Root, "archive/day/NOTES.md"),
		"a/NOTES.md": content(j.Root, "archive/day/NOTES-2.md"),
		"DELETED.md": content(j.Store, CopyPath("DELETED.md", Sum([]byte(before["DELETED.md"])))),
	} {
		if content(j.Root, name) != before[name] && (elsewhere != before[name] || content(j.Root, "know/errors/new.md") != "new\n") {
			t.Errorf("%s is neither in place, nor put away with its knowledge written", name)
		}
	}
}

// TestEveryWriteFails breaks each write of a run, and of its undoing, in each way.
func TestEveryWriteFails(t *testing.T) {
	for _, f := range faults {
		for _, undoing := range []bool{false, true} {
			t.Run(fmt.Sprint(f.name, " undoing=", undoing), func(t *testing.T) {
				t.Parallel()
				writes := 0
				for failAt(t, f, writes, undoing) {
					writes++
				}
				if t.Logf("%d writes", writes); writes < len(edits()) {
					t.Errorf("only %d writes were tried", writes)
				}
			})
		}
	}
}

// failAt reports whether there was an nth write.
func failAt(t *testing.T, f fault, n int, undoing bool) bool {
	j, disk := newJournal(t), &faultyDisk{f, n}
	original := tree(t, j.Root)
	if undoing {
		must(t, j.Apply(t.Context(), edits(), time.Now()))
		j.disk = disk
		_, _ = j.Undo()
	} else {
		j.disk = disk
		_ = j.Apply(t.Context(), edits(), time.Now())
	}
	wantSourcesWhole(t, j)

	j.disk = realDisk{}
	_, err := j.Recover()
	must(t, err)
	if content(j.Root, "DELETED.md") == "" { // the run stands, so all of it must
		if content(j.Root, "NOTES.md") != "" || content(j.Root, "know/navigation.md") != "routes\nmore\n" {
			t.Errorf("write %d: half of the run stands", n)
		}
		_, err = j.Undo()
		must(t, err)
	}
	if got := tree(t, j.Root); !maps.Equal(got, original) {
		t.Errorf("write %d: the tree is\n%v\nand was\n%v", n, got, original)
	}
	must(t, j.Apply(t.Context(), edits(), time.Now()))
	return disk.left < 0
}

func TestChangedFileStopsTheRun(t *testing.T) {
	for _, name := range []string{"NOTES.md", "know/navigation.md", "archive/day/NOTES.md"} {
		j := newJournal(t)
		must(t, safefile.Write(j.Root, name, []byte("newer")))
		want := tree(t, j.Root)
		if err := j.Apply(t.Context(), edits(), time.Now()); !errors.Is(err, ErrChanged) || !maps.Equal(tree(t, j.Root), want) {
			t.Errorf("%s: got %v and %v", name, err, tree(t, j.Root))
		}
	}
}

func TestUndoKeepsLaterEdits(t *testing.T) {
	for _, name := range []string{"NOTES.md", "know/navigation.md", "know/errors/new.md", "archive/day/NOTES.md"} {
		j := newJournal(t)
		must(t, j.Apply(t.Context(), edits(), time.Now()))
		must(t, safefile.Write(j.Root, name, []byte("later")))
		want := tree(t, j.Root)
		if _, err := j.Undo(); err == nil || !strings.Contains(err.Error(), name) || !maps.Equal(tree(t, j.Root), want) {
			t.Errorf("%s: got %v and %v", name, err, tree(t, j.Root))
		}
	}
}

func TestRecoveryKeepsTheArchiveOfAReplacedSource(t *testing.T) {
	j := newJournal(t)
	const allButTheLast = 12
	j.disk = &faultyDisk{fault{lasting: true}, allButTheLast}
	_ = j.Apply(t.Context(), edits(), time.Now())
	must(t, safefile.Create(j.Root, "NOTES.md", []byte("a new summary")))
	j.disk = realDisk{}
	_, err := j.Recover()
	if must(t, err); content(j.Root, "NOTES.md") != "a new summary" || content(j.Root, "archive/day/NOTES.md") != before["NOTES.md"] {
		t.Errorf("got %v", tree(t, j.Root))
	}
}

func TestUndoOutlivesTheArchiveAndTheWorktree(t *testing.T) {
	j := newJournal(t)
	must(t, j.Apply(t.Context(), edits(), time.Now()))
	j.Close()
	other := open(t, Place{t.TempDir(), j.Store})
	if _, err := other.Undo(); !errors.Is(err, ErrNothingToUndo) {
		t.Fatalf("another worktree's run was taken for ours: %v", err)
	}
	must(t, os.RemoveAll(j.Root))
	_, err := other.Undo()
	if must(t, err); content(other.Root, "a/NOTES.md") != before["a/NOTES.md"] {
		t.Errorf("got %v", tree(t, other.Root))
	}
}

func TestLinksAreNotFollowed(t *testing.T) {
	j, outside := newJournal(t), t.TempDir()
	linktest.Symlink(t, outside, filepath.Join(j.Root, "archive"))
	must(t, os.Symlink(outside, filepath.Join(j.Root, ".dossier")))
	_, openErr := Open(t.Context(), At(j.Root, ""), nil)
	for _, err := range []error{openErr, j.Apply(t.Context(), edits(), time.Now())} {
		if !errors.Is(err, safefile.ErrSymlink) || len(tree(t, outside)) != 1 || content(j.Root, "NOTES.md") == "" {
			t.Errorf("got %v, and outside %v", err, tree(t, outside))
		}
	}
}

const firstFormat = `{"version":1,"worktree":"..","time":"2026-01-06T10:00:00Z","steps":[{"path":"NOTES.md",
"before":{"sha256":"ab","copy":"copies/ab/NOTES.md","mode":420,"modified":"2026-01-05T10:00:00Z"}}]}`

func TestRecordVersions(t *testing.T) {
	if r, err := parseRecord([]byte(firstFormat)); err != nil || r.Steps[0].Before.Copy != "copies/ab/NOTES.md" {
		t.Errorf("got %+v, %v", r, err)
	}
	if _, err := parseRecord([]byte(`{"version":2}`)); err == nil || !strings.Contains(err.Error(), "upgrade") {
		t.Errorf("got %v", err)
	}
}

func FuzzRecord(f *testing.F) {
	f.Add([]byte(firstFormat))
	f.Add([]byte(`{"version":1,"steps":[{"path":"../x"}]}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		r, err := parseRecord(data)
		for _, s := range r.Steps {
			if err == nil && !filepath.IsLocal(s.Path) {
				t.Fatalf("%q was accepted", s.Path)
			}
		}
	})
}

func TestUndoAfterACheckoutChangedLineEnds(t *testing.T) {
	j := newJournal(t)
	must(t, j.Apply(t.Context(), edits(), time.Now()))
	for name, now := range map[string]string{"know/errors/new.md": "new\r\n", "know/navigation.md": "routes\r\nmore\r\n", "archive/day/NOTES.md": "notes\n"} {
		must(t, safefile.Write(j.Root, name, []byte(now)))
	}
	_, err := j.Undo()
	must(t, err)
	for name, want := range before {
		if got := content(j.Root, name); got != want {
			t.Errorf("%s holds %q, want %q", name, got, want)
		}
	}
	if left := content(j.Root, "know/errors/new.md"); left != "" {
		t.Errorf("the entry is left: %q", left)
	}
}
