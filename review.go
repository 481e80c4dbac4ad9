package dossier

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/dossier/dossier/internal/review"
	"github.com/dossier/dossier/internal/review/evidence"
	"github.com/dossier/dossier/internal/review/pack"
	"github.com/dossier/dossier/internal/review/verify"
	"github.com/dossier/dossier/internal/sys/change"
	"github.com/dossier/dossier/internal/sys/llm"
)

// ReviewRequest asks a model to review a change, or named files.
type ReviewRequest struct {
	// Of names the subject. Its budget bounds each part.
	Of       ContextRequest
	LLM      LLM
	Parallel int  // parts with the model at a time; 3 by default
	DryRun   bool // give what would be sent, and send nothing
}

// Review is a model's comments, verified, with the alerts that need no model.
type Review struct {
	Schema int `json:"schema"`
	// Outcome is "reviewed" only if the model answered for every part.
	// Otherwise it is "failed", "no_model", "no_change" or "dry_run".
	Outcome  string    `json:"outcome"`
	Change   Change    `json:"change"`
	Model    string    `json:"model"`
	Alerts   []Alert   `json:"alerts"`
	Comments []Comment `json:"comments"`
	// Unreviewed is the files that the model did not judge in full, and why.
	Unreviewed []Skipped `json:"unreviewed"`
	Usage      Usage     `json:"usage"`
	// Payloads is, for a dry run, each request's body or each command's input.
	Payloads []string `json:"payloads,omitempty"`
}

// Usage is what a model was sent and what it wrote.
type Usage struct {
	Requests     int  `json:"requests"`
	InputTokens  int  `json:"input_tokens"`
	OutputTokens int  `json:"output_tokens"`
	Estimated    bool `json:"estimated"` // counted here in o200k_base tokens, since the model did not say
}

// Severity puts an alert on the scale of [Comment.Severity]. Proven faults are high or above.
func (a Alert) Severity() string {
	switch a.Kind {
	case evidence.Secret:
		return "critical"
	case evidence.DanglingReference, evidence.StaleCall:
		return "high"
	case evidence.RuleChanged:
		return "medium"
	}
	return "low"
}

// Review sends the dossier to a model, in parts if it is large, and verifies
// the comments. If a part fails, it returns both an error and what it has.
func (r *Repo) Review(ctx context.Context, req ReviewRequest) (*Review, error) {
	if req.Of.NoDiff || req.Parallel < 0 {
		return nil, usagef("a review needs the diff, and a --parallel of 1 or more")
	}
	model, err := req.LLM.client()
	if err != nil && !errors.Is(err, llm.ErrNoModel) {
		return nil, err
	}
	job, err := r.subject(ctx, req.Of)
	if err != nil {
		return nil, err
	}
	job.Split = job.Change != nil
	store, done, err := r.openCache()
	if err != nil {
		return nil, err
	}
	defer done()
	verify.Remember(store, job.Files)
	planned, err := review.Context(ctx, r.project(store), job)
	if err != nil {
		return nil, err
	}
	r.notify(planned.Warnings...)
	result := newReview(job, planned, model)
	switch {
	case job.Change != nil && len(job.Change.Files) == 0:
		result.Outcome = "no_change"
	case req.DryRun:
		result.Outcome, result.Payloads = "dry_run", mapAll(planned.Parts, func(part review.Part) string {
			if model == nil {
				return part.Question().Transcript()
			}
			return string(model.Payload(part.Question()))
		})
	case model == nil:
		result.Outcome = "no_model"
	default:
		return r.askModel(ctx, req, r.project(store), job, planned, model)
	}
	return result, nil
}

func (r *Repo) askModel(ctx context.Context, req ReviewRequest, project review.Project, job review.Request, planned *review.Result, model *llm.Client) (*Review, error) {
	var notifying sync.Mutex
	reviewer := review.Reviewer{Model: model, Parallel: cmp.Or(req.Parallel, review.DefaultParallel), Notify: func(message string) {
		notifying.Lock()
		defer notifying.Unlock()
		r.notify(message)
	}}
	planned, answers, err := reviewer.Review(ctx, project, job, planned)
	if err != nil {
		return nil, err
	}
	result := newReview(job, planned, model)
	result.Outcome, result.Usage = "reviewed", Usage(model.Usage())
	var comments []verify.Comment
	var failure error
	for i, answer := range answers {
		comments = append(comments, answer.Comments...)
		if answer.Err != nil && failure == nil {
			result.Outcome, failure = "failed", fmt.Errorf("the review failed at part %d of %d: %w", i+1, len(answers), answer.Err)
		}
		result.addUnreviewed(planned.Parts[i], answer.Err)
	}
	// The user may have gone on editing while the model was at work.
	subject := verify.Subject{Root: r.root, Reviewed: verify.List(job.Files)}
	if result.Change.Head == "" {
		if now, err := r.subject(ctx, req.Of); err == nil {
			job = now
		}
	}
	verdicts, err := review.Check(ctx, project, job, subject, comments)
	if err != nil {
		return nil, err
	}
	result.Comments = mapAll(verdicts, newComment)
	return result, failure
}

func newReview(job review.Request, planned *review.Result, model *llm.Client) *Review {
	result := &Review{Schema: Schema, Change: describeChange(job), Alerts: []Alert{}, Comments: []Comment{}, Unreviewed: []Skipped{}}
	for _, part := range planned.Parts {
		result.Alerts = append(result.Alerts, mapAll(part.Evidence.Alerts, func(a pack.Alert) Alert { return Alert(a) })...)
	}
	if model != nil {
		result.Model = model.Name()
	}
	return result
}

// addUnreviewed lists a part's files that the model failed on, or was not shown whole.
func (result *Review) addUnreviewed(part review.Part, failure error) {
	add := func(path, reason string) {
		if !slices.ContainsFunc(result.Unreviewed, func(s Skipped) bool { return s.Path == path }) {
			result.Unreviewed = append(result.Unreviewed, Skipped{path, reason})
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
		case slices.ContainsFunc(part.Packed.Cuts, func(c pack.Cut) bool {
			return c.Path == path && (c.Kind == pack.Diff || part.Change == nil && c.Kind == pack.Enclosing)
		}):
			add(path, "cut for the budget; raise --budget")
		case !slices.ContainsFunc(part.Packed.Items, func(i pack.Item) bool { return i.Path == path && (i.Kind == pack.Diff || part.Change == nil) }):
			add(path, "its lines are not shown: it is generated, vendored, binary or empty")
		}
	}
}
