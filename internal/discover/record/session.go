package record

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/dossier/dossier/internal/sys/safefile"
)

const lastStage = 10

// Session is one run of the pipeline.
type Session struct {
	ID      string
	Finding string // the id that its stages' contexts are kept under; empty until a new session has one
	Joined  bool

	dir    Dir
	state  object
	health []byte // the stage 0 report, as it was at the start
}

// ValidID reports whether a session's or finding's id can name a file.
func ValidID(id string) bool {
	return id != "" && id[0] != '.' && len(id) <= 200 && !strings.ContainsFunc(id, func(r rune) bool { return r < ' ' || strings.ContainsRune(`/\:`, r) })
}

// Open joins the session with the given id or finding, which must be at stage
// 1, or without either makes a new one. It writes nothing.
func (d Dir) Open(id, finding string, now time.Time) (*Session, error) {
	if id == "" && finding == "" {
		id = "dossier-" + now.UTC().Format("20060102-150405-") + strings.ToLower(rand.Text()[:6])
		return &Session{ID: id, dir: d, state: object{"session_id": id, "started_at": Timestamp(now)}}, nil
	}
	var err error
	if id == "" {
		if id, err = d.sessionOf(finding); err != nil {
			return nil, err
		}
	}
	s := &Session{ID: id, Joined: true, dir: d}
	if err := d.readJSON(sessionPath(id), &s.state); errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("there is no session %q in %s; check --data-dir, or leave out --session to start one", id, d.at("sessions"))
	} else if err != nil {
		return nil, err
	}
	switch s.Finding = cmp.Or(finding, s.state.text("finding_id"), s.state.text("active_finding_id")); {
	case s.state.text("current_stage") != "1":
		return nil, fmt.Errorf("session %s is at stage %s, and discovery is stage 1; leave out --session and --finding to start another", id, cmp.Or(s.state.text("current_stage"), "unknown"))
	case s.Finding != "" && !ValidID(s.Finding):
		return nil, fmt.Errorf("session %s has the finding id %q, which cannot name a folder; give another with --finding", id, s.Finding)
	case s.Finding != "" && d.MovedOn(s.Finding):
		return nil, fmt.Errorf("finding %s has a stage after 1 already; give another with --finding", s.Finding)
	}
	return s, d.checkHealth()
}

func sessionPath(id string) string { return "sessions/" + id + ".json" }

// sessionOf finds a finding's session: one at stage 1 if there is any, and of those the last by name.
func (d Dir) sessionOf(finding string) (string, error) {
	names, err := safefile.List(d.Root, d.at("sessions"))
	if err != nil {
		return "", err
	}
	found := ""
	for _, name := range slices.Backward(names) {
		var state object
		if id, ok := strings.CutSuffix(name, ".json"); ok && d.readJSON(sessionPath(id), &state) == nil && state.text("finding_id") == finding {
			if found = cmp.Or(found, id); state.text("current_stage") == "1" {
				return id, nil
			}
		}
	}
	if found == "" {
		return "", fmt.Errorf("no session in %s has the finding %q; name one with --session, or check --data-dir", d.at("sessions"), finding)
	}
	return found, nil
}

// MovedOn reports whether a stage after discovery has a context for the finding.
func (d Dir) MovedOn(finding string) bool {
	names, _ := safefile.List(d.Root, d.at("artifacts/"+finding)) // what cannot be listed cannot be written either
	return slices.ContainsFunc(names, func(name string) bool {
		stage, _ := strconv.Atoi(strings.TrimPrefix(name, "stage_"))
		return stage > 1 && stage <= lastStage
	})
}

// save moves the session on to stage 2, or leaves it at stage 1 with the reason.
func (s *Session) save(outcome Outcome, now time.Time) error {
	metadata, _ := s.state["metadata"].(map[string]any)
	if metadata == nil {
		metadata = map[string]any{}
	}
	metadata["dossier_format"], metadata["top_finding_id"] = strconv.Itoa(Format), outcome.Top
	state := object{"current_stage": 2, "status": "running", "completed_stages": []int{0, 1}, "error_message": nil}
	if outcome.Failure != "" {
		state = object{"current_stage": 1, "status": "failed", "completed_stages": []int{0}, "error_message": outcome.Failure}
	}
	state["session_id"], state["finding_id"], state["updated_at"], state["metadata"] = s.ID, s.Finding, Timestamp(now), metadata
	for key, value := range state {
		s.state.set(key, value)
	}
	return s.dir.write(sessionPath(s.ID), s.state)
}
