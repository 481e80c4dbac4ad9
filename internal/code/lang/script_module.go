package lang

import "cmp"

// specifier is the text of a string that names a module, or "".
func specifier(n node) string {
	if n.kind() != "string" {
		return ""
	}
	return n.child(0).text()
}

// importName takes one name from a module and returns its value.
func (w *scriptWalker) importName(module, name string, local, at node, statement Span) ExprID {
	w.imports(module, name, local.text(), statement)
	shown := name
	if name == "default" {
		shown = cmp.Or(local.text(), name)
	}
	return w.referImported(shown, at.line(), w.member(w.module(module), name))
}

func (w *scriptWalker) importModule(module string, local node, statement Span) {
	w.imports(module, "", local.text(), statement)
	w.bind(local.text(), w.referImported(local.text(), local.line(), w.module(module)))
}

func (w *scriptWalker) importStatement(n node) {
	if clause := n.find("import_require_clause"); clause.exists() {
		w.importModule(specifier(clause.field("source")), clause.child(0), n.span())
		return
	}
	module, clause := specifier(n.field("source")), n.find("import_clause")
	if !clause.exists() {
		w.imports(module, "", "", n.span())
	}
	for c := range clause.children() {
		switch c.kind() {
		case "identifier":
			w.bind(c.text(), w.importName(module, "default", c, c, n.span()))
		case "namespace_import":
			w.importModule(module, c.child(0), n.span())
		case "named_imports":
			for item := range c.children() {
				if name := item.field("name"); isIdentifier(name.text()) {
					local := item.field("alias").or(name)
					w.bind(local.text(), w.importName(module, name.text(), local, name, n.span()))
				}
			}
		}
	}
}

// requiredModule is the module that require("m") or await import("m") gives, or "".
func requiredModule(n node) string {
	if n.kind() == "await_expression" {
		n = n.child(0)
	}
	if callee := n.field("function"); callee.kind() != "import" && callee.text() != "require" {
		return ""
	}
	return specifier(n.field("arguments").child(0))
}

// require reads a variable that only names a module or its members as an import.
func (w *scriptWalker) require(whole, target, value node) bool {
	module := requiredModule(value)
	switch member := value.field("property"); {
	case target.kind() == "identifier" && module != "":
		w.importModule(module, target, whole.span())
	case target.kind() == "identifier" && requiredModule(value.field("object")) != "":
		w.bind(target.text(), w.importName(requiredModule(value.field("object")), member.text(), target, member, whole.span()))
	case target.kind() == "object_pattern" && module != "":
		for item := range target.children() {
			name, local := item.field("key").or(item), item.field("value").or(item)
			if isIdentifier(name.text()) && isIdentifier(local.text()) {
				w.bind(local.text(), w.importName(module, name.text(), local, name, whole.span()))
			} else {
				w.pattern(item, w.module(module), w.declareLocal)
			}
		}
	default:
		return false
	}
	return true
}

func (w *scriptWalker) exportStatement(n node) {
	for c := range n.children() {
		if c.kind() == "decorator" {
			w.value(c)
		}
	}
	switch declaration, value := n.field("declaration"), n.field("value"); {
	case declaration.exists():
		w.exportDeclaration(n, declaration)
	case value.exists():
		w.export("default", w.exportedValue(n, "default", value))
	case n.has("="):
		w.export(WholeModule, w.exportedValue(n, "exports", n.child(0)))
	default:
		w.exportNames(n)
	}
}

func (w *scriptWalker) exportDeclaration(whole, n node) {
	first, bindings := len(w.facts.Definitions), len(w.facts.Bindings)
	w.declaration(whole, n)
	for i := first; i < len(w.facts.Definitions); i++ {
		if d := w.definition(i); d.Exported && d.Parent == w.parent && d.Owner == "" {
			if whole.has("default") {
				w.export("default", w.def(i))
			} else {
				w.export(d.Name, w.def(i))
			}
		}
	}
	for _, binding := range w.facts.Bindings[bindings:] {
		w.export(binding.Name, binding.Value)
	}
}

// exportedValue walks what a file exports. A function, class or object that has
// no name of its own is defined under fallback.
func (w *scriptWalker) exportedValue(whole node, fallback string, n node) ExprID {
	outline := func(kind Kind, body node) Definition {
		d := w.outline(kind, whole, n.field("name"), body)
		d.Name, d.Exported = cmp.Or(d.Name, fallback), true
		return d
	}
	switch {
	case isScriptFunction(n):
		return w.def(w.defineFunction(outline(Function, n.field("body")), n, 0))
	case n.kind() == "class":
		return w.def(w.class(outline(Class, n.field("body")), n))
	case n.kind() == "identifier" && !w.isLocal(n.text()):
		w.markExported(n.text())
	}
	return w.value(n)
}

// markExported notes that a definition above is exported.
func (w *scriptWalker) markExported(name string) {
	for i := range w.facts.Definitions {
		if d := w.definition(i); d.Parent < 0 && d.Name == name && d.Owner == "" {
			d.Exported = true
		}
	}
}

func (w *scriptWalker) exportNames(n node) {
	module := specifier(n.field("source"))
	if alias := n.find("namespace_export").child(0); isIdentifier(alias.text()) {
		w.imports(module, "", alias.text(), n.span())
		w.export(alias.text(), w.module(module))
	} else if n.has("*") {
		w.imports(module, Wildcard, "", n.span())
		w.export(Wildcard, w.module(module))
	}
	for item := range n.find("export_clause").children() {
		name := item.field("name")
		switch public := item.field("alias").or(name); {
		case !isIdentifier(name.text()) || !isIdentifier(public.text()):
		case module != "":
			w.export(public.text(), w.importName(module, name.text(), public, name, n.span()))
		default:
			w.markExported(name.text())
			w.export(public.text(), w.referImported(name.text(), name.line(), w.free(name.text())))
		}
	}
}

// commonJSExport reads an assignment to module.exports or one of its members.
func (w *scriptWalker) commonJSExport(whole, left, right node) (ExprID, bool) {
	isExports := func(n node) bool {
		return n.text() == "module.exports" || n.text() == "exports" && !w.isLocal("exports")
	}
	name := WholeModule
	if !isExports(left) {
		if left.kind() != "member_expression" || !isExports(left.field("object")) {
			return 0, false
		}
		name = left.field("property").text()
	}
	var value ExprID
	switch {
	case name == WholeModule:
		for item := range right.children() {
			if right.kind() == "object" {
				w.markExported(item.field("value").or(item).text())
			}
		}
		value = w.exportedValue(whole, "exports", right)
	case isScriptFunction(right):
		d := w.outline(Function, whole, left.field("property"), right.field("body"))
		d.Exported = true
		value = w.def(w.defineFunction(d, right, 0))
	default:
		value = w.exportedValue(whole, name, right)
	}
	w.facts.Exports = append(w.facts.Exports, Binding{Name: name, Value: value, Within: -1})
	return value, true
}
