// Package php is all that Dossier knows of PHP. Source goes in and facts come out (walk*.go), and
// a dialect tells the resolver what their names and imports mean (resolve*.go).
package php

import "github.com/dossier/dossier/internal/code/parse"

// Languages is PHP.
var Languages = []*parse.Language{{
	Name: "php", Fence: "php", Family: "php", Version: 2, Walk: walkPHP,
}}
