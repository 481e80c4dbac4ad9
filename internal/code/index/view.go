// Package index takes a snapshot, and gives a view of its files' names, facts and chunks. It skims every file that the
// cache lacks, and parses one only when it is asked about. No record depends on more than one file, and no answer on
// which records there are, so a warm view cannot differ from a cold one.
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
	Lines     int
	Generated bool

	syntax  chunk.Syntax
	header  header
	skip    Reason
	number  int32 // among the files of a view and of those that it came from
	slot    int32
	catalog *catalog // nil if the file could not be read
	entry   *snapshot.File
	view    *View // the first to have the file

	lacked  atomic.Bool // the cache lacked a record of it
	loaded  atomic.Bool
	load    sync.Once
	facts   *facts.File
	failure error // to get them
	chunks  atomic.Pointer[chunk.Table]
}

// Length is the number of terms in the file, with repeats.
func (f *File) Length() int { return f.header.length() }

// View is the index as one snapshot sees it. It is safe for concurrent use.
type View struct {
	ctx      context.Context // ends the parses that come later, as it ends the snapshot's reads
	snap     *snapshot.Snapshot
	cache    *cache.Cache
	options  Options
	listed   []*File // those that their paths do not rule out
	files    []*File
	parent   *View            // whose files it shares
	byPath   map[string]*File // of those that the parent lacks
	skipped  []Skip
	catalogs []*catalog
	numbered int32
	places   []int32 // in files, by number
	parsed   atomic.Int64
}

// Snapshot is what the view describes.
func (v *View) Snapshot() *snapshot.Snapshot { return v.snap }

// Cache is where the view's records are kept.
func (v *View) Cache() *cache.Cache { return v.cache }

// Files lists the indexed files by path. The caller must not change the list.
func (v *View) Files() []*File { return v.files }

// File returns the indexed file at path, or nil.
func (v *View) File(path string) *File {
	for owner := v; owner != nil; owner = owner.parent {
		if file := owner.byPath[path]; file != nil && v.places[file.number] >= 0 {
			return file
		}
	}
	return nil
}

// Skipped lists, by path, the snapshot's entries that are not indexed.
func (v *View) Skipped() []Skip { return v.skipped }

// Parsed is the number of blobs that had to be read so far, since the cache lacked something of them.
// It differs between a cold and a warm call, so no answer may depend on it.
func (v *View) Parsed() int { return int(v.parsed.Load()) }

// Facts returns those of the file at path, or nil if there is none or it is not parsed.
func (v *View) Facts(path string) *facts.File {
	if file := v.File(path); file != nil {
		return file.Facts()
	}
	return nil
}
