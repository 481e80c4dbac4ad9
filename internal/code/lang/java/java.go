// Package java takes Java source, and gives its facts (walk*.go). Its rules (resolve.go) go into
// the dialect of package kotlin, which serves both languages.
package java

import (
	_ "embed"

	"github.com/dossier/dossier/internal/code/parse"
	"github.com/dossier/dossier/internal/code/skim"
)

// Languages is Java.
var Languages = []*parse.Language{{
	Name: "java", Fence: "java", Family: "jvm", Version: 3, Signs: signs, Walk: walkFile,
	Conventions: parse.Conventions{
		PackageExtension: ".java", OverrideWord: "override", SuperPrefix: "super.",
		Builtins: builtins, BuildFiles: []string{"pom.xml", ".gradle", ".gradle.kts", "versions.toml"},
	},
}}

//go:embed builtins.txt
var builtinList string

var builtins = parse.NewBuiltins(builtinList)

var signs = &skim.Signs{
	Words: "class interface enum record", Verbs: "return new throw else case",
	Kinds: "class interface enum record", Mixins: "new",
	Around: []skim.Around{
		{Before: "a>]", After: "(;=,)[\n"},
		{Before: "\n,{", After: ",;={}\n/"},
		{Before: "\n,{", After: "("},
	},
}
