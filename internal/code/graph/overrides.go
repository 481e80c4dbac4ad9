package graph

import (
	"slices"

	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/code/resolve"
)

// Overridden lists the methods of interfaces and bases that s implements, nearest first.
func (g *Graph) Overridden(s resolve.Symbol) []resolve.Symbol {
	d, ok := g.resolver.Files.Def(s)
	if !ok || !canOverride(d) {
		return nil
	}
	if !d.File.Structural {
		return resolve.Symbols(g.resolver.Hierarchy.OverriddenByName(d))
	}
	return resolve.Symbols(slices.DeleteFunc(g.resolver.Files.Definitions(d.Get().Name, d.File.Family, nil), func(base resolve.Def) bool {
		return !g.overrides(d, base)
	}))
}

// Implementations lists the methods that implement or override s.
func (g *Graph) Implementations(s resolve.Symbol) []resolve.Symbol {
	base, ok := g.resolver.Files.Def(s)
	if !ok || !base.IsMember() {
		return nil
	}
	return resolve.Symbols(slices.DeleteFunc(g.resolver.Files.Definitions(base.Get().Name, base.File.Family, nil), func(d resolve.Def) bool {
		return !canOverride(d) || !g.overrides(d, base)
	}))
}

func canOverride(d resolve.Def) bool {
	definition := d.Get()
	return (definition.Kind == facts.Method || definition.Kind == facts.Field && definition.Is(facts.Overriding|facts.Property)) &&
		(!definition.Is(facts.Static) || !d.File.Typed)
}

func (g *Graph) overrides(d, base resolve.Def) bool {
	if !d.File.Structural {
		return slices.Contains(g.resolver.Hierarchy.OverriddenByName(d), base)
	}
	declarer, ok := base.Parent()
	owner, owned := g.resolver.Hierarchy.Owner(d)
	return ok && owned && declarer.Get().Kind == facts.Interface && owner.Get().Kind != facts.Interface && g.resolver.Hierarchy.MayImplement(d, declarer) && g.resolver.Hierarchy.Implements(d, declarer)
}
