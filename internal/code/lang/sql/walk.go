package sql

import (
	"context"
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/code/parse"
)

// created gives the kind of each thing that CREATE makes.
var created = map[string]facts.Kind{
	"table": facts.Class, "view": facts.Class, "type": facts.Type, "domain": facts.Type,
	"function": facts.Function, "procedure": facts.Function, "proc": facts.Function, "trigger": facts.Function,
	"index": facts.Constant, "sequence": facts.Variable,
}

var (
	// beforeName are the words that the name of a table, view or sequence follows.
	beforeName = strings.Fields("from join into update references table view sequence on truncate")
	// fillers may stand between such a word and the name.
	fillers = strings.Fields("if not exists only concurrently column")
	// constraints start the entries of a table's list that are not columns.
	constraints = strings.Fields("constraint primary foreign unique check key index exclude like fulltext spatial period partition")
)

// maxModifiers bounds the words between CREATE and what it makes, such as OR REPLACE or a definer.
const maxModifiers = 10

// statement is its tokens. It has an empty one past each end.
type statement []token

func (s statement) at(i int) token {
	if i < 0 || i >= len(s) {
		return token{}
	}
	return s[i]
}

// nameAt is the position of the last part of the dotted name that starts at i, after any fillers.
func (s statement) nameAt(i int) int {
	for slices.Contains(fillers, s.at(i).word) {
		i++
	}
	for s.at(i+1).word == "." {
		i += 2
	}
	return i
}

// making gives the kind that a CREATE makes, and the position of its name.
func (s statement) making() (facts.Kind, int) {
	for i := 1; s.at(0).word == "create" && i <= maxModifiers && s.at(i).word != "("; i++ {
		if kind, ok := created[s.at(i).word]; ok && s.at(s.nameAt(i+1)).isName && s.at(i+1).word != "on" {
			return kind, s.nameAt(i + 1)
		}
	}
	return 0, -1
}

// length is that of the first statement. A routine goes on past the semicolons in its body.
func (s statement) length() int {
	kind, _ := s.making()
	quoted, depth := false, 0
	for i, t := range s {
		switch next := s.at(i + 1).word; {
		case t.word == bodyQuote:
			if quoted = !quoted; s.at(i-1).word == "end" && depth == 0 && quoted { // MySQL's own delimiter
				return i + 1
			}
		case quoted:
		case i > 0 && t.line > s[i-1].line && (t.word == "go" && s.at(i+1).line != t.line || t.word == "delimiter" || t.word == "create" && depth == 0):
			return i
		case kind == facts.Function && (t.word == "begin" && !strings.HasPrefix(next, "tran") || t.word == "case" && s.at(i-1).word != "end"):
			depth++
		case t.word == "end" && !slices.Contains([]string{"if", "loop", "while", "repeat"}, next):
			depth = max(0, depth-1)
		case t.word == ";" && depth == 0:
			return i + 1
		}
	}
	return len(s)
}

// entries splits a list at its commas, up to the parenthesis that closes it.
func (s statement) entries() (list []statement) {
	depth, start := 0, 0
	for i, t := range s {
		depth += convert.Bit(t.word == "(") - convert.Bit(t.word == ")")
		if depth < 0 || depth == 0 && (t.word == "," || t.word == ";") {
			list, start = append(list, s[start:i]), i+1
		}
		if depth < 0 {
			return list
		}
	}
	return append(list, s[start:])
}

// outline describes the definition that the tokens are, whose name is at a position.
func (s statement) outline(kind facts.Kind, name int) facts.Definition {
	return facts.Definition{
		Name: s[name].text, Kind: kind, Line: s[name].line, Span: facts.Span{Start: s[0].line, End: s[len(s)-1].line},
		Signature: facts.Extent{From: s[0].From, To: s[name].To}, Exported: true,
	}
}

type walker struct {
	*parse.Builder
	lines []string
}

func walkFile(_ context.Context, b *parse.Builder) error {
	w := walker{b, strings.Split(b.Source, "\n")}
	for rest := statement(tokenize(b.Source)); len(rest) > 0; {
		s := rest[:rest.length()]
		w.statement(s)
		rest = rest[len(s):]
	}
	return nil
}

func (w walker) statement(s statement) {
	kind, name := s.making()
	switch table := s.nameAt(2); {
	case kind != 0:
		w.create(s, kind, name)
	case s[0].word == "alter" && s.at(1).word == "table" && s.at(table).isName:
		for _, action := range s[table+1:].entries() {
			if column := action.nameAt(1); action.at(0).word == "add" {
				w.column(action, column, s[table].text)
			} else if to := len(action) - 2; action.at(0).word == "rename" && to > 1 && action[to].word == "to" {
				w.column(action, to+1, s[table].text)
			}
		}
	}
	w.references(s, name)
}

func (w walker) create(s statement, kind facts.Kind, name int) {
	d := s.outline(kind, name)
	for line := d.Span.Start - 1; line > 0 && strings.HasPrefix(w.lines[line-1], "--"); line-- {
		d.Doc = facts.Span{Start: line, End: d.Span.Start - 1}
	}
	if kind == facts.Function {
		d.Params = []facts.Param{{Variadic: true}}
	}
	index := w.Define(d)
	if kind == facts.Class && s.at(name+1).word == "(" {
		w.InDefinition(index, func() {
			for _, entry := range s[name+2:].entries() {
				w.column(entry, 0, d.Name)
			}
		})
	}
}

func (w walker) column(entry statement, name int, table string) {
	if t := entry.at(name); t.isName && (!slices.Contains(constraints, t.word) || t.word == "key" && !slices.Contains([]string{"(", "."}, entry.at(name+2).word)) {
		d := entry.outline(facts.Field, name)
		d.Owner, d.Signature.To = table, max(d.Signature.To, entry.at(name+1).To) // with its type
		w.Define(d)
	}
}

// references records the tables that a statement names and the routines that it calls, except at the position of its own name.
func (w walker) references(s statement, own int) {
	seen := own
	for i, t := range s {
		if name := s.nameAt(i + 1); slices.Contains(beforeName, t.word) && s.at(name).isName && name != own && (t.word != "on" || own >= 0 && s.at(name+1).word != ".") {
			w.Use(s[name].text, s[name].line)
			seen = name
		} else if i != seen && i != own && t.word != "" && t.isName && (s.at(i+1).word == "(" || slices.Contains([]string{"call", "exec"}, s.at(i-1).word)) {
			w.CallsWithUnknownArguments(w.Mark(), w.Use(t.text, t.line))
		}
	}
}
