package alerts

import (
	"path"
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/base/classify"
	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/code/links"
	"github.com/dossier/dossier/internal/code/resolve"
	"github.com/dossier/dossier/internal/review/impact"
)

// checkTemplateFields covers a removed member whose name lives on in other types, in the templates that are given its own.
func checkTemplateFields(in *Input, out *Found, file *impact.File) {
	for _, symbol := range file.Removed[:min(len(file.Removed), impact.MostTraced)] {
		def := in.Old.Graph.Definition(symbol)
		// A mixin or an automatic import may give a component what it no longer has itself.
		if uses := in.New.Links.Unbound(file.Path, def.Name); len(uses) > 0 && !isShared(in, def.Name) {
			raiseAt(out, uses, "name "+def.Name, "the change removes it from the script")
		}
		if def.Owner == "" || len(in.New.Graph.Lookup(def.Qualified())) > 0 {
			continue
		}
		uses := convert.Filter(in.New.Links.Users(links.End{Kind: links.Variable, Name: def.Name}), func(use links.End) bool {
			if classify.Stem(use.Path) == classify.Stem(file.Path) && path.Dir(use.Path) == path.Dir(file.Path) {
				return !strings.Contains(in.New.Text(use.Path, facts.At(use.Line)), "."+def.Name) && in.New.File(file.Path) != nil && !in.New.File(file.Path).Mentions(def.Name)
			}
			return isGiven(in, use, def.Owner)
		})
		raiseAt(out, uses, "name "+def.Name, "the change removes "+def.Qualified())
	}
}

// isShared reports whether a file that is no component defines a name.
func isShared(in *Input, name string) bool {
	return slices.ContainsFunc(in.New.Graph.Lookup(name), func(symbol resolve.Symbol) bool {
		return links.Medium(symbol.Path) != "vue" && !classify.Test(symbol.Path)
	})
}

// isGiven reports whether each function that renders a use's template has the type, and no other type there could answer.
func isGiven(in *Input, use links.End, owner string) bool {
	renderers := in.New.Links.Renderers(use.Path)
	return len(renderers) > 0 && strings.Contains(in.New.Text(use.Path, facts.At(use.Line)), "."+use.Name) && !slices.ContainsFunc(renderers, func(renderer links.End) bool {
		return in.New.Facts(renderer.Path) == nil || !text.HasIdentifier(in.New.Text(renderer.Path, in.New.UnitSpan(renderer.Path, renderer.Line)), owner)
	})
}
