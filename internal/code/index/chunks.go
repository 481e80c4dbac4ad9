package index

import (
	"context"
	"slices"
	"strconv"

	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/code/chunk"
)

// ChunksID is the same for files with the same chunks. It names the syntax
// too, since files that are not parsed differ in it.
func (f *File) ChunksID() string { return string(f.appendChunksID(nil)) }

func (f *File) appendChunksID(key []byte) []byte {
	key = strconv.AppendInt(append(appendKey(key, chunksRecord, f), '/'), chunk.Version, 10)
	return strconv.AppendInt(append(key, '/'), int64(f.Syntax()), 10)
}

// ChunkCount is the number of the file's chunks.
func (f *File) ChunkCount() int { return f.header.chunks() }

// Length is the number of terms in the file, with repeats.
func (f *File) Length() int { return f.header.length() }

// Chunks returns the table of each file. Those of many files are read in one go.
func (v *View) Chunks(files []*File) []chunk.Table {
	var unread, lost []*File
	var keys []string
	for _, file := range files {
		if file.chunks.Load() == nil && file.ChunkCount() > 0 {
			unread, keys = append(unread, file), append(keys, file.ChunksID())
		}
	}
	for i, record := range v.cache.GetAll(keys) {
		if table := chunk.Table(record); table.Valid() {
			unread[i].chunks.Store(&table)
		} else {
			lost = append(lost, unread[i])
		}
	}
	// These records were damaged or evicted. A file that can no longer be read has no chunks.
	v.Each(context.Background(), lost, func(file *File) { _, _ = v.extract(context.Background(), file) })

	return convert.All(files, func(file *File) chunk.Table {
		if table := file.chunks.Load(); table != nil {
			return *table
		}
		return chunk.Empty()
	})
}

// Units returns each file's units, at less cost than its table.
func (v *View) Units(files []*File) []chunk.Units {
	var bySlot []chunk.Units
	if v.catalog != nil {
		bySlot = v.catalog.units()
	}
	units := make([]chunk.Units, len(files))
	for place, file := range files {
		if bySlot != nil && file.catalog != nil {
			units[place] = bySlot[file.slot]
		}
	}
	places := v.layOut(files).toAsk(bySlot != nil)
	for i, table := range v.Chunks(filesAt(files, places)) {
		units[places[i]] = table.Units()
	}
	return units
}

// Count is how often a term is in a file, up to 255. Both are known by their places.
type Count struct{ File, Term, Times int32 }

// Counts finds a set's terms in some of the view's files. The counts of one
// file come in the order of their terms; those of different files are mixed.
func (v *View) Counts(files []*File, set *chunk.TermSet) []Count {
	l := v.layOut(files)
	counts, catalogued := v.cataloguedCounts(l, set)
	places := l.toAsk(catalogued)
	if slices.Equal(files, v.files) && v.tabulates(termList, places, len(set.Terms)) {
		return v.strays[termList].appendCounts(counts, set)
	}
	for i, table := range v.Chunks(filesAt(files, places)) {
		for term, postings := range table.Find(set) {
			counts = append(counts, Count{places[i], int32(term), int32(min(postings.Total(), mostCount))})
		}
	}
	return counts
}

func (v *View) cataloguedCounts(l layout, set *chunk.TermSet) (counts []Count, ok bool) {
	if v.catalog == nil {
		return nil, false
	}
	holders, total := make([][]holder, len(set.Terms)), 0
	for i, term := range set.Terms {
		if holders[i], ok = v.catalog.holders(termList, uint32(term)); !ok {
			return nil, false
		}
		total += len(holders[i])
	}
	counts = make([]Count, 0, total+total/strayShare)
	for term, list := range holders {
		for _, h := range list {
			if place := l.bySlot[h.slot()]; place >= 0 {
				counts = append(counts, Count{place, int32(term), int32(h.count())})
			}
		}
	}
	return counts, true
}
