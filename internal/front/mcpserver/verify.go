package mcpserver

import (
	"context"
	"encoding/json"

	"github.com/dossier/dossier"
	"github.com/dossier/dossier/internal/front/report"
)

func init() {
	register(tool{
		name: "verify",
		description: "Check review comments against the code. Each is ok, moved (with the right line), outside_change, not_found, " +
			"duplicate or stale; a cited rule or symbol that does not exist is flagged. Name the change as you did for context.",
	}, runVerify)
}

type verifyArguments struct {
	Comments []struct {
		Path    string `json:"path"`
		Line    int    `json:"line,omitempty"`
		Quote   string `json:"quote" jsonschema:"The code, copied exactly"`
		Message string `json:"message"`
		Rule    string `json:"rule,omitempty" jsonschema:"FILE: its words"`
	} `json:"comments"`
	Snapshot string   `json:"snapshot,omitempty" jsonschema:"From context"`
	Paths    []string `json:"paths,omitempty"`
	Base     string   `json:"base,omitempty"`
	Head     string   `json:"head,omitempty"`
	Commit   string   `json:"commit,omitempty"`
	Staged   bool     `json:"staged,omitempty"`
}

func runVerify(ctx context.Context, c *call, in verifyArguments) (reply, error) {
	comments, err := json.Marshal(in.Comments)
	if err != nil {
		return reply{}, err
	}
	result, err := c.repo.Verify(ctx, dossier.VerifyRequest{
		Comments: comments, Snapshot: in.Snapshot,
		Of: dossier.ContextRequest{Paths: in.Paths, Base: in.Base, Head: in.Head, Commit: in.Commit, Staged: in.Staged},
	})
	if err != nil {
		return reply{}, err
	}
	return tell(c, result, report.Statuses), nil
}
