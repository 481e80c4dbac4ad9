package javalike

import (
	"cmp"
	"slices"

	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/code/resolve"
)

// match grades the values that an argument may have against a parameter.
func (l *Layout) match(args resolve.Values, param resolve.Expr) grade {
	wanted := l.typeAt(param)
	switch {
	case takesAnything(param, wanted) && l.rules(param.File).InferredIsExact && param.Get().Op == facts.OpTypeParam:
		return inferred
	case takesAnything(param, wanted):
		return boxes
	case len(wanted) != 1 || typeLabel(wanted[0]) == "":
		return mayMatch
	case len(args) == 0: // null
		if name := typeLabel(wanted[0]); l.rules(param.File).Primitives && name != "String" && isFinal(name) && name == unboxed(name) {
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
	if isType(arg) { // an object
		arg = l.companionOr(arg)
	}
	have, want := typeLabel(arg), typeLabel(param)
	ours := inProjectType(param)
	switch {
	case ours && param.Def.Get().Is(facts.Convertible) && arg.Def != param.Def:
		return mayMatch
	case ours && l.rules(f).Adapts && have != "" && !inProjectType(arg) && have != "()":
		return unlikely
	case have == "()":
		return l.matchFunction(arg, param, l.rules(f))
	case have == "[]" && want == "[]":
		return l.matchItems(arg, param)
	case arg.Kind == resolve.InstanceKind && ours && l.rules(f).Adapts:
		return max(unlikely, l.matchInstance(arg, param))
	case arg.Kind == resolve.InstanceKind && !isFinal(have):
		return l.matchInstance(arg, param)
	case have == "":
		if ours && arg.Kind == resolve.ExternalKind && !arg.Vague && !l.rules(f).Adapts {
			return mismatches
		}
		return mayMatch
	case ours || want == "()" && (isFinal(have) || have == "[]"):
		return mismatches
	case have == want:
		return equals
	case have == "[]" && l.rules(f).ArraysAreLists && !isFinal(want):
		return max(unlikely, l.matchInstance(f.Standard(f.List)[0].Def.Instance(), param))
	case have == "[]" || want == "[]" || want == "Class":
		return mismatches
	case isFinal(have):
		return matchFinal(have, want, l.rules(f))
	case isFinal(want):
		return mismatches
	}
	return mayMatch
}

func inProjectType(v *resolve.Value) bool {
	return v.Kind == resolve.InstanceKind && !v.Def.File.IsPrelude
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

func matchFinal(have, want string, rules *Rules) grade {
	from, to := slices.Index(numbers, unboxed(have)), slices.Index(numbers, unboxed(want))
	switch {
	case from >= 0 && to > from && want == unboxed(want) && want != "char":
		return widens - grade(to)
	case unboxed(have) == unboxed(want), want == "Number" && from >= 0 && have != "char", want == "CharSequence" && have == "String":
		return mayMatch + 1
	case have == "int" && to >= 0 && want != "char" && rules.NarrowsLiterals:
		return boxes + 1
	case isFinal(want) || !rules.ImplicitConversions && want != "Comparable" && want != "Serializable":
		return mismatches
	}
	return unlikely
}

func (l *Layout) matchFunction(arg, param *resolve.Value, rules *Rules) grade {
	if name := typeLabel(param); param.Kind == resolve.ExternalKind && !isFinal(name) && (rules.TakesLambda == nil || rules.TakesLambda(name)) {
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

func (l *Layout) matchInstance(arg, param *resolve.Value) grade {
	result, want := mismatches, typeLabel(param)
	ours := inProjectType(param)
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
func unboxed(name string) string { return cmp.Or(boxed[name], name) }

var boxed = map[string]string{
	"Integer": "int", "Int32": "int", "Int64": "long", "Long": "long", "Short": "short", "Byte": "byte", "Character": "char",
	"Float": "float", "Double": "double", "Decimal": "decimal", "Boolean": "boolean",
}

// isFinal reports whether a type is known to have no subtypes, and only well-known bases.
func isFinal(name string) bool {
	return name == "String" || unboxed(name) == "boolean" || slices.Contains(numbers, unboxed(name))
}
