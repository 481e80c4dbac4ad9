package evidence

import (
	"cmp"
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/review/impact"
	"github.com/dossier/dossier/internal/review/pack"
)

// The most lines that are shown of a place: as a matter of course, and at all.
const shortPlace, longestPlace = 16, 150

// partSizes are the lengths, in lines, to which a longer place can be cut.
var partSizes = [...]int{160, 100, 60, 36, 20, 11}

// A cut is one way to show a place.
type cut struct {
	spans facts.Spans
	share float64 // of the place's worth
}

// ownLines is the place without its members, and without the blank lines and brackets that are left between them.
func (p *Place) ownLines() (own facts.Spans) {
	start := p.Span.Start
	for _, member := range append(slices.Clone(p.members), facts.At(p.Span.End+1)) {
		run := facts.Span{Start: start, End: min(member.Start-1, p.Span.End)}
		if start = member.End + 1; len(p.members) == 0 || len(strings.Trim(p.source.Unmasked(run), " \t\n{};")) > 3 {
			for run.Len() > 1 && strings.TrimSpace(p.source.Unmasked(facts.At(run.End))) == "" {
				run.End--
			}
			own = append(own, run)
		}
	}
	return own
}

// inSight narrows a huge place to the lines around a part's hunks, so that each of many parts does not read all of it.
func (p *Place) inSight(in *Input) *Place {
	if in.Part == nil || p.Span.Len() <= impact.HugeDefinition || len(p.changed) == 0 {
		return p
	}
	near := *p
	near.Span = facts.Span{Start: p.Span.Around(p.changed[0].Start, longestPlace).Start, End: p.Span.Around(p.changed[len(p.changed)-1].End, longestPlace).End}
	near.members = nil
	for _, member := range p.members {
		if within := (facts.Span{Start: max(member.Start, near.Span.Start), End: min(member.End, near.Span.End)}); within.Len() > 0 {
			near.members = append(near.members, within)
		}
	}
	return &near
}

// cuts gives the ways to show a place, from all of it to its few hottest lines.
func (p *Place) cuts() (cuts []cut) {
	own := p.ownLines()
	if own.Lines() <= longestPlace {
		cuts = append(cuts, cut{own, 1})
	}
	if own.Lines() <= shortPlace || p.unit == nil {
		return cuts
	}
	heat := p.heat
	if heat == nil {
		heat = Weights.Heat(p.Signs())
	}
	var hottest []int
	for _, run := range own {
		for line := run.Start; line <= run.End; line++ {
			hottest = append(hottest, line)
		}
	}
	slices.SortStableFunc(hottest, func(a, b int) int { return cmp.Compare(heat[b-p.Span.Start], heat[a-p.Span.Start]) })
	for _, size := range partSizes {
		if 3*size > 2*len(hottest) {
			continue
		}
		var spans []facts.Span
		for _, line := range hottest[:size] {
			spans = append(spans, facts.At(line))
		}
		// A line or two on their own cannot be read.
		spans = slices.DeleteFunc(facts.Merge(bridged(spans)), func(run facts.Span) bool { return run.Len() < 4 })
		c := cut{spans: facts.Merge(bridged(append(spans, p.heading())))}
		for i, amount := range heat {
			if c.spans.Covers(p.Span.Start + i) {
				c.share += amount
			}
		}
		cuts = append(cuts, c)
	}
	return cuts
}

func (p *Place) heading() facts.Span {
	return facts.Span{Start: p.unit.Line, End: header(p.source, p.unit).End}.First(6)
}

// briefs is what a place that is due gets at the least: a definition's signature, or the lines near a reference.
func (p *Place) briefs() []facts.Spans {
	if p.due == 0 {
		return nil
	}
	var near, bare facts.Spans
	for _, t := range p.ties {
		for _, line := range t.lines[:min(len(t.lines), 3)] {
			if t.due >= alertDue || t.due > 0 && p.ties[0].briefs == nil {
				near, bare = append(near, p.Span.Around(line, 3)), append(bare, facts.At(line))
			}
		}
	}
	if p.unit == nil {
		return []facts.Spans{{p.Span}, bare}
	}
	if given := p.ties[0].briefs; given != nil {
		return convert.All(given, func(spans facts.Spans) facts.Spans { return slices.Concat(spans, near) })
	}
	bare = append(bare, facts.At(p.unit.Line))
	switch kind, length := p.ties[0].kind, p.unit.Span.Len(); {
	case kind == pack.Definition:
		bare = append(bare, header(p.source, p.unit))
		return []facts.Spans{append(slices.Clone(bare), summary(p.source, p.unit)), bare}
	case length > shortPlace && (kind != pack.Test || length > impact.ShortTest):
		return []facts.Spans{bridged(append(near, p.heading())), bare}
	}
	return []facts.Spans{{p.unit.Span}, bare}
}
