// Package csharp takes C# source, and gives its facts (walk*.go). Its dialect adds C#'s rules and
// a project's global usings to package javalike, which gives what a name means (resolve.go).
package csharp

import (
	_ "embed"

	"github.com/dossier/dossier/internal/code/parse"
	"github.com/dossier/dossier/internal/code/skim"
)

// Languages is C#, and the templates that hold it.
var Languages = []*parse.Language{csharp, razorLanguage("razor"), razorLanguage("cshtml")}

var csharp = &parse.Language{
	Name: "csharp", Fence: "csharp", Family: "csharp", Version: 3, Signs: signs, Walk: walkFile,
	Conventions: parse.Conventions{
		PackageExtension: ".cs", OverrideWord: "override",
		Builtins: builtins, BuildFiles: []string{".csproj", ".props", ".targets", "packages.config", "project.json"},
	},
}

//go:embed builtins.txt
var builtinList string

var builtins = parse.NewBuiltins(builtinList)

var signs = &skim.Signs{
	Words: "class interface enum record struct", Heads: "namespace", Verbs: "return new throw else case await is in out",
	Kinds: "class struct interface record", Mixins: "using",
	Around: []skim.Around{
		{Before: "a>]?)*", After: "(;=,){<[.\n/"},
		{Before: "a", After: "+-*%&|^!~>"},
		{Before: "\n,{~", After: ",;={}(\n/"},
	},
	Qualified: true,
}
