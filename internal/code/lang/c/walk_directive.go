package c

import (
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/code/parse"
)

// Marks on the names that a C or C++ file exports, which are those that its macros may define.
const (
	pasteMark     = "##"         // before or after a piece of a name
	namespaceMark = "namespace " // before the name of one that a macro opens
)

// directive is a line for the preprocessor, or a branch that is set aside.
type directive struct {
	name   string // "" for a branch
	tokens []token
	before int // the token of code that follows it
	from   int
	span   facts.Span
}

// conditionals follows #if. The branches of one are read one after the other, as long as each leaves the
// brackets as it found them. After one that does not, the others are set aside and only searched for names.
type conditionals struct {
	open  []conditional
	depth int // of brackets
	mode  branchMode
}

type conditional struct {
	depth int
	outer branchMode
}

type branchMode uint8

const (
	branchRead branchMode = iota
	branchAside
	branchDead
)

func (l *lexer) keep(t token) {
	switch l.mode {
	case branchRead:
		if l.tokens = append(l.tokens, t); t.kind == tokenPunct {
			switch t.text[0] {
			case '(', '{', '[':
				l.depth++
			case ')', '}', ']':
				l.depth--
			}
		}
	case branchAside:
		if n := len(l.directives); n == 0 || l.directives[n-1].name != "" {
			l.directives = append(l.directives, directive{before: len(l.tokens)})
		}
		last := &l.directives[len(l.directives)-1]
		last.tokens = append(last.tokens, t)
	}
}

func (l *lexer) directive() {
	d := directive{name: "#", before: len(l.tokens), from: l.at, span: facts.Span{Start: l.line}}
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
		l.open = append(l.open, conditional{l.depth, l.mode})
	case n > 0 && strings.HasPrefix(d.name, "el"):
		if l.mode = l.open[n-1].outer; l.depth != l.open[n-1].depth {
			l.mode = max(l.mode, branchAside)
		}
	case n > 0 && d.name == "endif":
		l.mode, l.open = l.open[n-1].outer, l.open[:n-1]
	}
	if never && strings.HasSuffix(d.name, "if") {
		l.mode = branchDead
	}
	if l.mode != branchDead && len(d.tokens) > 0 {
		l.directives = append(l.directives, d)
	}
}

// directives walks those that come before the cursor.
func (w *walker) directives() {
	for !w.inMacro && len(w.ahead) > 0 && w.ahead[0].before <= w.at {
		d, code := w.ahead[0], w.cursor
		w.ahead = w.ahead[1:]
		groupTokens(d.tokens, w.cpp)
		w.cursor, w.inMacro = cursor{tokens: d.tokens, limit: len(d.tokens)}, true
		switch d.name {
		case "include", "include_next", "import":
			w.include(d)
		case "define":
			w.macro(d)
		case "":
			w.InBlock(w.statements)
		case "if", "elif", "ifdef", "ifndef", "elifdef", "elifndef", "undef":
			for i := range d.tokens {
				if w.kind(i) == tokenName && w.text(i) != "defined" && !w.isGuard(d) {
					w.MayUse(w.text(i), w.line(i))
				}
			}
		}
		w.cursor, w.inMacro = code, false
	}
}

// isGuard reports whether a directive, which has just been taken, opens an include guard.
func (w *walker) isGuard(d directive) bool {
	guards := d.name == "ifndef" && d.before == 0 && len(w.ahead) > 0 && w.ahead[0].name == "define" && w.ahead[0].before == 0 &&
		len(w.ahead[0].tokens) == 1 && w.ahead[0].tokens[0].text == d.tokens[0].text
	if guards {
		w.ahead = w.ahead[1:]
	}
	return guards
}

// include records a header as it is written, in angle brackets or else without its quotes.
func (w *walker) include(d directive) {
	switch first, last := w.token(0), w.token(w.limit-1); {
	case first.kind == tokenString:
		w.Imports(strings.Trim(first.text, `"`), "", "", d.span)
	case first.text == "<" && last.text == ">":
		w.Imports(w.Source[first.from:last.to()], "", "", d.span)
	}
}

func (w *walker) macro(d directive) {
	name := w.token(0)
	if name.kind != tokenName {
		return
	}
	made := facts.Definition{
		Name: name.text, Kind: facts.Macro, Parent: w.Parent, Line: int(name.line), Span: d.span, Doc: w.commentAbove(d.span.Start),
		Exported: true,
	}
	if w.at = 1; w.text(1) == "(" && int(w.token(1).from) == name.to() {
		for w.at = 2; w.at < w.after(1); w.at++ {
			if t := w.token(w.at); t.kind != tokenPunct {
				made.Params = append(made.Params, facts.Param{Name: t.text, Variadic: w.text(w.at+1) == "..."})
			} else if t.text == "..." && w.kind(w.at-1) == tokenPunct {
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
		if w.at == 1 && w.limit == 2 && w.kind(1) == tokenName {
			w.SetType(w.Parent, w.Instance(w.path(tokenRange{1, 2}, false)))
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
		if t.kind != tokenName {
			continue
		}
		pasted := before.text == pasteMark || next == pasteMark
		switch {
		case slices.ContainsFunc(params, func(p facts.Param) bool { return p.Name == t.text }):
		case pasted && before.text == pasteMark:
			w.Export(pasteMark+t.text, 0)
		case pasted:
			w.Export(t.text+pasteMark, 0)
		case before.text == "namespace":
			w.Export(namespaceMark+t.text, 0)
		case i > w.at && (before.kind == tokenName || before.kind == tokenBuiltin || before.kind == tokenTag || before.text == "*" || before.text == "&"):
			w.Export(t.text, 0)
		}
		if pasted {
			t.kind = tokenNumber
		}
	}
}

// invocation walks a macro where a declaration could stand, and returns the index after it. It may define the names that it is given.
func (w *walker) invocation(name int) int {
	w.pasted(name)
	mark, end := w.Mark(), w.afterArguments(name)
	macro := w.MayUse(w.text(name), w.line(name))
	if end == name+1 {
		return end
	}
	w.CallsWithUnknownArguments(mark, macro)
	for i := name + 2; i < end && w.Function == nil; i++ {
		if w.kind(i) == tokenName {
			w.Export(w.text(i), 0)
		}
	}
	outer := w.inMacroArguments
	w.inMacroArguments = true
	w.InBlock(func() { w.within(w.content(name+1), w.expressions) })
	w.inMacroArguments = outer
	return end
}

// paste is a name that a macro makes with "##" from one of its arguments.
type paste struct {
	prefix, suffix string
	position       int
}

// maxPastes bounds the names that one macro is followed to.
const maxPastes = 4

// notePastes finds those in the macro's body at the cursor.
func (w *walker) notePastes(macro string, params []facts.Param) {
	for i := w.at; i < w.limit && len(w.pastes[macro]) < maxPastes; i++ {
		if w.text(i+1) != pasteMark {
			continue
		}
		paste, arguments := paste{}, 0
		for ; ; i += 2 {
			switch position := slices.IndexFunc(params, func(p facts.Param) bool { return p.Name == w.text(i) }); {
			case position >= 0:
				paste.position = position
				arguments++
			case arguments == 0:
				paste.prefix += w.text(i)
			default:
				paste.suffix += w.text(i)
			}
			if w.text(i+1) != pasteMark {
				break
			}
		}
		if arguments == 1 && !slices.Contains(w.pastes[macro], paste) {
			w.pastes[macro] = append(w.pastes[macro], paste)
		}
	}
}

// pasted records the names that a macro of this file makes from the arguments that follow its name.
func (w *walker) pasted(macro int) {
	if len(w.pastes) == 0 || w.inMacro || w.text(macro+1) != "(" {
		return
	}
	for _, paste := range w.pastes[w.text(macro)] {
		w.within(w.content(macro+1), func() {
			for range paste.position {
				w.at = w.seek(w.at, ",", ",") + 1
			}
			if name := paste.prefix + w.text(w.at) + paste.suffix; w.kind(w.at) == tokenName && parse.IsIdentifier(name) {
				w.MayUse(name, w.line(w.at))
			}
		})
	}
}
