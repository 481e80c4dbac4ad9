package chunk

import (
	"iter"
	"unicode"
	"unicode/utf8"

	"github.com/dossier/dossier/internal/base/text"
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
	var whole [longestName]byte
	size, partStart, parts := 0, 0, 0
	for i := range len(name) {
		b := name[i]
		if b >= utf8.RuneSelf {
			return appendUnicodeTerms(terms, name[i-(size-partStart):])
		}
		if size == longestName {
			return terms
		}
		isWord := isUpper(b) || isLower(b) || isDigit(b)
		if size > partStart && (!isWord || startsPart(name, i)) {
			terms = appendWord(terms, whole[partStart:size])
			partStart, parts = size, parts+1
		}
		if isWord {
			whole[size] = b | 0x20 // digits have this bit already
			size++
		}
	}
	if size > partStart {
		terms = appendWord(terms, whole[partStart:size])
		parts++
	}
	if parts > 1 {
		terms = appendWord(terms, whole[:size])
	}
	return terms
}

func isUpper(b byte) bool { return b-'A' < 26 }
func isLower(b byte) bool { return b-'a' < 26 }
func isDigit(b byte) bool { return b-'0' < 10 }

// startsPart finds the humps of parseURL and HTTPServer, but not of URLs.
func startsPart(name string, i int) bool {
	if !isUpper(name[i]) {
		return false
	}
	if !isUpper(name[i-1]) {
		return true
	}
	rest := name[i+1:]
	return rest != "" && isLower(rest[0]) && (rest[0] != 's' || len(rest) > 1 && isLower(rest[1]))
}

// appendUnicodeTerms handles any script. Those written without spaces give each pair of characters.
func appendUnicodeTerms(terms []Term, name string) []Term {
	var word []byte
	var previous rune
	for _, r := range name {
		isLetter := unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r)
		if !isLetter || unspaced(r) || unicode.IsUpper(r) && unicode.IsLower(previous) {
			terms, word = appendWord(terms, word), word[:0]
		}
		if unspaced(r) && unspaced(previous) {
			terms = appendWord(terms, []byte(string([]rune{previous, r})))
		} else if isLetter && !unspaced(r) {
			word = utf8.AppendRune(word, unicode.ToLower(r))
		}
		previous = r
	}
	return appendWord(terms, word)
}

func unspaced(r rune) bool {
	return r >= 0x0e00 && (r == 'ー' || unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai))
}

func appendWord(terms []Term, word []byte) []Term {
	if len(word) < 2 {
		return terms
	}
	return append(terms, Term(mix(hash(stem(word)))))
}

// Stem is the start of a lower-case word that its relatives share.
func Stem(word string) string { return word[:len(stem([]byte(word)))] }

// stem returns the start of a lower-case word that its relatives share. It
// goes further than the stemmers made for prose, since code calls the thing
// that parses a parser: route, routes, router and routing all give "rout".
func stem(word []byte) []byte {
	if len(word) < 4 {
		return word
	}
	if n := len(word); word[n-1] == 's' && word[n-2] != 's' && word[n-2] != 'u' {
		word = word[:n-1]
	}
	word = cutEnding(word)
	// What is left of "entries" and "entry", or "logging" and "log", must agree.
	for len(word) > 3 {
		n := len(word)
		if last := word[n-1]; last != 'e' && last != 'i' && last != 'y' && (last != word[n-2] || isDigit(last)) {
			break
		}
		word = word[:n-1]
	}
	return word
}

func cutEnding(word []byte) []byte {
	n := len(word)
	ends := func(ending string, leaving int) bool {
		return n-len(ending) >= leaving && string(word[n-len(ending):]) == ending
	}
	switch {
	case ends("ation", 4), ends("ating", 4):
		return word[:n-5]
	case ends("ator", 4), ends("ated", 4), ends("ment", 5):
		return word[:n-4]
	case ends("ing", 4), ends("ion", 5), ends("ate", 4):
		return cutAgent(word[:n-3])
	case ends("ed", 3), ends("ly", 4):
		return cutAgent(word[:n-2])
	}
	return cutAgent(cutAgent(word))
}

func cutAgent(word []byte) []byte {
	if n := len(word); n >= 6 && word[n-1] == 'r' && (word[n-2] == 'e' || word[n-2] == 'o') {
		return word[:n-2]
	}
	return word
}

// hash is 32-bit FNV-1a.
func hash[T string | []byte](s T) uint32 {
	h := uint32(2166136261)
	for i := range len(s) {
		h = (h ^ uint32(s[i])) * 16777619
	}
	return h
}

// mix spreads a hash evenly, which look-ups and sketches rely on.
func mix(h uint32) uint32 {
	h = (h ^ h>>16) * 0x85ebca6b
	h = (h ^ h>>13) * 0xc2b2ae35
	return h ^ h>>16
}
