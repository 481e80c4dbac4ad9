package javalike

import (
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/base/convert"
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
	members := l.withAdded(x, owner, e.Name)
	if rules.Extensions == NoExtensions || rules.Extensions == BlockExtensions || l.namesType(x.At(e.A), owner) {
		if yield(members) && !members.Found() && rules.Extensions == NamespaceExtensions { // a static member of a block has no name for its receiver
			yield(l.Eval.Instances(resolve.Values{owner}, resolve.Expr{}).FlatMap(func(v *resolve.Value) resolve.Values {
				return l.extensionsOn(x, placeOf(x), v).Filter(func(m *resolve.Value) bool { return inProject(m) && m.Def.Get().Params[0].Name == "" })
			}))
		}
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
		return l.membersOf(l.Members.AsList(v), name)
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
	own := slices.DeleteFunc(l.Members.OwnMembers(holder.Def, name), func(d resolve.Def) bool {
		return slices.ContainsFunc(found, func(nearer *resolve.Value) bool { return l.hidesMember(nearer.Def, d) })
	})
	// A class and the object of its name are parts of one type, and each comes first for itself.
	own = resolve.Prefer(own, func(d resolve.Def) bool {
		part, _ := d.Parent()
		return part.Get().Is(facts.Singleton) == holder.Def.Get().Is(facts.Singleton)
	})
	found = append(found, resolve.Inherited(own, receiver, holder)...)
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
	if appliers := l.appliers(x); len(appliers) > 0 {
		constructors := l.Eval.Instances(callees.Filter(isType), resolve.Expr{}).Filter(inProjectType).FlatMap(l.Members.Constructors)
		best := l.bestOverloads(x, slices.Concat(appliers, constructors))
		if len(best) > 0 && !slices.ContainsFunc(best, func(v *resolve.Value) bool { return slices.Contains(constructors, v) }) {
			return best.FlatMap(func(v *resolve.Value) resolve.Values { return l.Eval.Read(v.At(v.Def.Get().Type)) }), true
		}
	}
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

// appliers lists the methods that a call of an object or an instance may mean.
func (l *Layout) appliers(call resolve.Expr) resolve.Values {
	name := l.rules(call.File).Applier
	if name == "" || call.Get().Op != facts.OpCall || call.Get().N == facts.Construct {
		return nil
	}
	return l.Eval.Read(call.At(call.Get().A)).FlatMap(func(v *resolve.Value) resolve.Values {
		if isType(v) {
			objects := resolve.Filter(l.Members.Parts(v.Def), func(part resolve.Def) bool { return part.Get().Is(facts.Singleton) })
			if len(objects) == 0 {
				return nil
			}
			v = objects[0].Instance()
		}
		return l.membersOf(v, name).Filter(resolve.IsCallable)
	})
}

// objectAppliers is appliers for a reference that calls a type by its name.
func (l *Layout) objectAppliers(f *resolve.File, r *facts.Reference) resolve.Values {
	e := &f.Exprs[r.Target]
	if l.rules(f).Applier == "" || r.Use != facts.Call || e.Op == facts.OpTypeName || len(e.List) != 1 || !slices.ContainsFunc(l.Eval.Named(f.At(r.Target)), isType) {
		return nil
	}
	return l.appliers(f.At(e.List[0]))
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

// fieldSet finds the field that a named argument sets, where the arguments of a constructor are the fields.
func (l *Layout) fieldSet(x resolve.Expr) resolve.Values {
	return l.Eval.Read(x.At(x.Get().A)).FlatMap(func(made *resolve.Value) resolve.Values {
		if !isType(made) && made.Kind != resolve.InstanceKind {
			return resolve.External
		}
		return l.membersOf(made, x.Get().Name).Filter(func(v *resolve.Value) bool { return inProject(v) && v.Def.Get().Kind == facts.Field }).Or(resolve.External)
	}).Or(resolve.External)
}

// accessorNames lists the names of a property's accessors, or that of an accessor's property.
func accessorNames(name string) []string {
	for _, prefix := range []string{"get", "set", "is"} {
		if rest, ok := strings.CutPrefix(name, prefix); ok && rest != "" && rest[0] >= 'A' && rest[0] <= 'Z' {
			return []string{strings.ToLower(rest[:1]) + rest[1:]}
		}
	}
	if name == "" || name[0] < 'a' || name[0] > 'z' {
		return nil
	}
	capital := strings.ToUpper(name[:1]) + name[1:]
	return []string{"get" + capital, "set" + capital}
}

// usersOfAccessor is the extension of the files that can reach a member under another name, or "".
func (l *Layout) usersOfAccessor(d resolve.Def, name string) string {
	own, users := d.Get().Name, l.rules(d.File).AccessorUsers
	owner, ok := d.Parent()
	if !ok || users == nil || d.Get().Kind == facts.Field && len(name) <= len(own) ||
		!slices.Contains(accessorNames(own), name) && !slices.Contains(accessorNames(name), own) {
		return ""
	}
	return users(d, owner)
}

// OtherNames lists the short name of a type, the accessors of a field, or the property of a getter.
func (l *Layout) OtherNames(d resolve.Def) []resolve.SearchTerm {
	name := d.Get().Name
	if short := strings.TrimSuffix(name, l.rules(d.File).TypeSuffix); short != name && short != "" {
		return []resolve.SearchTerm{{Name: short, Word: short, Of: d}}
	}
	if owner, ok := d.Parent(); ok && name == l.rules(d.File).Applier && owner.Get().Is(facts.Singleton) {
		return []resolve.SearchTerm{{Name: owner.Get().Name, Word: owner.Get().Name, Of: owner}}
	}
	var terms []resolve.SearchTerm
	for _, other := range accessorNames(name) {
		if users := l.usersOfAccessor(d, other); users != "" {
			terms = append(terms, resolve.SearchTerm{Name: other, Word: other, Of: d, Suffix: users})
		}
	}
	return terms
}

// extensionsOn lists the extensions of x's name that are visible at a place and can take the receiver.
func (l *Layout) extensionsOn(x resolve.Expr, place resolve.Def, receiver *resolve.Value) resolve.Values {
	var found resolve.Values
	for _, v := range l.visibleExtensions(x, place, x.Get().Name) {
		declared := v.At(v.Def.Get().Params[0].Type)
		if l.match(resolve.Values{receiver}, declared) == mismatches {
			continue
		}
		env := &resolve.Env{Outer: v.Env, Names: resolve.TypeParamNames(v.Def)}
		env.Known = convert.All(env.Names, func(param string) resolve.Values { return l.Generics.Unify(declared, resolve.Values{receiver}, param) })
		found = append(found, &resolve.Value{Kind: resolve.NamedKind, Def: v.Def, Bound: receiver, Env: env})
	}
	return found
}

func (l *Layout) visibleExtensions(x resolve.Expr, place resolve.Def, name string) resolve.Values {
	var found resolve.Values
	if l.rules(x.File).Extensions == NamespaceExtensions {
		found = resolve.NamedValues(slices.DeleteFunc(l.Files.Definitions(name, x.File.Family, nil), func(d resolve.Def) bool {
			return !d.Get().Is(facts.Extension) || !l.seesNamespaceOf(place, d)
		}))
	} else {
		for c := place; c.Index >= 0 && len(l.Files.MayDefine(name)) > 0; c, _ = c.Parent() {
			if c.IsType() {
				found = append(found, l.membersOf(c.Instance(), name)...)
			} else {
				found = append(found, resolve.NamedValues(x.File.Declared(c.Index, name))...)
			}
		}
		for level := range l.outerScopes(place, name) {
			found = found.With(level)
		}
	}
	return found.Filter(func(v *resolve.Value) bool {
		return isNamed(v) && v.Def.Get().Is(facts.Extension) && len(v.Def.Get().Params) > 0
	})
}

func (l *Layout) seesNamespaceOf(place, d resolve.Def) bool {
	home := l.namespaceAt(d)
	owner, _ := d.Parent()
	return slices.Contains(l.namespacesAround(place), home) || slices.ContainsFunc(l.importsAt(place, facts.Wildcard), func(x resolve.Expr) bool {
		return slices.ContainsFunc(l.Eval.Named(x), func(v *resolve.Value) bool {
			return v.Def == owner || v.Kind == resolve.ModuleKind && slices.Contains(l.fullNames(place, v.Module.Name), home)
		})
	})
}

// mayBeHidden reports whether a receiver whose type is not known may have a member that wins over an extension.
func (l *Layout) mayBeHidden(x resolve.Expr, receiver *resolve.Value, extension resolve.Def) bool {
	if typeLabel(receiver) != "" {
		return false
	}
	extended := l.Eval.Read(extension.File.At(extension.Get().Params[0].Type))
	return len(extended) == 1 && slices.Contains(numbers, typeLabel(extended[0])) ||
		isUntyped(receiver) && !l.importsByName(x.File, x.Get().Name) && !resolve.IsDistinctive(x.Get().Name)
}

// needsNoReceiver leaves out the extensions that cannot be called as plain functions.
func (l *Layout) needsNoReceiver(v *resolve.Value) bool {
	return !isNamed(v) || !v.Def.Get().Is(facts.Extension) || l.rules(v.Def.File).Extensions != ScopedExtensions
}
