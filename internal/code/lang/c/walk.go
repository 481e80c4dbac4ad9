package c

import (
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/code/parse"
)

// C and C++ are read without a grammar: before the preprocessor has run, much
// real code fits none. The walk pairs brackets, then tells declarations from
// expressions by their shape, and takes words in capitals for macros.

// maxNesting bounds the brackets that are followed.
const maxNesting = 200

type walker struct {
	*parse.Builder
	cursor
	cpp              bool // it is C++
	comments         []facts.Span
	ahead            []directive
	spaces           map[string]bool    // the names that are known to be namespaces
	pastes           map[string][]paste // by macro
	nesting          int
	inMacro          bool // the cursor is in a directive
	inMacroArguments bool // the cursor is in the arguments of a macro, which may be anything
	hidden           bool // what is defined here is private, or in a namespace without a name
}

func walkFile(b *parse.Builder, isCpp func([]token) bool) {
	l := lex(b.Source)
	w := walker{
		Builder: b, cursor: cursor{tokens: l.tokens, limit: len(l.tokens)}, cpp: isCpp(l.tokens), comments: l.comments,
		ahead: l.directives, spaces: map[string]bool{}, pastes: map[string][]paste{},
	}
	b.KeepsArguments = w.cpp
	b.Facts.Partial = !groupTokens(l.tokens, w.cpp)
	w.declarations()
}

// within walks a range of tokens, and leaves the cursor where it was.
func (w *walker) within(r tokenRange, walk func()) {
	if w.nesting == maxNesting {
		w.Facts.Partial = true
		return
	}
	outer := w.cursor
	w.at, w.limit = r.from, min(r.to, w.limit)
	w.nesting++
	walk()
	w.nesting--
	w.cursor = outer
}

// nested walks on from the cursor, one level deeper. If that is too deep, the cursor goes to end.
func (w *walker) nested(end int, walk func()) {
	w.within(tokenRange{w.at, w.limit}, func() {
		walk()
		end = w.at
	})
	w.at = end
}

// inGroup walks the content of the group at the cursor, and passes it.
func (w *walker) inGroup(walk func()) {
	w.within(w.content(w.at), walk)
	w.at = w.after(w.at)
}

// each calls step until the range ends, and passes any token that step cannot use.
func (w *walker) each(step func()) {
	for w.directives(); w.more(); w.directives() {
		start := w.at
		if step(); w.at <= start {
			w.at = w.after(start)
		}
	}
}

func (w *walker) commentAbove(line int) facts.Span {
	if i, ok := slices.BinarySearchFunc(w.comments, line-1, func(s facts.Span, end int) int { return s.End - end }); ok {
		return w.comments[i]
	}
	return facts.Span{}
}

// declPrefix is what comes before a declaration's head.
type declPrefix struct {
	from      int
	templates []tokenRange // the parameters of each "template <...>"
}

// outline describes a definition that starts at a token and is named at another. Its signature ends before body.
func (w *walker) outline(kind facts.Kind, name string, start, named, body, end int) facts.Definition {
	d := facts.Definition{
		Name: name, Kind: kind, Line: w.line(named), Span: facts.Span{Start: w.line(start), End: max(w.line(named), w.line(end-1))},
		Signature: facts.Extent{From: int(w.token(start).from), To: w.token(max(start, min(body, w.limit)-1)).to()},
		Exported:  !w.hidden && w.Function == nil,
	}
	if w.token(start).first {
		d.Doc = w.commentAbove(d.Span.Start)
	}
	return d
}

func (w *walker) declarations() { w.each(w.declaration) }

func (w *walker) declaration() {
	prefix := declPrefix{from: w.at}
	for w.text(w.at) == "template" && w.cpp {
		end := w.at + 1
		if w.text(end) == "<" {
			end = max(end, w.angleEnd(end, false))
			prefix.templates = append(prefix.templates, tokenRange{w.at + 2, end - 1})
		}
		w.at = w.afterConstraint(end)
	}
	t, next := w.token(w.at), w.token(w.at+1)
	switch {
	case t.kind == tokenPunct && t.text != "~" && t.text != "::" && t.text != "[":
		w.expressionStatement()
	case t.kind == tokenKeyword && t.text == "namespace":
		w.namespace(prefix)
	case t.text == "inline" && next.text == "namespace", t.text == "export" && next.kind != tokenPunct:
		w.at++
	case w.cpp && t.text == "export" && next.text == "{":
		w.at++
		w.inGroup(w.declarations)
	case w.cpp && w.Parent < 0 && (t.text == "module" || t.text == "import") && !strings.Contains("(=*&::", next.text):
		w.at = w.seek(w.at, ";", ";") + 1
	case t.text == "extern" && next.kind == tokenString && w.text(w.at+2) == "{":
		w.at += 2
		w.inGroup(w.declarations)
	case t.kind == tokenKeyword && t.text == "using", t.text == "concept" && prefix.templates != nil:
		w.using(prefix)
	case w.cpp && w.InType() && w.accessLabel():
	case t.kind == tokenName && w.standsAlone():
		w.at = w.invocation(w.at)
	default:
		if h := w.scanHead(w.at, false); h.end > w.at {
			w.declared(prefix, h)
		} else {
			w.expressionStatement()
		}
	}
}

// afterConstraint passes a "requires" clause at i, if there is one.
func (w *walker) afterConstraint(i int) int {
	for joined := w.text(i) == "requires"; joined; joined = w.text(i) == "&&" || w.text(i) == "||" {
		i += 1 + convert.Bit(w.text(i+1) == "!")
		if w.text(i) == "requires" {
			i = w.seek(i, "{", ";")
		}
		i = max(w.nameEnd(i), w.after(i))
	}
	return i
}

// accessLabel passes "public:" and its like, among them Qt's "signals:" and "private slots:".
func (w *walker) accessLabel() bool {
	t, colon := w.token(w.at), w.at+1
	if t.kind == tokenKeyword && w.kind(colon) == tokenName {
		colon++
	}
	if w.text(colon) != ":" || t.kind != tokenKeyword && (t.kind != tokenName || w.kind(colon+1) == tokenNumber) {
		return false
	}
	w.hidden, w.at = t.text == "private", colon+1
	return true
}

// standsAlone reports whether the cursor is at a macro that needs no semicolon.
func (w *walker) standsAlone() bool {
	name, end := w.text(w.at), w.afterArguments(w.at)
	next := w.token(end)
	switch {
	case !isMacroLike(name) || w.InType() && name == w.Definition(w.Parent).Name || next.kind == tokenPunct && next.text != "~":
		return false
	case next.kind == tokenKeyword:
		return next.text != "operator" && !isTypeof(next.text)
	}
	if next.kind == tokenName && !isMacroLike(next.text) && w.text(end+1) == "(" && !w.cpp {
		return false // it gives the function's type
	}
	return next.kind == tokenNone || int(next.line) > w.line(end-1)+1 || next.first && end > w.at+1 && w.text(w.at-1) != ">"
}

func (w *walker) namespace(prefix declPrefix) {
	body := w.seek(w.at, "{", ";")
	switch name := w.at + 1; {
	case w.text(name+1) == "=":
		w.at = name + 2
		w.Bind(w.text(name), w.path(tokenRange{w.at, w.nameEnd(w.at)}, true))
		w.at = body
	case w.text(body) != "{":
		w.at++
	case w.kind(name) == tokenName && w.text(w.at-1) != "inline":
		w.namespaces(prefix, name, body)
	default:
		outer := w.hidden
		w.at, w.hidden = body, outer || w.kind(name) != tokenName
		w.inGroup(w.declarations)
		w.hidden = outer
	}
}

// namespaces defines each part of a name such as a::b, from the one at a token on.
func (w *walker) namespaces(prefix declPrefix, name, body int) {
	d := w.outline(facts.Module, w.text(name), prefix.from, name, body, w.after(body))
	d.Flags, w.spaces[d.Name] = facts.Reopened, true
	w.InContainer(w.Define(d), func() {
		if w.text(name+1) == "::" && w.kind(name+2) == tokenName && name-prefix.from < 2*maxHeadWords {
			w.namespaces(prefix, name+2, body)
			return
		}
		w.at = body
		w.inGroup(w.declarations)
	})
}

func (w *walker) using(prefix declPrefix) {
	name, end := w.at+1, w.seek(w.at, ";", ";")
	if equals := w.seek(name, "=", ";"); equals < end {
		d := w.outline(facts.Type, w.text(name), prefix.from, name, end, min(end+1, w.limit))
		d.Flags = facts.Alias
		d.FlagIf(w.InType(), facts.Static)
		index := w.Define(d)
		w.inTemplate(prefix, index, func() {
			w.within(tokenRange{equals + 1, end}, func() {
				w.SetType(index, w.typeOrValue())
				w.expressions()
			})
		})
		w.at = end
		return
	}
	whole := w.text(name) == "namespace" || w.text(name) == "enum"
	name += convert.Bit(whole || w.text(name) == "typename")
	r := tokenRange{name, w.nameEnd(name)}
	mark, value := w.Mark(), w.path(r, whole)
	if _, last, _ := w.lastName(r); whole {
		w.Bind(facts.Wildcard, value)
		w.spaces[last] = true
	} else if w.Mark() > mark {
		w.Facts.References[w.Mark()-1].Use = facts.Imported
		w.Bind(last, value)
	}
	w.at = end
}

// declared walks a declaration whose head has been found, and passes it.
func (w *walker) declared(prefix declPrefix, h declHead) {
	if w.isFunction(h) {
		w.functionDeclaration(prefix, h, 0)
	} else if w.kind(h.kind.from) != tokenTag || !h.kind.exists() || !w.taggedDeclaration(prefix, h) {
		w.declarators(prefix, h, 0)
	}
}

// declarators walks each name that a declaration declares. Its type is walked here unless it is given.
func (w *walker) declarators(prefix declPrefix, h declHead, base facts.ExprID) {
	for first := h; ; {
		w.at = h.end
		switch {
		case w.isFunction(h):
			w.functionDeclaration(prefix, h, base)
			return
		case w.Function != nil && !h.typedef && !h.extern:
			base = w.localVariable(h, base)
		default:
			base = w.variable(prefix, h, base)
		}
		if !w.take(",") {
			return
		}
		h = w.scanHead(w.at, true)
		h.static, h.extern, h.typedef, h.constant = first.static, first.extern, first.typedef, first.constant
	}
}

// variable defines a variable, a field or a typedef, and returns the type that it shares with the next.
func (w *walker) variable(prefix declPrefix, h declHead, base facts.ExprID) facts.ExprID {
	qualifier, name, at := w.lastName(h.name)
	if !h.name.exists() || h.friend || h.extern && w.Function != nil {
		base = w.baseType(h, base)
		w.initializer(w.suffixes(h, base), -1)
		return base
	}
	end := w.seek(h.end, ";", ",")
	if end == w.limit {
		end = h.end
	}
	d := w.outline(facts.Variable, name, prefix.from, at, min(end, w.seek(h.end, "=", "{")), end+1)
	switch {
	case h.typedef:
		d.Kind, d.Flags = facts.Type, facts.Alias
	case h.constant && (!w.InType() || h.static):
		d.Kind = facts.Constant
	case w.InType() || qualifier.exists():
		d.Kind = facts.Field
	}
	d.FlagIf(h.extern && w.seek(h.end, "=", ";") >= end, facts.Declaration)
	d.Exported = d.Exported && (!h.static || w.InType())
	w.attach(&d, qualifier)
	d.FlagIf(w.InType() && d.Kind != facts.Field, facts.Static)
	index, visible := w.Define(d), w.Visible
	defer func() { w.Visible = visible }()
	w.inTemplate(prefix, index, func() {
		if base = w.baseType(h, base); d.Receiver != 0 {
			w.Visible = index
		}
		value := w.suffixes(h, base)
		w.InDefinition(index, func() {
			if held := w.initializer(value, -1); w.text(h.kind.from) == "auto" {
				value = held
			}
		})
		w.Definition(index).Type = value
	})
	w.Definition(index).Span.End = max(d.Span.End, w.line(w.at-1))
	return base
}

// attach makes a definition with a qualified name a member of what qualifies it.
func (w *walker) attach(d *facts.Definition, qualifier tokenRange) {
	if qualifier.exists() {
		_, d.Owner, _ = w.lastName(qualifier)
		d.Receiver = w.Instance(w.barePath(qualifier))
		if w.spaces[d.Owner] {
			d.Owner = ""
		}
	}
}

// isTestMacro knows the macros of GoogleTest, Catch2, doctest, Boost.Test, Criterion and Check.
func isTestMacro(name string) bool {
	return name == "Test" || name == "SCENARIO" || slices.Contains(strings.Split(name, "_"), "TEST")
}
