package forge

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/review/verify"
	"github.com/dossier/dossier/internal/sys/change"
	"github.com/dossier/dossier/internal/sys/snapshot"
)

// The share of words that makes two messages the same remark. A model never words one the same way twice.
const (
	alikeInPlace   = 0.2 // on the same lines
	alikeElsewhere = 0.4 // when the earlier one's lines have been edited
)

var numbers = text.Pattern(`:\d+|line \d+`)

// repeats reports whether a remark on the head says what an entry has said.
func (e *entry) repeats(r Remark, head string, inPlace bool) bool {
	overlaps := e.stands && e.Side == r.Side && e.Line <= r.EndLine && r.Line <= e.EndLine
	mayMove := !e.stands || e.Missing && r.Missing
	switch {
	case e.Kind != r.Kind || e.Path != r.Path || inPlace && !overlaps || !inPlace && !mayMove:
		return false
	case r.Kind != "":
		// Each alert is raised once. Its words hold line numbers, which drift.
		return !e.raised && numbers().ReplaceAllString(e.Message, "") == numbers().ReplaceAllString(r.Message, "")
	case inPlace:
		// A run that is repeated on the same commit has nothing to add to a line. Nor has one that finds the same lines as grave as before.
		isSame := e.Line == r.Line && e.EndLine == r.EndLine && e.Severity == r.Severity && e.State != mended
		return (e.Commit == head || isSame) && e.Line > 0 || verify.Likeness(e.Message, r.Message) >= alikeInPlace
	}
	return verify.Likeness(e.Message, r.Message) >= alikeElsewhere
}

// reconcile brings the ledger up to a report. It gives the entries that are new, and those whose state changed.
func (l *ledger) reconcile(report Report, now code) (added, changed []*entry) {
	head, remarks := report.Change.Head, slices.Clone(report.Remarks)
	slices.SortStableFunc(remarks, byGravity)
	for _, inPlace := range []bool{true, false} {
		remarks = slices.DeleteFunc(remarks, func(r Remark) bool {
			i := slices.IndexFunc(l.Entries, func(e *entry) bool { return e.repeats(r, head, inPlace) })
			if i < 0 {
				return false
			}
			e := l.Entries[i]
			if e.State == mended {
				e.State, changed = open, append(changed, e)
			}
			if r.ID = e.ID; !e.raised { // the gravest came first
				e.take(r, now)
			}
			return true
		})
	}
	for _, e := range l.Entries {
		if (e.State == open || e.State == waved) && !e.raised && report.mends(e) {
			e.State, changed = mended, append(changed, e)
		}
	}
	for _, r := range remarks {
		r.ID = digest(head, r.Kind, r.Path, r.Side, strconv.Itoa(r.Line), r.Message)
		e := &entry{Commit: head}
		e.take(r, now)
		added = append(added, e)
	}
	l.Entries = append(l.Entries, added...)
	if report.Model != nil {
		l.noteReview(report)
	}
	return added, changed
}

func (e *entry) take(r Remark, now code) {
	e.Remark, e.Anchor, e.stands, e.raised, e.Before = r, now.anchor(r), true, true, nil
	if r.Replacement != "" {
		e.Before = now.lines(r)
	}
}

// mends judges an entry that the report does not make again.
func (r Report) mends(e *entry) bool {
	switch {
	case e.Kind != "":
		return true
	case r.Model == nil || slices.Contains(r.Model.Failed, e.Path):
		return false
	}
	// What is missing is not supplied by editing the line that called for it.
	return slices.Contains(r.Model.Mended, e.ID) || !e.stands && (!e.Missing || e.Anchor.Absent || e.fileLeft(r.Change))
}

func (e *entry) fileLeft(c *change.Change) bool {
	return e.OnChange && !slices.ContainsFunc(c.Files, func(f change.File) bool { return f.Path == e.Path })
}

func (l *ledger) noteReview(report Report) {
	model := report.Model
	has := func(files []change.File, path string) bool {
		return slices.ContainsFunc(files, func(f change.File) bool { return f.Path == path })
	}
	l.Unreviewed = append(slices.DeleteFunc(l.Unreviewed, func(s snapshot.Skip) bool {
		return !has(report.Change.Files, s.Path) || has(model.Files, s.Path)
	}), model.Unreviewed...)
	if model.Since == "" {
		l.Overview, l.Latest = cmp.Or(model.Summary, l.Overview), ""
	} else if len(model.Files) > 0 {
		l.Latest = model.Summary
	}
	l.Reviewed, l.Edits = report.Change.Head, record(report.Change, l.Edits, model.Failed)
	l.Problem, l.Footer = model.Problem, cmp.Or(model.Footer, l.Footer)
}

func byGravity(a, b Remark) int {
	return cmp.Or(
		cmp.Compare(slices.Index(verify.Severities, a.Severity), slices.Index(verify.Severities, b.Severity)),
		cmp.Compare(a.Path, b.Path), cmp.Compare(a.Line, b.Line))
}
