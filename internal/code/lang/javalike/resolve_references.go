package javalike

import (
	"slices"

	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/code/resolve"
)

// Refine picks among a class's constructors. Other overloads were chosen when their name was evaluated.
func (l *Layout) Refine(f *resolve.File, r *facts.Reference, found resolve.Values, m *resolve.Resolution) {
	isConstructor := func(v *resolve.Value) bool { return isNamed(v) && v.Def.Get().Kind == facts.Constructor }
	constructors := found.Filter(isConstructor)
	if best := l.bestOverloads(f.At(r.Extra), constructors); len(best) > 0 {
		found = found.Filter(func(v *resolve.Value) bool { return !isConstructor(v) }).With(best)
	}
	m.Targets = found.Defs()
	callables := found.Filter(resolve.IsCallable).Defs()
	m.Ambiguous = r.Use != facts.Imported && slices.ContainsFunc(callables, func(d resolve.Def) bool {
		return !l.Hierarchy.SameParams(d, callables[0]) && !l.AreVariants(d, callables[0])
	}) ||
		len(m.Targets) > 0 && found.Has(resolve.UnknownKind)
	// What a library's member holds may be the project's, but the member is not.
	if e := &f.Exprs[r.Target]; m.Open && len(found) > 0 && !found.Has(resolve.UnknownKind) && !found.Has(resolve.AbsentKind) {
		m.Open = e.Op == facts.OpName && l.hasUntypedReceiver(f.At(r.Target)) ||
			e.Op == facts.OpMember && slices.ContainsFunc(l.Eval.Read(f.At(e.A)), isUntyped)
	}
}

// AreVariants reports whether two types or members have one full name, as those for several platforms do.
func (l *Layout) AreVariants(x, y resolve.Def) bool {
	return x.File != y.File && l.rules(x.File).PlatformVariants && l.rules(y.File).PlatformVariants && (x.IsType() || x.IsMember()) &&
		x.Get().Name == y.Get().Name && slices.Equal(resolve.ScopeNames(x), resolve.ScopeNames(y))
}

// CouldName reports whether a name that leads nowhere known is used as d could be.
func (l *Layout) CouldName(f *resolve.File, r *facts.Reference, d resolve.Def) bool {
	e, definition, rules := &f.Exprs[r.Target], d.Get(), l.rules(f)
	switch {
	case e.Op == facts.OpTypeName:
		return d.IsType()
	case definition.Is(facts.Extension) && rules.Extensions != NoExtensions:
		return false // those that the place can see are among its targets
	case e.Op == facts.OpName && !d.IsMember():
		return false
	case definition.Kind.Callable():
		return (e.List != nil || rules.MethodGroups) && l.Calls.MisfitAsDeclared(f, r, d) == "" &&
			(r.Use != facts.Call || !slices.Contains(l.graded(f.At(r.Extra), d.Value()).grades, mismatches))
	case rules.CallsOnlyMethods:
		return e.List == nil || definition.Is(facts.Property)
	}
	return e.List == nil || d.IsType() || r.Use != facts.Call || l.mayBeCalled(d.Value())
}

// AllowsMisfit accepts a call that fits once its receiver is counted, or that fits another overload.
func (l *Layout) AllowsMisfit(f *resolve.File, r *facts.Reference, d resolve.Def) bool {
	found := l.Eval.Named(f.At(r.Target))
	if d.Get().Kind == facts.Constructor {
		found = resolve.NamedValues([]resolve.Def{d})
	}
	args := l.Calls.ArgumentsAt(f, r)
	return slices.ContainsFunc(found, func(v *resolve.Value) bool { return !resolve.IsCallable(v) || args.Misfit(l.paramsOf(v)) == "" })
}

// Dispatch says how certain it is that a reference to a member of a base reaches target, or "".
func (l *Layout) Dispatch(f *resolve.File, r *facts.Reference, m resolve.Resolution, target resolve.Def) resolve.Certainty {
	owner, ok := target.Parent()
	x := f.At(r.Target)
	if !ok || !owner.IsType() || r.Use == facts.Imported || x.Get().Op != facts.OpMember && x.Get().Op != facts.OpName {
		return ""
	}
	bases := l.Hierarchy.OverriddenByName(target)
	var best resolve.Certainty
	for _, receiver := range l.receiversOf(x, target) {
		switch {
		case receiver.Super:
		case receiver.Kind == resolve.InstanceKind && !receiver.Def.File.IsPrelude:
			if slices.ContainsFunc(m.Targets, func(d resolve.Def) bool { return slices.Contains(bases, d) }) &&
				l.Hierarchy.InSubtype(target, receiver.Def) {
				best = resolve.Resolved
			}
		case !takesAnything(x, resolve.Values{receiver}) && typeLabel(receiver) != "" && r.Use == facts.Call && l.Calls.MisfitAsDeclared(f, r, target) == "" &&
			(receiver.Kind == resolve.InstanceKind || receiver.Kind == resolve.ExternalKind) && l.matchInstance(owner.Instance(), receiver) > mayMatch:
			best = max(best, resolve.Possible) // a library's interface has implementations beyond counting
		}
	}
	if best == resolve.Resolved && m.Ambiguous {
		return resolve.Possible
	}
	return best
}

// receiversOf lists the values that x takes a member like target from.
func (l *Layout) receiversOf(x resolve.Expr, target resolve.Def) resolve.Values {
	e := x.Get()
	if e.Op == facts.OpName {
		for receiver := range l.implicitReceivers(x) {
			if l.membersOf(receiver, e.Name).Found() {
				return resolve.Values{receiver}
			}
		}
		return nil
	}
	return l.Eval.Read(x.At(e.A)).FlatMap(func(v *resolve.Value) resolve.Values {
		if isType(v) && e.List != nil && !target.Get().Is(facts.Static) { // as in Shape::area
			return l.Eval.InstanceOf(v, resolve.Expr{})
		}
		return resolve.Values{v}
	})
}
