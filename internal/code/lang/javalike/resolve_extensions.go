package javalike

import (
	"slices"

	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/code/resolve"
)

// extensionsOn lists the extensions of x's name that are visible at a place and can take the receiver.
func (l *Layout) extensionsOn(x resolve.Expr, place resolve.Def, receiver *resolve.Value) resolve.Values {
	name := x.Get().Name
	var found resolve.Values
	for _, v := range l.visibleExtensions(x, place, name) {
		d := v.Def.Get()
		declared := v.At(d.Params[0].Type)
		if l.match(resolve.Values{receiver}, declared) == mismatches {
			continue
		}
		bound := &resolve.Value{Kind: resolve.NamedKind, Def: v.Def, Bound: receiver, Env: &resolve.Env{Outer: v.Env, Names: resolve.TypeParamNames(v.Def)}}
		for _, param := range bound.Env.Names {
			bound.Env.Known = append(bound.Env.Known, l.Generics.Unify(declared, resolve.Values{receiver}, param))
		}
		found = append(found, bound)
	}
	return found
}

func (l *Layout) visibleExtensions(x resolve.Expr, place resolve.Def, name string) resolve.Values {
	var found resolve.Values
	if l.rules(x.File).Extensions == NamespaceExtensions {
		found = resolve.NamedValues(slices.DeleteFunc(l.Files.Definitions(name, x.File.Family, nil), func(d resolve.Def) bool {
			return !d.Get().Is(facts.Extension) || !l.seesNamespaceOf(place, d)
		}))
	} else {
		for c := place; c.Index >= 0 && len(l.Files.Defining(name)) > 0; c, _ = c.Parent() {
			if c.IsType() {
				found = append(found, l.membersOf(c.Instance(), name)...)
			} else {
				found = append(found, resolve.NamedValues(x.File.Declared(c.Index, name))...)
			}
		}
		for level := range l.outerScopes(place, name) {
			found = found.With(level)
		}
	}
	return found.Filter(func(v *resolve.Value) bool {
		return isNamed(v) && v.Def.Get().Is(facts.Extension) && len(v.Def.Get().Params) > 0
	})
}

func (l *Layout) seesNamespaceOf(place, d resolve.Def) bool {
	home := l.namespaceAt(d)
	owner, _ := d.Parent()
	return slices.Contains(l.namespacesAround(place), home) || slices.ContainsFunc(l.importsAt(place, facts.Wildcard), func(x resolve.Expr) bool {
		return slices.ContainsFunc(l.Eval.Named(x), func(v *resolve.Value) bool {
			return v.Def == owner || v.Kind == resolve.ModuleKind && slices.Contains(l.fullNames(place, v.Module.Name), home)
		})
	})
}

// mayBeHidden reports whether a receiver whose type is not known may have a member that wins over an extension.
func (l *Layout) mayBeHidden(x resolve.Expr, receiver *resolve.Value, extension resolve.Def) bool {
	if typeLabel(receiver) != "" {
		return false
	}
	extended := l.Eval.Read(extension.File.At(extension.Get().Params[0].Type))
	return len(extended) == 1 && slices.Contains(numbers, typeLabel(extended[0])) ||
		isUntyped(receiver) && !l.importsByName(x.File, x.Get().Name) && !resolve.IsDistinctive(x.Get().Name)
}

// needsNoReceiver leaves out the extensions that cannot be called as plain functions.
func (l *Layout) needsNoReceiver(v *resolve.Value) bool {
	return !isNamed(v) || !v.Def.Get().Is(facts.Extension) || l.rules(v.Def.File).Extensions != ScopedExtensions
}
