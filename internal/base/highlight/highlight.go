// Package highlight takes lines of code, and gives them as spans of comment, string, number, keyword and plain
// text. It only colours: a wrong guess changes no text.
package highlight

import (
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/base/classify"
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
	return r == '_' || r >= '0' && r <= '9' || r|0x20 >= 'a' && r|0x20 <= 'z' || r > 0x7f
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
