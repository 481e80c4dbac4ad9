// Package index takes a snapshot, and gives a view of its files' facts, chunks and names, parsing only what the cache
// lacks. No record depends on more than one file, so a warm view cannot differ from a cold one.
package index

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/dossier/dossier/internal/base/classify"
	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/base/words"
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
	script  *classify.Format // what its first line says that it is, or nil
	view    *View            // the first to have the file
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
	strays  [lists]strayTable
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

// Mentions reports whether the file holds the identifier, in code or not.
// About one answer in ten million is a false yes.
func (f *File) Mentions(name string) bool {
	hash := hashName(name)
	if f.catalog != nil {
		if holders, ok := f.catalog.holders(mentionedList, hash); ok {
			at, _ := slices.BinarySearch(holders, holder(f.slot)<<8)
			return at < len(holders) && holders[at].slot() == f.slot
		}
	}
	return f.names(mentionedList).Index(hash) >= 0
}

// Mentioning lists, by path, the files that hold the identifier.
func (v *View) Mentioning(name string) []*File { return v.holding(mentionedList, hashName(name)) }

// Shaped lists, by path, the files that hold a compound name in any spelling, such as user-id for userId.
func (v *View) Shaped(name string) []*File { return v.holding(mentionedList, words.Shape(name)) }

// Defining lists, by path, the files with a definition of that name.
func (v *View) Defining(name string) []*File { return v.holding(definedList, hashName(name)) }

func (v *View) holding(list int, hash uint32) []*File {
	var places []int32
	holders, catalogued := []holder(nil), false
	if v.catalog != nil {
		holders, catalogued = v.catalog.holders(list, hash)
	}
	for _, h := range holders {
		if place := v.all.bySlot[h.slot()]; place >= 0 {
			places = append(places, place)
		}
	}
	if asked := v.all.toAsk(catalogued); v.tabulates(list, asked, 1) {
		for _, p := range v.strays[list].holding(hash) {
			places = append(places, int32(p.slot()))
		}
	} else {
		for _, place := range asked {
			if v.files[place].names(list).Index(hash) >= 0 {
				places = append(places, place)
			}
		}
	}
	if len(places) == 0 {
		return nil
	}
	slices.Sort(places)
	return filesAt(v.files, places)
}

func filesAt(files []*File, places []int32) []*File {
	return convert.All(places, func(place int32) *File { return files[place] })
}

// names reads the summary, which a catalogued file seldom needs.
func (f *File) names(list int) chunk.Hashes {
	s := f.summary.Load()
	if s == nil {
		s = f.view.loadSummary(f)
	}
	if list == definedList {
		return s.defined
	}
	return s.mentioned
}

// layout says where a catalog's files are in a list of files.
type layout struct {
	bySlot []int32 // -1 for a file that is not in the list
	strays []int32 // not in the catalog
	size   int
}

func (v *View) layOut(files []*File) layout {
	l := layout{size: len(files)}
	if v.catalog != nil {
		l.bySlot = slices.Repeat([]int32{-1}, v.catalog.size())
	}
	for place, file := range files {
		if file.catalog != nil {
			l.bySlot[file.slot] = int32(place)
		} else {
			l.strays = append(l.strays, int32(place))
		}
	}
	return l
}

// toAsk lists the files that are asked one by one: all, unless the catalog has answered for its own.
func (l layout) toAsk(catalogued bool) []int32 {
	if catalogued || len(l.strays) == l.size {
		return l.strays
	}
	all := make([]int32, l.size)
	for place := range all {
		all[place] = int32(place)
	}
	return all
}
