package resolve

import (
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/code/facts"
)

// Members finds what a value has under a name.
type Members struct {
	*Resolver
	parts     Memo[Def, []Def]
	searching []Def // the types whose bases are being searched
}

// MemberKey identifies a result for [Evaluator.Memoize].
type MemberKey struct {
	Value Value
	Name  string // empty for what the value holds
}

// Selected finds a member of any of the owners, for code in a file, which may be nil.
func (m *Members) Selected(from *File, owners Values, name string) Values {
	found := owners.FlatMap(func(v *Value) Values {
		found := m.Member(v, name)
		if from == nil || found.Found() || v.Kind != ExternalKind && v.Kind != InstanceKind && v.Kind != structureKind {
			return found
		}
		if from.Library != nil && v.Kind == ExternalKind && v.Name != "" {
			if standard := from.Standard(from.Library(v.Name, name)); len(standard) > 0 {
				return standard
			}
		}
		return m.extensionsOf(from, v, name).Or(found)
	})
	return found.Prefer(func(v *Value) bool { return !v.Missing() })
}

// extensionsOf finds the members that the project adds to a type from outside it.
func (m *Members) extensionsOf(from *File, v *Value, name string) Values {
	isModule := strings.HasSuffix(v.Name, "::") || strings.HasSuffix(name, "::")
	if !from.Extensions || isModule || v.Kind == InstanceKind && !v.Def.File.IsPrelude {
		return nil
	}
	var found Values
	extended := LastPart(v.Name)
	if v.Kind == InstanceKind {
		extended = v.Def.Get().Name
	}
	for _, d := range m.Files.Definitions(name, from.Family, func(path string) bool { return m.mayAddTo(path, extended, name, from.Family) }) {
		if d.receiver() == 0 {
			continue
		}
		for _, r := range m.Eval.Read(d.File.At(d.receiver())) {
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

// mayAddTo reports whether a file that defines a name is worth reading for a member of a type.
func (m *Members) mayAddTo(path, typeName, name string, fam *Family) bool {
	switch {
	case len(m.Files.MayDefine(name)) <= crowd && (!fam.Blocks || IsDistinctive(name)):
		return true
	case fam.Blocks:
		return m.Source.MayExtend(path, typeName)
	}
	return m.Source.Mentions(path, typeName)
}

// Member finds a name in one value: a module, a type, an instance or a structure.
func (m *Members) Member(v *Value, name string) Values {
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
	return m.Eval.Memoize(MemberKey{*v, name}, func() Values {
		switch v.Kind {
		case ModuleKind:
			return v.Module.Family.Layout.Member(v.Module, name)
		case MetaKind:
			return m.Member(v.Of, name)
		case structureKind:
			return m.structureMember(v, name)
		case InstanceKind:
			return m.instanceMember(v, v, name)
		}
		return m.namedMember(v, name)
	})
}

// namedMember finds a static member, or one that was added to a function or an object.
func (m *Members) namedMember(v *Value, name string) Values {
	d := v.Def.Get()
	switch {
	case v.Def.IsType():
		return m.Selected(nil, m.Eval.InstanceOf(v, Expr{}), name).Prefer(func(m *Value) bool {
			return m.Kind == NamedKind && m.Def.Get().Is(facts.Static)
		})
	case d.Kind == facts.Module:
		var found Values
		for _, part := range m.Parts(v.Def) {
			found = found.With(NamedValues(part.File.Declared(part.Index, name)))
			if part.File.ExplicitExports {
				found = found.With(m.Names.Listed(part.File, part.File.Exports, part.Index, name))
			}
		}
		return found.Or(m.Names.Bound(v.Def.File, v.Def.Index, name)).Or(NamedValues(m.Attached(v.Def, name))).
			Or(m.Names.wildcards(v.Def.File, v.Def.File.Bindings, v.Def.Index, name)).Or(Absent)
	}
	found := NamedValues(m.Attached(v.Def, name))
	if d.Kind == facts.Function && len(found) == 0 {
		found = m.Selected(nil, m.Eval.Contents(m.Eval.NamedAll(v.At(0), d.Bases)), name).Filter(func(m *Value) bool { return m.Kind > ExternalKind })
	}
	return found.Or(Vague)
}

func (m *Members) structureMember(v *Value, name string) Values {
	e, fam := v.Expr(), v.Def.File.Family
	switch {
	case e.Op == facts.OpRecord:
		return m.recordMember(v, name)
	case e.Op == facts.OpCollection && fam.KeysAreMembers:
		return m.Eval.Read(v.At(e.A))
	case e.Op == facts.OpFunc:
		return External
	}
	if list := m.AsList(v); list != nil {
		return m.Member(list, name)
	}
	return External
}

// AsList is an instance of the prelude's list that has the items of an array or tuple, or nil if there is no such type.
func (m *Members) AsList(v *Value) *Value {
	for _, list := range v.Def.File.Standard(v.Def.File.List) {
		items := &Env{Names: TypeParamNames(list.Def), Known: []Values{m.Eval.Element(v, facts.OpEach, 0)}}
		return &Value{Kind: InstanceKind, Def: list.Def, Env: items}
	}
	return nil
}

func (m *Members) recordMember(v *Value, name string) Values {
	f, entries := v.Def.File, v.Expr().List
	var found Values
	for _, id := range entries {
		if f.Exprs[id].Name == name {
			found = found.With(m.Eval.Named(v.At(id)))
		}
	}
	for _, id := range slices.Backward(entries) {
		if f.Exprs[id].Name == "" && !found.Found() {
			found = found.With(m.Selected(nil, m.Eval.Read(v.At(id)), name))
		}
	}
	// Code may add to an object after it is made.
	for _, d := range f.Named(name) {
		if d.Get().Receiver != 0 && !found.Found() && !f.Typed && slices.ContainsFunc(m.Names.SelfOf(d), func(r *Value) bool { return *r == *v }) {
			found = NamedValues([]Def{d})
		}
	}
	return found.Filter(func(m *Value) bool { return !m.Missing() }).Or(Unknown)
}

// instanceMember finds a member in holder, which is the receiver or one of its bases.
func (m *Members) instanceMember(receiver, holder *Value, name string) Values {
	var own Values
	if !holder.Super {
		own = Inherited(m.OwnMembers(holder.Def, name), receiver, holder)
	}
	// Assigning to a field does not hide where a base declares it.
	if slices.ContainsFunc(own, func(v *Value) bool { return !v.Def.Get().Is(facts.Assigned) }) {
		return own
	}
	inherited := m.inheritedMember(receiver, holder, name)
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

func (m *Members) inheritedMember(receiver, holder *Value, name string) Values {
	if slices.Contains(m.searching, holder.Def) || len(m.searching) > MaxInheritance {
		return Absent
	}
	bases := m.Hierarchy.Bases(holder)
	var best, doubt Values
	for _, base := range bases {
		var found Values
		switch {
		case base.Kind == InstanceKind:
			m.searching = append(m.searching, holder.Def)
			found = m.Eval.Bounded(func() Values { return m.instanceMember(receiver, base, name) })
			m.searching = m.searching[:len(m.searching)-1]
		case base.Is(facts.OpFunc) || base.Is(facts.OpCollection) && !holder.Def.File.KeysAreMembers:
		case base.Kind == ExternalKind && base.Concrete && holder.Def.File.Structural:
			if base.Name == "" || strings.Contains(base.Name, ".") { // a predeclared type has no methods
				found = External
			}
		default:
			found = m.Member(base, name)
		}
		if !found.Found() {
			doubt = doubt.With(found.Filter(func(v *Value) bool { return !v.Missing() }))
		} else if best == nil || m.hides(found[0], best[0]) {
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
func (m *Members) hides(later, earlier *Value) bool {
	switch {
	case later.Kind != NamedKind || earlier.Kind != NamedKind:
		return later.Kind == NamedKind
	case earlier.Def.File.IsPrelude != later.Def.File.IsPrelude:
		return earlier.Def.File.IsPrelude
	case later.Def.File.Structural:
		return later.depth < earlier.depth
	}
	x, xOK := m.Hierarchy.Owner(later.Def)
	y, yOK := m.Hierarchy.Owner(earlier.Def)
	return xOK && yOK && x != y && m.Hierarchy.Descends(x, y)
}

// OwnMembers lists what a type itself has under a name, in any of its parts or added from outside.
func (m *Members) OwnMembers(owner Def, name string) (found []Def) {
	for _, part := range m.Parts(owner) {
		for _, d := range part.File.Declared(part.Index, name) {
			// A constructor that is named after its class does not hide the class.
			if !owner.IsCallable() && (d.Get().Kind != facts.Constructor || name != owner.Get().Name) {
				found = append(found, d)
			}
		}
	}
	if len(found) > 0 && !owner.File.Overloads && owner.File.Typed {
		return found
	}
	return append(found, m.Attached(owner, name)...)
}

// Attached lists the members of a type that are written outside it.
func (m *Members) Attached(owner Def, name string) []Def {
	isElsewhere := func(path string) bool {
		return path != owner.File.Path && m.mayAddTo(path, owner.Get().Name, name, owner.File.Family) && owner.File.Layout.Extends(path, owner)
	}
	isAttached := func(d Def) bool {
		if d.receiver() == 0 || d.Get().Kind == facts.Module {
			return false
		}
		o, ok := m.Hierarchy.Owner(d)
		return ok && slices.Contains(m.Parts(owner), o)
	}
	found := Filter(owner.File.Named(name), isAttached)
	if owner.File.IsPrelude || len(found) > 0 && !owner.File.Overloads {
		return slices.Clone(found)
	}
	return slices.Concat(found, Filter(m.Files.Definitions(name, owner.File.Family, isElsewhere), isAttached))
}

// Parts lists the definitions that together make a type or namespace, itself first.
func (m *Members) Parts(d Def) []Def {
	return m.parts.Get(d, func() []Def {
		definition, parts := d.Get(), []Def{d}
		candidates := d.File.Named(definition.Name)
		if definition.Is(facts.Reopened) && !d.File.IsPrelude {
			candidates = m.Files.Definitions(definition.Name, d.File.Family, func(path string) bool {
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
		return parts
	})
}

// Constructors finds what runs when an instance is made.
func (m *Members) Constructors(instance *Value) Values {
	return m.Eval.Memoize(MemberKey{*instance, "()"}, func() Values {
		if name := instance.Def.File.Initializer; name != "" {
			return m.initializers(instance, name)
		}
		var found Values
		for _, part := range m.Parts(instance.Def) {
			for _, d := range part.Children(facts.Constructor) {
				found = append(found, &Value{Kind: NamedKind, Def: d, Env: instance.Env})
			}
		}
		if instance.Def.File.Overloads {
			return found.With(NamedValues(m.Attached(instance.Def, instance.Def.Get().Name)))
		}
		// A decorator may write a constructor of its own.
		if len(found) > 0 || instance.Def.Get().Is(facts.Wrapped) && !instance.Def.File.Typed {
			return found
		}
		for _, base := range m.Hierarchy.Bases(instance) {
			if base.Kind != InstanceKind {
				break
			}
			if found = m.Constructors(base); len(found) > 0 {
				break
			}
		}
		return found
	})
}

// initializers lists the constructors of an instance's type, and those of its ancestors that it does not replace.
func (m *Members) initializers(instance *Value, name string) (found Values) {
	for _, holder := range m.Hierarchy.Ancestors(instance) {
		own := slices.DeleteFunc(m.OwnMembers(holder.Def, name), func(d Def) bool {
			return slices.ContainsFunc(found, func(nearer *Value) bool { return m.Hierarchy.SameParams(nearer.Def, d) })
		})
		found = append(found, Inherited(own, instance, holder)...)
	}
	return found
}

// FieldOrMethod evaluates a member that the syntax shows to be one or the other, and reports whether x is one.
func (m *Members) FieldOrMethod(x Expr) (Values, bool) {
	e := x.Get()
	if e.Op != facts.OpMember || e.N != facts.ReadsField && e.N != facts.CallsMethod {
		return nil, false
	}
	found := m.Selected(x.File, m.Eval.Read(x.At(e.A)), e.Name)
	if len(found) == 0 {
		return nil, true
	}
	return found.Filter(func(v *Value) bool {
		return v.Kind != NamedKind || IsCallable(v) == (e.N == facts.CallsMethod)
	}).Or(Unknown), true
}
