package scala

import (
	"cmp"
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/code/parse"
)

// namespace walks a package's clause or its object. Each of several clauses opens its package to the file.
func (w *walker) namespace(n parse.Node) {
	name, body := n.Field("name"), n.Field("body")
	if body.Exists() || n.Is("package_object") {
		d := n.Outline(facts.Module, name, body)
		d.Exported = true
		w.bases(n)
		w.InContainer(w.Define(d), func() { body.Walk(w.value) })
		return
	}
	if w.Facts.Package != "" {
		w.bind(facts.Wildcard, w.Module(w.Facts.Package))
		w.Facts.Package += "."
	}
	w.Facts.Package += strings.ReplaceAll(name.Text(), "`", "")
}

// bind holds for the whole class, even where the import is inside a method, so that it brings every overload.
func (w *walker) bind(name string, value facts.ExprID) {
	w.Facts.Bindings = append(w.Facts.Bindings, facts.Binding{Name: name, Value: value, Within: w.Container})
}

// imports walks each of the paths that commas part.
func (w *walker) imports(n parse.Node) {
	if n.Is("export_declaration") && w.Container >= 0 {
		w.Definition(w.Container).Flags |= facts.Open
	}
	var path []parse.Node
	for part := range n.Children() {
		if part.Next().Is(".") {
			path = append(path, part)
			continue
		}
		selectors := []parse.Node{part}
		if part.Is("namespace_selectors") {
			selectors = part.List()
		}
		module, from := w.importSource(path)
		for _, selector := range selectors {
			w.importOne(module, from, selector)
		}
		path = nil
	}
}

// importSource is the package, object or value that a path names.
func (w *walker) importSource(path []parse.Node) (module string, from facts.ExprID) {
	if len(path) > 0 && path[0].Text() == "_root_" {
		path = path[1:]
	}
	isValue := len(path) > 0 && w.startsValue(path[0].Text())
	for i, part := range path {
		switch name := nameOf(part); {
		case isValue && i == 0:
			from = w.value(part)
		case isValue:
			from = w.Selects(from, name, part.Line())
		case parse.StartsUpper(name):
			w.ReferImported(name, part.Line(), w.Member(w.Module(module), name))
		}
		module = strings.TrimPrefix(module+"."+nameOf(part), ".")
	}
	if isValue && from != 0 {
		return module, w.Add(facts.Expr{Op: facts.OpModule, A: from})
	}
	if len(path) == 1 && w.Parent >= 0 { // a value that a base or another import brings, or else a package
		return module, w.Add(facts.Expr{Op: facts.OpModule, Name: module, A: w.Peek(func() facts.ExprID { return w.value(path[0]) })})
	}
	return module, w.Module(module)
}

// startsValue tells the name of an object or a variable from that of a package.
func (w *walker) startsValue(name string) bool {
	return parse.StartsUpper(name) || name == "this" || w.IsLocal(name) || w.Parent >= 0 && slices.ContainsFunc(w.Facts.Definitions, func(d facts.Definition) bool {
		return d.Name == name && (d.Kind == facts.Field || d.Is(facts.Singleton|facts.Property))
	})
}

func (w *walker) importOne(module string, from facts.ExprID, selector parse.Node) {
	if selector.Is("namespace_wildcard") {
		w.Imports(module, facts.Wildcard, "", selector.Span())
		w.bind(facts.Wildcard, from)
		return
	}
	name, alias := nameOf(selector.Field("name").Or(selector)), nameOf(selector.Field("alias"))
	if !parse.IsIdentifier(name) || module == "" {
		return
	}
	w.Imports(module, name, alias, selector.Span())
	w.bind(cmp.Or(alias, name), w.ReferImported(name, selector.Line(), w.Member(from, name)))
}
