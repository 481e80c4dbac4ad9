package discover

import (
	"context"
	"slices"
	"time"

	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/base/secrets"
	"github.com/dossier/dossier/internal/base/usage"
	"github.com/dossier/dossier/internal/know/findings"
	"github.com/dossier/dossier/internal/project"
)

// Finding is a problem with its evidence.
type Finding struct {
	ID       string              `json:"id"`
	Status   string              `json:"status"` // new, open (accepted), shipped, rejected or gone
	Summary  string              `json:"summary"`
	Detail   string              `json:"detail"`
	Category string              `json:"category"`
	Source   string              `json:"source"` // where it was first reported
	Score    float64             `json:"relevance_score"`
	Parts    findings.Parts      `json:"score_parts"`
	Evidence []findings.Evidence `json:"evidence"`
	Sources  []findings.Mention  `json:"sources"`
	History  []FindingEvent      `json:"history"` // oldest first
}

// FindingEvent is a change of status.
type FindingEvent struct {
	Status string    `json:"status"`
	At     time.Time `json:"at"`
	Reason string    `json:"reason,omitempty"`
	Commit string    `json:"commit,omitempty"` // that shipped it
}

func newFinding(f *findings.Finding) Finding {
	return Finding{
		f.ID, string(f.Status), f.Summary, f.Detail, f.Category, f.Source, f.Score, f.Parts,
		convert.OrEmpty(f.Evidence), convert.OrEmpty(f.Sources),
		convert.All(f.History, func(e findings.Event) FindingEvent { return FindingEvent{string(e.Status), e.At, e.Reason, e.Commit} }),
	}
}

// FindingsRequest chooses from the queue.
type FindingsRequest struct {
	IDs      []string // ids, their starts, or ids that a source gave; if set, nothing else counts
	Statuses []string // none means new and open; "all" means any
	Focus    string   // a file, a folder or a topic
	Limit    int      // 0 gives all
}

// Findings is part of the queue.
type Findings struct {
	Schema   int       `json:"schema"`
	Findings []Finding `json:"findings"` // by falling score, or in the order of the ids
	Total    int       `json:"total"`    // whatever the limit
}

// List reads the queue, and writes nothing. What a commit on the default branch says that it fixes counts as shipped.
func List(ctx context.Context, c *project.Checkout, req FindingsRequest) (*Findings, error) {
	wanted, err := statusFilter(req.Statuses)
	if err != nil {
		return nil, err
	} else if req.Limit < 0 {
		return nil, usage.Errorf("--limit cannot be negative; 0 gives all")
	}
	queue, list, err := loadQueue(ctx, c, req.IDs)
	if err != nil {
		return nil, err
	} else if len(req.IDs) > 0 {
		return &Findings{project.Schema, convert.All(list, newFinding), len(list)}, nil
	}
	var focus Focus
	if req.Focus != "" {
		p, err := c.Load(ctx)
		if err != nil {
			return nil, err
		}
		if focus, err = focusOn(p, req.Focus); err != nil {
			return nil, err
		}
	}
	list = slices.DeleteFunc(queue.All, func(f *findings.Finding) bool { return !wanted(f.Status) || !focus.Holds(f) })
	findings.Rank(list)
	total := len(list)
	if req.Limit > 0 {
		list = list[:min(total, req.Limit)]
	}
	return &Findings{project.Schema, convert.All(list, newFinding), total}, nil
}

func statusFilter(names []string) (func(findings.Status) bool, error) {
	if len(names) == 0 {
		return findings.Status.Active, nil
	}
	var statuses []findings.Status
	for _, name := range names {
		if name == "all" {
			return func(findings.Status) bool { return true }, nil
		}
		status, err := findings.ParseStatus(name)
		if err != nil {
			return nil, usage.Errorf("%w, or all", err)
		}
		statuses = append(statuses, status)
	}
	return func(status findings.Status) bool { return slices.Contains(statuses, status) }, nil
}

// Decision gives findings a status.
type Decision struct {
	IDs    []string
	Status string // new, open, shipped or rejected
	Reason string
}

// Decide records a decision about all of the findings, or if one is unknown about none.
func Decide(ctx context.Context, c *project.Checkout, decision Decision) (*Findings, error) {
	status, err := findings.ParseStatus(decision.Status)
	if err != nil {
		return nil, usage.Errorf("%w", err)
	} else if len(decision.IDs) == 0 {
		return nil, usage.Errorf("name at least one finding")
	}
	unlock, err := lockQueue(ctx, c)
	if err != nil {
		return nil, err
	}
	defer unlock()
	queue, list, err := loadQueue(ctx, c, decision.IDs)
	if err != nil {
		return nil, err
	}
	for _, f := range list {
		if f.Status != status || decision.Reason != "" {
			f.Record(findings.Event{Status: status, At: time.Now(), Reason: secrets.Mask("", decision.Reason)})
			queue.Touch(f)
		}
	}
	if err := queue.Save(); err != nil {
		return nil, err
	}
	return &Findings{project.Schema, convert.All(list, newFinding), len(list)}, nil
}

func lockQueue(ctx context.Context, c *project.Checkout) (unlock func(), err error) {
	return findings.Lock(ctx, c.Root, func() { c.Notify("waiting for another run to finish with the queue") })
}

// loadQueue also finds what the ids name, each finding once.
func loadQueue(ctx context.Context, c *project.Checkout, ids []string) (*findings.Queue, []*findings.Finding, error) {
	queue, err := findings.Load(c.Root)
	if err != nil {
		return nil, nil, err
	}
	c.Notify(queue.Warnings()...)
	if _, err := queue.Ship(ctx, c.Git); err != nil {
		return nil, nil, err
	}
	named := make([]*findings.Finding, len(ids))
	for i, id := range ids {
		if named[i], err = queue.Find(id); err != nil {
			return nil, nil, err
		}
	}
	return queue, convert.Unique(named), nil
}
