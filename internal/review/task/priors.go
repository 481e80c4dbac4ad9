package task

import (
	"math"
	"path"
	"slices"

	"github.com/dossier/dossier/internal/base/classify"
	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/base/words"
	"github.com/dossier/dossier/internal/code/links"
)

// roles has the sorts of file that are not the product's code, each with the words by which a title asks for one.
var roles = []struct {
	is     func(path string) bool
	askFor func(word string) bool
}{
	{classify.Test, words.Set("test tests spec specs testing flaky coverage")},
	{classify.Prose, words.Set("doc docs documentation readme changelog manual guide typo typos")},
	{links.IsTranslation, words.Set("translation translations translate locale locales i18n l10n")},
	{links.IsSetup, words.Set("ci build workflow workflows docker dockerfile dependency dependencies deps bump upgrade makefile lint")},
}

// describe adds, to the leads that lack it, what makes a file likely to change at all.
func (f *finder) describe() {
	byMedium, byFolder := f.habits(links.Medium), f.habits(path.Dir)
	var asked []func(string) bool
	for _, role := range roles {
		if slices.ContainsFunc(words.Split(f.Title), role.askFor) {
			asked = append(asked, role.is)
		}
	}
	for name, lead := range f.leads {
		file, v := f.Code.File(name), &lead.Values
		if v[Size] > 0 {
			continue
		}
		v[Size], v[Recent] = math.Log(float64(file.Lines)+2)/8, math.Sqrt(f.History.Lately(name))
		v[Habit], v[FolderAlike] = math.Sqrt(byMedium[links.Medium(name)]), math.Sqrt(byFolder[path.Dir(name)])
		for clue, holds := range map[Clue]bool{
			RoleAsked: slices.ContainsFunc(asked, func(is func(string) bool) bool { return is(name) }),
			IsTest:    classify.Test(name), IsProse: classify.Prose(name), IsTranslation: links.IsTranslation(name),
			IsAside: file.Generated || classify.Example(name) || classify.Fixture(name) || links.IsOtherLocale(name),
		} {
			v[clue] = float64(convert.Bit(holds))
		}
	}
}

// habits gives the share of like commits that touched each sort of file.
func (f *finder) habits(sortOf func(path string) string) map[string]float64 {
	shares, total := map[string]float64{}, 1e-9
	for _, l := range f.likes {
		total += l.weight
	}
	for _, l := range f.likes {
		for _, sort := range convert.Unique(convert.All(l.Files, sortOf)) {
			shares[sort] += l.weight / total
		}
	}
	return shares
}
