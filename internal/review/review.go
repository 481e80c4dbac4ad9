package review

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/base/usage"
	"github.com/dossier/dossier/internal/project"
	"github.com/dossier/dossier/internal/review/alerts"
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
	DryRun   bool // give what would be sent, and send nothing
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
	// Unreviewed is the files that the model did not judge in full, and why.
	Unreviewed []snapshot.Skip `json:"unreviewed"`
	Usage      llm.Usage       `json:"usage"`
	// Payloads is, for a dry run, each request's body or each command's input.
	Payloads []string `json:"payloads,omitempty"`
}

// Ask sends the dossier to a model, and verifies the comments. If a part fails, it returns both an error and what it has.
func Ask(ctx context.Context, c *project.Checkout, req Request) (*Review, error) {
	if req.Of.NoDiff || req.Parallel < 0 {
		return nil, usage.Errorf("a review needs the diff, and a --parallel of 1 or more")
	}
	model, err := project.Model(req.LLM)
	if err != nil && !errors.Is(err, llm.ErrNoModel) {
		return nil, err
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
				return part.question().Transcript()
			}
			return string(model.Payload(part.question()))
		})
	case model == nil:
		result.Outcome = "no_model"
	default:
		return j.askModel(ctx, req, parts, model)
	}
	return result, nil
}

func (j *Job) askModel(ctx context.Context, req Request, parts []Part, model *llm.Client) (*Review, error) {
	var notifying sync.Mutex
	parts, answers, err := reviewer{model, cmp.Or(req.Parallel, DefaultParallel), func(message string) {
		notifying.Lock()
		defer notifying.Unlock()
		j.Notify(message)
	}}.review(ctx, j, parts)
	if err != nil {
		return nil, err
	}
	result := j.newReview(parts, model)
	result.Outcome, result.Usage = "reviewed", model.Usage()
	var comments []verify.Comment
	var failure error
	for i, answer := range answers {
		comments = append(comments, answer.Comments...)
		if answer.Err != nil && failure == nil {
			result.Outcome, failure = "failed", fmt.Errorf("the review failed at part %d of %d: %w", i+1, len(answers), answer.Err)
		}
		result.addUnreviewed(parts[i], answer.Err)
	}
	// The user may have gone on editing while the model was at work.
	reviewed := verify.List(j.Files)
	if result.Change.Head == "" {
		if now, err := newJob(ctx, j.Checkout, req.Of); err == nil {
			defer now.Done()
			j = now
		}
	}
	if result.Comments, err = j.check(ctx, verify.Subject{Reviewed: reviewed}, comments); err != nil {
		return nil, err
	}
	return result, failure
}

func (j *Job) newReview(parts []Part, model *llm.Client) *Review {
	result := &Review{Schema: project.Schema, Change: j.describe(j.Subject), Alerts: []alerts.Alert{}, Ignores: []alerts.Ignore{}, Comments: []Comment{}, Unreviewed: []snapshot.Skip{}}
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
