// Package python is all that Dossier knows of Python. Source goes in and facts come out (walk*.go), and
// a dialect tells the resolver what their names and imports mean (resolve*.go).
package python

import "github.com/dossier/dossier/internal/code/parse"

// Languages is Python.
var Languages = []*parse.Language{{
	Name: "python", Fence: "python", Family: "python", Version: 2, Walk: walkPython,
}}
