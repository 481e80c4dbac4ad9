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
	var candidates []overload
	for _, v := range fitting {
		if o := l.graded(call, v); !slices.Contains(o.grades, mismatches) {
			candidates = append(candidates, o)
		}
	}
	candidates = resolve.Prefer(candidates, func(o overload) bool { return !slices.Contains(o.grades, unlikely) })
	var best resolve.Values
	for _, o := range candidates {
		if !slices.ContainsFunc(candidates, func(other overload) bool { return l.beats(other, o) }) {
			best = append(best, o.Value)
		}
	}
	return best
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
