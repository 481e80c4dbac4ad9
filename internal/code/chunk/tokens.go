package chunk

import (
	"strings"

	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/base/words"
)

// Token is a word, literal or operator, by its hashes.
type Token struct {
	Text  uint32
	Shape uint32 // the same for all that a copy might rename; otherwise Text
	Line  int32  // from 0
	From  int32  // its bytes in the source
	To    int32
}

// The shapes of what a copy might rename.
const (
	nameShape = iota + 1
	numberShape
	stringShape
)

// Renamable reports whether the token is a name or a literal in a program.
func (t Token) Renamable() bool { return t.Shape != t.Text }

// AppendTokens adds the tokens of source, without comments, docstrings, commas
// and semicolons, which differ between copies for no reason.
func (s Syntax) AppendTokens(tokens []Token, source string) []Token {
	line := 0
	for i := 0; i < len(source); {
		switch source[i] {
		case '\n':
			line++
			fallthrough
		case ' ', '\t', ',', ';':
			i++
			continue
		}
		size, shape, keep := s.scan(source, i)
		word := source[i : i+size]
		if keep {
			token := Token{Text: words.Hash(word), Line: int32(line), From: int32(i), To: int32(i + size)}
			if token.Shape = token.Text; shape != 0 && s.IsProgram() {
				token.Shape = shape
			}
			tokens = append(tokens, token)
		}
		if !keep || shape == stringShape {
			line += strings.Count(word, "\n")
		}
		i += size
	}
	return tokens
}

// scan measures what starts at source[i].
func (s Syntax) scan(source string, i int) (size int, shape uint32, keep bool) {
	rest := source[i:]
	for size < len(rest) && text.IsWordByte(rest[size]) {
		size++
	}
	switch {
	case size > 0 && rest[0]-'0' < 10:
		return size, numberShape, true
	case size > 0 && IsKeyword(rest[:size]):
		return size, 0, true
	case size > 0:
		return size, nameShape, true
	}
	if size = s.commentSize(rest); size > 0 {
		return size, 0, false
	}
	if size = s.stringSize(rest); size > 0 {
		isDocstring := s&hashComments != 0 && size >= 6 && rest[1] == rest[0] && startsLine(source, i)
		return size, stringShape, !isDocstring
	}
	for size = 1; isOperator(rest[0]) && size < len(rest) && isOperator(rest[size]); {
		size++
	}
	return size, 0, true
}

func isOperator(b byte) bool {
	switch b {
	case '=', '!', '<', '>', '&', '|', '+', '-', ':':
		return true
	}
	return false
}

func startsLine(source string, i int) bool {
	before := strings.TrimRight(source[:i], " \t")
	return before == "" || before[len(before)-1] == '\n'
}

func (s Syntax) commentSize(rest string) int {
	switch {
	case s&hashComments != 0 && rest[0] == '#',
		s&slashComments != 0 && strings.HasPrefix(rest, "//"),
		s&dashComments != 0 && strings.HasPrefix(rest, "--"):
		return sizeThrough(rest, 1, "\n")
	case s&slashComments != 0 && strings.HasPrefix(rest, "/*"):
		return sizeThrough(rest, 2, "*/")
	case s&markupComments != 0 && strings.HasPrefix(rest, "<!--"):
		return sizeThrough(rest, 4, "-->")
	}
	return 0
}

// stringSize is 0 for a quote that its line does not close, as in a pattern or in JSX text.
func (s Syntax) stringSize(rest string) int {
	quote := rest[0]
	switch {
	case quote == '`' && s&backQuotes != 0:
		return sizeThrough(rest, 1, "`")
	case (quote != '"' || s&doubleQuotes == 0) && (quote != '\'' || s&singleQuotes == 0):
		return 0
	case len(rest) >= 3 && rest[1] == quote && rest[2] == quote:
		return sizeThrough(rest, 3, rest[:3])
	}
	for i := 1; i < len(rest) && rest[i] != '\n'; i++ {
		switch rest[i] {
		case '\\':
			i++
		case quote:
			return i + 1
		}
	}
	return 0
}

func sizeThrough(rest string, skip int, closer string) int {
	if at := strings.Index(rest[skip:], closer); at >= 0 {
		return skip + at + len(closer)
	}
	return len(rest)
}
