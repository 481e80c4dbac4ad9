package javascript

import (
	"cmp"

	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/code/parse"
)

// specifier is the text of a string that names a module, or "".
func specifier(n parse.Node) string {
	if n.Kind() != "string" {
		return ""
	}
	return n.Child(0).Text()
}

// importName takes one name from a module and returns its value.
func (w *walker) importName(module, name string, local, at parse.Node, statement facts.Span) facts.ExprID {
	w.Imports(module, name, local.Text(), statement)
	shown := name
	if name == "default" {
		shown = cmp.Or(local.Text(), name)
	}
	return w.ReferImported(shown, at.Line(), w.Member(w.Module(module), name))
}

func (w *walker) importModule(module string, local parse.Node, statement facts.Span) {
	w.Imports(module, "", local.Text(), statement)
	w.Bind(local.Text(), w.ReferImported(local.Text(), local.Line(), w.Module(module)))
}

func (w *walker) importStatement(n parse.Node) {
	if clause := n.Find("import_require_clause"); clause.Exists() {
		w.importModule(specifier(clause.Field("source")), clause.Child(0), n.Span())
		return
	}
	module, clause := specifier(n.Field("source")), n.Find("import_clause")
	if !clause.Exists() {
		w.Imports(module, "", "", n.Span())
	}
	for c := range clause.Children() {
		switch c.Kind() {
		case "identifier":
			w.Bind(c.Text(), w.importName(module, "default", c, c, n.Span()))
		case "namespace_import":
			w.importModule(module, c.Child(0), n.Span())
		case "named_imports":
			for item := range c.Children() {
				if name := item.Field("name"); parse.IsIdentifier(name.Text()) {
					local := item.Field("alias").Or(name)
					w.Bind(local.Text(), w.importName(module, name.Text(), local, name, n.Span()))
				}
			}
		}
	}
}

// requiredModule is the module that require("m") or await import("m") gives, or "".
func requiredModule(n parse.Node) string {
	if n.Kind() == "await_expression" {
		n = n.Child(0)
	}
	if callee := n.Field("function"); callee.Kind() != "import" && callee.Text() != "require" {
		return ""
	}
	return specifier(n.Field("arguments").Child(0))
}

// require reads a variable that only names a module or its members as an import.
func (w *walker) require(whole, target, value parse.Node) bool {
	module := requiredModule(value)
	switch member := value.Field("property"); {
	case target.Kind() == "identifier" && module != "":
		w.importModule(module, target, whole.Span())
	case target.Kind() == "identifier" && lazyModule(value) != "":
		w.Bind(target.Text(), w.importName(lazyModule(value), "default", target, target, whole.Span()))
	case target.Kind() == "identifier" && requiredModule(value.Field("object")) != "":
		w.Bind(target.Text(), w.importName(requiredModule(value.Field("object")), member.Text(), target, member, whole.Span()))
	case target.Kind() == "object_pattern" && module != "":
		for item := range target.Children() {
			name, local := item.Field("key").Or(item), item.Field("value").Or(item)
			if parse.IsIdentifier(name.Text()) && parse.IsIdentifier(local.Text()) {
				w.Bind(local.Text(), w.importName(module, name.Text(), local, name, whole.Span()))
			} else {
				w.pattern(item, w.Module(module), w.declareLocal)
			}
		}
	default:
		return false
	}
	return true
}

func (w *walker) exportStatement(n parse.Node) {
	w.decorators(n)
	switch declaration, value := n.Field("declaration"), n.Field("value"); {
	case declaration.Exists():
		w.exportDeclaration(n, declaration)
	case value.Exists():
		if inner := wrappedComponent(value); inner != "" {
			w.Export("default", w.Free(inner))
		}
		w.Export("default", w.exportedValue(n, "default", value))
	case n.Has("="):
		w.Export(facts.WholeModule, w.exportedValue(n, "exports", n.Child(0)))
	default:
		w.exportNames(n)
	}
}

func (w *walker) exportDeclaration(whole, n parse.Node) {
	first, bindings := len(w.Facts.Definitions), len(w.Facts.Bindings)
	w.declaration(whole, n)
	for i := first; i < len(w.Facts.Definitions); i++ {
		switch d := w.Definition(i); {
		case !d.Exported || d.Parent != w.Parent || d.Owner != "":
		case whole.Has("default"):
			w.Export("default", w.Def(i))
		default:
			w.Export(d.Name, w.Def(i))
		}
	}
	for _, binding := range w.Facts.Bindings[bindings:] {
		w.Export(binding.Name, binding.Value)
	}
}

// exportedValue walks what a file exports. A function, class or object that has
// no name of its own is defined under fallback.
func (w *walker) exportedValue(whole parse.Node, fallback string, n parse.Node) facts.ExprID {
	outline := func(kind facts.Kind, body parse.Node) facts.Definition {
		d := w.outline(kind, whole, n.Field("name"), body)
		d.Name, d.Exported = cmp.Or(d.Name, fallback), true
		return d
	}
	switch {
	case isFunction(n):
		return w.Def(w.defineFunction(outline(facts.Function, n.Field("body")), n, 0))
	case n.Kind() == "class":
		return w.Def(w.class(outline(facts.Class, n.Field("body")), n))
	case n.Kind() == "identifier" && !w.IsLocal(n.Text()):
		w.markExported(n.Text())
	}
	return w.value(n)
}

// markExported notes that a definition above is exported.
func (w *walker) markExported(name string) {
	for i := range w.Facts.Definitions {
		if d := w.Definition(i); d.Parent < 0 && d.Name == name && d.Owner == "" {
			d.Exported = true
		}
	}
}

func (w *walker) exportNames(n parse.Node) {
	module := specifier(n.Field("source"))
	if alias := n.Find("namespace_export").Child(0); parse.IsIdentifier(alias.Text()) {
		w.Imports(module, "", alias.Text(), n.Span())
		w.Export(alias.Text(), w.Module(module))
	} else if n.Has("*") {
		w.Imports(module, facts.Wildcard, "", n.Span())
		w.Export(facts.Wildcard, w.Module(module))
	}
	for item := range n.Find("export_clause").Children() {
		name := item.Field("name")
		switch public := item.Field("alias").Or(name); {
		case !parse.IsIdentifier(name.Text()) || !parse.IsIdentifier(public.Text()):
		case module != "":
			w.Export(public.Text(), w.importName(module, name.Text(), public, name, n.Span()))
		default:
			w.markExported(name.Text())
			w.Export(public.Text(), w.ReferImported(name.Text(), name.Line(), w.Free(name.Text())))
		}
	}
}

// commonJSExport reads an assignment to module.exports or one of its members.
func (w *walker) commonJSExport(whole, left, right parse.Node) (facts.ExprID, bool) {
	isExports := func(n parse.Node) bool {
		return n.Text() == "module.exports" || n.Text() == "exports" && !w.IsLocal("exports")
	}
	name := facts.WholeModule
	if !isExports(left) {
		if left.Kind() != "member_expression" || !isExports(left.Field("object")) {
			return 0, false
		}
		name = left.Field("property").Text()
	}
	var value facts.ExprID
	switch {
	case name == facts.WholeModule:
		for item := range right.Children() {
			if right.Kind() == "object" {
				w.markExported(item.Field("value").Or(item).Text())
			}
		}
		value = w.exportedValue(whole, "exports", right)
	case isFunction(right):
		d := w.outline(facts.Function, whole, left.Field("property"), right.Field("body"))
		d.Exported = true
		value = w.Def(w.defineFunction(d, right, 0))
	default:
		value = w.exportedValue(whole, name, right)
	}
	w.Facts.Exports = append(w.Facts.Exports, facts.Binding{Name: name, Value: value, Within: -1})
	return value, true
}
