package mcpserver

import (
	"context"
	"fmt"

	"github.com/dossier/dossier"
)

func init() {
	register(tool{
		name:        "map",
		description: "The repository's most telling definitions, as a tree of signatures. Start here in code that is new to you.",
	}, runMap)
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
