package evidence

import (
	"cmp"
	"path"
	"slices"

	"github.com/dossier/dossier/internal/base/classify"
	"github.com/dossier/dossier/internal/code/excerpt"
	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/code/graph"
	"github.com/dossier/dossier/internal/code/resolve"
	"github.com/dossier/dossier/internal/review/impact"
	"github.com/dossier/dossier/internal/review/pack"
	"github.com/dossier/dossier/internal/review/related"
)

// spread orders sites so that the first few differ most: certain before
// possible, a file's first before any file's second, related and near files first.
func spread(side *impact.Side, sites []impact.Site, from string, ranking related.Files) []impact.Site {
	type ranked struct {
		site impact.Site
		rank float64
	}
	list := make([]ranked, len(sites))
	perFile := map[string]float64{}
	for i, s := range sites {
		rank := perFile[s.Path] - ranking.Score(s.Path)
		perFile[s.Path]++
		if path.Dir(s.Path) != path.Dir(from) {
			rank += 0.2
		}
		if s.Kind == graph.KindUse {
			rank += 0.5
		}
		if file := side.File(s.Path); classify.Example(s.Path) || file != nil && file.Generated {
			rank += 100
		}
		if s.Certainty != resolve.Resolved {
			rank = 1e6 // they come ranked already
		}
		list[i] = ranked{s, rank}
	}
	slices.SortStableFunc(list, func(a, b ranked) int { return cmp.Compare(a.rank, b.rank) })
	for i := range list {
		sites[i] = list[i].site
	}
	return sites
}

// A quotedSite is a function that is already a candidate, and that further references join.
type quotedSite struct {
	candidate int
	lines     []int
	reasons   int
}

// offerSite offers a short function whole, and a long one as its signature and
// the lines near the references. A function is one item, whatever its reasons.
func offerSite(in *Input, out *Offers, kind pack.Kind, s impact.Site, reason string, score float64, longest int) {
	const mostLines, mostReasons = 3, 3
	s.Lines = s.Lines[:min(len(s.Lines), mostLines)]
	quoted := out.quoted[s.Unit]
	if quoted == nil {
		c := pack.Candidate{Kind: kind, Path: s.Path, Reason: reason, Score: score, Forms: siteForms(in.New.Source.File(s.Path), s, longest)}
		position := len(out.Candidates)
		if s.Unit != nil {
			c.Symbol = s.Unit.Label()
		}
		if out.add(c); s.Unit != nil && position < len(out.Candidates) {
			out.quoted[s.Unit] = &quotedSite{position, s.Lines, 1}
		}
		return
	}
	if known := !slices.ContainsFunc(s.Lines, func(line int) bool { return !slices.Contains(quoted.lines, line) }); known || quoted.reasons == mostReasons {
		return
	}
	s.Lines = slices.Concat(quoted.lines, s.Lines)
	quoted.lines, quoted.reasons = s.Lines, quoted.reasons+1
	c := &out.Candidates[quoted.candidate]
	c.Reason, c.Score, c.Forms = c.Reason+"; "+reason, max(c.Score, score), shrinking(siteForms(in.New.Source.File(s.Path), s, longest))
}

func siteForms(source *excerpt.File, s impact.Site, longest int) []pack.Form {
	bounds := source.All()
	var near, bare []facts.Span
	if s.Unit != nil {
		bounds = s.Unit.Span
		near = append(near, facts.Span{Start: s.Unit.Line, End: header(source, s.Unit).End}.First(6))
		bare = append(bare, facts.At(s.Unit.Line))
	}
	for _, line := range s.Lines {
		near, bare = append(near, bounds.Around(line, 3)), append(bare, facts.At(line))
	}
	if s.Unit != nil && bounds.Len() <= longest {
		near = []facts.Span{bounds}
	}
	return []pack.Form{quote(source, bridged(near)...), quote(source, bare...)}
}
