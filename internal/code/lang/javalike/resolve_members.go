package javalike

import (
	"slices"

	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/code/resolve"
)

// selection evaluates a.b.
func (l *Layout) selection(x resolve.Expr) resolve.Values {
	e := x.Get()
	owners := l.Eval.Read(x.At(e.A))
	switch {
	case e.Name == facts.This: // a lambda's receiver, from the type that is expected of it
		return owners.Filter(func(v *resolve.Value) bool { return v.Is(facts.OpRecord) || isUntyped(v) }).
			FlatMap(func(v *resolve.Value) resolve.Values { return l.Members.Member(v, facts.This) })
	case x.At(e.A).Get().Op == facts.OpModule: // an import takes all that has the name
		return l.nearest(x.File, owners.FlatMap(func(v *resolve.Value) resolve.Values { return l.membersOf(v, e.Name) }))
	}
	if found, _ := l.ofKindNeeded(x, l.inNamespace(x, owners, e.Name)); len(found) > 0 {
		return found
	}
	return owners.FlatMap(func(owner *resolve.Value) resolve.Values {
		return l.firstFitting(x, func(yield func(resolve.Values) bool) { l.selectable(x, owner, yield) })
	}).Prefer(func(v *resolve.Value) bool { return !v.Missing() })
}

// selectable gives what a.b may mean for one value of a, from what wins to what loses.
func (l *Layout) selectable(x resolve.Expr, owner *resolve.Value, yield func(resolve.Values) bool) {
	e, rules := x.Get(), l.rules(x.File)
	members := l.membersOf(owner, e.Name)
	if rules.Extensions == NoExtensions || l.namesType(x.At(e.A), owner) {
		yield(members)
		return
	}
	// The prelude writes the standard library's extensions as members, and the project's own win over those.
	members = members.Filter(l.needsNoReceiver)
	if !yield(members.Filter(inProject)) {
		return
	}
	if isType(owner) && rules.Companions {
		owner = l.companionOr(owner)
	}
	extensions := l.extensionsOn(x, placeOf(x), owner)
	if ours := extensions.Filter(inProject); len(ours) > 0 && l.mayBeHidden(x, owner, ours[0].Def) {
		extensions = ours.With(resolve.Unknown)
	}
	if !yield(extensions.Filter(func(v *resolve.Value) bool { return inProject(v) || v.Kind == resolve.UnknownKind })) || !yield(members) || !yield(extensions) {
		return
	}
	if rules.NullableValue != "" && e.Name == rules.NullableValue && members.Missing() {
		yield(resolve.Values{owner})
	} else if rules.Extensions == ScopedExtensions && l.importsByName(x.File, e.Name) { // a library's extension
		yield(resolve.Vague)
	}
}

// namesType reports whether the value before a dot is a type, which takes no extensions unless it is also an object.
func (l *Layout) namesType(x resolve.Expr, v *resolve.Value) bool {
	if !l.rules(x.File).Companions {
		return isType(v) || v.Kind == resolve.UnboundKind
	}
	return v.Kind <= resolve.ExternalKind && x.Get().Op == facts.OpName && isCapitalized(x.Get().Name) && !l.Eval.Named(x).Found()
}

func (l *Layout) importsByName(f *resolve.File, name string) bool {
	return len(l.importsAt(f.Def(-1), name)) > 0
}

// membersOf lists all that a value has under a name, of any sort. Beside
// definitions it may hold what a library's base may have.
func (l *Layout) membersOf(v *resolve.Value, name string) resolve.Values {
	switch {
	case v.Kind == resolve.ModuleKind:
		return l.Member(v.Module, name)
	case isType(v):
		return l.Eval.InstanceOf(v, resolve.Expr{}).FlatMap(func(instance *resolve.Value) resolve.Values { return l.membersOf(instance, name) })
	case v.Is(facts.OpFunc) || v.Is(facts.OpRecord):
		if slices.Contains(l.Invokers, name) {
			return resolve.Values{v}
		}
		return resolve.External
	case v.Is(facts.OpCollection):
		list := v.Def.File.Standard(v.Def.File.List)[0].Def
		items := &resolve.Env{Names: resolve.TypeParamNames(list), Known: []resolve.Values{l.Eval.Element(v, facts.OpEach, 0)}}
		return l.membersOf(&resolve.Value{Kind: resolve.InstanceKind, Def: list, Env: items}, name)
	case v.Kind == resolve.ExternalKind || v.Kind == resolve.UnboundKind:
		return resolve.Values{{Kind: resolve.ExternalKind, Vague: v.Vague}}
	case v.Kind != resolve.InstanceKind:
		return resolve.Unknown
	}
	return l.Eval.Memoize(resolve.MemberKey{Value: *v, Name: "." + name}, func() resolve.Values {
		found := l.inheritedMembers(v, name)
		for _, other := range accessorNames(name) {
			if !found.Found() && l.rules(v.Def.File).AccessorUsers != nil {
				found = l.inheritedMembers(v, other).Filter(func(m *resolve.Value) bool { return inProject(m) && l.usersOfAccessor(m.Def, name) != "" }).Or(found)
			}
		}
		return found
	})
}

// inheritedMembers lists the members of an instance's type and its ancestors, but not those that are hidden.
func (l *Layout) inheritedMembers(v *resolve.Value, name string) resolve.Values {
	var found, doubt resolve.Values
	holders := l.Hierarchy.Ancestors(v)
	if len(holders) >= resolve.MaxAncestors {
		doubt = resolve.Unknown
	}
	if object := v.Def.File.Standard("Object"); len(object) > 0 {
		holders = append(holders, l.Names.SelfOf(object[0].Def)...)
	}
	for i, holder := range holders {
		d, f := holder.Def.Get(), holder.Def.File
		if i > 0 || !v.Super {
			found = l.withMembers(found, v, holder, name)
		}
		for _, base := range l.Hierarchy.Bases(holder) {
			if base.Kind != resolve.InstanceKind && (base.Concrete || base.Kind != resolve.ExternalKind || v.Def.Get().Kind == facts.Interface || l.rules(f).BasesLookAlike) {
				doubt = doubt.With(l.membersOf(base, name))
			}
		}
		if f.IsPrelude && i < len(holders)-1 {
			doubt = doubt.With(resolve.Values{{Kind: resolve.ExternalKind, Vague: len(d.TypeParams) > 0}})
		} else if len(found) == 0 && (f.Partial || d.Is(facts.Open)) {
			doubt = doubt.With(resolve.Unknown)
		}
	}
	if len(found) > 0 {
		return append(found, doubt.Filter(func(v *resolve.Value) bool { return v.Kind == resolve.ExternalKind })...)
	}
	return doubt.Or(resolve.Absent)
}

// withMembers adds those of one holder, and of its companion, to what nearer ones have.
func (l *Layout) withMembers(found resolve.Values, receiver, holder *resolve.Value, name string) resolve.Values {
	own, nearer := l.Members.OwnMembers(holder.Def, name), found
	for _, d := range own {
		if !slices.ContainsFunc(nearer, func(m *resolve.Value) bool { return l.hidesMember(m.Def, d) }) {
			found = append(found, &resolve.Value{Kind: resolve.NamedKind, Def: d, Env: resolve.MemberEnv(receiver, holder)})
		}
	}
	if companion := l.companionOr(holder); companion.Def != holder.Def {
		found = append(found, l.membersOf(companion, name).Filter(inProject)...)
	}
	return found
}

func (l *Layout) hidesMember(nearer, further resolve.Def) bool {
	if nearer.Get().Kind.Callable() && further.Get().Kind.Callable() {
		return l.Hierarchy.SameParams(nearer, further) && (slices.EqualFunc(nearer.Get().Params, further.Get().Params, func(p, q facts.Param) bool {
			return nearer.File.IsTypeParam(p.Type) == further.File.IsTypeParam(q.Type)
		}) || slices.Contains(l.Hierarchy.OverriddenByName(nearer), further))
	}
	return nearer.Get().Kind.Callable() == further.Get().Kind.Callable() && nearer.IsType() == further.IsType()
}

// companionOr is the companion object of a class, or else an instance of the class.
func (l *Layout) companionOr(v *resolve.Value) *resolve.Value {
	if l.rules(v.Def.File).Companions {
		for _, inner := range v.Def.Children(facts.Class) {
			if inner.Get().Is(facts.Static) {
				return inner.Instance()
			}
		}
	}
	return v.Def.Instance()
}

// callResult evaluates the calls that the common rules do not: of an accessor that is
// defined as a field, and of a library, which cannot give one of the project's values unless it is given one.
func (l *Layout) callResult(x resolve.Expr) (resolve.Values, bool) {
	e := x.Get()
	callee := x.At(e.A)
	callees := l.Eval.Named(callee)
	switch {
	case l.rules(x.File).CallsOnlyMethods && len(callees) > 0 && isNamed(callees[0]) && callees[0].Def.HoldsValue():
		return l.Eval.Contents(callees), true
	case len(callees) == 0 || callees.Found() || callees.Has(resolve.UnknownKind) || callees.Has(resolve.AbsentKind):
		return nil, false
	}
	name := callee.Get().Name
	if result := l.Results[name]; result != "" {
		return l.Eval.Instances(x.File.Standard(result), resolve.Expr{}).Or(resolve.ExternalModule(result)), true
	}
	given := slices.ContainsFunc(callees, func(v *resolve.Value) bool { return v.Vague }) || callee.Get().Op == facts.OpApply || slices.ContainsFunc(e.List, func(id facts.ExprID) bool {
		return slices.ContainsFunc(l.Eval.Read(x.At(id)), func(v *resolve.Value) bool {
			return (v.Kind != resolve.ExternalKind || v.Vague) && !isFinal(typeLabel(v))
		})
	})
	if callee.Get().Op == facts.OpName && l.rules(x.File).ConstructsByCall && isCapitalized(name) {
		return resolve.Values{{Kind: resolve.ExternalKind, Name: name, Vague: given}}, true
	}
	return resolve.Values{{Kind: resolve.ExternalKind, Vague: given}}, true
}

// component takes an instance apart by the order of its fields.
func (l *Layout) component(x resolve.Expr) (resolve.Values, bool) {
	e := x.Get()
	whole := l.Eval.Read(x.At(e.A))
	if len(whole) != 1 || whole[0].Kind != resolve.InstanceKind {
		return nil, false
	}
	fields := whole[0].Def.Children(facts.Field)
	if int(e.N) >= len(fields) {
		return nil, false
	}
	return l.Eval.Contents(l.membersOf(whole[0], fields[e.N].Get().Name).Filter(isNamed)), true
}
