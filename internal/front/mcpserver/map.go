package mcpserver

import (
	"context"
	"errors"
	"fmt"

	"github.com/dossier/dossier"
	"github.com/dossier/dossier/internal/front/report"
)

func init() {
	register(tool{
		name:        "map",
		description: "The repository's most telling definitions, as a tree of signatures. Start here in code that is new to you. Also one file's outline, or code by name.",
	}, runMap)
}

type mapArguments struct {
	Paths   []string `json:"paths,omitempty" jsonschema:"Files or folders to rank from"`
	Outline string   `json:"outline,omitempty" jsonschema:"A file, for its imports and signatures with their lines"`
	Read    []string `json:"read,omitempty" jsonschema:"Symbols or FILE:FROM-TO, for their whole text"`
}

func runMap(ctx context.Context, c *call, in mapArguments) (reply, error) {
	if in.Outline != "" && len(in.Read) > 0 || len(in.Paths) > 0 && (in.Outline != "" || len(in.Read) > 0) {
		return reply{}, errors.New("give one of paths, outline and read")
	}
	if in.Outline != "" {
		outline, err := c.repo.Outline(ctx, in.Outline)
		if err != nil {
			return reply{}, err
		}
		return tell(c, outline, report.Outline), nil
	}
	if err := c.awaitIndex(ctx); err != nil {
		return reply{}, err
	}
	if len(in.Read) > 0 {
		quotes, err := c.repo.Quote(ctx, in.Read...)
		if err != nil {
			return reply{}, err
		}
		return tell(c, quotes, report.Quotes), nil
	}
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
