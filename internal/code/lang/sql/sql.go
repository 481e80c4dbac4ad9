// Package sql takes SQL of any dialect, and gives what it creates and the tables and routines that it names (walk*.go).
// It reads tokens, not a grammar, since each database has a syntax of its own. A name holds in every file (resolve.go).
package sql

import "github.com/dossier/dossier/internal/code/parse"

// Languages is SQL.
var Languages = []*parse.Language{{Name: "sql", Fence: "sql", Family: "sql", NamesOthers: true, Version: 2, Walk: walkFile}}
