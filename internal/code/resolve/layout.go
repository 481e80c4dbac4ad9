package resolve

import "github.com/dossier/dossier/internal/code/facts"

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
