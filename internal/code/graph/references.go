package graph

import (
	"cmp"
	"path"
	"slices"

	"github.com/dossier/dossier/internal/base/classify"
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
	Index     int // into the file's Facts.References, or -1 in text that is not parsed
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
	references := make([]Reference, len(q.found))
	for i, h := range q.found {
		references[i] = h.Reference
	}
	return references
}

// search finds the references to one definition, under each name that it goes by.
type search struct {
	*resolve.Resolver
	target resolve.Def
	queue  []resolve.Lead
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

func (q *search) follow(l resolve.Lead) {
	if key := l.Name + " " + l.Word; !q.queued[key] {
		q.queued[key] = true
		q.queue = append(q.queue, l)
	}
}

func (q *search) run() {
	name := q.target.Get().Name
	if q.target.Get().Kind != facts.Constructor || name != q.target.Get().Owner {
		q.follow(resolve.Lead{Name: name, Word: name, Of: q.target})
	}
	if l, ok := q.target.File.Layout.(resolve.Overloading); ok {
		for _, other := range l.OtherLeads(q.target) {
			q.follow(other)
		}
	}
	if q.target.Get().Kind == facts.Constructor {
		q.Hierarchy.AnyCarrier(q.target, func(class resolve.Def) bool {
			if q.Hierarchy.Inherits(class, q.target) {
				q.follow(resolve.Lead{Name: class.Get().Name, Word: class.Get().Name, Of: class})
			}
			return false
		})
	}
	for i := 0; i < len(q.queue); i++ {
		l := q.queue[i]
		q.scan(l.Of.File, l)
		for f := range q.Files.ReachingIn(l.Suffix, l.Word, l.Of) {
			if f != l.Of.File {
				q.scan(f, l)
			}
		}
	}
}

// scan judges a file's references that have the lead's name, or another that the file gives it.
func (q *search) scan(f *resolve.File, l resolve.Lead) {
	names, imports := []string{l.Name}, slices.Clip(f.ReferencesNamed(l.Name))
	for i := 0; l.Name == resolve.DefaultExport && i < len(f.References); i++ {
		if r := &f.References[i]; r.Use == facts.Imported && importsWhole(f, r) {
			imports = append(imports, i)
		}
	}
	for _, i := range imports {
		r := &f.References[i]
		if r.Use != facts.Imported || !slices.Contains(q.Eval.Named(resolve.Thunk{File: f, ID: r.Target}).Defs(), l.Of) {
			continue
		}
		names = append(names, r.Name)
		for _, imp := range f.Imports {
			if imp.Alias != "" && imp.Name == r.Name && imp.Span.Contains(r.Line) {
				if names = append(names, imp.Alias); !f.ExplicitExports {
					q.follow(resolve.Lead{Name: imp.Alias, Word: imp.Alias, Of: l.Of})
				}
			}
		}
	}
	for _, name := range names {
		for _, i := range f.ReferencesNamed(name) {
			if !q.seen[site{f, i}] {
				q.seen[site{f, i}] = true
				q.judge(f, i)
			}
		}
	}
	for _, export := range f.Exports {
		q.followExport(f, export.Name, export.Value, names, l.Of)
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
	if e.Op != facts.OpDef && !slices.Contains(names, e.Name) || !slices.Contains(q.Eval.Named(resolve.Thunk{File: f, ID: id}).Defs(), of) {
		return
	}
	if name != resolve.DefaultExport && name != facts.WholeModule {
		q.follow(resolve.Lead{Name: name, Word: name, Of: of})
		return
	}
	// Those who import it need not name it, but they name its file or folder.
	q.follow(resolve.Lead{Name: resolve.DefaultExport, Word: classify.Stem(f.Path), Of: of})
	if classify.Stem(f.Path) == "index" {
		q.follow(resolve.Lead{Name: resolve.DefaultExport, Word: path.Base(f.Folder()), Of: of})
		q.follow(resolve.Lead{Name: resolve.DefaultExport, Word: "require", Of: of})
	}
}
