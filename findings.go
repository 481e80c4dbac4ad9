package dossier

import (
	"context"
	"slices"
	"time"

	"github.com/dossier/dossier/internal/base/secrets"
	"github.com/dossier/dossier/internal/discover"
	"github.com/dossier/dossier/internal/know/findings"
)

// Finding is a problem with its evidence.
type Finding struct {
	ID       string            `json:"id"`
	Status   string            `json:"status"` // new, open (accepted), shipped or rejected
	Summary  string            `json:"summary"`
	Detail   string            `json:"detail"`
	Category string            `json:"category"`
	Source   string            `json:"source"` // where it was first reported
	Score    float64           `json:"relevance_score"`
	Parts    ScoreParts        `json:"score_parts"`
	Evidence []FindingEvidence `json:"evidence"`
	Sources  []FindingSource   `json:"sources"`
	History  []FindingEvent    `json:"history"` // oldest first
}

// ScoreParts make a score: 0.6 Relevance + 0.1 Novelty + 0.2 Impact + Churn + Experience, kept from 0 to 1.
type ScoreParts struct {
	Relevance  float64 `json:"relevance"`
	Novelty    float64 `json:"novelty"`
	Impact     float64 `json:"impact"`
	Churn      float64 `json:"churn"`
	Experience float64 `json:"experience"`
	Strategy   string  `json:"strategy,omitempty"` // how a model judged it, if one did
}

// FindingEvidence is one thing that ties a finding to the code, as that stood when it was found.
type FindingEvidence struct {
	Kind    string `json:"kind"` // file, symbol, dependency, text, history, cited or stated
	Path    string `json:"path,omitempty"`
	Line    int    `json:"line,omitempty"`
	Name    string `json:"name,omitempty"`
	Commits int    `json:"commits,omitempty"`
	Text    string `json:"text"`
}

// Place is "path:line", "path" or "".
func (e FindingEvidence) Place() string { return findings.Evidence(e).Place() }

// FindingSource is one report of a finding.
type FindingSource struct {
	Source   string `json:"source"`
	Line     int    `json:"line,omitempty"`
	Page     int    `json:"page,omitempty"`
	URL      string `json:"url,omitempty"`
	StatedID string `json:"stated_id,omitempty"` // that the source gives it
	Summary  string `json:"summary"`
	Digest   string `json:"digest"` // the id that this wording alone would have
}

// Place is the source with its line or page.
func (s FindingSource) Place() string { return findings.Mention(s).Place() }

// FindingEvent is a change of status.
type FindingEvent struct {
	Status string    `json:"status"`
	At     time.Time `json:"at"`
	Reason string    `json:"reason,omitempty"`
	Commit string    `json:"commit,omitempty"` // that shipped it
}

func newFinding(f *findings.Finding) Finding {
	return Finding{
		f.ID, string(f.Status), f.Summary, f.Detail, f.Category, f.Source, f.Score, ScoreParts(f.Parts),
		mapAll(f.Evidence, func(e findings.Evidence) FindingEvidence { return FindingEvidence(e) }),
		mapAll(f.Sources, func(m findings.Mention) FindingSource { return FindingSource(m) }),
		mapAll(f.History, func(e findings.Event) FindingEvent { return FindingEvent{string(e.Status), e.At, e.Reason, e.Commit} }),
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

// Findings reads the queue, and writes nothing. What a commit on the default branch says that it fixes counts as shipped.
func (r *Repo) Findings(ctx context.Context, req FindingsRequest) (*Findings, error) {
	wanted, err := statusFilter(req.Statuses)
	if err != nil {
		return nil, err
	} else if req.Limit < 0 {
		return nil, usagef("--limit cannot be negative; 0 gives all")
	}
	queue, err := r.queue(ctx)
	if err != nil {
		return nil, err
	}
	list, err := findAll(queue, req.IDs)
	if err != nil {
		return nil, err
	} else if len(req.IDs) > 0 {
		return &Findings{Schema, mapAll(list, newFinding), len(list)}, nil
	}
	var focus discover.Focus
	if req.Focus != "" {
		files, err := r.worktree(ctx)
		if err != nil {
			return nil, err
		}
		if focus, err = r.focus(files, req.Focus); err != nil {
			return nil, err
		}
	}
	list = slices.DeleteFunc(queue.All, func(f *findings.Finding) bool { return !wanted(f.Status) || !focus.Holds(f) })
	findings.Rank(list)
	total := len(list)
	if req.Limit > 0 {
		list = list[:min(total, req.Limit)]
	}
	return &Findings{Schema, mapAll(list, newFinding), total}, nil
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
			return nil, usagef("%w, or all", err)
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
func (r *Repo) Decide(ctx context.Context, decision Decision) (*Findings, error) {
	status, err := findings.ParseStatus(decision.Status)
	if err != nil {
		return nil, usageError{err}
	} else if len(decision.IDs) == 0 {
		return nil, usagef("name at least one finding")
	}
	unlock, err := findings.Lock(ctx, r.root, func() { r.notify("waiting for another run to finish with the queue") })
	if err != nil {
		return nil, err
	}
	defer unlock()
	queue, err := r.queue(ctx)
	if err != nil {
		return nil, err
	}
	list, err := findAll(queue, decision.IDs)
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
	return &Findings{Schema, mapAll(list, newFinding), len(list)}, nil
}

func (r *Repo) queue(ctx context.Context) (*findings.Queue, error) {
	queue, err := findings.Load(r.root)
	if err != nil {
		return nil, err
	}
	r.notify(queue.Warnings()...)
	_, err = queue.Ship(ctx, r.git)
	return queue, err
}

func findAll(queue *findings.Queue, ids []string) (list []*findings.Finding, err error) {
	for _, id := range ids {
		f, err := queue.Find(id)
		if err != nil {
			return nil, err
		} else if !slices.Contains(list, f) {
			list = append(list, f)
		}
	}
	return list, nil
}
