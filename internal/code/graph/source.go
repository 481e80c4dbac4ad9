package graph

import (
	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/code/index"
	"github.com/dossier/dossier/internal/code/lang"
	"github.com/dossier/dossier/internal/code/parse"
	"github.com/dossier/dossier/internal/code/resolve"
)

// source shows a view to the resolver, which the languages import and so cannot know the index.
type source struct{ *index.View }

func entries(files []*index.File) []resolve.Entry {
	return convert.All(files, func(file *index.File) resolve.Entry { return resolve.Entry{Path: file.Path, Language: file.Language} })
}

func (s source) Files() []resolve.Entry                 { return entries(s.View.Files()) }
func (s source) Defining(name string) []resolve.Entry   { return entries(s.View.Defining(name)) }
func (s source) Mentioning(word string) []resolve.Entry { return entries(s.View.Mentioning(word)) }
func (s source) Has(path string) bool                   { return s.File(path) != nil }
func (s source) Mentions(path, word string) bool        { return s.File(path).Mentions(word) }
func (source) Language(path string) *parse.Language     { return lang.Detect(path) }
func (source) Dialect(family string) *resolve.Dialect   { return lang.Dialect(family) }

func (s source) Skipped() []resolve.Entry {
	return convert.All(s.View.Skipped(), func(skip index.Skip) resolve.Entry {
		return resolve.Entry{Path: skip.Path, Language: lang.Detect(skip.Path)}
	})
}
