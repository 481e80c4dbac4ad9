package review

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/base/tokens"
	"github.com/dossier/dossier/internal/project"
	"github.com/dossier/dossier/internal/review/alerts"
	"github.com/dossier/dossier/internal/review/forge"
	"github.com/dossier/dossier/internal/review/pack"
	"github.com/dossier/dossier/internal/sys/change"
	"github.com/dossier/dossier/internal/sys/git"
	"github.com/dossier/dossier/internal/sys/snapshot"
)

const (
	// followUpFactor is the budget that each token of a new line earns for a later review, over the least that any has.
	followUpFactor = 8
	// What a model is told of earlier remarks.
	mostEarlier, longestEarlier = 20, 160
)

// reviewPull reviews what is new in a pull request, and posts the result. Alerts are always of the whole change.
func (r *reviewer) reviewPull(ctx context.Context, c *project.Checkout, req Request) (*Review, error) {
	p, err := newPullJob(ctx, c, req.Of, *req.Post)
	if err != nil {
		return nil, err
	}
	defer p.Done()
	var pending forge.Pending
	if p.failure == nil {
		pending, p.failure = p.client.Pending(ctx, p.pull, p.Change)
	}
	if p.failure != nil || req.Post.Whole {
		pending.Since, pending.Files = "", p.Change.Files
	}
	parts, warnings, err := p.Build(ctx, pending.Since == "")
	if err != nil {
		return nil, err
	}
	c.Notify(warnings...)
	result := p.newReview(parts, r.model)
	outcome := &forge.Outcome{Since: pending.Since, Files: pending.Files}
	var answers []answer
	switch {
	case r.model == nil:
		result.Outcome, outcome = "no_model", nil
	case len(pending.Files) == 0:
		result.Outcome = "no_change"
	default:
		r.room, r.earlier = parts[0].Limit/askShare, earlierRemarks(pending, result.Alerts)
		if pending.Since != "" {
			if parts, err = p.followUp(ctx, pending, parts[0].Limit); err != nil {
				return nil, err
			}
		}
		if answers, err = r.review(ctx, p.Job, parts); err != nil {
			return nil, err
		}
		if err := result.take(ctx, p.Job, nil, answers, r.model); err != nil {
			return nil, err
		}
		describeOutcome(outcome, result, answers)
	}
	result.Post, err = p.post(ctx, forge.Report{Remarks: remarksOf(result), Ignores: convert.All(result.Ignores, ignoreRemark), Model: outcome}, pending.Open)
	result.Post.Since = pending.Since
	return result, errors.Join(failureOf(answers), err)
}

// followUp builds the dossiers for what a push added. The rest has had its context, and the model can ask for more.
func (p *pullJob) followUp(ctx context.Context, pending forge.Pending, budget int) ([]Part, error) {
	size := 0
	for _, file := range pending.Files {
		for _, line := range file.Lines() {
			if line.Op != change.Keep {
				size += tokens.Count(line.Text) + lineOverhead
			}
		}
	}
	p.Part, p.Request.Budget = pending.Files, min(budget, pack.MinBudget+followUpFactor*size)
	p.Change.Description = fmt.Sprintf("what is new since %s was reviewed, in %s", git.Short(pending.Since), p.Change.Description)
	parts, _, err := p.Build(ctx, true)
	return parts, err
}

// earlierRemarks tells a model what it need not say. A later review's dossier has no alerts of its own, so those near its files are among them.
func earlierRemarks(pending forge.Pending, all []alerts.Alert) string {
	line := func(id, path string, number int, message string) string {
		return text.OneLine(fmt.Sprintf("- %s %s:%d: %s", id, path, number, text.Clip(text.Squeeze(message), longestEarlier)))
	}
	lines := convert.All(pending.Said, func(r forge.Remark) string { return line(r.ID, r.Path, r.Line, r.Message) })
	for _, a := range all {
		if pending.Since != "" && slices.ContainsFunc(pending.Files, func(f change.File) bool { return f.Path == cmp.Or(a.CausePath, a.Path) }) {
			lines = append(lines, line("alert", a.Path, a.Line, a.Message))
		}
	}
	if len(lines) == 0 {
		return ""
	}
	return "\n## Earlier remarks, not to be repeated\n\n" + strings.Join(lines[:min(len(lines), mostEarlier)], "\n") + "\n"
}

// describeOutcome leaves out the model's errors and its address, since a pull request may be public.
func describeOutcome(outcome *forge.Outcome, result *Review, answers []answer) {
	for _, answer := range answers {
		outcome.Mended = append(outcome.Mended, answer.mended...)
		if answer.err != nil {
			outcome.Problem = "INCOMPLETE: the model failed on some files. The next run tries them again."
			outcome.Failed = append(outcome.Failed, convert.All(answer.part.ChangedFiles(), func(f change.File) string { return f.Path })...)
		}
	}
	outcome.Unreviewed = convert.All(result.Unreviewed, func(skip snapshot.Skip) snapshot.Skip {
		if slices.Contains(outcome.Failed, skip.Path) {
			skip.Reason = "the model gave no answer"
		}
		return skip
	})
	outcome.Summary = result.Summary
	outcome.Footer = fmt.Sprintf("The last review used %d tokens in and %d out. A model can be wrong; only its quotes are checked.", result.Usage.InputTokens, result.Usage.OutputTokens)
}
