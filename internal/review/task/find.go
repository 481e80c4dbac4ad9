package task

import (
	"cmp"
	"context"
	"maps"
	"math"
	"slices"

	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/code/search"
	"github.com/dossier/dossier/internal/know/history"
	"github.com/dossier/dossier/internal/project"
	"github.com/dossier/dossier/internal/review/impact"
	"github.com/dossier/dossier/internal/review/related"
)

// Input is a task, and where to look for it.
type Input struct {
	*Task
	Code    *impact.Side
	History *history.History
	Search  *search.Searcher
	Within  []project.Selection // if there are any, only these can change
}

// Found is what a task leads to.
type Found struct {
	Files     related.Files // the best first; none if nothing fits the task
	Spots     []*Spot       // the best first
	Tests     []string      // the files of tests to extend
	Precedent *Precedent    // may be nil

	// What was weighed.
	Leads Leads
	Signs map[string][]Signs
}

// Likely is the files whose rules and knowledge apply.
func (found *Found) Likely() (paths []string) {
	const most, leastShare = 5, 0.2
	for _, file := range found.Files[:min(len(found.Files), most)] {
		if file.Score >= leastShare*found.Files[0].Score {
			paths = append(paths, file.Path)
		}
	}
	return paths
}

// Likeliest gives, for each of the first spots, the lines that stand in for a diff.
func (found *Found) Likeliest() (lines []project.Selection) {
	const most, reach, leastShare = 3, 5, 0.4
	for _, spot := range found.Spots[:min(len(found.Spots), most)] {
		if spot.Chance >= leastShare*found.Spots[0].Chance {
			lines = append(lines, project.Selection{Path: spot.Path, Span: spot.Span.Around(spot.Hottest(), reach)})
		}
	}
	return lines
}

// Lead is a file with the clues that point at it.
type Lead struct {
	Path   string
	Values Values

	reasons [ClueCount]string
	anchors []anchor
}

// An anchor is a line that the task leads to exactly.
type anchor struct {
	line     int
	strength float64
	reason   string
}

// Leads collects clues by path.
type Leads map[string]*Lead

// A finder holds what one step learns for the next.
type finder struct {
	*Input
	leads  Leads
	within map[string][]facts.Span
	vocabulary
	likes []like
	signs map[string][]Signs
}

// Find follows a task into the project.
func Find(ctx context.Context, in *Input) (*Found, error) {
	f := &finder{Input: in, leads: Leads{}, signs: map[string][]Signs{}, within: map[string][]facts.Span{}}
	for _, selection := range in.Within {
		f.within[selection.Path] = append(f.within[selection.Path], selection.Span)
	}
	f.weighWords()
	f.followWords()
	f.followSentences()
	f.followPaths()
	f.followFrames()
	f.followNames()
	f.followRoutes()
	f.followPhrases()
	found := &Found{Leads: f.leads, Signs: f.signs}
	if !f.fits() {
		return found, ctx.Err()
	}
	if err := f.followMeaning(ctx); err != nil {
		return nil, err
	}
	f.followHistory()
	f.describe()

	best := f.ranking(leading)
	f.followOnward(best)
	onward := f.followGuess(best)
	f.describe()

	found.Files = f.ranking(related.Most)
	found.Spots, found.Tests, found.Precedent = f.spots(found.Files), f.tests(found.Files, onward), f.precedent(ctx, found.Files)
	return found, ctx.Err()
}

// fits reports whether any of the task leads somewhere exactly, or some one place or past commit accounts for a fair share of it.
func (f *finder) fits() bool {
	const leastShare = 0.2
	best := f.bestShare
	for _, lead := range f.leads {
		v := &lead.Values
		best = max(best, v[InPath], v[Spells], math.Ceil(max(v[InFrame], v[Serves], v[PathGiven], v[Says], v[Defines])))
	}
	for _, l := range f.likes {
		best = max(best, l.likeness)
	}
	return best >= leastShare
}

func (f *finder) isOpen(path string) bool {
	return (len(f.within) == 0 || f.within[path] != nil) && f.Code.File(path) != nil
}

// lead records a clue, with a reason for a reader if it has one. Of several values, the greatest stays.
func (f *finder) lead(path string, clue Clue, value float64, reason string) {
	lead := f.leads[path]
	if lead == nil {
		if value <= 0 || !f.isOpen(path) {
			return
		}
		lead = &Lead{Path: path}
		f.leads[path] = lead
	}
	if value > lead.Values[clue] {
		lead.Values[clue], lead.reasons[clue] = value, reason
	}
}

// leadTo is lead for a clue that points at a line.
func (f *finder) leadTo(path string, line int, clue Clue, value float64, reason string) {
	if f.lead(path, clue, value, reason); f.leads[path] != nil && line > 0 {
		f.leads[path].anchors = append(f.leads[path].anchors, anchor{line, value, reason})
	}
}

// leadRelative records scores as shares of the best, and drops the negligible.
func (f *finder) leadRelative(scores map[string]float64, clue Clue, reasons map[string]string) {
	const negligible = 0.02
	best := 0.0
	for path, score := range scores {
		best = max(best, score*scaleWeight(path)*float64(convert.Bit(f.isOpen(path))))
	}
	for path, score := range scores {
		if best > 0 && score > negligible*best {
			f.lead(path, clue, score/best, reasons[path])
		}
	}
}

// scaleWeight keeps tests and documents, which repeat the words of the code, from setting a scale.
func scaleWeight(path string) float64 { return max(impact.RoleWeight(path), 0.7) }

// filesEach is about how many files a task changes.
const filesEach = 1.7

// Rank gives the best files, each with the chance that it will change. One that no reason speaks for is left out.
func (leads Leads) Rank(weights Values, limit int) related.Files {
	var files related.Files
	for _, path := range slices.Sorted(maps.Keys(leads)) {
		if lead := leads[path]; lead.reasons != [ClueCount]string{} {
			files = append(files, related.File{Path: path, Score: lead.sum(&weights)})
		}
	}
	slices.SortStableFunc(files, func(a, b related.File) int { return cmp.Compare(b.Score, a.Score) })
	total := 0.0
	for _, file := range files {
		total += math.Exp(file.Score - files[0].Score)
	}
	files = files[:min(len(files), limit)]
	for i := len(files) - 1; i >= 0; i-- {
		share := math.Exp(files[i].Score-files[0].Score) / total
		files[i].Score = math.Round(1e4*(1-math.Pow(1-share, filesEach))) / 1e4
		files[i].Reasons = leads[files[i].Path].bestReasons(&weights)
	}
	return files
}

func (lead *Lead) sum(weights *Values) (sum float64) {
	for clue, value := range &lead.Values {
		sum += value * weights[clue]
	}
	return sum
}

// bestReasons gives a reason for each signal that adds much, and what is exact first.
func (lead *Lead) bestReasons(weights *Values) []string {
	const leastWorth = 0.6
	worth := func(c Clue) float64 { return lead.Values[c] * weights[c] }
	var clues []Clue
	bySignal := map[string]float64{}
	for clue := range ClueCount {
		if bySignal[clue.Signal()] += worth(clue); lead.reasons[clue] != "" {
			clues = append(clues, clue)
		}
	}
	bySignal[InFrame.Signal()] *= 3
	slices.SortStableFunc(clues, func(a, b Clue) int {
		return cmp.Or(cmp.Compare(bySignal[b.Signal()], bySignal[a.Signal()]), cmp.Compare(worth(b), worth(a)))
	})
	reasons := []string{}
	for i, clue := range convert.UniqueBy(clues, Clue.Signal) {
		if i == 0 || bySignal[clue.Signal()] >= leastWorth {
			reasons = append(reasons, lead.reasons[clue])
		}
	}
	return reasons
}
