// Package shell takes a script for sh, Bash or Bats, and gives its functions and variables (walk*.go).
// A name means what the scripts that source one another define (resolve.go).
package shell

import "github.com/dossier/dossier/internal/code/parse"

// Languages is the shell. A function that wraps a program of its own name runs that with "command".
var Languages = []*parse.Language{{
	Name: "shell", Fence: "bash", Family: "shell", NamesOthers: true, Version: 2, Walk: walkFile,
	Conventions: parse.Conventions{SuperPrefix: "command "},
}}
