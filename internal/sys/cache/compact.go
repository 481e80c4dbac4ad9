package cache

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/dossier/dossier/internal/base/convert"
)

const (
	// sizeLimit is where eviction starts, unless one run needs more than a third of it.
	sizeLimit = 256 << 20
	// mostSegments bounds the small files that each run opens.
	mostSegments = 8
)

// compact merges segments when there are too many or they are too large, and
// returns those that it made redundant. Two processes may both do so: each
// publishes its copy before it removes anything.
func (c *Cache) compact() []*segment {
	var merged []*segment
	var keys []key
	if size := totalSize(c.segments); size > c.evictionStart() && c.passedMark(size) {
		if inUse, bytes := c.keysInUse(); size > 3*bytes {
			merged, keys = c.segments, newestKeys(c.segments, inUse, c.limit/2-bytes)
		}
	}
	small := convert.Filter(c.segments, func(s *segment) bool { return s.size < flushAt })
	if merged == nil && len(small) > mostSegments {
		merged = smallTail(small)
		keys = slices.DeleteFunc(newestKeys(merged, nil, totalSize(merged)), func(k key) bool {
			at, _ := find(c.segments, k)
			return !slices.Contains(merged, at.segment) // a large segment has a newer value
		})
	}
	if merged == nil {
		return nil
	}
	s, err := writeSegment(c.dir, keys, func(k key) []byte {
		at, _ := find(merged, k)
		return at.read()
	})
	if err != nil {
		c.failure = err
		return nil
	}
	s.file.Close()
	return merged
}

// passedMark reports whether this run has taken the cache past a multiple of an eighth of the limit.
// To find what is in use takes a look at every file of a tree, which is too much for each call.
func (c *Cache) passedMark(size int64) bool {
	step := max(1, c.limit/8)
	return (size-1)/step != (size-1-c.written)/step
}

// evictionStart is far off for a run that kept nothing: it does not know what the others need.
func (c *Cache) evictionStart() int64 {
	c.usedMu.Lock()
	defer c.usedMu.Unlock()
	if len(c.kept) == 0 {
		return 8 * c.limit
	}
	return c.limit
}

func totalSize(segments []*segment) (size int64) {
	for _, s := range segments {
		size += s.size
	}
	return size
}

func (c *Cache) keysInUse() (keys []key, bytes int64) {
	c.usedMu.Lock()
	defer c.usedMu.Unlock()
	for _, names := range c.kept {
		for name := range names {
			c.used = append(c.used, hashKey(name))
		}
	}
	slices.SortFunc(c.used, compareKeys)
	c.used = slices.Compact(c.used)
	for _, k := range c.used {
		if at, ok := find(c.segments, k); ok {
			keys, bytes = append(keys, k), bytes+at.length+rowSize
		}
	}
	return keys, bytes
}

// newestKeys adds to keys those of the newest values that fit in room.
func newestKeys(segments []*segment, keys []key, room int64) []key {
	seen := map[key]bool{}
	for _, k := range keys {
		seen[k] = true
	}
	for _, s := range slices.Backward(segments) {
		for i := range s.rows() {
			if k, at := s.row(i); !seen[k] && at.length+rowSize <= room {
				seen[k], keys, room = true, append(keys, k), room-at.length-rowSize
			}
		}
	}
	return keys
}

// smallTail is the newest segments, back to one that dwarfs them, so that a
// small edit never rewrites the bulk of the cache.
func smallTail(segments []*segment) []*segment {
	from := mostSegments / 2
	for from > 0 && segments[from-1].size <= 2*totalSize(segments[from:]) {
		from--
	}
	return segments[from:]
}

// removeAbandonedTempFiles clears up after processes that were killed mid-write.
func removeAbandonedTempFiles(dir string) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if !strings.HasSuffix(entry.Name(), tempSuffix) {
			continue
		}
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > 10*time.Minute {
			os.Remove(filepath.Join(dir, entry.Name()))
		}
	}
}
