package javalike

import (
	"slices"
	"strings"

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
	inferred   grade = 95 // C# makes a type parameter the type of its argument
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
	if likely := slices.DeleteFunc(slices.Clone(candidates), func(o overload) bool { return slices.Contains(o.grades, unlikely) }); len(likely) > 0 {
		candidates = likely
	}
	var best resolve.Values
	for _, o := range candidates {
		if !slices.ContainsFunc(candidates, func(other overload) bool { return l.beats(other, o) }) {
			best = append(best, o.Value)
		}
	}
	return best
}

// paramsOf lists the parameters that a call's arguments go to. An override in Kotlin has the defaults of its base.
func (l *Layout) paramsOf(v *resolve.Value) []facts.Param {
	params := v.Def.Get().Params
	if isKotlin(v.Def.File) && (v.Def.Get().Is(facts.Overriding) || !v.Def.Get().Is(facts.Declaration)) && len(params) > 0 {
		for _, base := range l.declarationsOf(v.Def) {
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

// declarationsOf lists what a Kotlin function overrides, and the "expect" that it is an "actual" of.
func (l *Layout) declarationsOf(d resolve.Def) []resolve.Def {
	var found []resolve.Def
	if d.Get().Is(facts.Overriding) {
		found = l.Hierarchy.OverriddenByName(d)
	}
	for _, other := range l.Files.Definitions(d.Get().Name, d.File.Family, isCommonSource) {
		if other.Get().Is(facts.Declaration) && other.Get().Owner == d.Get().Owner && other.File.Package == d.File.Package && l.Hierarchy.SameParams(d, other) {
			found = append(found, other)
		}
	}
	return found
}

// isCommonSource reports whether a file is in a source set that several platforms may share.
func isCommonSource(file string) bool {
	return strings.Contains(file, "Main/") || strings.Contains(file, "common")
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
	if variadic {
		o.penalty += 4
	}
	if len(s.Params) > len(args) {
		o.penalty += 2
	}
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
			return sure && y.penalty-x.penalty >= 3 && isJava(x.Def.File)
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

// typeAt reads a declared type, and takes its parts or its variants for each platform as one.
func (l *Layout) typeAt(x resolve.Expr) resolve.Values {
	types := l.Eval.Read(x)
	return types.Filter(func(v *resolve.Value) bool {
		first := types[0]
		return v == first || v.Kind != resolve.InstanceKind || first.Kind != resolve.InstanceKind || !l.isSameType(v.Def, first.Def)
	})
}

func (l *Layout) isSameType(x, y resolve.Def) bool {
	return l.AreVariants(x, y) || slices.Contains(l.Members.Parts(x), y)
}

func takesAnything(param resolve.Expr, types resolve.Values) bool {
	return len(types) == 1 && (typeLabel(types[0]) == "Object" || param.Get().Op == facts.OpTypeParam && types[0].Kind == resolve.UnknownKind)
}

// typeLabel is the simple name of a value's type, or "".
func typeLabel(v *resolve.Value) string {
	switch {
	case v.Kind == resolve.InstanceKind || isType(v):
		return v.Def.Get().Name
	case v.Kind == resolve.ExternalKind:
		return resolve.LastPart(v.Name)
	case v.Is(facts.OpCollection):
		return "[]"
	case v.Is(facts.OpFunc) || v.Is(facts.OpRecord) || resolve.IsCallable(v):
		return "()"
	}
	return ""
}

// numbers lists the numeric types so that each converts to those after it.
var numbers = []string{"byte", "sbyte", "short", "ushort", "char", "int", "uint", "long", "ulong", "float", "double", "decimal"}

// unboxed gives the primitive type that a class wraps, or the name itself.
func unboxed(name string) string {
	switch name {
	case "Integer", "Int32":
		return "int"
	case "Int64":
		return "long"
	case "Character":
		return "char"
	case "Byte", "Short", "Long", "Float", "Double", "Boolean", "Decimal":
		return strings.ToLower(name)
	}
	return name
}

// isFinal reports whether a type is known to have no subtypes, and only well-known bases.
func isFinal(name string) bool {
	return name == "String" || unboxed(name) == "boolean" || slices.Contains(numbers, unboxed(name))
}

// match grades the values that an argument may have against a parameter.
func (l *Layout) match(args resolve.Values, param resolve.Expr) grade {
	wanted := l.typeAt(param)
	switch {
	case takesAnything(param, wanted) && l.Nested && param.Get().Op == facts.OpTypeParam:
		return inferred
	case takesAnything(param, wanted):
		return boxes
	case len(wanted) != 1 || typeLabel(wanted[0]) == "":
		return mayMatch
	case len(args) == 0: // null
		if name := typeLabel(wanted[0]); isJava(param.File) && name != "String" && isFinal(name) && name == unboxed(name) {
			return mismatches
		}
		return widens
	}
	worst, best := equals, mismatches
	for _, arg := range args {
		g := l.matchOne(arg, wanted[0], param.File)
		worst, best = min(worst, g), max(best, g)
	}
	if worst == mismatches && best != mismatches {
		return mayMatch
	}
	return worst
}

func (l *Layout) matchOne(arg, param *resolve.Value, f *resolve.File) grade {
	if isType(arg) { // a Kotlin object
		arg = l.companionOr(arg)
	}
	have, want := typeLabel(arg), typeLabel(param)
	ours := param.Kind == resolve.InstanceKind && !param.Def.File.IsPrelude
	switch {
	case ours && param.Def.Get().Is(facts.Convertible) && arg.Def != param.Def:
		return mayMatch
	case have == "()":
		return l.matchFunction(arg, param)
	case have == "[]" && want == "[]":
		return l.matchItems(arg, param)
	case arg.Kind == resolve.InstanceKind && !isFinal(have):
		return l.matchInstance(arg, param)
	case have == "":
		if ours && arg.Kind == resolve.ExternalKind && !arg.Vague {
			return mismatches
		}
		return mayMatch
	case ours || want == "()" && (isFinal(have) || have == "[]"):
		return mismatches
	case have == want:
		return equals
	case have == "[]" && l.Nested && !isFinal(want):
		return max(unlikely, l.matchInstance(l.Names.SelfOf(f.Standard(f.List)[0].Def)[0], param))
	case have == "[]" || want == "[]" || want == "Class":
		return mismatches
	case isFinal(have):
		return l.matchFinal(have, want, f)
	case isFinal(want):
		return mismatches
	}
	return mayMatch
}

// matchItems compares two arrays, which an alias may make arrays of themselves.
func (l *Layout) matchItems(arg, param *resolve.Value) grade {
	result := mayMatch
	l.Eval.Bounded(func() resolve.Values {
		result = l.match(l.Eval.Element(arg, facts.OpEach, 0), param.At(param.Expr().A))
		return nil
	})
	return result
}

func (l *Layout) matchFinal(have, want string, f *resolve.File) grade {
	from, to := slices.Index(numbers, unboxed(have)), slices.Index(numbers, unboxed(want))
	switch {
	case from >= 0 && to > from && want == unboxed(want) && want != "char":
		return widens - grade(to)
	case unboxed(have) == unboxed(want), want == "Number" && from >= 0 && have != "char", want == "CharSequence" && have == "String":
		return mayMatch + 1
	case have == "int" && to >= 0 && want != "char" && !isJava(f): // a small literal
		return boxes + 1
	case isFinal(want) || !l.Nested && want != "Comparable" && want != "Serializable":
		return mismatches
	}
	return unlikely
}

func (l *Layout) matchFunction(arg, param *resolve.Value) grade {
	if name := typeLabel(param); param.Kind == resolve.ExternalKind && !isFinal(name) && (!l.Nested || isDelegateName(name)) {
		return mayMatch
	}
	for _, s := range l.Calls.Signatures(param) {
		if !arg.Is(facts.OpFunc) || arg.Expr().Name == facts.Variadic {
			return mayMatch
		} else if e := arg.Expr(); int(e.N) <= len(s.Params) && len(s.Params) <= len(e.List) {
			return descends
		}
	}
	return mismatches
}

// isDelegateName goes by the conventions for the names of C#'s function types.
func isDelegateName(name string) bool {
	return slices.ContainsFunc([]string{"Action", "Handler", "Callback", "Delegate", "Expression", "Comparison", "Converter", "Evaluator", "Start"},
		func(suffix string) bool { return strings.HasSuffix(name, suffix) })
}

func (l *Layout) matchInstance(arg, param *resolve.Value) grade {
	result, want := mismatches, typeLabel(param)
	ours := param.Kind == resolve.InstanceKind && !param.Def.File.IsPrelude
	for i, ancestor := range l.Hierarchy.Ancestors(arg) {
		d := ancestor.Def
		if typeLabel(ancestor) == want && (!ours && d.File.IsPrelude || ours && l.isSameType(d, param.Def)) {
			if i == 0 {
				return equals
			}
			return descends - grade(min(i, 15))
		}
		if d.Get().Is(facts.Convertible) {
			result = mayMatch
		} else if d.File.IsPrelude && !ours && !isFinal(want) {
			result = max(result, unlikely)
		}
		for _, base := range l.Hierarchy.Bases(ancestor) {
			switch {
			case base.Kind == resolve.InstanceKind:
			case typeLabel(base) == want && !ours:
				return descends - grade(min(i+1, 15))
			case base.Kind == resolve.UnknownKind:
				result = mayMatch
			case ours || isFinal(want) || want == "[]" || want == "Class":
			case base.Concrete:
				result = mayMatch
			default:
				result = max(result, unlikely)
			}
		}
	}
	return result
}
