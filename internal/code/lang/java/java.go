// Package java is all that Dossier knows of Java. Source goes in and facts come out (walk*.go), and
// a dialect tells the resolver what their names and imports mean (resolve*.go).
package java

import "github.com/dossier/dossier/internal/code/parse"

// Languages is Java.
var Languages = []*parse.Language{{
	Name: "java", Fence: "java", Family: "jvm", Version: 1, Walk: walkJava,
}}
