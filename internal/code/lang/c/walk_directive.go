package c

import (
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/code/parse"
)

// Marks on the names that a C or C++ file exports, which are those that its macros may define.
const (
	Pasted          = "##"         // before or after a piece of a name
	OpenedNamespace = "namespace " // before the name of one that a macro opens
)

// cDirective is a line for the preprocessor, or a branch that is set aside.
type cDirective struct {
	name   string // "" for a branch
	tokens []cToken
	before int // the token of code that follows it
	from   int
	span   facts.Span
}

// cConditions follows #if. The branches of one are read one after the other, as long as each leaves the
// brackets as it found them. After one that does not, the others are set aside and only searched for names.
type cConditions struct {
	open  []cCondition
	depth int // of brackets
	mode  cMode
}

type cCondition struct {
	depth int
	outer cMode
}

type cMode uint8

const (
	cRead cMode = iota
	cAside
	cDead
)

func (l *cLexer) keep(t cToken) {
	switch l.mode {
	case cRead:
		if l.tokens = append(l.tokens, t); t.kind == cMark {
			switch t.text[0] {
			case '(', '{', '[':
				l.depth++
			case ')', '}', ']':
				l.depth--
			}
		}
	case cAside:
		if n := len(l.directives); n == 0 || l.directives[n-1].name != "" {
			l.directives = append(l.directives, cDirective{before: len(l.tokens)})
		}
		last := &l.directives[len(l.directives)-1]
		last.tokens = append(last.tokens, t)
	}
}

func (l *cLexer) directive() {
	d := cDirective{name: "#", before: len(l.tokens), from: l.at, span: facts.Span{Start: l.line}}
	l.token()
	if l.skipSpace(true) {
		d.name = l.token().text
	}
	for l.skipSpace(true) {
		d.tokens = append(d.tokens, l.token())
	}
	d.span.End = l.line
	never := len(d.tokens) == 1 && d.tokens[0].text == "0"
	switch n := len(l.open); {
	case strings.HasPrefix(d.name, "if"):
		l.open = append(l.open, cCondition{l.depth, l.mode})
	case n > 0 && strings.HasPrefix(d.name, "el"):
		if l.mode = l.open[n-1].outer; l.depth != l.open[n-1].depth {
			l.mode = max(l.mode, cAside)
		}
	case n > 0 && d.name == "endif":
		l.mode, l.open = l.open[n-1].outer, l.open[:n-1]
	}
	if never && strings.HasSuffix(d.name, "if") {
		l.mode = cDead
	}
	if l.mode != cDead && len(d.tokens) > 0 {
		l.directives = append(l.directives, d)
	}
}

// directives walks those that come before the cursor.
func (w *walker) directives() {
	for !w.inMacro && len(w.ahead) > 0 && w.ahead[0].before <= w.at {
		d, code := w.ahead[0], w.cCursor
		w.ahead = w.ahead[1:]
		groupC(d.tokens, w.plus)
		w.cCursor, w.inMacro = cCursor{tokens: d.tokens, limit: len(d.tokens)}, true
		switch d.name {
		case "include", "include_next", "import":
			w.include(d)
		case "define":
			w.macro(d)
		case "":
			w.InBlock(w.statements)
		case "if", "elif", "ifdef", "ifndef", "elifdef", "elifndef", "undef":
			for i := range d.tokens {
				if w.kind(i) == cName && w.text(i) != "defined" && !w.isGuard(d) {
					w.MayUse(w.text(i), w.line(i))
				}
			}
		}
		w.cCursor, w.inMacro = code, false
	}
}

// isGuard reports whether a directive, which has just been taken, opens an include guard.
func (w *walker) isGuard(d cDirective) bool {
	guards := d.name == "ifndef" && d.before == 0 && len(w.ahead) > 0 && w.ahead[0].name == "define" && w.ahead[0].before == 0 &&
		len(w.ahead[0].tokens) == 1 && w.ahead[0].tokens[0].text == d.tokens[0].text
	if guards {
		w.ahead = w.ahead[1:]
	}
	return guards
}

// include records a header as it is written, in angle brackets or else without its quotes.
func (w *walker) include(d cDirective) {
	switch first, last := w.token(0), w.token(w.limit-1); {
	case first.kind == cString:
		w.Imports(strings.Trim(first.text, `"`), "", "", d.span)
	case first.text == "<" && last.text == ">":
		w.Imports(w.Source[first.from:last.to()], "", "", d.span)
	}
}

func (w *walker) macro(d cDirective) {
	name := w.token(0)
	if name.kind != cName {
		return
	}
	made := facts.Definition{
		Name: name.text, Kind: facts.Macro, Parent: w.Parent, Line: int(name.line), Span: d.span, Doc: w.commentAbove(d.span.Start),
		Exported: true,
	}
	if w.at = 1; w.text(1) == "(" && int(w.token(1).from) == name.to() {
		for w.at = 2; w.at < w.after(1); w.at++ {
			if t := w.token(w.at); t.kind != cMark {
				made.Params = append(made.Params, facts.Param{Name: t.text, Variadic: w.text(w.at+1) == "..."})
			} else if t.text == "..." && w.kind(w.at-1) == cMark {
				made.Params = append(made.Params, facts.Param{Name: "__VA_ARGS__", Variadic: true})
			}
		}
	}
	made.Signature = facts.Extent{From: d.from, To: w.token(w.at - 1).to()}
	// A macro belongs to no scope, wherever it is written.
	w.Facts.Definitions = append(w.Facts.Definitions, made)
	w.notePastes(made.Name, made.Params)
	w.generatedByBody(made.Params)
	outer, scope := w.Frame, w.Scope
	w.Frame, w.Scope = parse.Frame{Parent: len(w.Facts.Definitions) - 1, Container: -1, Visible: w.Visible}, nil
	w.InFunction(-1, func() {
		for _, p := range made.Params {
			w.Scope.Add(&parse.Local{Name: p.Name, Typed: true, IsType: true})
		}
		if w.at == 1 && w.limit == 2 && w.kind(1) == cName {
			renamed := w.Instance(w.path(cRange{1, 2}, false))
			w.Definition(w.Parent).Type = renamed
		} else {
			w.statements()
		}
	})
	w.Frame, w.Scope = outer, scope
}

// generatedByBody exports what a macro's body may define, and hides the pieces that it pastes together.
func (w *walker) generatedByBody(params []facts.Param) {
	for i := w.at; i < w.limit; i++ {
		t, before, next := &w.tokens[i], w.token(i-1), w.text(i+1)
		if t.kind != cName {
			continue
		}
		pasted := before.text == Pasted || next == Pasted
		switch {
		case slices.ContainsFunc(params, func(p facts.Param) bool { return p.Name == t.text }):
		case pasted && before.text == Pasted:
			w.Export(Pasted+t.text, 0)
		case pasted:
			w.Export(t.text+Pasted, 0)
		case before.text == "namespace":
			w.Export(OpenedNamespace+t.text, 0)
		case i > w.at && (before.kind == cName || before.kind == cBuiltin || before.kind == cTag || before.text == "*" || before.text == "&"):
			w.Export(t.text, 0)
		}
		if pasted {
			t.kind = cNumber
		}
	}
}

// invocation walks a macro where a declaration could stand. It may define the names that it is given.
func (w *walker) invocation(name int) {
	w.pasted(name)
	mark, end := w.Mark(), w.afterArguments(name)
	macro := w.MayUse(w.text(name), w.line(name))
	if end == name+1 {
		return
	}
	w.CallsAnyhow(mark, macro)
	for i := name + 2; i < end && w.Function == nil; i++ {
		if w.kind(i) == cName {
			w.Export(w.text(i), 0)
		}
	}
	outer := w.doubtful
	w.doubtful = true
	w.InBlock(func() { w.within(w.content(name+1), w.expressions) })
	w.doubtful = outer
}
