package review

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"regexp"

	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/code/index"
	"github.com/dossier/dossier/internal/know/standards"
	"github.com/dossier/dossier/internal/project"
	"github.com/dossier/dossier/internal/review/verify"
	"github.com/dossier/dossier/internal/sys/change"
	"github.com/dossier/dossier/internal/sys/snapshot"
)

var snapshotID = regexp.MustCompile(`^[0-9a-f]{20}$`)

// VerifyRequest asks whether a reviewer's comments fit the code.
type VerifyRequest struct {
	// Of names the change or the files that were reviewed. Its budgets play no part.
	Of ContextRequest
	// Comments is {"comments": [{"path", "line", "quote", "message"}]}, or SARIF.
	Comments []byte
	// Snapshot is the [Change.Snapshot] or the revision that the reviewer saw.
	// Comments on files that have changed since are stale.
	Snapshot string
}

// Verification is every comment, in order, with what became of it.
type Verification struct {
	Schema   int       `json:"schema"`
	Change   Change    `json:"change"`
	Comments []Comment `json:"comments"`
}

// Comment is a reviewer's remark, checked against the code and with secrets masked.
type Comment struct {
	ID      json.RawMessage `json:"id,omitempty"` // the reviewer's own, if it gave one
	Path    string          `json:"path"`
	Line    int             `json:"line"` // where the quote starts; as claimed if it was not found
	EndLine int             `json:"end_line"`
	Side    string          `json:"side"` // old for removed lines, otherwise new
	Quote   string          `json:"quote"`
	Message string          `json:"message"`
	// Severity is critical, high, medium or low; medium if the reviewer did not say.
	Severity   string `json:"severity"`
	Rule       string `json:"rule,omitempty"`
	Symbol     string `json:"symbol,omitempty"`
	Suggestion string `json:"suggestion,omitempty"`
	// Replacement is the lines from Line to EndLine with the suggestion applied. It is empty unless that works, and the file still parses.
	Replacement   string `json:"replacement,omitempty"`
	BadSuggestion string `json:"bad_suggestion,omitempty"` // why there is no replacement
	Missing       bool   `json:"missing,omitempty"`        // it is about something that the change lacks
	// OnChange is true for a comment on edited lines or on something missing, and false for one on code that was there before.
	OnChange bool `json:"on_change"`

	// Status is ok, moved, outside_change, unquoted, not_found, duplicate or stale.
	Status      string   `json:"status"`
	ClaimedLine int      `json:"claimed_line,omitempty"` // the reviewer's line, if it was corrected
	NearLine    int      `json:"near_line,omitempty"`    // for the old side, the new side's line at that place
	Note        string   `json:"note,omitempty"`         // the reason for the status
	Flags       []string `json:"flags"`                  // each starts with "unknown_rule:", "unknown_symbol:" or "unknown_severity:"
}

// Verify finds each comment's quote in the code. It needs no model.
func Verify(ctx context.Context, c *project.Checkout, req VerifyRequest) (*Verification, error) {
	comments, err := verify.Parse(req.Comments)
	if err != nil {
		return nil, err
	}
	j, err := newJob(ctx, c, req.Of)
	if err != nil {
		return nil, err
	}
	subject := verify.Subject{Own: holderOf(j.Change, req.Comments)}
	if subject.Own != "" && len(j.Change.Files) == 1 && !req.Of.namesChange() && !req.Of.Gate {
		// Saving the comments in the checkout must not hide the commit that they are about.
		req.Of.Commit = "HEAD"
		if j, err = newJob(ctx, c, req.Of); err != nil {
			return nil, err
		}
	}
	defer j.Done()
	if subject.Reviewed, err = j.listing(ctx, req.Snapshot); err != nil {
		return nil, err
	}
	checked, err := j.check(ctx, subject, comments)
	if err != nil {
		return nil, err
	}
	return &Verification{project.Schema, j.describe(j.Subject), checked}, nil
}

// check reads the index and the rules only if a comment needs them.
func (j *Job) check(ctx context.Context, subject verify.Subject, comments []verify.Comment) ([]Comment, error) {
	subject.Subject, subject.Files, subject.Rules, subject.Root = j.Subject, j.Files, j.Rules, j.Root
	subject.View = func() (*index.View, error) { return j.View(ctx) }
	subject.Standards = func() (*standards.Set, error) { return j.Standards(ctx) }
	verdicts, err := verify.Check(ctx, subject, comments)
	return convert.All(verdicts, newComment), err
}

// Snapshot names the working tree by its content, and remembers its files for [VerifyRequest.Snapshot].
func Snapshot(ctx context.Context, c *project.Checkout) (string, error) {
	p, err := c.Load(ctx)
	if err != nil {
		return "", err
	}
	defer p.Done()
	store, err := p.Cache()
	verify.Remember(store, p.Files)
	return p.Files.ID(), err
}

// listing gives the files of a snapshot id or a revision; nil if they are those of now.
func (j *Job) listing(ctx context.Context, name string) (*verify.Listing, error) {
	store, err := j.Cache()
	if err != nil || name == "" || name == j.Files.ID() {
		return nil, err
	}
	listing, found := verify.Recall(store, name)
	if !found && j.Git != nil {
		if files, err := snapshot.Commit(ctx, j.Git, name); err == nil {
			return verify.List(files), nil
		}
	}
	if !snapshotID.MatchString(name) {
		return nil, fmt.Errorf("%q is neither a snapshot nor a revision; give the change.snapshot of \"dossier context --format json\"", name)
	}
	return listing, nil
}

// holderOf is the added file with exactly that content, if there is one.
func holderOf(c *change.Change, content []byte) string {
	if c == nil {
		return ""
	}
	for _, changed := range c.Files {
		if file, exists := c.New.Lookup(changed.Path); exists && changed.Status == change.Added {
			if data, err := c.New.Read(file, int64(len(content))); err == nil && bytes.Equal(data, content) {
				return file.Path
			}
		}
	}
	return ""
}

func newComment(v verify.Verdict) Comment {
	if v.Severity == "" {
		v.Severity = "medium"
	}
	return Comment{
		ID: v.ID, Path: v.Path, Line: v.Line, EndLine: max(v.Line, v.EndLine), Side: v.Side, Quote: v.Quote, Message: v.Message,
		Severity: v.Severity, Rule: v.Rule, Symbol: v.Symbol, Suggestion: v.Suggestion,
		Replacement: v.Replacement, BadSuggestion: v.BadSuggestion, Missing: v.IsMissing(), OnChange: v.OnChange,
		Status: v.Status, ClaimedLine: v.ClaimedLine, NearLine: v.NearLine, Note: v.Note, Flags: v.Flags,
	}
}
