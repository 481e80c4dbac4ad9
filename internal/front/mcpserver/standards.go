package mcpserver

import (
	"context"

	"github.com/dossier/dossier"
)

func init() {
	register(tool{
		name:        "standards",
		description: "The project's written rules (AGENTS.md, CLAUDE.md, Cursor and Copilot rules, specs), merged, each with its source. Call it before you edit.",
	}, runStandards)
}

type standardsArguments struct {
	Paths []string `json:"paths,omitempty" jsonschema:"Only the rules for these files or folders, which may be new"`
}

func runStandards(ctx context.Context, c *call, in standardsArguments) (reply, error) {
	found, err := c.repo.Standards(ctx, dossier.StandardsRequest{Paths: in.Paths})
	if err != nil {
		return reply{}, err
	}
	c.noteAbout(found)
	return say(found.Text), nil
}
