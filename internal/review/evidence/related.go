package evidence

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/base/classify"
	"github.com/dossier/dossier/internal/review/pack"
	"github.com/dossier/dossier/internal/review/related"
)

const (
	mostRelated = 20
	// The text of a dossier names only the few files that are likely to matter.
	mostListed, leastListedScore = 5, 0.1
	// mostLeadFiles bounds the changed files that leads start from.
	mostLeadFiles = 40
)

// addRelated ranks the unchanged files that belong with the change.
func (g *gatherer) addRelated() {
	g.found.Leads = related.Leads{}
	files := slices.DeleteFunc(slices.Clone(g.files), func(file *focusFile) bool { return file.machine != "" })
	slices.SortStableFunc(files, func(a, b *focusFile) int { return cmp.Compare(b.weight, a.weight) })
	files = files[:min(len(files), mostLeadFiles)]

	g.followHistory(files)
	g.followReferences(files)
	g.followText(files)
	g.followNames(files)
	g.describeLeads(files)

	g.found.RelatedFiles = g.found.Leads.Rank(related.Weights, mostRelated)
	for _, file := range g.found.RelatedFiles[:min(len(g.found.RelatedFiles), mostListed)] {
		if file.Score >= leastListedScore {
			g.found.Related = append(g.found.Related, pack.File{Path: file.Path, Remark: strings.Join(file.Reasons[:min(len(file.Reasons), 2)], "; ")})
		}
	}
}

// isOpen reports whether a file could still be changed: it is indexed, and the change has not touched it.
func (g *gatherer) isOpen(path string) bool {
	if g.byPath[path] != nil || g.View.File(path) == nil {
		return false
	}
	return g.OldView == nil || g.View.File(path) == g.OldView.File(path)
}

func (g *gatherer) lead(path string, clue related.Clue, value float64, reason string) {
	if value > 0 && g.isOpen(path) {
		g.found.Leads.Add(path, clue, value, reason)
	}
}

// leadRelative records scores as shares of the best open file's, and drops the negligible.
func (g *gatherer) leadRelative(scores map[string]float64, clue related.Clue, reason func(path string) string) {
	const negligible = 0.02
	maps.DeleteFunc(scores, func(path string, _ float64) bool { return !g.isOpen(path) })
	best := 0.0
	for _, score := range scores {
		best = max(best, score)
	}
	for path, score := range scores {
		if score > negligible*best {
			g.lead(path, clue, score/best, reason(path))
		}
	}
}

// describeLeads adds what makes a file likely to change at all.
func (g *gatherer) describeLeads(files []*focusFile) {
	families := map[string]bool{}
	var testChanged, sourceChanged bool
	for _, file := range files {
		families[languageOf(file.path)] = true
		testChanged = testChanged || classify.Test(file.path)
		sourceChanged = sourceChanged || !classify.Test(file.path) && !classify.Prose(file.path)
	}
	activity := map[string]float64{}
	for path := range g.found.Leads {
		file := g.View.File(path)
		activity[path] = math.Log1p(g.History.Activity(path))
		if commits := g.History.Touching(path); len(commits) > 0 {
			g.lead(path, related.Fresh, freshness(commits[0]), "")
		}
		g.lead(path, related.Size, math.Log1p(float64(file.Lines))/10, "")
		for clue, holds := range map[related.Clue]bool{
			related.SameLanguage: families[languageOf(path)],
			related.WantedTest:   classify.Test(path) && !testChanged,
			related.FurtherTest:  classify.Test(path) && testChanged,
			related.WantedSource: !classify.Test(path) && !sourceChanged,
			related.Aside:        file.Generated || classify.Example(path) || classify.Fixture(path),
		} {
			if holds {
				g.lead(path, clue, 1, "")
			}
		}
	}
	g.leadRelative(activity, related.Activity, func(string) string { return "" })
}
