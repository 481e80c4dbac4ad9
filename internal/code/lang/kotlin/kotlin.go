// Package kotlin is all that Dossier knows of Kotlin. Source goes in and facts come out (walk*.go), and
// a dialect tells the resolver what their names and imports mean (resolve*.go).
package kotlin

import "github.com/dossier/dossier/internal/code/parse"

// Languages is Kotlin.
var Languages = []*parse.Language{{
	Name: "kotlin", Fence: "kotlin", Family: "jvm", Version: 2, Walk: walkKotlin,
}}
