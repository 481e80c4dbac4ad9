package claimgraph

import (
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/code/chunk"
)

// Verdict is how two claims stand to each other.
type Verdict uint8

// The verdicts.
const (
	Different Verdict = iota
	Same
	Opposed
)

// Likeness is what comparing two statements gives.
type Likeness struct {
	Similarity float64 // from 0 to 1, by words alone
	Verdict    Verdict
}

// Shares of a statement's weight that the other must have.
const (
	leastOfLonger = 0.45 // where one summary says nothing that the other does not
	leastOfThings = 0.73 // where each names a thing of its own
	leastOfOthers = 0.6  // where each has other words of its own
	leastOfShort  = 0.68 // where they share two words or fewer
	leastOfWhole  = 0.66 // for two details to settle it
	leastOfDetail = 0.25 // for two details not to speak against it
)

// Compare tells whether two statements report one problem. To merge two that
// differ would hide one, so shared words are not enough: any sign that they are
// about different things keeps them apart.
func Compare(a, b *Statement) Likeness {
	x, y := sideOf(a, b), sideOf(b, a)
	x.shared = min(x.shared, y.shared)
	y.shared = x.shared
	whole := (x.wholeCovered + y.wholeCovered) / 2
	bothDetailed := a.detailed() && b.detailed()
	likeness := Likeness{Similarity: (x.covered + y.covered) / 2}
	switch {
	case x.ownName && y.ownName, disjoint(a.numbers, b.numbers, equal), disjoint(a.files, b.files, overlap):
	case opposed(x, y, a.denied != b.denied):
		likeness.Verdict = Opposed
	case contrasted(x.own, y.own), swapped(x, y) && !x.restates(y) && !y.restates(x), x.departs(y), y.departs(x):
	case bothDetailed && min(x.wholeCovered, y.wholeCovered) >= leastOfWhole,
		agree(x, y) && (!bothDetailed || whole >= leastOfDetail+0.25/float64(x.shared)):
		likeness.Verdict = Same
	}
	return likeness
}

// agree reports whether two summaries share enough.
func agree(x, y side) bool {
	less := min(x.covered, y.covered)
	switch {
	case x.own != nil && y.own != nil:
		least := leastOfOthers
		if (x.ownsThing() && y.ownsThing() || x.denied != y.denied) && !x.restates(y) && !y.restates(x) {
			least = leastOfThings
		}
		return x.shared > 2 && less >= least || x.shared == 2 && less >= least+0.1
	case x.shared > 2:
		return less >= leastOfLonger
	}
	return less >= leastOfShort
}

func (s *Statement) detailed() bool { return len(s.all) >= len(s.summary)+4 }

// side is one statement as the other sees it.
type side struct {
	*Statement
	own          []concept // of the summary, those that the other lacks, vague ones aside
	shared       int
	covered      float64 // the share of the summary's weight that the other has
	wholeCovered float64
	ownName      bool // it has a code name that the other does not spell out
}

func sideOf(s, other *Statement) side {
	const inDetail = 0.8 // what a concept counts that only the other's detail has
	found := side{Statement: s}
	total := 0.0
	for _, c := range s.summary {
		switch total += c.weight; {
		case other.summarizes(c.term):
			found.covered += c.weight
		case other.has(c.term):
			found.covered += inDetail * c.weight
		case c.weight > vagueWeight:
			found.own = append(found.own, c)
		}
		if c.weight > vagueWeight && other.has(c.term) {
			found.shared++
		}
	}
	found.covered, total = found.covered/max(total, vagueWeight), 0
	for _, c := range s.all {
		if total += c.weight; other.has(c.term) {
			found.wholeCovered += c.weight
		}
	}
	found.wholeCovered /= max(total, vagueWeight)
	found.ownName = slices.ContainsFunc(s.names, func(parts []chunk.Term) bool {
		return !slices.ContainsFunc(other.names, func(theirs []chunk.Term) bool { return slices.Equal(parts, theirs) }) &&
			slices.ContainsFunc(parts, func(part chunk.Term) bool { return !other.has(part) })
	})
	return found
}

func equal(a, b string) bool { return a == b }

// overlap reports whether two paths may be one, or one inside the other.
func overlap(a, b string) bool {
	return strings.Contains("/"+a+"/", "/"+b+"/") || strings.Contains("/"+b+"/", "/"+a+"/")
}

// disjoint reports whether each list has something that the other lacks.
func disjoint(a, b []string, same func(a, b string) bool) bool {
	lacks := func(list []string) func(string) bool {
		return func(s string) bool { return !slices.ContainsFunc(list, func(t string) bool { return same(s, t) }) }
	}
	return slices.ContainsFunc(a, lacks(b)) && slices.ContainsFunc(b, lacks(a))
}

// opposed finds two statements that differ only by a "not", or by a word and its opposite.
func opposed(x, y side, oneDenies bool) bool {
	if x.shared < 2 || len(x.own) != len(y.own) || len(x.own) > 1 {
		return false
	}
	if len(x.own) == 0 {
		return oneDenies
	}
	return !oneDenies && facing(x.own[0], y.own[0])
}

func facing(a, b concept) bool {
	return slices.ContainsFunc(english().sides[a.term], func(n int) bool { return slices.Contains(english().sides[b.term], n^1) })
}

// contrasted finds a word on each side that rules out the other's.
func contrasted(own, others []concept) bool {
	l := english()
	return anyPair(own, others, func(a, b concept) bool {
		return l.symptom[a.term] && l.symptom[b.term] || facing(a, b) || convert.Shares(l.kinds[a.term], l.kinds[b.term]...)
	})
}

func anyPair(first, second []concept, fits func(a, b concept) bool) bool {
	return slices.ContainsFunc(first, func(a concept) bool {
		return slices.ContainsFunc(second, func(b concept) bool { return fits(a, b) })
	})
}

func (s side) ownsThing() bool {
	return slices.ContainsFunc(s.own, func(c concept) bool { return c.thing && c.weight >= unusualWeight })
}

// restates finds one word for what the other puts with a "not": "is ignored" for "is not applied".
func (s side) restates(other side) bool {
	return other.denied && !s.denied && slices.ContainsFunc(s.own, func(c concept) bool { return english().omission[c.term] })
}

// departs finds another aspect of the same code, or too much of something that the other says does not happen at all.
func (s side) departs(other side) bool {
	return slices.ContainsFunc(s.own, func(c concept) bool {
		return english().aspect[c.term] || english().excess[c.term] && other.denied && !s.denied
	})
}

// swapped finds a word on each side that stands where the other's does: the same sentence about another thing.
func swapped(x, y side) bool {
	return anyPair(x.own, y.own, func(a, b concept) bool { return a.thing == b.thing && x.around(a) == y.around(b) })
}

// around gives the shared concepts next to one of the side's own; 0 at an end.
func (s side) around(own concept) [2]chunk.Term {
	var before chunk.Term
	passed := false
	for _, c := range s.summary {
		switch {
		case c == own:
			passed = true
		case c.weight == vagueWeight || slices.Contains(s.own, c):
		case passed:
			return [2]chunk.Term{before, c.term}
		default:
			before = c.term
		}
	}
	return [2]chunk.Term{before, 0}
}
