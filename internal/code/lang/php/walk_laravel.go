package php

import (
	"strings"

	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/code/parse"
	"github.com/dossier/dossier/internal/code/resolve"
)

// noteEloquent adds what a method's result type or attributes mean in one of Laravel's models.
func (w *walker) noteEloquent(d *facts.Definition, n parse.Node, returns []facts.ExprID) {
	d.FlagIf(strings.Contains(n.Field("attributes").Text(), "#[Scope]"), facts.Extension)
	switch result := lowerFirst(resolve.LastPart(n.Field("return_type").Text())); {
	case result == "attribute" && strings.Contains(w.Source, `Eloquent\Casts\Attribute`):
		d.Flags |= facts.Accessors
	case text.IsListed(result, relationsOne) || text.IsListed(result, relationsMany):
		d.Type = w.AnyOf(returns) // these name the model
	}
}
