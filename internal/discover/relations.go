package discover

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/discover/claimgraph"
	"github.com/dossier/dossier/internal/discover/ingest"
	"github.com/dossier/dossier/internal/know/findings"
)

// candidatesByName finds a candidate by what a source may call it.
type candidatesByName map[[2]string]*candidate // by source, or "" for any, and name

func indexByName(all []*candidate) candidatesByName {
	d := candidatesByName{}
	for _, c := range all {
		d[[2]string{"", findings.ID(c.ID)}] = c
		for _, m := range c.Sources {
			d.enter(c, m.Source, m.StatedID, m.Summary)
		}
	}
	// What this run reads goes before an id that an earlier version of a file gave.
	for _, c := range all {
		for _, claim := range c.claims {
			d.enter(c, claim.Source, claim.StatedID, claim.Summary)
		}
	}
	return d
}

func (d candidatesByName) enter(c *candidate, source string, names ...string) {
	for _, name := range names {
		if name != "" {
			key := findings.ID(name)
			d[[2]string{source, key}], d[[2]string{"", key}] = c, c
		}
	}
}

func (d candidatesByName) find(source, name string) *candidate {
	key := findings.ID(name)
	return cmp.Or(d[[2]string{source, key}], d[[2]string{"", key}])
}

// mergeStated merges the claims that a source calls duplicates.
func (d candidatesByName) mergeStated(all []*candidate) {
	for _, c := range all {
		for _, claim := range c.claims {
			for _, relation := range claim.Relations {
				if other := d.find(claim.Source, relation.Target); other != nil && relation.Kind == ingest.Duplicates {
					absorb(other, c)
				}
			}
		}
	}
}

// inProse finds a relation to an id within a sentence.
var inProse = text.Pattern(`(?i)\b(?:(depends on|blocked by|requires|waits for|needs)|(blocks)|(contradicts|conflicts with)) (?:finding |issue )?(#\d+|[a-z][\w.-]*\d[\w]*)`)

// relationsInProse are inferred, so one that names nothing is no fault.
func relationsInProse(claim *ingest.Claim) []ingest.Relation {
	var relations []ingest.Relation
	if said := claim.Text(); strings.ContainsAny(said, "0123456789") {
		for _, match := range inProse().FindAllStringSubmatch(said, -1) {
			for i, kind := range []string{ingest.Requires, ingest.Blocks, ingest.Contradicts} {
				if match[1+i] != "" {
					relations = append(relations, ingest.Relation{Kind: kind, Target: match[4]})
				}
			}
		}
	}
	return relations
}

func (d candidatesByName) check(all []*candidate) ClaimGraph {
	var graph ClaimGraph
	places := map[*candidate]int{}
	for i, c := range all {
		places[c] = i
	}
	types := make([]string, len(all))
	var stated, inferred []claimgraph.Edge
	edge := func(from, to *candidate, kind string, isInferred bool) claimgraph.Edge {
		if kind == ingest.Blocks {
			from, to = to, from
		}
		return claimgraph.Edge{From: places[from.final()], To: places[to.final()], Kind: kind, Inferred: isInferred}
	}
	for i, c := range all {
		if c.mergedInto != nil {
			continue
		}
		graph.Merged += max(len(c.claims)-1, 0)
		for _, claim := range c.claims {
			types[i] = cmp.Or(types[i], claim.NodeType)
			for _, relation := range claim.Relations {
				if other := d.find(claim.Source, relation.Target); other == nil {
					graph.Orphans = append(graph.Orphans, fault(false, fmt.Sprintf("it %s %q, which no source has", relation.Kind, relation.Target), c))
				} else if relation.Kind != ingest.Duplicates {
					stated = append(stated, edge(c, other, relation.Kind, false))
				}
			}
			for _, relation := range relationsInProse(claim) {
				if other := d.find(claim.Source, relation.Target); other != nil {
					inferred = append(inferred, edge(c, other, relation.Kind, true))
				}
			}
		}
		for _, other := range c.opposes {
			inferred = append(inferred, edge(c, other, claimgraph.Contradicts, true))
		}
		for _, other := range c.requires {
			inferred = append(inferred, edge(c, other, ingest.Requires, true))
		}
	}
	graph.describe(all, types, claimgraph.Check(types, append(stated, inferred...)), claimgraph.Check(types, stated))
	return graph
}

func fault(inferred bool, message string, of ...*candidate) ClaimFault {
	return ClaimFault{
		convert.All(of, func(c *candidate) string { return c.ID }), convert.All(of, func(c *candidate) string { return c.Summary }), inferred, message,
	}
}

func (g *ClaimGraph) describe(all []*candidate, types []string, faults, asStated claimgraph.Faults) {
	for _, edge := range faults.Contradictions {
		g.Contradictions = append(g.Contradictions, fault(edge.Inferred, "they cannot both hold", all[edge.From], all[edge.To]))
	}
	statedSizes := map[int]int{}
	for _, cycle := range asStated.Cycles {
		statedSizes[cycle[0]] = len(cycle)
	}
	for _, cycle := range faults.Cycles {
		members := convert.All(cycle, func(place int) *candidate { return all[place] })
		g.Cycles = append(g.Cycles, fault(statedSizes[cycle[0]] != len(cycle), "each rests on another of them", members...))
	}
	for _, place := range faults.Orphans {
		g.Orphans = append(g.Orphans, fault(false, fmt.Sprintf("it is of the type %q, and serves no other claim", types[place]), all[place]))
	}
}
