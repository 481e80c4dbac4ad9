package forge

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/sys/change"
	"github.com/dossier/dossier/internal/sys/git"
	"github.com/dossier/dossier/internal/sys/snapshot"
	"github.com/dossier/dossier/internal/sys/webapi"
)

// mostInline bounds a review. More comments than this bury the diff, and the summary takes the rest.
const mostInline = 40

// Pending is what a model has yet to review.
type Pending struct {
	Since string        // the last commit that one saw; empty if there is none
	Files []change.File // with only the hunks that are new since then
	// Said is a model's earlier remarks whose lines are still there, the gravest first.
	Said []Remark
	// Open is all of a model's remarks that count, for when nothing can be posted.
	Open []Remark
}

// Pending reads the state, and compares the change with it.
func (c *Client) Pending(ctx context.Context, pull Pull, changed *change.Change) (Pending, error) {
	l, err := c.read(ctx, pull, codeOf(changed))
	if err != nil {
		return Pending{}, c.explain(err)
	}
	pending := Pending{Files: changed.Files, Open: l.counting()}
	if l.Reviewed != "" && len(l.Edits.Files) > 0 {
		pending.Since, pending.Files = l.Reviewed, l.Edits.since(changed)
	}
	pending.Said = remarksOf(l.Entries, func(e *entry) bool { return e.Kind == "" && e.State != mended && (e.stands || e.Missing) })
	return pending, nil
}

// Report is what one run found.
type Report struct {
	Change  *change.Change
	Remarks []Remark // with every alert that stands
	Ignores []Remark // the comments in the code that wave alerts through, which a maintainer should see
	Model   *Outcome // nil if no model had a part in it, which leaves a model's remarks as they are
}

// Outcome is what a model did, besides making remarks.
type Outcome struct {
	Since      string        // as in [Pending]
	Files      []change.File // that it was given
	Failed     []string      // the paths that it gave no answer for
	Mended     []string      // the ids of remarks that it says are mended
	Unreviewed []snapshot.Skip

	Summary, Problem, Footer string
}

// Posting is what was written to a pull request, or in a dry run what would be.
type Posting struct {
	Pull    string   `json:"pull"` // as OWNER/NAME#N
	URL     string   `json:"url"`
	Posted  bool     `json:"posted"`          // false for a dry run, and after an error
	Since   string   `json:"since,omitempty"` // only what has changed since this commit was reviewed
	Summary string   `json:"summary"`         // the text of the one comment that is edited in place
	Inline  []Inline `json:"inline"`          // the new comments on lines
	Mended  []Remark `json:"mended"`          // the remarks that this run marked so
	// Open is a model's remarks, of this run and of earlier ones, that are neither mended nor dismissed by a maintainer.
	Open []Remark `json:"open"`
}

// Unposted is the posting of a run that got no further.
func (c *Client) Unposted(pull Pull, open []Remark) *Posting {
	return &Posting{Pull: c.Name(), URL: pull.URL, Inline: []Inline{}, Mended: []Remark{}, Open: convert.OrEmpty(open)}
}

// Post writes what a report adds to the pull request. The summary comes last, so that a run which is cut off is made up for by the next.
// With an error, the posting is nil if it was not even worked out.
func (c *Client) Post(ctx context.Context, report Report, dryRun bool) (*Posting, error) {
	posting, err := c.post(ctx, report, dryRun)
	return posting, c.explain(err)
}

func (c *Client) post(ctx context.Context, report Report, dryRun bool) (*Posting, error) {
	// A model takes minutes, in which people push and other jobs post.
	pull, err := c.Pull(ctx)
	if err != nil {
		return nil, err
	}
	if pull.Head != report.Change.Head {
		return nil, fmt.Errorf("its head is now %s, not %s; run it again on that commit", git.Short(pull.Head), git.Short(report.Change.Head))
	}
	now := codeOf(report.Change)
	l, err := c.read(ctx, pull, now)
	if err != nil {
		return nil, err
	}
	added, changed := l.reconcile(report, now)
	drafts, err := c.draft(ctx, added, report.Change)
	if err != nil {
		return nil, err
	}
	posting := c.Unposted(pull, l.counting())
	posting.Mended = remarksOf(changed, func(e *entry) bool { return e.State == mended })
	if !dryRun {
		drafts, err = c.publish(ctx, pull, l, drafts)
	}
	posting.Inline, posting.Summary = convert.All(drafts, func(d draft) Inline { return d.Inline }), c.summary(l, report)
	if dryRun || err != nil {
		return posting, err
	}
	for _, e := range changed {
		if err := c.restate(ctx, e, pull.Head); err != nil {
			return posting, err
		}
	}
	err = c.summarise(ctx, l, posting.Summary)
	posting.Posted = err == nil
	return posting, err
}

func (l *ledger) counting() []Remark {
	return remarksOf(l.Entries, func(e *entry) bool { return e.Kind == "" && (e.State == open || e.State == waved) })
}

func remarksOf(entries []*entry, wanted func(*entry) bool) []Remark {
	remarks := convert.All(convert.Filter(entries, wanted), func(e *entry) Remark { return e.Remark })
	slices.SortStableFunc(remarks, byGravity)
	return remarks
}

// draft makes a comment for each new entry whose lines the forge shows.
func (c *Client) draft(ctx context.Context, added []*entry, ours *change.Change) (drafts []draft, err error) {
	if len(added) == 0 {
		return nil, nil
	}
	files, err := c.diff(ctx, ours)
	for _, e := range added {
		if d, shown := files[e.Path].place(e.Remark); shown && len(drafts) < mostInline {
			e.Inline = true
			d.id, d.Body = e.ID, c.inlineBody(e, d.first == e.Line && d.Line == e.EndLine)
			drafts = append(drafts, d)
		}
	}
	return drafts, err
}

// publish posts the drafts, and gives those that arrived. The others are left to the summary.
func (c *Client) publish(ctx context.Context, pull Pull, l *ledger, drafts []draft) ([]draft, error) {
	missing := slices.Clone(drafts)
	for attempt := 1; len(missing) > 0; attempt++ {
		failure := c.review(ctx, pull, fmt.Sprintf("Dossier has %s on %s.", text.Count(len(missing), "new remark"), git.Short(pull.Head)), missing)
		// A request that failed may have been carried out, and GitLab drops a draft that it cannot place without a word.
		arrived, err := c.arrived(ctx, remarkMarker)
		if err != nil {
			return drafts, errors.Join(failure, err)
		}
		missing = slices.DeleteFunc(missing, func(d draft) bool { return arrived[d.id] })
		status, _ := webapi.Status(failure)
		if failure == nil || errors.Is(failure, errOwnDraft) || status == http.StatusBadRequest || status == http.StatusUnprocessableEntity {
			if len(missing) > 0 {
				c.notify(fmt.Sprintf("%s did not take %s on lines, which the summary has instead%s", c.kind.title, text.Count(len(missing), "comment"), because(failure)))
			}
			break
		}
		if len(missing) > 0 && (attempt > 1 || !webapi.MayPass(failure)) {
			return drafts, failure
		}
	}
	for _, d := range missing {
		l.entry(d.id).Inline = false
	}
	return convert.Filter(drafts, func(d draft) bool { return l.entry(d.id).Inline }), nil
}

func because(err error) string {
	if err == nil {
		return ""
	}
	return ": " + err.Error()
}

// arrived gives the ids in our markers of one kind. A summary's is empty.
func (c *Client) arrived(ctx context.Context, kind string) (map[string]bool, error) {
	comments, err := c.comments(ctx)
	ids := map[string]bool{}
	for _, found := range comments {
		var state struct{ ID string }
		if ours, _ := c.unmark(found, kind, &state); ours {
			ids[state.ID] = true
		}
	}
	return ids, err
}

// restate marks an entry's thread as mended, or as open again. The text decides, since not every forge or token can resolve a thread.
func (c *Client) restate(ctx context.Context, e *entry, head string) error {
	if e.thread == nil {
		return nil
	}
	if e.State == mended {
		err := c.edit(ctx, *e.thread, c.mendedBody(e, head))
		if err == nil && !e.thread.closed {
			_ = c.resolve(ctx, *e.thread, true)
		}
		return err
	}
	if e.thread.closed {
		_ = c.resolve(ctx, *e.thread, false)
	}
	return c.edit(ctx, *e.thread, c.inlineBody(e, false))
}

func (c *Client) summarise(ctx context.Context, l *ledger, body string) error {
	if l.summary != nil {
		if strings.TrimSpace(strings.ReplaceAll(l.summary.body, "\r", "")) == body {
			return nil
		}
		return c.edit(ctx, *l.summary, body)
	}
	failure := c.add(ctx, body)
	if !webapi.MayPass(failure) {
		return failure
	}
	if arrived, err := c.arrived(ctx, summaryMarker); err != nil || len(arrived) > 0 {
		return err
	}
	return c.add(ctx, body)
}
