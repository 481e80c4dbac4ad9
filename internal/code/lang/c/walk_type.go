package c

import (
	"cmp"

	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/code/facts"
)

// typeSuffix ends the name in a C or C++ expression where only a type or a namespace can be meant.
const typeSuffix = "::"

// globalScope is the module that a C++ name starts in if it starts with "::".
const globalScope = "::"

// path walks a qualified name with its template arguments.
func (w *walker) path(r tokenRange, isType bool) facts.ExprID { return w.walkPath(r, isType, true) }

// barePath walks the name of a type, and passes over its template arguments.
func (w *walker) barePath(r tokenRange) facts.ExprID { return w.walkPath(r, true, false) }

func (w *walker) walkPath(r tokenRange, isType, withArguments bool) (value facts.ExprID) {
	qualified := false
	for i := r.from; i < r.to; i++ {
		switch t := w.token(i); {
		case t.text == "::":
			if qualified = true; i == r.from {
				value = w.Module(globalScope)
			}
		case t.text == "<":
			end := max(i+1, w.angleEnd(i, false))
			if withArguments {
				value = w.Apply(value, w.templateArguments(tokenRange{i + 1, end - 1}))
			}
			i = end - 1
		case t.text == "operator" || t.text == "~":
			_, name, _ := w.lastName(tokenRange{i, r.to})
			return w.pathPart(value, qualified, name, i, false)
		case t.kind == tokenName:
			value = w.pathPart(value, qualified, t.text, i, isType || w.text(i+1) == "::")
		}
	}
	return value
}

func (w *walker) pathPart(of facts.ExprID, qualified bool, name string, at int, isType bool) facts.ExprID {
	if qualified {
		return w.Selects(of, name, w.line(at))
	}
	if l, _ := w.Scope.Lookup(name, isType); l != nil {
		return w.UseName(name, w.line(at), isType)
	}
	spelled := name
	if isType {
		spelled += typeSuffix
	}
	value := w.Free(spelled)
	if w.inMacro || w.inMacroArguments {
		value = w.Union(value, 0)
	}
	return w.Refer(name, w.line(at), value)
}

func (w *walker) templateArguments(r tokenRange) (args []facts.ExprID) {
	w.within(r, func() {
		w.each(func() {
			args = append(args, w.typeOrValue())
			w.take(",")
		})
	})
	return args
}

// typeOrValue walks what is at the cursor, up to a comma, as a type if it has the shape of one.
func (w *walker) typeOrValue() facts.ExprID {
	h := w.scanHead(w.at, false)
	if next := w.text(h.end); !h.typed || h.name.exists() || w.startsWithVariable(h) || next != "" && next != "," && next != "(" && next != "[" {
		return w.expression()
	}
	w.at = h.end
	return w.suffixes(h, w.baseType(h, 0))
}

func (w *walker) startsWithVariable(h declHead) bool {
	l, _ := w.Scope.Lookup(w.text(h.from), false)
	return l != nil && !l.IsType && w.text(h.from+1) != "::"
}

// baseType walks the type of a head and its macros, unless the type is known.
func (w *walker) baseType(h declHead, known facts.ExprID) facts.ExprID {
	for _, macro := range h.macros {
		w.invocation(macro)
	}
	switch t := w.token(h.kind.from); {
	case known != 0 || !h.kind.exists() || t.text == "auto":
		return known
	case t.kind == tokenBuiltin && h.indirect:
		return w.Builtin(t.text + "*")
	case t.kind == tokenBuiltin:
		return w.Builtin(t.text)
	case t.kind == tokenTag:
		tag := w.scanTag(h.kind.from)
		if tag.body == 0 {
			return w.instanceOf(w.path(tag.name, true))
		}
		return w.tagDefinition(declPrefix{from: h.kind.from}, h.kind.from, tag, tag.name)
	case t.kind == tokenKeyword:
		var value facts.ExprID
		w.within(w.content(h.kind.from+1), func() { value = w.expression() })
		return value
	}
	return w.instanceOf(w.path(h.kind, true))
}

// instanceOf is a value of the type that an expression names.
func (w *walker) instanceOf(name facts.ExprID) facts.ExprID {
	switch e := *w.Expr(name); e.Op {
	case facts.OpApply:
		return w.Instance(e.A, e.List...)
	case facts.OpMeta:
		return e.A
	}
	return w.Instance(name)
}

// suffixes walks what follows a declared name at the cursor, and returns its whole type. A pointer counts as what it points to.
func (w *walker) suffixes(h declHead, value facts.ExprID) facts.ExprID {
	for {
		switch t := w.token(w.at); {
		case t.text == "[":
			w.inGroup(w.expressions)
			value = w.Collection(0, value)
		case t.text == "(" && (h.nested || h.typedef || !h.name.exists()):
			w.InBlock(func() { value = w.FuncType(w.parameters(w.at), value) })
			w.at = w.after(w.at)
		case t.kind == tokenAttribute:
			w.at = w.afterArguments(w.at)
		case t.kind == tokenName && isMacroLike(t.text) && !t.first:
			w.at = w.invocation(w.at)
		default:
			return value
		}
	}
}

// inTemplate walks a definition with its template's parameters in scope.
func (w *walker) inTemplate(prefix declPrefix, index int, walk func()) {
	if prefix.templates == nil {
		walk()
		return
	}
	w.InBlock(func() {
		var params []facts.ExprID
		for _, list := range prefix.templates {
			params = nil
			w.within(list, func() { w.each(func() { params = append(params, w.templateParameter()) }) })
		}
		w.Definition(index).TypeParams = params
		walk()
	})
}

func (w *walker) templateParameter() facts.ExprID {
	if w.text(w.at) == "template" {
		w.at = max(w.at+1, w.angleEnd(w.at+1, false))
	}
	name := ""
	if word := w.text(w.at); (word == "typename" || word == "class") && w.text(w.at+2) != "::" && w.text(w.at+2) != "<" {
		if w.at += 1 + convert.Bit(w.text(w.at+1) == "..."); w.kind(w.at) == tokenName {
			name = w.text(w.at)
			w.at++
		}
	} else if h := w.scanHead(w.at, false); h.typed {
		if w.baseType(h, 0); h.name.exists() {
			name = w.text(h.name.from)
		}
		w.at = h.end
	}
	if w.take("="); w.text(w.at) != "," {
		w.typeOrValue()
	}
	w.take(",")
	return w.DeclareTypeParam(name)
}

// taggedDeclaration walks a declaration that defines or announces a tag, and reports whether it is one.
func (w *walker) taggedDeclaration(prefix declPrefix, h declHead) bool {
	keyword := h.kind.from
	tag := w.scanTag(keyword)
	alone := !h.indirect && !h.nested && h.name.exists()
	repeats := h.typedef && alone && tag.name.exists() && w.text(h.name.from) == w.text(tag.name.from)
	var base facts.ExprID
	switch {
	case tag.body == 0 && (repeats || !h.name.exists() && !h.nested):
		mark := w.Mark()
		if base = w.Instance(w.barePath(tag.name)); w.Mark() > mark {
			w.Facts.References[w.Mark()-1].Use = facts.Imported
		}
	case tag.body == 0:
		return false
	case !tag.name.exists() && h.name.exists() && (h.typedef && alone || !h.typedef && w.text(keyword) != "enum"):
		// A type without a name stands in for the first thing that is declared with it.
		repeats, base = true, w.tagDefinition(prefix, keyword, tag, h.name)
	default:
		base = w.tagDefinition(prefix, keyword, tag, tag.name)
	}
	if w.at = h.end; repeats {
		w.initializer(w.suffixes(h, base), -1)
		if !w.take(",") {
			return true
		}
		typedef := h.typedef
		h = w.scanHead(w.at, true)
		h.typedef = typedef
	}
	if h.kind = (tokenRange{}); h.name.exists() {
		w.declarators(declPrefix{from: h.name.from}, h, cmp.Or(base, w.Builtin("int")))
	}
	return true
}

// tagDefinition defines a type under a name, and returns a value of it. Without a name, its members are those of the scope around it.
func (w *walker) tagDefinition(prefix declPrefix, keyword int, tag taggedType, name tokenRange) facts.ExprID {
	for _, macro := range tag.macros {
		w.invocation(macro)
	}
	kind, members := facts.Class, w.declarations
	if w.text(keyword) == "enum" {
		kind, members = facts.Enum, func() { w.each(func() { w.enumerator(tag.scoped) }) }
	}
	if !name.exists() {
		w.within(w.content(tag.body), members)
		return 0
	}
	qualifier, last, at := w.lastName(name)
	d := w.outline(kind, last, prefix.from, at, tag.body, tag.end)
	d.FlagIf(prefix.templates != nil, facts.Open) // a specialization may have other members
	d.FlagIf(w.text(at+1) == "<", facts.Wrapped)
	d.FlagIf(w.cpp && w.InType(), facts.Static) // in C, it would be seen outside
	w.attach(&d, qualifier)
	index, local := w.Define(d), w.InLocalScope()
	value := w.Instance(w.Def(index))
	if kind == facts.Enum && !tag.scoped && w.InType() {
		w.AddBase(w.Parent, value)
	}
	w.inTemplate(prefix, index, func() {
		if d.Is(facts.Wrapped) {
			w.path(tokenRange{at, name.to}, true)
		}
		if kind == facts.Class {
			w.within(tag.bases, func() { w.each(func() { w.base(index) }) })
		}
		w.InContainer(index, func() {
			outer := w.hidden
			w.Self, w.hidden = w.Derive(facts.OpSelf, value), w.text(keyword) == "class"
			w.within(w.content(tag.body), members)
			w.hidden = outer
		})
	})
	for i := index + 1; local && kind == facts.Enum && i < len(w.Facts.Definitions); i++ {
		w.DeclareNamed(w.Definition(i).Name, w.Def(i))
	}
	return value
}

func (w *walker) base(class int) {
	if end := w.nameEnd(w.at); end != w.at {
		// The hierarchy looks for bases by their plain names.
		w.AddBase(class, w.instanceOf(w.path(tokenRange{w.at, end}, false)))
		w.at = end
	}
}

func (w *walker) enumerator(scoped bool) {
	start := w.at
	if w.kind(start) != tokenName {
		return
	}
	if w.text(start+1) == "(" {
		w.at = w.invocation(start)
		return
	}
	end := w.seek(start, ",", ",")
	d := w.outline(facts.Constant, w.text(start), start, start, start+1, end)
	d.FlagIf(scoped || w.cpp && w.InType() && w.Definition(w.Parent).Kind != facts.Enum, facts.Static)
	if w.Container >= 0 && w.Definition(w.Container).Kind == facts.Enum {
		d.Type = w.Instance(w.Def(w.Container))
	}
	w.Define(d)
	w.within(tokenRange{start + 1, end}, w.expressions)
	w.at = end
}
