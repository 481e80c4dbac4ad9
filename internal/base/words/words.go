// Package words takes prose or an identifier, and gives its words in lower case.
// It also gives a word's stem, and says which words are too common to match by.
package words

import (
	"strings"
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

// Hash is 32-bit FNV-1a, by which caches hold a word without its text.
func Hash[T string | []byte](s T) uint32 {
	h := uint32(HashStart)
	for i := range len(s) {
		h = HashOn(h, s[i])
	}
	return h
}

// HashStart is the [Hash] of no bytes.
const HashStart = 2166136261

// HashOn gives the [Hash] of a text with one byte more.
func HashOn(hash uint32, b byte) uint32 { return (hash ^ uint32(b)) * 16777619 }
