// Package review is the workflow from a change to its dossier.
package review

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/code/index"
	"github.com/dossier/dossier/internal/code/search"
	"github.com/dossier/dossier/internal/know/history"
	"github.com/dossier/dossier/internal/know/standards"
	"github.com/dossier/dossier/internal/review/evidence"
	"github.com/dossier/dossier/internal/review/pack"
	"github.com/dossier/dossier/internal/sys/cache"
	"github.com/dossier/dossier/internal/sys/config"
	"github.com/dossier/dossier/internal/sys/git"
	"github.com/dossier/dossier/internal/sys/snapshot"
)

// What holds where neither the caller nor the config says otherwise.
const (
	DefaultBudget        = 30000
	DefaultSimilar       = 5
	DefaultMinSimilarity = 0.5
)

// historyDepth is how many commits a dossier looks back.
const historyDepth = 5000

// Project is where a dossier's material is.
type Project struct {
	Git   *git.Repo // nil for a plain folder
	Cache *cache.Cache
	Index index.Options
}

// Request asks for a dossier. Unset settings come from the config, then the defaults.
type Request struct {
	evidence.Subject
	Files *snapshot.Snapshot // the subject as it stands
	Rules *snapshot.Snapshot // where the rules and config come from
	Base  string             // the commit where history starts; may be empty

	Budget        int
	Shares        map[pack.Section]int
	Similar       *int
	MinSimilarity *float64
	XML           bool
	Split         bool
}

// Result is one dossier, or with Request.Split as many as the change needs.
type Result struct {
	Parts    []Part
	Budget   int
	Warnings []string // about the config, rule files and embeddings
}

// Part is one dossier with the evidence behind it.
type Part struct {
	evidence.Subject
	Evidence *evidence.Evidence
	Packed   pack.Dossier
}

// Context gathers the evidence and packs it.
func Context(ctx context.Context, project Project, req Request) (*Result, error) {
	cfg, err := config.Load(req.Rules)
	if err != nil {
		return nil, err
	}
	options := req.packOptions(cfg)
	if options.Budget < pack.MinBudget {
		return nil, fmt.Errorf("the config's budget of %d is too small; give at least %d", options.Budget, pack.MinBudget)
	}
	sources, err := load(ctx, project, req, cfg)
	if err != nil {
		return nil, err
	}
	sources.SimilarLimit = *cmp.Or(req.Similar, cfg.Similar.Limit, new(DefaultSimilar))
	sources.MinSimilarity = *cmp.Or(req.MinSimilarity, cfg.Similar.MinSimilarity, new(DefaultMinSimilarity))
	if req.Change != nil {
		divideLongHunks(req.Change, options.Budget)
	}
	whole, err := evidence.Gather(ctx, req.Subject, sources)
	if err != nil {
		return nil, err
	}
	whole.Title, whole.Named = title(req.Subject), req.Change == nil

	result := &Result{Budget: options.Budget, Warnings: slices.Concat(cfg.Warnings, sources.Standards.Warnings(), sources.Search.Notes())}
	packed := pack.Pack(whole.Input, options)
	if req.Split && packed.DiffCut() {
		result.Parts, err = split(ctx, req.Subject, sources, whole, options)
		return result, err
	}
	result.Parts = []Part{{req.Subject, whole, packed}}
	return result, nil
}

func (r Request) packOptions(cfg *config.Config) pack.Options {
	shares := map[pack.Section]int{}
	for section, share := range map[pack.Section]*int{
		pack.StandardsSection: cfg.Budget.Docs, pack.SimilarSection: cfg.Budget.Similar,
		pack.StructureSection: cfg.Budget.AST, pack.MapSection: cfg.Budget.Map,
	} {
		if share != nil {
			shares[section] = *share
		}
	}
	maps.Copy(shares, r.Shares)
	return pack.Options{Budget: cmp.Or(r.Budget, *cmp.Or(cfg.Budget.Total, new(DefaultBudget))), XML: r.XML, Shares: shares}
}

// load reads the index, the history and the rules side by side.
func load(ctx context.Context, project Project, req Request, cfg *config.Config) (evidence.Sources, error) {
	sources := evidence.Sources{Config: cfg, Rules: req.Rules}
	project.Index.Exclude = cfg.Excludes
	var group errgroup.Group
	group.Go(func() (err error) {
		if sources.View, err = index.Open(ctx, project.Cache, req.Files, project.Index); err != nil {
			return err
		}
		sources.Search = search.Open(sources.View, project.Git)
		if req.Change != nil {
			sources.OldView, err = sources.View.At(ctx, req.Change.Old)
		}
		return err
	})
	group.Go(func() (err error) {
		sources.History, err = RecentHistory(ctx, project.Git, project.Cache, req.Base)
		return err
	})
	group.Go(func() (err error) {
		sources.Standards, err = standards.Discover(ctx, req.Rules, cfg, project.Cache)
		return err
	})
	err := group.Wait()
	return sources, err
}

// RecentHistory is the part of the history that a dossier reads.
func RecentHistory(ctx context.Context, repo *git.Repo, store *cache.Cache, base string) (*history.History, error) {
	return history.Load(ctx, repo, store, base, history.Options{MaxCommits: historyDepth})
}

func title(subject evidence.Subject) string {
	if subject.Change != nil {
		return subject.Change.Description
	}
	if len(subject.Named) > 3 {
		return text.Count(len(subject.Named), "named file")
	}
	var names []string
	for _, selection := range subject.Named {
		name := selection.Path
		if selection.Span.Len() > 0 {
			name += fmt.Sprintf(":%d-%d", selection.Span.Start, selection.Span.End)
		}
		names = append(names, name)
	}
	return strings.Join(names, ", ")
}
