package index

import (
	"strconv"

	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/base/notebook"
	"github.com/dossier/dossier/internal/code/chunk"
	"github.com/dossier/dossier/internal/code/facts"
)

// ChunksID is the same for files with the same chunks.
func (f *File) ChunksID() string {
	return recordKey(chunksRecord, f) + "/" + strconv.Itoa(chunk.Version)
}

// Chunks returns the table of each file, parsing those that it must. Those of many files are read in one go.
func (v *View) Chunks(files []*File) []chunk.Table {
	unread := convert.Filter(files, func(file *File) bool { return file.chunks.Load() == nil })
	var uncut []*File
	for i, record := range v.cache.GetAll(convert.All(unread, (*File).ChunksID)) {
		if table := chunk.Table(record); table.Valid() {
			unread[i].chunks.Store(&table)
		} else {
			uncut = append(uncut, unread[i])
		}
	}
	v.Each(v.ctx, longestFirst(uncut), func(file *File) {
		var parsed *facts.File
		var err error
		if file.loaded.Load() {
			parsed, err = file.facts, file.failure
		} else if file.Language != nil {
			parsed, err = file.fetchFacts() // not held, since few are asked for again
		}
		if err == nil {
			file.chunks.Store(new(file.cut(parsed)))
		}
	})
	return convert.All(files, func(file *File) chunk.Table {
		if table := file.chunks.Load(); table != nil {
			return *table
		}
		return chunk.Empty()
	})
}

// cut makes and stores a table. A file that can no longer be read has no chunks.
func (f *File) cut(parsed *facts.File) chunk.Table {
	source, err := f.read()
	if err != nil {
		return chunk.Empty()
	}
	table := chunk.Build(notebook.Readable(f.Path, source), f.syntax, parsed)
	f.view.put(f, f.ChunksID(), table)
	return table
}
