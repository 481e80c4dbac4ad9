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
	// Fallback is a method that answers for missing members.
	Fallback string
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
	Extensions      bool // members can be added to types outside the project
}

// Family is a dialect at work in one graph.
type Family struct {
	*Dialect
	Name    string
	Layout  Layout
	source  Source
	prelude *File
}

// Standard finds a name in the prelude, which is parsed on first use.
func (fam *Family) Standard(name string) Values {
	if fam.Prelude == "" || name == "" {
		return nil
	}
	if fam.prelude == nil {
		language := fam.source.Language(fam.PreludePath)
		parsed, err := language.Extract(context.Background(), fam.Prelude)
		if err != nil {
			parsed = &Facts{Partial: true, Exprs: make([]facts.Expr, 1)}
		}
		fam.prelude = &File{Facts: parsed, Family: fam, Path: fam.PreludePath, Language: language, IsPrelude: true}
	}
	return NamedValues(fam.prelude.Declared(-1, name))
}
