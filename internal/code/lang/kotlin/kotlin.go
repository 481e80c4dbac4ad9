// Package kotlin takes Kotlin source, and gives its facts (walk*.go). Its dialect adds the rules of
// Kotlin, Java and Scala to package javalike, which gives what a name means in each (resolve.go).
package kotlin

import (
	_ "embed"

	"github.com/dossier/dossier/internal/code/parse"
	"github.com/dossier/dossier/internal/code/skim"
)

// Languages is Kotlin.
var Languages = []*parse.Language{{
	Name: "kotlin", Fence: "kotlin", Family: "jvm", Version: 5, Signs: signs, Walk: walkFile,
	Conventions: parse.Conventions{
		PackageExtension: ".kt", OverrideWord: "override", SuperPrefix: "super.",
		Builtins: builtins, BuildFiles: []string{"pom.xml", ".gradle", ".gradle.kts", "versions.toml"},
	},
}}

//go:embed builtins.txt
var builtinList string

var builtins = parse.NewBuiltins(builtinList)

var signs = &skim.Signs{
	Words: "class interface object typealias", Heads: "fun val var", Verbs: "return throw else",
	Kinds: "class interface object", Mixins: "as",
	Around: []skim.Around{
		{Before: "\n,{)", After: ",;}\n/"},
		{Before: "\n,{", After: "({"},
		{Before: ".:", After: "{"},
		{Before: "\"`", After: "\"`"},
	},
	Implied: map[string]string{"companion": "Companion"},
}
