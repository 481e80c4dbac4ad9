// Package resolve takes an expression from one file's facts, and gives the definitions that it may stand for.
// One evaluator serves every language, each of which adds a [Dialect]; it reads only the files that a question needs.
package resolve

import (
	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/code/parse"
	"github.com/dossier/dossier/internal/sys/snapshot"
)

// Source is the project, as far as the resolver reads it.
type Source interface {
	Snapshot() *snapshot.Snapshot
	// Files lists the indexed files by path, and Skipped the others.
	Files() []Entry
	Skipped() []Entry
	Has(path string) bool
	// Facts is nil for a file that is not parsed.
	Facts(path string) *facts.File
	Defining(name string) []Entry
	Mentioning(word string) []Entry
	Mentions(path, word string) bool
	// Language and Dialect are nil for what is not parsed.
	Language(path string) *parse.Language
	Dialect(family string) *Dialect
}

// Entry is a file that need not have been read.
type Entry struct {
	Path     string
	Language *parse.Language // nil if it is not parsed
}

// In reports whether the file is parsed as one of a family's languages.
func (e Entry) In(fam *Family) bool { return e.Language != nil && e.Language.Family == fam.Name }

// Resolver is the parts of resolution, which ask each other. It is not safe for concurrent use.
type Resolver struct {
	Source    Source
	Files     *Files
	Eval      *Evaluator
	Names     *Names
	Members   *Members
	Calls     *Calls
	Generics  *Generics
	Hierarchy *Hierarchy

	resolutions map[*facts.Reference]Resolution
}

// New reads nothing yet.
func New(source Source) *Resolver {
	r := &Resolver{Source: source, resolutions: map[*facts.Reference]Resolution{}}
	r.Files = &Files{Resolver: r, files: map[string]*File{}, families: map[string]*Family{}, definers: map[string][]Entry{}}
	r.Eval = &Evaluator{Resolver: r, results: map[Expr]Values{}, members: map[MemberKey]Values{}}
	r.Members = &Members{Resolver: r, parts: map[Def][]Def{}}
	r.Hierarchy = &Hierarchy{Resolver: r, subtypes: map[Def][]Def{}, conformances: map[[2]Def]conformance{}}
	r.Names, r.Calls, r.Generics = &Names{r}, &Calls{Resolver: r}, &Generics{r}
	return r
}
