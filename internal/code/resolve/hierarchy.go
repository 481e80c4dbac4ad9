package resolve

import (
	"slices"

	"github.com/dossier/dossier/internal/code/facts"
)

// Hierarchy says how types relate: their bases, their descendants and the interfaces that they implement.
type Hierarchy struct {
	*Resolver
	subtypes     Memo[Def, []Def]
	conformances Memo[[2]Def, conformance]
}

// OverriddenByName finds the members of d's name in the types that its own says it extends.
func (h *Hierarchy) OverriddenByName(d Def) []Def {
	definition := d.Get()
	var ancestors Values
	if owner, ok := h.Owner(d); ok {
		ancestors = h.Ancestors(owner.Instance())[1:]
	}
	// A method of an object literal has the type that was expected of the object as a base.
	for _, id := range definition.Bases {
		ancestors = append(slices.Clip(ancestors), h.Eval.Read(d.File.At(id)).FlatMap(h.Ancestors)...)
	}
	var found []Def
	for _, ancestor := range ancestors {
		for _, base := range h.Members.OwnMembers(ancestor.Def, definition.Name) {
			if base != d && base.IsMember() && !base.Get().Is(facts.Assigned) &&
				(!d.File.Overloads || h.SameParams(d, base) && h.instantiates(d, base, ancestor.Env)) {
				found = append(found, base)
			}
		}
	}
	return found
}

// instantiates reports whether d has, wherever base takes a type parameter of its class, the type that the environment gives that.
func (h *Hierarchy) instantiates(d, base Def, in *Env) bool {
	for i, p := range base.Get().Params {
		if !base.File.IsTypeParam(p.Type) {
			continue
		}
		own := d.File.At(d.Get().Params[i].Type)
		given := h.Generics.typeArgument(in, base.File.Exprs[p.Type].Name)
		if !d.File.IsTypeParam(own.ID) && (given.Has(UnknownKind) && h.Eval.Read(own).Found() || !h.sameValues(h.Eval.Read(own), given)) {
			return false
		}
	}
	return true
}

// Owner is the type, or the function or object, that d is a member of.
func (h *Hierarchy) Owner(d Def) (Def, bool) {
	id := d.receiver()
	if id == 0 {
		parent, ok := d.Parent()
		return parent, ok && (parent.IsType() || parent.Get().Kind == facts.Module && d.IsMember())
	}
	for _, v := range h.Eval.Named(d.File.At(id)) {
		if v = v.WithoutMeta(); v.Kind == InstanceKind || v.Kind == NamedKind {
			return v.Def, true
		}
	}
	return Def{}, false
}

// Bases returns a value of each type that an instance's type extends, implements, embeds or renames.
func (h *Hierarchy) Bases(v *Value) Values {
	key := MemberKey{Value{Kind: InstanceKind, Def: v.Def, Env: v.Env}, ":"}
	return h.Eval.Memoize(key, func() Values {
		var bases Values
		for _, part := range slices.Concat(h.Members.Parts(v.Def), h.blocksFor(v.Def)) {
			d := part.Get()
			if d.Kind == facts.Type && d.Type != 0 {
				bases = append(bases, h.Eval.Read(Expr{part.File, d.Type, v.Env})...)
			}
			for _, id := range d.Bases {
				bases = append(bases, h.Eval.Read(Expr{part.File, id, v.Env})...)
			}
		}
		return bases
	})
}

// blocksFor lists the blocks that give a type more bases from outside, as "impl Trait for Type" does.
// Such a block is named after the type.
func (h *Hierarchy) blocksFor(t Def) []Def {
	if !t.File.Extensions || t.File.IsPrelude {
		return nil
	}
	mayHaveBlock := func(path string) bool { return h.Source.MayExtend(path, t.Get().Name) }
	return slices.DeleteFunc(h.Files.Definitions(t.Get().Name, t.File.Family, mayHaveBlock), func(block Def) bool {
		if d := block.Get(); d.Kind != facts.Module || d.Receiver == 0 || len(d.Bases) == 0 {
			return true
		}
		owner, ok := h.Owner(block)
		return !ok || owner != t
	})
}

// MaxAncestors bounds the bases that are followed from one type.
const MaxAncestors = 64

// Ancestors lists an instance and its bases at any distance, nearest first.
func (h *Hierarchy) Ancestors(v *Value) Values {
	if v.Kind != InstanceKind {
		return nil
	}
	list := Values{v}
	for i := 0; i < len(list) && len(list) < MaxAncestors; i++ {
		for _, base := range h.Bases(list[i]) {
			if base.Kind == InstanceKind && !slices.ContainsFunc(list, func(seen *Value) bool { return seen.Def == base.Def }) {
				list = append(list, base)
			}
		}
	}
	return list
}

// Descends reports whether a type is base, or has it among its ancestors.
func (h *Hierarchy) Descends(t, base Def) bool {
	return slices.ContainsFunc(h.Ancestors(t.Instance()), func(ancestor *Value) bool {
		return slices.Contains(h.Members.Parts(base), ancestor.Def)
	})
}

// descendants lists the types that have t among their ancestors.
func (h *Hierarchy) descendants(t Def) []Def {
	const maxDescendants = 200
	return h.subtypes.Get(t, func() []Def {
		list := []Def{t}
		for i := 0; i < len(list) && len(list) < maxDescendants; i++ {
			for f := range h.Files.reaching(list[i].Get().Name, list[i], h.mayExtend(list[i])) {
				for j := range f.Definitions {
					other := Def{f, j}
					if other.IsType() && f.namesBase(j, list[i].Get().Name) && !slices.Contains(list, other) && h.Descends(other, t) {
						list = append(list, other)
					}
				}
			}
		}
		return list[1:]
	})
}

// mayExtend gives a test of which files may have a type with t as a base.
func (h *Hierarchy) mayExtend(t Def) func(path string) bool {
	name := t.Get().Name
	few := len(h.Files.Mentioning(name)) <= crowd
	return func(path string) bool { return few || h.Source.MayExtend(path, name) }
}

// Namesakes lists the definitions with a member's name, but may leave out those that cannot override it.
func (h *Hierarchy) Namesakes(member Def) []Def {
	name, fam := member.Get().Name, member.File.Family
	owner, owned := h.Owner(member)
	if !owned || fam.Structural || len(h.Files.MayDefine(name)) <= 2*crowd {
		return h.Files.Definitions(name, fam, nil)
	}
	// An object may be of a type without a line that says it extends it, and a member may be written outside its class.
	heirs := append([]Def{owner}, h.descendants(owner)...)
	return h.Files.Definitions(name, fam, func(path string) bool {
		return slices.ContainsFunc(heirs, func(t Def) bool { return path == t.File.Path || h.Source.Mentions(path, t.Get().Name) })
	})
}

// namesBase cheaply tells whether a type may have a base of that name, which an import may have changed.
func (f *File) namesBase(index int, name string) bool {
	return slices.ContainsFunc(f.Definitions[index].Bases, func(id facts.ExprID) bool {
		base := f.Exprs[f.Exprs[id].A].Name
		return base == name || base == "" || slices.ContainsFunc(f.Imports, func(imp facts.Import) bool { return imp.Alias == base })
	})
}

// Inherits reports whether the type t has d as its member of that name.
func (h *Hierarchy) Inherits(t, d Def) bool {
	if d.Get().Kind == facts.Constructor {
		return slices.Contains(h.Members.Constructors(t.Instance()).Defs(), d)
	}
	return slices.Contains(h.Members.Member(t.Instance(), d.Get().Name).Defs(), d)
}

// AnyTypeWith reports whether a type that has the member d, as its own or inherited, passes the test.
func (h *Hierarchy) AnyTypeWith(d Def, test func(t Def) bool) bool {
	owner, ok := h.Owner(d)
	return ok && (test(owner) || slices.ContainsFunc(h.descendants(owner), func(t Def) bool {
		return test(t) && h.Inherits(t, d)
	}))
}

// InSubtype reports whether base, or a type that descends from it, has the member d.
func (h *Hierarchy) InSubtype(d, base Def) bool {
	return h.AnyTypeWith(d, func(t Def) bool { return h.Descends(t, base) })
}

// MayImplement reports whether the method d can be called through an interface that its type need not name.
func (h *Hierarchy) MayImplement(d, iface Def) bool {
	wanted := h.Members.Member(iface.Instance(), d.Get().Name).Defs()
	if len(wanted) > 0 && d.File.Structural && !h.SameParams(d, wanted[0]) {
		return false
	}
	return h.AnyTypeWith(d, func(t Def) bool { return h.conformance(t, iface) != differs })
}

// Implements is MayImplement without the benefit of the doubt about what lies outside the project.
func (h *Hierarchy) Implements(d, iface Def) bool {
	return h.AnyTypeWith(d, func(t Def) bool { return h.conformance(t, iface) == conforms })
}

// conformance is how well a type is known to have the methods of an interface.
type conformance uint8

const (
	differs conformance = iota
	mayConform
	conforms
)

func (h *Hierarchy) conformance(t, iface Def) conformance {
	return h.conformances.Get([2]Def{t, iface}, func() conformance {
		result, hidden, own := conforms, false, false
		for _, part := range h.Ancestors(iface.Instance()) {
			for _, method := range part.Def.Children(facts.Method) {
				result, own = min(result, h.hasMethod(t, method)), own || !method.File.IsPrelude
			}
			hidden = hidden || slices.ContainsFunc(h.Bases(part), func(base *Value) bool { return base.Kind != InstanceKind })
		}
		// Methods of the project's own make it unlikely that a type fits all that is known by chance.
		if hidden && !own {
			result = min(result, mayConform)
		}
		return result
	})
}

func (h *Hierarchy) hasMethod(t, method Def) conformance {
	have := h.Members.Member(t.Instance(), method.Get().Name)
	switch defs := have.Defs(); {
	case have.Missing() || t.File.Structural && len(defs) > 0 && !h.SameParams(defs[0], method):
		return differs
	case len(defs) == 0 && !t.File.Structural && !have.Has(UnknownKind) && IsDistinctive(method.Get().Name):
		return differs // a library's base would not have a name of the project's own
	case len(defs) == 0:
		return mayConform
	}
	return conforms
}

// SameParams reports whether nothing shows that two methods differ in their parameters or, in
// a structural language, their results.
func (h *Hierarchy) SameParams(x, y Def) bool {
	a, b := x.Get(), y.Get()
	same := func(i, j facts.ExprID) bool { return h.SameType(x.File.At(i), y.File.At(j)) }
	return a.Kind == b.Kind && (!x.File.Structural || same(a.Type, b.Type)) &&
		slices.EqualFunc(a.Params, b.Params, func(p, q facts.Param) bool {
			return (!x.File.Labels || p.KeywordOnly == q.KeywordOnly && (!p.KeywordOnly || p.Name == q.Name)) && same(p.Type, q.Type)
		})
}

// SameType reports whether nothing shows that two types differ.
func (h *Hierarchy) SameType(x, y Expr) bool {
	return x.Get().Op == facts.OpTypeParam || y.Get().Op == facts.OpTypeParam || h.sameValues(h.Eval.Read(x), h.Eval.Read(y))
}

func (h *Hierarchy) sameValues(xs, ys Values) bool {
	if len(xs) != 1 || len(ys) != 1 || xs[0].Kind < ExternalKind || ys[0].Kind < ExternalKind {
		return true
	}
	h.Eval.nesting++
	defer func() { h.Eval.nesting-- }()
	switch a, b := xs[0], ys[0]; {
	case a.Kind == ExternalKind && b.Kind == ExternalKind:
		return a.Name == "" || b.Name == "" || LastPart(a.Name) == LastPart(b.Name)
	case h.Eval.nesting > MaxInheritance:
		return true
	case a.Is(facts.OpTuple) && b.Is(facts.OpTuple):
		return slices.EqualFunc(a.Expr().List, b.Expr().List, func(i, j facts.ExprID) bool { return h.SameType(a.At(i), b.At(j)) })
	case a.Is(facts.OpCollection) && b.Is(facts.OpCollection):
		return len(a.Expr().List) == len(b.Expr().List) && h.SameType(a.At(a.Expr().A), b.At(b.Expr().A))
	case a.Kind == structureKind && b.Kind == structureKind:
		return a.Expr().Op == b.Expr().Op
	default:
		return a.Kind == b.Kind && (a.Def == b.Def || a.Kind == InstanceKind && a.Def.File.Layout.AreVariants(a.Def, b.Def))
	}
}

// ExtendsExternal reports whether the type that has a member descends from the one of that name outside the project.
func (h *Hierarchy) ExtendsExternal(member Def, name string) bool {
	owner, ok := h.Owner(member)
	return ok && name != "" && !member.File.ClassSide && slices.ContainsFunc(h.Ancestors(owner.Instance()), func(t *Value) bool {
		return slices.ContainsFunc(h.Bases(t), func(base *Value) bool { return base.Kind == ExternalKind && base.Name == name })
	})
}
