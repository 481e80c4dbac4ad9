// Package c is all that Dossier knows of C and C++. Source goes in and facts come out (walk*.go), and
// a dialect tells the resolver what their names and imports mean (resolve*.go).
package c

import (
	"context"

	"github.com/dossier/dossier/internal/code/parse"
)

// Languages is C, C++, and the headers that may be either.
var Languages = []*parse.Language{
	language("c", "c", func([]cToken) bool { return false }),
	language("c-header", "cpp", usesCpp),
	language("cpp", "cpp", func([]cToken) bool { return true }),
}

func language(name, fence string, isPlus func([]cToken) bool) *parse.Language {
	return &parse.Language{
		Name: name, Fence: fence, Family: "c", Version: 2,
		Walk: func(_ context.Context, b *parse.Builder) error {
			walkC(b, isPlus)
			return nil
		},
	}
}
