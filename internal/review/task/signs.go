package task

import (
	"math"
	"slices"

	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/review/impact"
)

// Sign is one reason to think that a task will edit a file near some line.
type Sign int

// The signs. Those of words are relative to the file's best line.
const (
	WordsOn      Sign = iota // the task's words are on it or next to it
	WordsNear                // or within a few lines
	TitleAround              // the title's are within a screen
	WordsInUnit              // its function has the task's words
	TitleInName              // its function's name has the title's
	WordsInName              // or the task's
	NearAnchor               // the task leads exactly to a line near it
	InAnchored               // or to a line of its function
	AmongImports             // it is an import
	NoCode                   // it is blank or a comment
	NoUnit                   // it is in no function
	UnitLength               // the logarithm of its function's length
	SignCount
)

// Signs is what each sign says of one line.
type Signs [SignCount]float64

// SignWeights has the log-odds that each sign adds, as `bench/tasks -fit` finds them, rounded.
var SignWeights = Signs{
	WordsOn: 2.4, WordsNear: 0.2, TitleAround: 1, WordsInUnit: 1.1, TitleInName: 0.5, WordsInName: 0.8,
	NearAnchor: 1.1, InAnchored: 1.4, AmongImports: 0.5, NoCode: -0.4, NoUnit: 0.3, UnitLength: 0.2,
}

// Heat gives each line's share of a file's edits.
func Heat(signs []Signs, weights Signs) []float64 {
	heat, total := make([]float64, len(signs)), 0.0
	for i := range signs {
		for sign, value := range &signs[i] {
			heat[i] += value * weights[sign]
		}
		heat[i] = math.Exp(heat[i])
		total += heat[i]
	}
	for i := range heat {
		heat[i] /= total
	}
	return heat
}

// signsOf reads a file's lines.
func (f *finder) signsOf(path string) []Signs {
	if signs, known := f.signs[path]; known {
		return signs
	}
	lines, parsed := f.Code.Source.File(path).UnmaskedLines(), f.Code.Facts(path)
	signs, units := make([]Signs, len(lines)), unitsByLine(parsed, len(lines))
	f.markWords(signs, lines, units)
	for _, a := range f.leads[path].anchors {
		for i := range signs {
			signs[i][NearAnchor] = max(signs[i][NearAnchor], a.strength*5/(5+math.Abs(float64(i+1-a.line))))
			if units[i] != nil && units[i].Span.Contains(a.line) {
				signs[i][InAnchored] = max(signs[i][InAnchored], a.strength)
			}
		}
	}
	for i := 0; parsed != nil && i < len(parsed.Imports); i++ {
		for line := parsed.Imports[i].Span.Start; line <= min(parsed.Imports[i].Span.End, len(lines)); line++ {
			signs[line-1][AmongImports] = 1
		}
	}
	for i, line := range lines {
		s := &signs[i]
		s[NoCode] = float64(convert.Bit(impact.IsBlankOrComment(line)))
		if units[i] == nil {
			s[NoUnit] = 1
		} else {
			s[UnitLength] = math.Log(float64(units[i].Span.Len())) / 5
		}
	}
	f.signs[path] = signs
	return signs
}

// markWords counts a word for less the more lines of the file have it, and for less each time that it recurs nearby.
func (f *finder) markWords(signs []Signs, lines []string, units []*facts.Definition) {
	const longestLine = 500
	holding := make([][]int, len(f.terms))
	for i, line := range lines {
		for _, place := range f.placesIn(text.Clip(line, longestLine)) {
			holding[place] = append(holding[place], i)
		}
	}
	inUnit, around := map[*facts.Definition]float64{}, make([]float64, len(lines))
	for place, at := range holding {
		if len(at) == 0 {
			continue
		}
		t, scarcity := &f.terms[place], math.Log(1+float64(len(lines))/5/float64(len(at)))
		worth := (t.all + t.pair) * scarcity
		for i, nearest := 0, 0; i < len(lines); i++ {
			nearest += convert.Bit(nearest < len(at)-1 && at[nearest+1]-i < i-at[nearest])
			squared, s := float64((i-at[nearest])*(i-at[nearest])), &signs[i]
			s[WordsOn], s[WordsNear] = s[WordsOn]+worth/(1+squared/2), s[WordsNear]+worth/(1+squared/25)
			s[TitleAround], around[i] = s[TitleAround]+t.title*scarcity/(1+squared/400), around[i]+worth/(1+squared/400)
		}
		for _, unit := range slices.Compact(convert.All(at, func(i int) *facts.Definition { return units[i] })) {
			inUnit[unit] += worth
		}
	}
	for i, unit := range units {
		switch s := &signs[i]; {
		case unit == nil:
			s[WordsInUnit] = around[i]
		case i > 0 && unit == units[i-1]:
			copy(s[WordsInUnit:WordsInName+1], signs[i-1][WordsInUnit:])
		default:
			s[WordsInUnit] = inUnit[unit]
			for _, place := range f.placesIn(unit.Name) {
				s[TitleInName], s[WordsInName] = s[TitleInName]+f.terms[place].title, s[WordsInName]+f.terms[place].all
			}
		}
	}
	for sign := range WordsInName + 1 {
		best := 4.0 // about one rare word, so that a weak best stays weak
		for i := range signs {
			best = max(best, signs[i][sign])
		}
		for i := range signs {
			signs[i][sign] /= best
		}
	}
}
