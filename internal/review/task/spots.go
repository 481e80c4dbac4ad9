package task

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/review/related"
)

const (
	// mostSpotted bounds the files whose lines are weighed.
	mostSpotted = 8
	// editsEach is about how many places of a file a task edits.
	editsEach = 2.0
	// A run of lines outside any function is cut at a blank line once it is long, and anywhere once it is too long.
	longRun, longestRun = 10, 24
)

// Spot is a function, or a run of other lines, that the task may have to change.
type Spot struct {
	Path   string
	Span   facts.Span
	Unit   *facts.Definition // the function, if it is one
	Reason string
	Chance float64
	Heat   []float64 // each line's share of that
}

// Hottest is the line that is likeliest to change.
func (s *Spot) Hottest() int { return s.Span.Start + slices.Index(s.Heat, slices.Max(s.Heat)) }

// spots shares each leading file's chance among its lines.
func (f *finder) spots(files related.Files) (spots []*Spot) {
	const leastChance = 0.01
	for i, file := range files[:min(len(files), mostSpotted)] {
		if file.Score >= leastChance || i == 0 {
			spots = append(spots, f.spotsIn(file, Heat(f.signsOf(file.Path), SignWeights))...)
		}
	}
	slices.SortStableFunc(spots, func(a, b *Spot) int { return cmp.Compare(b.Chance, a.Chance) })
	return spots
}

func (f *finder) spotsIn(file related.File, heat []float64) (spots []*Spot) {
	lines, parsed := f.Code.Source.File(file.Path).UnmaskedLines(), f.Code.Facts(file.Path)
	var spot *Spot
	for i, unit := range unitsByLine(parsed, len(lines)) {
		if !f.mayChange(file.Path, i+1) {
			spot = nil
			continue
		}
		isBreak := spot != nil && (spot.Span.Len() >= longestRun || spot.Span.Len() >= longRun && strings.TrimSpace(lines[i-1]) == "")
		if spot == nil || spot.Unit != unit || unit == nil && isBreak {
			spot = &Spot{Path: file.Path, Span: facts.At(i + 1), Unit: unit}
			spots = append(spots, spot)
		}
		spot.Span.End, spot.Heat, spot.Chance = i+1, append(spot.Heat, heat[i]), spot.Chance+heat[i]
	}
	anchors := slices.SortedStableFunc(slices.Values(f.leads[file.Path].anchors), func(a, b anchor) int { return cmp.Compare(b.strength, a.strength) })
	for _, spot := range spots {
		spot.Heat = convert.All(spot.Heat, func(amount float64) float64 { return amount / spot.Chance })
		spot.Chance, spot.Reason = file.Score*-math.Expm1(-editsEach*spot.Chance), "likely to change"
		if i := slices.IndexFunc(anchors, func(a anchor) bool { return spot.Span.Contains(a.line) && a.strength > 0.3 }); i >= 0 {
			spot.Reason = anchors[i].reason
		}
	}
	return spots
}

// mayChange reports whether a line is within what the caller named.
func (f *finder) mayChange(path string, line int) bool {
	spans := f.within[path]
	return len(spans) == 0 || slices.ContainsFunc(spans, func(span facts.Span) bool { return span.Len() == 0 || span.Contains(line) })
}

// unitsByLine gives the function that each line belongs to, its comment included, or nil.
func unitsByLine(parsed *facts.File, lines int) []*facts.Definition {
	units := make([]*facts.Definition, lines)
	for i := 0; parsed != nil && i < len(parsed.Definitions); i++ {
		def := &parsed.Definitions[i]
		if !def.Kind.Callable() && def.Kind != facts.TestCase || def.Is(facts.Declaration) || def.Line > lines || units[def.Line-1] != nil {
			continue
		}
		for line := min(def.Span.Start, cmp.Or(def.Doc.Start, def.Span.Start)); line <= min(def.Span.End, lines); line++ {
			units[line-1] = def
		}
	}
	return units
}
