package verify

import (
	"cmp"
	"slices"
	"sort"

	"github.com/dossier/dossier/internal/base/convert"
)

// mostPenalty is more than any two places on one side differ in cost, their distance apart.
const mostPenalty = costOutside + costPartOfLine + costOtherIndent + costOtherSpaces + costNotInSymbol + costOldSide

// places is where a quote can stand on one side, in order. It is worked out once,
// since many comments may quote a line that recurs as often.
type places struct {
	all, edited []match
	isSole      bool    // the text occurs once, counting the places that were ruled out
	leaders     []match // the cheapest, for a comment that gives neither line nor symbol
}

func (s *side) placesOf(quote wanted, pieces []string) *places {
	if s.places == nil {
		s.places = map[wanted]*places{}
	}
	if s.places[quote] == nil {
		matches := s.find(pieces)
		p := &places{isSole: len(matches) == 1}
		p.all = slices.DeleteFunc(matches, func(m match) bool {
			return quote.afterMark && !m.startsLine || s.name == Old && s.nearness(m.span) != edited // the new side has those lines too
		})
		p.edited = convert.Filter(p.all, func(m match) bool { return s.nearness(m.span) == edited })
		p.leaders = slices.Concat(leaders(p.all, quote), leaders(p.edited, quote))
		s.places[quote] = p
	}
	return s.places[quote]
}

// leaders gives the cheapest match, and the cheapest on another line.
func leaders(matches []match, quote wanted) []match {
	ranked := slices.Clone(matches)
	for i := range ranked {
		ranked[i].cost = ranked[i].misfit(quote)
	}
	slices.SortStableFunc(ranked, func(a, b match) int { return a.cost - b.cost })
	if other := slices.IndexFunc(ranked, func(m match) bool { return m.span.Start != ranked[0].span.Start }); other >= 0 {
		return []match{ranked[0], ranked[other]}
	}
	return ranked[:min(len(ranked), 1)]
}

// shortlist gives, in order, the places that could be the cheapest or its rival.
func (s *side) shortlist(p *places, line int) (list []match) {
	if line > 0 {
		list = slices.Concat(near(p.all, line), near(p.edited, line))
	} else {
		list = slices.Clone(p.leaders)
		for _, span := range s.named {
			first := sort.Search(len(p.all), func(i int) bool { return p.all[i].span.End >= span.Start })
			list = append(list, p.all[first:max(first, firstFrom(p.all, span.End+1))]...)
		}
	}
	slices.SortFunc(list, func(a, b match) int { return cmp.Compare(a.offset, b.offset) })
	return slices.CompactFunc(list, func(a, b match) bool { return a.offset == b.offset })
}

// firstFrom is the index of the first match that starts on or after a line.
func firstFrom(matches []match, line int) int {
	return sort.Search(len(matches), func(i int) bool { return matches[i].span.Start >= line })
}

// near gives the matches on the two nearest lines either way, and those that a penalty could put before them.
func near(matches []match, line int) []match {
	from := firstFrom(matches, line)
	to := from
	for _, beyond := range []int{0, mostPenalty} {
		if from > 0 {
			from = firstFrom(matches, matches[from-1].span.Start-beyond)
		}
		if to < len(matches) {
			to = firstFrom(matches, matches[to].span.Start+beyond+1)
		}
	}
	return matches[from:to]
}
