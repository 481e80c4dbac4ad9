package task

import (
	"cmp"
	"maps"
	"slices"

	"github.com/dossier/dossier/internal/base/classify"
	"github.com/dossier/dossier/internal/review/related"
)

// tests lists the files of tests that the task names or that belong with its likeliest code, the best first.
func (f *finder) tests(files related.Files, onward related.Leads) []string {
	const most, leastChance, leastTie, namesakeTie, tieWeight = 3, 0.05, 0.4, 0.7, 4
	ties := map[string]float64{}
	for path, lead := range onward {
		v := &lead.Values
		ties[path] = max(v[related.TestPair], 0.9*v[related.Exercises], 0.7*v[related.Uses], 1.3*v[related.Confidence])
	}
	for path, lead := range f.leads {
		v := &lead.Values
		ties[path] = max(ties[path], v[InFrame], v[PathGiven], v[Partner], v[RareName]*v[NameSaid]*min(v[BestChunk], 1))
		if slices.ContainsFunc(files[:min(len(files), leading)], func(file related.File) bool {
			return file.Score >= leastChance && classify.Subject(file.Path) == classify.Subject(path) && f.Code.Language(file.Path) == f.Code.Language(path)
		}) {
			ties[path] = max(ties[path], namesakeTie)
		}
	}
	maps.DeleteFunc(ties, func(path string, tie float64) bool {
		return tie < leastTie || !classify.Test(path) || classify.Fixture(path) || f.Code.Language(path) == nil
	})
	for path := range ties {
		ties[path] *= tieWeight
		if lead := f.leads[path]; lead != nil {
			ties[path] += max(lead.sum(&Weights)-Weights[IsTest], 0)
		}
	}
	paths := slices.SortedFunc(maps.Keys(ties), func(a, b string) int { return cmp.Or(cmp.Compare(ties[b], ties[a]), cmp.Compare(a, b)) })
	return paths[:min(len(paths), most)]
}
