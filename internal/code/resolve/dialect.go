package resolve

import (
	"context"

	"github.com/dossier/dossier/internal/code/facts"
)

// Dialect is how a family of languages differs from the others.
type Dialect struct {
	NewLayout func(BaseLayout) Layout

	// Prelude declares, in the language itself, the parts of the standard library
	// through which the project's values pass. The extension of PreludePath says in which.
	Prelude, PreludePath string
	// Library gives the prelude's name for a member of a module outside the project.
	Library func(module, name string) string
	// List is the prelude's type whose methods tuples and arrays have.
	List string
	// The methods whose results stand for x[i], a loop's item, await x and x().
	// Those of a chain are called one after the other.
	Index, Each, Await, Call []string
	// Initializer names every constructor, where those are inherited as methods are.
	Initializer string
	// Fallback is a method that answers for missing members.
	Fallback string
	// Package gives that of a file which declares none, where its path says. It may be nil.
	Package func(source Source, path string) string
	// Lenient reports whether the code of a file ignores a call's extra arguments. It may be nil.
	Lenient func(path string) bool
	// Functional reports whether an interface of one abstract method stands for a function. It may be nil.
	Functional func(iface Def) bool
	// MayImplementExternal reports whether a method may serve a library's interface. A structural dialect has it.
	MayImplementExternal func(method Def, typeName string) bool

	Typed           bool // a compiler checks members and arguments, so what does not fit is no reference
	ImplicitThis    bool // a bare name can be a member of the class around it
	ClassScope      bool // a bare name can be something that the class around it declares itself
	Overloads       bool // functions of one name are different functions
	Structural      bool // a type implements an interface by having its methods, and embedding is not inheritance
	ExplicitExports bool // only Exports can be imported
	ExplicitSelf    bool // a method reached through its type takes the receiver as its first argument
	TypeVariables   bool // a type parameter is a variable, declared apart from what takes it
	KeysAreMembers  bool // x.k reads a map
	Nominal         bool // a type implements only the interfaces that it names
	ClassSide       bool // a class and its instances each have their own members
	Prototypes      bool // a function may be declared in one file and have its body in another
	Labels          bool // the names of keyword parameters tell overloads apart, and a trailing lambda may go to any parameter
	OpenNamespaces  bool // a library may add to the project's namespaces, and an import does not say who defines a name
	Blocks          bool // members are added to a type only in blocks whose heads name it
	Extensions      bool // members can be added to types outside the project
}

// Family is a dialect at work in one graph.
type Family struct {
	*Dialect
	Name     string
	Layout   Layout
	resolver *Resolver
	prelude  *File
}

// Standard finds a name in the prelude, which is parsed on first use.
func (fam *Family) Standard(name string) Values {
	if fam.Prelude == "" || name == "" {
		return nil
	}
	if fam.prelude == nil {
		language := fam.resolver.Source.Language(fam.PreludePath)
		parsed, err := language.Extract(context.Background(), fam.Prelude)
		if err != nil {
			parsed = &Facts{Partial: true, Exprs: make([]facts.Expr, 1)}
		}
		fam.prelude = &File{Facts: parsed, Family: fam, Path: fam.PreludePath, Language: language, IsPrelude: true}
	}
	return NamedValues(fam.prelude.Declared(-1, name))
}

// Layout is the code that a language adds to the resolver: how its ecosystem finds modules,
// and the rules that no other language shares. It embeds a [BaseLayout], and so needs only the first three methods.
type Layout interface {
	// Module resolves an import specifier: to modules or definitions of the
	// project, an external value, or Gone if it can only be the project's and is not there.
	Module(from *File, specifier string) Values
	// Member finds a name in a module that this layout made. It returns Absent if there is none.
	Member(m *Module, name string) Values
	// Imported lists the project's files behind an import.
	Imported(from *File, imp facts.Import) []string

	Visible(from *File, name string) Values
	Extends(path string, owner Def) bool
	Reach(d Def) func(path string) bool
	Evaluate(x Expr) (Values, bool)
	Refine(f *File, r *facts.Reference, found Values, m *Resolution)
	AllowsMisfit(f *File, r *facts.Reference, d Def) bool
	Unbound(f *File, r *facts.Reference, unbound bool) bool
	NowFromLibrary(f *File, r *facts.Reference, before *File, removed []string) bool
	FromLibrary(f *File, imp facts.Import) bool
	AreVariants(x, y Def) bool
	OtherNames(d Def) []SearchTerm
	ImportWords(f *File) []string
}

// BaseLayout gives a layout the resolver, and the most common answer to each optional question.
type BaseLayout struct{ *Resolver }

// Visible finds what a name means in a file that neither defines nor imports it, or returns nil.
func (BaseLayout) Visible(*File, string) Values { return nil }

// Extends reports whether the file at a path can add members to a type of another file.
func (BaseLayout) Extends(string, Def) bool { return false }

// Reach returns a test of which files can refer to a definition, or nil if any can.
func (BaseLayout) Reach(Def) func(string) bool { return nil }

// Evaluate is asked about every expression before the evaluator is, and says whether it has answered.
func (BaseLayout) Evaluate(Expr) (Values, bool) { return nil, false }

// Refine chooses among the values that a reference was found to name, and corrects its resolution.
func (BaseLayout) Refine(*File, *facts.Reference, Values, *Resolution) {}

// AllowsMisfit reports whether a call may be right although its arguments do not fit the parameters of a definition.
func (BaseLayout) AllowsMisfit(*File, *facts.Reference, Def) bool { return false }

// Unbound has the last word on whether a reference names nothing. It is told what the common rules found.
func (BaseLayout) Unbound(_ *File, _ *facts.Reference, unbound bool) bool { return unbound }

// NowFromLibrary reports whether a reference that is unbound after a change may mean a library's name.
// It is given the file as it was, or nil, and the paths that the change removed.
func (BaseLayout) NowFromLibrary(*File, *facts.Reference, *File, []string) bool { return false }

// FromLibrary reports whether an import that leads to no file of the project's may be that of a dependency.
func (BaseLayout) FromLibrary(*File, facts.Import) bool { return false }

// AreVariants reports whether two definitions are one, written once for each platform.
func (BaseLayout) AreVariants(_, _ Def) bool { return false }

// OtherNames lists the names beside its own under which code may use a definition.
func (BaseLayout) OtherNames(Def) []SearchTerm { return nil }

// ImportWords lists words of which a file must hold one to import the default export of another.
func (BaseLayout) ImportWords(*File) []string { return nil }

// Overloading is a layout with its own rules for the references that do not resolve to a definition, yet may reach it.
type Overloading interface {
	// CouldName reports whether a name that leads nowhere known is used as d could be.
	CouldName(f *File, r *facts.Reference, d Def) bool
	// Dispatch says how certain it is that a reference to a member of a base reaches target, or "".
	Dispatch(f *File, r *facts.Reference, m Resolution, target Def) Certainty
}

// Generating is a layout whose types have members that no code declares.
type Generating interface {
	// Shadows reports whether d may hide one of them, which would serve its callers without it.
	Shadows(d Def) bool
}

// Module is a file, package or namespace. Its layout decides what the fields hold.
type Module struct {
	Family *Family
	Name   string
	Path   string
}

// SearchTerm is a name to look for, in the files that mention a word.
type SearchTerm struct {
	Name, Word string
	Of         Def    // the definition that has the name
	Suffix     string // of the paths of the files that can use the name
}
