// Package swift takes Swift source, and gives its facts (walk*.go). Its dialect adds the rules of
// Swift to package javalike, which gives what a name means (resolve.go).
package swift

import "github.com/dossier/dossier/internal/code/parse"

// Languages is Swift.
var Languages = []*parse.Language{{
	Name: "swift", Fence: "swift", Family: "swift", Version: 4, Walk: walkFile,
	Conventions: parse.Conventions{PackageExtension: ".swift", OverrideWord: "override", SuperPrefix: "super."},
}}

// initializer names every constructor.
const initializer = "init"
