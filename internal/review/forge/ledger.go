package forge

import (
	"bytes"
	"compress/flate"
	"context"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/sys/snapshot"
)

// Remark is an alert, or a model's verified comment.
type Remark struct {
	ID       string `json:"id"`             // the same in every later run
	Kind     string `json:"kind,omitempty"` // of an alert
	Path     string `json:"path"`
	Line     int    `json:"line"` // 0 for a whole file
	EndLine  int    `json:"end_line"`
	Side     string `json:"side"`
	Severity string `json:"severity"`
	Message  string `json:"message"`
	Missing  bool   `json:"missing,omitempty"`
	OnChange bool   `json:"on_change,omitempty"`

	Notes       []string `json:"notes,omitempty"`       // such as the rule that is broken
	Replacement string   `json:"replacement,omitempty"` // of its lines
}

// What has become of a remark.
const (
	open      = ""
	mended    = "mended"
	dismissed = "dismissed"
	// waved is resolved by the pull request's own author: it stays away, but a gate still counts it.
	waved = "waved"
)

// An entry is a remark that was made. Its JSON is stored in comments, so a later release must still read it.
type entry struct {
	Remark
	Anchor anchor   `json:"anchor"`
	Commit string   `json:"commit"` // at which it was made
	Inline bool     `json:"inline,omitempty"`
	State  string   `json:"state,omitempty"`
	Before []string `json:"before,omitempty"` // the lines that its replacement is for

	thread *comment
	stands bool // its lines are still there
	raised bool // this run made it, or made it again
}

// A ledger is all that earlier runs left.
type ledger struct {
	Reviewed   string          `json:"reviewed,omitempty"` // the last commit that a model saw
	Edits      edits           `json:"edits"`
	Overview   string          `json:"overview,omitempty"` // the model's summary of the whole change
	Latest     string          `json:"latest,omitempty"`   // and that of the last push
	Problem    string          `json:"problem,omitempty"`
	Footer     string          `json:"footer,omitempty"`
	Unreviewed []snapshot.Skip `json:"unreviewed,omitempty"`
	Entries    []*entry        `json:"entries,omitempty"`

	summary *comment
}

// The kinds of marker.
const (
	summaryMarker = "summary"
	remarkMarker  = "remark"
)

// A marker counts only as a comment's last line, where no quoted text can stand.
var (
	markerLine = text.Pattern(`(?:^|\n)<!-- dossier:(summary|remark):(\w*) ([A-Za-z0-9+/=]+) -->\s*$`)
	tickedLine = text.Pattern(`(?m)^- \[[xX]\] .*<!-- (\w+) -->\s*?$`)
)

// largestState bounds what a marker unpacks to, in bytes.
const largestState = 8 << 20

func isMarked(body string) bool { return markerLine().MatchString(body) }

func (c *Client) marker(kind string, state any) string {
	var packed bytes.Buffer
	// None of these can fail on plain values in memory.
	packer, _ := flate.NewWriter(&packed, flate.BestCompression)
	_ = json.NewEncoder(packer).Encode(state)
	_ = packer.Close()
	return fmt.Sprintf("<!-- dossier:%s:%s %s -->", kind, c.scope, base64.StdEncoding.EncodeToString(packed.Bytes()))
}

// unmark reports whether a comment is one of ours of that kind, and reads its state. Anyone can write a marker, so the author decides.
func (c *Client) unmark(found comment, kind string, state any) (ours bool, err error) {
	parts := markerLine().FindStringSubmatch(found.body)
	if parts == nil || !strings.EqualFold(found.author, c.self) || parts[1] != kind || parts[2] != c.scope {
		return false, nil
	}
	packed := base64.NewDecoder(base64.StdEncoding, strings.NewReader(parts[3]))
	return true, json.NewDecoder(io.LimitReader(flate.NewReader(packed), largestState)).Decode(state)
}

// read gathers the state from the summary and from the threads. Either may lack a remark: a run may have been
// killed between the two, and a maintainer may have deleted one.
func (c *Client) read(ctx context.Context, pull Pull, now code) (l *ledger, err error) {
	if c.self == "" {
		self, err := c.account(ctx)
		if err != nil || self == "" {
			return nil, c.unknownAccount(err)
		}
		c.self = self
	}
	comments, err := c.comments(ctx)
	if err != nil {
		return nil, err
	}
	l = &ledger{}
	for i, found := range comments {
		if ours, err := c.unmark(found, summaryMarker, l); ours {
			if err != nil || slices.Contains(l.Entries, nil) {
				*l = ledger{} // all is reviewed again, and the threads still prevent repeats
			}
			l.summary = &comments[i]
			break
		}
	}
	for i, found := range comments {
		posted := &entry{}
		if ours, err := c.unmark(found, remarkMarker, posted); ours && err == nil {
			l.addThread(posted, &comments[i], pull)
		}
	}
	for _, e := range l.Entries {
		if e.Inline && e.thread == nil && e.State != mended {
			e.State = dismissed
		}
		e.stands = now.follow(e)
	}
	l.readTicks()
	return l, nil
}

func (c *Client) unknownAccount(err error) error {
	if err != nil {
		return err
	}
	return fmt.Errorf("%s does not say whose the token is; use one with %s", c.kind.title, c.kind.access)
}

func (l *ledger) entry(id string) *entry {
	if i := slices.IndexFunc(l.Entries, func(e *entry) bool { return e.ID == id }); i >= 0 {
		return l.Entries[i]
	}
	return nil
}

func (l *ledger) addThread(posted *entry, thread *comment, pull Pull) {
	e := l.entry(posted.ID)
	if e == nil {
		e, l.Entries = posted, append(l.Entries, posted)
	}
	e.Inline, e.thread, e.State = true, thread, posted.State
	switch {
	case e.State == mended || !thread.closed:
	case strings.EqualFold(thread.closedBy, pull.author):
		e.State = waved
	default:
		e.State = dismissed
	}
}

// readTicks dismisses the remarks whose box in the summary is ticked. Only those who may edit the comment can do that.
func (l *ledger) readTicks() {
	if l.summary == nil {
		return
	}
	for _, ticked := range tickedLine().FindAllStringSubmatch(l.summary.body, -1) {
		if e := l.entry(ticked[1]); e != nil {
			e.State = dismissed
		}
	}
}
