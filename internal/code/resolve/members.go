package resolve

import (
	"slices"

	"github.com/dossier/dossier/internal/code/facts"
)

// Members finds what a value has under a name.
type Members struct {
	*Resolver
	wholes   map[Def][]Def
	climbing []Def // the types whose bases are being searched
}

type MemberKey struct {
	Value Value
	Name  string // empty for what the value holds
}

// Selected finds a member of any of the owners, for code in a file, which may be nil.
func (ms *Members) Selected(from *File, owners Values, name string) Values {
	found := owners.FlatMap(func(v *Value) Values {
		found := ms.Member(v, name)
		if from == nil || found.Found() || v.Kind != ExternalKind && v.Kind != InstanceKind && v.Kind != structureKind {
			return found
		}
		if from.Library != nil && v.Kind == ExternalKind && v.Name != "" {
			if standard := from.Standard(from.Library(v.Name, name)); len(standard) > 0 {
				return standard
			}
		}
		return ms.extensionsOf(from, v, name).Or(found)
	})
	return found.Prefer(func(v *Value) bool { return !v.Missing() })
}

// extensionsOf finds the members that the project adds to a type from outside it.
func (ms *Members) extensionsOf(from *File, v *Value, name string) Values {
	if !from.Extensions || v.Kind == InstanceKind && !v.Def.File.IsPrelude {
		return nil
	}
	var found Values
	for _, d := range ms.Files.Definitions(name, from.Family, nil) {
		if d.receiver() == 0 {
			continue
		}
		for _, r := range ms.Eval.Read(Thunk{File: d.File, ID: d.receiver()}) {
			switch {
			case r.Kind == ExternalKind && v.Kind == ExternalKind && r.Name != "" && LastPart(r.Name) == LastPart(v.Name),
				r.Kind == InstanceKind && v.Kind == InstanceKind && r.Def == v.Def:
				return NamedValues([]Def{d})
			case r.Kind != InstanceKind || r.Def.File.IsPrelude:
				found = Unknown
			}
		}
	}
	return found
}

func (ms *Members) Member(v *Value, name string) Values {
	switch v.Kind {
	case UnknownKind, AbsentKind:
		return Unknown
	case goneKind:
		return Absent
	case UnboundKind:
		return External
	case ExternalKind:
		if v.Name == "" {
			return Opaque(v)
		}
		return Values{{Kind: ExternalKind, Name: v.Name + "." + name, Vague: v.Vague}}
	}
	return ms.Eval.RememberedFor(MemberKey{*v, name}, func() Values {
		switch v.Kind {
		case ModuleKind:
			return v.Module.Family.Layout.Member(v.Module, name)
		case MetaKind:
			return ms.Member(v.Of, name)
		case structureKind:
			return ms.structureMember(v, name)
		case InstanceKind:
			return ms.instanceMember(v, v, name)
		}
		return ms.namedMember(v, name)
	})
}

// namedMember finds a static member, or one that was added to a function or an object.
func (ms *Members) namedMember(v *Value, name string) Values {
	d := v.Def.Get()
	switch {
	case v.Def.IsType():
		return ms.Selected(nil, ms.Eval.InstanceOf(v, Thunk{}), name).Prefer(func(m *Value) bool {
			return m.Kind == NamedKind && m.Def.Get().Is(facts.Static)
		})
	case d.Kind == facts.Module:
		var found Values
		for _, part := range ms.Parts(v.Def) {
			found = found.With(NamedValues(part.File.Declared(part.Index, name)))
			if part.File.ExplicitExports {
				found = found.With(ms.Names.Listed(part.File, part.File.Exports, part.Index, name))
			}
		}
		return found.Or(ms.Names.Bound(v.Def.File, v.Def.Index, name)).Or(NamedValues(ms.Attached(v.Def, name))).
			Or(ms.Names.wildcards(v.Def.File, v.Def.File.Bindings, v.Def.Index, name)).Or(Absent)
	}
	found := NamedValues(ms.Attached(v.Def, name))
	if d.Kind == facts.Function && len(found) == 0 {
		found = ms.Selected(nil, ms.Eval.Contents(ms.Eval.NamedAll(v.At(0), d.Bases)), name).Filter(func(m *Value) bool { return m.Kind > ExternalKind })
	}
	return found.Or(Vague)
}

func (ms *Members) structureMember(v *Value, name string) Values {
	e, fam := v.Expr(), v.Def.File.Family
	switch {
	case e.Op == facts.OpRecord:
		return ms.recordMember(v, name)
	case e.Op == facts.OpCollection && fam.KeysAreMembers:
		return ms.Eval.Read(v.At(e.A))
	case e.Op == facts.OpFunc:
		return External
	}
	for _, list := range fam.Standard(fam.List) {
		items := &Env{Names: TypeParamNames(list.Def), Known: []Values{ms.Eval.Element(v, facts.OpEach, 0)}}
		return ms.Member(&Value{Kind: InstanceKind, Def: list.Def, Env: items}, name)
	}
	return External
}

func (ms *Members) recordMember(v *Value, name string) Values {
	f, entries := v.Def.File, v.Expr().List
	var found Values
	for _, id := range entries {
		if f.Exprs[id].Name == name {
			found = found.With(ms.Eval.Named(v.At(id)))
		}
	}
	for _, id := range slices.Backward(entries) {
		if f.Exprs[id].Name == "" && !found.Found() {
			found = found.With(ms.Selected(nil, ms.Eval.Read(v.At(id)), name))
		}
	}
	// Code may add to an object after it is made.
	for _, d := range f.Named(name) {
		if d.Get().Receiver != 0 && !found.Found() && !f.Typed && slices.ContainsFunc(ms.Names.SelfOf(d), func(r *Value) bool { return *r == *v }) {
			found = NamedValues([]Def{d})
		}
	}
	return found.Filter(func(m *Value) bool { return !m.Missing() }).Or(Unknown)
}

// instanceMember finds a member in holder, which is the receiver or one of its bases.
func (ms *Members) instanceMember(receiver, holder *Value, name string) Values {
	var own Values
	if !holder.Super {
		for _, d := range ms.OwnMembers(holder.Def, name) {
			own = append(own, &Value{Kind: NamedKind, Def: d, Env: MemberEnv(receiver, holder)})
		}
	}
	// Assigning to a field does not hide where a base declares it.
	if slices.ContainsFunc(own, func(v *Value) bool { return !v.Def.Get().Is(facts.Assigned) }) {
		return own
	}
	inherited := ms.inheritedMember(receiver, holder, name)
	switch d, f := holder.Def.Get(), holder.Def.File; {
	case inherited.Found():
		return own.With(inherited)
	case len(own) > 0:
		return own
	case f.IsPrelude && !f.Structural:
		return External
	case inherited.Missing() && (f.Partial || d.Is(facts.Open) || f.Fallback != "" && len(f.Declared(holder.Def.Index, f.Fallback)) > 0):
		return Unknown
	}
	return inherited
}

// MaxInheritance ends a cycle of types that extend one another.
const MaxInheritance = 24

func (ms *Members) inheritedMember(receiver, holder *Value, name string) Values {
	if slices.Contains(ms.climbing, holder.Def) || len(ms.climbing) > MaxInheritance {
		return Absent
	}
	bases := ms.Hierarchy.Bases(holder)
	var best, doubt Values
	for _, base := range bases {
		var found Values
		switch {
		case base.Kind == InstanceKind:
			ms.climbing = append(ms.climbing, holder.Def)
			found = ms.Eval.Bounded(func() Values { return ms.instanceMember(receiver, base, name) })
			ms.climbing = ms.climbing[:len(ms.climbing)-1]
		case base.Is(facts.OpFunc) || base.Is(facts.OpCollection) && !holder.Def.File.KeysAreMembers:
		case base.Kind == ExternalKind && base.Concrete && holder.Def.File.Structural:
			found = External
		default:
			found = ms.Member(base, name)
		}
		if !found.Found() {
			doubt = doubt.With(found.Filter(func(v *Value) bool { return !v.Missing() }))
		} else if best == nil || ms.hides(found[0], best[0]) {
			best = found
		}
	}
	return best.FlatMap(func(v *Value) Values {
		further := *v
		further.depth++
		return Values{&further}
	}).Or(doubt).Or(Absent)
}

// hides reports whether a member from a later base wins over one from an earlier base.
func (ms *Members) hides(later, earlier *Value) bool {
	switch {
	case later.Kind != NamedKind || earlier.Kind != NamedKind:
		return later.Kind == NamedKind
	case earlier.Def.File.IsPrelude != later.Def.File.IsPrelude:
		return earlier.Def.File.IsPrelude
	case later.Def.File.Structural:
		return later.depth < earlier.depth
	}
	x, xOK := ms.Hierarchy.Owner(later.Def)
	y, yOK := ms.Hierarchy.Owner(earlier.Def)
	return xOK && yOK && x != y && ms.Hierarchy.Descends(x, y)
}

// OwnMembers lists what a type itself has under a name, in any of its parts or added from outside.
func (ms *Members) OwnMembers(owner Def, name string) []Def {
	var found []Def
	for _, part := range ms.Parts(owner) {
		for _, d := range part.File.Declared(part.Index, name) {
			// A constructor that is named after its class does not hide the class.
			if d.Get().Kind != facts.Constructor || name != owner.Get().Name {
				found = append(found, d)
			}
		}
	}
	if owner.Get().Kind.Callable() {
		found = nil
	}
	if len(found) > 0 && !owner.File.Overloads && owner.File.Typed {
		return found
	}
	return append(found, ms.Attached(owner, name)...)
}

// Attached lists the members of a type that are written outside it.
func (ms *Members) Attached(owner Def, name string) []Def {
	candidates := owner.File.Named(name)
	elsewhere := func(path string) bool { return path != owner.File.Path && owner.File.Layout.Extends(path, owner) }
	pick := func(candidates []Def) (found []Def) {
		for _, d := range candidates {
			if d.receiver() != 0 && d.Get().Kind != facts.Module {
				if o, ok := ms.Hierarchy.Owner(d); ok && slices.Contains(ms.Parts(owner), o) {
					found = append(found, d)
				}
			}
		}
		return found
	}
	if owner.File.IsPrelude {
		return pick(candidates)
	}
	if found := pick(candidates); len(found) > 0 && !owner.File.Overloads {
		return found
	}
	return append(pick(candidates), pick(ms.Files.Definitions(name, owner.File.Family, elsewhere))...)
}

// Parts lists the definitions that together make a type or namespace, itself first.
func (ms *Members) Parts(d Def) []Def {
	if parts, ok := ms.wholes[d]; ok {
		return parts
	}
	definition, parts := d.Get(), []Def{d}
	candidates := d.File.Named(definition.Name)
	if definition.Is(facts.Reopened) && !d.File.IsPrelude {
		candidates = ms.Files.Definitions(definition.Name, d.File.Family, func(path string) bool {
			return path == d.File.Path || d.File.Layout.Extends(path, d)
		})
	}
	for _, other := range candidates {
		merges := other.File == d.File && other.Get().Parent == definition.Parent && d.File.ExplicitExports ||
			definition.Is(facts.Reopened) && other.Get().Is(facts.Reopened) && slices.Equal(ScopeNames(other), ScopeNames(d))
		if other != d && merges && (other.IsType() || other.Get().Kind == facts.Module) {
			parts = append(parts, other)
		}
	}
	ms.wholes[d] = parts
	return parts
}

// Constructors finds what runs when an instance is made.
func (ms *Members) Constructors(instance *Value) Values {
	return ms.Eval.RememberedFor(MemberKey{*instance, "()"}, func() Values {
		var found Values
		for _, part := range ms.Parts(instance.Def) {
			for _, d := range part.Children(facts.Constructor) {
				found = append(found, &Value{Kind: NamedKind, Def: d, Env: instance.Env})
			}
		}
		if instance.Def.File.Overloads {
			return found.With(NamedValues(ms.Attached(instance.Def, instance.Def.Get().Name)))
		}
		// A decorator may write a constructor of its own.
		if len(found) > 0 || instance.Def.Get().Is(facts.Wrapped) && !instance.Def.File.Typed {
			return found
		}
		for _, base := range ms.Hierarchy.Bases(instance) {
			if base.Kind != InstanceKind {
				break
			}
			if found = ms.Constructors(base); len(found) > 0 {
				break
			}
		}
		return found
	})
}
