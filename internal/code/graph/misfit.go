package graph

import (
	"slices"

	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/code/parse"
	"github.com/dossier/dossier/internal/code/resolve"
)

// Misfit returns "" if the arguments of the call at a reference can fit the
// parameters of target or one of its overloads. Otherwise it says what is
// wrong, as in "passes 2 arguments; it needs 3".
func (g *Graph) Misfit(path string, refIndex int, target resolve.Symbol) string {
	f, r := g.resolver.Files.Reference(path, refIndex)
	d, ok := g.resolver.Files.Def(target)
	if r == nil || !ok || r.Use != facts.Call {
		return ""
	}
	forms := g.resolver.Calls.OverloadsOf(d)
	if d.IsType() {
		forms = g.resolver.Members.Constructors(d.Instance()).Defs()
	}
	reason := ""
	for _, form := range slices.Backward(forms) {
		if reason = g.resolver.Calls.Misfit(f, r, form); reason == "" {
			break
		}
	}
	return reason
}

// MisfitAsWritten is [Graph.Misfit] for a function that is called with the
// parameters written in it, whatever its decorators or declared type.
func (g *Graph) MisfitAsWritten(path string, refIndex int, target resolve.Symbol) string {
	f, r := g.resolver.Files.Reference(path, refIndex)
	d, ok := g.resolver.Files.Def(target)
	if r == nil || !ok {
		return ""
	}
	return g.resolver.Calls.MisfitAsWritten(f, r, d)
}

// MayMeanLibrary reports whether a call that does not fit target may go to an overload that the language or a library has.
// One that was never seen to fit may do so whatever its name.
func (g *Graph) MayMeanLibrary(path string, refIndex int, target resolve.Symbol, fittedBefore bool) bool {
	f, r := g.resolver.Files.Reference(path, refIndex)
	d, ok := g.resolver.Files.Def(target)
	if r == nil || !ok || !f.OpenNamespaces || !f.Overloads || d.Get().Kind == facts.Constructor {
		return false
	}
	if !d.IsMember() && d.Get().Receiver == 0 && !d.Get().Is(facts.Extension) {
		return f.IsBare(r) && f.Language.Builtins.Has(parse.Globals, r.Name)
	}
	if fittedBefore && !f.Language.Builtins.Has(parse.StandardMember, r.Name) {
		return false
	}
	owner, owned := g.resolver.Hierarchy.Owner(d)
	return !owned || d.Get().Is(facts.Extension) || slices.ContainsFunc(g.resolver.Hierarchy.Ancestors(owner.Instance()), func(t *resolve.Value) bool {
		return t.Def.File.IsPrelude || slices.ContainsFunc(g.resolver.Hierarchy.Bases(t), func(base *resolve.Value) bool { return base.Concrete })
	})
}
