package graph

import (
	"slices"

	"github.com/dossier/dossier/internal/code/lang"
)

// callOf is the call that a reference makes, or an expression without a list if that passes nothing.
func callOf(f *file, r *lang.Reference) thunk { return thunk{file: f, id: r.Extra} }

// choose picks among a class's constructors. Other overloads were chosen when their name was evaluated.
func (l *nominalLayout) choose(f *file, r *lang.Reference, found values, m *meaning) {
	isConstructor := func(v *value) bool { return isNamed(v) && v.def.get().Kind == lang.Constructor }
	constructors := found.filter(isConstructor)
	if best := l.bestOverloads(callOf(f, r), constructors); len(best) > 0 {
		found = found.filter(func(v *value) bool { return !isConstructor(v) }).with(best)
	}
	m.targets = found.defs()
	callables := found.filter(isCallable).defs()
	m.ambiguous = r.Use != lang.Imported && slices.ContainsFunc(callables, func(d def) bool {
		return !l.sameParams(d, callables[0]) && !areVariants(d, callables[0])
	}) ||
		len(m.targets) > 0 && found.has(unknownKind)
	// What a library's member holds may be the project's, but the member is not.
	if e := &f.Exprs[r.Target]; m.open && len(found) > 0 && !found.has(unknownKind) && !found.has(absentKind) {
		m.open = e.Op == lang.OpName && l.hasUntypedReceiver(thunk{file: f, id: r.Target}) ||
			e.Op == lang.OpMember && slices.ContainsFunc(l.read(thunk{file: f, id: e.A}), isUntyped)
	}
}

// areVariants reports whether two of Kotlin's types or members have one full name, as those for several platforms do.
func areVariants(x, y def) bool {
	return x.file != y.file && isKotlin(x.file) && isKotlin(y.file) && (x.isType() || x.isMember()) &&
		x.get().Name == y.get().Name && slices.Equal(scopeNames(x), scopeNames(y))
}

// admits reports whether a name that leads nowhere known is used as d could be.
func (l *nominalLayout) admits(f *file, r *lang.Reference, d def) bool {
	e, definition := &f.Exprs[r.Target], d.get()
	switch {
	case e.Op == lang.OpTypeName:
		return d.isType()
	case definition.Is(lang.Extension) && !isJava(f):
		return false // those that the place can see are among its targets
	case e.Op == lang.OpName && !d.isMember():
		return false
	case definition.Kind.Callable():
		return (e.List != nil || l.nested) && l.plainMisfit(f, r, d) == "" &&
			(r.Use != lang.Call || !slices.Contains(l.graded(callOf(f, r), &value{kind: namedKind, def: d}).grades, mismatches))
	}
	if isJava(f) {
		return e.List == nil || definition.Is(lang.Property)
	}
	return e.List == nil || d.isType() || r.Use != lang.Call || l.mayBeCalled(&value{kind: namedKind, def: d})
}

// excuses a call that fits once its receiver is counted, or that fits another overload.
func (l *nominalLayout) excuses(f *file, r *lang.Reference, d def) bool {
	found := l.eval(thunk{file: f, id: r.Target})
	if d.get().Kind == lang.Constructor {
		found = namedValues([]def{d})
	}
	args := l.argumentsAt(f, r)
	return slices.ContainsFunc(found, func(v *value) bool { return !isCallable(v) || args.misfit(l.paramsOf(v)) == "" })
}

// dispatch says how certain it is that a reference to a member of a base reaches target, or "".
func (l *nominalLayout) dispatch(f *file, r *lang.Reference, m meaning, target def) Certainty {
	owner, ok := target.parent()
	t := thunk{file: f, id: r.Target}
	if !ok || !owner.isType() || r.Use == lang.Imported || t.expr().Op != lang.OpMember && t.expr().Op != lang.OpName {
		return ""
	}
	bases := l.overriddenByName(target)
	var best Certainty
	for _, receiver := range l.receiversOf(t, target) {
		switch {
		case receiver.super:
		case receiver.kind == instanceKind && !receiver.def.file.isPrelude:
			if slices.ContainsFunc(m.targets, func(d def) bool { return slices.Contains(bases, d) }) &&
				l.anyCarrier(target, func(t def) bool { return l.descends(t, receiver.def) }) {
				best = Resolved
			}
		case !takesAnything(t, values{receiver}) && typeLabel(receiver) != "" && r.Use == lang.Call && l.plainMisfit(f, r, target) == "" &&
			(receiver.kind == instanceKind || receiver.kind == externalKind) && l.matchInstance(l.selfOf(owner)[0], receiver) > mayMatch:
			best = max(best, Possible) // a library's interface has implementations beyond counting
		}
	}
	if best == Resolved && m.ambiguous {
		return Possible
	}
	return best
}

// receiversOf lists the values that t takes a member like target from.
func (l *nominalLayout) receiversOf(t thunk, target def) values {
	e := t.expr()
	if e.Op == lang.OpName {
		for receiver := range l.implicitReceivers(t) {
			if l.membersOf(receiver, e.Name).found() {
				return values{receiver}
			}
		}
		return nil
	}
	return l.read(t.at(e.A)).flatMap(func(v *value) values {
		if isType(v) && e.List != nil && !target.get().Is(lang.Static) { // as in Shape::area
			return l.instanceOf(v, thunk{})
		}
		return values{v}
	})
}
