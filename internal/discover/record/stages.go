package record

import (
	"bytes"
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"strconv"
	"time"

	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/know/findings"
	"github.com/dossier/dossier/internal/project"
	"github.com/dossier/dossier/internal/sys/safefile"
)

const (
	healthPath   = "artifacts/stage-0-health-report.json"
	findingsPath = "artifacts/stage-1-findings.json"
	auditPath    = "audit/events.jsonl"
	tracePath    = "brain-trace.jsonl"
)

func contextPath(finding string, stage int) string {
	return fmt.Sprintf("artifacts/%s/stage_%d/artifact.json", finding, stage)
}

// checkHealth refuses a stored report that has one of the pipeline's blocking failures.
func (d Dir) checkHealth() error {
	var report object
	if err := d.readJSON(healthPath, &report); errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil || report.text("tool") == "dossier" { // ours is stored only when nothing blocks
		return err
	}
	for _, check := range [][2]string{{"mcp_server", "reachable"}, {"skill_versions", "all_match"}, {"git", "operational"}} {
		if state := report.text(check[0]); state != "" && state != check[1] {
			return fmt.Errorf("%s says that %s is %q; mend that and run stage 0 again", d.at(healthPath), check[0], state)
		}
	}
	return nil
}

// Begin stores the health report unless there is one.
func (s *Session) Begin(report map[string]any, now time.Time) error {
	if s.dir.Name == project.DefaultDataFolder {
		if err := safefile.EnsureLines(s.dir.Root, s.dir.at(".gitignore"), "/artifacts/", "/audit/", "/experience/", "/sessions/", "/"+tracePath); err != nil {
			return err
		}
	}
	report["format"], report["tool"], report["timestamp"] = Format, "dossier", Timestamp(now)
	data, err := text.JSON(report, "  ")
	if err == nil {
		err = s.dir.create(healthPath, data)
	}
	if err == nil {
		s.health, err = s.dir.read(healthPath)
	}
	return err
}

// Outcome is how discovery ended.
type Outcome struct {
	Artifact     any
	Top          string // the finding to go on with, if any
	Failure      string // why the run escalates, if it does
	Found, Above int
	// What the caller has checked.
	ReachedGate, NoDuplicates, SourcesAnswered bool
}

// Checkpoint is a question that is put at the end of a run, and its answer.
type Checkpoint struct {
	Phase    string `json:"phase"`
	Question string `json:"question"`
	Passed   bool   `json:"passed"`
}

// Finish writes the artifact, the contexts, the checkpoints, the audit events and the session's state.
func (s *Session) Finish(outcome Outcome, now time.Time) ([]Checkpoint, error) {
	s.Finding = cmp.Or(s.Finding, outcome.Top, s.ID)
	if err := cmp.Or(s.dir.write(findingsPath, outcome.Artifact), s.dir.create(contextPath(s.Finding, 0), s.health)); err != nil {
		return nil, err
	}
	if err := s.dir.write(contextPath(s.Finding, findings.Stage), outcome.Artifact); err != nil {
		return nil, err
	}
	written, _ := text.JSON(outcome.Artifact, "  ") // it was encoded above
	checkpoints := []Checkpoint{
		{"observe", "At least one finding above 0.6", outcome.ReachedGate},
		{"observe", "No duplicates in active queue", outcome.NoDuplicates},
		{"observe", "All source adapters returned or failed", outcome.SourcesAnswered},
		{"observe", "Findings written to StageContext", s.dir.holds(contextPath(s.Finding, findings.Stage), written)},
		{"decide", "Stage 0 output untouched", s.dir.holds(healthPath, s.health)},
	}
	if err := cmp.Or(s.trace(checkpoints, now), s.audit(outcome, now)); err != nil {
		return nil, err
	}
	return checkpoints, s.save(outcome, now)
}

func (d Dir) holds(name string, want []byte) bool {
	data, err := d.read(name)
	return err == nil && bytes.Equal(data, want)
}

func (s *Session) trace(checkpoints []Checkpoint, now time.Time) error {
	var lines []any
	for _, c := range checkpoints {
		var id [6]byte
		_, _ = rand.Read(id[:]) // it never fails
		decision := fmt.Sprintf("%s: %t", c.Question, c.Passed)
		lines = append(lines, object{
			"event_id": fmt.Sprintf("oc-%x", id), "event_type": "ooda_checkpoint", "stage_id": findings.Stage, "session_id": s.ID,
			"timestamp": Timestamp(now), "tool_name": "", "message": "OODA " + c.Phase + ": " + decision, "duration_ms": nil,
			"metadata": map[string]string{"phase": c.Phase, "decision": decision, "confidence": "1.0", "dossier_format": strconv.Itoa(Format)},
		})
	}
	return s.dir.appendLines(tracePath, lines...)
}

func (s *Session) audit(outcome Outcome, now time.Time) error {
	var events []any
	add := func(stage int, tool, result, message string, metadata map[string]string) {
		metadata["dossier_format"] = strconv.Itoa(Format)
		events = append(events, object{
			"event_id": fmt.Sprintf("stage-%d-complete-%s", stage, s.Finding), "session_id": s.ID, "stage_id": stage, "tool_name": tool,
			"outcome": result, "message": message, "timestamp": Timestamp(now), "metadata": metadata,
		})
	}
	if !s.Joined {
		add(0, "stage-0-health", "pass", "Stage 0 health check passed", map[string]string{})
	}
	result, message := "pass", fmt.Sprintf("Stage 1 discovery completed: %d findings, %d above threshold", outcome.Found, outcome.Above)
	if outcome.Failure != "" {
		result, message = "fail", "Stage 1 discovery escalated: "+outcome.Failure
	}
	add(findings.Stage, "stage-1-discovery", result, message, map[string]string{"findings_count": strconv.Itoa(outcome.Found), "above_threshold": strconv.Itoa(outcome.Above)})
	return s.dir.appendLines(auditPath, events...)
}
