package review

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/base/secrets"
	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/base/usage"
	"github.com/dossier/dossier/internal/project"
	"github.com/dossier/dossier/internal/review/alerts"
	"github.com/dossier/dossier/internal/review/forge"
	"github.com/dossier/dossier/internal/review/pack"
	"github.com/dossier/dossier/internal/review/verify"
	"github.com/dossier/dossier/internal/sys/change"
	"github.com/dossier/dossier/internal/sys/llm"
	"github.com/dossier/dossier/internal/sys/snapshot"
)

// Request asks a model to review a change, or named files.
type Request struct {
	// Of names the subject. Its budget bounds each part.
	Of       ContextRequest
	LLM      project.LLM
	Parallel int  // parts with the model at a time; 3 by default
	Rounds   int  // the most replies for each part; 2 by default, and 1 lets the model ask for nothing
	DryRun   bool // give what would be sent, and send nothing
	// Post, if set, has a pull request reviewed, and the review posted to it.
	Post *PostRequest
}

// Review is a model's comments, verified, with the alerts that need no model.
type Review struct {
	Schema int `json:"schema"`
	// Outcome is "reviewed" only if the model answered for every part.
	// Otherwise it is "failed", "no_model", "no_change" or "dry_run".
	Outcome  string          `json:"outcome"`
	Change   Change          `json:"change"`
	Model    string          `json:"model"`
	Alerts   []alerts.Alert  `json:"alerts"`
	Ignores  []alerts.Ignore `json:"ignores"`
	Comments []Comment       `json:"comments"`
	// Summary is what the change does, in the model's words.
	Summary string `json:"summary"`
	// Asked is what the model asked to see beyond the dossier.
	Asked []Asked `json:"asked"`
	// Unreviewed is the files that the model did not judge in full, and why.
	Unreviewed []snapshot.Skip `json:"unreviewed"`
	Usage      llm.Usage       `json:"usage"`
	// Payloads is, for a dry run, each request's body or each command's input.
	Payloads []string `json:"payloads,omitempty"`
	// Post is what became of the review on a pull request, if it was to be posted.
	Post *forge.Posting `json:"post,omitempty"`
}

// Ask sends the dossier to a model, and verifies the comments. If a part or the posting fails, it returns both an error and what it has.
func Ask(ctx context.Context, c *project.Checkout, req Request) (*Review, error) {
	switch {
	case req.Of.NoDiff || req.Parallel < 0 || req.Rounds < 0:
		return nil, usage.Errorf("a review needs the diff, and a --parallel and --rounds of 1 or more")
	case req.DryRun && req.Post != nil:
		return nil, usage.Errorf("a review that is not asked for cannot be posted; set the dry run of the posting instead")
	}
	model, err := project.Model(req.LLM)
	if err != nil && !errors.Is(err, llm.ErrNoModel) {
		return nil, err
	}
	r := &reviewer{model: model, parallel: cmp.Or(req.Parallel, DefaultParallel), rounds: cmp.Or(req.Rounds, DefaultRounds)}
	if req.Post != nil {
		return r.reviewPull(ctx, c, req)
	}
	j, err := newJob(ctx, c, req.Of)
	if err != nil {
		return nil, err
	}
	defer j.Done()
	parts, warnings, err := j.Build(ctx, j.Change != nil)
	if err != nil {
		return nil, err
	}
	c.Notify(warnings...)
	result := j.newReview(parts, model)
	switch {
	case j.Change != nil && len(j.Change.Files) == 0:
		result.Outcome = "no_change"
	case req.DryRun:
		result.Outcome, result.Payloads = "dry_run", convert.All(parts, func(part Part) string {
			if model == nil {
				return r.question(part, nil).Transcript()
			}
			return string(model.Payload(r.question(part, nil)))
		})
	case model == nil:
		result.Outcome = "no_model"
	default:
		r.room = parts[0].Limit / askShare
		answers, err := r.review(ctx, j, parts)
		if err != nil {
			return nil, err
		}
		// The user may have gone on editing while the model was at work.
		reviewed := verify.List(j.Files)
		if result.Change.Head == "" {
			if now, err := newJob(ctx, c, req.Of); err == nil {
				defer now.Done()
				j = now
			}
		}
		if err := result.take(ctx, j, reviewed, answers, model); err != nil {
			return nil, err
		}
		return result, failureOf(answers)
	}
	return result, nil
}

// take verifies a model's answers, and adds them to the review.
func (result *Review) take(ctx context.Context, j *Job, reviewed *verify.Listing, answers []answer, model *llm.Client) (err error) {
	result.Outcome, result.Usage = "reviewed", model.Usage()
	var comments []verify.Comment
	var summaries []string
	for _, answer := range answers {
		comments, summaries = append(comments, answer.comments...), append(summaries, text.Squeeze(answer.summary))
		result.Asked = append(result.Asked, answer.asked...)
		if result.addUnreviewed(answer.part, answer.err); answer.err != nil {
			result.Outcome = "failed"
		}
	}
	result.Summary = text.Visible(secrets.Mask("", strings.TrimSpace(strings.Join(convert.Unique(summaries), " "))))
	result.Comments, err = j.check(ctx, verify.Subject{Reviewed: reviewed}, comments)
	return err
}

func failureOf(answers []answer) error {
	for i, answer := range answers {
		if answer.err != nil {
			return fmt.Errorf("the review failed at part %d of %d: %w", i+1, len(answers), answer.err)
		}
	}
	return nil
}

func (j *Job) newReview(parts []Part, model *llm.Client) *Review {
	result := &Review{Schema: project.Schema, Change: j.describe(j.Subject), Alerts: []alerts.Alert{}, Ignores: []alerts.Ignore{}, Comments: []Comment{}, Asked: []Asked{}, Unreviewed: []snapshot.Skip{}}
	for _, part := range parts {
		result.Alerts = append(result.Alerts, part.Alerts...)
		result.Ignores = append(result.Ignores, part.Ignores...)
	}
	if model != nil {
		result.Model = model.Name()
	}
	return result
}

// addUnreviewed lists a part's files that the model failed on, or was not shown whole.
func (result *Review) addUnreviewed(part Part, failure error) {
	add := func(path, reason string) {
		if !slices.ContainsFunc(result.Unreviewed, func(s snapshot.Skip) bool { return s.Path == path }) {
			result.Unreviewed = append(result.Unreviewed, snapshot.Skip{Path: path, Reason: reason})
		}
	}
	var paths []string
	for _, file := range part.ChangedFiles() {
		if len(file.Hunks) > 0 || file.Status != change.Renamed {
			paths = append(paths, file.Path)
		}
	}
	for _, selection := range part.Named {
		paths = append(paths, selection.Path)
	}
	for _, path := range paths {
		switch {
		case failure != nil:
			add(path, failure.Error())
		case part.Packed.Lost(pack.Diff, path) || part.Change == nil && part.Packed.Lost(pack.Enclosing, path):
			add(path, "cut for the budget; raise --budget")
		case !slices.ContainsFunc(part.Packed.Items, func(i pack.Item) bool {
			return i.Path == path && (pack.Kind(i.Kind) == pack.Diff || part.Change == nil)
		}):
			add(path, "its lines are not shown: it is generated, vendored, binary or empty")
		}
	}
}
