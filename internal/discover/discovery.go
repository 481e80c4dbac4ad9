package discover

import (
	"fmt"
	"slices"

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
	Max              int  // how many of the best findings are queued; 0 means 25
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
	Gone     []Finding `json:"gone"`            // waited until this run, which found their cause gone
	Deferred int       `json:"deferred"`        // reach the threshold, but were not among the best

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
		Closed: convert.All(r.Closed, newFinding), Shipped: convert.All(r.Shipped, id), Gone: convert.All(r.Gone, newFinding), Deferred: r.Deferred,
		Threshold: r.Threshold, AboveThreshold: r.Above(), SourcesProcessed: r.Processed(),
		Sources: convert.All(r.Sources, func(s ingest.Report) SourceReport {
			return SourceReport{s.Source, s.Adapter, string(s.Status), len(s.Claims), s.Note}
		}),
		Graph:       ClaimGraph{r.Graph.Merged, convert.OrEmpty(r.Graph.Contradictions), convert.OrEmpty(r.Graph.Cycles), convert.OrEmpty(r.Graph.Orphans)},
		Checkpoints: convert.OrEmpty(r.Checkpoints),
		Strategy:    r.Strategy, Session: r.Session, Notes: convert.OrEmpty(r.Notes), Timestamp: r.Timestamp, result: r,
	}
}

// healthReport has those of the pipeline's fields that Dossier can answer for, and its own checks.
func healthReport(health *doctor.Report) map[string]any {
	report := map[string]any{
		"git": "operational", "git_analytics": "available", "codebase_intelligence": "dossier",
		"foundation_models": health.Model != nil, "checks": health.Checks,
	}
	if health.Project.Git == nil {
		report["git"] = "unavailable"
	}
	if health.History.Commits == 0 {
		report["git_analytics"] = "unavailable"
	}
	return report
}

// artifact is the stage's output. It lists all that waits.
type artifact struct {
	Format    int               `json:"format"`
	Findings  []artifactFinding `json:"findings"`
	Processed int               `json:"sources_processed"`
	Above     int               `json:"findings_above_threshold"`
	Timestamp string            `json:"timestamp"`
	Threshold float64           `json:"threshold"`
	Graph     graphVerification `json:"graph_verification"`
}

type artifactFinding struct {
	*findings.Finding
	Compound float64 `json:"compound_score"`
}

type graphVerification struct {
	Verdict        string `json:"verdict"`
	Cycles         int    `json:"cycles"`
	Contradictions int    `json:"contradictions"`
	Orphans        int    `json:"orphans"`
}

// compound is the pipeline's own blend, with firm evidence standing for confidence.
func compound(f *findings.Finding) float64 {
	confidence := 0.5
	if slices.ContainsFunc(f.Evidence, findings.IsFirm) {
		confidence = 1
	}
	return rounded(0.3*f.Parts.Relevance + 0.2*f.Parts.Novelty + 0.3*f.Parts.Impact + 0.2*confidence)
}

// finish writes the record. Its checkpoints are answered from what is on disk.
func (r *run) finish(session *record.Session) error {
	saved, err := findings.Load(r.Options.Root)
	if err != nil {
		return err
	}
	out := artifact{
		Format: record.Format, Findings: []artifactFinding{}, Processed: r.Processed(), Above: r.Above(), Timestamp: r.Timestamp, Threshold: r.Threshold,
		Graph: graphVerification{"pass", len(r.Graph.Cycles), len(r.Graph.Contradictions), len(r.Graph.Orphans)},
	}
	if out.Graph.Cycles+out.Graph.Contradictions > 0 {
		out.Graph.Verdict = "fail"
	}
	pair := duplicatePair(saved.All)
	if pair != nil {
		r.note(fmt.Sprintf("%s and %s look like one finding; if they are, reject one", pair[0].ID, pair[1].ID))
	}
	outcome := record.Outcome{
		Failure: r.Reason, Found: len(r.Added) + len(r.Queued) + len(r.Below), Above: out.Above, NoDuplicates: pair == nil,
		ReachedGate:     slices.ContainsFunc(saved.All, func(f *findings.Finding) bool { return f.Status.Active() && f.Score >= Threshold && r.Focus.Holds(f) }),
		SourcesAnswered: !slices.ContainsFunc(r.Result.Sources, func(s ingest.Report) bool { return s.Status != ingest.StatusRead && s.Note == "" }),
	}
	for _, f := range r.Active()[:out.Above] {
		if out.Findings = append(out.Findings, artifactFinding{f, compound(f)}); outcome.Top == "" && r.Reason == "" && !r.Data.MovedOn(f.ID) {
			outcome.Top = f.ID
		}
	}
	outcome.Artifact, r.Result.Session = out, session.ID
	r.Checkpoints, err = session.Finish(outcome, r.Now)
	return err
}
