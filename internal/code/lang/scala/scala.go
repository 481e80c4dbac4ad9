// Package scala takes Scala 2 or 3 source, and gives its facts (walk*.go). Its rules (resolve.go) join
// those of Java and Kotlin, whose classes it can use.
package scala

import "github.com/dossier/dossier/internal/code/parse"

// Languages is Scala.
var Languages = []*parse.Language{{
	Name: "scala", Fence: "scala", Family: "jvm", Version: 2, Walk: walkFile,
	Conventions: parse.Conventions{
		PackageExtension: ".scala", OverrideWord: "override", SuperPrefix: "super.",
	},
}}
