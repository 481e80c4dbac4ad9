package graph

import (
	"cmp"
	"iter"
	"path"
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/base/classify"
	"github.com/dossier/dossier/internal/code/index"
	"github.com/dossier/dossier/internal/code/lang"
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

// Certainty is how much is known of a reference.
type Certainty string

// The certainties.
const (
	Resolved Certainty = "resolved" // scopes, imports and types lead to the definition
	Possible Certainty = "possible" // the name matches, and nothing rules it out
)

// Reference is one place that refers to a definition.
type Reference struct {
	Path      string
	Line      int
	Index     int // into the file's Facts.References, or -1 in text that is not parsed
	Kind      Kind
	Certainty Certainty
}

// References lists all that refers to s: resolved before possible, production
// code before tests, and then the likelier first.
func (g *Graph) References(s Symbol) []Reference {
	d, ok := g.def(s)
	if !ok || d.get().Kind == lang.TestCase {
		return nil
	}
	q := search{Graph: g, target: d, seen: map[site]bool{}, queued: map[string]bool{}}
	q.run()
	q.inText()
	slices.SortFunc(q.found, func(x, y hit) int {
		return cmp.Or(
			cmp.Compare(y.Certainty, x.Certainty), compareBools(x.test, y.test), cmp.Compare(y.likelihood, x.likelihood),
			compareBools(x.Kind == KindDispatch, y.Kind == KindDispatch),
			cmp.Compare(x.Path, y.Path), cmp.Compare(x.Line, y.Line), cmp.Compare(x.Index, y.Index),
		)
	})
	references := make([]Reference, len(q.found))
	for i, h := range q.found {
		references[i] = h.Reference
	}
	return references
}

// compareBools puts false first.
func compareBools(x, y bool) int {
	switch {
	case x == y:
		return 0
	case y:
		return -1
	}
	return 1
}

// search finds the references to one definition, under each name that it goes by.
type search struct {
	*Graph
	target def
	queue  []lead
	queued map[string]bool
	seen   map[site]bool
	found  []hit
}

// lead is a name to look for, in the files that mention a word.
type lead struct {
	name, word string
	of         def    // the definition that has the name
	suffix     string // of the paths of the files that can use the name
}

type site struct {
	file  *file
	index int
}

type hit struct {
	Reference
	test       bool
	likelihood int
}

func (q *search) follow(l lead) {
	if key := l.name + " " + l.word; !q.queued[key] {
		q.queued[key] = true
		q.queue = append(q.queue, l)
	}
}

func (q *search) run() {
	name := q.target.get().Name
	if q.target.get().Kind != lang.Constructor || name != q.target.get().Owner {
		q.follow(lead{name: name, word: name, of: q.target})
	}
	if l, ok := q.target.file.layout.(overloading); ok {
		for _, other := range l.otherLeads(q.target) {
			q.follow(other)
		}
	}
	if q.target.get().Kind == lang.Constructor {
		q.anyCarrier(q.target, func(class def) bool {
			if q.inherits(class, q.target) {
				q.follow(lead{name: class.get().Name, word: class.get().Name, of: class})
			}
			return false
		})
	}
	for i := 0; i < len(q.queue); i++ {
		l := q.queue[i]
		q.scan(l.of.file, l)
		for f := range q.mentioningIn(l.suffix, l.word, l.of) {
			if f != l.of.file {
				q.scan(f, l)
			}
		}
	}
}

// mentioning gives the parsed files that hold a word and can refer to d.
func (g *Graph) mentioning(word string, d def) iter.Seq[*file] { return g.mentioningIn("", word, d) }

// mentioningIn is mentioning for the files whose paths have a suffix.
func (g *Graph) mentioningIn(suffix, word string, d def) iter.Seq[*file] {
	return func(yield func(*file) bool) {
		var entries []*index.File
		if isLocal(d) {
			entries = []*index.File{g.view.File(d.file.path)}
		} else {
			entries = g.filesMentioning(word)
		}
		reach := d.file.layout.reach(d)
		for _, entry := range entries {
			if entry == nil || entry.Language == nil || entry.Language.Family != d.file.name || !strings.HasSuffix(entry.Path, suffix) ||
				reach != nil && !reach(entry.Path) {
				continue
			}
			if f := g.file(entry.Path); f != nil && !yield(f) {
				return
			}
		}
	}
}

// isLocal reports whether a definition can only be named inside the function around it.
func isLocal(d def) bool {
	parent, ok := d.parent()
	return ok && !d.isMember() && !d.file.keysAreMembers && (parent.get().Kind.Callable() || parent.get().Kind == lang.TestCase)
}

// scan judges a file's references that have the lead's name, or another that the file gives it.
func (q *search) scan(f *file, l lead) {
	names, imports := []string{l.name}, slices.Clip(f.referencesNamed(l.name))
	for i := 0; l.name == defaultExport && i < len(f.References); i++ {
		if r := &f.References[i]; r.Use == lang.Imported && importsWhole(f, r) {
			imports = append(imports, i)
		}
	}
	for _, i := range imports {
		r := &f.References[i]
		if r.Use != lang.Imported || !slices.Contains(q.eval(thunk{file: f, id: r.Target}).defs(), l.of) {
			continue
		}
		names = append(names, r.Name)
		for _, imp := range f.Imports {
			if imp.Alias != "" && imp.Name == r.Name && imp.Span.Contains(r.Line) {
				if names = append(names, imp.Alias); !f.explicitExports {
					q.follow(lead{name: imp.Alias, word: imp.Alias, of: l.of})
				}
			}
		}
	}
	for _, name := range names {
		for _, i := range f.referencesNamed(name) {
			if !q.seen[site{f, i}] {
				q.seen[site{f, i}] = true
				q.judge(f, i)
			}
		}
	}
	for _, export := range f.Exports {
		q.followExport(f, export.Name, export.Value, names, l.of)
	}
}

const defaultExport = "default"

// importsWhole reports whether an import takes a module or its default export, under a name of its own choice.
func importsWhole(f *file, r *lang.Reference) bool {
	e := &f.Exprs[r.Target]
	return e.Op == lang.OpModule || e.Name == defaultExport
}

// followExport looks for the definition under the name by which a file exports it.
func (q *search) followExport(f *file, name string, id lang.ExprID, names []string, of def) {
	e := &f.Exprs[id]
	if e.Op == lang.OpRecord && (name == lang.WholeModule || name == defaultExport) {
		for _, entry := range e.List {
			if key := f.Exprs[entry].Name; key != "" && key != defaultExport {
				q.followExport(f, key, f.Exprs[entry].A, names, of)
			}
		}
	}
	if e.Op != lang.OpDef && !slices.Contains(names, e.Name) || !slices.Contains(q.eval(thunk{file: f, id: id}).defs(), of) {
		return
	}
	if name != defaultExport && name != lang.WholeModule {
		q.follow(lead{name: name, word: name, of: of})
		return
	}
	// Those who import it need not name it, but they name its file or folder.
	q.follow(lead{name: defaultExport, word: classify.Stem(f.path), of: of})
	if classify.Stem(f.path) == "index" {
		q.follow(lead{name: defaultExport, word: path.Base(f.folder()), of: of})
		q.follow(lead{name: defaultExport, word: "require", of: of})
	}
}
