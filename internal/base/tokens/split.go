package tokens

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// class is a set of the kinds of character that the encoding's pattern tells apart.
type class uint8

const (
	upper class = 1 << iota
	lower
	number
	space
	lineEnd
	symbol

	caseless = upper | lower     // CJK and the like: either end of a word
	mark     = caseless | symbol // a combining mark also continues punctuation
)

// longS is a contraction, since ſ folds to s.
const longS = "'ſ"

// classAt gives the class and width of the character at i; at the end, zeros.
func classAt(s string, i int) (class, int) {
	if i >= len(s) {
		return 0, 0
	}
	switch c := s[i]; {
	case c-'a' < 26:
		return lower, 1
	case c == ' ':
		return space, 1
	case c-'A' < 26:
		return upper, 1
	case c-'0' < 10:
		return number, 1
	case c == '\n' || c == '\r':
		return space | lineEnd, 1
	case c-'\t' < 4:
		return space, 1
	case c < utf8.RuneSelf:
		return symbol, 1
	}
	r, width := utf8.DecodeRuneInString(s[i:])
	return classOf(r), width
}

func classOf(r rune) class {
	switch {
	case unicode.IsLower(r):
		return lower
	case unicode.IsUpper(r) || unicode.IsTitle(r):
		return upper
	case unicode.IsLetter(r):
		return caseless
	case unicode.IsMark(r):
		return mark
	case unicode.IsNumber(r):
		return number
	case unicode.IsSpace(r):
		return space
	}
	return symbol
}

// skip passes over the characters from i that are of the wanted class.
func skip(s string, i int, want class) int {
	for {
		c, width := classAt(s, i)
		if c&want == 0 {
			return i
		}
		i += width
	}
}

// nextPiece gives the end of the first match in s of the encoding's pattern,
// which the tests spell out. Tokens never span two pieces. A piece is disputed
// if the Go library would cut it further.
func nextPiece(s string) (end int, disputed bool) {
	first, width := classAt(s, 0)
	if first&caseless != 0 {
		return word(s, 0)
	}
	if first == number {
		return digits(s), false
	}
	second, _ := classAt(s, width)
	if second&caseless != 0 && first&lineEnd == 0 {
		return word(s, width)
	}
	if first == symbol || s[0] == ' ' && second == symbol {
		end = skip(s, width, symbol)
		for end < len(s) && (s[end] == '\n' || s[end] == '\r' || s[end] == '/') {
			end++
		}
		return end, false
	}
	return whiteSpace(s)
}

// word matches capitals, then small letters, then a contraction.
func word(s string, i int) (end int, disputed bool) {
	afterCaseless := 0
	c, width := classAt(s, i)
	for c&upper != 0 {
		i += width
		if c&lower != 0 {
			afterCaseless = i
		}
		c, width = classAt(s, i)
	}
	if c == lower {
		i = skip(s, i+width, lower)
	} else if afterCaseless > 0 {
		i = afterCaseless // the pattern prefers a word that ends in a small or caseless letter
	}
	if i == len(s) || s[i] != '\'' {
		return i, false
	}
	for _, suffix := range [...]string{"'s", "'t", "'re", "'ve", "'m", "'ll", "'d", longS} {
		if end := i + len(suffix); end <= len(s) && strings.EqualFold(s[i:end], suffix) {
			return end, suffix == longS
		}
	}
	return i, false
}

func digits(s string) (end int) {
	for range 3 {
		c, width := classAt(s, end)
		if c != number {
			break
		}
		end += width
	}
	return end
}

// whiteSpace matches up to the last line end of a run. Without one, it leaves
// the run's last character to lead what follows.
func whiteSpace(s string) (end int, disputed bool) {
	last, afterLineEnd := 0, 0
	for c, width := classAt(s, 0); c&space != 0; c, width = classAt(s, end) {
		if c&lineEnd != 0 {
			disputed = disputed || afterLineEnd > 0 && afterLineEnd < end
			afterLineEnd = end + width
		}
		last, end = end, end+width
	}
	switch {
	case afterLineEnd > 0:
		return afterLineEnd, disputed
	case last > 0 && end < len(s):
		return last, false
	}
	return end, false
}
