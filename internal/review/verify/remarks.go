package verify

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"github.com/dossier/dossier/internal/base/convert"
)

// sameWording is the share of words that makes two messages about one line the same remark.
const sameWording = 0.6

// mostCompared is where a word is in so many remarks on one line that it says nothing.
const mostCompared = 100

// remarks is the different things that were said of one line, each by its comment's index.
type remarks struct {
	words  map[int]map[string]bool
	byWord map[string][]int
	byText map[string]int
}

func newRemarks() *remarks {
	return &remarks{map[int]map[string]bool{}, map[string][]int{}, map[string]int{}}
}

// add gives the first remark that a message repeats, or else keeps it as a new one.
func (r *remarks) add(index int, message string) (first int, repeats bool) {
	if first, repeats = r.byText[message]; repeats {
		return first, true
	}
	words := wordSet(message)
	// A remark that shares enough words has one of any so many of them, so the rarest will do.
	rarest := slices.SortedFunc(maps.Keys(words), func(a, b string) int { return cmp.Compare(len(r.byWord[a]), len(r.byWord[b])) })
	var earlier []int
	for _, word := range rarest[:min(len(words), len(words)-int(math.Ceil(sameWording*float64(len(words))))+1)] {
		earlier = append(earlier, r.byWord[word][:min(len(r.byWord[word]), mostCompared)]...)
	}
	slices.Sort(earlier)
	for _, other := range slices.Compact(earlier) {
		shared := convert.Count(rarest, func(word string) bool { return r.words[other][word] })
		if float64(shared) >= sameWording*float64(len(words)+len(r.words[other])-shared) {
			return other, true
		}
	}
	r.words[index], r.byText[message] = words, index
	for word := range words {
		r.byWord[word] = append(r.byWord[word], index)
	}
	return 0, false
}

// Likeness is the share of their words that two messages have in common, from 0 to 1.
func Likeness(a, b string) float64 {
	if a == b {
		return 1
	}
	first, second := wordSet(a), wordSet(b)
	shared := convert.Count(slices.Collect(maps.Keys(first)), func(word string) bool { return second[word] })
	return float64(shared) / float64(max(len(first)+len(second)-shared, 1))
}
