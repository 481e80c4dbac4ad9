// Package related is the third stage of a dossier. The impact goes in, and the unchanged files that belong
// with it come out, ranked by one linear model over clues from history, references, naming and text.
package related

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"github.com/dossier/dossier/internal/base/classify"
	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/code/links"
	"github.com/dossier/dossier/internal/code/search"
	"github.com/dossier/dossier/internal/know/history"
	"github.com/dossier/dossier/internal/review/alerts"
	"github.com/dossier/dossier/internal/review/impact"
)

const (
	// Most is how many files a dossier ranks.
	Most = 20
	// mostLeadFiles bounds the changed files that leads start from.
	mostLeadFiles = 40
)

// Input is where clues are looked for.
type Input struct {
	*impact.Impact
	Alerts  []alerts.Alert
	Similar func() ([]Match, error) // from [StartSimilar], whose caller reports the error
	History *history.History
	Search  *search.Searcher
}

// A collector takes the clues to files that could still be changed.
type collector struct {
	Leads
	isOpen  func(path string) bool
	mediums []string // of the changed files
}

// Find collects the clues, which [Leads.Rank] weighs.
func Find(in *Input) Leads {
	files := slices.DeleteFunc(byWeight(in.Files), func(file *impact.File) bool { return file.MachineWritten != "" })
	files = files[:min(len(files), mostLeadFiles)]
	out := &collector{Leads{}, in.isOpen, convert.Unique(convert.All(files, func(file *impact.File) string { return links.Medium(file.Path) }))}
	// The last three also judge the leads that those before them found.
	followHistory(in, out, files)
	followReferences(in, out, files)
	followDependencies(in, out)
	followLinks(in, out, files)
	followText(in, out, files)
	followNames(in, out, files)
	describeLeads(in, out, files)
	return out.Leads
}

func byWeight(files []*impact.File) []*impact.File {
	return slices.SortedStableFunc(slices.Values(files), func(a, b *impact.File) int { return cmp.Compare(b.Weight, a.Weight) })
}

// isOpen reports whether a file could still be changed: it is indexed, and the change has not touched it.
func (in *Input) isOpen(path string) bool {
	if in.File(path) != nil || in.New.File(path) == nil {
		return false
	}
	return in.Old == nil || in.New.File(path) == in.Old.File(path)
}

// isOther reports whether a file is code or data in another language than all the changed files.
func (out *collector) isOther(path string) bool {
	if lead := out.Leads[path]; lead != nil {
		return lead.Other
	}
	return !slices.Contains(out.mediums, links.Medium(path)) && !classify.Prose(path) && !classify.Lockfile(path) && !links.IsOtherLocale(path)
}

func (out *collector) lead(path string, clue Clue, value float64, reason string) {
	if value > 0 && out.isOpen(path) {
		other := out.isOther(path)
		out.Add(path, clue, value, reason)
		out.Leads[path].Other = other
	}
}

// leadRelative records scores as shares of the best open file's, and drops the negligible.
// Files in other languages are compared among themselves, since they share less with any change.
func (out *collector) leadRelative(scores map[string]float64, clue Clue, reason func(path string) string) {
	const negligible = 0.02
	maps.DeleteFunc(scores, func(path string, _ float64) bool { return !out.isOpen(path) })
	var best [2]float64
	groups := make(map[string]int, len(scores))
	for path, score := range scores {
		group := convert.Bit(out.isOther(path))
		best[group], groups[path] = max(best[group], score), group
	}
	best[1] = max(best[1], best[0]/4)
	for path, score := range scores {
		if share := score / best[groups[path]]; share > negligible {
			out.lead(path, clue, share, reason(path))
		}
	}
}

// describeLeads adds what makes a file likely to change at all.
func describeLeads(in *Input, out *collector, files []*impact.File) {
	families := map[string]bool{}
	var testChanged, sourceChanged bool
	for _, file := range files {
		families[languageOf(file.Path)] = true
		testChanged = testChanged || classify.Test(file.Path)
		sourceChanged = sourceChanged || !classify.Test(file.Path) && !classify.Prose(file.Path)
	}
	activity := map[string]float64{}
	habits, mixed := habitsOf(in, out, files)
	for path := range out.Leads {
		file := in.New.File(path)
		activity[path] = math.Log1p(in.History.Activity(path))
		if commits := in.History.Touching(path); len(commits) > 0 {
			out.lead(path, Fresh, freshness(commits[0]), "")
		}
		out.lead(path, Habit, math.Sqrt(habits[links.Medium(path)]), "")
		out.lead(path, Mixed, math.Sqrt(mixed), "")
		out.lead(path, Nearby, nearby(path, files), "")
		out.lead(path, Size, math.Log1p(float64(file.Lines))/10, "")
		for clue, holds := range map[Clue]bool{
			Unmixed:      mixed < 0.03,
			Settings:     links.IsSetup(path),
			Being:        true,
			SameLanguage: families[languageOf(path)],
			WantedTest:   classify.Test(path) && !testChanged,
			FurtherTest:  classify.Test(path) && testChanged,
			WantedSource: !classify.Test(path) && !sourceChanged,
			Aside:        file.Generated || classify.Example(path) || classify.Fixture(path),
		} {
			if holds {
				out.lead(path, clue, 1, "")
			}
		}
	}
	out.leadRelative(activity, Activity, func(string) string { return "" })
}
