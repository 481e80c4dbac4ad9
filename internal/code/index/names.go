package index

import (
	"slices"

	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/code/chunk"
)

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
	for _, place := range v.all.toAsk(catalogued) {
		if v.files[place].names(list).Index(hash) >= 0 {
			places = append(places, place)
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
