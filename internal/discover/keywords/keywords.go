// Package keywords takes a report and gives the words and code names that say what it is about.
// It also gives how usual a word is in any software project.
package keywords

import (
	_ "embed"
	"math"
	"strconv"
	"strings"
	"sync"
	"unicode"

	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/base/words"
	"github.com/dossier/dossier/internal/code/chunk"
)

// Word is a term, with the identifier that it is the whole or a part of.
type Word struct {
	Term chunk.Term
	Text string
}

// announces knows the verbs and labels with which any change is announced.
var announces = words.Set(`add added adding adds allow allows avoid bug bugfix chore closes ensure feat fix fixed fixes fixing improve
	improved issue make makes pr refactor remove removed resolves support update updated`)

// IsFiller reports whether a word says nothing of what a report is about.
func IsFiller(word string) bool { return words.IsStop(word) || announces(word) }

// Of lists the words of a text, each once, without fillers, addresses, commit ids and trailers.
func Of(s string) []Word {
	var found []Word
	var terms []chunk.Term
	seen := map[chunk.Term]bool{}
	for name := range text.Identifiers(Clean(s)) {
		if IsFiller(name) || isDigest(name) {
			continue
		}
		terms = chunk.AppendTerms(terms[:0], name)
		for _, term := range terms {
			if !seen[term] {
				seen[term], found = true, append(found, Word{term, name})
			}
		}
	}
	return found
}

// Clean drops what says where and by whom, not what: addresses, handles and trailers.
func Clean(s string) string {
	var out strings.Builder
	for line := range strings.Lines(s) {
		if key, _, ok := strings.Cut(strings.ToLower(line), ":"); ok && (strings.HasSuffix(key, "-by") || key == "change-id") {
			continue
		}
		for field := range strings.FieldsSeq(line) {
			isHandle := strings.Contains(field, "@") && !strings.ContainsAny(field, "/`(")
			if !strings.Contains(field, "://") && !isHandle {
				out.WriteString(field)
				out.WriteByte(' ')
			}
		}
		out.WriteByte('\n')
	}
	return strings.Map(func(r rune) rune {
		if r == '’' {
			return '\''
		} else if r > unicode.MaxASCII && !unicode.In(r, unicode.Letter, unicode.Number, unicode.Mark) {
			return ' '
		}
		return r
	}, out.String())
}

// isDigest knows hexadecimal ids and versions such as v1.
func isDigest(name string) bool {
	return strings.ContainsAny(name, "0123456789") && (len(name) >= 6 && strings.Trim(name, "0123456789abcdef") == "" ||
		name[0] == 'v' && strings.Trim(name[1:], "0123456789") == "")
}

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
