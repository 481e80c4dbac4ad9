package evidence

import (
	"cmp"
	"path"
	"slices"

	"github.com/dossier/dossier/internal/base/classify"
	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/code/graph"
	"github.com/dossier/dossier/internal/code/resolve"
	"github.com/dossier/dossier/internal/review/pack"
)

// A site is the references to one definition from one function.
type site struct {
	graph.Reference // the first of them
	unit            *facts.Definition
	lines           []int
}

func (s site) verb() string {
	if s.Kind == graph.KindUse {
		return "uses"
	}
	return "calls"
}

// sitesOf groups references by the function that holds them, keeping their order.
func (g *gatherer) sitesOf(references []graph.Reference) []site {
	var sites []site
	position := map[*facts.Definition]int{}
	for _, r := range references {
		s := site{Reference: r, lines: []int{r.Line}}
		parsed := g.View.Facts(r.Path)
		if i := unitAt(parsed, r.Line); i >= 0 {
			s.unit = &parsed.Definitions[i]
			if earlier, ok := position[s.unit]; ok {
				sites[earlier].lines = append(sites[earlier].lines, r.Line)
				continue
			}
			position[s.unit] = len(sites)
		}
		sites = append(sites, s)
	}
	return sites
}

// spread orders sites so that the first few differ most: certain before
// possible, a file's first before any file's second, related and near files first.
func (g *gatherer) spread(sites []site, from string) []site {
	type ranked struct {
		site
		rank float64
	}
	list := make([]ranked, len(sites))
	perFile := map[string]float64{}
	for i, s := range sites {
		rank := perFile[s.Path] - g.relatedness(s.Path)
		perFile[s.Path]++
		if path.Dir(s.Path) != path.Dir(from) {
			rank += 0.2
		}
		if s.Kind == graph.KindUse {
			rank += 0.5
		}
		if file := g.View.File(s.Path); classify.Example(s.Path) || file != nil && file.Generated {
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

// relatedness is a file's score among the related files, from 0 to 1.
func (g *gatherer) relatedness(path string) float64 {
	for _, related := range g.found.RelatedFiles {
		if related.Path == path {
			return related.Score
		}
	}
	return 0
}

// A quotedSite is a function that is already a candidate, and that further references join.
type quotedSite struct {
	candidate int
	lines     []int
	reasons   int
}

// offerSite offers a short function whole, and a long one as its signature and
// the lines near the references. A function is one item, whatever its reasons.
func (g *gatherer) offerSite(kind pack.Kind, s site, reason string, score float64, longest int) {
	const mostLines, mostReasons = 3, 3
	s.lines = s.lines[:min(len(s.lines), mostLines)]
	quoted := g.quoted[s.unit]
	if quoted == nil {
		c := pack.Candidate{Kind: kind, Path: s.Path, Reason: reason, Score: score, Forms: g.siteForms(s, longest)}
		position := len(g.found.Candidates)
		if s.unit != nil {
			c.Symbol = label(s.unit)
		}
		if g.offer(c); s.unit != nil && position < len(g.found.Candidates) {
			g.quoted[s.unit] = &quotedSite{position, s.lines, 1}
		}
		return
	}
	if known := !slices.ContainsFunc(s.lines, func(line int) bool { return !slices.Contains(quoted.lines, line) }); known || quoted.reasons == mostReasons {
		return
	}
	s.lines = slices.Concat(quoted.lines, s.lines)
	quoted.lines, quoted.reasons = s.lines, quoted.reasons+1
	c := &g.found.Candidates[quoted.candidate]
	c.Reason, c.Score, c.Forms = c.Reason+"; "+reason, max(c.Score, score), shrinking(g.siteForms(s, longest))
}

func (g *gatherer) siteForms(s site, longest int) []pack.Form {
	source := g.source.File(s.Path)
	bounds := source.All()
	var near, bare []facts.Span
	if s.unit != nil {
		bounds = s.unit.Span
		near = append(near, firstLines(facts.Span{Start: s.unit.Line, End: header(source, s.unit).End}, 6))
		bare = append(bare, at(s.unit.Line))
	}
	for _, line := range s.lines {
		near, bare = append(near, around(line, 3, bounds)), append(bare, at(line))
	}
	if s.unit != nil && bounds.Len() <= longest {
		near = []facts.Span{bounds}
	}
	return []pack.Form{quote(source, bridged(near)...), quote(source, bare...)}
}
