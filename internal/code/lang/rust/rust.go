// Package rust is all that Dossier knows of Rust. Source goes in and facts come out (walk*.go), and
// a dialect tells the resolver what their names and imports mean (resolve*.go).
package rust

import "github.com/dossier/dossier/internal/code/parse"

// Languages is Rust.
var Languages = []*parse.Language{{
	Name: "rust", Fence: "rust", Family: "rust", Version: 3, Walk: walkRust,
}}
