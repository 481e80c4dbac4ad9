package main

import (
	"fmt"
	"maps"
	"slices"

	"github.com/dossier/dossier/internal/base/convert"
)

func report(name string, results []result) {
	var first, quoted, ranges int
	var tokens []int
	for _, r := range results {
		first, tokens = first+convert.Bit(r.quoted[0]), append(tokens, r.tokens)
		for _, ok := range r.quoted {
			quoted, ranges = quoted+convert.Bit(ok), ranges+1
		}
	}
	slices.Sort(tokens)
	fmt.Printf("%-24s most telling %.3f (%d of %d), all %.3f (%d of %d), median %d tokens\n", name,
		float64(first)/float64(len(results)), first, len(results), float64(quoted)/float64(ranges), quoted, ranges, tokens[len(tokens)/2])
}

func reportInFull(results []result, verbose bool) {
	byRepo, byRelation := map[string][]result{}, map[string][3]int{}
	spent := map[string]int{}
	for _, r := range results {
		for kind, tokens := range r.spent {
			spent[kind] += tokens
		}
		byRepo[r.repo] = append(byRepo[r.repo], r)
		for i, p := range r.Evidence {
			at := slices.IndexFunc(r.places, func(w weighed) bool { return w.holds(p) })
			counts := byRelation[p.Relation]
			byRelation[p.Relation] = [3]int{counts[0] + convert.Bit(r.quoted[i]), counts[1] + convert.Bit(r.quoted[i] || at >= 0), counts[2] + 1}
			if verbose && !r.quoted[i] {
				fmt.Printf("%.8s range %d, %s via %s, %s:%d-%d: ", r.Commit, i+1, p.Relation, p.Via, p.Path, p.From, p.To)
				if at < 0 {
					fmt.Println("not found")
				} else {
					place := r.places[at]
					fmt.Printf("place %d of %d, worth %.3f, %d lines\n", at+1, len(r.places), place.Worth, place.Span.Len())
				}
			}
		}
	}
	for _, relation := range slices.Sorted(maps.Keys(byRelation)) {
		counts := byRelation[relation]
		fmt.Printf("%-32s quoted %2d, found %2d, of %2d\n", relation, counts[0], counts[1], counts[2])
	}
	for _, repo := range slices.Sorted(maps.Keys(byRepo)) {
		report(repo, byRepo[repo])
	}
	for _, kind := range slices.Sorted(maps.Keys(spent)) {
		fmt.Printf("%s %d, ", kind, spent[kind]/len(results))
	}
	fmt.Println("tokens on average")
	report("all", results)
}
