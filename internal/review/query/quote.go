package query

import (
	"context"
	"strings"

	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/code/chunk"
	"github.com/dossier/dossier/internal/code/excerpt"
	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/code/graph"
	"github.com/dossier/dossier/internal/project"
)

// mostQuoted bounds the definitions of one name that are given.
const mostQuoted = 5

// Quote gives code as it stands: for each name, its definitions whole, or the lines of FILE, FILE:FROM-TO, or the definition around FILE:LINE.
func Quote(ctx context.Context, c *project.Checkout, names []string) (*SearchResults, error) {
	p, view, err := c.LoadIndexed(ctx)
	if err != nil {
		return nil, err
	}
	defer p.Done()
	g, source := graph.New(view), excerpt.NewReader(view.Snapshot())
	quotes := &SearchResults{Schema: project.Schema, Results: []SearchResult{}, Notes: []string{}}
	for _, name := range names {
		var found []SearchResult
		if lines, err := snippet(p, view, name); err == nil {
			found = append(found, SearchResult{Path: lines.Path, StartLine: lines.Span.Start, EndLine: lines.Span.End})
		} else if _, span, _ := project.CutLines(name); span.Len() > 0 {
			return nil, err
		} else {
			symbols, err := findSymbols(p, view, g, name)
			if err != nil && len(names) == 1 {
				return nil, err
			} else if err != nil {
				quotes.Notes = append(quotes.Notes, err.Error())
			}
			if len(symbols) > mostQuoted {
				quotes.Notes = append(quotes.Notes, name+" has "+text.Count(len(symbols), "definition")+"; qualify it by its owner or path for the others.")
			}
			for _, symbol := range symbols[:min(len(symbols), mostQuoted)] {
				def := g.Definition(symbol)
				found = append(found, SearchResult{Path: symbol.Path, StartLine: chunk.WithDoc(def).Start, EndLine: def.Span.End, Symbol: def.Qualified()})
			}
		}
		for _, r := range found {
			r.Score, r.Text = 1, text.Visible(strings.Join(source.File(r.Path).Lines(facts.Span{Start: r.StartLine, End: r.EndLine}), "\n"))
			quotes.Results = append(quotes.Results, r)
		}
	}
	return quotes, nil
}
