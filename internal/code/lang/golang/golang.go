// Package golang takes Go source, and gives its facts (walk*.go) with the standard library's parser.
// Its dialect takes an import path or a name, and gives the package or definition behind it (resolve.go).
package golang

import (
	_ "embed"

	"github.com/dossier/dossier/internal/code/parse"
	"github.com/dossier/dossier/internal/code/skim"
)

// Languages is Go.
var Languages = []*parse.Language{{
	Name: "go", Fence: "go", Family: "go", Version: 2, Signs: signs, Walk: walkFile,
	Conventions: parse.Conventions{
		PackageExtension: ".go", FolderFiles: []string{"main"},
		Builtins: builtins,
	},
}}

//go:embed builtins.txt
var builtinList string

var builtins = parse.NewBuiltins(builtinList)

var signs = &skim.Signs{
	Words: "func type const", Heads: "var", Verbs: "return",
	Kinds: "type", Embedding: true, Bodies: "func ",
	Around: []skim.Around{
		{Before: ")", After: "(["},
		{Before: "\n", After: "^.:"},
		{Before: ",", After: "a,=[*"},
		{Before: "{;(", After: "a*[}"},
		{Before: "{;", After: "(,;"},
		{Before: ".*", After: "\n`/}"},
	},
}
