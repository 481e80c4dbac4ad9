// Package graph takes a view of the index and a definition or a place in it. It gives what refers to that,
// what that refers to, and how certain each reference is.
package graph

import (
	"cmp"
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/base/classify"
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
func (s source) Defining(name string) []resolve.Entry   { return entries(s.View.Defining(name)) }
func (s source) Mentioning(word string) []resolve.Entry { return entries(s.View.Mentioning(word)) }
func (s source) Has(path string) bool                   { return s.File(path) != nil }
func (s source) Mentions(path, word string) bool        { return s.File(path).Mentions(word) }
func (source) Language(path string) *parse.Language     { return lang.Detect(path) }
func (source) Dialect(family string) *resolve.Dialect   { return lang.Dialect(family) }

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
			for _, use := range g.Uses(from, facts.Span{Start: 1, End: view.File(from).Lines}) {
				used[from][use.Target.Path] = used[from][use.Target.Path] || use.Certainty == resolve.Resolved
			}
		}
		return used[from][to]
	}
	return func(a, b string) bool {
		return lang.SharePackage(a, b) || slices.Contains(g.Imports(a), b) || slices.Contains(g.Imports(b), a) || uses(a, b) || uses(b, a)
	}
}

// Lookup finds the definitions of a name, production code first. The name may
// be qualified by its owner, package or path: "Cart.Total", "shop.Cart.Total", "Cart::total".
func (g *Graph) Lookup(name string) []resolve.Symbol {
	qualifiers := resolve.SplitName(strings.TrimSuffix(name, "()"))
	if len(qualifiers) == 0 {
		return nil
	}
	last := qualifiers[len(qualifiers)-1]
	qualifiers = qualifiers[:len(qualifiers)-1]
	found := g.resolver.Files.Definitions(last, nil, nil)
	if len(found) == 0 {
		found = g.resolver.Files.Definitions("#"+last, nil, nil)
	}
	found = slices.DeleteFunc(found, func(d resolve.Def) bool {
		return d.Get().Kind == facts.TestCase || !isSubsequence(qualifiers, fullScope(d))
	})
	found = resolve.Prefer(found, func(d resolve.Def) bool {
		return !d.Get().Is(facts.Embedded) && (d.Get().Kind != facts.Module || d.Get().Receiver == 0)
	})
	if len(qualifiers) > 0 {
		nearest := qualifiers[len(qualifiers)-1]
		found = resolve.Prefer(found, func(d resolve.Def) bool { return d.Get().Owner == nearest })
		found = resolve.Prefer(found, func(d resolve.Def) bool { return d.Get().Owner == "" })
	}
	// A class stands for the constructors and blocks that share its name.
	found = resolve.Prefer(found, func(d resolve.Def) bool { return d.Get().Kind != facts.Constructor || d.Get().Owner != last })
	found = slices.DeleteFunc(found, func(d resolve.Def) bool {
		return !d.File.Overloads && d.Get().Is(facts.Declaration) && !slices.Contains(withoutDeclarations(g.resolver.Calls.OverloadsOf(d)), d)
	})
	bodies := withoutDeclarations(found)
	found = slices.DeleteFunc(found, func(d resolve.Def) bool { return d.File.Prototypes && !slices.Contains(bodies, d) })
	slices.SortStableFunc(found, func(x, y resolve.Def) int { return cmp.Compare(g.remoteness(x), g.remoteness(y)) })
	return resolve.Symbols(found)
}

// remoteness is lowest for what a reader most likely means by a name.
func (g *Graph) remoteness(d resolve.Def) int {
	p := d.File.Path
	isAside := classify.Test(p) || d.File.InTest(d.Get().Line) || classify.Example(p) || classify.Fixture(p)
	return 8*convert.Bit(isAside) + 4*convert.Bit(g.view.File(p).Generated) + 2*convert.Bit(resolve.IsLocal(d)) + convert.Bit(d.HoldsValue())
}

// At finds the definitions whose name is on a line.
func (g *Graph) At(path string, line int) []resolve.Symbol {
	f := g.resolver.Files.File(path)
	if f == nil {
		return nil
	}
	var found []resolve.Def
	for i := range f.Definitions {
		if d := &f.Definitions[i]; d.Line == line && d.Kind != facts.TestCase {
			found = append(found, f.Def(i))
		}
	}
	return resolve.Symbols(found)
}

func fullScope(d resolve.Def) []string {
	return append(resolve.SplitName(d.File.Path), resolve.ScopeNames(d)...)
}

func isSubsequence(part, whole []string) bool {
	for _, name := range whole {
		if len(part) > 0 && part[0] == name {
			part = part[1:]
		}
	}
	return len(part) == 0
}
