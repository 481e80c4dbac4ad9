package cache

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"testing"

	"github.com/dossier/dossier/internal/sys/safefile/linktest"
)

func store(t *testing.T, dir string, pairs ...string) {
	t.Helper()
	c := Open(dir)
	for i := 0; i < len(pairs); i += 2 {
		c.Put(pairs[i], []byte(pairs[i+1]))
	}
	if err := c.Close(); err != nil {
		t.Error(err)
	}
}

func load(dir, name string) string {
	c := Open(dir)
	defer c.Close()
	return string(c.Get(name))
}

func segmentFiles(dir string) []string {
	files, _ := filepath.Glob(filepath.Join(dir, "*"+segmentSuffix))
	return files
}

func TestNewestValueWinsThroughMerges(t *testing.T) {
	dir := t.TempDir()
	for i := range 40 {
		store(t, dir, "shared", fmt.Sprint(i), fmt.Sprint("own", i), "x")
		if got := load(dir, "shared"); got != fmt.Sprint(i) {
			t.Fatalf("after write %d: got %q", i, got)
		}
	}
	if load(dir, "own0") != "x" || load(dir, "absent") != "" {
		t.Error("a merge lost or invented a value")
	}
	if n := len(segmentFiles(dir)); n > mostSegments {
		t.Errorf("%d segments", n)
	}
}

func TestDamageIsAMiss(t *testing.T) {
	dir := t.TempDir()
	store(t, dir, "a", "first", "b", "second")
	path := segmentFiles(dir)[0]
	whole, _ := os.ReadFile(path)
	for i := range whole {
		flipped := bytes.Clone(whole)
		flipped[i] ^= 0x40
		for _, damaged := range [][]byte{flipped, whole[:i]} {
			if err := os.WriteFile(path, damaged, 0o644); err != nil {
				t.Fatal(err)
			}
			a, b := load(dir, "a"), load(dir, "b")
			if a != "" && a != "first" || b != "" && b != "second" || a != "" && b != "" {
				t.Fatalf("damage at byte %d gave %q and %q", i, a, b)
			}
		}
	}
}

func TestEvictionSparesWhatIsInUse(t *testing.T) {
	dir := t.TempDir()
	store(t, dir, "live", "kept")
	const limit = 20_000
	for i := range 200 {
		c := Open(dir)
		c.limit = limit
		c.Keep(slices.Values([]string{"live"}))
		c.Put(fmt.Sprint(i), make([]byte, 1000))
		if err := c.Close(); err != nil {
			t.Fatal(err)
		}
	}
	c := Open(dir)
	defer c.Close()
	if c.Size() > limit || c.Get("199") == nil || string(c.Get("live")) != "kept" {
		t.Errorf("size %d, newest %v, live %q", c.Size(), c.Get("199") != nil, c.Get("live"))
	}
}

func TestARunThatKeepsNothingSparesALargeIndex(t *testing.T) {
	dir := t.TempDir()
	store(t, dir, "index", string(make([]byte, 3000)))
	for _, limit := range []int64{1000, 300} {
		c := Open(dir)
		c.limit = limit
		c.Put("history", []byte("x"))
		if err := c.Close(); err != nil || (load(dir, "index") != "") != (limit == 1000) {
			t.Errorf("with a limit of %d, %d bytes are left: %v", limit, len(load(dir, "index")), err)
		}
	}
}

func TestWritersAtOnceLoseNothing(t *testing.T) {
	dir := t.TempDir()
	var writers sync.WaitGroup
	for w := range 8 {
		writers.Go(func() {
			for i := range 10 {
				store(t, dir, fmt.Sprint(w, "-", i), "x")
			}
		})
	}
	writers.Wait()
	for n := range 80 {
		if name := fmt.Sprint(n/10, "-", n%10); load(dir, name) != "x" {
			t.Errorf("lost %s", name)
		}
	}
}

func TestUnwritableCacheStillServesTheRun(t *testing.T) {
	c := Open(filepath.Join(t.TempDir(), "absent"))
	c.Put("big", make([]byte, flushAt))
	if len(c.Get("big")) != flushAt {
		t.Error("the value is gone")
	}
	if c.Close() == nil {
		t.Error("the failure went unreported")
	}
}

func TestLocateRefusesALinkInTheGitDirectory(t *testing.T) {
	gitDir, elsewhere, home := t.TempDir(), t.TempDir(), t.TempDir()
	t.Setenv("DOSSIER_CACHE_DIR", "")
	t.Setenv("HOME", home)
	t.Setenv("XDG_CACHE_HOME", home)
	t.Setenv("LocalAppData", home)
	linktest.Symlink(t, elsewhere, filepath.Join(gitDir, "dossier"))
	dir, err := Locate(gitDir, "project")
	if written, _ := os.ReadDir(elsewhere); err != nil || len(written) > 0 || !bytes.HasPrefix([]byte(dir), []byte(home)) {
		t.Errorf("got %q, %v; wrote %v through the link", dir, err, written)
	}
}

// FuzzSegment gives the table a good checksum, so that its rows are believed.
func FuzzSegment(f *testing.F) {
	k := hashKey("a")
	f.Add([]byte("value"), slices.Concat(k[:], make([]byte, 8), []byte{5, 0, 0, 0}, binary.LittleEndian.AppendUint32(nil, checksum([]byte("value")))))
	f.Add([]byte{}, slices.Concat(k[:], bytes.Repeat([]byte{0xff}, 16)))
	f.Fuzz(func(t *testing.T, values, table []byte) {
		dir := t.TempDir()
		footer := binary.LittleEndian.AppendUint32(binary.LittleEndian.AppendUint32(nil, uint32(len(table)/rowSize)), checksum(table))
		if err := os.WriteFile(filepath.Join(dir, "0"+segmentSuffix), slices.Concat(values, table, footer, []byte(magic)), 0o644); err != nil {
			t.Fatal(err)
		}
		c := Open(dir)
		c.limit = 64
		c.Keep(slices.Values([]string{"a"}))
		c.Get("a")
		c.Put("b", []byte("new"))
		if err := c.Close(); err != nil || load(dir, "b") != "new" {
			t.Errorf("a new value was lost: %v", err)
		}
	})
}
