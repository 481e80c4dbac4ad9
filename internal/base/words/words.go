// Package words takes prose or an identifier, and gives its words in lower case.
// It also gives a word's stem, and says which words are too common to match by.
package words

import (
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

// Split lists the runs of letters and digits in prose. In scripts that are
// written without spaces, each character is a word.
func Split(s string) []string {
	var words []string
	s = strings.ToLower(s)
	start := -1
	for i, r := range s + " " {
		class := classOf(r)
		if start >= 0 && (class == separator || class == unspaced) {
			words, start = append(words, s[start:i]), -1
		}
		if class == unspaced {
			words = append(words, string(r))
		} else if class != separator && start < 0 {
			start = i
		}
	}
	return words
}

// Parts lists the words of an identifier: http, server2 for HTTPServer2 or http_server2.
func Parts(name string) []string {
	var parts []string
	for from, to := NextPart(name, 0); from < to; from, to = NextPart(name, to) {
		parts = append(parts, strings.ToLower(name[from:to]))
	}
	return parts
}

// LetterParts is Parts with digits as separators: oauth, token for oauth2token.
func LetterParts(name string) []string {
	return Parts(strings.Map(func(r rune) rune {
		if '0' <= r && r <= '9' {
			return '_'
		}
		return r
	}, name))
}

// NextPart finds the first part of name at or after an offset, without allocating. If there is none, from equals to.
// A part ends at a separator, at a change of script, and before the capital in parseURL and HTTPServer, but not in URLs.
func NextPart(name string, at int) (from, to int) {
	from, previous := at, separator
	for to = at; to < len(name); {
		class, size := asciiClass[name[to]], 1
		if name[to] >= utf8.RuneSelf {
			class, size = classAt(name, to)
		}
		if previous == separator {
			from = to
		} else if class == separator || class != previous && (class >= upper || previous > upper) || class == upper && opensWord(name[to+size:]) {
			return from, to
		}
		previous, to = class, to+size
		if class != separator && class <= upper && to < len(name) && name[to]-'a' < 26 { // most of any text
			for previous = lower; to < len(name) && name[to]-'a' < 26; {
				to++
			}
		}
	}
	if previous == separator {
		return to, to
	}
	return from, to
}

// opensWord reports whether what follows a capital is lower case, and more than a plural's s.
func opensWord(rest string) bool {
	next, size := classAt(rest, 0)
	if next == lower && rest[0] == 's' {
		next, _ = classAt(rest, size)
	}
	return next == lower
}

func classAt(s string, i int) (class, int) {
	r, size := utf8.DecodeRuneInString(s[i:])
	if r < utf8.RuneSelf {
		return asciiClass[r], size
	}
	return classOf(r), size
}

var asciiClass = func() (classes [256]class) {
	for r := range rune(utf8.RuneSelf) {
		classes[r] = classOf(r)
	}
	return classes
}()

// Unspaced reports whether r is of a script that puts no spaces between words.
func Unspaced(r rune) bool {
	return r >= 0x0E00 && (r == 'ー' || unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai))
}

// class is the part that a character plays in a word.
type class uint8

const (
	separator class = iota
	lower           // also accents, and letters that have no case
	digit
	upper
	unspaced
	hangul // spaced, but a particle is joined to the name before it
)

func classOf(r rune) class {
	const emojiStyle, keycap = 0xFE0F, 0x20E3 // marks that belong to a symbol
	switch {
	case unicode.IsDigit(r):
		return digit
	case unicode.IsUpper(r):
		return upper
	case !unicode.IsLetter(r) && (r < utf8.RuneSelf || !unicode.IsMark(r) || r == emojiStyle || r == keycap):
		return separator
	case Unspaced(r):
		return unspaced
	case r >= 0x1100 && unicode.Is(unicode.Hangul, r):
		return hangul
	}
	return lower
}

// Stem returns the start of a lower-case word that its relatives share. It
// goes further than the stemmers made for prose, since code calls the thing
// that parses a parser: route, routes, router and routing all give "rout".
func Stem[T string | []byte](word T) T {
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
		if last := word[n-1]; last != 'e' && last != 'i' && last != 'y' && (last != word[n-2] || last-'0' < 10) {
			break
		}
		word = word[:n-1]
	}
	return word
}

func cutEnding[T string | []byte](word T) T {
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

// cutAgent drops the -er of parser and the -or of visitor.
func cutAgent[T string | []byte](word T) T {
	if n := len(word); n >= 6 && word[n-1] == 'r' && (word[n-2] == 'e' || word[n-2] == 'o') {
		return word[:n-2]
	}
	return word
}

// Hash is 32-bit FNV-1a, by which caches hold a word without its text.
func Hash[T string | []byte](s T) uint32 {
	h := uint32(2166136261)
	for i := range len(s) {
		h = (h ^ uint32(s[i])) * 16777619
	}
	return h
}

const (
	// grammar can be left out of a sentence without changing what it asks or demands.
	grammar = `a an and are as at be by can do does for from how i in into is it its of on or that the their this to use used uses using
		via we what when where which who why with`
	// common words can change that, as "never" and "before" do, but name no topic.
	common = `about above after again all almost also always am another any anything aren around because been before being below between
		both but cannot could couldn currently did didn doesn doing don down during each eg either else enough etc even ever every further
		get gets got had has hasn have having he her here his however ie if instead isn itself just let like ll longer may me might more
		most much must my need needs neither never no nor not now off often once one only onto other otherwise our out over own per please
		rather re really same see seem seems several shall she should shouldn since so some something sometimes still such than them then
		there these they those though through thus too under unless until up upon us ve very was wasn way well were whenever whether while
		whose will within without won would yet you your`
)

var (
	isGrammar = Set(grammar)
	isStop    = Set(grammar + " " + common)
)

// IsStop reports whether a word, in any case, says nothing of what a text is about.
func IsStop(word string) bool { return isStop(word) }

// IsGrammar is IsStop for a short query or a quoted rule, where "not" and "before" count.
func IsGrammar(word string) bool { return isGrammar(word) }

// Set returns a test for the words of a lower-case list, in any case. The list is read on first use.
func Set(list string) func(word string) bool {
	set := sync.OnceValue(func() map[string]bool {
		set := map[string]bool{}
		for word := range strings.FieldsSeq(list) {
			set[word] = true
		}
		return set
	})
	return func(word string) bool { return set()[strings.ToLower(word)] }
}
