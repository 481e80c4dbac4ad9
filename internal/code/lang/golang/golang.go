// Package golang is all that Dossier knows of Go. Source goes in and facts come out (walk*.go), and
// a dialect tells the resolver what their names and imports mean (resolve*.go).
package golang

import "github.com/dossier/dossier/internal/code/parse"

// Languages is Go.
var Languages = []*parse.Language{{
	Name: "go", Fence: "go", Family: "go", Version: 1, Walk: walkGo,
}}
