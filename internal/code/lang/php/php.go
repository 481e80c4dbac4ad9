// Package php takes PHP source, and gives its facts (walk*.go). Its dialect takes a namespace
// and a name, and gives the class, function or constant behind them (resolve*.go).
package php

import (
	_ "embed"

	"github.com/dossier/dossier/internal/code/parse"
	"github.com/dossier/dossier/internal/code/skim"
)

// Languages is PHP.
var Languages = []*parse.Language{{
	Name: "php", Fence: "php", Family: "php", Version: 4, Signs: signs, Walk: walkFile,
	Except: ".blade.php", // a template, whose code is not in PHP's tags
	Conventions: parse.Conventions{
		FolderFiles: []string{"index"}, OverrideWord: "override", WrongCallSigns: []string{"TypeError"},
		Builtins: builtins, BuildFiles: []string{"composer.json", "composer.lock"},
		DynamicSigns: []string{"class_alias("},
	},
}}

//go:embed builtins.txt
var builtinList string

var builtins = parse.NewBuiltins(builtinList)

var signs = &skim.Signs{
	Words: "class interface trait enum function const case", Heads: "namespace public protected private var use as", Verbs: "return new",
	Kinds: "extends implements", Mixins: "use",
	Around: []skim.Around{
		{Before: "&", After: "("},
		{Before: "$", After: "{"},
		{Before: "\n,>", After: "="},
		{Before: "'\"", After: "'\""},
	},
}
