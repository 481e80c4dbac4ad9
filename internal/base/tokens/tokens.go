// Package tokens takes text, and gives its exact length in tokens of OpenAI's o200k_base encoding. The counter is
// our own because the Go library, github.com/tiktoken-go/tokenizer, takes longer to load and count one dossier
// than all the rest of a warm answer.
package tokens

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// Preload starts loading the vocabulary in the background.
func Preload() { go o200k() }

// Count returns the number of tokens in text, special-token strings counted
// as plain text. It is safe for concurrent use.
//
// The Go library splits a few rare inputs otherwise than OpenAI's tiktoken.
// Those count as the larger of the two, so a budget holds under either.
func Count(text string) int {
	if text == "" {
		return 0
	}
	vocab, total := o200k(), 0
	for text != "" {
		end, disputed := nextPiece(text)
		n := vocab.count(text[:end])
		if disputed {
			n = max(n, countAsLibrary(vocab, text[:end]))
		}
		total += n
		text = text[end:]
	}
	return total
}

// countAsLibrary counts a disputed piece as the Go library cuts it: before a
// contraction with a long s, and in white space after every run of line ends.
func countAsLibrary(vocab *vocabulary, piece string) int {
	if word, ok := strings.CutSuffix(piece, longS); ok {
		return vocab.count(word) + vocab.count(longS)
	}
	total := 0
	for piece != "" {
		rest := strings.TrimLeft(piece[strings.IndexAny(piece, "\r\n"):], "\r\n")
		total += vocab.count(piece[:len(piece)-len(rest)])
		piece = rest
	}
	return total
}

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
