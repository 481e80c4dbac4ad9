package graph

import (
	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/code/resolve"
)

// Unbound reports whether there is evidence that a reference names nothing: an
// import that its module lacks or whose module is gone, a member that a fully
// known type lacks, or a name that nothing binds. The language's own globals
// are not all known, so ask only about names that the project used to define.
func (g *Graph) Unbound(path string, refIndex int) bool {
	f, r := g.resolver.Files.Reference(path, refIndex)
	return r != nil && f.Layout.Unbound(f, r, g.namesNothing(f, r))
}

func (g *Graph) namesNothing(f *resolve.File, r *facts.Reference) bool {
	found, e := g.resolver.Eval.Named(f.At(r.Target)), &f.Exprs[r.Target]
	switch {
	case !found.Missing():
		return false
	case found.Has(resolve.UnboundKind):
		return !f.Partial && !g.resolver.Files.HiddenBySyntaxErrors(f.Family, r.Name)
	case e.Op != facts.OpMember:
		return true
	case f.Structural:
		return !g.resolver.Files.HiddenBySyntaxErrors(f.Family, r.Name)
	}
	// The receiver may be of a subtype that has the member.
	for _, receiver := range g.resolver.Eval.Read(f.At(e.A)) {
		for _, d := range g.resolver.Files.Definitions(r.Name, f.Family, nil) {
			if receiver.Kind == resolve.InstanceKind && !receiver.Super && !f.Overloads && g.resolver.Hierarchy.InSubtype(d, receiver.Def) {
				return false
			}
		}
	}
	return true
}

// Receiver gives the file that defines what a member is selected from: where
// the member would belong, if it is missing.
func (g *Graph) Receiver(path string, refIndex int) (string, bool) {
	f, r := g.resolver.Files.Reference(path, refIndex)
	if r == nil || f.Exprs[r.Target].Op != facts.OpMember {
		return "", false
	}
	for _, receiver := range g.resolver.Eval.Read(f.At(f.Exprs[r.Target].A)) {
		if home := receiver.Def.File; home != nil && !home.IsPrelude {
			return home.Path, true
		}
	}
	return "", false
}
