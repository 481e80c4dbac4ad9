package search

import (
	"iter"
	"slices"
	"strconv"
	"strings"
)

// lowerOldVersions lowers api/v1 where there is an api/v2, unless the query names it.
func (r *ranking) lowerOldVersions() {
	newest := map[string]int{}
	for _, file := range r.files {
		for parent, version := range versionFolders(file.Path) {
			newest[parent] = max(newest[parent], version)
		}
	}
	for f := 0; len(newest) > 0 && f < len(r.files); f++ {
		for parent, version := range versionFolders(r.files[f].Path) {
			named := func(w pathWord) bool { return w.text == "v"+strconv.Itoa(version) }
			if version < newest[parent] && !r.q.past && !slices.ContainsFunc(r.q.words, named) {
				r.priors[f] = min(r.priors[f], lesserFactor)
			}
		}
	}
}

// versionFolders yields each folder of a path that is named like v2, as its parent and its number.
func versionFolders(file string) iter.Seq2[string, int] {
	return func(yield func(string, int) bool) {
		for at := 0; ; {
			folder, _, isFolder := strings.Cut(file[at:], "/")
			if !isFolder {
				return
			}
			if len(folder) > 1 && folder[0] == 'v' && folder[1] <= '9' {
				if version, err := strconv.Atoi(folder[1:]); err == nil && !yield(file[:at], version) {
					return
				}
			}
			at += len(folder) + 1
		}
	}
}
