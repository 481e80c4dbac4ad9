// Package graph takes a view of the index and a definition or a place in it. It gives what refers to that,
// what that refers to, and how certain each reference is.
package graph

import (
	"slices"

	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/code/index"
	"github.com/dossier/dossier/internal/code/lang"
	"github.com/dossier/dossier/internal/code/parse"
	"github.com/dossier/dossier/internal/code/resolve"
)

// Graph answers questions about one view. It is not safe for concurrent use.
type Graph struct {
	view     *index.View
	resolver *resolve.Resolver
}

// New reads nothing yet.
func New(view *index.View) *Graph { return &Graph{view, resolve.New(source{view})} }

// Focus is [resolve.Files.Focus].
func (g *Graph) Focus(paths []string) { g.resolver.Files.Focus(paths) }

// Crowded is [resolve.Files.Crowded].
func (g *Graph) Crowded() []string { return g.resolver.Files.Crowded() }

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

// source shows a view to the resolver, which the languages import and so cannot know the index.
type source struct{ *index.View }

func entries(files []*index.File) []resolve.Entry {
	return convert.All(files, func(file *index.File) resolve.Entry { return resolve.Entry{Path: file.Path, Language: file.Language} })
}

func (s source) Files() []resolve.Entry                 { return entries(s.View.Files()) }
func (s source) MayDefine(name string) []resolve.Entry  { return entries(s.View.MayDefine(name)) }
func (s source) Mentioning(word string) []resolve.Entry { return entries(s.View.Mentioning(word)) }
func (s source) Has(path string) bool                   { return s.File(path) != nil }
func (s source) Mentions(path, word string) bool        { return s.File(path).Mentions(word) }
func (s source) MayExtend(path, base string) bool       { return s.File(path).MayExtend(base) }
func (s source) Language(path string) *parse.Language   { return s.View.Language(path) }
func (source) Dialect(family string) *resolve.Dialect   { return lang.Dialect(family) }

func (s source) Load(files []resolve.Entry) {
	s.View.Load(convert.All(files, func(entry resolve.Entry) *index.File { return s.File(entry.Path) }))
}

func (s source) Skipped() []resolve.Entry {
	return convert.All(s.View.Skipped(), func(skip index.Skip) resolve.Entry {
		return resolve.Entry{Path: skip.Path, Language: lang.Detect(skip.Path)}
	})
}

// Joined tells whether either of two files imports the other, uses it through
// a re-export, or shares a package with it and so needs no import.
func Joined(view *index.View) func(a, b string) bool {
	g := New(view)
	used := map[string]map[string]bool{}
	uses := func(from, to string) bool {
		if used[from] == nil && view.Facts(from) != nil && view.Facts(to) != nil {
			used[from] = map[string]bool{}
			for _, use := range g.Targets(from, nil) {
				used[from][use.Path] = true
			}
		}
		return used[from][to]
	}
	return func(a, b string) bool {
		return lang.SharePackage(a, b) || slices.Contains(g.Imports(a), b) || slices.Contains(g.Imports(b), a) || uses(a, b) || uses(b, a)
	}
}
