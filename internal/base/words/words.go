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
