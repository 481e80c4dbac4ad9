package graph

import (
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/code/lang"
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
	*value
	params []thunk
	grades []grade
	slack  int // how far it relies on defaults, repetition and inference
}

// bestOverloads keeps the callables that can take a call's arguments and that no other is known to take better.
func (l *nominalLayout) bestOverloads(call thunk, callables values) values {
	args := argumentsOf(call.file, call.expr().List)
	fitting := callables.filter(func(v *value) bool { return args.misfit(l.paramsOf(v)) == "" })
	if len(fitting) == 1 && fitting[0].bound == nil && !fitting[0].def.get().Is(lang.Overriding) &&
		!slices.ContainsFunc(call.expr().List, call.file.isCallback) {
		return fitting
	}
	if len(fitting) > maxCompared {
		return fitting[:maxValues-1].with(unknown)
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
	var best values
	for _, o := range candidates {
		if !slices.ContainsFunc(candidates, func(other overload) bool { return l.beats(other, o) }) {
			best = append(best, o.value)
		}
	}
	return best
}

// paramsOf lists the parameters that a call's arguments go to. An override in Kotlin has the defaults of its base.
func (l *nominalLayout) paramsOf(v *value) []lang.Param {
	params := v.def.get().Params
	if isKotlin(v.def.file) && (v.def.get().Is(lang.Overriding) || !v.def.get().Is(lang.Declaration)) && len(params) > 0 {
		for _, base := range l.declarationsOf(v.def) {
			if len(base.get().Params) == len(params) && slices.ContainsFunc(base.get().Params, func(p lang.Param) bool { return p.Optional }) {
				params = slices.Clone(params)
				for i, p := range base.get().Params {
					params[i].Optional = params[i].Optional || p.Optional
				}
			}
		}
	}
	if v.bound != nil {
		return params[1:]
	}
	return params
}

// declarationsOf lists what a Kotlin function overrides, and the "expect" that it is an "actual" of.
func (l *nominalLayout) declarationsOf(d def) []def {
	var found []def
	if d.get().Is(lang.Overriding) {
		found = l.overriddenByName(d)
	}
	for _, other := range l.definitions(d.get().Name, d.file.family, isCommonSource) {
		if other.get().Is(lang.Declaration) && other.get().Owner == d.get().Owner && other.file.Package == d.file.Package && l.sameParams(d, other) {
			found = append(found, other)
		}
	}
	return found
}

// isCommonSource reports whether a file is in a source set that several platforms may share.
func isCommonSource(file string) bool {
	return strings.Contains(file, "Main/") || strings.Contains(file, "common")
}

func (l *nominalLayout) graded(call thunk, v *value) overload {
	d, args := v.def.get(), call.expr().List
	o, s := overload{value: v}, signature{params: l.paramsOf(v)}
	if v.bound != nil {
		o.params = []thunk{v.at(d.Params[0].Type)}
		o.grades = []grade{l.match(values{v.bound}, thunk{file: v.def.file, id: d.Params[0].Type})}
	}
	variadic := slices.ContainsFunc(s.params, func(p lang.Param) bool { return p.Variadic })
	for i, id := range args {
		arg, param := l.read(call.at(id)), v.at(s.paramFor(i, call.at(id).expr()))
		g := l.match(arg, param)
		if variadic && i == len(args)-1 && len(arg) == 1 && arg[0].is(lang.OpCollection) {
			g = max(g, l.match(l.element(arg[0], lang.OpEach, 0), param))
		}
		o.params, o.grades = append(o.params, param), append(o.grades, g)
	}
	if variadic {
		o.slack += 4
	}
	if len(s.params) > len(args) {
		o.slack += 2
	}
	// Type arguments that are written out must be taken.
	if applied := call.at(call.expr().A).expr(); applied.Op == lang.OpApply && d.Kind != lang.Constructor && len(applied.List) != len(d.TypeParams) {
		o.grades, o.params = append(o.grades, mismatches), append(o.params, thunk{})
	} else if len(d.TypeParams) > 0 {
		o.slack++
	}
	return o
}

// beats reports whether x is known to be chosen over y.
func (l *nominalLayout) beats(x, y overload) bool {
	if len(x.grades) != len(y.grades) {
		return false
	}
	better, sure := false, !slices.Contains(x.grades, mayMatch)
	for i, g := range x.grades {
		switch {
		case l.takeAlike(x.params[i], y.params[i]):
		case g != mayMatch && g > y.grades[i] && (g != inferred || y.grades[i] != mayMatch):
			better = true
		case g != mayMatch && g == y.grades[i] && x.slack < y.slack:
		default:
			// A form that takes just these arguments is tried before one that repeats a parameter.
			return sure && y.slack-x.slack >= 3 && isJava(x.def.file)
		}
	}
	return better || x.slack < y.slack
}

// takeAlike reports whether two parameters are known to take the same values.
func (l *nominalLayout) takeAlike(x, y thunk) bool {
	a, b := l.typeAt(x), l.typeAt(y)
	if takesAnything(x, a) || takesAnything(y, b) {
		return takesAnything(x, a) == takesAnything(y, b)
	}
	return len(a) == 1 && len(b) == 1 && typeLabel(a[0]) == typeLabel(b[0]) && l.sameType(x, y) &&
		(!a[0].is(lang.OpFunc) || len(a[0].expr().List) == len(b[0].expr().List))
}

// typeAt reads a declared type, and takes its parts or its variants for each platform as one.
func (l *nominalLayout) typeAt(t thunk) values {
	types := l.read(t)
	return types.filter(func(v *value) bool {
		first := types[0]
		return v == first || v.kind != instanceKind || first.kind != instanceKind || !l.isSameType(v.def, first.def)
	})
}

func (l *nominalLayout) isSameType(x, y def) bool {
	return areVariants(x, y) || slices.Contains(l.parts(x), y)
}

func takesAnything(param thunk, types values) bool {
	return len(types) == 1 && (typeLabel(types[0]) == "Object" || param.expr().Op == lang.OpTypeParam && types[0].kind == unknownKind)
}

// typeLabel is the simple name of a value's type, or "".
func typeLabel(v *value) string {
	switch {
	case v.kind == instanceKind || isType(v):
		return v.def.get().Name
	case v.kind == externalKind:
		return lastPart(v.name)
	case v.is(lang.OpCollection):
		return "[]"
	case v.is(lang.OpFunc) || v.is(lang.OpRecord) || isCallable(v):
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
func (l *nominalLayout) match(args values, param thunk) grade {
	wanted := l.typeAt(param)
	switch {
	case takesAnything(param, wanted) && l.nested && param.expr().Op == lang.OpTypeParam:
		return inferred
	case takesAnything(param, wanted):
		return boxes
	case len(wanted) != 1 || typeLabel(wanted[0]) == "":
		return mayMatch
	case len(args) == 0: // null
		if name := typeLabel(wanted[0]); isJava(param.file) && name != "String" && isFinal(name) && name == unboxed(name) {
			return mismatches
		}
		return widens
	}
	worst, best := equals, mismatches
	for _, arg := range args {
		g := l.matchOne(arg, wanted[0], param.file)
		worst, best = min(worst, g), max(best, g)
	}
	if worst == mismatches && best != mismatches {
		return mayMatch
	}
	return worst
}

func (l *nominalLayout) matchOne(arg, param *value, f *file) grade {
	if isType(arg) { // a Kotlin object
		arg = l.companionOr(arg)
	}
	have, want := typeLabel(arg), typeLabel(param)
	ours := param.kind == instanceKind && !param.def.file.isPrelude
	switch {
	case ours && param.def.get().Is(lang.Convertible) && arg.def != param.def:
		return mayMatch
	case have == "()":
		return l.matchFunction(arg, param)
	case have == "[]" && want == "[]":
		return l.matchItems(arg, param)
	case arg.kind == instanceKind && !isFinal(have):
		return l.matchInstance(arg, param)
	case have == "":
		if ours && arg.kind == externalKind && !arg.vague {
			return mismatches
		}
		return mayMatch
	case ours || want == "()" && (isFinal(have) || have == "[]"):
		return mismatches
	case have == want:
		return equals
	case have == "[]" && l.nested && !isFinal(want):
		return max(unlikely, l.matchInstance(l.selfOf(f.standard(f.list)[0].def)[0], param))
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
func (l *nominalLayout) matchItems(arg, param *value) grade {
	result := mayMatch
	l.bounded(func() values {
		result = l.match(l.element(arg, lang.OpEach, 0), param.at(param.expr().A))
		return nil
	})
	return result
}

func (l *nominalLayout) matchFinal(have, want string, f *file) grade {
	from, to := slices.Index(numbers, unboxed(have)), slices.Index(numbers, unboxed(want))
	switch {
	case from >= 0 && to > from && want == unboxed(want) && want != "char":
		return widens - grade(to)
	case unboxed(have) == unboxed(want), want == "Number" && from >= 0 && have != "char", want == "CharSequence" && have == "String":
		return mayMatch + 1
	case have == "int" && to >= 0 && want != "char" && !isJava(f): // a small literal
		return boxes + 1
	case isFinal(want) || !l.nested && want != "Comparable" && want != "Serializable":
		return mismatches
	}
	return unlikely
}

func (l *nominalLayout) matchFunction(arg, param *value) grade {
	if name := typeLabel(param); param.kind == externalKind && !isFinal(name) && (!l.nested || isDelegateName(name)) {
		return mayMatch
	}
	for _, s := range l.signatures(param) {
		if !arg.is(lang.OpFunc) || arg.expr().Name == lang.Variadic {
			return mayMatch
		} else if e := arg.expr(); int(e.N) <= len(s.params) && len(s.params) <= len(e.List) {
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

func (l *nominalLayout) matchInstance(arg, param *value) grade {
	result, want := mismatches, typeLabel(param)
	ours := param.kind == instanceKind && !param.def.file.isPrelude
	for i, ancestor := range l.ancestors(arg) {
		d := ancestor.def
		if typeLabel(ancestor) == want && (!ours && d.file.isPrelude || ours && l.isSameType(d, param.def)) {
			if i == 0 {
				return equals
			}
			return descends - grade(min(i, 15))
		}
		if d.get().Is(lang.Convertible) {
			result = mayMatch
		} else if d.file.isPrelude && !ours && !isFinal(want) {
			result = max(result, unlikely)
		}
		for _, base := range l.bases(ancestor) {
			switch {
			case base.kind == instanceKind:
			case typeLabel(base) == want && !ours:
				return descends - grade(min(i+1, 15))
			case base.kind == unknownKind:
				result = mayMatch
			case ours || isFinal(want) || want == "[]" || want == "Class":
			case base.concrete:
				result = mayMatch
			default:
				result = max(result, unlikely)
			}
		}
	}
	return result
}
