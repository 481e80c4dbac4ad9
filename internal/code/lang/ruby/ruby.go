// Package ruby takes Ruby source, and gives its facts (walk*.go). Its dialect takes a constant
// or a call, and gives the definition that Ruby's order of lookup leads to (resolve*.go).
package ruby

import (
	_ "embed"

	"github.com/dossier/dossier/internal/code/parse"
	"github.com/dossier/dossier/internal/code/skim"
)

// Languages is Ruby, and the templates that hold it.
var Languages = []*parse.Language{ruby, ruby.Inside("erb", cutERB)}

var ruby = &parse.Language{
	Name: "ruby", Fence: "ruby", Family: "ruby", Version: 6, Signs: signs, Walk: walkFile,
	Conventions: parse.Conventions{
		SpecialAffix: "__", NameEndings: "?!=", SuperWord: "super", WrongCallSigns: []string{"ArgumentError", "TypeError"},
		Builtins: builtins, BuildFiles: []string{"Gemfile", ".gemspec"},
		DynamicSigns: []string{"const_set", "define_method", "class_eval", "module_eval"},
	},
}

//go:embed builtins.txt
var builtinList string

var builtins = parse.NewBuiltins(builtinList)

var signs = &skim.Signs{
	Words: "def alias", Heads: "def alias class module",
	Kinds: "class", Mixins: "include extend prepend Class",
	Around: []skim.Around{
		{Before: "@\n,.:*", After: "=|,"},
		{Before: ":@", After: "^(."},
		{Before: "'\"", After: "'\"?!="},
	},
	Wordless: true, Hiding: []string{"enum ", "enum(", "prefix:"},
}
