package kotlin

import (
	_ "embed"
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/code/lang/java"
	"github.com/dossier/dossier/internal/code/lang/javalike"
	"github.com/dossier/dossier/internal/code/lang/scala"
	"github.com/dossier/dossier/internal/code/parse"
	"github.com/dossier/dossier/internal/code/resolve"
)

// Dialect serves Java, Kotlin and Scala, which can call each other.
func Dialect() *resolve.Dialect {
	return &resolve.Dialect{
		NewLayout: func(base resolve.BaseLayout) resolve.Layout {
			return layout{&javalike.Layout{BaseLayout: base, Platform: jvm}}
		},
		Prelude: prelude, PreludePath: "prelude.kt",
		List:  "List",
		Index: []string{"get"}, Each: []string{"iterator", "next"}, Call: []string{"invoke"},
		Typed: true, ImplicitThis: true, Overloads: true, Nominal: true, OpenNamespaces: true,
		// The prelude leaves out most methods of its other interfaces.
		Functional: func(iface resolve.Def) bool { return !iface.File.IsPrelude || iface.Get().Name == "Comparator" },
	}
}

var jvm = javalike.Platform{
	Rules:      map[*parse.Language]*javalike.Rules{Languages[0]: rules, java.Languages[0]: java.Rules, scala.Languages[0]: scala.Rules},
	Namespaces: []string{"java", "javax", "kotlin", "scala"},
	Invokers:   []string{"invoke", "apply", "get", "call", "test", "accept", "compare"},
	Results: map[string]string{
		"toString": "String", "getMessage": "String", "format": "String", "equals": "boolean", "isEmpty": "boolean", "contains": "boolean",
		"hashCode": "int", "toInt": "int", "intValue": "int", "toLong": "long", "longValue": "long", "getClass": "Class",
	},
	FileClassSuffix: "Kt",
}

var rules = &javalike.Rules{
	Extensions:       javalike.ScopedExtensions,
	PlatformVariants: true, Companions: true, ConstructsByCall: true, BasesLookAlike: true, LambdaReceivers: true,
	ReadsGetters: true, NarrowsLiterals: true,
	AccessorUsers: accessorUsers, DefaultsFrom: defaultsFrom,
}

// accessorUsers knows that Java sees accessors for every property.
func accessorUsers(member, _ resolve.Def) string {
	if member.Get().Kind == facts.Field {
		return ".java"
	}
	return ""
}

// defaultsFrom lists what a function overrides, and the "expect" that it is an "actual" of.
func defaultsFrom(r *resolve.Resolver, d resolve.Def) []resolve.Def {
	var found []resolve.Def
	if d.Get().Is(facts.Overriding) {
		found = r.Hierarchy.OverriddenByName(d)
	} else if d.Get().Is(facts.Declaration) {
		return nil
	}
	return append(found, resolve.Filter(r.Files.Definitions(d.Get().Name, d.File.Family, isCommonSource), func(other resolve.Def) bool {
		return other.Get().Is(facts.Declaration) && other.Get().Owner == d.Get().Owner && other.File.Package == d.File.Package && r.Hierarchy.SameParams(d, other)
	})...)
}

// isCommonSource reports whether a file is in a source set that several platforms may share.
func isCommonSource(file string) bool {
	return strings.Contains(file, "Main/") || strings.Contains(file, "common")
}

type layout struct{ *javalike.Layout }

// Evaluate leaves Scala's files to that language.
func (l layout) Evaluate(x resolve.Expr) (resolve.Values, bool) {
	if x.File.Language == scala.Languages[0] {
		return scala.Evaluate(l.Layout, x)
	}
	return l.Layout.Evaluate(x)
}

// Unbound doubts what a smart cast may explain.
func (l layout) Unbound(f *resolve.File, r *facts.Reference, unbound bool) bool {
	if f.Language == scala.Languages[0] {
		return unbound && !scala.MayBeBound(l.Layout, f, r)
	}
	e := &f.Exprs[r.Target]
	if !unbound || f.Language != Languages[0] || e.Op == facts.OpTypeName || r.Use == facts.Imported {
		return unbound
	}
	receivers := l.Eval.Read(f.At(e.A))
	return !slices.ContainsFunc(l.Files.Definitions(r.Name, f.Family, nil), func(d resolve.Def) bool {
		return d.IsMember() && (e.Op == facts.OpName || slices.ContainsFunc(receivers, func(v *resolve.Value) bool {
			return v.Kind == resolve.InstanceKind && l.Hierarchy.InSubtype(d, v.Def)
		}))
	})
}

//go:embed prelude.kt.txt
var prelude string
