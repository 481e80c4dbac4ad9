package index

import (
	"slices"

	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/base/words"
	"github.com/dossier/dossier/internal/code/chunk"
	"github.com/dossier/dossier/internal/code/skim"
)

// Mentions reports whether the file holds the identifier, in code or not. About one answer in ten million is
// a false yes. A name such as empty? or $el may count as held wherever its word is.
func (f *File) Mentions(name string) bool {
	word, isPlain := skim.WordOf(name)
	return f.holds(name) || !isPlain && f.header.has(flagSkimmed) && f.holds(word)
}

func (f *File) holds(name string) bool { return f.lists(skim.Mentioned, name) }

// MayExtend reports whether the file looks as if it had a type with a base of that name.
func (f *File) MayExtend(name string) bool {
	if word, _ := skim.WordOf(name); f.header.has(flagSkimmed) {
		return f.lists(skim.Extended, word)
	}
	return f.Mentions(name)
}

func (f *File) lists(list skim.List, name string) bool {
	holders := f.catalog.holders(list, words.Hash(name))
	at, _ := slices.BinarySearch(holders, holder(f.slot)<<8)
	return at < len(holders) && holders[at].slot() == int(f.slot)
}

// Mentioning lists, by path, the files of which [File.Mentions] holds.
func (v *View) Mentioning(name string) []*File { return v.naming(skim.Mentioned, name) }

// MentioningAll lists, by path, the files that hold each of some identifiers.
func (v *View) MentioningAll(words []string) []*File {
	if len(words) == 0 {
		return nil
	}
	return slices.DeleteFunc(v.Mentioning(slices.MaxFunc(words, func(a, b string) int { return len(a) - len(b) })), func(file *File) bool {
		return slices.ContainsFunc(words, func(word string) bool { return !file.holds(word) })
	})
}

// Shaped lists, by path, the files that hold a compound name in any spelling, such as user-id for userId.
func (v *View) Shaped(name string) []*File {
	return v.filesAt(v.appendPlaces(nil, skim.Mentioned, words.Shape(name), 0))
}

// MayDefine lists, by path, the files that look as if they had a definition of that name. It parses none.
func (v *View) MayDefine(name string) []*File { return v.naming(skim.Defined, name) }

// Defining lists, by path, the files with a definition of that name. It parses all that may have one.
func (v *View) Defining(name string) []*File {
	files := v.MayDefine(name)
	v.Load(files)
	return convert.Filter(files, func(file *File) bool { return file.defines(name) })
}

// DefinedInOver reports whether more than so many files define the name. It parses no more of them than it must.
func (v *View) DefinedInOver(most int, name string) bool {
	// So few signs are false that this many cannot be. That none defines a name must be sure, though.
	files, found := v.MayDefine(name), 0
	if most > 0 && len(files) > min(8*most, most+16) {
		return true
	}
	slices.SortStableFunc(files, func(a, b *File) int { return a.Length() - b.Length() })
	for ; found <= most && found+len(files) > most; files = files[1:] {
		found += convert.Bit(files[0].defines(name))
	}
	return found > most
}

func (f *File) defines(name string) bool {
	return f.Language != nil && len(f.Facts().DefinitionsNamed(name)) > 0
}

func (v *View) naming(list skim.List, name string) []*File {
	places := v.appendPlaces(nil, list, words.Hash(name), 0)
	if word, isPlain := skim.WordOf(name); !isPlain {
		places = v.appendPlaces(places, list, words.Hash(word), flagSkimmed)
	} else if several := skim.Words(name); len(several) > 1 && list == skim.Defined { // a title, as a test has
		for _, file := range v.MentioningAll(several) {
			if file.header.has(flagSkimmed) {
				places = append(places, v.places[file.number])
			}
		}
	}
	return v.filesAt(places)
}

// appendPlaces adds those of the files that have a hash, and all of some flags.
func (v *View) appendPlaces(places []int32, list skim.List, hash uint32, flags byte) []int32 {
	for _, c := range v.catalogs {
		holders := c.holders(list, hash)
		places = slices.Grow(places, len(holders))
		for _, h := range holders {
			if file := c.files[h.slot()]; file != nil && v.places[file.number] >= 0 && file.header[0]&flags == flags {
				places = append(places, v.places[file.number])
			}
		}
	}
	return places
}

func (v *View) filesAt(places []int32) []*File {
	if len(places) == 0 {
		return nil
	}
	slices.Sort(places)
	return convert.All(slices.Compact(places), func(place int32) *File { return v.files[place] })
}

// placesOf gives, by a file's number, its place in a list, or -1.
func (v *View) placesOf(files []*File) []int32 {
	places := slices.Repeat([]int32{-1}, int(v.numbered))
	for place, file := range files {
		places[file.number] = int32(place)
	}
	return places
}

// Count is how often a term or a print is in a file, up to 255. Both are known by their places.
type Count struct{ File, Term, Times int32 }

// Counts finds a set's terms in some of the view's files. The counts come in the order of their terms.
func (v *View) Counts(files []*File, set *chunk.TermSet) (counts []Count) {
	v.EachHash(files, skim.Terms, set.Terms, func(found []Count) { counts = append(counts, found...) })
	return counts
}

// EachHash lends use the counts of one hash after another, in some of the view's files, so that they need not all be held.
func (v *View) EachHash(files []*File, list skim.List, hashes []chunk.Term, use func([]Count)) {
	places := v.placesOf(files)
	bySlot := convert.All(v.catalogs, func(c *catalog) []int32 {
		found := convert.All(c.files, func(file *File) int32 {
			if file == nil {
				return -1
			}
			return places[file.number]
		})
		if !slices.ContainsFunc(found, func(place int32) bool { return place >= 0 }) {
			return nil
		}
		return found
	})
	var holders []holder
	var counts []Count
	for term, hash := range hashes {
		counts = counts[:0]
		for i, c := range v.catalogs {
			if bySlot[i] == nil {
				continue
			}
			holders = c.appendHolders(holders[:0], list, uint32(hash))
			for _, h := range holders {
				if place := bySlot[i][h.slot()]; place >= 0 {
					counts = append(counts, Count{place, int32(term), int32(h.count())})
				}
			}
		}
		use(counts)
	}
}
