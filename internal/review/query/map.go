package query

import (
	"cmp"
	"context"

	"github.com/dossier/dossier/internal/base/tokens"
	"github.com/dossier/dossier/internal/base/usage"
	"github.com/dossier/dossier/internal/code/repomap"
	"github.com/dossier/dossier/internal/project"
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
	Budget  pack.Budget `json:"budget"`
	Symbols []MapSymbol `json:"symbols"` // best first
	More    bool        `json:"more"`    // a larger budget would show more
}

// MapSymbol is one definition on the map.
type MapSymbol struct {
	Path   string `json:"path"`
	Line   int    `json:"line"`
	Symbol string `json:"symbol"`
}

// MapOf ranks definitions: those of the focus files, those that they use, those
// in their folders, then the most referenced.
func MapOf(ctx context.Context, c *project.Checkout, req MapRequest) (*Map, error) {
	if req.Budget < 0 || req.Depth < 0 {
		return nil, usage.Errorf("--budget and --depth cannot be negative; leave them out for the defaults")
	}
	tokens.Preload()
	p, view, err := c.LoadIndexed(ctx)
	if err != nil {
		return nil, err
	}
	defer p.Done()
	var focus []string
	for _, name := range req.Focus {
		located, err := p.Locate(name)
		if err != nil {
			return nil, err
		}
		if located != "." {
			focus = append(focus, located)
		}
	}
	budget := cmp.Or(req.Budget, DefaultMapBudget)
	entries := repomap.Whole(view, focus, req.Depth, budget/4+1) // no entry takes fewer tokens
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	tree, shown := repomap.Fit(entries, budget)
	result := &Map{
		Schema: project.Schema, Text: tree, Symbols: []MapSymbol{}, More: shown < len(entries),
		Budget: pack.Budget{Limit: budget, Used: tokens.Count(tree), Sections: []pack.SectionUsage{}},
	}
	for _, entry := range entries[:shown] {
		if lines := entry.Lines; len(lines) > 0 {
			result.Symbols = append(result.Symbols, MapSymbol{entry.Path, lines[len(lines)-1].Number, entry.Symbol})
		}
	}
	return result, nil
}
