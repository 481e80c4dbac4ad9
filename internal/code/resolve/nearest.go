package resolve

import (
	"cmp"
	"maps"
	"path"
	"slices"
)

// MostRead bounds the files that a resolver with a focus reads for one name, whatever the size of the tree.
const MostRead = 600

// focus is the files that the questions are about.
type focus struct {
	paths   map[string]bool // and all the folders above them
	crowded map[string]bool // the names for which files were left unread
}

// Focus bounds the work for each name, by leaving out the files that lie furthest from some.
// Since answers are remembered, only the first call counts.
func (fs *Files) Focus(paths []string) {
	if fs.focus != nil {
		return
	}
	fs.focus = &focus{map[string]bool{}, map[string]bool{}}
	for _, name := range paths {
		for ; name != "." && name != "/"; name = path.Dir(name) {
			fs.focus.paths[name] = true
		}
	}
}

// Crowded lists the names that were in over [MostRead] files.
func (fs *Files) Crowded() []string {
	if fs.focus == nil {
		return nil
	}
	return slices.Sorted(maps.Keys(fs.focus.crowded))
}

// Bounded is the files that hold a name, or as many of them as may be read.
func (fs *Files) Bounded(name string, entries []Entry) []Entry {
	if fs.focus == nil || len(entries) <= MostRead {
		return entries
	}
	fs.focus.crowded[name] = true
	return Best(entries, MostRead, fs.Nearness)
}

// Nearness is higher for a file that shares more folders with one in focus, and highest for those themselves.
func (fs *Files) Nearness(file string) int {
	const inFocus = 1000
	if fs.focus == nil {
		return 0
	}
	shared := 0
	for i := range len(file) {
		if file[i] == '/' {
			if !fs.focus.paths[file[:i]] {
				return 2 * shared
			}
			shared++
		}
	}
	if fs.focus.paths[file] {
		return inFocus
	}
	return 2*shared + 1
}

// Best keeps the entries with the highest scores, by path.
func Best(entries []Entry, most int, score func(path string) int) []Entry {
	scores := make(map[string]int, len(entries))
	for _, entry := range entries {
		scores[entry.Path] = score(entry.Path)
	}
	best := slices.SortedStableFunc(slices.Values(entries), func(a, b Entry) int { return scores[b.Path] - scores[a.Path] })
	best = best[:min(len(best), most)]
	slices.SortFunc(best, func(a, b Entry) int { return cmp.Compare(a.Path, b.Path) })
	return best
}
