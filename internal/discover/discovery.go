package discover

import (
	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/discover/ingest"
	"github.com/dossier/dossier/internal/discover/record"
	"github.com/dossier/dossier/internal/know/findings"
	"github.com/dossier/dossier/internal/project"
	"github.com/dossier/dossier/internal/project/doctor"
)

// DoctorRequest is the name under which a [Request] holds what to check first.
type DoctorRequest = doctor.Request

// Request asks what is worth building against.
type Request struct {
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

	Threshold        float64             `json:"threshold"`                // 0.6, or after the retry 0.5
	AboveThreshold   int                 `json:"findings_above_threshold"` // of Findings and Queued
	SourcesProcessed int                 `json:"sources_processed"`        // read or failed
	Sources          []SourceReport      `json:"sources"`
	Graph            ClaimGraph          `json:"graph"`
	Strategy         string              `json:"strategy"` // how a model judged; empty for none
	Health           []doctor.Check      `json:"health"`
	Checkpoints      []record.Checkpoint `json:"checkpoints"`
	Session          string              `json:"session"` // empty if nothing was recorded
	Notes            []string            `json:"notes"`
	Timestamp        string              `json:"timestamp"`

	project string
	result  *Result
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

func newDiscovery(r *Result) *Discovery {
	id := func(f *findings.Finding) string { return f.ID }
	return &Discovery{
		Schema: project.Schema, Outcome: r.Outcome, Reason: r.Reason,
		Findings: convert.All(r.Added, newFinding), Queued: convert.All(r.Queued, newFinding), Below: convert.All(r.Below, newFinding),
		Closed: convert.All(r.Closed, newFinding), Shipped: convert.All(r.Shipped, id),
		Threshold: r.Threshold, AboveThreshold: r.Above(), SourcesProcessed: r.Processed(),
		Sources: convert.All(r.Sources, func(s ingest.Report) SourceReport {
			return SourceReport{s.Source, s.Adapter, string(s.Status), len(s.Claims), s.Note}
		}),
		Graph:       ClaimGraph{r.Graph.Merged, convert.OrEmpty(r.Graph.Contradictions), convert.OrEmpty(r.Graph.Cycles), convert.OrEmpty(r.Graph.Orphans)},
		Checkpoints: convert.OrEmpty(r.Checkpoints),
		Strategy:    r.Strategy, Session: r.Session, Notes: convert.OrEmpty(r.Notes), Timestamp: r.Timestamp, result: r,
	}
}
