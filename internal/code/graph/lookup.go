package graph

import (
	"cmp"
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/base/classify"
	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/code/resolve"
)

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
	if whole := g.resolver.Files.Definitions(name, nil, nil); len(whole) > 0 { // a shell function may be named log::info
		found, qualifiers = whole, nil
	} else if len(found) == 0 {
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
