package search

import (
	"maps"
	"math"
	"slices"

	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/code/chunk"
	"github.com/dossier/dossier/internal/code/index"
	"github.com/dossier/dossier/internal/code/skim"
)

const (
	// tellingTerms is how many of a snippet's rarest terms are looked up.
	tellingTerms = 24
	// leastPrinted is the share of a snippet's prints that may be left of a short copy after a few edits.
	leastPrinted = 0.02
	// readTerms bounds the files that are parsed for one snippet by their length, and moreTerms for each further one.
	readTerms, moreTerms = 60_000, 4_000
	// usualLength is that of a file, in terms, beyond which it has much of any snippet by chance.
	usualLength = 2000
)

// A share is what one hash adds to the promise of a file or a chunk for one probe.
type share struct {
	probe int
	worth float32
}

// clues are the hashes by which some probes are looked for. The shares of each probe add up to 1.
type clues struct {
	list   skim.List
	set    *chunk.TermSet
	shares [][]share
}

// rarest picks, of each probe's hashes, those that the fewest files have.
func (c *corpus) rarest(list skim.List, hashes [][]chunk.Term, most int) clues {
	all := chunk.NewTermSet(slices.Concat(hashes...))
	var holders []int
	c.view.EachHash(c.files, list, all.Terms, func(counts []index.Count) { holders = append(holders, len(counts)) })
	worth := func(hash chunk.Term) float64 { return Rarity(holders[all.Index(hash)], len(c.files)) }

	telling := convert.All(hashes, func(own []chunk.Term) []chunk.Term {
		rarest := slices.SortedStableFunc(slices.Values(own), func(a, b chunk.Term) int { return holders[all.Index(a)] - holders[all.Index(b)] })
		return rarest[:min(len(rarest), most)]
	})
	found := clues{list: list, set: chunk.NewTermSet(slices.Concat(telling...))}
	found.shares = make([][]share, len(found.set.Terms))
	for p, own := range telling {
		total := 0.0
		for _, hash := range own {
			total += worth(hash)
		}
		for _, hash := range own {
			at := found.set.Index(hash)
			found.shares[at] = append(found.shares[at], share{p, float32(worth(hash) / total)})
		}
	}
	return found
}

// covering lists, for each probe, the files that have over a share of its clues, best first.
func (c *corpus) covering(by clues, probes int, least float32) [][]scored {
	const mostFiles = 100
	coverage := make([]float32, len(c.files)*probes)
	c.view.EachHash(c.files, by.list, by.set.Terms, func(counts []index.Count) {
		for _, count := range counts {
			for _, s := range by.shares[count.Term] {
				coverage[int(count.File)*probes+s.probe] += s.worth
			}
		}
	})
	lists := make([][]scored, probes)
	for at, covered := range coverage {
		if f, p := at/probes, at%probes; covered > least {
			lists[p] = append(lists[p], scored{file: f, score: float64(covered) / math.Pow(1+float64(c.files[f].Length())/usualLength, 0.25)})
		}
	}
	return convert.All(lists, func(list []scored) []scored { return leading(list, mostFiles) })
}

// likeliest narrows the corpus to the files that are worth a parse: the probes' own, and those with most of their terms or prints.
func (c *corpus) likeliest(probes []*probe, terms clues) *corpus {
	const mostPrints = 60
	room := readTerms + moreTerms*(len(probes)-1)
	if totalsOf(c.files).terms <= room {
		return c
	}
	prints := c.rarest(skim.Prints, convert.All(probes, func(p *probe) []chunk.Term { return skim.PrintsOf(p.Text, c.view.Syntax(p.Path)) }), mostPrints)
	lists := slices.Concat(c.covering(prints, len(probes), leastPrinted), c.covering(terms, len(probes), leastCoverage))
	taken := map[int]bool{}
	for _, p := range probes {
		if own := c.view.File(p.Path); own != nil && c.number(own) >= 0 {
			taken[c.number(own)] = true
		}
	}
	// The lists take turns, and each has its first whatever the length.
	for turn := 0; len(lists) > 0; turn++ {
		for i := range lists {
			for len(lists[i]) > 0 && taken[lists[i][0].file] {
				lists[i] = lists[i][1:]
			}
			if len(lists[i]) == 0 {
				continue
			}
			if f := lists[i][0].file; turn == 0 || c.files[f].Length() <= room {
				taken[f], room = true, room-c.files[f].Length()
			}
			lists[i] = lists[i][1:]
		}
		lists = slices.DeleteFunc(lists, func(list []scored) bool { return len(list) == 0 })
	}
	return &corpus{c.view, convert.All(slices.Sorted(maps.Keys(taken)), func(f int) *index.File { return c.files[f] })}
}
