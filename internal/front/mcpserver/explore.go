package mcpserver

import (
	"cmp"
	"context"
	"fmt"

	"github.com/dossier/dossier"
	"github.com/dossier/dossier/internal/front/report"
)

func init() {
	register(tool{
		name:        "map",
		description: "The repository's most telling definitions, as a tree of signatures. Start here in code that is new to you.",
	}, runMap)
	register(tool{
		name: "refs",
		description: "Where a function, method or type is defined and who uses it, through imports and interfaces; production code first. " +
			"Unlike grep, it tells resolved references from names that merely match.",
	}, runRefs)
	register(tool{
		name:        "search",
		description: "Find code by what it does, by name, or by likeness. Gives whole definitions, best first. Use it when you do not know the words to grep for.",
	}, runSearch)
}

type mapArguments struct {
	Paths []string `json:"paths,omitempty" jsonschema:"Files or folders to rank from"`
}

func runMap(ctx context.Context, c *call, in mapArguments) (reply, error) {
	req := dossier.MapRequest{Focus: in.Paths, Budget: dossier.DefaultMapBudget}
	if c.Budget != 0 {
		req.Budget = c.room() - closingTokens
	}
	tree, err := c.repo.Map(ctx, req)
	switch {
	case err != nil:
		return reply{}, err
	case tree.More:
		return say(fmt.Sprintf("%s\nThis took %d tokens. For more, give a larger budget, or paths.", tree.Text, tree.Budget.Used)), nil
	case tree.Text == "":
		return say("No definitions were found in the indexed files."), nil
	}
	return say(tree.Text), nil
}

const defaultReferences = 50

type refsArguments struct {
	Symbol  string `json:"symbol" jsonschema:"Total, Cart.Total, or the FILE:LINE of a definition"`
	Callees bool   `json:"callees,omitempty" jsonschema:"What it calls, not who uses it"`
	Limit   int    `json:"limit,omitempty" jsonschema:"Default 50"`
}

func runRefs(ctx context.Context, c *call, in refsArguments) (reply, error) {
	refs, err := c.repo.Refs(ctx, dossier.RefsRequest{Symbol: in.Symbol, Callees: in.Callees, Limit: cmp.Or(in.Limit, defaultReferences)})
	if err != nil {
		return reply{}, err
	}
	return tell(c, refs, report.Refs(in.Callees, true)), nil
}

const defaultResults = 8

type searchArguments struct {
	Query string   `json:"query,omitempty" jsonschema:"A description, a name, or several lines of code"`
	Like  string   `json:"like,omitempty" jsonschema:"FILE:FROM-TO to find near-copies of, in place of a query"`
	In    []string `json:"in,omitempty" jsonschema:"Only these folders"`
	Limit int      `json:"limit,omitempty" jsonschema:"Default 8"`
}

func runSearch(ctx context.Context, c *call, in searchArguments) (reply, error) {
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
