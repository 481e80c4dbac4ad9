package repomap

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"github.com/dossier/dossier/internal/code/graph"
	"github.com/dossier/dossier/internal/code/index"
	"github.com/dossier/dossier/internal/code/resolve"
)

const (
	damping = 0.85
	rounds  = 12
	// ownFileShare discounts a use in the defining file, which says little about importance.
	ownFileShare = 0.2
)

// A link is the part of a file's references that goes to one definition.
type link struct {
	target resolve.Symbol
	share  float64
}

// A ranker runs personalised PageRank over resolved references. It resolves a
// file only when rank reaches it, best first and within an allowance, so the
// cost depends on the focus and not on the size of the repository.
type ranker struct {
	view      *index.View
	graph     *graph.Graph
	allowance int // lines that may still be resolved
	links     map[string][]link
	names     map[string]bool // if not nil, those of the only definitions that can be shown
}

// rank spreads the starting files' weight over files and returns what reaches each definition.
func (r *ranker) rank(seeds map[string]float64) map[resolve.Symbol]float64 {
	ranks := map[resolve.Symbol]float64{}
	arriving := seeds
	for range rounds {
		next := map[string]float64{}
		// A fixed order also keeps the floating-point sums the same from run to run.
		for _, path := range slices.SortedFunc(maps.Keys(arriving), func(a, b string) int {
			return cmp.Or(cmp.Compare(arriving[b], arriving[a]), cmp.Compare(a, b))
		}) {
			for _, l := range r.linksOf(path) {
				flow := arriving[path] * l.share
				ranks[l.target] += flow
				if l.target.Path != path {
					next[l.target.Path] += flow * damping
				}
			}
		}
		arriving = next
	}
	return ranks
}

func (r *ranker) linksOf(path string) []link {
	links, known := r.links[path]
	file := r.view.File(path)
	if known || file == nil || file.Language == nil || r.allowance <= 0 {
		return links
	}
	r.allowance -= file.Lines
	position := map[resolve.Symbol]int{}
	for _, target := range r.graph.Targets(path, r.names) {
		if _, ok := position[target]; !ok {
			position[target], links = len(links), append(links, link{target: target})
		}
		links[position[target]].share++
	}
	total := 1.0 // so that a file with few references does not give them everything
	for i := range links {
		if links[i].share = math.Sqrt(links[i].share); links[i].target.Path == path {
			links[i].share *= ownFileShare
		}
		total += links[i].share
	}
	for i := range links {
		links[i].share /= total
	}
	r.links[path] = links
	return links
}
