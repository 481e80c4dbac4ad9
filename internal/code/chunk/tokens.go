package chunk

import (
	"math"
	"math/bits"
	"strings"

	"github.com/dossier/dossier/internal/base/classify"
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

// Syntax is how a kind of file writes comments and strings. It is all that
// comparing code needs, so that works in languages that are not parsed too.
type Syntax uint8

const (
	slashComments  = Syntax(classify.SlashComments)
	hashComments   = Syntax(classify.HashComments)
	dashComments   = Syntax(classify.DashComments)
	markupComments = Syntax(classify.MarkupComments)
	doubleQuotes   = Syntax(classify.DoubleQuotes)
	singleQuotes   = Syntax(classify.SingleQuotes)
	backQuotes     = Syntax(classify.BackQuotes)

	program Syntax = 1 << 7 // names are the author's choice, and a copy may have others
)

// SyntaxOf tells a file's syntax from its name.
func SyntaxOf(file string) Syntax { return SyntaxIn(classify.FormatOf(file)) }

// SyntaxIn gives that of a format.
func SyntaxIn(format *classify.Format) Syntax {
	if format.Kind == classify.Program {
		return program | Syntax(format.Marks)
	}
	return Syntax(format.Marks)
}

// IsProgram reports whether the file is in a programming language, not prose, data or settings.
func (s Syntax) IsProgram() bool { return s&program != 0 }

// IsKeyword knows the words that give code its shape in most languages.
func IsKeyword(word string) bool {
	switch word {
	case "if", "else", "elif", "elsif", "unless", "for", "foreach", "while", "do", "loop", "range", "in", "switch", "case",
		"when", "select", "default", "break", "continue", "goto", "return", "yield", "defer", "go", "try", "catch", "except",
		"rescue", "finally", "throw", "raise", "with", "await", "async", "func", "function", "def", "fn", "fun", "lambda",
		"class", "struct", "interface", "enum", "var", "let", "const", "new", "and", "or", "not", "is", "as", "instanceof",
		"typeof", "nil", "null", "None", "undefined", "true", "false", "True", "False", "then", "fi", "done", "import":
		return true
	}
	return false
}

// ShapeRun is the number of tokens in a row whose shapes are hashed together.
const ShapeRun = 5

// ShapeHash hashes the shapes of the first ShapeRun tokens.
func ShapeHash(tokens []Token) uint32 {
	var h uint32
	for _, token := range tokens[:ShapeRun] {
		h = (bits.RotateLeft32(h, 7) ^ token.Shape) * 0x9e3779b1
	}
	return mix(h)
}

// Sketch estimates how much shape two texts share, whatever their names are.
// It is a MinHash with one permutation: 64 bins of 4 bits, 0 for an empty one.
type Sketch [4]uint64

// NewSketch sketches the runs of tokens.
func NewSketch(tokens []Token) Sketch {
	var least [64]uint32 // inverted, so that 0 is empty
	for i := 0; i+ShapeRun <= len(tokens); i++ {
		h := ShapeHash(tokens[i:])
		least[h%64] = max(least[h%64], math.MaxUint32-h/64)
	}
	var sketch Sketch
	for bin, h := range least {
		if h != 0 {
			sketch[bin/16] |= uint64(1+h%15) << (bin % 16 * 4)
		}
	}
	return sketch
}

// Resemblance estimates the share of all runs that both texts have.
func (s *Sketch) Resemblance(other *Sketch) float32 {
	used, differing := 0, 0
	for i, word := range s {
		used += nonzeroBins(word | other[i])
		differing += nonzeroBins(word ^ other[i])
	}
	return float32(used-differing) / float32(max(used, 1))
}

func nonzeroBins(word uint64) int {
	word |= word >> 2
	return bits.OnesCount64((word | word>>1) & 0x1111111111111111)
}
