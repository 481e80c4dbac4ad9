package task

import (
	"math"
	"path"
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/base/classify"
	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/base/words"
	"github.com/dossier/dossier/internal/code/lang"
	"github.com/dossier/dossier/internal/review/impact"
)

// A pathMatch has the task's terms, by their places, that are in a file's path.
type pathMatch struct {
	path, name                  string
	inName, inFolder, inFolders []int
}

// followPaths leads to the files that are named after what the task is about, more so where few are.
func (f *finder) followPaths() {
	var matches []pathMatch
	inFolders, names, folders := map[string][]int{}, make([]float64, len(f.terms)), make([]float64, len(f.terms))
	placesIn := func(folder string) []int {
		if _, known := inFolders[folder]; !known {
			inFolders[folder] = f.placesIn(folder)
		}
		return inFolders[folder]
	}
	for _, file := range f.Code.Files() {
		folder := path.Dir(file.Path)
		name, _, _ := strings.Cut(strings.TrimLeft(classify.Subject(file.Path), "._"), ".")
		if lang.StandsForFolder(name) {
			folder, name = path.Dir(folder), path.Base(folder)
		}
		m := pathMatch{file.Path, name, f.placesIn(name), placesIn(path.Base(folder)), placesIn(folder)}
		if len(m.inName)+len(m.inFolders) == 0 {
			continue
		}
		counts := float64(convert.Bit(impact.RoleWeight(file.Path) > 0.7))
		for _, place := range m.inName {
			names[place] += counts
		}
		for _, place := range m.inFolder {
			folders[place] += counts
		}
		matches = append(matches, m)
	}
	for _, m := range matches {
		f.leadByPath(m, names, folders)
	}
}

// leadByPath is given how many files have each term in their names, and in their folders' names.
func (f *finder) leadByPath(m pathMatch, names, folders []float64) {
	const leastOnItsOwn = 0.5
	var rareName, rareFolder, ofName, ofFolders float64
	for _, place := range m.inName {
		t := &f.terms[place]
		rareName, ofName = rareName+min(max(t.all, t.pair)/3, 1)/math.Sqrt(max(names[place], 1)), ofName+t.title
	}
	for _, place := range m.inFolder {
		rareFolder += min(f.terms[place].title, 1) / math.Pow(max(folders[place], 1), 0.3)
	}
	others := convert.Filter(m.inFolders, func(place int) bool { return !slices.Contains(m.inName, place) })
	for _, place := range others {
		ofFolders += f.terms[place].title
	}
	if f.leads[m.path] == nil && rareName+rareFolder < leastOnItsOwn {
		return
	}
	reason := "its path has " + f.spell(slices.Concat(m.inName, others))
	f.lead(m.path, InPath, (ofName+ofFolders)/f.titleWorth, reason)
	f.lead(m.path, InFolders, ofFolders/f.titleWorth, reason)
	f.lead(m.path, NameSaid, math.Pow(min(float64(len(m.inName))/float64(max(len(words.Parts(m.name)), 1)), 1), 2), reason)
	f.lead(m.path, RareName, math.Sqrt(rareName), reason)
	f.lead(m.path, RareFolder, rareFolder, reason)
}
