package graph

import (
	"cmp"
	"iter"
	"path"
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/base/classify"
	"github.com/dossier/dossier/internal/code/lang"
)

// Lookup finds the definitions of a name, production code first. The name may
// be qualified by its owner, package or path: "Cart.Total", "shop.Cart.Total", "Cart::total".
func (g *Graph) Lookup(name string) []Symbol {
	qualifiers := splitName(strings.TrimSuffix(name, "()"))
	if len(qualifiers) == 0 {
		return nil
	}
	last := qualifiers[len(qualifiers)-1]
	qualifiers = qualifiers[:len(qualifiers)-1]
	found := g.definitions(last, nil, nil)
	if len(found) == 0 {
		found = g.definitions("#"+last, nil, nil)
	}
	found = slices.DeleteFunc(found, func(d def) bool {
		return d.get().Kind == lang.TestCase || !isSubsequence(qualifiers, fullScope(d))
	})
	found = preferDefs(found, func(d def) bool {
		return !d.get().Is(lang.Embedded) && (d.get().Kind != lang.Module || d.get().Receiver == 0)
	})
	if len(qualifiers) > 0 {
		nearest := qualifiers[len(qualifiers)-1]
		found = preferDefs(found, func(d def) bool { return d.get().Owner == nearest })
		found = preferDefs(found, func(d def) bool { return d.get().Owner == "" })
	}
	// A class stands for the constructors and blocks that share its name.
	found = preferDefs(found, func(d def) bool { return d.get().Kind != lang.Constructor || d.get().Owner != last })
	found = slices.DeleteFunc(slices.Clone(found), func(d def) bool {
		return !d.file.overloads && d.get().Is(lang.Declaration) && !slices.Contains(withoutDeclarations(g.overloadsOf(d)), d)
	})
	bodies := withoutDeclarations(found)
	found = slices.DeleteFunc(found, func(d def) bool { return d.file.prototypes && !slices.Contains(bodies, d) })
	slices.SortStableFunc(found, func(x, y def) int { return cmp.Compare(g.remoteness(x), g.remoteness(y)) })
	return symbols(found)
}

// remoteness is lowest for what a reader most likely means by a name.
func (g *Graph) remoteness(d def) int {
	p := d.file.path
	score := 0
	for _, holds := range []bool{
		classify.Test(p) || d.file.InTest(d.get().Line) || classify.Example(p) || classify.Fixture(p), g.view.File(p).Generated, isLocal(d), d.holdsValue(),
	} {
		if score *= 2; holds {
			score++
		}
	}
	return score
}

// At finds the definitions whose name is on a line.
func (g *Graph) At(path string, line int) []Symbol {
	f := g.file(path)
	if f == nil {
		return nil
	}
	var found []def
	for i := range f.Definitions {
		if d := &f.Definitions[i]; d.Line == line && d.Kind != lang.TestCase {
			found = append(found, def{f, i})
		}
	}
	return symbols(found)
}

// preferDefs keeps the definitions that pass, or all if none does.
func preferDefs(defs []def, keep func(def) bool) []def {
	if !slices.ContainsFunc(defs, keep) {
		return defs
	}
	return slices.DeleteFunc(defs, func(d def) bool { return !keep(d) })
}

func splitName(name string) []string {
	return strings.FieldsFunc(strings.ReplaceAll(name, "->", "."), func(r rune) bool { return strings.ContainsRune(`.:/\#(*)`, r) })
}

// lastPart is the c of a.b.c or a::b::c.
func lastPart(name string) string { return name[strings.LastIndexAny(name, `.:/\`)+1:] }

// scopeNames lists the package and the definitions around d, outermost first.
func scopeNames(d def) []string {
	var names []string
	if (d.get().Receiver != 0 || d.get().Parent < 0) && d.get().Owner != "" {
		names = splitName(d.get().Owner)
	}
	for p, ok := d.parent(); ok; p, ok = p.parent() {
		if names = append(splitName(p.get().Name), names...); p.get().Receiver != 0 && !p.get().Kind.Callable() {
			names = append(splitName(p.get().Owner), names...)
		}
	}
	return append(splitName(d.file.Package), names...)
}

func fullScope(d def) []string { return append(splitName(d.file.path), scopeNames(d)...) }

func isSubsequence(part, whole []string) bool {
	for _, name := range whole {
		if len(part) > 0 && part[0] == name {
			part = part[1:]
		}
	}
	return len(part) == 0
}

// foldersAbove gives the folders that hold a path, from the nearest to the root, ".".
func foldersAbove(file string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for folder := path.Dir(file); yield(folder) && folder != "." && folder != "/"; {
			folder = path.Dir(folder)
		}
	}
}
