// Package index takes a snapshot, and gives a view of its files' facts, chunks and names, parsing only what the cache
// lacks. No record depends on more than one file, so a warm view cannot differ from a cold one.
package index

import (
	"context"
	"sync"
	"sync/atomic"

	"github.com/dossier/dossier/internal/code/chunk"
	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/code/parse"
	"github.com/dossier/dossier/internal/sys/cache"
	"github.com/dossier/dossier/internal/sys/snapshot"
)

// File is an indexed text file.
type File struct {
	Path      string
	Language  *parse.Language // nil if the file is not parsed
	Generated bool
	Partial   bool // a syntax error or a limit hid part of it
	Lines     int

	entry   snapshot.File
	view    *View // the first to have the file
	header  header
	catalog *catalog // nil if the file is in none
	slot    int
	summary atomic.Pointer[summary]
	chunks  atomic.Pointer[chunk.Table]
	load    sync.Once
	facts   *facts.File
}

// View is the index as one snapshot sees it. It is safe for concurrent use.
type View struct {
	snap    *snapshot.Snapshot
	cache   *cache.Cache
	options Options
	files   []*File
	byPath  map[string]*File
	skipped []Skip
	parsed  int
	catalog *catalog // may be nil
	all     layout   // of files
}

// Snapshot is what the view describes.
func (v *View) Snapshot() *snapshot.Snapshot { return v.snap }

// Cache is where the view's records are kept.
func (v *View) Cache() *cache.Cache { return v.cache }

// Files lists the indexed files by path. The caller must not change the list.
func (v *View) Files() []*File { return v.files }

// File returns the indexed file at path, or nil.
func (v *View) File(path string) *File { return v.byPath[path] }

// Skipped lists, by path, the snapshot's entries that are not indexed.
func (v *View) Skipped() []Skip { return v.skipped }

// Parsed is the number of blobs that were not in the cache. It differs between
// a cold and a warm call, so no answer may depend on it.
func (v *View) Parsed() int { return v.parsed }

// Facts returns the facts of the file at path, or nil if it is not parsed.
// The caller must not change them.
func (v *View) Facts(path string) *facts.File {
	file := v.byPath[path]
	if file == nil || file.Language == nil {
		return nil
	}
	file.load.Do(func() {
		var err error
		if file.facts, err = facts.Decode(v.cache.Get(recordKey(factsRecord, file))); err != nil {
			// The record was damaged or evicted. One file's parse is bounded, so it needs no deadline.
			file.facts, _ = v.extract(context.Background(), file)
		}
	})
	return file.facts
}
