// Package javascript is all that Dossier knows of JavaScript and TypeScript. Source goes in and facts come out (walk*.go), and
// a dialect tells the resolver what their names and imports mean (resolve*.go).
package javascript

import (
	"context"

	"github.com/dossier/dossier/internal/code/parse"
)

// Languages is JavaScript, TypeScript, and the components that hold them.
var Languages = []*parse.Language{
	language("typescript", walkTypeScript, false, ".ts", ".mts", ".cts"),
	language("tsx", walkTSX, false, ".tsx"),
	language("javascript", walkJavaScript, false, ".js", ".jsx", ".mjs", ".cjs"),
	language("vue", walkComponent, true, ".vue"),
	language("svelte", walkComponent, true, ".svelte"),
}

func language(name string, walk func(context.Context, *parse.Builder) error, hasTemplate bool, extensions ...string) *parse.Language {
	return &parse.Language{Name: name, Fence: name, Family: "script", HasTemplate: hasTemplate, Extensions: extensions, Version: 3, Walk: walk}
}
