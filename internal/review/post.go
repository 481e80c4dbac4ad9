package review

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/base/usage"
	"github.com/dossier/dossier/internal/project"
	"github.com/dossier/dossier/internal/review/alerts"
	"github.com/dossier/dossier/internal/review/forge"
	"github.com/dossier/dossier/internal/review/verify"
	"github.com/dossier/dossier/internal/sys/change"
	"github.com/dossier/dossier/internal/sys/git"
)

// PostRequest names a pull request to post to. What is unset comes from the CI's variables, never from the repository.
type PostRequest struct {
	Forge string // github, gitlab or gitea, which Forgejo is too
	URL   string // the site's root, as a browser shows it
	Pull  string // OWNER/NAME#N
	Token string // by default DOSSIER_FORGE_TOKEN

	Whole  bool // review all of the change, not only what is new since the last review
	DryRun bool // give what would be posted, and post nothing
}

// A pullJob is a job whose change is a pull request.
type pullJob struct {
	*Job
	client *forge.Client
	pull   forge.Pull
	whole  change.Change // with its hunks as they were before any budget divided them
	dryRun bool
	// failure is why nothing can be posted. The job is then for the checkout's own change, whose review is still worth printing.
	failure error
}

func newPullJob(ctx context.Context, c *project.Checkout, req ContextRequest, to PostRequest) (*pullJob, error) {
	if c.Git == nil || len(req.Paths) > 0 || req.Commit != "" || req.Staged || req.Patch != nil {
		return nil, usage.Errorf("--post reviews a pull request in a git clone, and takes no paths, --commit, --staged or --diff")
	}
	if err := req.validate(); err != nil {
		return nil, usage.Errorf("%w", err)
	}
	// Jobs for different parts of a repository each keep a summary of their own.
	var scope string
	if len(req.Only)+len(req.Exclude) > 0 {
		scope = fmt.Sprintf("%q %q", req.Only, req.Exclude)
	}
	client, err := forge.Open(forge.Target{Forge: to.Forge, URL: to.URL, Pull: to.Pull, Token: to.Token}, scope, c.Notify)
	if err != nil {
		return nil, err
	}
	p := &pullJob{client: client, dryRun: to.DryRun}
	if p.pull, p.failure = client.Pull(ctx); p.failure == nil {
		p.failure = p.aim(ctx, c.Git, &req)
	}
	if p.Job, err = newJob(ctx, c, req); err != nil {
		return nil, cmp.Or(p.unposted(p.failure), err)
	}
	p.whole = *p.Change
	p.whole.Files = slices.Clone(p.Change.Files)
	if p.failure == nil && p.Change.Head == p.pull.Head {
		p.Change.Description = strings.Replace(p.Change.Description, p.pull.Head, client.Name()+" at "+git.Short(p.pull.Head), 1)
		p.Change.Description = strings.Replace(p.Change.Description, cmp.Or(p.pull.Base, p.pull.BaseBranch), p.pull.BaseBranch, 1)
	}
	return p, nil
}

// aim points a request at the pull request's own commits, whatever is checked out: CI often has a trial merge.
func (p *pullJob) aim(ctx context.Context, repo *git.Repo, req *ContextRequest) error {
	has := func(id string) bool {
		_, err := repo.Resolve(ctx, id)
		return id != "" && err == nil
	}
	req.Intent = cmp.Or(req.Intent, strings.TrimSpace(p.pull.Title+"\n\n"+p.pull.Description))
	if req.Base == "" {
		if req.Base = p.pull.BaseBranch; has(p.pull.Base) {
			req.Base = p.pull.Base
		}
	}
	if req.Head == "" && !has(p.pull.Head) {
		return fmt.Errorf("its head is now %s, which this clone lacks; run: git fetch origin %s", git.Short(p.pull.Head), p.pull.Ref)
	}
	req.Head = cmp.Or(req.Head, p.pull.Head)
	return nil
}

func (p *pullJob) unposted(err error) error {
	if err == nil {
		return nil
	}
	return &PostError{fmt.Errorf("cannot post to %s: %w", p.client.Name(), err)}
}

// PostError says why a result, which is good in itself, is not on the pull request.
type PostError struct{ error }

func (e *PostError) Unwrap() error { return e.error }

// post always gives a posting. If that cannot be worked out, its open remarks are the report's and the earlier ones.
func (p *pullJob) post(ctx context.Context, report forge.Report, earlier []forge.Remark) (*forge.Posting, error) {
	var posting *forge.Posting
	err := p.failure
	if report.Change = &p.whole; err == nil {
		posting, err = p.client.Post(ctx, report, p.dryRun)
	}
	if posting == nil {
		posting = p.client.Unposted(p.pull, slices.Concat(convert.Filter(report.Remarks, func(r forge.Remark) bool { return r.Kind == "" }), earlier))
	}
	return posting, p.unposted(err)
}

// PostAlerts builds a pull request's dossier, and posts its alerts. If that fails, it returns both an error and the dossier.
func PostAlerts(ctx context.Context, c *project.Checkout, req ContextRequest, to PostRequest) (*Dossier, error) {
	p, err := newPullJob(ctx, c, req, to)
	if err != nil {
		return nil, err
	}
	defer p.Done()
	parts, warnings, err := p.Build(ctx, false)
	if err != nil {
		return nil, err
	}
	c.Notify(warnings...)
	d := p.newDossier(parts[0])
	d.Post, err = p.post(ctx, forge.Report{Remarks: convert.All(d.Alerts, alertRemark), Ignores: convert.All(d.Ignores, ignoreRemark)}, nil)
	return d, err
}

func alertRemark(a alerts.Alert) forge.Remark {
	return forge.Remark{Kind: a.Kind, Path: a.Path, Line: a.Line, EndLine: a.Line, Side: verify.New, Severity: a.Severity(), Message: a.Message, OnChange: true}
}

func ignoreRemark(i alerts.Ignore) forge.Remark {
	return forge.Remark{Path: i.Path, Line: i.Line, Message: i.Summary()}
}

// remarksOf leaves out the comments that were set aside.
func remarksOf(result *Review) []forge.Remark {
	remarks := convert.All(result.Alerts, alertRemark)
	for _, c := range result.Comments {
		if verify.IsSetAside(c.Status) {
			continue
		}
		r := forge.Remark{
			Path: c.Path, Line: c.Line, EndLine: c.EndLine, Side: c.Side, Severity: c.Severity, Message: c.Message,
			Missing: c.Missing, OnChange: c.OnChange, Replacement: c.Replacement,
		}
		if c.Rule != "" {
			r.Notes = append(r.Notes, "Rule: "+c.Rule)
		}
		for _, flag := range c.Flags {
			r.Notes = append(r.Notes, "Doubtful: "+flag)
		}
		remarks = append(remarks, r)
	}
	return remarks
}
