// Package findings takes a project's folder of findings, one file each, and the decisions to record in them. It
// gives the queue, and what past decisions say about new findings.
package findings

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/dossier/dossier/internal/base/convert"
)

// Status is where a finding stands.
type Status string

// The statuses.
const (
	New      Status = "new"  // found, and not yet looked at
	Open     Status = "open" // accepted
	Shipped  Status = "shipped"
	Rejected Status = "rejected"
)

// Statuses lists them.
var Statuses = []Status{New, Open, Shipped, Rejected}

// ParseStatus reads a status in any letter case. "Accepted" is another word for open.
func ParseStatus(s string) (Status, error) {
	status := Status(strings.ToLower(strings.TrimSpace(s)))
	if status == "accepted" {
		return Open, nil
	} else if !slices.Contains(Statuses, status) {
		return "", fmt.Errorf("unknown status %q; choose from new, open, shipped, rejected", s)
	}
	return status, nil
}

// Active reports whether a finding with this status waits in the queue.
func (s Status) Active() bool { return s == New || s == Open }

// Finding is a problem with its evidence.
type Finding struct {
	ID       string     `json:"id"`
	Status   Status     `json:"status"`
	Summary  string     `json:"summary"`
	Detail   string     `json:"detail"`
	Category string     `json:"category"`
	Source   string     `json:"source"` // where it was first reported
	Score    float64    `json:"relevance_score"`
	Parts    Parts      `json:"score_parts"`
	Evidence []Evidence `json:"evidence"`
	Sources  []Mention  `json:"sources"`
	History  []Event    `json:"history"` // oldest first

	unknown map[string]json.RawMessage // keys of a later release, which a rewrite keeps
}

// Parts make a score: 0.6 Relevance + 0.1 Novelty + 0.2 Impact + Churn + Experience, kept from 0 to 1.
type Parts struct {
	Relevance  float64 `json:"relevance"`
	Novelty    float64 `json:"novelty"`
	Impact     float64 `json:"impact"`
	Churn      float64 `json:"churn"`
	Experience float64 `json:"experience"`
	Strategy   string  `json:"strategy,omitempty"` // how a model judged it, if one did
}

// The kinds of evidence.
const (
	File       = "file"       // the finding names the file
	Symbol     = "symbol"     // it names something that is defined there
	Dependency = "dependency" // it names a dependency that is declared there
	Text       = "text"       // the code there shares its words
	History    = "history"    // the commits show it
	Cited      = "cited"      // a model cited the line, which exists
	Stated     = "stated"     // the source says so; not checked
)

// Evidence is one thing that ties a finding to the code, as that stood when it was found.
type Evidence struct {
	Kind    string `json:"kind"` // file, symbol, dependency, text, history, cited or stated
	Path    string `json:"path,omitempty"`
	Line    int    `json:"line,omitempty"`
	Name    string `json:"name,omitempty"`    // of the symbol or dependency
	Commits int    `json:"commits,omitempty"` // that show it
	Text    string `json:"text"`
}

// IsFirm reports whether the evidence is about its file by more than shared words.
func IsFirm(e Evidence) bool { return e.Path != "" && e.Kind != Text }

// Place is "path:line", "path" or "".
func (e Evidence) Place() string { return place(e.Path, e.Line) }

// Mention is one report of a finding.
type Mention struct {
	Source   string `json:"source"`
	Line     int    `json:"line,omitempty"`
	Page     int    `json:"page,omitempty"`
	URL      string `json:"url,omitempty"`       // that the source gives for it
	StatedID string `json:"stated_id,omitempty"` // that the source gives it
	Summary  string `json:"summary"`
	Digest   string `json:"digest"` // the id that this wording alone would have
}

// Place is the source with its line or page.
func (m Mention) Place() string {
	if m.Page > 0 {
		return fmt.Sprintf("%s, page %d", m.Source, m.Page)
	}
	return place(m.Source, m.Line)
}

func place(name string, line int) string {
	if line > 0 {
		return fmt.Sprintf("%s:%d", name, line)
	}
	return name
}

// Event is a change of status.
type Event struct {
	Status Status    `json:"status"`
	At     time.Time `json:"at"`
	Reason string    `json:"reason,omitempty"`
	Commit string    `json:"commit,omitempty"` // that shipped it
}

const (
	idPrefix = "F-"
	idDigits = 12
)

// ID derives an id from content. Letter case, punctuation and spacing do not
// count. Stored files and commit messages hold ids, so this never changes.
func ID(content ...string) string {
	words := strings.FieldsFunc(strings.ToLower(strings.Join(content, " ")), func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsNumber(r) && !unicode.IsMark(r)
	})
	sum := sha256.Sum256([]byte(strings.Join(words, " ")))
	return idPrefix + hex.EncodeToString(sum[:])[:idDigits]
}

// Record changes the status and adds the event to the history.
func (f *Finding) Record(event Event) {
	event.At = event.At.UTC().Truncate(time.Second)
	f.Status, f.History = event.Status, append(f.History, event)
}

// Files lists the files that the finding is about: those with firm evidence,
// or else the one that matches its words best.
func (f *Finding) Files() []string {
	files := convert.Filter(f.Evidence, IsFirm)
	if i := slices.IndexFunc(f.Evidence, func(e Evidence) bool { return e.Kind == Text }); i >= 0 && files == nil {
		return []string{f.Evidence[i].Path}
	}
	return convert.Unique(convert.All(files, func(e Evidence) string { return e.Path }))
}

// Rank sorts findings by falling score, then by id.
func Rank(list []*Finding) {
	slices.SortFunc(list, func(a, b *Finding) int { return cmp.Or(cmp.Compare(b.Score, a.Score), strings.Compare(a.ID, b.ID)) })
}
