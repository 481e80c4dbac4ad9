// Package terraform takes HCL, and gives the variables, locals, resources, modules and outputs that it
// declares (walk.go). A name means what the files of its folder declare (resolve.go).
package terraform

import "github.com/dossier/dossier/internal/code/parse"

// Languages is HCL.
var Languages = []*parse.Language{{
	Name: "hcl", Fence: "hcl", Family: "terraform", NamesOthers: true, Version: 1, Walk: walkFile,
	Conventions: parse.Conventions{PackageExtension: ".tf"},
}}

// The owners of definitions, as an expression spells them. That of a resource is its type.
const (
	inputs  = "var"
	locals  = "local"
	modules = "module"
	outputs = "output"
	data    = "data"
)
