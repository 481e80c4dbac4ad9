package query

import (
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/base/words"
	"github.com/dossier/dossier/internal/code/excerpt"
	"github.com/dossier/dossier/internal/code/graph"
	"github.com/dossier/dossier/internal/code/index"
	"github.com/dossier/dossier/internal/code/links"
	"github.com/dossier/dossier/internal/code/resolve"
)

// addLinks answers for a name that no code defines, and reports whether anything has it.
// Its uses are only possible, since no compiler stands behind them.
func (refs *Refs) addLinks(view *index.View, finder *links.Finder, source *excerpt.Reader, name string) bool {
	definers, users := finder.Named(name)
	if view.File(name) != nil && !links.IsTemplate(name) {
		return false
	}
	target := Definition{Symbol: name}
	for i, def := range convert.UniqueBy(definers, func(def links.End) links.End { return links.End{Path: def.Path, Line: def.Line} }) {
		if refs.Definitions = append(refs.Definitions, Definition{def.Path, def.Line, def.Name, def.Kind.Noun}); i == 0 {
			target = refs.Definitions[0]
		}
	}
	if words.IsCompound(name) && !strings.ContainsAny(name, "./: ") {
		users = append(users, spellings(finder, source, name)...)
	}
	for _, use := range users {
		if !slices.ContainsFunc(definers, func(def links.End) bool { return def.Path == use.Path && def.Line == use.Line && def.Name != def.Path }) {
			refs.References = append(refs.References, Reference{Path: use.Path, Line: use.Line, Kind: string(graph.KindUse), Certainty: string(resolve.Possible), Target: target})
		}
	}
	return len(refs.Definitions)+len(refs.References) > 0
}

// spellings lists the lines that have a compound name in any spelling of its shape.
func spellings(finder *links.Finder, source *excerpt.Reader, name string) (ends []links.End) {
	for _, file := range convert.Filter(finder.Holders(name), links.Counts) {
		for i, line := range source.File(file.Path).UnmaskedLines() {
			if slices.ContainsFunc(slices.Collect(words.Compounds(line)), func(other string) bool { return words.Shape(other) == words.Shape(name) }) {
				ends = append(ends, links.End{Path: file.Path, Line: i + 1})
			}
		}
	}
	return ends
}
