package mcpserver

import (
	"context"
	"fmt"

	"github.com/dossier/dossier"
	"github.com/dossier/dossier/internal/base/text"
)

const (
	// closingTokens covers the lines that follow a dossier.
	closingTokens = 140
	// fewParts is the most that an agent is likely to read through without an overview.
	fewParts = 3
)

func init() {
	register(tool{
		name: "context",
		description: "What a maintainer would know about a change: alerts (dangling references, stale calls, files that usually " +
			"change too), the diff, the rules that apply, definitions, callers, tests and similar code. " +
			"With no arguments, the change is this branch with its uncommitted work. " +
			"With task, before you start: the files and code to change, their tests and rules, and a precedent.",
	}, runContext)
}

type contextArguments struct {
	Task   string   `json:"task,omitempty" jsonschema:"Work yet to be done: a request, an issue, an error or a stack trace, as you got it"`
	Have   []string `json:"have,omitempty" jsonschema:"Not to be sent again: names of earlier replies, files or PATH:FROM-TO"`
	Paths  []string `json:"paths,omitempty" jsonschema:"Files or PATH:FROM-TO as they stand, in place of a change; they narrow a task"`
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
		Task: in.Task, Intent: in.Intent, NoDiff: in.NoDiff, Budget: c.room() - closingTokens,
	}
	c.server.replies.hold(c, in.Have, &req)
	if err := c.awaitIndex(ctx); err != nil {
		return reply{}, err
	}
	if len(req.Paths) > 0 || req.NoDiff || req.Task != "" {
		whole, err := c.repo.Context(ctx, req)
		if err != nil {
			return reply{}, err
		}
		return say(c.server.withClosing(whole)), nil
	}
	// A large diff is divided, so that each page has whole hunks with their own context.
	division, err := c.repo.Divide(ctx, req)
	if err != nil {
		return reply{}, err
	}
	parts, write := len(division.Alerts), c.server.partsOf(division)
	if parts > fewParts {
		overview := fmt.Sprintf("%s This is an overview: the diff follows in %d parts, and \"only\" narrows it.", c.server.withClosing(division.Whole), parts)
		return reply{texts: []string{overview}, later: later{parts, write}}, nil
	}
	pages, err := write(ctx, 0, parts)
	return reply{texts: pages}, err
}

// partsOf writes a page for each part that is asked for.
func (s *Server) partsOf(division *dossier.Division) func(ctx context.Context, from, to int) ([]string, error) {
	alertsAhead := make([]int, len(division.Alerts))
	for i := len(alertsAhead) - 1; i > 0; i-- {
		alertsAhead[i-1] = alertsAhead[i] + len(division.Alerts[i])
	}
	return func(ctx context.Context, from, to int) ([]string, error) {
		parts, err := division.Parts(ctx, from, to)
		pages := make([]string, len(parts))
		for i, part := range parts {
			if pages[i] = s.withClosing(part); alertsAhead[from+i] > 0 {
				pages[i] += fmt.Sprintf(" Later pages have %s.", text.Count(alertsAhead[from+i], "alert"))
			}
		}
		return pages, err
	}
}

func (s *Server) withClosing(d *dossier.Dossier) string {
	closing := fmt.Sprintf("\nThis reply, for have: %s. Snapshot, for verify: %s.", s.replies.keep(d), d.Change.Snapshot)
	if len(d.Omitted) > 0 {
		closing += " A larger budget shows what was cut."
	}
	return d.Text + closing
}
