package review

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/base/usage"
	"github.com/dossier/dossier/internal/project"
	"github.com/dossier/dossier/internal/review/impact"
	"github.com/dossier/dossier/internal/review/pack"
	"github.com/dossier/dossier/internal/review/task"
	"github.com/dossier/dossier/internal/sys/change"
	"github.com/dossier/dossier/internal/sys/config"
)

// What holds where neither the caller nor the config says otherwise.
const (
	DefaultBudget        = 30000
	DefaultSimilar       = 5
	DefaultMinSimilarity = 0.5
)

const longestIntent = 1 << 20 // bytes

// ContextRequest asks for a dossier. The zero value means the working tree
// against its merge base with the target branch or, if that is empty, the last
// commit. Unset settings come from the project's config, then from the defaults.
type ContextRequest struct {
	// Paths names files, folders or PATH:FROM-TO ranges as they stand, in place of a change.
	Paths []string
	// Task is work that is yet to be done, in any words, in place of a change. Paths then narrow it.
	Task string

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

	// Have names the files, rule files and PATH:FROM-TO ranges that the caller holds as they stand, and Seen has
	// items of earlier dossiers. Their lines are left out of all but the diff; those of Seen only if they are unchanged.
	Have []string
	Seen []pack.Item

	Budget int  // bounds the whole text
	NoDiff bool // leave the diff out, for a reader who has it
	// These replace a section's share of the budget; 0 turns the section off.
	DocsBudget, SimilarBudget, ASTBudget, MapBudget *int

	Similar       *int     // the most similar chunks to show; 5 by default
	MinSimilarity *float64 // from 0 to 1; 0.5 by default

	XML bool // render as XML, not Markdown
}

func (req ContextRequest) change() change.Request {
	return change.Request{
		Base: req.Base, Head: req.Head, Commit: req.Commit, Staged: req.Staged, Patch: req.Patch,
		Only: req.Only, Exclude: req.Exclude, RulesFrom: req.RulesFrom, Gate: req.Gate,
	}
}

func (req ContextRequest) namesChange() bool {
	return req.Base != "" || req.Head != "" || req.Commit != "" || req.Staged || req.Patch != nil
}

func (req ContextRequest) validate() error {
	switch {
	case req.Budget != 0 && req.Budget < pack.MinBudget:
		return fmt.Errorf("a budget of %d is too small; give at least %d", req.Budget, pack.MinBudget)
	case req.Similar != nil && *req.Similar < 0:
		return errors.New("--similar cannot be negative; 0 turns similar code off")
	case req.MinSimilarity != nil && !(*req.MinSimilarity >= 0 && *req.MinSimilarity <= 1):
		return errors.New("--min-similarity is out of range; give a number from 0 to 1")
	case len(req.Intent) > longestIntent:
		return errors.New("the description is over 1 MiB; give --intent a shorter one")
	case len(req.Task) > task.Longest:
		return fmt.Errorf("the task is over %s; keep its description and the telling part of any log", text.Size(task.Longest))
	case req.Task != "" && task.Read(req.Task).Text == "":
		return errors.New("the task is empty; say what is to be done")
	case req.Task != "" && (req.namesChange() || len(req.Only) > 0 || len(req.Exclude) > 0 || req.Intent != "" || req.Gate):
		return errors.New("a task has no change yet, so flags that choose, describe or gate one do not apply; to narrow it, name paths")
	case len(req.Paths) > 0 && (req.namesChange() || len(req.Only) > 0 || len(req.Exclude) > 0):
		return errors.New("paths name files as they stand, not a change; to narrow a change, use --only GLOB")
	case slices.ContainsFunc([]*int{req.DocsBudget, req.SimilarBudget, req.ASTBudget, req.MapBudget}, func(n *int) bool { return n != nil && *n < 0 }):
		return errors.New("a section's budget cannot be negative; 0 turns the section off")
	}
	return req.change().Validate()
}

// packOptions takes each setting from the request, else the config, else the defaults.
func (req ContextRequest) packOptions(cfg *config.Config) (pack.Options, error) {
	options := pack.Options{Budget: cmp.Or(req.Budget, *cmp.Or(cfg.Budget.Total, new(DefaultBudget))), XML: req.XML, Shares: map[pack.Section]int{}}
	for section, share := range map[pack.Section]*int{
		pack.StandardsSection: cmp.Or(req.DocsBudget, cfg.Budget.Docs), pack.SimilarSection: cmp.Or(req.SimilarBudget, cfg.Budget.Similar),
		pack.StructureSection: cmp.Or(req.ASTBudget, cfg.Budget.AST), pack.MapSection: cmp.Or(req.MapBudget, cfg.Budget.Map),
	} {
		if share != nil {
			options.Shares[section] = *share
		}
	}
	if _, fixed := options.Shares[pack.StructureSection]; !fixed && (len(req.Paths) == 0 || req.Task != "") {
		options.Floor = pack.DefaultFloor
		if req.Task != "" {
			options.Floor *= 0.8 // whoever does a task will open the code that is left out, where a reviewer may do without
		}
	}
	if req.NoDiff {
		options.Shares[pack.DiffSection] = 0
	}
	if options.Budget < pack.MinBudget {
		return options, fmt.Errorf("the config's budget of %d is too small; give at least %d", options.Budget, pack.MinBudget)
	}
	return options, nil
}

// Job is a request whose subject has been found. The caller ends it with Done.
type Job struct {
	*project.Project
	impact.Subject
	Request ContextRequest

	base string
}

// ChangeJob is the job for a change that has been worked out.
func ChangeJob(c *project.Checkout, changed *change.Change, req ContextRequest) *Job {
	return &Job{c.LoadChange(changed), impact.Subject{Change: changed, Intent: req.Intent}, req, changed.Base}
}

// newJob finds the change or the files that a request names.
func newJob(ctx context.Context, c *project.Checkout, req ContextRequest) (*Job, error) {
	req.Task, _ = text.Decode([]byte(req.Task))
	if err := req.validate(); err != nil {
		return nil, usage.Errorf("%w", err)
	}
	req.Intent, _ = text.Decode([]byte(req.Intent))
	if len(req.Paths) == 0 && req.Task == "" {
		wanted := req.change()
		var onlyErr, excludeErr error
		wanted.Only, onlyErr = globsFromRoot(c, req.Only)
		wanted.Exclude, excludeErr = globsFromRoot(c, req.Exclude)
		if err := cmp.Or(onlyErr, excludeErr); err != nil {
			return nil, usage.Errorf("%w", err)
		}
		changed, err := change.Resolve(ctx, c.Git, c.Root, wanted)
		if err != nil {
			return nil, err
		}
		return ChangeJob(c, changed, req), nil
	}
	p, err := c.Load(ctx)
	if err != nil {
		return nil, err
	}
	j := &Job{Project: p, Subject: impact.Subject{Intent: req.Intent}, Request: req}
	if j.base, err = p.Base(ctx); err != nil {
		return nil, err
	}
	if err := p.TakeRulesFrom(ctx, req.RulesFrom); err != nil {
		return nil, err
	}
	for _, name := range req.Paths {
		selections, err := p.SelectAll(name)
		if err != nil {
			return nil, err
		}
		j.Named = append(j.Named, selections...)
	}
	return j, nil
}

// globsFromRoot rewrites those that start at the current folder or at the file system's root, as a shell completes them.
func globsFromRoot(c *project.Checkout, globs []string) (rooted []string, err error) {
	for _, glob := range globs {
		glob = filepath.ToSlash(glob) // on Windows a backslash parts folders, and escapes nothing
		isLocal := glob == "." && c.Prefix != "" || glob == ".." || text.HasAnyPrefix(glob, "./", "../")
		// Any other glob that starts with a slash starts at the repository's root.
		if within, outside := c.FromRoot(glob); isLocal && outside != nil {
			return nil, outside
		} else if isLocal || filepath.IsAbs(glob) && outside == nil {
			glob = "./" + within
		}
		rooted = append(rooted, glob)
	}
	return rooted, nil
}
