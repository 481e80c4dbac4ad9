package safefile

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/dossier/dossier/internal/sys/safefile/linktest"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestWriteReplacesAndKeepsPermissions(t *testing.T) {
	root := t.TempDir()
	must(t, Write(root, "a/b/c.md", []byte("one")))
	onDisk := filepath.Join(root, "a", "b", "c.md")
	must(t, os.Chmod(onDisk, 0o600))
	before, _ := os.Stat(onDisk)
	must(t, Write(root, "a/b/c.md", []byte("two")))
	if got, err := Read(root, "a/b/c.md"); string(got) != "two" {
		t.Errorf("read %q, %v", got, err)
	}
	if after, _ := os.Stat(onDisk); after.Mode() != before.Mode() {
		t.Errorf("mode went from %v to %v", before.Mode(), after.Mode())
	}
	if entries, _ := os.ReadDir(filepath.Dir(onDisk)); len(entries) != 1 {
		t.Errorf("left behind: %v", entries)
	}
	if _, err := Read(root, "x/y"); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("absent file: %v", err)
	}
}

func TestCreateHasOneWinner(t *testing.T) {
	root := t.TempDir()
	var wins, winner atomic.Int32
	var group sync.WaitGroup
	for i := range int32(8) {
		group.Go(func() {
			if err := Create(root, "d/f", []byte{byte(i)}); err == nil {
				wins.Add(1)
				winner.Store(i)
			} else if !errors.Is(err, fs.ErrExist) {
				t.Error(err)
			}
		})
	}
	group.Wait()
	if got, _ := Read(root, "d/f"); wins.Load() != 1 || string(got) != string([]byte{byte(winner.Load())}) {
		t.Errorf("%d winners, content %v", wins.Load(), got)
	}
}

func TestSymlinksAndEscapesAreRefused(t *testing.T) {
	outer := t.TempDir()
	root := filepath.Join(outer, "repo")
	must(t, Write(outer, "repo/real/f", []byte("kept")))
	for link, target := range map[string]string{"in": "real", "out": outer, "file": "real/f", "dangling": "new"} {
		linktest.Symlink(t, target, filepath.Join(root, link))
	}
	for _, name := range []string{"in/f", "out/f", "file", "dangling"} {
		_, readErr := Read(root, name)
		for _, err := range []error{Write(root, name, nil), Create(root, name, nil), readErr} {
			if !errors.Is(err, ErrSymlink) {
				t.Errorf("%s: %v", name, err)
			}
		}
	}
	for _, name := range []string{"../f", filepath.Join(outer, "f"), "real", ""} {
		if Write(root, name, nil) == nil {
			t.Errorf("wrote %q", name)
		}
	}
	entries, _ := os.ReadDir(outer)
	if got, _ := Read(root, "real/f"); string(got) != "kept" || len(entries) != 1 {
		t.Errorf("content %q, beside the root %v", got, entries)
	}
}
