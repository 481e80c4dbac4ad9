// Package javascript takes JavaScript, TypeScript or a component that holds them, and gives its facts (walk*.go).
// Its dialect takes an import specifier, and gives the file that Node or TypeScript would load (resolve*.go).
package javascript

import (
	"context"

	"github.com/dossier/dossier/internal/code/parse"
)

// Languages is JavaScript, TypeScript, and the components that hold them.
var Languages = []*parse.Language{
	language("typescript", walkWith(&typescriptGrammar), false),
	language("tsx", walkWith(&tsxGrammar), false),
	language("javascript", walkWith(&javascriptGrammar), false),
	language("vue", walkComponent, true),
	language("svelte", walkComponent, true),
}

func language(name string, walk func(context.Context, *parse.Builder) error, hasTemplate bool) *parse.Language {
	return &parse.Language{
		Name: name, Fence: name, Family: "script", HasTemplate: hasTemplate, Version: 3, Walk: walk,
		Conventions: parse.Conventions{
			FolderFiles: []string{"index"}, SpecialAffix: "__", OverrideWord: "override", SuperPrefix: "super.",
			WrongCallSigns: []string{"TypeError", "@ts-expect-error"},
		},
	}
}
