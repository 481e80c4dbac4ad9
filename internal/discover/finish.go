package discover

import (
	"fmt"
	"slices"

	"github.com/dossier/dossier/internal/discover/ingest"
	"github.com/dossier/dossier/internal/discover/record"
	"github.com/dossier/dossier/internal/know/findings"
	"github.com/dossier/dossier/internal/project/doctor"
)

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

// artifact is the stage's output. It lists all that waits, since later stages read nothing else.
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
