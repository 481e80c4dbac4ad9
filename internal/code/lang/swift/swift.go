// Package swift takes Swift source, and gives its facts (walk*.go). Its dialect adds the rules of
// Swift to package javalike, which gives what a name means (resolve.go).
package swift

import (
	_ "embed"

	"github.com/dossier/dossier/internal/code/parse"
	"github.com/dossier/dossier/internal/code/skim"
)

// Languages is Swift.
var Languages = []*parse.Language{{
	Name: "swift", Fence: "swift", Family: "swift", Version: 5, Signs: signs, Walk: walkFile,
	Conventions: parse.Conventions{
		PackageExtension: ".swift", OverrideWord: "override", SuperPrefix: "super.",
		Builtins: builtins, BuildFiles: []string{"Package.swift", "Package.resolved", "Podfile", "Cartfile"},
	},
}}

// initializer names every constructor.
const initializer = "init"

//go:embed builtins.txt
var builtinList string

var builtins = parse.NewBuiltins(builtinList)

var signs = &skim.Signs{
	Words: "class struct enum protocol actor typealias associatedtype func macro", Heads: "let var case extension", Verbs: "return throw else",
	Kinds: "class struct enum protocol actor extension",
	Around: []skim.Around{
		{Before: "\na", After: "(?!<{"},
		{Before: "`", After: "`"},
		{Before: ",", After: ":=,}\n"},
	},
	Wordless: true,
}
