package evidence

import (
	"math"
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/base/words"
	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/review/impact"
)

// Sign is one reason to think that some lines of a place matter more than its others.
type Sign int

// The signs.
const (
	NearTie   Sign = iota // they are near the line that ties the place to the change, above all after it
	Whole                 // the tie is to all of it, and its start says most
	NearHunk              // they are near changed lines
	SameNames             // they hold rare names of the changed lines
	Deciding              // they fail, return, lock, free or touch a parameter
	SignCount
)

// Words of the lines that decide what a caller gets, or what a call holds on to, in any of the languages.
var (
	failing = words.Set("raise throw panic abort Err")
	nothing = words.Set("nil null NULL nullptr None false False FALSE undefined")
	holding = words.Set("yield assert defer synchronized lock unlock rlock runlock free close release delete dispose")
)

// Signs is what each sign says of each line of a place, from its first.
type Signs [SignCount][]float64

// Signs reads the place's lines.
func (p *Place) Signs() (signs Signs) {
	for sign := range signs {
		signs[sign] = make([]float64, p.Span.Len())
	}
	// A line means little without those around it.
	warm := func(sign Sign, line int, amount, before, after float64) {
		around := p.Span.Around(line, int(4*max(before, after)))
		for other := around.Start; other <= around.End && amount > 0; other++ {
			signs[sign][other-p.Span.Start] += amount * math.Exp(-max(float64(line-other)/before, float64(other-line)/after))
		}
	}
	var anchored, whole float64
	for _, t := range p.ties {
		weight := t.support() + 1e-6
		for _, line := range t.lines {
			warm(NearTie, line, weight/float64(len(t.lines)), 5, 7)
		}
		anchored, whole = anchored+weight*float64(min(len(t.lines), 1)), whole+weight*float64(1-min(len(t.lines), 1))
	}
	for i := range signs[Whole] {
		signs[Whole][i] = 1 / (1 + float64(i)/60)
	}
	for _, span := range p.changed {
		warm(NearHunk, span.Start, 1, 40, 10)
		warm(NearHunk, span.End, 1, 10, 40)
	}
	lines, repeats := impact.CodeLines(p.source.Unmasked(p.Span), p.Span.Start), map[string]float64{}
	for _, line := range lines {
		for id := range text.Identifiers(line.Text) {
			if p.names[id] != nil {
				repeats[id]++
			}
		}
	}
	for _, line := range lines {
		// Within the changed function, a name is the same variable however common it is elsewhere.
		held := 0.0
		for id := range text.Identifiers(line.Text) {
			if n := p.names[id]; n != nil && !p.changed.Covers(line.Number) {
				held += (n.weight + 0.05 + 0.3*float64(min(len(p.changed), 1))) / math.Sqrt(repeats[id])
			}
		}
		if warm(SameNames, line.Number, held*held, 4, 4); p.unit != nil && p.unit.Kind.Callable() && whole > 0 && !p.unit.Doc.Contains(line.Number) {
			warm(Deciding, line.Number, deciding(p.unit, line.Text), 3, 2)
		}
	}
	whole /= anchored + whole
	for sign, total := range [SignCount]float64{NearTie: 1 - whole, Whole: 0.2 + whole, NearHunk: 1, SameNames: 1, Deciding: whole} {
		for _, span := range slices.Concat(p.changed, p.members) {
			clear(signs[sign][max(span.Start-p.Span.Start, 0):min(span.End-p.Span.Start+1, p.Span.Len())])
		}
		scale(signs[sign], total)
	}
	return signs
}

func deciding(def *facts.Definition, code string) (score float64) {
	returns := false
	for id := range text.Identifiers(code) {
		switch returns = returns || id == "return"; {
		case failing(id), returns && (nothing(id) || text.HasAnySuffix(code, "return", "return;", "-1;", "-1")):
			return 1.3
		case returns, holding(strings.ToLower(id[strings.LastIndexByte(id, '_')+1:])):
			score = max(score, 0.3)
		case slices.ContainsFunc(def.Params, func(p facts.Param) bool { return p.Name == id }):
			score = max(score, 0.1)
		}
	}
	return score
}

// Heat shares out a place's worth among its lines.
func (m Model) Heat(signs Signs) []float64 {
	heat := make([]float64, len(signs[0]))
	for sign, values := range signs {
		for i, value := range values {
			heat[i] += m.Signs[sign] * value
		}
	}
	scale(heat, 1)
	return heat
}

// scale makes values add up to a total, unless all are zero.
func scale(values []float64, total float64) {
	sum := 1e-12
	for _, value := range values {
		sum += value
	}
	for i := range values {
		values[i] *= total / sum
	}
}
