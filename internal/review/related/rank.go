package related

import (
	"cmp"
	"math"
	"slices"
)

// evenOdds is the sum of weights at which a file scores 0.5.
const evenOdds = 7.8

// Lead is a file with the clues that point at it.
type Lead struct {
	Path    string
	Other   bool // it is in another language than all the changed files
	Values  Values
	reasons [ClueCount]string
}

// Leads collects clues by path.
type Leads map[string]*Lead

// Add records a clue, with a reason for a reader if it has one. Of several values, the greatest stays.
func (leads Leads) Add(path string, clue Clue, value float64, reason string) {
	if leads[path] == nil {
		leads[path] = &Lead{Path: path}
	}
	if lead := leads[path]; min(value, 1) > lead.Values[clue] {
		lead.Values[clue], lead.reasons[clue] = min(value, 1), reason
	}
}

// Files is a ranking, the best first.
type Files []File

// Score is that of the file at path, or 0.
func (files Files) Score(path string) float64 {
	for _, file := range files {
		if file.Path == path {
			return file.Score
		}
	}
	return 0
}

// File is an unchanged file that belongs with the change.
type File struct {
	Path    string   `json:"path"`
	Score   float64  `json:"score"`   // from 0 to 1
	Reasons []string `json:"reasons"` // the weightiest first
}

// Rank gives the best files. One that only priors speak for is left out.
func (leads Leads) Rank(model Model, limit int) Files {
	var files []File
	for _, lead := range leads {
		sum, evident, weights := 0.0, false, model.of(lead)
		for clue, value := range lead.Values {
			sum += value * weights[clue]
			evident = evident || value*weights[clue] > 0 && lead.reasons[clue] != ""
		}
		if evident {
			files = append(files, File{Path: lead.Path, Score: sum})
		}
	}
	slices.SortFunc(files, func(a, b File) int { return cmp.Or(cmp.Compare(b.Score, a.Score), cmp.Compare(a.Path, b.Path)) })
	files = files[:min(len(files), limit)]
	for i, file := range files {
		files[i].Score = math.Round(1e4/(1+math.Exp(evenOdds-file.Score))) / 1e4
		files[i].Reasons = leads[file.Path].bestReasons(model.of(leads[file.Path]))
	}
	return files
}

// bestReasons gives each signal's weightiest reason, leaving out signals that add little.
func (lead *Lead) bestReasons(fitted *Values) []string {
	const leastWorth = 0.5
	// Other clues come with these and take their weight, but these say more to a reader.
	weights := *fitted
	weights[Broken], weights[TestPair], weights[Companion] = 4, 1, 2
	worth := map[Signal]float64{}
	var clues []Clue
	for clue := range ClueCount {
		worth[clue.Signal()] += lead.Values[clue] * weights[clue]
		if lead.reasons[clue] != "" {
			clues = append(clues, clue)
		}
	}
	slices.SortStableFunc(clues, func(a, b Clue) int {
		return cmp.Or(cmp.Compare(worth[b.Signal()], worth[a.Signal()]), cmp.Compare(a.Signal(), b.Signal()),
			cmp.Compare(lead.Values[b]*weights[b], lead.Values[a]*weights[a]))
	})
	var reasons []string
	for _, clue := range slices.CompactFunc(clues, func(a, b Clue) bool { return a.Signal() == b.Signal() }) {
		if len(reasons) == 0 || worth[clue.Signal()] >= leastWorth {
			reasons = append(reasons, lead.reasons[clue])
		}
	}
	return reasons
}
