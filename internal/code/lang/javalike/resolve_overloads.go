package javalike

import (
	"slices"

	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/code/resolve"
)

// grade is how well an argument matches a parameter. All but unlikely and mayMatch are certain.
type grade int

const (
	mismatches grade = 0
	unlikely   grade = 5  // it would take a conversion or a base that is not known
	boxes      grade = 10 // the parameter takes anything
	mayMatch   grade = 50
	widens     grade = 70
	descends   grade = 90 // less one for each step
	inferred   grade = 95 // a type parameter takes the type of its argument
	equals     grade = 100
)

// maxCompared bounds the overloads that are weighed against one another.
const maxCompared = 64

// overload is a candidate for a call, with the parameter and the grade of each argument.
type overload struct {
	*resolve.Value
	params  []resolve.Expr
	grades  []grade
	penalty int // how far it relies on defaults, repetition and inference
}

// bestOverloads keeps the callables that can take a call's arguments and that no other is known to take better.
func (l *Layout) bestOverloads(call resolve.Expr, callables resolve.Values) resolve.Values {
	args := resolve.ArgumentsOf(call.File, call.Get().List)
	fitting := callables.Filter(func(v *resolve.Value) bool { return args.Misfit(l.paramsOf(v)) == "" })
	if len(fitting) == 1 && fitting[0].Bound == nil && !fitting[0].Def.Get().Is(facts.Overriding) &&
		!slices.ContainsFunc(call.Get().List, call.File.IsCallback) {
		return fitting
	}
	if len(fitting) > maxCompared {
		return fitting[:resolve.MaxValues-1].With(resolve.Unknown)
	}
	candidates := convert.All(fitting, func(v *resolve.Value) overload { return l.graded(call, v) })
	candidates = slices.DeleteFunc(candidates, func(o overload) bool { return slices.Contains(o.grades, mismatches) })
	candidates = resolve.Prefer(candidates, func(o overload) bool { return !slices.Contains(o.grades, unlikely) })
	best := resolve.Filter(candidates, func(o overload) bool {
		return !slices.ContainsFunc(candidates, func(other overload) bool { return l.beats(other, o) })
	})
	return convert.All(best, func(o overload) *resolve.Value { return o.Value })
}

// paramsOf lists the parameters that a call's arguments go to.
func (l *Layout) paramsOf(v *resolve.Value) []facts.Param {
	params := v.Def.Get().Params
	if defaultsFrom := l.rules(v.Def.File).DefaultsFrom; defaultsFrom != nil && len(params) > 0 {
		for _, base := range defaultsFrom(l.Resolver, v.Def) {
			if len(base.Get().Params) == len(params) && slices.ContainsFunc(base.Get().Params, func(p facts.Param) bool { return p.Optional }) {
				params = slices.Clone(params)
				for i, p := range base.Get().Params {
					params[i].Optional = params[i].Optional || p.Optional
				}
			}
		}
	}
	if v.Bound != nil {
		return params[1:]
	}
	return params
}

func (l *Layout) graded(call resolve.Expr, v *resolve.Value) overload {
	d, args := v.Def.Get(), call.Get().List
	o, s := overload{Value: v}, resolve.Signature{Params: l.paramsOf(v)}
	if v.Bound != nil {
		o.params = []resolve.Expr{v.At(d.Params[0].Type)}
		o.grades = []grade{l.match(resolve.Values{v.Bound}, v.Def.File.At(d.Params[0].Type))}
	}
	variadic := slices.ContainsFunc(s.Params, func(p facts.Param) bool { return p.Variadic })
	for i, id := range args {
		arg, param := l.Eval.Read(call.At(id)), v.At(s.ParamFor(i, call.At(id).Get()))
		g := l.match(arg, param)
		if variadic && i == len(args)-1 && len(arg) == 1 && arg[0].Is(facts.OpCollection) {
			g = max(g, l.match(l.Eval.Element(arg[0], facts.OpEach, 0), param))
		}
		o.params, o.grades = append(o.params, param), append(o.grades, g)
	}
	o.penalty = 4*convert.Bit(variadic) + 2*convert.Bit(len(s.Params) > len(args))
	// Type arguments that are written out must be taken.
	if applied := call.At(call.Get().A).Get(); applied.Op == facts.OpApply && d.Kind != facts.Constructor && len(applied.List) != len(d.TypeParams) {
		o.grades, o.params = append(o.grades, mismatches), append(o.params, resolve.Expr{})
	} else if len(d.TypeParams) > 0 {
		o.penalty++
	}
	return o
}

// beats reports whether x is known to be chosen over y.
func (l *Layout) beats(x, y overload) bool {
	if len(x.grades) != len(y.grades) {
		return false
	}
	better, sure := false, !slices.Contains(x.grades, mayMatch)
	for i, g := range x.grades {
		switch {
		case l.takeAlike(x.params[i], y.params[i]):
		case g != mayMatch && g > y.grades[i] && (g != inferred || y.grades[i] != mayMatch):
			better = true
		case g != mayMatch && g == y.grades[i] && x.penalty < y.penalty:
		default:
			// A form that takes just these arguments is tried before one that repeats a parameter.
			return sure && y.penalty-x.penalty >= 3 && l.rules(x.Def.File).VarargsLast
		}
	}
	return better || x.penalty < y.penalty
}

// takeAlike reports whether two parameters are known to take the same values.
func (l *Layout) takeAlike(x, y resolve.Expr) bool {
	a, b := l.typeAt(x), l.typeAt(y)
	if takesAnything(x, a) || takesAnything(y, b) {
		return takesAnything(x, a) == takesAnything(y, b)
	}
	return len(a) == 1 && len(b) == 1 && typeLabel(a[0]) == typeLabel(b[0]) && l.Hierarchy.SameType(x, y) &&
		(!a[0].Is(facts.OpFunc) || len(a[0].Expr().List) == len(b[0].Expr().List))
}

// Refine picks among a class's constructors. Other overloads were chosen when their name was evaluated.
func (l *Layout) Refine(f *resolve.File, r *facts.Reference, found resolve.Values, m *resolve.Resolution) {
	appliers := l.objectAppliers(f, r)
	isConstructor := func(v *resolve.Value) bool {
		return isNamed(v) && (v.Def.Get().Kind == facts.Constructor || slices.Contains(appliers, v))
	}
	found = found.With(appliers)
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
	if appliers := l.objectAppliers(f, r); len(appliers) > 0 {
		found = resolve.NamedValues(l.Resolve(f, r).Targets).Filter(resolve.IsCallable)
	} else if d.Get().Kind == facts.Constructor {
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
