package graph

import (
	"slices"
	"sort"

	"github.com/dossier/dossier/internal/code/lang"
)

// Use is a reference, seen from the code that makes it.
type Use struct {
	Line      int
	Index     int // into the file's Facts.References
	Call      bool
	Target    Symbol
	Certainty Certainty
}

// maxGuesses is how many definitions may have a name for each to be a possible target.
const maxGuesses = 3

// Uses lists what the lines of a file refer to inside the project, in source order.
func (g *Graph) Uses(path string, lines lang.Span) []Use {
	f := g.file(path)
	if f == nil {
		return nil
	}
	var uses []Use
	first := sort.Search(len(f.References), func(i int) bool { return f.References[i].Line >= lines.Start })
	for i := first; i < len(f.References) && f.References[i].Line <= lines.End; i++ {
		r := &f.References[i]
		m, certainty := g.meaningOf(f, r), Resolved
		if len(m.targets) == 0 && m.open {
			m.targets, certainty = g.guesses(f, r), Possible
		} else if m.ambiguous {
			certainty = Possible
		}
		for _, target := range symbols(withoutDeclarations(m.targets)) {
			if target.Path != path || f.Definitions[target.Index].Line != r.Line || r.Use == lang.Call {
				uses = append(uses, Use{r.Line, i, r.Use == lang.Call, target, certainty})
			}
		}
	}
	return uses
}

// withoutDeclarations leaves out the prototypes and overload signatures of a function whose body is listed.
func withoutDeclarations(defs []def) []def {
	return slices.DeleteFunc(slices.Clone(defs), func(d def) bool {
		return d.get().Is(lang.Declaration) && slices.ContainsFunc(defs, func(body def) bool {
			return !body.get().Is(lang.Declaration) && body.get().Kind.Callable() && body.get().Qualified() == d.get().Qualified()
		})
	})
}

// guesses lists the few definitions that a reference could name, or none if there are many.
func (g *Graph) guesses(f *file, r *lang.Reference) []def {
	if len(g.filesDefining(r.Name)) > 2*maxGuesses {
		return nil
	}
	// What a library hands back is rarely the project's, so only a telling name is worth a guess.
	if g.eval(thunk{file: f, id: r.Target}).has(externalKind) && !isDistinctive(r.Name) {
		return nil
	}
	found := slices.DeleteFunc(withoutDeclarations(g.definitions(r.Name, f.family, nil)), func(d def) bool {
		q, reach := search{Graph: g, target: d}, d.file.layout.reach(d)
		return d.get().Kind == lang.TestCase || !q.couldName(f, r) || reach != nil && !reach(f.path)
	})
	if len(found) > maxGuesses {
		return nil
	}
	return found
}

// reference returns nil if there is no such reference.
func (g *Graph) reference(path string, index int) (*file, *lang.Reference) {
	f := g.file(path)
	if f == nil || index < 0 || index >= len(f.References) {
		return nil, nil
	}
	return f, &f.References[index]
}

// Unbound reports whether there is evidence that a reference names nothing: an
// import that its module lacks or whose module is gone, a member that a fully
// known type lacks, or a name that nothing binds. The language's own globals
// are not all known, so ask only about names that the project used to define.
func (g *Graph) Unbound(path string, refIndex int) bool {
	f, r := g.reference(path, refIndex)
	if r == nil {
		return false
	}
	if l, ok := f.layout.(binding); ok {
		return l.unbound(f, r, g.namesNothing(f, r))
	}
	return g.namesNothing(f, r)
}

func (g *Graph) namesNothing(f *file, r *lang.Reference) bool {
	found, e := g.eval(thunk{file: f, id: r.Target}), &f.Exprs[r.Target]
	if doubter, ok := f.layout.(interface{ undeclared(name string) bool }); ok && len(found) == 1 && found[0].kind == externalKind {
		return found[0].name != "" && doubter.undeclared(found[0].name)
	}
	switch {
	case !found.missing():
		return false
	case found.has(unboundKind):
		return !f.Partial && !g.hiddenByErrors(f.family, r.Name)
	case e.Op != lang.OpMember:
		return true
	case f.structural:
		return !g.hiddenByErrors(f.family, r.Name)
	}
	// The receiver may be of a subtype that has the member.
	for _, receiver := range g.read(thunk{file: f, id: e.A}) {
		for _, d := range g.definitions(r.Name, f.family, nil) {
			if receiver.kind == instanceKind && !receiver.super && !f.overloads && g.anyCarrier(d, func(t def) bool { return g.descends(t, receiver.def) }) {
				return false
			}
		}
	}
	return true
}

// hiddenByErrors reports whether a file that was only partly understood may define the name.
func (g *Graph) hiddenByErrors(fam *family, name string) bool {
	for _, entry := range g.filesMentioning(name) {
		if entry.Language == nil || entry.Language.Family != fam.name || fam.explicitExports {
			continue
		}
		f := g.file(entry.Path)
		if f == nil || f.Partial && len(f.referencesNamed(name)) == 0 {
			return true
		}
	}
	return false
}
