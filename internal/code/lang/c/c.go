// Package c takes C or C++ source, and gives its facts (walk*.go) with a lexer of its own and no grammar.
// Its dialect takes a name, and gives what that means through includes, namespaces and the linker (resolve*.go).
package c

import (
	"context"
	_ "embed"

	"github.com/dossier/dossier/internal/code/parse"
	"github.com/dossier/dossier/internal/code/skim"
)

// Languages is C, C++, and the headers that may be either.
var Languages = []*parse.Language{
	language("c", "c", func([]token) bool { return false }),
	language("c-header", "cpp", usesCpp),
	language("cpp", "cpp", func([]token) bool { return true }),
}

func language(name, fence string, isCpp func([]token) bool) *parse.Language {
	return &parse.Language{
		Name: name, Fence: fence, Family: "c", Version: 4, Signs: signs,
		Conventions: parse.Conventions{
			OverrideWord: "override",
			Builtins:     builtins,
		},
		Walk: func(_ context.Context, b *parse.Builder) error {
			walkFile(b, isCpp)
			return nil
		},
	}
}

//go:embed builtins.txt
var builtinList string

var builtins = parse.NewBuiltins(builtinList)

var signs = &skim.Signs{
	Words: "define class namespace using concept", Verbs: "return else case goto new delete throw sizeof",
	Kinds: "class struct",
	Around: []skim.Around{
		{Before: "a*&>}~:)/", After: "^.-*&"},
		{Before: "\n,{", After: "(,;=[:}\n/"},
		{Before: "(", After: ")"},
	},
	Hiding: []string{"##"}, Implied: map[string]string{"operator": "operator"},
}
