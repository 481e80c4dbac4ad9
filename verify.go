package dossier

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"regexp"

	"github.com/dossier/dossier/internal/review"
	"github.com/dossier/dossier/internal/review/verify"
	"github.com/dossier/dossier/internal/sys/cache"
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

	// Status is ok, moved, outside_change, not_found, duplicate or stale.
	Status      string   `json:"status"`
	ClaimedLine int      `json:"claimed_line,omitempty"` // the reviewer's line, if it was corrected
	NearLine    int      `json:"near_line,omitempty"`    // for the old side, the new side's line at that place
	Note        string   `json:"note,omitempty"`         // the reason for the status
	Flags       []string `json:"flags"`                  // each starts with "unknown_rule:" or "unknown_symbol:"
}

// Verify finds each comment's quote in the code. It needs no model.
func (r *Repo) Verify(ctx context.Context, req VerifyRequest) (*Verification, error) {
	comments, err := verify.Parse(req.Comments)
	if err != nil {
		return nil, err
	}
	job, err := r.subject(ctx, req.Of)
	if err != nil {
		return nil, err
	}
	subject := verify.Subject{Root: r.root, Own: holderOf(job.Change, req.Comments)}
	if subject.Own != "" && len(job.Change.Files) == 1 && req.Of.meansLatest() {
		// Saving the comments in the checkout must not hide the commit that they are about.
		req.Of.Commit = "HEAD"
		if job, err = r.subject(ctx, req.Of); err != nil {
			return nil, err
		}
	}
	store, done, err := r.openCache()
	if err != nil {
		return nil, err
	}
	defer done()
	if subject.Reviewed, err = r.listing(ctx, store, req.Snapshot, job.Files); err != nil {
		return nil, err
	}
	verdicts, err := review.Check(ctx, r.project(store), job, subject, comments)
	if err != nil {
		return nil, err
	}
	return &Verification{Schema: Schema, Change: describeChange(job), Comments: mapAll(verdicts, newComment)}, nil
}

// subject finds the change or the files that a request names.
func (r *Repo) subject(ctx context.Context, req ContextRequest) (review.Request, error) {
	job, err := req.settings()
	switch {
	case err != nil:
	case len(req.Paths) > 0:
		err = r.aboutFiles(ctx, req, &job)
	default:
		err = r.aboutChange(ctx, req, &job)
	}
	return job, err
}

func (r *Repo) project(store *cache.Cache) review.Project {
	return review.Project{Git: r.git, Cache: store, Index: r.indexOptions()}
}

// meansLatest reports whether an empty change gives way to the last commit.
func (req ContextRequest) meansLatest() bool {
	return req.Base == "" && req.Head == "" && req.Commit == "" && !req.Staged && req.Patch == nil && !req.Gate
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

// listing gives the files of a snapshot id or a revision; nil if they are those of now.
func (r *Repo) listing(ctx context.Context, store *cache.Cache, name string, now *snapshot.Snapshot) (*verify.Listing, error) {
	if name == "" || name == now.ID() {
		return nil, nil
	}
	listing, found := verify.Recall(store, name)
	if !found && r.git != nil {
		if files, err := snapshot.Commit(ctx, r.git, name); err == nil {
			return verify.List(files), nil
		}
	}
	if !snapshotID.MatchString(name) {
		return nil, fmt.Errorf("%q is neither a snapshot nor a revision; give the change.snapshot of \"dossier context --format json\"", name)
	}
	return listing, nil
}

func describeChange(job review.Request) Change {
	described := Change{Base: job.Base, Snapshot: job.Files.ID(), Description: "the named files", Files: mapAll(job.ChangedFiles(), newChangedFile)}
	if job.Change != nil {
		described.Head, described.Description = job.Change.Head, job.Change.Description
	}
	return described
}

func newComment(v verify.Verdict) Comment {
	if v.Severity == "" {
		v.Severity = "medium"
	}
	return Comment{
		ID: v.ID, Path: v.Path, Line: v.Line, EndLine: max(v.Line, v.EndLine), Side: v.Side, Quote: v.Quote, Message: v.Message,
		Severity: v.Severity, Rule: v.Rule, Symbol: v.Symbol, Suggestion: v.Suggestion,
		Status: v.Status, ClaimedLine: v.ClaimedLine, NearLine: v.NearLine, Note: v.Note, Flags: v.Flags,
	}
}
