package graph

import (
	"cmp"
	"slices"

	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/code/resolve"
)

// Kind is how a reference reaches a definition.
type Kind string

// The kinds of reference.
const (
	KindCall     Kind = "call"
	KindUse      Kind = "use"
	KindImport   Kind = "import"
	KindDispatch Kind = "dispatch" // through an interface or a base that the definition implements
)

// Reference is one place that refers to a definition.
type Reference struct {
	Path      string
	Line      int
	Index     int // into the file's references, or -1 in text that is not parsed
	Kind      Kind
	Certainty resolve.Certainty
}

// References lists all that refers to s: resolved before possible, production
// code before tests, and then the likelier first.
func (g *Graph) References(s resolve.Symbol) []Reference {
	d, ok := g.resolver.Files.Def(s)
	if !ok || d.Get().Kind == facts.TestCase {
		return nil
	}
	q := search{Resolver: g.resolver, target: d, seen: map[site]bool{}, queued: map[string]bool{}}
	q.run()
	q.inText(g.view)
	slices.SortFunc(q.found, func(x, y hit) int {
		return cmp.Or(
			cmp.Compare(y.Certainty, x.Certainty), convert.Bit(x.test)-convert.Bit(y.test), cmp.Compare(y.likelihood, x.likelihood),
			convert.Bit(x.Kind == KindDispatch)-convert.Bit(y.Kind == KindDispatch),
			cmp.Compare(x.Path, y.Path), cmp.Compare(x.Line, y.Line), cmp.Compare(x.Index, y.Index),
		)
	})
	return convert.All(q.found, func(h hit) Reference { return h.Reference })
}

// search finds the references to one definition, under each name that it goes by.
type search struct {
	*resolve.Resolver
	target resolve.Def
	queue  []resolve.SearchTerm
	queued map[string]bool
	seen   map[site]bool
	found  []hit
}

type site struct {
	file  *resolve.File
	index int
}

type hit struct {
	Reference
	test       bool
	likelihood int
}

func (q *search) follow(term resolve.SearchTerm) {
	if key := term.Name + " " + term.Word; !q.queued[key] {
		q.queued[key] = true
		q.queue = append(q.queue, term)
	}
}

func (q *search) run() {
	name := q.target.Get().Name
	if q.target.Get().Kind != facts.Constructor || name != q.target.Get().Owner {
		q.follow(resolve.SearchTerm{Name: name, Word: name, Of: q.target})
	}
	for _, other := range q.target.File.Layout.OtherNames(q.target) {
		q.follow(other)
	}
	if q.target.Get().Kind == facts.Constructor {
		q.Hierarchy.AnyTypeWith(q.target, func(class resolve.Def) bool {
			if q.Hierarchy.Inherits(class, q.target) {
				q.follow(resolve.SearchTerm{Name: class.Get().Name, Word: class.Get().Name, Of: class})
			}
			return false
		})
	}
	for i := 0; i < len(q.queue); i++ {
		term := q.queue[i]
		q.scan(term.Of.File, term)
		for f := range q.Files.ReachingIn(term.Suffix, term.Word, term.Of) {
			if f != term.Of.File {
				q.scan(f, term)
			}
		}
	}
}

// scan considers a file's references that have the term's name, or another that the file gives it.
func (q *search) scan(f *resolve.File, term resolve.SearchTerm) {
	names, imports := []string{term.Name}, slices.Clip(f.ReferencesNamed(term.Name))
	for i := 0; term.Name == resolve.DefaultExport && i < len(f.References); i++ {
		if r := &f.References[i]; r.Use == facts.Imported && importsWhole(f, r) {
			imports = append(imports, i)
		}
	}
	for _, i := range imports {
		r := &f.References[i]
		if r.Use != facts.Imported || !slices.Contains(q.Eval.Named(f.At(r.Target)).Defs(), term.Of) {
			continue
		}
		names = append(names, r.Name)
		for _, imp := range f.Imports {
			if imp.Alias != "" && imp.Name == r.Name && imp.Span.Contains(r.Line) {
				if names = append(names, imp.Alias); !f.ExplicitExports {
					q.follow(resolve.SearchTerm{Name: imp.Alias, Word: imp.Alias, Of: term.Of})
				}
			}
		}
	}
	for _, name := range names {
		for _, i := range f.ReferencesNamed(name) {
			if !q.seen[site{f, i}] {
				q.seen[site{f, i}] = true
				q.consider(f, i)
			}
		}
	}
	for _, export := range f.Exports {
		q.followExport(f, export.Name, export.Value, names, term.Of)
	}
}

// importsWhole reports whether an import takes a module or its default export, under a name of its own choice.
func importsWhole(f *resolve.File, r *facts.Reference) bool {
	e := &f.Exprs[r.Target]
	return e.Op == facts.OpModule || e.Name == resolve.DefaultExport
}

// followExport looks for the definition under the name by which a file exports it.
func (q *search) followExport(f *resolve.File, name string, id facts.ExprID, names []string, of resolve.Def) {
	e := &f.Exprs[id]
	if e.Op == facts.OpRecord && (name == facts.WholeModule || name == resolve.DefaultExport) {
		for _, entry := range e.List {
			if key := f.Exprs[entry].Name; key != "" && key != resolve.DefaultExport {
				q.followExport(f, key, f.Exprs[entry].A, names, of)
			}
		}
	}
	if e.Op != facts.OpDef && !slices.Contains(names, e.Name) || !slices.Contains(q.Eval.Named(f.At(id)).Defs(), of) {
		return
	}
	if name != resolve.DefaultExport && name != facts.WholeModule {
		q.follow(resolve.SearchTerm{Name: name, Word: name, Of: of})
		return
	}
	for _, word := range f.Layout.ImportWords(f) {
		q.follow(resolve.SearchTerm{Name: resolve.DefaultExport, Word: word, Of: of})
	}
}
