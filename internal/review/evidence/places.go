package evidence

import (
	"cmp"
	"math"
	"slices"
	"sort"
	"strings"

	"github.com/dossier/dossier/internal/base/classify"
	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/code/excerpt"
	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/code/resolve"
	"github.com/dossier/dossier/internal/review/impact"
	"github.com/dossier/dossier/internal/review/pack"
	"github.com/dossier/dossier/internal/review/related"
)

// mostPlaces is more than any budget in common use can hold.
const mostPlaces = 400

// What is tied to code that may not change at all is worth less, and is due only if that code is likely.
const guessDiscount, leastGuessDue = 0.15, 0.3

// nearLines is how far apart two ties outside any function may be, and be one place.
const nearLines = 8

// A tie is one reason to show some code.
type tie struct {
	kind     pack.Kind
	clue     Clue
	strength float64
	reason   string
	origin   string // for a tie through other functions, the reason of the first
	// due, if set, has the place shown in brief whatever its worth; the higher is paid first.
	due    float64
	briefs []facts.Spans // for the code around the change, the forms that are due

	path  string
	unit  *facts.Definition // nil for lines outside any definition
	lines []int             // where the tie lies; none if it is to all of the unit
}

// byName makes it a tie that only a name speaks for.
func (t tie) byName() tie {
	t.strength, t.due, t.reason = t.strength*0.7, t.due*0.7, "possibly "+t.reason+" (a name match)"
	return t
}

func (t tie) support() float64 { return t.strength * Weights.Clues[t.clue] }

// at puts the tie at a site.
func (t tie) at(s impact.Site) tie {
	t.path, t.unit, t.lines = s.Path, s.Unit, s.Lines
	return t
}

// on puts the tie on a definition. A field stands in its type, or in the method that makes it.
func (t tie) on(side *impact.Side, symbol resolve.Symbol) tie {
	t.path, t.unit = symbol.Path, side.Graph.Definition(symbol)
	if def := t.unit; def.Kind == facts.Field && def.Parent >= 0 {
		parsed := side.Facts(t.path)
		if t.unit, t.lines = &parsed.Definitions[def.Parent], []int{def.Line}; def.Is(facts.Assigned) && parsed.UnitAt(def.Line) >= 0 {
			t.unit = &parsed.Definitions[parsed.UnitAt(def.Line)]
		}
	}
	return t
}

// Place is a function, a type or a few lines, with all that ties it to the change.
type Place struct {
	Path   string
	Span   facts.Span
	Clues  [ClueCount]float64
	Traits [TraitCount]float64
	Worth  float64

	unit    *facts.Definition
	ties    []tie
	due     float64
	source  *excerpt.File
	names   nameWeights
	members facts.Spans // of a type, the functions in it, which are places of their own
	heat    []float64   // by line, if a task gives it
	changed facts.Spans // its lines that the diff shows
}

type placeKey struct {
	path string
	unit *facts.Definition
	line int
}

// tie records a reason to show a place. A function is one item, whatever its reasons.
func (out *Offers) tie(t tie) {
	key := placeKey{path: t.path, unit: t.unit}
	var span facts.Span
	if t.unit == nil {
		// Ties within a few lines of each other are one place.
		key.line, span = t.lines[0]/nearLines, facts.Span{Start: max(t.lines[0]-3, 1), End: t.lines[0] + 4}
	} else {
		span = facts.Span{Start: min(t.unit.Span.Start, cmp.Or(t.unit.Doc.Start, t.unit.Span.Start)), End: t.unit.Span.End}
	}
	p := out.byKey[key]
	if p == nil {
		p = &Place{Path: t.path, Span: span, unit: t.unit}
		out.byKey[key], out.Places = p, append(out.Places, p)
	}
	p.Span = facts.Span{Start: min(p.Span.Start, span.Start), End: max(p.Span.End, span.End)}
	// Further ties of one sort say less and less.
	p.Clues[t.clue] = math.Hypot(p.Clues[t.clue], t.strength)
	p.ties, p.due = append(p.ties, t), max(p.due, t.due)
}

// weigh puts all places on one scale, and offers the best.
func weigh(in *Input, out *Offers) {
	out.Places = slices.DeleteFunc(out.Places, func(p *Place) bool { return !isContext(in, p) })
	crowd := 1.0
	for _, p := range out.Places {
		if p.isShownWhole() {
			p.Clues = [ClueCount]float64{}
		}
		for _, strength := range p.Clues {
			crowd += strength
		}
	}
	for _, p := range out.Places {
		p.source, p.names = in.New.Source.File(p.Path), out.names
		p.Span = p.source.Clamp(p.Span)
		p.members = membersOf(in.New.Facts(p.Path), p.unit)
		p.Traits = traitsOf(in, p, crowd)
		if p.Worth = Weights.worth(p); in.Task != nil {
			p.Worth, p.due = p.Worth*guessDiscount, p.due*float64(convert.Bit(p.due >= leastGuessDue))
		}
	}
	slices.SortStableFunc(out.Places, func(a, b *Place) int {
		return cmp.Or(convert.Bit(b.due >= alertDue)-convert.Bit(a.due >= alertDue), cmp.Compare(b.Worth, a.Worth))
	})
	offered := 0
	for _, p := range out.Places {
		if p.due >= alertDue || slices.ContainsFunc(p.ties, func(t tie) bool { return t.kind == pack.Enclosing }) {
			offerPlace(in, out, p)
		} else if offered < mostPlaces {
			offered += convert.Bit(offerPlace(in, out, p))
		} else if p.due > 0 {
			offered++
		}
	}
	if offered > mostPlaces {
		out.note(text.Count(offered-mostPlaces, "lesser definition") + " that the change uses were not considered.")
	}
}

func membersOf(parsed *facts.File, unit *facts.Definition) (members facts.Spans) {
	if unit == nil || unit.Kind.Callable() || unit.Kind == facts.TestCase {
		return nil
	}
	for _, def := range parsed.Definitions {
		if def.Kind.Callable() && !def.Is(facts.Declaration) && def.Line != unit.Line && unit.Span.Contains(def.Line) {
			members = append(members, def.Span, def.Doc)
		}
	}
	return facts.Merge(members)
}

func traitsOf(in *Input, p *Place, crowd float64) (traits [TraitCount]float64) {
	file := in.File(p.Path)
	if file != nil {
		traits[InChangedFile] = 1
		// Only the hunks in the place and the one on either side of it can count.
		first := sort.Search(len(file.Shown), func(i int) bool { return file.Shown[i].End >= p.Span.Start })
		last := sort.Search(len(file.Shown), func(i int) bool { return file.Shown[i].Start > p.Span.End })
		for _, span := range file.Shown[max(min(first, last)-1, 0):min(max(first, last)+1, len(file.Shown))] {
			if within := (facts.Span{Start: max(span.Start, p.Span.Start), End: min(span.End, p.Span.End)}); within.Len() > 0 {
				p.changed = append(p.changed, within)
			}
			traits[NearChange] = max(traits[NearChange], 40/float64(40+max(span.Start-p.Span.End, p.Span.Start-span.End, 0)))
		}
	}
	traits[InRelatedFile] = in.Related.Score(p.Path)
	own := p.ownLines()
	traits[SharesNames] = math.Log1p(p.names.heldBy(strings.Join(convert.All(own, func(s facts.Span) string { return p.source.Unmasked(s.First(400)) }), "\n")))
	traits[Length] = math.Log(float64(min(max(own.Lines(), 1), 200)) / 20)
	traits[NoFunction] = float64(convert.Bit(p.unit != nil && !p.unit.Kind.Callable()))
	traits[Aside] = float64(convert.Bit(in.New.RoleWeight(p.Path) < 0.7))
	traits[Crowd] = math.Log(max(crowd/15, 1)) // a change with few ties makes none of them likelier
	return traits
}

// isContext leaves out what a program wrote, unless the change calls it or an alert is about it.
// Similar code has a heading of its own.
func isContext(in *Input, p *Place) bool {
	if p.due == 0 && slices.ContainsFunc(in.Similar, func(m related.Match) bool {
		return m.Path == p.Path && m.Span.First(longestSimilar).Contains(p.Span.End) && m.Span.Contains((p.Span.Start+p.Span.End)/2)
	}) {
		return false
	}
	return !isMachineMade(in.New, p.Path) || p.due >= alertDue || p.due > 0 && slices.ContainsFunc(p.ties, func(t tie) bool { return t.kind == pack.Definition })
}

// isShownWhole reports whether a place is changed code that needs no other reason.
func (p *Place) isShownWhole() bool {
	return slices.ContainsFunc(p.ties, func(t tie) bool { return len(t.briefs) > 1 && facts.Merge(t.briefs[0]).Lines() >= p.unit.Span.Len() })
}

// isMachineMade also knows JSON that a program exported, which has no comment to say so in.
func isMachineMade(side *impact.Side, path string) bool {
	file := side.File(path)
	return file == nil || file.Generated || file.Language == nil && classify.Export(path, side.Text(path, facts.Span{Start: 1, End: 20}))
}

func offerPlace(in *Input, out *Offers, p *Place) bool {
	slices.SortStableFunc(p.ties, func(a, b tie) int {
		return cmp.Or(len(b.briefs)-len(a.briefs), cmp.Compare(b.due, a.due), cmp.Compare(b.support(), a.support()))
	})
	c := pack.Candidate{Kind: p.ties[0].kind, Path: p.Path, Reason: p.reason(), Score: p.due}
	if p.unit != nil {
		c.Symbol = p.unit.Label()
	}
	briefs := p.briefs()
	p.addCuts(in, &c, slices.Concat(briefs...))
	c.Forms = append(c.Forms, shrinking(convert.All(briefs, func(spans facts.Spans) pack.Form { return quote(p.source, spans...) }))...)
	if len(c.Forms) > 0 {
		out.add(c)
	}
	return len(c.Forms) > 0
}

// addCuts gives a candidate the forms that may be worth their tokens. What is due stays, however the place grows.
func (p *Place) addCuts(in *Input, c *pack.Candidate, due []facts.Span) {
	// A line takes at least a few tokens, so what fails here is not worth reading and masking.
	const leastTokens, heading = 7, 20
	affords := func(share float64, lines int) bool {
		return p.Worth*share >= in.Floor*float64(leastTokens*lines+heading)
	}
	if p.Worth > 0 && affords(1, min(p.ownLines().Lines(), shortPlace)) {
		for _, cut := range p.inSight(in).cuts() {
			if affords(cut.share, cut.spans.Lines()) {
				c.Forms, c.Worth = append(c.Forms, quote(p.source, slices.Concat(cut.spans, due)...)), append(c.Worth, p.Worth*cut.share)
			}
		}
	}
}

// reason joins the weightiest two. A definition has one, since a file's definitions share a heading by it.
func (p *Place) reason() string {
	first := p.ties[0]
	for _, t := range p.ties[1:] {
		adds := (t.due > 0 || t.support() > first.support()/2) && !slices.Equal(t.lines, first.lines)
		if adds && t.reason != first.reason && first.kind != pack.Definition && first.kind != pack.Enclosing && t.kind != pack.Definition {
			return first.reason + "; " + t.reason
		}
	}
	return first.reason
}
