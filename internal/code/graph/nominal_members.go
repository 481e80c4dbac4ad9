package graph

import (
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/code/lang"
)

// selection evaluates a.b.
func (l *nominalLayout) selection(t thunk) values {
	e := t.expr()
	owners := l.read(t.at(e.A))
	switch {
	case e.Name == lang.This: // a lambda's receiver, from the type that is expected of it
		return owners.filter(func(v *value) bool { return v.is(lang.OpRecord) || isUntyped(v) }).
			flatMap(func(v *value) values { return l.Graph.member(v, lang.This) })
	case t.at(e.A).expr().Op == lang.OpModule: // an import takes all that has the name
		return l.nearest(t.file, owners.flatMap(func(v *value) values { return l.membersOf(v, e.Name) }))
	}
	if found, _ := l.suited(t, l.inNamespace(t, owners, e.Name)); len(found) > 0 {
		return found
	}
	return owners.flatMap(func(owner *value) values {
		return l.firstFitting(t, func(yield func(values) bool) { l.selectable(t, owner, yield) })
	}).prefer(func(v *value) bool { return !v.missing() })
}

// selectable gives what a.b may mean for one value of a, from what wins to what loses.
func (l *nominalLayout) selectable(t thunk, owner *value, yield func(values) bool) {
	e := t.expr()
	members := l.membersOf(owner, e.Name)
	if isJava(t.file) || l.namesType(t.at(e.A), owner) {
		yield(members)
		return
	}
	// The prelude writes the standard library's extensions as members, and the project's own win over those.
	members = members.filter(isPlain)
	if !yield(members.filter(isOurs)) {
		return
	}
	if isType(owner) && isKotlin(t.file) {
		owner = l.companionOr(owner)
	}
	extensions := l.extensionsOn(t, placeOf(t), owner)
	if ours := extensions.filter(isOurs); len(ours) > 0 && l.mayBeHidden(t, owner, ours[0].def) {
		extensions = ours.with(unknown)
	}
	if !yield(extensions.filter(func(v *value) bool { return isOurs(v) || v.kind == unknownKind })) || !yield(members) || !yield(extensions) {
		return
	}
	if l.nested && e.Name == "Value" && members.missing() { // of a nullable struct
		yield(values{owner})
	} else if !l.nested && l.importsByName(t.file, e.Name) { // a library's extension
		yield(vague)
	}
}

// namesType reports whether the value before a dot is a type, which takes no extensions unless it is a Kotlin object.
func (l *nominalLayout) namesType(t thunk, v *value) bool {
	if l.nested {
		return isType(v) || v.kind == unboundKind
	}
	return v.kind <= externalKind && t.expr().Op == lang.OpName && isCapitalized(t.expr().Name) && !l.eval(t).found()
}

// mayBeHidden reports whether a receiver whose type is not known may have a member that wins over an extension.
func (l *nominalLayout) mayBeHidden(t thunk, receiver *value, extension def) bool {
	if typeLabel(receiver) != "" {
		return false
	}
	extended := l.read(thunk{file: extension.file, id: extension.get().Params[0].Type})
	return len(extended) == 1 && slices.Contains(numbers, typeLabel(extended[0])) ||
		isUntyped(receiver) && !l.importsByName(t.file, t.expr().Name) && !isDistinctive(t.expr().Name)
}

func (l *nominalLayout) importsByName(f *file, name string) bool {
	return len(l.importsAt(def{f, -1}, name)) > 0
}

// membersOf lists all that a value has under a name, of any sort. Beside
// definitions it may hold what a library's base may have.
func (l *nominalLayout) membersOf(v *value, name string) values {
	switch {
	case v.kind == moduleKind:
		return l.member(v.module, name)
	case isType(v):
		return l.instanceOf(v, thunk{}).flatMap(func(instance *value) values { return l.membersOf(instance, name) })
	case v.is(lang.OpFunc) || v.is(lang.OpRecord):
		if strings.Contains(" invoke Invoke apply get call test accept compare ", " "+name+" ") {
			return values{v}
		}
		return external
	case v.is(lang.OpCollection):
		list := v.def.file.standard(v.def.file.list)[0].def
		items := &env{names: typeParamNames(list), known: []values{l.element(v, lang.OpEach, 0)}}
		return l.membersOf(&value{kind: instanceKind, def: list, env: items}, name)
	case v.kind == externalKind || v.kind == unboundKind:
		return values{{kind: externalKind, vague: v.vague}}
	case v.kind != instanceKind:
		return unknown
	}
	return remembered(l.Graph, l.members, memberKey{*v, "." + name}, func() values {
		found := l.inheritedMembers(v, name)
		for _, other := range accessorNames(name) {
			if !found.found() && !l.nested {
				found = l.inheritedMembers(v, other).filter(func(m *value) bool { return isOurs(m) && l.goesBy(m.def, name) }).or(found)
			}
		}
		return found
	})
}

// inheritedMembers lists the members of an instance's type and its ancestors, but not those that are hidden.
func (l *nominalLayout) inheritedMembers(v *value, name string) values {
	var found, doubt values
	holders := l.ancestors(v)
	if len(holders) >= maxAncestors {
		doubt = unknown
	}
	if object := v.def.file.standard("Object"); len(object) > 0 {
		holders = append(holders, l.selfOf(object[0].def)...)
	}
	for i, holder := range holders {
		d, f := holder.def.get(), holder.def.file
		if i > 0 || !v.super {
			found = l.withMembers(found, v, holder, name)
		}
		for _, base := range l.bases(holder) {
			if base.kind != instanceKind && (base.concrete || base.kind != externalKind || v.def.get().Kind == lang.Interface || isKotlin(f)) {
				doubt = doubt.with(l.membersOf(base, name))
			}
		}
		if f.isPrelude && i < len(holders)-1 {
			doubt = doubt.with(values{{kind: externalKind, vague: len(d.TypeParams) > 0}})
		} else if len(found) == 0 && (f.Partial || d.Is(lang.Open)) {
			doubt = doubt.with(unknown)
		}
	}
	if len(found) > 0 {
		return append(found, doubt.filter(func(v *value) bool { return v.kind == externalKind })...)
	}
	return doubt.or(absent)
}

// withMembers adds those of one holder, and of its companion, to what nearer ones have.
func (l *nominalLayout) withMembers(found values, receiver, holder *value, name string) values {
	own, nearer := l.ownMembers(holder.def, name), found
	for _, d := range own {
		if !slices.ContainsFunc(nearer, func(m *value) bool { return l.hidesMember(m.def, d) }) {
			found = append(found, &value{kind: namedKind, def: d, env: memberEnv(receiver, holder)})
		}
	}
	if companion := l.companionOr(holder); companion.def != holder.def {
		found = append(found, l.membersOf(companion, name).filter(isOurs)...)
	}
	return found
}

func (l *nominalLayout) hidesMember(nearer, further def) bool {
	if nearer.get().Kind.Callable() && further.get().Kind.Callable() {
		return l.sameParams(nearer, further) && (slices.EqualFunc(nearer.get().Params, further.get().Params, func(p, q lang.Param) bool {
			return nearer.file.isTypeParam(p.Type) == further.file.isTypeParam(q.Type)
		}) || slices.Contains(l.overriddenByName(nearer), further))
	}
	return nearer.get().Kind.Callable() == further.get().Kind.Callable() && nearer.isType() == further.isType()
}

// companionOr is the companion object of a Kotlin class, or else an instance of the class.
func (l *nominalLayout) companionOr(v *value) *value {
	if isKotlin(v.def.file) {
		for _, inner := range v.def.children(lang.Class) {
			if inner.get().Is(lang.Static) {
				return l.selfOf(inner)[0]
			}
		}
	}
	return l.selfOf(v.def)[0]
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

// goesBy reports whether a member can be reached under one of its accessorNames: Java sees
// accessors for Kotlin's properties and for Lombok's fields, and Kotlin sees a property for Java's getter.
func (l *nominalLayout) goesBy(d def, name string) bool {
	definition := d.get()
	owner, ok := d.parent()
	if !ok || !slices.Contains(accessorNames(definition.Name), name) && !slices.Contains(accessorNames(name), definition.Name) {
		return false
	}
	if definition.Kind == lang.Field {
		return len(name) > len(definition.Name) && (isKotlin(d.file) || owner.get().Is(lang.Open))
	}
	return definition.Kind == lang.Method && isJava(d.file) && len(definition.Params) == 0 && strings.HasPrefix(definition.Name, "get")
}

// otherLeads lists the names beside its own under which code may use d.
func (l *nominalLayout) otherLeads(d def) []lead {
	name := d.get().Name
	if short, ok := strings.CutSuffix(name, "Attribute"); ok && l.nested && short != "" {
		return []lead{{name: short, word: short, of: d}}
	}
	var leads []lead
	users := ".kt"
	if d.holdsValue() {
		users = ".java"
	}
	for _, other := range accessorNames(name) {
		if !l.nested && l.goesBy(d, other) {
			leads = append(leads, lead{name: other, word: other, of: d, suffix: users})
		}
	}
	return leads
}

// extensionsOn lists the extensions of t's name that are visible at a place and can take the receiver.
func (l *nominalLayout) extensionsOn(t thunk, place def, receiver *value) values {
	name := t.expr().Name
	var found values
	for _, v := range l.visibleExtensions(t, place, name) {
		d := v.def.get()
		declared := v.at(d.Params[0].Type)
		if l.match(values{receiver}, declared) == mismatches {
			continue
		}
		bound := &value{kind: namedKind, def: v.def, bound: receiver, env: &env{outer: v.env, names: typeParamNames(v.def)}}
		for _, param := range bound.env.names {
			bound.env.known = append(bound.env.known, l.unify(declared, values{receiver}, param))
		}
		found = append(found, bound)
	}
	return found
}

func (l *nominalLayout) visibleExtensions(t thunk, place def, name string) values {
	var found values
	if l.nested {
		found = namedValues(slices.DeleteFunc(l.definitions(name, t.file.family, nil), func(d def) bool {
			return !d.get().Is(lang.Extension) || !l.seesNamespaceOf(place, d)
		}))
	} else {
		for c := place; c.index >= 0 && len(l.filesDefining(name)) > 0; c, _ = c.parent() {
			if c.isType() {
				found = append(found, l.membersOf(l.selfOf(c)[0], name)...)
			} else {
				found = append(found, namedValues(t.file.declared(c.index, name))...)
			}
		}
		for level := range l.outerScopes(place, name) {
			found = found.with(level)
		}
	}
	return found.filter(func(v *value) bool {
		return isNamed(v) && v.def.get().Is(lang.Extension) && len(v.def.get().Params) > 0
	})
}

func (l *nominalLayout) seesNamespaceOf(place, d def) bool {
	home := l.namespaceAt(d)
	owner, _ := d.parent()
	return slices.Contains(l.namespacesAround(place), home) || slices.ContainsFunc(l.importsAt(place, lang.Wildcard), func(t thunk) bool {
		return slices.ContainsFunc(l.eval(t), func(v *value) bool {
			return v.def == owner || v.kind == moduleKind && slices.Contains(l.spellings(place, v.module.name), home)
		})
	})
}

// callResult evaluates the calls that the common rules do not: of an accessor that is
// defined as a field, and of a library, which cannot give one of the project's values unless it is given one.
func (l *nominalLayout) callResult(t thunk) (values, bool) {
	e := t.expr()
	callee := t.at(e.A)
	callees := l.eval(callee)
	switch {
	case isJava(t.file) && len(callees) > 0 && isNamed(callees[0]) && callees[0].def.holdsValue():
		return l.contents(callees), true
	case len(callees) == 0 || callees.found() || callees.has(unknownKind) || callees.has(absentKind):
		return nil, false
	}
	name := callee.expr().Name
	if result := commonResult(name); result != "" {
		return l.instances(t.file.standard(result), thunk{}).or(externalModule(result)), true
	}
	given := slices.ContainsFunc(callees, func(v *value) bool { return v.vague }) || callee.expr().Op == lang.OpApply || slices.ContainsFunc(e.List, func(id lang.ExprID) bool {
		return slices.ContainsFunc(l.read(t.at(id)), func(v *value) bool { return (v.kind != externalKind || v.vague) && !isFinal(typeLabel(v)) })
	})
	if callee.expr().Op == lang.OpName && isKotlin(t.file) && isCapitalized(name) {
		return values{{kind: externalKind, name: name, vague: given}}, true
	}
	return values{{kind: externalKind, vague: given}}, true
}

// commonResult is the type that a library's method of that name has everywhere, or "".
func commonResult(method string) string {
	switch method {
	case "toString", "ToString", "getMessage", "format", "Format":
		return "String"
	case "equals", "Equals", "isEmpty", "contains", "Contains":
		return "boolean"
	case "hashCode", "GetHashCode", "toInt", "intValue":
		return "int"
	case "getClass":
		return "Class"
	case "toLong", "longValue":
		return "long"
	}
	return ""
}

// component takes an instance apart by the order of its fields.
func (l *nominalLayout) component(t thunk) (values, bool) {
	e := t.expr()
	whole := l.read(t.at(e.A))
	if len(whole) != 1 || whole[0].kind != instanceKind {
		return nil, false
	}
	fields := whole[0].def.children(lang.Field)
	if int(e.N) >= len(fields) {
		return nil, false
	}
	return l.contents(l.membersOf(whole[0], fields[e.N].get().Name).filter(isNamed)), true
}
