package keywords

import (
	_ "embed"
	"math"
	"strconv"
	"strings"
	"sync"

	"github.com/dossier/dossier/internal/code/chunk"
)

// usual.txt has lines of a level and its words, and is made by bench/discover.
// A word of level N makes up one in 2^(N/2) of the words in commit messages.
//
//go:embed usual.txt
var usualText string

// Unusual is the share of a word that the table lacks.
const Unusual = 4e-6

var usual = sync.OnceValue(func() map[chunk.Term]float64 {
	shares := map[chunk.Term]float64{}
	for line := range strings.Lines(usualText) {
		first, rest, _ := strings.Cut(line, " ")
		if level, err := strconv.Atoi(first); err == nil {
			for term := range chunk.Terms(rest) {
				shares[term] += math.Exp2(-float64(level) / 2)
			}
		}
	}
	return shares
})

// Share is the part that a term has among the words with which projects at large describe their changes.
func Share(term chunk.Term) float64 { return max(usual()[term], Unusual) }

// ShareOf is Share for a word as it is written.
func ShareOf(word string) float64 {
	terms := chunk.AppendTerms(nil, word)
	if len(terms) == 0 {
		return 0.01 // a single letter
	}
	return Share(terms[len(terms)-1])
}

// IsUsual reports whether a name is a word that many projects use, such as "config" or "GitHub".
func IsUsual(name string) bool {
	return IsFiller(name) || ShareOf(name) > 10*Unusual
}
