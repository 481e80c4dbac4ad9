// Package csharp is all that Dossier knows of C#. Source goes in and facts come out (walk*.go), and
// a dialect tells the resolver what their names and imports mean (resolve*.go).
package csharp

import "github.com/dossier/dossier/internal/code/parse"

// Languages is C#.
var Languages = []*parse.Language{{
	Name: "csharp", Fence: "csharp", Family: "csharp", Version: 1, Walk: walkCSharp,
}}
