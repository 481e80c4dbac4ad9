package mcpserver

import (
	"cmp"
	"context"

	"github.com/dossier/dossier"
	"github.com/dossier/dossier/internal/front/report"
)

const defaultResults = 8

func init() {
	register(tool{
		name:        "search",
		description: "Find code by what it does, by name, or by likeness. Gives whole definitions, best first. Use it when you do not know the words to grep for.",
	}, runSearch)
}

type searchArguments struct {
	Query string   `json:"query,omitempty" jsonschema:"A description, a name, or several lines of code"`
	Like  string   `json:"like,omitempty" jsonschema:"FILE:FROM-TO to find near-copies of, in place of a query"`
	In    []string `json:"in,omitempty" jsonschema:"Only these folders"`
	Limit int      `json:"limit,omitempty" jsonschema:"Default 8"`
}

func runSearch(ctx context.Context, c *call, in searchArguments) (reply, error) {
	if err := c.awaitIndex(ctx); err != nil {
		return reply{}, err
	}
	limit := cmp.Or(in.Limit, defaultResults)
	found, err := c.repo.Search(ctx, dossier.SearchRequest{Query: in.Query, Like: in.Like, In: in.In, Limit: limit})
	if err != nil {
		return reply{}, err
	}
	told := tell(c, found, report.SearchInFull)
	if len(found.Results) == limit {
		told.texts[0] += "\nA higher limit may give more."
	}
	return told, nil
}
