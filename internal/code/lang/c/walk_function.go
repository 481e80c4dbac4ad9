package c

import (
	"cmp"
	"slices"

	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/code/parse"
)

// isFunction reports whether the parentheses after a head hold parameters, not the arguments of a constructor.
func (w *walker) isFunction(h declHead) bool {
	switch {
	case h.params == 0 || h.typedef:
		return false
	case !h.typed || !w.cpp || w.InType():
		return true
	case w.Function != nil:
		return h.extern
	case w.text(w.after(h.params)) != ";":
		return true
	}
	inside := w.content(h.params)
	for i := inside.from; i < inside.to && w.text(i) != "=" && w.text(i) != "<"; i = w.after(i) {
		if t := w.token(i); t.kind == tokenString || t.kind == tokenNumber || t.text == "." || t.text == "new" || t.text == "nullptr" ||
			t.text == "true" || t.text == "false" || t.text == "&" && i == inside.from {
			return false
		}
	}
	return true
}

// functionTail is what follows a function's parameters.
type functionTail struct {
	macros       []int
	result       int        // where a trailing result type starts, or 0
	declarations tokenRange // of the parameters, in the style before C89
	initializers tokenRange
	signatureEnd int
	body         int // its "{", or 0
	assigned     string
	end          int
}

func (w *walker) scanTail(h declHead) functionTail {
	var tail functionTail
	i := max(w.after(h.params), h.end)
	if tail.declarations = w.oldStyleParameters(h, i); tail.declarations.exists() {
		i = tail.declarations.to
	}
	for more := true; more; {
		switch t := w.token(i); {
		case t.text == "const" || t.text == "volatile" || t.text == "&" || t.text == "&&" || t.text == "override" || t.text == "final" ||
			t.text == "try" || t.text == "mutable" || t.text == "constexpr":
			i++
		case t.kind == tokenAttribute || t.text == "throw":
			i = w.afterArguments(i)
		case t.text == "[" || t.text == "(":
			i = w.after(i)
		case t.text == "requires" && w.cpp:
			i = w.afterConstraint(i)
		case t.text == "->":
			tail.result, i = i+1, min(w.seek(i, "{", ";"), w.scanHead(i+1, false).end)
		case t.kind == tokenName && (isMacroLike(t.text) || !t.first) && len(tail.macros) < maxHeadWords:
			tail.macros, i = append(tail.macros, i), w.afterArguments(i)
		default:
			more = false
		}
	}
	if tail.signatureEnd = i; w.text(i) == ":" {
		for i = w.seek(i, "{", ";"); w.text(i) == "{" && (w.text(w.after(i)) == "," || w.text(w.after(i)) == "{"); {
			i = w.seek(w.after(i), "{", ";")
		}
		tail.initializers = tokenRange{tail.signatureEnd + 1, i}
	}
	switch tail.end = i; w.text(i) {
	case "{":
		tail.body, tail.end = i, w.after(i)
		for w.text(tail.end) == "catch" {
			tail.end = w.after(w.afterArguments(tail.end))
		}
	case "=":
		tail.assigned, tail.end, tail.signatureEnd = w.text(i+1), min(i+2, w.limit), i+2
	}
	return tail
}

// oldStyleParameters finds declarations between a list of bare names and a body.
func (w *walker) oldStyleParameters(h declHead, from int) tokenRange {
	if w.cpp || w.kind(from) == tokenPunct || w.kind(h.params+1) != tokenName || w.text(h.params+2) != "," && w.text(h.params+2) != ")" {
		return tokenRange{}
	}
	body, first := w.seek(from, "{", "="), w.scanHead(from, false)
	if w.text(body) != "{" || w.text(body-1) != ";" || !first.name.exists() ||
		!slices.ContainsFunc(w.tokens[h.params:w.after(h.params)], func(t token) bool { return t.text == w.text(first.name.from) }) {
		return tokenRange{}
	}
	return tokenRange{from, body}
}

func (w *walker) functionDeclaration(prefix declPrefix, h declHead, base facts.ExprID) {
	qualifier, name, at := w.lastName(h.name)
	tail := w.scanTail(h)
	d := w.outline(facts.Function, name, prefix.from, at, tail.signatureEnd, tail.end)
	if w.attach(&d, qualifier); d.Receiver == 0 && w.InType() && !h.friend {
		d.Owner = w.Definition(w.Parent).Name
	}
	switch special := name[0] == '~' || w.text(at) == "operator"; {
	case d.Owner == name:
		d.Kind = facts.Constructor
	case !h.typed && h.macros == nil && !special && (tail.body == 0 || w.cpp || isMacroLike(name) || isTestMacro(name)):
		w.macroDeclaration(prefix, h, tail)
		return
	case d.Owner != "":
		d.Kind = facts.Method
	}
	if tail.body == 0 && (h.friend || w.Function != nil) {
		w.at = tail.end
		return
	}
	d.FlagIf(tail.body == 0 && tail.assigned == "" || tail.assigned == "0", facts.Declaration)
	d.FlagIf(tail.assigned == "0", facts.Open) // it needs no body
	d.Exported = d.Exported && (!h.static || w.InType())
	index := w.Define(d)
	if w.Definition(index).Owner = d.Owner; d.Is(facts.Declaration) && d.Kind == facts.Function {
		w.ReferImported(name, d.Line, w.Free(name))
	} else if d.Flags == facts.Declaration && d.Kind == facts.Method && d.Receiver == 0 {
		w.ReferImported(name, d.Line, w.Member(w.Def(w.Parent), name))
	}
	w.inTemplate(prefix, index, func() { w.functionBody(index, h, tail, base) })
	if w.at = tail.end; tail.body == 0 && w.Function == nil && w.text(w.at) == "," {
		w.at++
		w.moreDeclarators(h)
	}
}

// moreDeclarators walks what follows the comma in "int f(void), g(void);".
func (w *walker) moreDeclarators(first declHead) {
	h := w.scanHead(w.at, true)
	h.static, h.extern = first.static, first.extern
	w.nested(h.end, func() { w.declarators(declPrefix{from: w.at}, h, 0) })
}

func (w *walker) functionBody(index int, h declHead, tail functionTail, result facts.ExprID) {
	result = w.baseType(h, result)
	body := w.InFunction(index, func() {
		if receiver := w.Definition(index).Receiver; receiver != 0 {
			w.Self, w.Visible = w.Derive(facts.OpSelf, receiver), index
		}
		params := w.parameters(h.params)
		if tail.declarations.exists() {
			w.nameOldStyleParameters(h, params)
			w.within(tail.declarations, w.statements)
		}
		// In C, "f()" declares no parameters and forbids none.
		if !w.cpp && tail.body == 0 && !w.content(h.params).exists() {
			params = []facts.Param{{Variadic: true}}
		}
		w.Definition(index).Params = params
		for _, macro := range tail.macros {
			w.invocation(macro)
		}
		if tail.result != 0 {
			result = w.baseType(w.scanHead(tail.result, false), 0)
		}
		w.within(tail.initializers, func() { w.each(w.memberInitializer) })
		if tail.body != 0 {
			w.within(tokenRange{tail.body, tail.end}, w.statements)
		}
	})
	if result == 0 && w.text(h.kind.from) == "auto" {
		result = w.AnyOf(body.Returns)
	}
	w.Definition(index).Type = result
}

func (w *walker) nameOldStyleParameters(h declHead, params []facts.Param) {
	for i := range params {
		if at := h.params + 1 + 2*i; params[i].Name == "" && w.kind(at) == tokenName {
			params[i] = facts.Param{Name: w.text(at)}
			w.Declare(params[i].Name, 0)
		}
	}
}

// memberInitializer walks "member(value)" or "Base(arguments)". The name is never a parameter's.
func (w *walker) memberInitializer() {
	end := w.nameEnd(w.at)
	if end == w.at {
		return
	}
	mark, name := w.Mark(), w.text(w.at)
	var target facts.ExprID
	if end == w.at+1 && (!parse.StartsUpper(name) || w.IsLocal(name)) {
		w.Refer(name, w.line(w.at), w.Free(name))
	} else {
		target = w.path(tokenRange{w.at, end}, false)
	}
	if w.at = end; w.text(end) == "(" || w.text(end) == "{" {
		w.arguments(mark, target)
	}
}

// parameters declares those in the parentheses at a token.
func (w *walker) parameters(opener int) (params []facts.Param) {
	w.within(w.content(opener), func() {
		if w.text(w.at) == "void" && w.at+1 == w.limit {
			return
		}
		if w.cpp && w.take("this") { // the receiver, which no call passes
			w.parameter()
		}
		w.each(func() { params = append(params, w.parameter()) })
	})
	return params
}

func (w *walker) parameter() facts.Param {
	h := w.scanHead(w.at, false)
	// A macro in place of a parameter may stand for any number of them.
	p := facts.Param{Variadic: h.variadic || w.text(w.at) == "..." || !h.typed && h.params != 0 ||
		!h.name.exists() && !h.indirect && w.isMacroWord(h.kind) && w.kind(h.kind.from) == tokenName}
	if w.at = h.end; h.name.exists() {
		p.Name = w.text(h.name.from)
	}
	h.nested = h.nested || h.params != 0
	p.Type = w.suffixes(h, w.baseType(h, 0))
	p.Optional = w.take("=")
	for w.more() && !w.take(",") {
		start := w.at
		if w.expression(); w.at == start {
			w.at = w.after(start)
		}
	}
	if p.Name != "" {
		w.Declare(p.Name, p.Type)
	}
	return p
}

// macroDeclaration walks NAME(...) where a declaration could stand. With a body, it is a test or a function.
func (w *walker) macroDeclaration(prefix declPrefix, h declHead, tail functionTail) {
	_, name, at := w.lastName(h.name)
	if tail.body == 0 {
		w.invocation(at)
		w.at = w.after(h.params)
		return
	}
	var words []string
	for i := h.params + 1; w.kind(i) == tokenName && len(words) < 2; i += 2 {
		if words = append(words, w.text(i)); w.text(i+1) != "," {
			break
		}
	}
	words = append(words, "", "")
	d := w.outline(facts.Function, name+"("+words[0]+")", prefix.from, at, tail.body, tail.end)
	if d.Flags = facts.Wrapped; isTestMacro(name) {
		d.Kind, d.Name = facts.TestCase, cmp.Or(words[1], words[0], name)
		if words[1] != "" {
			d.Owner = words[0]
		}
		if words[0] != "" && name != "TEST" && (words[1] != "" || name == "TEST_CASE_METHOD") {
			d.Bases = []facts.ExprID{w.Instance(w.MayUse(words[0], d.Line))}
		}
	}
	index := w.Define(d)
	w.InFunction(index, func() {
		if d.Kind == facts.TestCase {
			w.CallsWithUnknownArguments(w.Mark(), w.MayUse(name, d.Line))
		} else {
			w.invocation(at)
		}
		if d.Bases != nil {
			w.Self, w.Visible = d.Bases[0], index
		}
		w.within(tokenRange{tail.body, tail.end}, w.statements)
	})
	w.at = tail.end
}

// lambda walks one that starts at the cursor.
func (w *walker) lambda() facts.ExprID {
	return w.InLambda(func() (params []facts.Param, _ facts.ExprID) {
		w.inGroup(func() { w.each(w.capture) })
		if w.text(w.at) == "<" {
			w.at = max(w.at, w.angleEnd(w.at, false))
		}
		if w.text(w.at) == "(" {
			params = w.parameters(w.at)
		}
		if open := w.seek(w.at, "{", ";"); w.text(open) == "{" {
			w.at = open
			w.inGroup(w.statements)
		}
		return params, w.AnyOf(w.Function.Returns)
	})
}

func (w *walker) capture() {
	if name := w.token(w.at); name.kind == tokenName && w.text(w.at+1) == "=" {
		w.at += 2
		w.Declare(name.text, w.expression())
	}
}
