package mcpserver

import (
	"context"
	"errors"

	"github.com/dossier/dossier"
	"github.com/dossier/dossier/internal/base/text"
)

func init() {
	register(tool{
		name: "discover",
		description: "Problems worth building against, ranked, with evidence: from the sources, TODOs, skipped tests and the history. " +
			"Adds new ones to the queue in .dossier/findings, and lists those that wait there.",
		writes: true, reachesOut: true,
	}, runDiscover)
}

type discoverArguments struct {
	Sources []string `json:"sources,omitempty" jsonschema:"Files or folders in the repository (YAML, JSON, CSV, Markdown, HTML, PDF), or URLs. Default: its root and findings/"`
	Fetch   bool     `json:"fetch,omitempty" jsonschema:"Fetch URLs, from public addresses only"`
	Focus   string   `json:"focus,omitempty" jsonschema:"Only a file, folder or topic"`
	DryRun  bool     `json:"dry_run,omitempty" jsonschema:"Store nothing"`
}

func runDiscover(ctx context.Context, c *call, in discoverArguments) (reply, error) {
	// An agent's arguments may come from what it has read, so they get the checkout's trust. The agent is the model.
	found, err := c.repo.Discover(ctx, dossier.DiscoverRequest{
		Sources: in.Sources, Fetch: in.Fetch, Focus: in.Focus, DryRun: in.DryRun, Confined: true, DoctorRequest: dossier.DoctorRequest{NoModel: true},
	})
	if err != nil {
		return reply{}, err
	}
	c.noteAbout(found)
	switch found.Outcome {
	case dossier.OutcomeBlocked:
		return reply{}, errors.New(found.Reason)
	case dossier.OutcomeEscalate:
		return say("Escalated: " + text.OneLine(found.Reason) + "\n\n" + found.Text(0)), nil
	}
	return say(found.Text(0)), nil
}
