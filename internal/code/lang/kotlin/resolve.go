package kotlin

import (
	_ "embed"

	"github.com/dossier/dossier/internal/code/lang/javalike"
	"github.com/dossier/dossier/internal/code/resolve"
)

// Dialect serves Java and Kotlin, which can call each other.
func Dialect() *resolve.Dialect {
	return &resolve.Dialect{
		NewLayout: func(base resolve.BaseLayout) resolve.Layout { return javalike.NewLayout(base) },
		Prelude:   prelude, PreludePath: "prelude.kt",
		List:  "List",
		Index: []string{"get"}, Each: []string{"iterator", "next"}, Call: []string{"invoke"},
		Typed: true, ImplicitThis: true, Overloads: true, Nominal: true,
		// The prelude leaves out most methods of its other interfaces.
		Functional: func(iface resolve.Def) bool { return !iface.File.IsPrelude || iface.Get().Name == "Comparator" },
	}
}

//go:embed prelude.kt.txt
var prelude string
