// Package graph takes a view of the index and a definition or a place in it. It gives what refers to that,
// what that refers to, and how certain each reference is.
package graph

import (
	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/code/index"
	"github.com/dossier/dossier/internal/code/resolve"
)

// Graph answers questions about one view. It is not safe for concurrent use.
type Graph struct {
	view     *index.View
	resolver *resolve.Resolver
}

// New reads nothing yet.
func New(view *index.View) *Graph { return &Graph{view, resolve.New(source{view})} }

// Definition returns nil if the view has no such symbol.
func (g *Graph) Definition(s resolve.Symbol) *facts.Definition {
	if d, ok := g.resolver.Files.Def(s); ok {
		return d.Get()
	}
	return nil
}

// Imported lists the project's files that one of a file's imports leads to.
func (g *Graph) Imported(path string, imp facts.Import) []string {
	if f := g.resolver.Files.File(path); f != nil {
		return f.Layout.Imported(f, imp)
	}
	return nil
}

// Imports lists the project's files that a file imports, in order.
func (g *Graph) Imports(path string) []string { return g.resolver.Files.Imports(path) }
