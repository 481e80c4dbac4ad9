// Package graph resolves references. It works at query time from the facts of
// single files, reading only those that a question needs, and stores nothing.
//
// One evaluator serves every language. A language adds a dialect: a few rules,
// and a layout that knows how its ecosystem finds modules.
package graph

import (
	"cmp"
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/code/index"
	"github.com/dossier/dossier/internal/code/lang"
)

// Graph answers questions about one view. It is not safe for concurrent use.
type Graph struct {
	view     *index.View
	files    map[string]*file
	families map[string]*family
	defining map[string][]*index.File
	evaluator
	hierarchy
}

// New reads nothing yet.
func New(view *index.View) *Graph {
	return &Graph{
		view: view, files: map[string]*file{}, families: map[string]*family{}, defining: map[string][]*index.File{},
		evaluator: newEvaluator(), hierarchy: newHierarchy(),
	}
}

// Symbol is a definition, by its index in the facts of a file.
type Symbol struct {
	Path  string
	Index int
}

// Definition returns nil if the view has no such symbol.
func (g *Graph) Definition(s Symbol) *lang.Definition {
	if d, ok := g.def(s); ok {
		return d.get()
	}
	return nil
}

func (g *Graph) def(s Symbol) (def, bool) {
	f := g.file(s.Path)
	return def{f, s.Index}, f != nil && s.Index >= 0 && s.Index < len(f.Definitions)
}

// Imports lists the project's files that a file imports, in order.
func (g *Graph) Imports(path string) []string {
	f := g.file(path)
	if f == nil {
		return nil
	}
	var paths []string
	for _, imp := range f.Imports {
		paths = append(paths, f.layout.imported(f, imp)...)
	}
	slices.Sort(paths)
	return slices.DeleteFunc(slices.Compact(paths), func(p string) bool { return p == path })
}

// filesDefining lists the files that define name, without reading them.
func (g *Graph) filesDefining(name string) []*index.File {
	files, ok := g.defining[name]
	if !ok {
		files = g.view.Defining(name)
		g.defining[name] = files
	}
	return files
}

// definitions lists those of a name in a family's files, or in all if it is
// nil. Only files whose paths pass the test, which may be nil, are read.
func (g *Graph) definitions(name string, in *family, within func(path string) bool) []def {
	var found []def
	for _, entry := range g.filesDefining(name) {
		if entry.Language == nil || in != nil && entry.Language.Family != in.name || within != nil && !within(entry.Path) {
			continue
		}
		if f := g.file(entry.Path); f != nil {
			found = append(found, f.named(name)...)
		}
	}
	return found
}

// filesMentioning lists the files that may hold a name, or the name of a file such as "cart-item.spec".
func (g *Graph) filesMentioning(name string) []*index.File {
	longest := ""
	for word := range strings.FieldsFuncSeq(name, func(r rune) bool { return strings.ContainsRune("-. @[]()+", r) }) {
		if len(word) > len(longest) {
			longest = word
		}
	}
	return g.view.Mentioning(cmp.Or(longest, name))
}

func symbols(defs []def) []Symbol {
	var list []Symbol
	for _, d := range defs {
		if !d.file.isPrelude && !slices.Contains(list, d.symbol()) {
			list = append(list, d.symbol())
		}
	}
	return list
}
