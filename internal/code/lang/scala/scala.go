// Package scala takes Scala 2 or 3 source, and gives its facts (walk*.go). Its rules (resolve.go) join
// those of Java and Kotlin, whose classes it can use.
package scala

import (
	_ "embed"

	"github.com/dossier/dossier/internal/code/parse"
	"github.com/dossier/dossier/internal/code/skim"
)

// Languages is Scala.
var Languages = []*parse.Language{{
	Name: "scala", Fence: "scala", Family: "jvm", Version: 2, Signs: signs, Walk: walkFile,
	Conventions: parse.Conventions{
		PackageExtension: ".scala", OverrideWord: "override", SuperPrefix: "super.",
		Builtins: builtins, BuildFiles: []string{"pom.xml", ".gradle", ".gradle.kts", "versions.toml", ".sbt", "build.sc", "build.mill", "Dependencies.scala"},
	},
}}

//go:embed builtins.txt
var builtinList string

var builtins = parse.NewBuiltins(builtinList)

var signs = &skim.Signs{
	Words: "class trait object enum type def given package", Heads: "val var case extension", Verbs: "return throw else",
	Kinds: "class trait object enum extends with given new", Mixins: "import",
	Around: []skim.Around{
		{Before: "\n(,`", After: ":`"},
	},
	Wordless: true,
}
