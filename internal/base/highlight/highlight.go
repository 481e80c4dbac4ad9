// Package highlight takes lines of code, and gives them as spans of comment, string, number, keyword and plain
// text. It only colours: a wrong guess changes no text.
package highlight

import (
	"slices"
	"strings"
	"unicode"

	"github.com/dossier/dossier/internal/base/classify"
	"github.com/dossier/dossier/internal/base/text"
)

// Class says how a span is coloured. Plain code has none.
type Class string

// The classes.
const (
	Comment Class = "comment"
	String  Class = "string"
	Number  Class = "number"
	Keyword Class = "keyword"
)

// Span is a run of one class.
type Span struct {
	Class Class
	Text  string
}

// Lexer colours consecutive lines. A copy goes on from the same state.
type Lexer struct {
	syntax *syntax
	open   *pair // what an earlier line left unclosed
}

// For gives the lexer for a file. In an unknown language all text is plain.
func For(file string) Lexer {
	language := classify.FormatOf(file).Language()
	for i := range syntaxes {
		if slices.Contains(strings.Fields(syntaxes[i].languages), language) {
			return Lexer{syntax: &syntaxes[i]}
		}
	}
	return Lexer{}
}

// Gap forgets any open comment or string, since the next line does not follow the last.
func (l *Lexer) Gap() { l.open = nil }

// Line divides a line into spans, whose texts add up to it.
func (l *Lexer) Line(line string) (spans []Span) {
	for rest := line; rest != ""; {
		class, n := l.next(rest)
		if last := len(spans) - 1; last >= 0 && spans[last].Class == class {
			end := len(line) - len(rest) + n
			spans[last].Text = line[end-n-len(spans[last].Text) : end]
		} else {
			spans = append(spans, Span{class, rest[:n]})
		}
		rest = rest[n:]
	}
	return spans
}

func (l *Lexer) next(rest string) (Class, int) {
	if l.syntax == nil {
		return "", len(rest)
	}
	if open := l.open; open != nil {
		n, closed := open.extent(rest)
		if closed {
			l.open = nil
		}
		return open.class, n
	}
	for i := range l.syntax.pairs {
		p := &l.syntax.pairs[i]
		if !strings.HasPrefix(rest, p.start) {
			continue
		}
		n, closed := p.extent(rest[len(p.start):])
		if !closed && p.long {
			l.open = p
		}
		if closed || p.long { // a lone quote is an apostrophe or a lifetime
			return p.class, len(p.start) + n
		}
	}
	word := rest[:len(rest)-len(strings.TrimLeftFunc(rest, inWord))]
	switch {
	case word == "":
		return "", 1
	case word[0] >= '0' && word[0] <= '9':
		return Number, len(word)
	case strings.Contains(" "+l.syntax.keywords+" ", " "+word+" "):
		return Keyword, len(word)
	}
	return "", len(word)
}

func inWord(r rune) bool {
	return r > unicode.MaxASCII || text.IsWordByte(byte(r))
}

// extent is how much of the text belongs to an opened pair, its end included.
func (p *pair) extent(text string) (n int, closed bool) {
	for i := 0; p.end != "" && i < len(text); i++ {
		switch {
		case text[i] == '\\' && p.escapes:
			i++
		case strings.HasPrefix(text[i:], p.end):
			return i + len(p.end), true
		}
	}
	return len(text), p.end == ""
}

// A pair is what starts and ends a comment or string. With no end, it runs to the end of the line.
type pair struct {
	start, end    string
	class         Class
	long, escapes bool // it may span lines; a backslash protects the next byte
}

type syntax struct {
	languages string // their names in package classify
	pairs     []pair // tried in order
	keywords  string
}

var (
	slashes  = pair{start: "//", class: Comment}
	hash     = pair{start: "#", class: Comment}
	block    = pair{start: "/*", end: "*/", class: Comment, long: true}
	double   = pair{start: `"`, end: `"`, class: String, escapes: true}
	single   = pair{start: `'`, end: `'`, class: String, escapes: true}
	backtick = pair{start: "`", end: "`", class: String, long: true}
	triple   = pair{start: `"""`, end: `"""`, class: String, long: true, escapes: true}
)

const (
	flow    = "if else for while return break continue true false "
	classes = flow + "switch case default do class new this try catch finally throw public private protected static enum void const "
)

var syntaxes = []syntax{
	{"go", []pair{slashes, block, double, single, backtick},
		flow + "switch case default chan const defer fallthrough func go goto import interface map nil package range select struct type var"},
	{"python", []pair{hash, triple, {start: "'''", end: "'''", class: String, long: true, escapes: true}, double, single},
		flow + "False None True and as assert async await class def del elif except finally from global import in is lambda nonlocal not or pass raise try with yield"},
	{"javascript typescript vue svelte", []pair{slashes, block, double, single, backtick},
		classes + "abstract as async await declare delete export extends from function implements import in instanceof interface keyof let null of readonly super type typeof undefined var yield"},
	{"java kotlin csharp", []pair{slashes, block, triple, double, single},
		classes + "abstract async await extends final foreach fun implements import in instanceof interface internal is namespace null object override package readonly record sealed struct super throws using val var virtual when"},
	{"c c-header cpp", []pair{slashes, block, double, single},
		classes + "auto constexpr define delete endif extern goto ifdef ifndef include inline namespace nullptr override sizeof struct template typedef typename union using virtual"},
	{"rust", []pair{slashes, block, double},
		flow + "Self as async await const crate dyn enum fn impl in let loop match mod move mut pub ref self static struct super trait type unsafe use where"},
	{"ruby", []pair{hash, double, single},
		flow + "and begin case class def do elsif end ensure in module next nil not or raise rescue self super then unless until when yield"},
	{"php", []pair{slashes, block, double, single},
		classes + "abstract as elseif extends final fn foreach function implements instanceof interface namespace null readonly trait use"},
	{"shell", []pair{hash, double, single}, flow + "case do done elif esac export fi function in local then"},
	{"json toml yaml", []pair{hash, double, single}, "true false null"},
}
