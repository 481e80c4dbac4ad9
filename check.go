package dossier

import (
	"context"
	"slices"

	"github.com/dossier/dossier/internal/base/secrets"
	"github.com/dossier/dossier/internal/harvest/check"
	"github.com/dossier/dossier/internal/know/standards"
	"github.com/dossier/dossier/internal/review"
	"github.com/dossier/dossier/internal/sys/config"
)

// CheckRequest says which knowledge and rule files to check. The zero value means all.
type CheckRequest struct {
	Paths []string // files or folders
}

// CheckReport is what knowledge and rule files say that the code does not bear out.
type CheckReport struct {
	Schema   int            `json:"schema"`
	Problems []CheckProblem `json:"problems"` // by path and line
	Errors   int            `json:"errors"`
	Warnings int            `json:"warnings"`
	Checked  []string       `json:"checked"`
	Skipped  []Skipped      `json:"skipped"`
}

// CheckProblem is one thing to mend.
type CheckProblem struct {
	Severity string `json:"severity"` // "error" or "warning"
	// Kind is missing_path, missing_symbol, broken_link, empty_glob, not_in_navigation or oversize.
	Kind        string `json:"kind"`
	Path        string `json:"path"`
	Line        int    `json:"line"`
	Subject     string `json:"subject"`     // the path, name or glob, as written
	Replacement string `json:"replacement"` // what it is called now, if that is known
	Message     string `json:"message"`
}

// Check holds the knowledge folder and the rule files against the working tree.
func (r *Repo) Check(ctx context.Context, req CheckRequest) (*CheckReport, error) {
	view, done, err := r.view(ctx)
	if err != nil {
		return nil, err
	}
	defer done()
	project := check.Project{Root: r.root, Git: r.git, View: view, Only: slices.Clone(req.Paths)}
	for i, name := range req.Paths {
		if project.Only[i], err = r.locate(view.Snapshot(), name); err != nil {
			return nil, err
		}
	}
	if project.Config, err = config.Load(view.Snapshot()); err != nil {
		return nil, err
	}
	if project.Rules, err = standards.Discover(ctx, view.Snapshot(), project.Config, view.Cache()); err != nil {
		return nil, err
	}
	r.notify(project.Rules.Warnings()...)
	if project.Head, err = r.head(ctx); err != nil {
		return nil, err
	}
	if project.History, err = review.RecentHistory(ctx, r.git, view.Cache(), project.Head); err != nil {
		return nil, err
	}
	if project.History.Shallow {
		r.notify(`the clone is shallow, so older renames and removals are not known; "git fetch --unshallow" brings them`)
	}
	found, err := check.Run(ctx, project)
	if err != nil {
		return nil, err
	}
	report := &CheckReport{Schema: Schema, Checked: orEmpty(found.Checked), Skipped: newSkipped(found.Skipped)}
	report.Problems = mapAll(found.Problems, func(p check.Problem) CheckProblem {
		if p.Severity == check.Error {
			report.Errors++
		}
		p.Subject, p.Message = secrets.Mask(p.Path, p.Subject), secrets.Mask(p.Path, p.Message)
		return CheckProblem(p)
	})
	report.Warnings = len(report.Problems) - report.Errors
	return report, nil
}
