// Package rust takes Rust source, and gives its facts (walk*.go), also from inside macros. Its dialect
// takes a path, and gives the crate, module, item or macro behind it (resolve*.go).
package rust

import (
	_ "embed"

	"github.com/dossier/dossier/internal/code/parse"
	"github.com/dossier/dossier/internal/code/skim"
)

// Languages is Rust.
var Languages = []*parse.Language{{
	Name: "rust", Fence: "rust", Family: "rust", Version: 4, Signs: signs, Walk: walkFile,
	Conventions: parse.Conventions{
		FolderFiles: []string{"mod", "lib", "main", "tests"}, DeclaresModules: true,
		Builtins: builtins,
	},
}}

//go:embed builtins.txt
var builtinList string

var builtins = parse.NewBuiltins(builtinList)

var signs = &skim.Signs{
	Words: "fn struct enum union trait type mod const static mut ref macro macro_rules", Heads: "impl",
	Kinds: "impl trait", Mixins: "derive",
	Around: []skim.Around{
		{Before: "\n]", After: ":,({=\n/"},
		{Before: "a){,", After: ":"},
		{Before: "!", After: "{("},
		{Before: "{,", After: ",}({"},
	},
	Wordless: true,
}
