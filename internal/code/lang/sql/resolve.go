package sql

import (
	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/code/resolve"
)

// Dialect has one scope: the database.
func Dialect() *resolve.Dialect {
	return &resolve.Dialect{NewLayout: func(base resolve.BaseLayout) resolve.Layout { return layout{base} }, Typed: true}
}

type layout struct{ resolve.BaseLayout }

// Module is never asked: SQL has no imports.
func (layout) Module(*resolve.File, string) resolve.Values { return resolve.Unknown }

// Member is never asked either.
func (layout) Member(*resolve.Module, string) resolve.Values { return resolve.Unknown }

// Imported gives no files.
func (layout) Imported(*resolve.File, facts.Import) []string { return nil }

// Visible finds what any file creates. What none does is the database's, or a migration's in another language.
func (l layout) Visible(from *resolve.File, name string) resolve.Values {
	return l.Names.TopLevel(from.Family, name, nil, func(*resolve.File) bool { return true }).Or(resolve.External)
}
