package dossier

import (
	"cmp"
	"context"

	"github.com/dossier/dossier/internal/base/tokens"
	"github.com/dossier/dossier/internal/review/evidence"
	"github.com/dossier/dossier/internal/review/pack"
)

// DefaultMapBudget is a map's budget, in o200k_base tokens.
const DefaultMapBudget = 2000

// MapRequest asks for a repository map.
type MapRequest struct {
	Focus  []string // files or folders to rank from; none ranks the whole repository
	Budget int      // 0 means [DefaultMapBudget]
	Depth  int      // the levels of folders and files to show; 0 means all
}

// Map is the repository's most telling definitions.
type Map struct {
	Schema  int         `json:"schema"`
	Text    string      `json:"text"` // an indented tree
	Budget  Budget      `json:"budget"`
	Symbols []MapSymbol `json:"symbols"` // best first
	More    bool        `json:"more"`    // a larger budget would show more
}

// MapSymbol is one definition on the map.
type MapSymbol struct {
	Path   string `json:"path"`
	Line   int    `json:"line"`
	Symbol string `json:"symbol"`
}

// Map ranks definitions: those of the focus files, those that they use, those
// in their folders, then the most referenced.
func (r *Repo) Map(ctx context.Context, req MapRequest) (*Map, error) {
	if req.Budget < 0 || req.Depth < 0 {
		return nil, usagef("--budget and --depth cannot be negative; leave them out for the defaults")
	}
	tokens.Preload()
	view, done, err := r.view(ctx)
	if err != nil {
		return nil, err
	}
	defer done()
	var focus []string
	for _, name := range req.Focus {
		located, err := r.locate(view.Snapshot(), name)
		if err != nil {
			return nil, err
		}
		if located != "." {
			focus = append(focus, located)
		}
	}
	budget := cmp.Or(req.Budget, DefaultMapBudget)
	entries := evidence.Map(view, focus, req.Depth, budget/4+1) // no entry takes fewer tokens
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	tree, shown := pack.Tree(entries, budget)
	result := &Map{
		Schema: Schema, Text: tree, Symbols: []MapSymbol{}, More: shown < len(entries),
		Budget: Budget{Limit: budget, Used: tokens.Count(tree), Sections: []SectionUsage{}},
	}
	for _, entry := range entries[:shown] {
		if form := entry.Forms[0]; len(form) > 0 {
			result.Symbols = append(result.Symbols, MapSymbol{entry.Path, form[len(form)-1].Number, entry.Symbol})
		}
	}
	return result, nil
}
