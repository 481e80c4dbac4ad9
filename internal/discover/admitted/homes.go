package admitted

import (
	"path"
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/base/classify"
	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/code/facts"
)

// homeOf is the file of its package that a function's new test would go in: its own, one named after it, or one that calls it. It may be empty.
func (p Project) homeOf(file string, d *facts.Definition, tests []testCase) (home string) {
	var namesakes, packages []string
	for _, other := range p.View.Files() {
		if classify.Manifest(other.Path) && !mayTest(other.Path) {
			folder, _ := path.Split(other.Path)
			packages = append(packages, folder)
		} else if other.Path != file && classify.Stem(other.Path) == classify.Stem(file) && p.isProduct(other.Path) {
			namesakes = append(namesakes, other.Path)
		}
	}
	best, calls := 0, len(d.Name) >= 8 && len(p.View.Defining(d.Name)) == 1 // a shorter name is anyone's
	for _, t := range tests {
		named := t.path == file || strings.EqualFold(classify.Subject(t.path), classify.Stem(file)) &&
			!slices.ContainsFunc(namesakes, func(other string) bool { return nearness(t.path, other) >= nearness(t.path, file) })
		fit := 2*convert.Bit(named) + convert.Bit(calls && text.HasIdentifier(t.text, d.Name))
		if fit > best && classify.FormatOf(t.path).Language() == classify.FormatOf(file).Language() &&
			!slices.ContainsFunc(packages, func(folder string) bool { return strings.HasPrefix(t.path, folder) && !strings.HasPrefix(file, folder) }) {
			home, best = t.path, fit
		}
	}
	return home
}

// nearness counts the folders of a file that a test's path has too, less those that it lacks.
func nearness(test, file string) int {
	own, folders := strings.Split(path.Dir(test), "/"), strings.Split(path.Dir(file), "/")
	return 2*convert.Count(folders, func(folder string) bool { return slices.Contains(own, folder) }) - len(folders)
}
