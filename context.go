package dossier

import (
	"context"
	"fmt"

	"github.com/dossier/dossier/internal/base/classify"
	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/base/tokens"
	"github.com/dossier/dossier/internal/review"
	"github.com/dossier/dossier/internal/review/evidence"
	"github.com/dossier/dossier/internal/review/pack"
	"github.com/dossier/dossier/internal/review/verify"
	"github.com/dossier/dossier/internal/sys/change"
	"github.com/dossier/dossier/internal/sys/snapshot"
)

// Budgets, in o200k_base tokens.
const (
	DefaultBudget = review.DefaultBudget
	MinBudget     = pack.MinBudget
)

const longestIntent = 1 << 20 // bytes

// ContextRequest asks for a dossier. The zero value means the working tree
// against its merge base with the target branch or, if that is empty, the last
// commit. Unset settings come from the project's config, then from the defaults.
type ContextRequest struct {
	// Paths names files, folders or PATH:FROM-TO ranges as they stand, in place of a change.
	Paths []string

	Base    string   // the target branch or commit
	Head    string   // a revision in place of the working tree
	Commit  string   // one commit, against its first parent
	Staged  bool     // what is staged
	Patch   []byte   // a unified diff, applied in memory unless it is applied already
	Only    []string // globs that changed paths must match
	Exclude []string // globs that they must not match

	// RulesFrom is the revision whose rules and config apply, in place of the target's tip.
	RulesFrom string
	// Gate says that the alerts decide something: an empty change stays empty,
	// and uncommitted edits to rules and config do not count.
	Gate bool
	// Intent describes the change, in place of its commit messages.
	Intent string

	Budget int  // bounds the whole text
	NoDiff bool // leave the diff out, for a reader who has it
	// These replace a section's share of the budget; 0 turns the section off.
	DocsBudget, SimilarBudget, ASTBudget, MapBudget *int

	Similar       *int     // the most similar chunks to show; 5 by default
	MinSimilarity *float64 // from 0 to 1; 0.5 by default

	XML bool // render as XML, not Markdown
}

// Context builds the dossier for a change, or for named files.
func (r *Repo) Context(ctx context.Context, req ContextRequest) (*Dossier, error) {
	dossiers, err := r.context(ctx, req, false)
	if err != nil {
		return nil, err
	}
	return dossiers.Parts[0], nil
}

// Split is [Repo.Context] for a change that may be too large for one budget.
// It gives as many dossiers as it takes to show every hunk exactly once, with
// related files together.
func (r *Repo) Split(ctx context.Context, req ContextRequest) (*Dossiers, error) {
	if len(req.Paths) > 0 || req.NoDiff {
		return nil, usagef("--split divides a diff; drop it, or drop the paths and --no-diff")
	}
	return r.context(ctx, req, true)
}

func (r *Repo) context(ctx context.Context, req ContextRequest, split bool) (*Dossiers, error) {
	job, err := req.settings()
	if err != nil {
		return nil, err
	}
	job.Split = split
	tokens.Preload()
	if len(req.Paths) > 0 {
		err = r.aboutFiles(ctx, req, &job)
	} else {
		err = r.aboutChange(ctx, req, &job)
	}
	if err != nil {
		return nil, err
	}
	store, done, err := r.openCache()
	if err != nil {
		return nil, err
	}
	defer done()
	verify.Remember(store, job.Files)
	result, err := review.Context(ctx, r.project(store), job)
	if err != nil {
		return nil, err
	}
	r.notify(result.Warnings...)
	return &Dossiers{Schema: Schema, Parts: mapAll(result.Parts, func(part review.Part) *Dossier {
		return newDossier(job, result.Budget, part)
	})}, nil
}

func (req ContextRequest) change() change.Request {
	return change.Request{
		Base: req.Base, Head: req.Head, Commit: req.Commit, Staged: req.Staged, Patch: req.Patch,
		Only: req.Only, Exclude: req.Exclude, RulesFrom: req.RulesFrom, Gate: req.Gate,
	}
}

// settings checks the request and gives all of it that needs no repository.
func (req ContextRequest) settings() (review.Request, error) {
	job := review.Request{
		Budget: req.Budget, Similar: req.Similar, MinSimilarity: req.MinSimilarity, XML: req.XML,
		Shares: map[pack.Section]int{},
	}
	job.Intent, _ = text.Decode([]byte(req.Intent))
	namesChange := req.Base != "" || req.Head != "" || req.Commit != "" || req.Staged || req.Patch != nil ||
		len(req.Only) > 0 || len(req.Exclude) > 0
	switch {
	case req.Budget != 0 && req.Budget < MinBudget:
		return job, usagef("a budget of %d is too small; give at least %d", req.Budget, MinBudget)
	case req.Similar != nil && *req.Similar < 0:
		return job, usagef("--similar cannot be negative; 0 turns similar code off")
	case req.MinSimilarity != nil && !(*req.MinSimilarity >= 0 && *req.MinSimilarity <= 1):
		return job, usagef("--min-similarity is out of range; give a number from 0 to 1")
	case len(req.Intent) > longestIntent:
		return job, usagef("the description is over 1 MiB; give --intent a shorter one")
	case len(req.Paths) > 0 && namesChange:
		return job, usagef("paths name files as they stand, not a change; to narrow a change, use --only GLOB")
	}
	for section, share := range map[pack.Section]*int{
		pack.StandardsSection: req.DocsBudget, pack.SimilarSection: req.SimilarBudget,
		pack.StructureSection: req.ASTBudget, pack.MapSection: req.MapBudget,
	} {
		if share != nil {
			if job.Shares[section] = *share; *share < 0 {
				return job, usagef("a section's budget cannot be negative; 0 turns the section off")
			}
		}
	}
	if req.NoDiff {
		job.Shares[pack.DiffSection] = 0
	}
	if err := req.change().Validate(); err != nil {
		return job, usageError{err}
	}
	return job, nil
}

func (r *Repo) aboutChange(ctx context.Context, req ContextRequest, job *review.Request) (err error) {
	if job.Change, err = change.Resolve(ctx, r.git, r.root, req.change()); err != nil {
		return err
	}
	job.Files, job.Rules, job.Base = job.Change.New, job.Change.Rules, job.Change.Base
	return nil
}

func (r *Repo) aboutFiles(ctx context.Context, req ContextRequest, job *review.Request) (err error) {
	if job.Files, err = r.worktree(ctx); err != nil {
		return err
	}
	if job.Base, err = r.head(ctx); err != nil {
		return err
	}
	if job.Rules, err = r.rulesFrom(ctx, req.RulesFrom, job.Files); err != nil {
		return err
	}
	for _, name := range req.Paths {
		selections, err := r.selections(job.Files, name)
		if err != nil {
			return err
		}
		job.Named = append(job.Named, selections...)
	}
	return nil
}

// rulesFrom gives the files of rev, or without one those that the caller has.
func (r *Repo) rulesFrom(ctx context.Context, rev string, otherwise *snapshot.Snapshot) (*snapshot.Snapshot, error) {
	switch {
	case rev == "":
		return otherwise, nil
	case r.git == nil:
		return nil, fmt.Errorf("%s is not in a git repository, so it has no revision %q; drop --rules-from", r.root, rev)
	}
	return snapshot.Commit(ctx, r.git, rev)
}

// selections expands one named file, range or folder.
func (r *Repo) selections(files *snapshot.Snapshot, name string) ([]evidence.Selection, error) {
	if located, err := r.locate(files, name); err == nil && len(files.Under(located)) > 0 {
		var selections []evidence.Selection
		for _, file := range files.Under(located) {
			if file.Mode.IsFile() && !classify.Vendored(file.Path) && !classify.Lockfile(file.Path) {
				selections = append(selections, evidence.Selection{Path: file.Path})
			}
		}
		if len(selections) == 0 {
			return nil, fmt.Errorf("%q holds no file of the project's own; name another folder", name)
		}
		return selections, nil
	}
	selection, err := r.selection(files, name)
	return []evidence.Selection{selection}, err
}

// selection reads PATH or PATH:FROM-TO.
func (r *Repo) selection(files *snapshot.Snapshot, name string) (evidence.Selection, error) {
	if located, _, err := r.locateText(files, name); err == nil { // a file's name may end in :12
		return evidence.Selection{Path: located}, nil
	}
	name, span, err := cutLines(name)
	if err != nil {
		return evidence.Selection{}, err
	}
	located, content, err := r.locateText(files, name)
	if err != nil {
		return evidence.Selection{}, err
	}
	lines := len(text.Lines(content))
	if span.Start > lines {
		return evidence.Selection{}, fmt.Errorf("%q has only %s; give a range within it", name, text.Count(lines, "line"))
	}
	span.End = min(span.End, lines)
	return evidence.Selection{Path: located, Span: span}, nil
}
