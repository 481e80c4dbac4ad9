package javalike

import (
	"iter"
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/code/resolve"
)

// Evaluate looks names up by their kind, since a type, a value and a method can share one.
func (l *Layout) Evaluate(x resolve.Expr) (resolve.Values, bool) {
	switch e := x.Get(); e.Op {
	case facts.OpTypeName:
		return l.typeName(x), true
	case facts.OpName:
		if e.Name == facts.This {
			return l.innermostReceiver(x), true
		}
		return l.firstFitting(x, l.scopesOf(x)), true
	case facts.OpMember:
		return l.selection(x), true
	case facts.OpCall:
		return l.callResult(x)
	case facts.OpNth:
		return l.component(x)
	case facts.OpKey:
		if e.Name != "" {
			return l.fieldSet(x), true
		}
	case facts.OpFirst:
		return l.Eval.Read(x.At(e.List[0])).Or(l.Eval.Read(x.At(e.List[1]))), true
	}
	return nil, false
}

func placeOf(x resolve.Expr) resolve.Def { return x.File.Def(int(x.Get().N)) }

// unknownName stands for a name that the project does not define. It keeps the name, which tells types apart.
func unknownName(name string) resolve.Values {
	return resolve.Values{{Kind: resolve.UnboundKind, Name: name}}
}

func (l *Layout) typeName(x resolve.Expr) resolve.Values {
	e := x.Get()
	found := l.typeNamed(x, e.Name)
	if suffix := l.rules(x.File).TypeSuffix; suffix != "" && !found.Found() {
		if whole := l.typeNamed(x, e.Name+suffix); whole.Found() {
			return whole
		}
	}
	return found
}

func (l *Layout) typeNamed(x resolve.Expr, name string) resolve.Values {
	e := x.Get()
	types := func(found resolve.Values) resolve.Values {
		return found.Filter(func(v *resolve.Value) bool {
			return v.Kind != resolve.NamedKind || isType(v) && (!l.rules(x.File).TypesDifferByArity || len(v.Def.Get().TypeParams) == len(e.List))
		})
	}
	if e.A != 0 {
		return types(l.qualifiedBy(x, name)).Or(resolve.Unknown)
	}
	place := placeOf(x)
	for c := place; c.Index >= 0 && len(l.Files.MayDefine(name)) > 0; c, _ = c.Parent() {
		if !c.IsType() && c.Get().Receiver == 0 {
			continue
		}
		members := l.Names.SelfOf(c).FlatMap(func(self *resolve.Value) resolve.Values { return l.membersOf(self, name) })
		if found := types(members.With(resolve.NamedValues(x.File.Declared(c.Index, name)))).Filter(isType); len(found) > 0 {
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

// qualifiedBy finds a name in the type or namespace that the A of x names.
func (l *Layout) qualifiedBy(x resolve.Expr, name string) resolve.Values {
	owners := l.Eval.Named(x.At(x.Get().A))
	if found := l.inNamespace(x, owners, name); len(found) > 0 {
		return found
	}
	return owners.FlatMap(func(owner *resolve.Value) resolve.Values { return l.withAdded(x, owner, name) })
}

// inNamespace finds a name in the namespace that the A of x spells out, if the owners do not explain that.
func (l *Layout) inNamespace(x resolve.Expr, owners resolve.Values, name string) resolve.Values {
	if owners.Found() {
		return nil
	}
	namespace, e := "", x.At(x.Get().A).Get()
	for ; e.Op == facts.OpMember && e.List == nil || e.Op == facts.OpTypeName && e.A != 0; e = &x.File.Exprs[e.A] {
		if namespace = "." + e.Name + namespace; len(namespace) > resolve.MaxNesting {
			return nil
		}
	}
	if e.Op != facts.OpName && e.Op != facts.OpTypeName {
		return nil
	}
	namespace = e.Name + namespace
	for _, outer := range append(l.namespacesAround(x.File.Def(int(e.N))), "") {
		if found := l.declaredIn(x.File.Family, strings.TrimPrefix(outer+"."+namespace, "."), name); len(found) > 0 {
			return l.nearest(x.File, found)
		}
	}
	if l.isStandard(namespace) {
		return x.File.Standard(name).Filter(isType)
	}
	return nil
}

// outerScopes gives what a name means outside all classes, from the scope that wins to that which loses.
func (l *Layout) outerScopes(place resolve.Def, name string) iter.Seq[resolve.Values] {
	return func(yield func(resolve.Values) bool) {
		f := place.File
		if f.IsPrelude {
			yield(f.Standard(name))
			return
		}
		if !yield(resolve.Gather(l.importsAt(place, name), l.Eval.Named)) {
			return
		}
		for _, namespace := range l.namespacesAround(place) {
			if !yield(l.nearest(f, l.declaredIn(f.Family, namespace, name))) {
				return
			}
		}
		var all, doubt resolve.Values
		for _, x := range l.importsAt(place, facts.Wildcard) {
			for _, source := range l.Eval.Read(x) {
				if source.Kind != resolve.ModuleKind {
					if all = all.With(l.membersOf(source, name).Filter(isNamed)); source.Kind == resolve.UnknownKind {
						doubt = resolve.Unknown
					}
					continue
				}
				for _, namespace := range l.fullNames(place, source.Module.Name) {
					all = all.With(l.declaredIn(f.Family, namespace, name))
				}
				if !l.rules(f).ImportsOnlyNamespaces && len(l.filesOf(f.Family, source.Module.Name)) == 0 && doubt == nil {
					doubt = resolve.ExternalModule(name)
				}
			}
		}
		if !yield(l.nearest(f, all)) || !yield(f.Standard(name)) {
			return
		}
		if l.isFileClass(name) {
			doubt = resolve.ModuleValue(&resolve.Module{Family: f.Family, Name: f.Package})
		}
		yield(doubt)
	}
}

func isNamed(v *resolve.Value) bool { return v.Kind == resolve.NamedKind }

// fullNames lists the namespaces that a name may mean at a place.
func (l *Layout) fullNames(place resolve.Def, namespace string) []string {
	list := []string{namespace}
	for _, outer := range l.namespacesAround(place) {
		if l.rules(place.File).NestedNamespaces && outer != "" {
			list = append(list, outer+"."+namespace)
		}
	}
	return list
}

// implicitReceivers gives the values whose members a bare name can mean, innermost first.
func (l *Layout) implicitReceivers(x resolve.Expr) iter.Seq[*resolve.Value] {
	return func(yield func(*resolve.Value) bool) {
		for _, id := range x.At(x.Get().A).Get().List {
			for _, receiver := range l.Eval.Read(x.At(id)) {
				if !yield(receiver) {
					return
				}
			}
		}
		for c := placeOf(x); c.Index >= 0; c, _ = c.Parent() {
			if !c.IsType() && c.Get().Receiver == 0 {
				continue
			}
			for _, self := range l.Names.SelfOf(c) {
				if !yield(self) {
					return
				}
			}
		}
	}
}

func (l *Layout) innermostReceiver(x resolve.Expr) resolve.Values {
	for receiver := range l.implicitReceivers(x) {
		// Few of the lambdas that a library takes have a receiver.
		if !isUntyped(receiver) {
			return resolve.Values{receiver}
		}
	}
	return resolve.Unknown
}

func (l *Layout) hasUntypedReceiver(x resolve.Expr) bool {
	return resolve.Any(l.implicitReceivers(x), isUntyped)
}

// scopesOf gives what a bare name may mean, innermost scope first.
func (l *Layout) scopesOf(x resolve.Expr) iter.Seq[resolve.Values] {
	return func(yield func(resolve.Values) bool) {
		place, name, scoped := placeOf(x), x.Get().Name, l.rules(x.File).Extensions == ScopedExtensions
		for c := place; c.Index >= 0; c, _ = c.Parent() {
			if !c.IsType() && c.Get().Kind != facts.Module && !yield(resolve.NamedValues(x.File.Declared(c.Index, name)).Filter(l.needsNoReceiver)) {
				return
			}
		}
		for receiver := range l.implicitReceivers(x) {
			if !yield(l.withAdded(x, receiver, name).Filter(l.needsNoReceiver)) {
				return
			}
			if scoped && receiver.Kind >= resolve.ExternalKind && !isUntyped(receiver) && !yield(l.extensionsOn(x, place, receiver)) {
				return
			}
		}
		for level := range l.outerScopes(place, name) {
			if !yield(level.Filter(l.needsNoReceiver)) {
				return
			}
		}
		if scoped && x.Get().A != 0 {
			if found := l.extensionsOn(x, place, resolve.Unknown[0]).Filter(inProject); len(found) > 0 && l.hasUntypedReceiver(x) {
				if l.mayBeHidden(x, resolve.Unknown[0], found[0].Def) {
					found = found.With(resolve.Unknown)
				}
				yield(found)
			}
		}
	}
}

// isUntyped reports whether a value may be of any type. A library's generic type is vague too, but has a name.
func isUntyped(v *resolve.Value) bool {
	return v.Kind == resolve.UnknownKind || v.Vague && v.Name == ""
}

func inProject(v *resolve.Value) bool { return v.Kind == resolve.NamedKind && !v.Def.File.IsPrelude }

// firstFitting takes the first scope with something that can stand where x does.
// If the arguments fit nothing, it is the first that would do with other arguments.
func (l *Layout) firstFitting(x resolve.Expr, scopes iter.Seq[resolve.Values]) resolve.Values {
	var unfit, doubt resolve.Values
	standard := false
	for level := range scopes {
		standard = standard || slices.ContainsFunc(level, func(v *resolve.Value) bool { return isNamed(v) && !inProject(v) })
		found, fits := l.ofKindNeeded(x, level.Filter(isNamed))
		if fits {
			if level.Has(resolve.UnknownKind) {
				return found.With(resolve.Unknown)
			}
			return found
		}
		if len(doubt) == 0 || !l.rules(x.File).LambdaReceivers { // or else a library's receiver may well have it
			unfit = unfit.Or(found)
		}
		if len(unfit) == 0 && len(level) == 1 && level[0].Kind == resolve.ExternalKind && level[0].Name != "" {
			return level // imported from a library
		}
		doubt = doubt.With(level.Filter(func(v *resolve.Value) bool { return !isNamed(v) && !v.Missing() }))
	}
	// A library that is known to have the name may well have overloads of it.
	if len(doubt) > 0 && slices.ContainsFunc(unfit, func(v *resolve.Value) bool {
		return inProject(v) && (standard || v.Def.Get().Is(facts.Overriding) || v.Bound != nil && typeLabel(v.Bound) == "" && !resolve.IsDistinctive(v.Def.Get().Name)) ||
			!v.Def.IsMember() && v.Bound == nil
	}) {
		return doubt
	}
	if e := x.Get(); e.Op == facts.OpName {
		// A name in capitals is more likely a library's type than a member of a library's base.
		if len(unfit) == 0 && e.List == nil && !l.rules(x.File).CapitalizedMembers && isCapitalized(e.Name) && len(doubt) > 0 && !doubt.Found() {
			return resolve.ExternalModule(e.Name)
		}
		return unfit.Or(doubt).Or(unknownName(e.Name))
	}
	return unfit.Or(doubt).Or(resolve.Absent)
}

func isCapitalized(name string) bool {
	return len(name) > 1 && name[0] >= 'A' && name[0] <= 'Z' && name[1] >= 'a' && name[1] <= 'z'
}

// ofKindNeeded keeps the definitions of the sort that x needs, and reports whether they fit its arguments.
func (l *Layout) ofKindNeeded(x resolve.Expr, found resolve.Values) (resolve.Values, bool) {
	e, rules := x.Get(), l.rules(x.File)
	found = found.Filter(func(v *resolve.Value) bool { return v.Def.File == x.File || !isPrivate(v.Def) })
	callables := found.Filter(resolve.IsCallable)
	others := found.Filter(func(v *resolve.Value) bool { return !resolve.IsCallable(v) })
	switch {
	case e.List == nil:
		others = others.Prefer(func(v *resolve.Value) bool { return !isType(v) }).Prefer(func(v *resolve.Value) bool { return len(v.Def.Get().TypeParams) == 0 })
		if rules.TypesDifferByArity {
			others = others.Filter(func(v *resolve.Value) bool { return !isType(v) || len(v.Def.Get().TypeParams) == 0 })
		}
		if rules.MethodGroups {
			others = others.Or(callables)
		}
		for _, v := range callables {
			if v.Def.Get().Name != e.Name && rules.ReadsGetters {
				others = others.With(resolve.Values{{Kind: resolve.NamedKind, Def: v.Def, Env: v.Env, Getter: true}})
			}
		}
		return others, len(others) > 0
	case rules.CallsOnlyMethods:
		others = others.Filter(func(v *resolve.Value) bool { return v.Def.Get().Is(facts.Property) || v.Def.Get().Name != e.Name })
	case !rules.ConstructsByCall:
		others = others.Filter(func(v *resolve.Value) bool { return !isType(v) })
	}
	if e.List[0] == 0 {
		return callables.Or(others), len(callables)+len(others) > 0
	}
	call := x.At(e.List[0])
	if best := l.bestOverloads(call, callables); len(best) > 0 {
		return best, true
	}
	if callable := others.Filter(func(v *resolve.Value) bool { return isType(v) || rules.CallsOnlyMethods || l.mayBeCalled(v) }); len(callable) > 0 {
		return callable, len(callables) == 0 || isType(callable[0]) || len(call.Get().List) == 0
	}
	return callables, false
}

// mayBeCalled reports whether a field or variable may hold a function.
func (l *Layout) mayBeCalled(v *resolve.Value) bool {
	return slices.ContainsFunc(l.Eval.Contents(resolve.Values{v}), func(held *resolve.Value) bool {
		return held.Kind <= resolve.ExternalKind && !isFinal(typeLabel(held)) || len(l.Calls.Signatures(held)) > 0
	})
}
