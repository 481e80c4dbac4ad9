package rust

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/code/parse"
)

// The marks on Rust's names and import specifiers.
const (
	// moduleSuffix ends the name under which a module is bound, since a function may have the plain one.
	moduleSuffix = "::"
	// macroSuffix ends the specifier that stands for a macro.
	macroSuffix = "!"
	// childPrefix starts the specifier of "mod name;". A path with an extension is from a path attribute.
	childPrefix = "./"
)

func (w *walker) modItem(n parse.Node) {
	name, body := n.Field("name").Text(), n.Field("body")
	if body.Exists() {
		index := w.Define(w.outline(n, facts.Module, body))
		w.Bind(name+moduleSuffix, w.Def(index))
		w.modules = append(w.modules, index)
		w.InContainer(index, func() { body.Each(w.item) })
		w.modules = w.modules[:len(w.modules)-1]
		return
	}
	folder := ""
	for _, index := range w.modules {
		folder = path.Join(folder, w.Definition(index).Name)
	}
	var files []string
	conventional, flags := true, facts.Submodule
	for _, attribute := range attributesAbove(n) {
		if marksTest(attribute) {
			flags |= facts.ForTests
		}
		if _, rest, ok := strings.Cut(strings.ReplaceAll(attribute.Text(), " ", ""), `path="`); ok {
			file, _, _ := strings.Cut(rest, `"`)
			files, conventional = append(files, file), conventional && attribute.Child(0).Text() != "path"
		}
	}
	if conventional {
		files = append(files, strings.TrimPrefix(name, "r#"))
	}
	for _, file := range files {
		specifier := childPrefix + path.Join(folder, file)
		w.Imports(specifier, "", "", n.Span())
		w.Facts.Imports[len(w.Facts.Imports)-1].Flags = flags
		w.Bind(name+moduleSuffix, w.Module(specifier))
	}
}

// enclosing is the module around this place, or the one so many levels above it.
func (w *walker) enclosing(levels int) facts.ExprID {
	if i := len(w.modules) - 1 - levels; i >= 0 {
		return w.Def(w.modules[i])
	}
	value := w.Module("self")
	for range levels - len(w.modules) {
		value = w.Member(value, "super")
	}
	return value
}

// pathHead is the value of a path's first segment, when others follow.
func (w *walker) pathHead(n parse.Node) facts.ExprID {
	switch name := n.Text(); {
	case name == "crate" || name == "$crate":
		return w.Module("crate")
	case name == "self":
		return w.enclosing(0)
	case name == "super":
		return w.enclosing(1)
	case name == "Self":
		return w.Derive(facts.OpMeta, w.Self)
	case name == "" || name[0] == '$':
		return 0
	case parse.StartsUpper(name):
		return w.UseType(name, n.Line())
	}
	if l, _ := w.Scope.Lookup(n.Text()+moduleSuffix, true); l != nil {
		return l.Value
	}
	return w.Free(n.Text() + moduleSuffix)
}

// pathStep is the value of a segment in the middle of a path.
func (w *walker) pathStep(of facts.ExprID, n parse.Node) facts.ExprID {
	switch name := n.Text(); {
	case name == "super":
		for levels := range w.modules {
			if of == w.enclosing(levels) {
				return w.enclosing(levels + 1)
			}
		}
		return w.Member(of, name)
	case parse.StartsUpper(name):
		return w.Selects(of, name, n.Line())
	}
	return w.Member(of, n.Text()+moduleSuffix)
}

// qualifier is the value of what stands before a path's last segment.
func (w *walker) qualifier(n parse.Node) facts.ExprID {
	switch n.Kind() {
	case "scoped_identifier", "scoped_type_identifier":
		if !n.Field("path").Exists() {
			return w.pathHead(n.Field("name"))
		}
		return w.pathStep(w.qualifier(n.Field("path")), n.Field("name"))
	case "generic_type", "generic_type_with_turbofish":
		return w.Apply(w.qualifier(n.Field("type")), w.typeArguments(n))
	case "bracketed_type":
		inner := n.Child(0)
		w.typeOf(inner.Field("alias"))
		return w.Derive(facts.OpMeta, w.typeOf(inner.Field("type").Or(inner)))
	}
	return w.pathHead(n)
}

// usePath is the part of a use tree that its branches share.
type usePath struct {
	value    facts.ExprID
	segments []string
	span     facts.Span
}

func (w *walker) extend(p usePath, n parse.Node) usePath {
	switch {
	case !n.Exists():
		return p
	case n.Kind() == "scoped_identifier":
		return w.extend(w.extend(p, n.Field("path")), n.Field("name"))
	case p.segments == nil:
		p.value = w.pathHead(n)
	default:
		p.value = w.pathStep(p.value, n)
	}
	p.segments = append(slices.Clip(p.segments), n.Text())
	return p
}

func (w *walker) useTree(n parse.Node, p usePath) {
	switch n.Kind() {
	case "use_list":
		for c := range n.Children() {
			w.useTree(c, p)
		}
	case "scoped_use_list":
		w.useTree(n.Field("list"), w.extend(p, n.Field("path")))
	case "use_wildcard":
		if p = w.extend(p, n.Child(0)); p.segments != nil {
			w.Imports(strings.Join(p.segments, "::"), facts.Wildcard, "", p.span)
			w.Bind(facts.Wildcard, p.value)
		}
	case "use_as_clause":
		w.useLeaf(n.Field("path"), n.Field("alias").Text(), p)
	default:
		w.useLeaf(n, "", p)
	}
}

func (w *walker) useLeaf(n parse.Node, alias string, p usePath) {
	if n.Kind() == "scoped_identifier" {
		p, n = w.extend(p, n.Field("path")), n.Field("name")
	}
	name, module := n.Text(), strings.Join(p.segments, "::")
	switch {
	case name == "self" && p.segments != nil:
		w.Imports(module, "", alias, p.span)
		if alias = cmp.Or(alias, p.segments[len(p.segments)-1]); !parse.StartsUpper(alias) {
			alias += moduleSuffix
		}
		if alias != module+moduleSuffix {
			w.Bind(alias, p.value)
		}
	case p.segments == nil:
		// Without an alias this only makes a crate or macro visible, as it is already.
		if w.Imports(name, "", alias, p.span); alias != "" && alias != name {
			w.Bind(alias+moduleSuffix, w.pathHead(n))
			w.Bind(alias, w.Free(name))
		}
	default:
		w.Imports(module, name, alias, p.span)
		alias = cmp.Or(alias, name)
		w.Bind(alias, w.ReferImported(name, n.Line(), w.Member(p.value, name)))
		// "use spawn::spawn" takes a function, and leaves the module its name.
		if !parse.StartsUpper(name) && !slices.Contains(p.segments, alias) {
			w.Bind(alias+moduleSuffix, w.pathStep(p.value, n))
		}
	}
}

// lastTypeName is the last name of a type, behind any references and pointers.
func lastTypeName(n parse.Node) string {
	switch n.Kind() {
	case "type_identifier", "primitive_type", "identifier":
		return n.Text()
	case "generic_type":
		if name := lastTypeName(n.Field("type")); !isPointer(name) {
			return name
		}
		return lastTypeName(n.Field("type_arguments").LastChild())
	case "scoped_type_identifier", "scoped_identifier":
		return n.Field("name").Text()
	case "reference_type", "pointer_type", "dynamic_type":
		return lastTypeName(n.LastChild())
	}
	return ""
}

// isPointer reports whether a standard type is best seen as the value that it points to.
func isPointer(name string) bool {
	return name == "Box" || name == "Arc" || name == "Rc" || name == "Pin"
}

// typeOf returns a value of the type that n names.
func (w *walker) typeOf(n parse.Node) facts.ExprID {
	switch n.Kind() {
	case "reference_type", "pointer_type", "dynamic_type", "abstract_type", "higher_ranked_trait_bound", "type_binding":
		return w.typeOf(n.LastChild())
	case "primitive_type", "unit_type":
		return w.Builtin(n.Text())
	case "never_type":
		return w.Null()
	case "bounded_type":
		return w.AnyOf(w.bounds(n))
	case "array_type":
		w.value(n.Field("length"))
		return w.Builtin("Vec", w.typeOf(n.Field("element")))
	case "tuple_type":
		return w.Tuple(w.types(n))
	case "function_type":
		params := convert.All(w.types(n.Field("parameters")), func(t facts.ExprID) facts.Param { return facts.Param{Type: t} })
		return w.FuncType(params, w.typeOf(n.Field("return_type")))
	case "generic_type", "generic_type_with_turbofish":
		generic, args := w.typeName(n.Field("type")), w.typeArguments(n)
		if isPointer(lastTypeName(n.Field("type"))) && len(args) == 1 {
			return args[0]
		}
		return w.Instance(generic, args...)
	case "type_identifier", "scoped_type_identifier", "identifier", "scoped_identifier":
		if n.Text() == "Self" {
			return w.Self
		}
		return w.Instance(w.typeName(n))
	case "parameter":
		return w.typeOf(n.Field("type"))
	}
	w.value(n)
	return 0
}

func (w *walker) typeName(n parse.Node) facts.ExprID {
	switch name := n.Field("name"); {
	case name.Exists():
		return w.Selects(w.qualifier(n.Field("path")), name.Text(), name.Line())
	case n.Text() == "_":
		return 0
	}
	return w.UseType(n.Text(), n.Line())
}

func (w *walker) typeArguments(n parse.Node) []facts.ExprID {
	return w.types(n.Field("type_arguments"))
}

func (w *walker) types(list parse.Node) []facts.ExprID { return list.MapExcept("lifetime", w.typeOf) }
