// Package cache takes values by key, and gives them back to any process, from immutable, checksummed segment files
// that need no locks. Whatever is damaged, outdated or cannot be written is a miss, never an error.
package cache

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/dossier/dossier/internal/base/convert"
)

// flushAt bounds the unwritten bytes, and so what an interrupted run loses.
const flushAt = 32 << 20

// Cache is safe for concurrent use. It sees what was stored when it was opened
// and what it has been given since.
type Cache struct {
	dir   string // empty when values are only held in memory
	limit int64

	mu           sync.RWMutex
	segments     []*segment // oldest first
	pending      map[key][]byte
	pendingBytes int
	written      int64 // bytes, by this run
	failure      error

	// What this run wanted, which eviction spares.
	usedMu sync.Mutex
	used   []key
	kept   []iter.Seq[string]
}

// Open opens the cache in dir, which exists. With no dir nothing is kept.
func Open(dir string) *Cache {
	c := &Cache{dir: dir, limit: sizeLimit, pending: map[key][]byte{}}
	// A segment that vanishes has been merged into one that the next listing has.
	const tries = 3
	for try := 1; !c.openSegments() && try < tries; try++ {
		c.closeSegments()
	}
	return c
}

func (c *Cache) openSegments() (all bool) {
	all = true
	entries, _ := os.ReadDir(c.dir) // an unreadable cache is an empty one
	for _, entry := range entries {
		if !entry.Type().IsRegular() || !strings.HasSuffix(entry.Name(), segmentSuffix) {
			continue
		}
		path := filepath.Join(c.dir, entry.Name())
		switch s, err := openSegment(path); {
		case err == nil:
			c.segments = append(c.segments, s)
		case errors.Is(err, errDamaged):
			os.Remove(path)
		case errors.Is(err, fs.ErrNotExist):
			all = false
		}
	}
	return all
}

func (c *Cache) closeSegments() {
	for _, s := range c.segments {
		s.file.Close()
	}
	c.segments = nil
}

// Dir is where the cache is kept; empty if it is only in memory.
func (c *Cache) Dir() string { return c.dir }

// Get returns the value stored under name, or nil. The caller must not change it.
func (c *Cache) Get(name string) []byte { return c.GetAll([]string{name})[0] }

// GetAll is Get for many names, with neighbouring values read together.
// Names that start with the same byte are stored side by side.
func (c *Cache) GetAll(names []string) [][]byte {
	keys := convert.All(names, hashKey)
	c.use(keys...)
	c.mu.RLock()
	defer c.mu.RUnlock()
	values := make([][]byte, len(names))
	wanted := map[*segment][]request{}
	for i, k := range keys {
		if value, ok := c.pending[k]; ok {
			values[i] = value
		} else if at, ok := find(c.segments, k); ok {
			wanted[at.segment] = append(wanted[at.segment], request{at, &values[i]})
		}
	}
	for _, requests := range wanted {
		readTogether(requests)
	}
	return values
}

func find(segments []*segment, k key) (location, bool) {
	for _, s := range slices.Backward(segments) {
		if at, ok := s.find(k); ok {
			return at, true
		}
	}
	return location{}, false
}

type request struct {
	location
	into *[]byte
}

// readTogether serves requests for one segment with as few reads as their gaps allow.
func readTogether(requests []request) {
	const widestGap = 16 << 10
	slices.SortFunc(requests, func(a, b request) int { return cmp.Compare(a.offset, b.offset) })
	for len(requests) > 0 {
		start, end, n := requests[0].offset, requests[0].offset, 0
		for ; n < len(requests) && requests[n].offset <= end+widestGap; n++ {
			end = max(end, requests[n].offset+requests[n].length)
		}
		run := make([]byte, end-start)
		if _, err := requests[0].segment.file.ReadAt(run, start); err == nil {
			for _, r := range requests[:n] {
				if value := run[r.offset-start:][:r.length:r.length]; checksum(value) == r.sum {
					*r.into = value
				}
			}
		}
		requests = requests[n:]
	}
}

func (c *Cache) use(keys ...key) {
	c.usedMu.Lock()
	defer c.usedMu.Unlock()
	c.used = append(c.used, keys...)
}

// Keep marks values as in use without reading them, so that eviction spares
// them. The names are asked for only if it comes to that.
func (c *Cache) Keep(names iter.Seq[string]) {
	c.usedMu.Lock()
	defer c.usedMu.Unlock()
	c.kept = append(c.kept, names)
}

// Put stores a value, which the caller must not change afterwards.
func (c *Cache) Put(name string, value []byte) {
	k := hashKey(name)
	c.use(k)
	c.mu.Lock()
	defer c.mu.Unlock()
	c.pending[k] = value
	if c.pendingBytes += len(value); c.pendingBytes >= flushAt {
		c.flush()
	}
}

// Flush writes what is pending now, for values too dear to lose if the process is killed.
func (c *Cache) Flush() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.flush()
}

// flush writes what is pending. After a failure it stays in memory.
func (c *Cache) flush() {
	if len(c.pending) == 0 || c.dir == "" || c.failure != nil {
		return
	}
	s, err := writeSegment(c.dir, slices.Collect(maps.Keys(c.pending)), func(k key) []byte { return c.pending[k] })
	if err != nil {
		c.failure = err
		return
	}
	c.segments = append(c.segments, s)
	c.pending, c.pendingBytes, c.written = map[key][]byte{}, 0, c.written+s.size
}

// Close writes what is pending and keeps the cache within its bounds. An error
// means only that the next run has more to do.
func (c *Cache) Close() error {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.flush()
	var replaced []*segment
	if c.written > 0 {
		replaced = c.compact()
		removeAbandonedTempFiles(c.dir)
	}
	c.closeSegments()
	for _, s := range replaced {
		os.Remove(s.path) // another process may have done so, or hold it open
	}
	c.written = 0
	return c.failure
}

// Size is the number of bytes that the cache takes, or will once it is closed.
func (c *Cache) Size() int64 {
	c.mu.RLock()
	defer c.mu.RUnlock()
	return totalSize(c.segments) + int64(c.pendingBytes)
}

// Locate finds and creates the cache folder of the project at root:
// $DOSSIER_CACHE_DIR, else one under git's common directory, else one in the
// user's cache directory. It returns "" if none of them can be written.
func Locate(gitCommonDir, root string) (string, error) {
	if dir := os.Getenv("DOSSIER_CACHE_DIR"); dir != "" {
		if err := os.MkdirAll(dir, 0o755); err != nil {
			return "", fmt.Errorf("DOSSIER_CACHE_DIR: %w; name a folder that can be written", err)
		}
		return dir, nil
	}
	if gitCommonDir != "" {
		dir := filepath.Join(gitCommonDir, "dossier", "cache")
		// An unpacked archive can hold a link here, to make us write elsewhere.
		if !isLink(filepath.Dir(dir)) && !isLink(dir) && makeWritable(dir) {
			return dir, nil
		}
		root = gitCommonDir
	}
	if userCache, err := os.UserCacheDir(); err == nil {
		sum := sha256.Sum256([]byte(root))
		if dir := filepath.Join(userCache, "dossier", "projects", hex.EncodeToString(sum[:8])); makeWritable(dir) {
			return dir, nil
		}
	}
	return "", nil
}

func isLink(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && info.Mode()&os.ModeSymlink != 0
}

// makeWritable tries a write, since permission bits say nothing of a read-only mount.
func makeWritable(dir string) bool {
	if os.MkdirAll(dir, 0o755) != nil {
		return false
	}
	probe, err := os.CreateTemp(dir, "*"+tempSuffix)
	if err != nil {
		return false
	}
	probe.Close()
	os.Remove(probe.Name())
	return true
}
