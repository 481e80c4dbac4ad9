package mcpserver

import (
	"context"
	"fmt"
	"slices"

	"github.com/dossier/dossier"
	"github.com/dossier/dossier/internal/base/text"
)

const (
	// closingTokens covers the lines that follow a dossier.
	closingTokens = 120
	// fewParts is the most that an agent is likely to read through without an overview.
	fewParts = 3
)

func init() {
	register(tool{
		name: "context",
		description: "What a maintainer would know about a change: alerts (dangling references, stale calls, files that usually " +
			"change too), the diff, the rules that apply, definitions, callers, tests and similar code. " +
			"With no arguments, the change is this branch with its uncommitted work.",
	}, runContext)
}

type contextArguments struct {
	Paths  []string `json:"paths,omitempty" jsonschema:"Files or PATH:FROM-TO as they stand, in place of a change"`
	Base   string   `json:"base,omitempty" jsonschema:"Target branch; HEAD for uncommitted work alone"`
	Head   string   `json:"head,omitempty" jsonschema:"Revision in place of the working tree"`
	Commit string   `json:"commit,omitempty" jsonschema:"One commit"`
	Staged bool     `json:"staged,omitempty"`
	Only   []string `json:"only,omitempty" jsonschema:"Globs that narrow the change"`
	Intent string   `json:"intent,omitempty" jsonschema:"What the change is for"`
	NoDiff bool     `json:"no_diff,omitempty" jsonschema:"You have the diff already"`
}

func runContext(ctx context.Context, c *call, in contextArguments) (reply, error) {
	req := dossier.ContextRequest{
		Paths: in.Paths, Base: in.Base, Head: in.Head, Commit: in.Commit, Staged: in.Staged, Only: in.Only,
		Intent: in.Intent, NoDiff: in.NoDiff, Budget: c.room() - closingTokens,
	}
	if len(req.Paths) > 0 || req.NoDiff {
		whole, err := c.repo.Context(ctx, req)
		if err != nil {
			return reply{}, err
		}
		return say(withClosing(whole)), nil
	}
	// A large diff is divided, so that each page has whole hunks with their own context.
	split, err := c.repo.Split(ctx, req)
	if err != nil {
		return reply{}, err
	}
	pages, alertsAhead := make([]string, len(split.Parts)), 0
	for i, part := range slices.Backward(split.Parts) {
		if pages[i] = withClosing(part); alertsAhead > 0 {
			pages[i] += fmt.Sprintf(" Later pages have %s.", text.Count(alertsAhead, "alert"))
		}
		alertsAhead += len(part.Alerts)
	}
	if len(pages) <= fewParts {
		return reply{texts: pages}, nil
	}
	req.NoDiff = true
	overview, err := c.repo.Context(ctx, req)
	if err != nil {
		return reply{}, err
	}
	if overview.Change.Snapshot == split.Parts[0].Change.Snapshot { // or else an edit came between
		pages = slices.Insert(pages, 0, fmt.Sprintf("%s This is an overview: the diff follows in %d parts, and \"only\" narrows it.", withClosing(overview), len(pages)))
	}
	return reply{texts: pages}, nil
}

func withClosing(d *dossier.Dossier) string {
	closing := fmt.Sprintf("\nSnapshot, for verify: %s.", d.Change.Snapshot)
	if len(d.Omitted) > 0 {
		closing += " A larger budget shows what was cut."
	}
	return d.Text + closing
}
