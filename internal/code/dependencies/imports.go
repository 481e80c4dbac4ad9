package dependencies

import (
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/base/text"
)

// Imports tells which code uses a package.
type Imports struct {
	// Words has lists of identifiers, and an importer holds all of one. Without any, each file must be asked.
	Words [][]string
	// Qualifiers start a use that needs no import, as "serde_json::" does.
	Qualifiers []string
	// Guessed is set where only a likeness of names ties a module to the package.
	Guessed bool

	provides func(module string) bool
	dotted   bool // what is taken from a module may be a module itself
}

// Provides reports whether the module, with the name that is taken from it, is the package's.
func (i Imports) Provides(module, name string) bool {
	return i.provides(module) || i.dotted && i.provides(module+"."+name)
}

// under matches the modules, and those inside them.
func under(separator string, modules ...string) Imports {
	found := Imports{dotted: separator == ".", provides: func(module string) bool {
		return slices.ContainsFunc(modules, func(root string) bool { return module == root || strings.HasPrefix(module, root+separator) })
	}}
	for _, module := range modules {
		found.Words = append(found.Words, slices.Collect(text.Identifiers(module)))
	}
	return found
}

// except leaves out what belongs to packages with a longer name, as cloud.google.com/go/storage does.
func (i Imports) except(others []Imports) Imports {
	provides := i.provides
	i.provides = func(module string) bool {
		return provides(module) && !slices.ContainsFunc(others, func(other Imports) bool { return other.provides(module) })
	}
	return i
}

// segments are the words of a package's or a module's name, in lower case.
func segments(name string) []string {
	return strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return strings.ContainsRune(`./\-_`, r) })
}
