package kotlin

import (
	_ "embed"

	"github.com/dossier/dossier/internal/code/lang/nominal"
	"github.com/dossier/dossier/internal/code/resolve"
)

// Dialect serves Java and Kotlin, which can call each other.
func Dialect() *resolve.Dialect {
	return &resolve.Dialect{
		NewLayout: func(r *resolve.Resolver) resolve.Layout { return nominal.NewLayout(r) },
		Variants:  nominal.AreVariants,
		Prelude:   prelude, PreludePath: "prelude.kt",
		List:  "List",
		Index: []string{"get"}, Each: []string{"iterator", "next"}, Call: []string{"invoke"},
		Typed: true, ImplicitThis: true, Overloads: true, Nominal: true, Functional: true,
	}
}

//go:embed prelude.kt.txt
var prelude string
