// Package python takes Python source, and gives its facts (walk*.go). Its dialect takes a dotted name
// or a test's parameter, and gives the module or fixture behind it (resolve*.go).
package python

import (
	_ "embed"

	"github.com/dossier/dossier/internal/code/parse"
	"github.com/dossier/dossier/internal/code/skim"
)

// Languages is Python, and the notebooks that hold it.
var Languages = []*parse.Language{python, notebooks()}

var python = &parse.Language{
	Name: "python", Fence: "python", Family: "python", Version: 4, Signs: signs, Walk: walkFile,
	Conventions: parse.Conventions{
		FolderFiles: []string{"__init__", "tests"}, SpecialAffix: "__", OverrideWord: "override", SuperPrefix: "super().",
		WrongCallSigns: []string{"TypeError"},
		Builtins:       builtins,
		DynamicSigns:   []string{"setattr(", "globals()", "__dict__", "exec("},
	},
}

//go:embed builtins.txt
var builtinList string

var builtins = parse.NewBuiltins(builtinList)

var signs = &skim.Signs{
	Words: "def class type as",
	Kinds: "class", Mixins: "as",
	Around: []skim.Around{
		{Before: "\n.;:", After: "=:,"},
		{Before: ",*[=", After: "=,"},
	},
	Implied: map[string]string{"cls(": "__init__"},
}
