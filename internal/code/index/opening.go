package index

import (
	"strings"

	"github.com/dossier/dossier/internal/code/facts"
)

// openingBytes hold the licence and the imports of most files.
const openingBytes = 3 << 10

// OpeningImports gives, for each of some parsed files, the imports in its first lines. It parses no more than those.
func (v *View) OpeningImports(files []*File) [][]facts.Import {
	imports := make([][]facts.Import, len(files))
	v.inParallel(v.ctx, len(files), func(i int) {
		if opening, err := files[i].opening(); err == nil {
			imports[i] = opening.Imports
		}
	})
	return imports
}

func (f *File) opening() (*facts.File, error) {
	key := recordKey(openingRecord, f)
	if parsed, err := facts.Decode(f.view.cache.Get(key)); err == nil {
		return parsed, nil
	}
	source, err := f.read()
	if err != nil {
		return nil, err
	}
	if len(source) > openingBytes {
		source = source[:strings.LastIndexByte(source[:openingBytes], '\n')+1]
	}
	parsed, err := f.Language.ExtractFile(f.view.ctx, f.Path, source)
	if err == nil {
		f.view.cache.Put(key, parsed.Encode())
	}
	return parsed, err
}
