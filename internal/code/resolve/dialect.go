package resolve

import (
	"context"

	"github.com/dossier/dossier/internal/code/facts"
)

// Dialect is how a family of languages differs from the others.
type Dialect struct {
	NewLayout func(r *Resolver) Layout

	// Prelude declares, in the language itself, the parts of the standard library
	// through which the project's values pass. The extension of preludePath says in which.
	Prelude, PreludePath string
	// Library gives the prelude's name for a member of a module outside the project.
	Library func(module, name string) string
	// List is the prelude's type whose methods tuples and arrays have.
	List string
	// The methods whose results stand for x[i], a loop's item, await x and x().
	// Those of a chain are called one after the other.
	Index, Each, Await, Call []string
	// Fallback is a method that answers for missing members.
	Fallback string
	// Lenient reports whether the code of a file ignores a call's extra arguments. It may be nil.
	Lenient func(path string) bool
	// Variants reports whether two definitions are one, written once for each platform. It may be nil.
	Variants func(x, y Def) bool
	// MayImplement reports whether a method may serve a library's interface. A structural dialect has it.
	MayImplement func(method Def, typeName string) bool

	Typed           bool // a compiler checks members and arguments, so what does not fit is no reference
	ImplicitThis    bool // a bare name can be a member of the class around it
	ClassScope      bool // a bare name can be something that the class around it declares itself
	Overloads       bool // functions of one name are different functions
	Structural      bool // a type implements an interface by having its methods, and embedding is not inheritance
	ExplicitExports bool // only Facts.Exports can be imported
	ExplicitSelf    bool // a method reached through its type takes the receiver as its first argument
	TypeVariables   bool // a type parameter is a variable, declared apart from what takes it
	KeysAreMembers  bool // x.k reads a map
	Nominal         bool // a type implements only the interfaces that it names
	Functional      bool // an interface of one abstract method stands for a function
	ClassSide       bool // a class and its instances each have their own members
	Prototypes      bool // a function may be declared in one file and have its body in another
	Extensions      bool // members can be added to types outside the project
}

// Layout knows how an ecosystem arranges its code.
type Layout interface {
	// Module resolves an import specifier: to modules or definitions of the
	// project, an external value, or gone if it can only be the project's and is not there.
	Module(from *File, specifier string) Values
	// Member finds a name in a module that this layout made. It returns absent if there is none.
	Member(m *Module, name string) Values
	// Visible finds what a name means in a file that neither defines nor imports it, or returns nil.
	Visible(from *File, name string) Values
	// Imported lists the project's files behind an import.
	Imported(from *File, imp facts.Import) []string
	// Extends reports whether the file at path can add members to a type of another file.
	Extends(path string, owner Def) bool
	// Reach returns a test of which files can refer to a definition, or nil if any can.
	Reach(d Def) func(path string) bool
}

// PlainLayout gives a layout that embeds it the most common answers.
type PlainLayout struct{}

func (PlainLayout) Visible(*File, string) Values { return nil }
func (PlainLayout) Extends(string, Def) bool     { return false }
func (PlainLayout) Reach(Def) func(string) bool  { return nil }

// Module is a file, package or namespace. Its layout decides what the fields hold.
type Module struct {
	Family *Family
	Name   string
	Path   string
}

// Family is a dialect at work in one graph.
type Family struct {
	*Dialect
	Name    string
	Layout  Layout
	source  Source
	builtin *File
}

// Standard finds a name in the prelude, which is parsed on first use.
func (fam *Family) Standard(name string) Values {
	if fam.Prelude == "" || name == "" {
		return nil
	}
	if fam.builtin == nil {
		fam.builtin = &File{File: fam.preludeFacts(), Family: fam, Path: fam.PreludePath, IsPrelude: true}
	}
	return NamedValues(fam.builtin.Declared(-1, name))
}

func (fam *Family) preludeFacts() *facts.File {
	if parsed, err := fam.source.Language(fam.PreludePath).Extract(context.Background(), fam.Prelude); err == nil {
		return parsed
	}
	return &facts.File{Partial: true, Exprs: make([]facts.Expr, 1)}
}
