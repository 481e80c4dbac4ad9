// Package ruby is all that Dossier knows of Ruby. Source goes in and facts come out (walk*.go), and
// a dialect tells the resolver what their names and imports mean (resolve*.go).
package ruby

import "github.com/dossier/dossier/internal/code/parse"

// Languages is Ruby.
var Languages = []*parse.Language{{
	Name: "ruby", Fence: "ruby", Family: "ruby", Version: 3, Walk: walkRuby,
}}
