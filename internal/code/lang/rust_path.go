package lang

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"unicode"
)

// The marks on Rust's names and import specifiers.
const (
	// ModuleSuffix ends the name under which a module is bound, since a function may have the plain one.
	ModuleSuffix = "::"
	// MacroSuffix ends the specifier that stands for a macro.
	MacroSuffix = "!"
	// ChildPrefix starts the specifier of "mod name;". A path with an extension is from a path attribute.
	ChildPrefix = "./"
)

func startsUpper(name string) bool { return name != "" && unicode.IsUpper(rune(name[0])) }

func (w *rustWalker) modItem(n node) {
	name, body := n.field("name").text(), n.field("body")
	if body.exists() {
		index := w.define(w.outline(n, Module, body))
		w.bind(name+ModuleSuffix, w.def(index))
		w.modules = append(w.modules, index)
		w.inContainer(index, func() { w.items(body) })
		w.modules = w.modules[:len(w.modules)-1]
		return
	}
	folder := ""
	for _, index := range w.modules {
		folder = path.Join(folder, w.definition(index).Name)
	}
	var files []string
	conventional := true
	for _, attribute := range rustAttributes(n) {
		if _, rest, ok := strings.Cut(strings.ReplaceAll(attribute.text(), " ", ""), `path="`); ok {
			file, _, _ := strings.Cut(rest, `"`)
			files, conventional = append(files, file), conventional && attribute.child(0).text() != "path"
		}
	}
	if conventional {
		files = append(files, strings.TrimPrefix(name, "r#"))
	}
	for _, file := range files {
		specifier := ChildPrefix + path.Join(folder, file)
		w.imports(specifier, "", "", n.span())
		w.bind(name+ModuleSuffix, w.module(specifier))
	}
}

// enclosing is the module around this place, or the one so many levels above it.
func (w *rustWalker) enclosing(levels int) ExprID {
	if i := len(w.modules) - 1 - levels; i >= 0 {
		return w.def(w.modules[i])
	}
	value := w.module("self")
	for range levels - len(w.modules) {
		value = w.member(value, "super")
	}
	return value
}

// pathHead is the value of a path's first segment, when others follow.
func (w *rustWalker) pathHead(n node) ExprID {
	switch name := n.text(); {
	case name == "crate" || name == "$crate":
		return w.module("crate")
	case name == "self":
		return w.enclosing(0)
	case name == "super":
		return w.enclosing(1)
	case name == "Self":
		return w.derive(OpMeta, w.self)
	case name == "" || name[0] == '$':
		return 0
	case startsUpper(name):
		return w.useType(name, n.line())
	}
	if l, _ := w.scope.lookup(n.text()+ModuleSuffix, true); l != nil {
		return l.value
	}
	return w.free(n.text() + ModuleSuffix)
}

// pathStep is the value of a segment in the middle of a path.
func (w *rustWalker) pathStep(of ExprID, n node) ExprID {
	switch name := n.text(); {
	case name == "super":
		for levels := range w.modules {
			if of == w.enclosing(levels) {
				return w.enclosing(levels + 1)
			}
		}
		return w.member(of, name)
	case startsUpper(name):
		return w.selects(of, name, n.line())
	}
	return w.member(of, n.text()+ModuleSuffix)
}

// qualifier is the value of what stands before a path's last segment.
func (w *rustWalker) qualifier(n node) ExprID {
	switch n.kind() {
	case "scoped_identifier", "scoped_type_identifier":
		if !n.field("path").exists() {
			return w.pathHead(n.field("name"))
		}
		return w.pathStep(w.qualifier(n.field("path")), n.field("name"))
	case "generic_type", "generic_type_with_turbofish":
		return w.apply(w.qualifier(n.field("type")), w.typeArguments(n))
	case "bracketed_type":
		inner := n.child(0)
		w.typeOf(inner.field("alias"))
		return w.derive(OpMeta, w.typeOf(inner.field("type").or(inner)))
	}
	return w.pathHead(n)
}

// rustPath is the part of a use tree that its branches share.
type rustPath struct {
	value    ExprID
	segments []string
	span     Span
}

func (w *rustWalker) extend(p rustPath, n node) rustPath {
	switch {
	case !n.exists():
		return p
	case n.kind() == "scoped_identifier":
		return w.extend(w.extend(p, n.field("path")), n.field("name"))
	case p.segments == nil:
		p.value = w.pathHead(n)
	default:
		p.value = w.pathStep(p.value, n)
	}
	p.segments = append(slices.Clip(p.segments), n.text())
	return p
}

func (w *rustWalker) useTree(n node, p rustPath) {
	switch n.kind() {
	case "use_list":
		for c := range n.children() {
			w.useTree(c, p)
		}
	case "scoped_use_list":
		w.useTree(n.field("list"), w.extend(p, n.field("path")))
	case "use_wildcard":
		if p = w.extend(p, n.child(0)); p.segments != nil {
			w.imports(strings.Join(p.segments, "::"), Wildcard, "", p.span)
			w.bind(Wildcard, p.value)
		}
	case "use_as_clause":
		w.useLeaf(n.field("path"), n.field("alias").text(), p)
	default:
		w.useLeaf(n, "", p)
	}
}

func (w *rustWalker) useLeaf(n node, alias string, p rustPath) {
	if n.kind() == "scoped_identifier" {
		p, n = w.extend(p, n.field("path")), n.field("name")
	}
	name, module := n.text(), strings.Join(p.segments, "::")
	switch {
	case name == "self" && p.segments != nil:
		w.imports(module, "", alias, p.span)
		if alias = cmp.Or(alias, p.segments[len(p.segments)-1]); !startsUpper(alias) {
			alias += ModuleSuffix
		}
		if alias != module+ModuleSuffix {
			w.bind(alias, p.value)
		}
	case p.segments == nil:
		// Without an alias this only makes a crate or macro visible, as it is already.
		if w.imports(name, "", alias, p.span); alias != "" && alias != name {
			w.bind(alias+ModuleSuffix, w.pathHead(n))
			w.bind(alias, w.free(name))
		}
	default:
		w.imports(module, name, alias, p.span)
		alias = cmp.Or(alias, name)
		w.bind(alias, w.referImported(name, n.line(), w.member(p.value, name)))
		// "use spawn::spawn" takes a function, and leaves the module its name.
		if !startsUpper(name) && !slices.Contains(p.segments, alias) {
			w.bind(alias+ModuleSuffix, w.pathStep(p.value, n))
		}
	}
}

// rustTypeName is the last name of a type, behind any references and pointers.
func rustTypeName(n node) string {
	switch n.kind() {
	case "type_identifier", "primitive_type", "identifier":
		return n.text()
	case "generic_type":
		if name := rustTypeName(n.field("type")); !isRustPointer(name) {
			return name
		}
		return rustTypeName(n.field("type_arguments").lastChild())
	case "scoped_type_identifier", "scoped_identifier":
		return n.field("name").text()
	case "reference_type", "pointer_type", "dynamic_type":
		return rustTypeName(n.lastChild())
	}
	return ""
}

// isRustPointer reports whether a standard type is best seen as the value that it points to.
func isRustPointer(name string) bool {
	return name == "Box" || name == "Arc" || name == "Rc" || name == "Pin"
}

// typeOf returns a value of the type that n names.
func (w *rustWalker) typeOf(n node) ExprID {
	switch n.kind() {
	case "reference_type", "pointer_type", "dynamic_type", "abstract_type", "higher_ranked_trait_bound", "type_binding":
		return w.typeOf(n.lastChild())
	case "primitive_type", "unit_type":
		return w.builtin(n.text())
	case "never_type":
		return w.null()
	case "bounded_type":
		return w.anyOf(w.bounds(n))
	case "array_type":
		w.value(n.field("length"))
		return w.builtin("Vec", w.typeOf(n.field("element")))
	case "tuple_type":
		return w.tuple(w.types(n))
	case "function_type":
		var params []Param
		for _, t := range w.types(n.field("parameters")) {
			params = append(params, Param{Type: t})
		}
		return w.funcType(params, w.typeOf(n.field("return_type")))
	case "generic_type", "generic_type_with_turbofish":
		generic, args := w.typeName(n.field("type")), w.typeArguments(n)
		if isRustPointer(rustTypeName(n.field("type"))) && len(args) == 1 {
			return args[0]
		}
		return w.instance(generic, args...)
	case "type_identifier", "scoped_type_identifier", "identifier", "scoped_identifier":
		if n.text() == "Self" {
			return w.self
		}
		return w.instance(w.typeName(n))
	case "parameter":
		return w.typeOf(n.field("type"))
	}
	w.value(n)
	return 0
}

func (w *rustWalker) typeName(n node) ExprID {
	switch name := n.field("name"); {
	case name.exists():
		return w.selects(w.qualifier(n.field("path")), name.text(), name.line())
	case n.text() == "_":
		return 0
	}
	return w.useType(n.text(), n.line())
}

func (w *rustWalker) typeArguments(n node) []ExprID { return w.types(n.field("type_arguments")) }

func (w *rustWalker) types(list node) []ExprID {
	var types []ExprID
	for c := range list.children() {
		if c.kind() != "lifetime" {
			types = append(types, w.typeOf(c))
		}
	}
	return types
}
