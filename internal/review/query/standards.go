package query

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/base/secrets"
	"github.com/dossier/dossier/internal/base/usage"
	"github.com/dossier/dossier/internal/know/standards"
	"github.com/dossier/dossier/internal/project"
	"github.com/dossier/dossier/internal/sys/config"
	"github.com/dossier/dossier/internal/sys/git"
	"github.com/dossier/dossier/internal/sys/snapshot"
)

// StandardsRequest asks for a project's rules. The zero value means all of them, from the working tree.
type StandardsRequest struct {
	Paths     []string // only what applies to these files or folders, which need not exist yet
	RulesFrom string   // a revision, in place of the working tree
	Explain   bool     // also judge every rule file against Paths

	// Save writes the document where the reviewers of this branch share it. A
	// file made from the same sources is kept, unless Fresh is set.
	Save, Fresh bool
}

// Standards is a project's rules, merged and attributed.
type Standards struct {
	Schema int `json:"schema"`
	// Text is the sources as one Markdown document.
	Text string `json:"-"`

	Sources     []StandardSource `json:"sources"` // by priority
	Explanation []RuleVerdict    `json:"explanation"`
	Skipped     []snapshot.Skip  `json:"skipped"`
	SavedTo     string           `json:"saved_to,omitempty"`
	Reused      bool             `json:"reused,omitempty"` // the saved file was up to date
}

// StandardSource is a whole rule file or document, or one value of a config file.
type StandardSource struct {
	Path     string `json:"path"`
	Priority int    `json:"priority"` // 1 config, 2 OpenSpec, 3 rule files, 4 additional documents
	Reason   string `json:"reason"`
	Text     string `json:"text"` // with secrets masked
}

// RuleVerdict is why a rule file does or does not apply.
type RuleVerdict struct {
	Path    string `json:"path"`
	Applies bool   `json:"applies"`
	Reason  string `json:"reason"`
}

// FindStandards finds the rules that the project wrote, in any tool's format.
func FindStandards(ctx context.Context, c *project.Checkout, req StandardsRequest) (*Standards, error) {
	if req.Explain && len(req.Paths) == 0 {
		return nil, usage.Errorf("--explain needs a path to judge the rules against")
	}
	p, err := c.Load(ctx)
	if err != nil {
		return nil, err
	}
	defer p.Done()
	paths, err := pathsOrNew(p, req.Paths)
	if err != nil {
		return nil, err
	}
	if err := p.TakeRulesFrom(ctx, req.RulesFrom); err != nil {
		return nil, err
	}
	set, err := p.Standards(ctx)
	if err != nil {
		return nil, err
	}
	p.Warn(ctx)
	if cfg, _ := p.Config(); !cfg.Found { // the rules were found by it, so it has loaded
		p.Notify(`tip: run "dossier init" to create ` + config.Path + " for project-specific review context")
	}
	now := time.Now()
	result := newStandards(set, paths, req.Explain, now)
	if req.Save || req.Fresh {
		if err := saveStandards(ctx, p, result, now, req.Fresh); err != nil {
			return nil, fmt.Errorf("save the standards: %w", err)
		}
	}
	return result, nil
}

// pathsOrNew locates paths, and takes one that is not there as a file about to be written.
func pathsOrNew(p *project.Project, names []string) ([]string, error) {
	paths := make([]string, len(names))
	for i, name := range names {
		var err error
		if paths[i], err = p.Locate(name); err == nil {
			continue
		}
		if paths[i], err = p.FromRoot(name); err != nil {
			return nil, err
		}
		p.Notify(fmt.Sprintf("%q is not among the project's files, so it is taken as a new one", paths[i]))
	}
	return paths, nil
}

func newStandards(set *standards.Set, paths []string, explain bool, now time.Time) *Standards {
	var sources []standards.Source
	if len(paths) == 0 {
		sources = set.All()
	} else {
		sources = set.For(paths)
	}
	snapshot.InParallel(len(sources), func(i int) { sources[i].Text = secrets.Mask(sources[i].Path, sources[i].Text) })
	var verdicts []standards.Verdict
	if explain {
		verdicts = set.Explain(paths)
	}
	return &Standards{
		Schema: project.Schema, Text: standards.Document(sources, now), Skipped: convert.OrEmpty(set.Skipped()),
		Sources: convert.All(sources, func(s standards.Source) StandardSource {
			return StandardSource{s.Path, s.Priority, s.Reason, s.Text}
		}),
		Explanation: convert.All(verdicts, func(v standards.Verdict) RuleVerdict { return RuleVerdict(v) }),
	}
}

func saveStandards(ctx context.Context, p *project.Project, result *Standards, now time.Time, fresh bool) (err error) {
	branch := "main" // as Open Code Review has it, where there is no branch
	var tracked []git.IndexEntry
	if p.Git != nil {
		branch = cmp.Or(p.Git.Branch(ctx), "HEAD")
		if tracked, err = p.Git.Index(ctx); err != nil {
			return err
		}
	}
	result.SavedTo = standards.SessionPath(p.Root, branch, now)
	// A copy that came with the checkout could claim any sources.
	committed := slices.ContainsFunc(tracked, func(entry git.IndexEntry) bool { return entry.Path == result.SavedTo })
	result.Reused, err = standards.Save(p.Root, result.SavedTo, result.Text, !fresh && !committed)
	return err
}
