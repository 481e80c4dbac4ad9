package swift

import (
	_ "embed"
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/base/classify"
	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/code/lang/javalike"
	"github.com/dossier/dossier/internal/code/parse"
	"github.com/dossier/dossier/internal/code/resolve"
)

// Dialect takes a project as one module, since only its build says which files make a target.
func Dialect() *resolve.Dialect {
	return &resolve.Dialect{
		NewLayout: func(base resolve.BaseLayout) resolve.Layout {
			return layout{&javalike.Layout{BaseLayout: base, Platform: platform}, &resolve.Memo[string, bool]{}}
		},
		Prelude: prelude, PreludePath: "prelude.swift",
		List: "Array", Initializer: initializer,
		Index: []string{"subscript"}, Each: []string{"makeIterator", "next"}, Call: []string{"callAsFunction"},
		Typed: true, ImplicitThis: true, Overloads: true, Nominal: true, OpenNamespaces: true, Labels: true, Extensions: true, Blocks: true,
	}
}

var platform = javalike.Platform{
	Rules: map[*parse.Language]*javalike.Rules{Languages[0]: {
		Extensions:  javalike.BlockExtensions,
		OpenGlobals: true, ConstructsByCall: true, MethodGroups: true,
		NarrowsLiterals: true, ImplicitConversions: true, Adapts: true, ArraysAreLists: true,
	}},
}

type layout struct {
	*javalike.Layout
	holds *resolve.Memo[string, bool] // by the name of a target
}

// Imported gives no files: an import names a whole target.
func (layout) Imported(*resolve.File, facts.Import) []string { return nil }

// Evaluate hides what the folders of tests declare from the code that they test, and leaves
// to the compiler the labels of a type that writes its own initializers.
func (l layout) Evaluate(x resolve.Expr) (resolve.Values, bool) {
	found, answered := l.Layout.Evaluate(x)
	if e := x.Get(); e.Op == facts.OpKey && e.Name != "" && !slices.ContainsFunc(l.Eval.Read(x.At(e.A)), hasImplicitInitializer) {
		return resolve.External, true
	}
	if !found.Found() || classify.Test(x.File.Path) {
		return found, answered
	}
	return found.Filter(func(v *resolve.Value) bool {
		return v.Kind != resolve.NamedKind || !classify.Test(v.Def.File.Folder()+"/_")
	}).Or(resolve.ExternalModule(x.Get().Name)), answered
}

// hasImplicitInitializer reports whether a type can be made in a way that no source declares.
func hasImplicitInitializer(v *resolve.Value) bool {
	return (v.Kind == resolve.NamedKind || v.Kind == resolve.InstanceKind) && v.Def.IsType() && v.Def.Get().Is(facts.Wrapped)
}

// Refine leaves out the initializers that a call does not fit, where it may mean one that no source declares.
func (l layout) Refine(f *resolve.File, r *facts.Reference, found resolve.Values, m *resolve.Resolution) {
	implicit := l.mayInitializeImplicitly(f, r)
	l.Layout.Refine(f, r, found.Filter(func(v *resolve.Value) bool {
		return !implicit || !resolve.IsCallable(v) || l.Calls.MisfitAsDeclared(f, r, v.Def) == ""
	}), m)
}

// AllowsMisfit accepts those calls too.
func (l layout) AllowsMisfit(f *resolve.File, r *facts.Reference, d resolve.Def) bool {
	if d.Get().Kind != facts.Constructor {
		return l.Layout.AllowsMisfit(f, r, d)
	}
	return l.mayInitializeImplicitly(f, r) || slices.ContainsFunc(l.Resolve(f, r).Targets, func(other resolve.Def) bool {
		return other.IsCallable() && l.Calls.MisfitAsDeclared(f, r, other) == ""
	})
}

func (l layout) mayInitializeImplicitly(f *resolve.File, r *facts.Reference) bool {
	made := f.At(r.Target)
	if r.Name == initializer {
		made = f.At(made.Get().A)
	}
	return r.Use == facts.Call && slices.ContainsFunc(l.Eval.Read(made), func(v *resolve.Value) bool {
		return hasImplicitInitializer(v) || r.Name == initializer && (v.Super || v.Kind == resolve.ExternalKind || v.Def.File != nil && v.Def.File.IsPrelude)
	})
}

// provided are the names that are there without a definition: the members that the compiler or
// the plain protocols give a type, and those of the platform's types that projects write their own of.
var provided = strings.Fields(`init allCases encode hash hashValue id localizedDescription rawValue RawValue CodingKeys
	errorDescription failureReason helpAnchor recoverySuggestion
	Bundle Calendar Clock Color Data Date Duration Error Font Group Identifiable Image Label List Locale Logger Mutex Never
	Notification Operation Path Process Progress Range Section State Stream Text Timer UUID View`)

// Unbound doubts a name that some type still has: a constraint or a conformance that is not followed may bring it.
func (l layout) Unbound(f *resolve.File, r *facts.Reference, unbound bool) bool {
	return unbound && !slices.Contains(provided, r.Name) && !slices.ContainsFunc(l.Files.Definitions(r.Name, f.Family, nil), func(d resolve.Def) bool {
		owner, ok := l.Hierarchy.Owner(d)
		return ok && owner.Get().Kind == facts.Interface || !ok && javalike.Extended(d).ID != 0
	})
}

// NowFromLibrary also holds for a bare name that was no member, in a file that sees a module which the project does not hold.
func (l layout) NowFromLibrary(f *resolve.File, r *facts.Reference, before *resolve.File, removed []string) bool {
	if l.Layout.NowFromLibrary(f, r, before, removed) {
		return true
	}
	return f.IsBare(r) && slices.ContainsFunc(before.Meant(f, r), func(d resolve.Def) bool { return !d.IsMember() }) &&
		(l.importsLibrary(f) || resolve.Any(l.Files.Parsed(f.Family, "_exported", nil), l.importsLibrary))
}

// importsLibrary takes a target for the project's if a folder has its name, and leaves out the modules whose names are listed.
func (l layout) importsLibrary(f *resolve.File) bool {
	return slices.ContainsFunc(f.Imports, func(imp facts.Import) bool {
		return !slices.Contains([]string{"Swift", "Foundation", "XCTest"}, imp.Module) && !l.holds.Get(imp.Module, func() bool {
			return slices.ContainsFunc(l.Source.Files(), func(entry resolve.Entry) bool { return strings.Contains("/"+entry.Path, "/"+imp.Module+"/") })
		})
	})
}

//go:embed prelude.swift.txt
var prelude string
