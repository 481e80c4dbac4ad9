package sql

import (
	"strings"

	"github.com/dossier/dossier/internal/code/facts"
)

// token is a word or a mark. Strings, numbers and comments are left out.
type token struct {
	facts.Extent
	text   string // without its quotes
	word   string // in lower case, if it is a bare word, a mark or a $tag$
	line   int
	isName bool
}

func isWordByte(c byte) bool {
	return c == '_' || c >= 0x80 || c >= '0' && c <= '9' || c|0x20 >= 'a' && c|0x20 <= 'z'
}

func wordLength(text string) (length int) {
	for length < len(text) && isWordByte(text[length]) {
		length++
	}
	return length
}

// through is the length of text up to the end of what closes its start.
func through(text string, skip int, end string) int {
	if i := strings.Index(text[skip:], end); i >= 0 {
		return skip + i + len(end)
	}
	return len(text)
}

// stringLength takes \' for an escape, as MySQL does, unless the string could well end there.
func stringLength(text string) int {
	length := through(text, 1, "'")
	for length < len(text) && strings.HasSuffix(text[:length], `\'`) && !strings.HasSuffix(text[:length], `\\'`) && isWordByte(text[length]) {
		length = through(text, length, "'")
	}
	return length
}

func tokenize(source string) (tokens []token) {
	for at, line := 0, 1; at < len(source); {
		rest, length := source[at:], 1
		t := token{line: line}
		switch c := rest[0]; {
		case strings.HasPrefix(rest, "--") || strings.HasPrefix(rest, "# "):
			length = through(rest, 1, "\n")
		case strings.HasPrefix(rest, "/*"):
			length = through(rest, 2, "*/")
		case c == '\'':
			length = stringLength(rest)
		case c == '"' || c == '`':
			length = through(rest, 1, rest[:1])
			t.text = strings.Trim(rest[:length], rest[:1])
			t.isName = t.text != "" && wordLength(t.text) == len(t.text)
		case c == '[' && wordLength(rest[1:]) > 0 && strings.HasPrefix(rest[1+wordLength(rest[1:]):], "]"):
			length = wordLength(rest[1:]) + 2
			t.text, t.isName = rest[1:length-1], true
		case c == '$' && strings.HasPrefix(rest[1+wordLength(rest[1:]):], "$"):
			length, t.word = wordLength(rest[1:])+2, bodyQuote
		case isWordByte(c):
			if length = wordLength(rest); c > '9' {
				t.text, t.word, t.isName = rest[:length], strings.ToLower(rest[:length]), true
			}
		case strings.Contains("(),;.", rest[:1]):
			t.word = rest[:1]
		}
		if t.Extent = (facts.Extent{From: at, To: at + length}); t.isName || t.word != "" {
			tokens = append(tokens, t)
		}
		at, line = at+length, line+strings.Count(rest[:length], "\n")
	}
	return tokens
}

// bodyQuote stands for any $tag$ around the body of a routine.
const bodyQuote = "$$"
