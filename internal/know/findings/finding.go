// Package findings takes a project's folder of findings, one file each, and the decisions to record in them. It
// gives the queue, and what past decisions say about new findings.
package findings

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/tailscale/hujson"

	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/base/text"
)

// Status is where a finding stands.
type Status string

// The statuses.
const (
	New      Status = "new"  // found, and not yet looked at
	Open     Status = "open" // accepted
	Shipped  Status = "shipped"
	Rejected Status = "rejected"
	Gone     Status = "gone" // a run saw that its cause is no longer there
)

// Statuses lists them.
var Statuses = []Status{New, Open, Shipped, Rejected, Gone}

// ParseStatus reads a status in any letter case. "Accepted" is another word for open.
func ParseStatus(s string) (Status, error) {
	status := Status(strings.ToLower(strings.TrimSpace(s)))
	if status == "accepted" {
		return Open, nil
	} else if !slices.Contains(Statuses, status) {
		return "", fmt.Errorf("unknown status %q; choose from new, open, shipped, rejected, gone", s)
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

// Format is the version of a finding's file. Users commit these files, so:
//
//   - Every release reads every earlier format; testdata keeps one file of each.
//   - A release may add top-level keys without raising Format. Earlier releases
//     keep such keys when they rewrite the file.
//   - Any other change raises Format. An earlier release then leaves the file alone.
//
// 1: the first.
// 2: the status "gone". A file with another status is still written as 1.
const Format = 2

// Folder holds the files, each named after its id.
const Folder = ".dossier/findings"

var knownKeys = []string{
	"format", "id", "status", "summary", "detail", "category", "source", "relevance_score", "score_parts",
	"evidence", "sources", "history",
}

type file struct {
	Format int `json:"format"`
	*Finding
}

// Path is where the finding with that id is kept.
func Path(id string) string { return Folder + "/" + id + ".json" }

// IDOf gives the id of the finding kept at a path, or "" for any other file.
func IDOf(name string) string {
	id := strings.TrimSuffix(path.Base(name), ".json")
	if Path(id) != name || !isID(id) {
		return ""
	}
	return id
}

func isID(s string) bool {
	digits, ok := strings.CutPrefix(s, idPrefix)
	return ok && len(digits) == idDigits && strings.Trim(digits, "0123456789abcdef") == ""
}

// Decode reads the file at a finding's path, as Dossier wrote it or a person edited it.
func Decode(name string, raw []byte) (*Finding, error) {
	f, err := decode(raw)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	f.ID = IDOf(name)
	return f, nil
}

func decode(raw []byte) (*Finding, error) {
	content, _ := text.Decode(raw) // what is not text is not JSON either
	if strings.Contains("\n"+content, "\n<<<<<<< ") {
		return nil, errors.New("holds a merge conflict; resolve it")
	}
	data := []byte(content)
	if !json.Valid(data) {
		if standard, err := hujson.Standardize([]byte(content + "\n")); err == nil {
			data = standard
		}
	}
	stored := file{Finding: &Finding{Evidence: []Evidence{}, Sources: []Mention{}, History: []Event{}}}
	err := errors.Join(json.Unmarshal(data, &stored.unknown), json.Unmarshal(data, &stored))
	switch {
	case stored.Format > Format:
		return nil, fmt.Errorf("has format %d, from a later release; upgrade dossier", stored.Format)
	case err != nil:
		cause, _, _ := strings.Cut(err.Error(), "\n")
		return nil, fmt.Errorf("is damaged (%s); mend it, or restore it from git", cause)
	}
	maps.DeleteFunc(stored.unknown, func(key string, _ json.RawMessage) bool { return slices.Contains(knownKeys, strings.ToLower(key)) })
	stored.Status, err = ParseStatus(string(stored.Status))
	return stored.Finding, err
}

// Encode gives the content of the file at the finding's Path.
func Encode(f *Finding) ([]byte, error) {
	compact, err := text.JSON(file{1 + convert.Bit(f.Status == Gone), f}, "")
	if err != nil {
		return nil, err
	}
	if len(f.unknown) > 0 {
		more, err := text.JSON(f.unknown, "")
		if err != nil {
			return nil, err
		}
		compact = slices.Concat(bytes.TrimSuffix(compact, []byte("}\n")), []byte(","), more[1:]) // joins the two objects
	}
	var out bytes.Buffer
	err = json.Indent(&out, compact, "", "  ")
	return out.Bytes(), err
}
