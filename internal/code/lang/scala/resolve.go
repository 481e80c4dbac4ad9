package scala

import (
	"slices"

	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/code/lang/javalike"
	"github.com/dossier/dossier/internal/code/resolve"
)

// Rules is how Scala differs from the other languages of its platform.
var Rules = &javalike.Rules{
	Extensions: javalike.BlockExtensions, Applier: "apply",
	OpenGlobals: true, RelativeImports: true, Companions: true, ConstructsByCall: true, BasesLookAlike: true, MethodGroups: true,
	NarrowsLiterals: true, ImplicitConversions: true, Adapts: true,
	DefaultsFrom: func(r *resolve.Resolver, d resolve.Def) []resolve.Def { return r.Hierarchy.OverriddenByName(d) },
}

// Evaluate adds to the common rules that an import may start from a value, that a class and its
// object share a name, and that a method without parameters is called by naming it.
func Evaluate(l *javalike.Layout, x resolve.Expr) (resolve.Values, bool) {
	e := x.Get()
	if e.Op == facts.OpModule && e.A != 0 {
		return l.Eval.Read(x.At(e.A)), e.Name == "" || l.Eval.Named(x.At(e.A)).Found()
	}
	found, answered := l.Evaluate(x)
	if e.Op != facts.OpTypeName && e.Op != facts.OpName && e.Op != facts.OpMember || x.At(e.A).Get().Op == facts.OpModule {
		return found, answered
	}
	if e.Op == facts.OpMember && !found.Found() && resolve.IsDistinctive(e.Name) && l.Files.Defines(e.Name, nil) &&
		slices.ContainsFunc(l.Eval.Read(x.At(e.A)), isNameless) {
		return resolve.Unknown, true
	}
	isValue := e.Op != facts.OpTypeName && e.List == nil
	found = found.Filter(func(v *resolve.Value) bool {
		return !isType(v) || v.Def.Get().Is(facts.Singleton) == isValue || !slices.ContainsFunc(found, func(other *resolve.Value) bool {
			return isType(other) && other.Def.Get().Is(facts.Singleton) == isValue
		})
	})
	if getters := found.Filter(takesNoArguments); isValue && len(getters) > 0 {
		found = getters.FlatMap(func(v *resolve.Value) resolve.Values {
			return resolve.Values{{Kind: resolve.NamedKind, Def: v.Def, Env: v.Env, Getter: true}}
		})
	}
	return found, answered
}

func isType(v *resolve.Value) bool { return v.Kind == resolve.NamedKind && v.Def.IsType() }

// isNameless reports whether a value came through a library or is a function, and so may yet be converted or applied to one of the project's.
func isNameless(v *resolve.Value) bool {
	return v.Kind == resolve.ExternalKind && v.Name == "" || v.Is(facts.OpFunc)
}

func takesNoArguments(v *resolve.Value) bool {
	return resolve.IsCallable(v) && (len(v.Def.Get().Params) == 0 || v.Def.File.IsPrelude && v.Def.Get().Params[0].Optional)
}

// MayBeBound reports whether a name that seems to lead nowhere is still a member of some type,
// which a conversion, a pattern or an import of a value may bring.
func MayBeBound(l *javalike.Layout, f *resolve.File, r *facts.Reference) bool {
	e := &f.Exprs[r.Target]
	if r.Name == Rules.Applier || r.Name == "copy" { // the compiler writes them
		return true
	}
	receivers := l.Eval.Read(f.At(e.A))
	return slices.ContainsFunc(l.Files.Definitions(r.Name, f.Family, nil), func(d resolve.Def) bool {
		if javalike.Extended(d).ID != 0 {
			return true
		} else if d.Get().Parent < 0 || resolve.IsLocal(d) || f.Exprs[e.A].Op == facts.OpModule {
			return false
		}
		return e.Op != facts.OpMember || slices.ContainsFunc(receivers, func(v *resolve.Value) bool {
			return v.Kind == resolve.InstanceKind && l.Hierarchy.InSubtype(d, v.Def)
		})
	})
}
