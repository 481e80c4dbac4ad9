package graph

import (
	"context"
	"embed"
	"path"

	"github.com/dossier/dossier/internal/code/lang"
)

// dialects gives the rules of each family of languages, whose file adds them from its init function.
var dialects = map[string]func() *dialect{}

// dialect is how a family of languages differs from the others.
type dialect struct {
	newLayout func(g *Graph) layout

	// prelude names a file under prelude/ that declares, in the language itself,
	// the parts of the standard library through which the project's values pass.
	prelude string
	// library gives the prelude's name for a member of a module outside the project.
	library func(module, name string) string
	// list is the prelude's type whose methods tuples and arrays have.
	list string
	// The methods whose results stand for x[i], a loop's item, await x and x().
	// Those of a chain are called one after the other.
	index, each, await, call []string
	// fallback is a method that answers for missing members.
	fallback string

	typed           bool // a compiler checks members and arguments, so what does not fit is no reference
	implicitThis    bool // a bare name can be a member of the class around it
	classScope      bool // a bare name can be something that the class around it declares itself
	overloads       bool // functions of one name are different functions
	structural      bool // a type implements an interface by having its methods, and embedding is not inheritance
	explicitExports bool // only Facts.Exports can be imported
	explicitSelf    bool // a method reached through its type takes the receiver as its first argument
	typeVariables   bool // a type parameter is a variable, declared apart from what takes it
	keysAreMembers  bool // x.k reads a map
	nominal         bool // a type implements only the interfaces that it names
	functional      bool // an interface of one abstract method stands for a function
	classSide       bool // a class and its instances each have their own members
	prototypes      bool // a function may be declared in one file and have its body in another
	extensions      bool // members can be added to types outside the project
}

// layout knows how an ecosystem arranges its code.
type layout interface {
	// module resolves an import specifier: to modules or definitions of the
	// project, an external value, or gone if it can only be the project's and is not there.
	module(from *file, specifier string) values
	// member finds a name in a module that this layout made. It returns absent if there is none.
	member(m *module, name string) values
	// visible finds what a name means in a file that neither defines nor imports it, or returns nil.
	visible(from *file, name string) values
	// imported lists the project's files behind an import.
	imported(from *file, imp lang.Import) []string
	// extends reports whether the file at path can add members to a type of another file.
	extends(path string, owner def) bool
	// reach returns a test of which files can refer to a definition, or nil if any can.
	reach(d def) func(path string) bool
}

// plainLayout gives a layout that embeds it the most common answers.
type plainLayout struct{}

func (plainLayout) visible(*file, string) values { return nil }
func (plainLayout) extends(string, def) bool     { return false }
func (plainLayout) reach(def) func(string) bool  { return nil }

// module is a file, package or namespace. Its layout decides what the fields hold.
type module struct {
	family *family
	name   string
	path   string
}

// family is a dialect at work in one graph.
type family struct {
	*dialect
	name    string
	layout  layout
	builtin *file
}

func (g *Graph) family(name string) *family {
	fam, ok := g.families[name]
	if !ok {
		if rules := dialects[name]; rules != nil {
			d := rules()
			fam = &family{dialect: d, name: name, layout: d.newLayout(g)}
		}
		g.families[name] = fam
	}
	return fam
}

//go:embed prelude
var preludes embed.FS

// standard finds a name in the prelude, which is parsed on first use.
func (fam *family) standard(name string) values {
	if fam.prelude == "" || name == "" {
		return nil
	}
	if fam.builtin == nil {
		fam.builtin = &file{Facts: preludeFacts(fam.prelude), family: fam, path: fam.prelude, isPrelude: true}
	}
	return namedValues(fam.builtin.declared(-1, name))
}

// preludeFacts reads prelude/NAME.txt, whose suffix keeps other tools from taking it for code.
func preludeFacts(name string) *lang.Facts {
	source, err := preludes.ReadFile(path.Join("prelude", name+".txt"))
	if err == nil {
		if facts, err := lang.Detect(name).Extract(context.Background(), string(source)); err == nil {
			return facts
		}
	}
	return &lang.Facts{Partial: true, Exprs: make([]lang.Expr, 1)}
}
