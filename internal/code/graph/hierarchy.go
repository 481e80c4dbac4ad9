package graph

import (
	"slices"

	"github.com/dossier/dossier/internal/code/lang"
)

// hierarchy remembers how types relate.
type hierarchy struct {
	wholes     map[def][]def
	heirs      map[def][]def
	implements map[[2]def]conformance
	climbing   []def // the types whose bases are being searched
}

func newHierarchy() hierarchy {
	return hierarchy{wholes: map[def][]def{}, heirs: map[def][]def{}, implements: map[[2]def]conformance{}}
}

// Overridden lists the methods of interfaces and bases that s implements, nearest first.
func (g *Graph) Overridden(s Symbol) []Symbol {
	d, ok := g.def(s)
	if !ok || !canOverride(d) {
		return nil
	}
	if !d.file.structural {
		return symbols(g.overriddenByName(d))
	}
	return symbols(slices.DeleteFunc(g.definitions(d.get().Name, d.file.family, nil), func(base def) bool {
		return !g.overrides(d, base)
	}))
}

// Implementations lists the methods that implement or override s.
func (g *Graph) Implementations(s Symbol) []Symbol {
	base, ok := g.def(s)
	if !ok || !base.isMember() {
		return nil
	}
	return symbols(slices.DeleteFunc(g.definitions(base.get().Name, base.file.family, nil), func(d def) bool {
		return !canOverride(d) || !g.overrides(d, base)
	}))
}

func canOverride(d def) bool {
	definition := d.get()
	return (definition.Kind == lang.Method || definition.Kind == lang.Field && definition.Is(lang.Overriding|lang.Property)) &&
		(!definition.Is(lang.Static) || !d.file.typed)
}

func (g *Graph) overrides(d, base def) bool {
	if !d.file.structural {
		return slices.Contains(g.overriddenByName(d), base)
	}
	declarer, ok := base.parent()
	owner, owned := g.owner(d)
	return ok && owned && declarer.get().Kind == lang.Interface && owner.get().Kind != lang.Interface && g.serves(d, declarer) && g.surelyServes(d, declarer)
}

// overriddenByName finds the members of d's name in the types that its own says it extends.
func (g *Graph) overriddenByName(d def) []def {
	definition := d.get()
	var ancestors values
	if owner, ok := g.owner(d); ok {
		ancestors = g.ancestors(&value{kind: instanceKind, def: owner})[1:]
	}
	// A method of an object literal has the type that was expected of the object as a base.
	for _, id := range definition.Bases {
		ancestors = append(slices.Clip(ancestors), g.read(thunk{file: d.file, id: id}).flatMap(g.ancestors)...)
	}
	var found []def
	for _, ancestor := range ancestors {
		for _, base := range g.ownMembers(ancestor.def, definition.Name) {
			if base != d && base.isMember() && !base.get().Is(lang.Assigned) &&
				(!d.file.overloads || g.sameParams(d, base) && g.instantiates(d, base, ancestor.env)) {
				found = append(found, base)
			}
		}
	}
	return found
}

// instantiates reports whether d has, wherever base takes a type parameter of its class, the type that the environment gives that.
func (g *Graph) instantiates(d, base def, in *env) bool {
	for i, p := range base.get().Params {
		if !base.file.isTypeParam(p.Type) {
			continue
		}
		own := thunk{file: d.file, id: d.get().Params[i].Type}
		given := g.typeArgument(in, base.file.Exprs[p.Type].Name)
		if !d.file.isTypeParam(own.id) && (given.has(unknownKind) && g.read(own).found() || !g.sameValues(g.read(own), given)) {
			return false
		}
	}
	return true
}

func (f *file) isTypeParam(id lang.ExprID) bool { return f.Exprs[id].Op == lang.OpTypeParam }

// owner is the type, or the function or object, that d is a member of.
func (g *Graph) owner(d def) (def, bool) {
	id := d.receiver()
	if id == 0 {
		parent, ok := d.parent()
		return parent, ok && (parent.isType() || parent.get().Kind == lang.Module && d.isMember())
	}
	for _, v := range g.eval(thunk{file: d.file, id: id}) {
		if v.kind == metaKind {
			v = v.of
		}
		if v.kind == instanceKind || v.kind == namedKind {
			return v.def, true
		}
	}
	return def{}, false
}

// bases returns a value of each type that an instance's type extends, implements, embeds or renames.
func (g *Graph) bases(v *value) values {
	key := memberKey{value{kind: instanceKind, def: v.def, env: v.env}, ":"}
	return remembered(g, g.members, key, func() values {
		var bases values
		for _, part := range slices.Concat(g.parts(v.def), g.blocksFor(v.def)) {
			d := part.get()
			if d.Kind == lang.Type && d.Type != 0 {
				bases = append(bases, g.read(thunk{part.file, d.Type, v.env})...)
			}
			for _, id := range d.Bases {
				bases = append(bases, g.read(thunk{part.file, id, v.env})...)
			}
		}
		return bases
	})
}

// blocksFor lists the blocks that give a type more bases from outside, as "impl Trait for Type" does.
// Such a block is named after the type.
func (g *Graph) blocksFor(t def) []def {
	if !t.file.extensions || t.file.isPrelude {
		return nil
	}
	return slices.DeleteFunc(g.definitions(t.get().Name, t.file.family, nil), func(block def) bool {
		if d := block.get(); d.Kind != lang.Module || d.Receiver == 0 || len(d.Bases) == 0 {
			return true
		}
		owner, ok := g.owner(block)
		return !ok || owner != t
	})
}

const maxAncestors = 64

// ancestors lists an instance and its bases at any distance, nearest first.
func (g *Graph) ancestors(v *value) values {
	if v.kind != instanceKind {
		return nil
	}
	list := values{v}
	for i := 0; i < len(list) && len(list) < maxAncestors; i++ {
		for _, base := range g.bases(list[i]) {
			if base.kind == instanceKind && !slices.ContainsFunc(list, func(seen *value) bool { return seen.def == base.def }) {
				list = append(list, base)
			}
		}
	}
	return list
}

// descends reports whether a type is base, or has it among its ancestors.
func (g *Graph) descends(t, base def) bool {
	return slices.ContainsFunc(g.ancestors(&value{kind: instanceKind, def: t}), func(ancestor *value) bool {
		return slices.Contains(g.parts(base), ancestor.def)
	})
}

// descendants lists the types that have t among their ancestors.
func (g *Graph) descendants(t def) []def {
	if list, ok := g.heirs[t]; ok {
		return list
	}
	const maxDescendants = 200
	list := []def{t}
	for i := 0; i < len(list) && len(list) < maxDescendants; i++ {
		for f := range g.mentioning(list[i].get().Name, list[i]) {
			for j := range f.Definitions {
				heir := def{f, j}
				if heir.isType() && f.namesBase(j, list[i].get().Name) && !slices.Contains(list, heir) && g.descends(heir, t) {
					list = append(list, heir)
				}
			}
		}
	}
	g.heirs[t] = list[1:]
	return list[1:]
}

// namesBase cheaply tells whether a type may have a base of that name, which an import may have changed.
func (f *file) namesBase(index int, name string) bool {
	return slices.ContainsFunc(f.Definitions[index].Bases, func(id lang.ExprID) bool {
		base := f.Exprs[f.Exprs[id].A].Name
		return base == name || base == "" || slices.ContainsFunc(f.Imports, func(imp lang.Import) bool { return imp.Alias == base })
	})
}

// inherits reports whether the type t has d as its member of that name.
func (g *Graph) inherits(t, d def) bool {
	instance := &value{kind: instanceKind, def: t}
	if d.get().Kind == lang.Constructor {
		return slices.Contains(g.constructors(instance).defs(), d)
	}
	return slices.Contains(g.member(instance, d.get().Name).defs(), d)
}

// anyCarrier reports whether a type that has the member d, as its own or inherited, passes the test.
func (g *Graph) anyCarrier(d def, test func(t def) bool) bool {
	owner, ok := g.owner(d)
	return ok && (test(owner) || slices.ContainsFunc(g.descendants(owner), func(t def) bool {
		return test(t) && g.inherits(t, d)
	}))
}

// serves reports whether the method d can be called through an interface that its type need not name.
func (g *Graph) serves(d, iface def) bool {
	wanted := g.member(&value{kind: instanceKind, def: iface}, d.get().Name).defs()
	if len(wanted) > 0 && d.file.structural && !g.sameParams(d, wanted[0]) {
		return false
	}
	return g.anyCarrier(d, func(t def) bool { return g.conformance(t, iface) != differs })
}

// surelyServes is serves without the benefit of the doubt about what lies outside the project.
func (g *Graph) surelyServes(d, iface def) bool {
	return g.anyCarrier(d, func(t def) bool { return g.conformance(t, iface) == conforms })
}

// conformance is how well a type is known to have the methods of an interface.
type conformance uint8

const (
	differs conformance = iota
	mayConform
	conforms
)

func (g *Graph) conformance(t, iface def) conformance {
	key := [2]def{t, iface}
	result, ok := g.implements[key]
	if ok {
		return result
	}
	result = conforms
	hidden, own := false, false
	for _, part := range g.ancestors(&value{kind: instanceKind, def: iface}) {
		for _, method := range part.def.children(lang.Method) {
			result, own = min(result, g.hasMethod(t, method)), own || !method.file.isPrelude
		}
		hidden = hidden || slices.ContainsFunc(g.bases(part), func(base *value) bool { return base.kind != instanceKind })
	}
	// Methods of the project's own make it unlikely that a type fits all that is known by chance.
	if hidden && !own {
		result = min(result, mayConform)
	}
	g.implements[key] = result
	return result
}

func (g *Graph) hasMethod(t, method def) conformance {
	have := g.member(&value{kind: instanceKind, def: t}, method.get().Name)
	switch defs := have.defs(); {
	case have.missing() || t.file.structural && len(defs) > 0 && !g.sameParams(defs[0], method):
		return differs
	case len(defs) == 0 && !t.file.structural && !have.has(unknownKind) && isDistinctive(method.get().Name):
		return differs // a library's base would not have a name of the project's own
	case len(defs) == 0:
		return mayConform
	}
	return conforms
}

// sameParams reports whether nothing shows that two methods differ in their parameters or, in
// a structural language, their results.
func (g *Graph) sameParams(x, y def) bool {
	a, b := x.get(), y.get()
	same := func(i, j lang.ExprID) bool { return g.sameType(thunk{file: x.file, id: i}, thunk{file: y.file, id: j}) }
	return a.Kind == b.Kind && (!x.file.structural || same(a.Type, b.Type)) &&
		slices.EqualFunc(a.Params, b.Params, func(p, q lang.Param) bool { return same(p.Type, q.Type) })
}

// sameType reports whether nothing shows that two types differ.
func (g *Graph) sameType(x, y thunk) bool {
	if x.expr().Op == lang.OpTypeParam || y.expr().Op == lang.OpTypeParam {
		return true
	}
	return g.sameValues(g.read(x), g.read(y))
}

func (g *Graph) sameValues(xs, ys values) bool {
	if len(xs) != 1 || len(ys) != 1 || xs[0].kind < externalKind || ys[0].kind < externalKind {
		return true
	}
	g.nesting++
	defer func() { g.nesting-- }()
	switch a, b := xs[0], ys[0]; {
	case a.kind == externalKind && b.kind == externalKind:
		return a.name == "" || b.name == "" || lastPart(a.name) == lastPart(b.name)
	case g.nesting > maxInheritance:
		return true
	case a.is(lang.OpTuple) && b.is(lang.OpTuple):
		return slices.EqualFunc(a.expr().List, b.expr().List, func(i, j lang.ExprID) bool { return g.sameType(a.at(i), b.at(j)) })
	case a.is(lang.OpCollection) && b.is(lang.OpCollection):
		return len(a.expr().List) == len(b.expr().List) && g.sameType(a.at(a.expr().A), b.at(b.expr().A))
	case a.kind == structureKind && b.kind == structureKind:
		return a.expr().Op == b.expr().Op
	default:
		return a.kind == b.kind && (a.def == b.def || a.kind == instanceKind && areVariants(a.def, b.def))
	}
}
