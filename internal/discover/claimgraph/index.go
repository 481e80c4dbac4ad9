package claimgraph

import (
	"cmp"
	"slices"

	"github.com/dossier/dossier/internal/code/chunk"
)

// The work for one statement is bounded, so that all of it grows in step with their number.
const (
	mostVisits   = 600 // statements that share a concept with it
	mostCompared = 12  // of these, the ones that share most
)

// Index finds the statements that resemble one. The zero value is empty.
type Index struct {
	statements []*Statement
	holders    map[chunk.Term][]int32
	shared     []float32 // by statement; all 0 between calls
}

// Match is how a statement stands to those of an index, which are known by the order in which they were added.
type Match struct {
	Same       int // the nearest that says the same, or -1
	Opposed    []int
	Similarity float64 // to the nearest that does not say the opposite
}

// Add puts a statement at the next place.
func (x *Index) Add(s *Statement) {
	if x.holders == nil {
		x.holders = map[chunk.Term][]int32{}
	}
	for _, c := range s.keys() {
		x.holders[c.term] = append(x.holders[c.term], int32(len(x.statements)))
	}
	x.statements, x.shared = append(x.statements, s), append(x.shared, 0)
}

// Match compares s with the statements that are most like it.
func (x *Index) Match(s *Statement) Match {
	keys := s.keys()
	slices.SortStableFunc(keys, func(a, b concept) int { return len(x.holders[a.term]) - len(x.holders[b.term]) })
	var met []int32
	visits := mostVisits
	for _, c := range keys {
		holders := x.holders[c.term]
		holders = holders[max(len(holders)-visits, 0):]
		visits -= len(holders)
		for _, place := range holders {
			if x.shared[place] == 0 {
				met = append(met, place)
			}
			x.shared[place] += float32(c.weight)
		}
	}
	var best []int32
	for _, place := range met {
		at, _ := slices.BinarySearchFunc(best, place, func(a, b int32) int { return cmp.Or(cmp.Compare(x.shared[b], x.shared[a]), int(a-b)) })
		if at < mostCompared {
			best = slices.Insert(best[:min(len(best), mostCompared-1)], at, place)
		}
	}
	for _, place := range met {
		x.shared[place] = 0
	}
	match, nearestSame := Match{Same: -1}, -1.0
	for _, place := range best {
		likeness := Compare(s, x.statements[place])
		if likeness.Verdict == Opposed {
			match.Opposed = append(match.Opposed, int(place))
			continue
		}
		if match.Similarity = max(match.Similarity, likeness.Similarity); likeness.Verdict == Same && likeness.Similarity > nearestSame {
			match.Same, nearestSame = int(place), likeness.Similarity
		}
	}
	return match
}
