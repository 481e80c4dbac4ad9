package chunk

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/base/words"
)

// Term is the hash of a word's lower-case stem.
type Term uint32

// longestName keeps digests and encoded data out of the terms.
const longestName = 64

// Terms yields the terms of each identifier in s, with repeats.
func Terms(s string) iter.Seq[Term] {
	return func(yield func(Term) bool) {
		var buffer [longestName]Term
		for name := range text.Identifiers(s) {
			for _, term := range AppendTerms(buffer[:0], name) {
				if !yield(term) {
					return
				}
			}
		}
	}
}

// AppendTerms adds the parts of an identifier and then, if it has several, the
// whole. So parseURL, parse_url and parseurl all end with the same term.
func AppendTerms(terms []Term, name string) []Term {
	from, to := words.NextPart(name, 0)
	if from < to && to-from == len(name) && to <= longestName && name[0]-'a' < 26 {
		return appendWord(terms, name) // most names are one word, in lower case already
	}
	var whole [longestName]byte
	size, parts := 0, 0
	for ; from < to; from, to = words.NextPart(name, to) {
		part, bits := whole[size:min(size+to-from, longestName)], byte(0)
		for i, b := range []byte(name[from:][:len(part)]) {
			part[i], bits = b|0x20, bits|b // digits have this bit already
		}
		switch {
		case bits >= utf8.RuneSelf:
			terms, size = appendUnicode(terms, name[from:to]), 0
		case size+len(part) == longestName && from+len(part) < len(name):
			return terms
		default:
			terms, size, parts = appendWord(terms, part), size+len(part), parts+1
		}
	}
	if parts > 1 && utf8.RuneCountInString(name) == len(name) { // beyond ASCII, it may be a whole sentence
		terms = appendWord(terms, whole[:size])
	}
	return terms
}

// appendUnicode adds a part that is not ASCII. Where spaces do not mark off words, each pair of characters is one.
func appendUnicode(terms []Term, part string) []Term {
	runes := []rune(part)
	if !words.Unspaced(runes[0]) && !unicode.Is(unicode.Hangul, runes[0]) {
		return appendWord(terms, strings.ToLower(part))
	}
	for i := 1; i < len(runes); i++ {
		terms = appendWord(terms, string(runes[i-1:i+1]))
	}
	return terms
}

func appendWord[T string | []byte](terms []Term, word T) []Term {
	if len(word) < 2 {
		return terms
	}
	return append(terms, Term(mix(words.Hash(words.Stem(word)))))
}

// mix spreads a hash evenly, which look-ups and sketches rely on.
func mix(h uint32) uint32 {
	h = (h ^ h>>16) * 0x85ebca6b
	h = (h ^ h>>13) * 0xc2b2ae35
	return h ^ h>>16
}
