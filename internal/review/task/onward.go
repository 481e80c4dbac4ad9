package task

import (
	"math"
	"slices"

	"github.com/dossier/dossier/internal/project"
	"github.com/dossier/dossier/internal/review/impact"
	"github.com/dossier/dossier/internal/review/related"
)

// leading is how many files lead on to others.
const leading = 5

// followOnward leads from the best files so far to those that change with them, and that they import.
func (f *finder) followOnward(best related.Files) {
	for clue, follow := range map[Clue]func(from string, add func(path string, value float64, reason string)){Partner: f.partnersOf, Imported: f.importsOf} {
		sums, reasons := map[string]float64{}, map[string]string{}
		for _, from := range best {
			follow(from.Path, func(path string, value float64, reason string) {
				if value *= from.Score; value > sums[path] {
					reasons[path] = reason
				}
				sums[path] += value
			})
		}
		for path, sum := range sums {
			if sum > 0.005 {
				f.lead(path, clue, math.Sqrt(sum), reasons[path])
			}
		}
	}
}

func (f *finder) partnersOf(from string, add func(string, float64, string)) {
	const most = 40
	partners := f.History.Partners(from, f.isOpen)
	for _, partner := range partners[:min(len(partners), most)] {
		add(partner.Path, partner.Confidence*float64(partner.Of)/float64(partner.Of+2), partner.Describe(from))
	}
}

func (f *finder) importsOf(from string, add func(string, float64, string)) {
	imports := f.Code.Graph.Imports(from)
	for _, imported := range imports {
		add(imported, 2/math.Sqrt(float64(len(imports))+3), "imported by "+from)
	}
}

// followGuess takes the likeliest lines of the best files for a change, and leads to what would be related to that.
func (f *finder) followGuess(best related.Files) related.Leads {
	const mostFiles, leastShare, reach, mostRelated = 2, 0.4, 6, 30
	var guess impact.Subject
	for _, file := range best[:min(len(best), mostFiles)] {
		if heat := Heat(f.signsOf(file.Path), SignWeights); len(heat) > 0 && file.Score >= leastShare*best[0].Score {
			span := f.Code.Source.File(file.Path).All().Around(slices.Index(heat, slices.Max(heat))+1, reach)
			guess.Named = append(guess.Named, project.Selection{Path: file.Path, Span: span})
		}
	}
	if guess.Named == nil {
		return nil
	}
	noneSimilar := func() ([]related.Match, error) { return nil, nil }
	leads := related.Find(&related.Input{Impact: impact.Of(guess, f.Code, nil), Similar: noneSimilar, History: f.History, Search: f.Search})
	trust := math.Sqrt(best[0].Score)
	for i, file := range leads.Rank(related.Weights, mostRelated) {
		v := &leads[file.Path].Values
		f.lead(file.Path, Related, trust*2/float64(2+i), "belongs with "+guess.Named[0].Path)
		f.lead(file.Path, Linked, trust*max(v[related.Joined], v[related.SharedShapes]), "shares a name with "+guess.Named[0].Path)
	}
	return leads
}
