package dossier

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/dossier/dossier/internal/base/secrets"
	"github.com/dossier/dossier/internal/know/standards"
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
	Skipped     []Skipped        `json:"skipped"`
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

// Standards finds the rules that the project wrote, in any tool's format.
func (r *Repo) Standards(ctx context.Context, req StandardsRequest) (*Standards, error) {
	if req.Explain && len(req.Paths) == 0 {
		return nil, usagef("--explain needs a path to judge the rules against")
	}
	files, err := r.worktree(ctx)
	if err != nil {
		return nil, err
	}
	paths, err := r.pathsOrNew(files, req.Paths)
	if err != nil {
		return nil, err
	}
	if files, err = r.rulesFrom(ctx, req.RulesFrom, files); err != nil {
		return nil, err
	}
	set, cfg, err := r.discoverStandards(ctx, files)
	if err != nil {
		return nil, err
	}
	if !cfg.Found {
		r.notify(`tip: run "dossier init" to create ` + config.Path + " for project-specific review context")
	}
	now := time.Now()
	result := newStandards(set, paths, req.Explain, now)
	if req.Save || req.Fresh {
		if err := r.saveStandards(ctx, result, now, req.Fresh); err != nil {
			return nil, fmt.Errorf("save the standards: %w", err)
		}
	}
	return result, nil
}

// pathsOrNew locates paths, and takes one that is not there as a file about to be written.
func (r *Repo) pathsOrNew(files *snapshot.Snapshot, names []string) ([]string, error) {
	paths := make([]string, len(names))
	for i, name := range names {
		var err error
		if paths[i], err = r.locate(files, name); err == nil {
			continue
		}
		if paths[i], err = r.fromRoot(name); err != nil {
			return nil, err
		}
		r.notify(fmt.Sprintf("%q is not among the project's files, so it is taken as a new one", paths[i]))
	}
	return paths, nil
}

func (r *Repo) discoverStandards(ctx context.Context, files *snapshot.Snapshot) (*standards.Set, *config.Config, error) {
	cfg, err := config.Load(files)
	if err != nil {
		return nil, nil, err
	}
	store, done, err := r.openCache()
	if err != nil {
		return nil, nil, err
	}
	defer done()
	set, err := standards.Discover(ctx, files, cfg, store)
	if err != nil {
		return nil, nil, err
	}
	r.notify(slices.Concat(cfg.Warnings, set.Warnings())...)
	return set, cfg, nil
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
		Schema: Schema, Text: standards.Document(sources, now), Skipped: newSkipped(set.Skipped()),
		Sources: mapAll(sources, func(s standards.Source) StandardSource {
			return StandardSource{s.Path, s.Priority, s.Reason, s.Text}
		}),
		Explanation: mapAll(verdicts, func(v standards.Verdict) RuleVerdict { return RuleVerdict(v) }),
	}
}

func (r *Repo) saveStandards(ctx context.Context, result *Standards, now time.Time, fresh bool) (err error) {
	branch := "main" // as Open Code Review has it, where there is no branch
	var tracked []git.IndexEntry
	if r.git != nil {
		branch = cmp.Or(r.git.Branch(ctx), "HEAD")
		if tracked, err = r.git.Index(ctx); err != nil {
			return err
		}
	}
	result.SavedTo = standards.SessionPath(r.root, branch, now)
	// A copy that came with the checkout could claim any sources.
	committed := slices.ContainsFunc(tracked, func(entry git.IndexEntry) bool { return entry.Path == result.SavedTo })
	result.Reused, err = standards.Save(r.root, result.SavedTo, result.Text, !fresh && !committed)
	return err
}
