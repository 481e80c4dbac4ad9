// Package resolve takes an expression from one file's facts, and gives the definitions that it may stand for.
// One evaluator serves every language, each of which adds a [Dialect]; it reads only the files that a question needs.
package resolve

import (
	"slices"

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
	// Load has the facts of several files at hand sooner than asking for each would.
	Load(files []Entry)
	MayDefine(name string) []Entry
	Mentioning(word string) []Entry
	Mentions(path, word string) bool
	MayExtend(path, base string) bool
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
	Outside   *Outside

	resolutions map[*facts.Reference]Resolution
}

// New reads nothing yet.
func New(source Source) *Resolver {
	r := &Resolver{Source: source, resolutions: map[*facts.Reference]Resolution{}}
	r.Eval = &Evaluator{Resolver: r, results: map[Expr]Values{}, members: map[MemberKey]Values{}}
	r.Files, r.Members, r.Hierarchy = &Files{Resolver: r}, &Members{Resolver: r}, &Hierarchy{Resolver: r}
	r.Names, r.Calls, r.Generics, r.Outside = &Names{r}, &Calls{Resolver: r}, &Generics{r}, &Outside{Resolver: r}
	return r
}

// Resolution is what a reference is found to name.
type Resolution struct {
	Targets   []Def
	Ambiguous bool // the targets are overloads, of which it names one
	Open      bool // it may name something else that is not known
}

// Resolve says what a reference names. A call of a class names its constructor too.
func (res *Resolver) Resolve(f *File, r *facts.Reference) Resolution {
	m, ok := res.resolutions[r]
	if !ok {
		// In the middle of an evaluation, a cycle may hide a part of the answer.
		if m = res.findTargets(f, r); res.Eval.nesting == 0 {
			res.resolutions[r] = m
		}
	}
	return m
}

func (res *Resolver) findTargets(f *File, r *facts.Reference) Resolution {
	found := res.Eval.Named(f.At(r.Target))
	m := Resolution{Open: len(found) == 0 || slices.ContainsFunc(found, func(v *Value) bool {
		return v.Kind == UnknownKind || v.Kind == AbsentKind || v.Vague
	})}
	for _, v := range found {
		if r.Use == facts.Call && v.Kind == NamedKind && v.Def.IsType() {
			for _, made := range res.Eval.InstanceOf(v, Expr{}) {
				if made.Kind == InstanceKind {
					found = found.With(res.Members.Constructors(made))
				}
			}
		}
	}
	m.Targets = found.Defs()
	f.Layout.Refine(f, r, found, &m)
	return m
}

// ChooseOverload keeps the targets that best fit a call's arguments, and notes whether several remain.
func (res *Resolver) ChooseOverload(f *File, r *facts.Reference, m *Resolution) {
	callable := func(d Def) bool { return d.Get().Kind.Callable() && !d.Get().Is(facts.Property) }
	fitting := slices.DeleteFunc(slices.Clone(m.Targets), func(d Def) bool { return res.Calls.Misfit(f, r, d) != "" })
	if slices.ContainsFunc(fitting, callable) {
		m.Targets = res.Calls.closestOverloads(f.At(r.Extra), fitting)
	}
	// A field and a method may share a name.
	m.Targets = Prefer(m.Targets, func(d Def) bool { return d.IsType() || r.Use == facts.Imported || callable(d) == (r.Use == facts.Call) })
	if first := slices.IndexFunc(m.Targets, callable); first >= 0 && r.Use != facts.Imported {
		m.Ambiguous = slices.ContainsFunc(m.Targets, func(d Def) bool { return callable(d) && !res.Hierarchy.SameParams(d, m.Targets[first]) })
	}
}

// Certainty is how much is known of a reference.
type Certainty string

// The certainties.
const (
	Resolved Certainty = "resolved" // scopes, imports and types lead to the definition
	Possible Certainty = "possible" // the name matches, and nothing rules it out
)
