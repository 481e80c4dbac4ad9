package dossier

import (
	"context"
	"io"
	"path/filepath"
	"strings"
	"time"

	"github.com/dossier/dossier/internal/discover"
	"github.com/dossier/dossier/internal/discover/ingest"
	"github.com/dossier/dossier/internal/discover/record"
	"github.com/dossier/dossier/internal/discover/report"
	"github.com/dossier/dossier/internal/discover/words"
	"github.com/dossier/dossier/internal/know/findings"
	"github.com/dossier/dossier/internal/sys/snapshot"
)

// DiscoverRequest asks what is worth building against.
type DiscoverRequest struct {
	DoctorRequest
	// Sources are files, folders and URLs. With none, the repository's root and findings/ are scanned.
	Sources []string
	Fetch   bool // also fetch the public URLs that files hold
	// Confined is for Sources that are not the user's own choice: it refuses files
	// outside the repository, and treats a URL as if a file held it.
	Confined bool
	Focus    string // a file, a folder or a topic
	// Session and Finding name a pipeline run to join, which must be at stage 1.
	Session, Finding string
	DryRun           bool // store nothing
}

// The outcomes of a [Discovery].
const (
	OutcomePass     = discover.Pass
	OutcomeEscalate = discover.Escalate // no finding passed the gate, or all sources failed
	OutcomeBlocked  = discover.Blocked  // a health check failed, or the session cannot be joined
)

// Discovery is what one run found. Each list of findings is ranked.
type Discovery struct {
	Schema  int    `json:"schema"`
	Outcome string `json:"outcome"`
	Reason  string `json:"reason"` // for any outcome but a pass

	Findings []Finding `json:"findings"`        // added to the queue, or back in it
	Queued   []Finding `json:"queued"`          // waiting from before
	Below    []Finding `json:"below_threshold"` // not stored
	Closed   []Finding `json:"closed"`          // met again, and shipped or rejected
	Shipped  []string  `json:"shipped"`         // the ids that commits have shipped since the last run

	Threshold        float64        `json:"threshold"`                // 0.6, or after the retry 0.5
	AboveThreshold   int            `json:"findings_above_threshold"` // of Findings and Queued
	SourcesProcessed int            `json:"sources_processed"`        // read or failed
	Sources          []SourceReport `json:"sources"`
	Graph            ClaimGraph     `json:"graph"`
	Strategy         string         `json:"strategy"` // how a model judged; empty for none
	Health           []HealthCheck  `json:"health"`
	Checkpoints      []Checkpoint   `json:"checkpoints"`
	Session          string         `json:"session"` // empty if nothing was recorded
	Notes            []string       `json:"notes"`
	Timestamp        string         `json:"timestamp"`

	project string
	result  *discover.Result
}

// SourceReport is what became of a source.
type SourceReport struct {
	Source  string `json:"source"`
	Adapter string `json:"adapter"`
	Status  string `json:"status"` // read, failed or skipped
	Claims  int    `json:"claims"`
	Note    string `json:"note"` // the cause of a failure or skip, or what was left out
}

// ClaimGraph is how the claims of a run stand to each other.
type ClaimGraph struct {
	Merged         int          `json:"merged"` // claims that repeat another
	Contradictions []ClaimFault `json:"contradictions"`
	Cycles         []ClaimFault `json:"cycles"`
	Orphans        []ClaimFault `json:"orphans"`
}

// ClaimFault is some findings, and what is wrong with their relations.
type ClaimFault struct {
	IDs       []string `json:"ids"`
	Summaries []string `json:"summaries"`
	Inferred  bool     `json:"inferred"` // no source states it
	Message   string   `json:"message"`
}

// Checkpoint is a question that a run asks of itself at the end, and the answer.
type Checkpoint struct {
	Phase    string `json:"phase"`
	Question string `json:"question"`
	Passed   bool   `json:"passed"`
}

// Discover reads the sources and the history, scores the problems that they
// show, and adds those that pass the gate to the queue in .dossier/findings.
// An outcome other than a pass is no error.
func (r *Repo) Discover(ctx context.Context, req DiscoverRequest) (*Discovery, error) {
	for _, id := range []string{req.Session, req.Finding} {
		if id != "" && !record.ValidID(id) {
			return nil, usagef("%q cannot be the id of a session or finding; give the id alone, without a path", id)
		}
	}
	health, done, err := r.examine(ctx, req.DoctorRequest)
	if err != nil {
		return nil, err
	}
	defer done()
	project := discover.Project{Git: r.git, Report: health}
	job := discover.Request{
		Sources: req.Sources, Data: r.dataDir(req.DataDir), Session: req.Session, Finding: req.Finding, DryRun: req.DryRun, Now: time.Now(),
		Options: ingest.Options{
			Root: r.root, Dir: filepath.Join(r.root, r.prefix), Fetch: req.Fetch, Confined: req.Confined, Notify: func(message string) { r.notify(message) },
		},
	}
	if health.View != nil {
		project.Joined = joinedIn(health.View)
		if job.Focus, err = r.focus(health.View.Snapshot(), req.Focus); err != nil {
			return nil, err
		}
	}
	result, err := discover.Run(ctx, project, job)
	if err != nil {
		return nil, err
	}
	d := newDiscovery(result)
	d.Health, d.project = mapAll(health.Checks, newHealthCheck), filepath.Base(r.root)
	return d, nil
}

// focus takes what names a file or folder as that, and anything else as a topic.
func (r *Repo) focus(files *snapshot.Snapshot, given string) (discover.Focus, error) {
	if given = strings.TrimSpace(given); given == "" {
		return discover.Focus{}, nil
	}
	located, err := r.locate(files, given)
	switch {
	case err == nil:
		return discover.Focus{Text: located, IsPath: true}, nil
	case strings.Contains(given, "/") && !strings.Contains(given, " "):
		return discover.Focus{}, err
	case len(words.Of(given)) == 0:
		return discover.Focus{}, usagef("%q is too vague for a focus; give a file, a folder or a topic", given)
	}
	return discover.Focus{Text: given}, nil
}

func newDiscovery(r *discover.Result) *Discovery {
	id := func(f *findings.Finding) string { return f.ID }
	fault := func(f discover.Fault) ClaimFault {
		return ClaimFault{mapAll(f.Findings, id), mapAll(f.Findings, func(f *findings.Finding) string { return f.Summary }), f.Inferred, f.Text}
	}
	return &Discovery{
		Schema: Schema, Outcome: r.Outcome, Reason: r.Reason,
		Findings: mapAll(r.Added, newFinding), Queued: mapAll(r.Queued, newFinding), Below: mapAll(r.Below, newFinding),
		Closed: mapAll(r.Closed, newFinding), Shipped: mapAll(r.Shipped, id),
		Threshold: r.Threshold, AboveThreshold: r.Above(), SourcesProcessed: r.Processed(),
		Sources: mapAll(r.Sources, func(s ingest.Report) SourceReport {
			return SourceReport{s.Source, s.Adapter, string(s.Status), len(s.Claims), s.Note}
		}),
		Graph:       ClaimGraph{r.Graph.Merged, mapAll(r.Graph.Contradictions, fault), mapAll(r.Graph.Cycles, fault), mapAll(r.Graph.Orphans, fault)},
		Checkpoints: mapAll(r.Checkpoints, func(c record.Checkpoint) Checkpoint { return Checkpoint(c) }),
		Strategy:    r.Strategy, Session: r.Session, Notes: orEmpty(r.Notes), Timestamp: r.Timestamp, result: r,
	}
}

// WriteHTML writes one page that needs no other file: the findings, a treemap
// of the hotspots and the coupling graph. The Discovery must come from [Repo.Discover].
func (d *Discovery) WriteHTML(out io.Writer) error {
	if d.result == nil {
		return usagef("this Discovery does not come from Repo.Discover, so it has no page")
	}
	return report.Write(out, d.project, d.result)
}
