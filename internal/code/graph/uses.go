package graph

import (
	"slices"
	"sort"

	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/code/resolve"
)

// Use is a reference, seen from the code that makes it.
type Use struct {
	Line      int
	Index     int // into the file's references
	Call      bool
	Target    resolve.Symbol
	Certainty resolve.Certainty
}

// maxGuesses is how many definitions may have a name for each to be a possible target.
const maxGuesses = 3

// Uses lists what the lines of a file refer to inside the project, in source order.
func (g *Graph) Uses(path string, lines facts.Span) []Use {
	f := g.resolver.Files.File(path)
	if f == nil {
		return nil
	}
	var uses []Use
	first := sort.Search(len(f.References), func(i int) bool { return f.References[i].Line >= lines.Start })
	for i := first; i < len(f.References) && f.References[i].Line <= lines.End; i++ {
		r := &f.References[i]
		m, certainty := g.resolver.Resolve(f, r), resolve.Resolved
		if len(m.Targets) == 0 && m.Open {
			m.Targets, certainty = g.guesses(f, r), resolve.Possible
		} else if m.Ambiguous {
			certainty = resolve.Possible
		}
		for _, target := range resolve.Symbols(withoutDeclarations(m.Targets)) {
			if !definesItself(f, r, target) {
				uses = append(uses, Use{r.Line, i, r.Use == facts.Call, target, certainty})
			}
		}
	}
	return uses
}

func definesItself(f *resolve.File, r *facts.Reference, target resolve.Symbol) bool {
	return target.Path == f.Path && f.Definitions[target.Index].Line == r.Line && r.Use != facts.Call
}

// Targets lists what a file surely refers to, once for each reference. If names is not nil, it looks only at those.
func (g *Graph) Targets(path string, names map[string]bool) (targets []resolve.Symbol) {
	f := g.resolver.Files.File(path)
	for i := 0; f != nil && i < len(f.References); i++ {
		r := &f.References[i]
		if names != nil && !names[r.Name] {
			continue
		}
		if m := g.resolver.Resolve(f, r); !m.Ambiguous {
			targets = append(targets, slices.DeleteFunc(resolve.Symbols(withoutDeclarations(m.Targets)), func(target resolve.Symbol) bool {
				return definesItself(f, r, target)
			})...)
		}
	}
	return targets
}

// withoutDeclarations leaves out the prototypes and overload signatures of a function whose body is listed.
func withoutDeclarations(defs []resolve.Def) []resolve.Def {
	return slices.DeleteFunc(slices.Clone(defs), func(d resolve.Def) bool {
		return d.Get().Is(facts.Declaration) && slices.ContainsFunc(defs, func(body resolve.Def) bool {
			return !body.Get().Is(facts.Declaration) && body.Get().Kind.Callable() && body.Get().Qualified() == d.Get().Qualified()
		})
	})
}

// guesses lists the few definitions that a reference could name, or none if there are many.
func (g *Graph) guesses(f *resolve.File, r *facts.Reference) []resolve.Def {
	// What a library hands back is rarely the project's, so only a telling name is worth a guess.
	if g.resolver.Eval.Named(f.At(r.Target)).Has(resolve.ExternalKind) && !resolve.IsDistinctive(r.Name) || g.view.DefinedInOver(2*maxGuesses, r.Name) {
		return nil
	}
	found := slices.DeleteFunc(withoutDeclarations(g.resolver.Files.Definitions(r.Name, f.Family, nil)), func(d resolve.Def) bool {
		q, reach := search{Resolver: g.resolver, target: d}, d.File.Layout.Reach(d)
		return d.Get().Kind == facts.TestCase || !q.couldName(f, r) || reach != nil && !reach(f.Path)
	})
	if len(found) > maxGuesses {
		return nil
	}
	return found
}

// ReferencesIn lists the references in one file that are resolved to s and have its name.
func (g *Graph) ReferencesIn(path string, s resolve.Symbol) (references []Reference) {
	f := g.resolver.Files.File(path)
	d, ok := g.resolver.Files.Def(s)
	if f == nil || !ok {
		return nil
	}
	for _, i := range f.ReferencesNamed(d.Get().Name) {
		r := &f.References[i]
		if m := g.resolver.Resolve(f, r); !m.Ambiguous && slices.Contains(m.Targets, d) {
			references = append(references, Reference{path, r.Line, i, kindOf(r), resolve.Resolved})
		}
	}
	return references
}
