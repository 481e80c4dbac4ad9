package graph

import (
	"iter"
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/code/lang"
)

func (l *nominalLayout) evaluate(t thunk) (values, bool) {
	switch e := t.expr(); e.Op {
	case lang.OpTypeName:
		return l.typeName(t), true
	case lang.OpName:
		if e.Name == lang.This {
			return l.innermostReceiver(t), true
		}
		return l.firstFitting(t, l.scopesOf(t)), true
	case lang.OpMember:
		return l.selection(t), true
	case lang.OpCall:
		return l.callResult(t)
	case lang.OpNth:
		return l.component(t)
	case lang.OpFirst:
		return l.read(t.at(e.List[0])).or(l.read(t.at(e.List[1]))), true
	}
	return nil, false
}

func placeOf(t thunk) def { return def{t.file, int(t.expr().N)} }

// unknownName stands for a name that the project does not define. It keeps the name, which tells types apart.
func unknownName(name string) values { return values{{kind: unboundKind, name: name}} }

func (l *nominalLayout) typeName(t thunk) values {
	e := t.expr()
	found := l.typeNamed(t, e.Name)
	if l.nested && !found.found() {
		if attribute := l.typeNamed(t, e.Name+"Attribute"); attribute.found() {
			return attribute
		}
	}
	return found
}

func (l *nominalLayout) typeNamed(t thunk, name string) values {
	e := t.expr()
	types := func(found values) values {
		return found.filter(func(v *value) bool {
			return v.kind != namedKind || isType(v) && (!l.nested || len(v.def.get().TypeParams) == len(e.List))
		})
	}
	if e.A != 0 {
		return types(l.qualifiedBy(t, name)).or(unknown)
	}
	place := placeOf(t)
	for c := place; c.index >= 0 && len(l.filesDefining(name)) > 0; c, _ = c.parent() {
		if !c.isType() {
			continue
		}
		if found := types(l.membersOf(l.selfOf(c)[0], name)).filter(isType); len(found) > 0 {
			return found
		}
	}
	for level := range l.outerScopes(place, name) {
		if found := types(level); len(found) > 0 {
			return found
		}
	}
	return unknownName(name)
}

// qualifiedBy finds a name in the type or namespace that the A of t names.
func (l *nominalLayout) qualifiedBy(t thunk, name string) values {
	owners := l.eval(t.at(t.expr().A))
	if found := l.inNamespace(t, owners, name); len(found) > 0 {
		return found
	}
	return owners.flatMap(func(owner *value) values { return l.membersOf(owner, name) })
}

// inNamespace finds a name in the namespace that the A of t spells out, if the owners do not explain that.
func (l *nominalLayout) inNamespace(t thunk, owners values, name string) values {
	if owners.found() {
		return nil
	}
	namespace, e := "", t.at(t.expr().A).expr()
	for ; e.Op == lang.OpMember && e.List == nil || e.Op == lang.OpTypeName && e.A != 0; e = &t.file.Exprs[e.A] {
		if namespace = "." + e.Name + namespace; len(namespace) > maxNesting {
			return nil
		}
	}
	if e.Op != lang.OpName && e.Op != lang.OpTypeName {
		return nil
	}
	namespace = e.Name + namespace
	for _, outer := range append(l.namespacesAround(def{t.file, int(e.N)}), "") {
		if found := l.declaredIn(t.file.family, strings.TrimPrefix(outer+"."+namespace, "."), name); len(found) > 0 {
			return l.nearest(t.file, found)
		}
	}
	if isStandardNamespace(namespace) {
		return t.file.standard(name).filter(isType)
	}
	return nil
}

// outerScopes gives what a name means outside all classes, from the scope that wins to that which loses.
func (l *nominalLayout) outerScopes(place def, name string) iter.Seq[values] {
	return func(yield func(values) bool) {
		f := place.file
		if f.isPrelude {
			yield(f.standard(name))
			return
		}
		var named, all, doubt values
		for _, t := range l.importsAt(place, name) {
			named = named.with(l.eval(t))
		}
		if !yield(named) {
			return
		}
		for _, namespace := range l.namespacesAround(place) {
			if !yield(l.nearest(f, l.declaredIn(f.family, namespace, name))) {
				return
			}
		}
		for _, t := range l.importsAt(place, lang.Wildcard) {
			for _, source := range l.eval(t) {
				if source.kind != moduleKind {
					all = all.with(l.membersOf(source, name).filter(isNamed))
					continue
				}
				for _, namespace := range l.spellings(place, source.module.name) {
					all = all.with(l.declaredIn(f.family, namespace, name))
				}
				// C# imports only whole namespaces, so that would put every name in doubt.
				if !l.nested && len(l.filesOf(f.family, source.module.name)) == 0 {
					doubt = externalModule(name)
				}
			}
		}
		if !yield(l.nearest(f, all)) || !yield(f.standard(name)) {
			return
		}
		if strings.HasSuffix(name, "Kt") {
			doubt = moduleValue(&module{family: f.family, name: f.Package})
		}
		yield(doubt)
	}
}

func isNamed(v *value) bool { return v.kind == namedKind }

// spellings lists the namespaces that a name may mean at a place.
func (l *nominalLayout) spellings(place def, namespace string) []string {
	list := []string{namespace}
	for _, outer := range l.namespacesAround(place) {
		if l.nested && outer != "" {
			list = append(list, outer+"."+namespace)
		}
	}
	return list
}

// implicitReceivers gives the values whose members a bare name can mean, innermost first.
func (l *nominalLayout) implicitReceivers(t thunk) iter.Seq[*value] {
	return func(yield func(*value) bool) {
		for _, id := range t.at(t.expr().A).expr().List {
			for _, receiver := range l.read(t.at(id)) {
				if !yield(receiver) {
					return
				}
			}
		}
		for c := placeOf(t); c.index >= 0; c, _ = c.parent() {
			if c.isType() && !yield(l.selfOf(c)[0]) {
				return
			}
		}
	}
}

func (l *nominalLayout) innermostReceiver(t thunk) values {
	for receiver := range l.implicitReceivers(t) {
		// Few of the lambdas that a library takes have a receiver.
		if !isUntyped(receiver) {
			return values{receiver}
		}
	}
	return unknown
}

func (l *nominalLayout) hasUntypedReceiver(t thunk) bool {
	for receiver := range l.implicitReceivers(t) {
		if isUntyped(receiver) {
			return true
		}
	}
	return false
}

// scopesOf gives what a bare name may mean, innermost scope first.
func (l *nominalLayout) scopesOf(t thunk) iter.Seq[values] {
	return func(yield func(values) bool) {
		place, name := placeOf(t), t.expr().Name
		for c := place; c.index >= 0; c, _ = c.parent() {
			if !c.isType() && c.get().Kind != lang.Module && !yield(namedValues(t.file.declared(c.index, name)).filter(isPlain)) {
				return
			}
		}
		for receiver := range l.implicitReceivers(t) {
			if !yield(l.membersOf(receiver, name).filter(isPlain)) {
				return
			}
			if isKotlin(t.file) && receiver.kind >= externalKind && !isUntyped(receiver) && !yield(l.extensionsOn(t, place, receiver)) {
				return
			}
		}
		for level := range l.outerScopes(place, name) {
			if !yield(level.filter(isPlain)) {
				return
			}
		}
		if isKotlin(t.file) && t.expr().A != 0 {
			if found := l.extensionsOn(t, place, unknown[0]).filter(isOurs); len(found) > 0 && l.hasUntypedReceiver(t) {
				if l.mayBeHidden(t, unknown[0], found[0].def) {
					found = found.with(unknown)
				}
				yield(found)
			}
		}
	}
}

// isPlain leaves out Kotlin's extensions, which Kotlin cannot call without a receiver.
func isPlain(v *value) bool {
	return v.kind != namedKind || !v.def.get().Is(lang.Extension) || !isKotlin(v.def.file)
}

// isUntyped reports whether a value may be of any type. A library's generic type is vague too, but has a name.
func isUntyped(v *value) bool { return v.kind == unknownKind || v.vague && v.name == "" }

func isOurs(v *value) bool { return v.kind == namedKind && !v.def.file.isPrelude }

// firstFitting takes the first scope with something that can stand where t does.
// If the arguments fit nothing, it is the first that would do with other arguments.
func (l *nominalLayout) firstFitting(t thunk, scopes iter.Seq[values]) values {
	var unfit, doubt values
	standard := false
	for level := range scopes {
		standard = standard || slices.ContainsFunc(level, func(v *value) bool { return isNamed(v) && !isOurs(v) })
		found, fits := l.suited(t, level.filter(isNamed))
		if fits {
			if level.has(unknownKind) {
				return found.with(unknown)
			}
			return found
		}
		if len(doubt) == 0 || !isKotlin(t.file) { // or else a library's receiver may well have it
			unfit = unfit.or(found)
		}
		if len(unfit) == 0 && len(level) == 1 && level[0].kind == externalKind && level[0].name != "" {
			return level // imported from a library
		}
		doubt = doubt.with(level.filter(func(v *value) bool { return !isNamed(v) && !v.missing() }))
	}
	// A library that is known to have the name may well have overloads of it.
	if len(doubt) > 0 && slices.ContainsFunc(unfit, func(v *value) bool {
		return isOurs(v) && (standard || v.def.get().Is(lang.Overriding) || v.bound != nil && typeLabel(v.bound) == "" && !isDistinctive(v.def.get().Name)) ||
			!v.def.isMember() && v.bound == nil
	}) {
		return doubt
	}
	if e := t.expr(); e.Op == lang.OpName {
		// A name in capitals is more likely a library's type than a member of a library's base.
		if len(unfit) == 0 && e.List == nil && !l.nested && isCapitalized(e.Name) && len(doubt) > 0 && !doubt.found() {
			return externalModule(e.Name)
		}
		return unfit.or(doubt).or(unknownName(e.Name))
	}
	return unfit.or(doubt).or(absent)
}

func isCapitalized(name string) bool {
	return len(name) > 1 && name[0] >= 'A' && name[0] <= 'Z' && name[1] >= 'a' && name[1] <= 'z'
}

// suited keeps the definitions of the sort that t needs, and reports whether they fit its arguments.
func (l *nominalLayout) suited(t thunk, found values) (values, bool) {
	e := t.expr()
	found = found.filter(func(v *value) bool { return v.def.file == t.file || !isPrivate(v.def) })
	callables := found.filter(isCallable)
	others := found.filter(func(v *value) bool { return !isCallable(v) })
	switch {
	case e.List == nil:
		others = others.prefer(func(v *value) bool { return !isType(v) }).prefer(func(v *value) bool { return len(v.def.get().TypeParams) == 0 })
		if l.nested { // a method group
			others = others.or(callables)
		}
		for _, v := range callables {
			if v.def.get().Name != e.Name && isKotlin(t.file) {
				others = others.with(values{{kind: namedKind, def: v.def, env: v.env, getter: true}})
			}
		}
		return others, len(others) > 0
	case isJava(t.file):
		others = others.filter(func(v *value) bool { return v.def.get().Is(lang.Property) || v.def.get().Name != e.Name })
	case l.nested:
		others = others.filter(func(v *value) bool { return !isType(v) })
	}
	if e.List[0] == 0 {
		return callables.or(others), len(callables)+len(others) > 0
	}
	call := t.at(e.List[0])
	if best := l.bestOverloads(call, callables); len(best) > 0 {
		return best, true
	}
	if callable := others.filter(func(v *value) bool { return isType(v) || isJava(t.file) || l.mayBeCalled(v) }); len(callable) > 0 {
		return callable, len(callables) == 0 || isType(callable[0]) || len(call.expr().List) == 0
	}
	return callables, false
}

// mayBeCalled reports whether a field or variable may hold a function.
func (l *nominalLayout) mayBeCalled(v *value) bool {
	return slices.ContainsFunc(l.contents(values{v}), func(held *value) bool {
		return held.kind <= externalKind && !isFinal(typeLabel(held)) || len(l.signatures(held)) > 0
	})
}
