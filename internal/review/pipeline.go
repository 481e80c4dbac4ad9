// Package review is the main job. A request for a change or for named files goes in, and a dossier
// comes out, made in one pass: impact, alerts, related, evidence, pack. A model can then review it.
package review

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/base/tokens"
	"github.com/dossier/dossier/internal/code/search"
	"github.com/dossier/dossier/internal/know/history"
	"github.com/dossier/dossier/internal/know/standards"
	"github.com/dossier/dossier/internal/project"
	"github.com/dossier/dossier/internal/review/alerts"
	"github.com/dossier/dossier/internal/review/evidence"
	"github.com/dossier/dossier/internal/review/impact"
	"github.com/dossier/dossier/internal/review/pack"
	"github.com/dossier/dossier/internal/review/related"
	"github.com/dossier/dossier/internal/review/task"
	"github.com/dossier/dossier/internal/review/verify"
	"github.com/dossier/dossier/internal/sys/config"
	"github.com/dossier/dossier/internal/sys/snapshot"
)

// Context builds the dossier for a change, or for named files.
func Context(ctx context.Context, c *project.Checkout, req ContextRequest) (*Dossier, error) {
	dossiers, err := dossiersFor(ctx, c, req, false)
	if err != nil {
		return nil, err
	}
	return dossiers.Parts[0], nil
}

// Split gives as many dossiers as it takes to show every hunk exactly once.
func Split(ctx context.Context, c *project.Checkout, req ContextRequest) (*Dossiers, error) {
	if err := req.checkDivisible(); err != nil {
		return nil, err
	}
	return dossiersFor(ctx, c, req, true)
}

func dossiersFor(ctx context.Context, c *project.Checkout, req ContextRequest, split bool) (*Dossiers, error) {
	tokens.Preload()
	j, err := newJob(ctx, c, req)
	if err != nil {
		return nil, err
	}
	defer j.Done()
	parts, warnings, err := j.Build(ctx, split)
	if err != nil {
		return nil, err
	}
	c.Notify(warnings...)
	return &Dossiers{project.Schema, convert.All(parts, j.newDossier)}, nil
}

// Part is one dossier, with what each stage gave.
type Part struct {
	impact.Subject
	Alerts  []alerts.Alert
	Ignores []alerts.Ignore
	Leads   related.Leads
	Task    *task.Found // nil unless it is for one
	Related related.Files
	Offers  *evidence.Offers
	Packed  pack.Dossier
	Limit   int // the budget

	unchecked []string // what the alerts do not cover
}

// Build gives one dossier or, if it may split, as many as the change needs.
// The warnings are about the config, rule files and embeddings.
func (j *Job) Build(ctx context.Context, split bool) (parts []Part, warnings []string, err error) {
	pl, err := j.start(ctx)
	if err != nil {
		return nil, nil, err
	}
	if j.Request.Task != "" {
		part, err := pl.forTask(ctx, task.Read(j.Request.Task), j.Named)
		return []Part{part}, pl.warnings(), err
	}
	whole, err := pl.gather(ctx, j.Subject, split)
	if err != nil {
		return nil, nil, err
	}
	if warnings = pl.warnings(); j.Request.Gate && j.Change != nil { // often nobody reads more of a gate than its exit code and stderr
		warnings = slices.Concat(warnings, j.Change.Notes, whole.unchecked)
	}
	if !split {
		whole.pack(title(j.Subject), pl.options)
	} else if !whole.packIfItFits(pl.options) {
		plan := pl.divide(whole)
		parts, err = pl.split(ctx, plan, 0, len(plan.groups))
		return parts, warnings, err
	}
	return []Part{whole}, warnings, nil
}

// start loads the pipeline, and makes the subject ready for it.
func (j *Job) start(ctx context.Context) (*pipeline, error) {
	pl, err := j.newPipeline(ctx)
	if err != nil {
		return nil, err
	}
	divideLongHunks(j.Change, j.ChangedFiles(), pl.options.Budget)
	return pl, nil
}

// A pipeline has all that the stages read, already loaded.
type pipeline struct {
	now, old  *impact.Side
	search    *search.Searcher
	rules     *snapshot.Snapshot
	config    *config.Config
	standards *standards.Set
	history   *history.History
	held      held

	options         pack.Options
	mostSimilar     int
	leastSimilarity float64
}

// newPipeline reads the index, the history and the rules side by side.
func (j *Job) newPipeline(ctx context.Context) (*pipeline, error) {
	cfg, err := j.Config()
	if err != nil {
		return nil, err
	}
	options, err := j.Request.packOptions(cfg)
	if err != nil {
		return nil, err
	}
	pl := &pipeline{
		rules: j.Rules, config: cfg, options: options,
		mostSimilar:     *cmp.Or(j.Request.Similar, cfg.Similar.Limit, new(DefaultSimilar)),
		leastSimilarity: *cmp.Or(j.Request.MinSimilarity, cfg.Similar.MinSimilarity, new(DefaultMinSimilarity)),
	}
	if pl.held, err = j.held(); err != nil {
		return nil, err
	}
	var group errgroup.Group
	group.Go(func() error {
		view, err := j.View(ctx)
		if err != nil {
			return err
		}
		if pl.now, pl.search = impact.NewSide(view), search.Open(view, j.Git); j.Change != nil {
			view, err = view.At(ctx, j.Change.Old)
			pl.old = impact.NewSide(view)
		}
		return err
	})
	group.Go(func() (err error) {
		pl.history, err = j.RecentHistory(ctx)
		return err
	})
	group.Go(func() (err error) {
		pl.standards, err = j.Standards(ctx)
		return err
	})
	group.Go(func() error {
		store, err := j.Cache()
		if err == nil {
			verify.Remember(store, j.Files)
		}
		return err
	})
	return pl, group.Wait()
}

func (pl *pipeline) warnings() []string {
	return slices.Concat(pl.config.Warnings, pl.standards.Warnings(), pl.search.Notes())
}

// gather runs every stage but the last. Of a change that may be split and surely will be, it offers only the hunks.
func (pl *pipeline) gather(ctx context.Context, subject impact.Subject, maySplit bool) (Part, error) {
	changed := impact.Of(subject, pl.now, pl.old)
	similar := related.StartSimilar(ctx, changed, pl.search, pl.mostSimilar, pl.leastSimilarity)
	origins := evidence.StartOrigins(ctx, changed, pl.history)

	checked := &alerts.Input{Impact: changed, Config: pl.config, Standards: pl.standards, History: pl.history}
	found := alerts.Find(ctx, checked)

	leads := related.Find(&related.Input{Impact: changed, Alerts: found.Alerts, Similar: similar, History: pl.history, Search: pl.search})
	matches, err := similar()
	if err := cmp.Or(ctx.Err(), err); err != nil {
		return Part{}, err
	}
	ranking := leads.Rank(related.Weights, related.Most)
	if len(ranking) > 0 {
		checked.BestRelated, checked.BestRelatedScore = ranking[0].Path, ranking[0].Score
		found.AddAfterRanking(ctx, checked)
	}

	part := Part{Subject: subject, Alerts: found.Grouped(), Ignores: found.Ignores, Leads: leads, Related: ranking, unchecked: found.Notes}
	if maySplit {
		if part.Offers = evidence.Hunks(changed); pack.Overflows(part.Offers.Candidates, pl.options.Budget) {
			origins() // nothing may outlast the call
			return part, nil
		}
	}
	in := pl.evidenceInput(changed, ranking)
	in.Alerted, in.Similar, in.Origins = found.Quotes, matches, origins
	offers, err := evidence.Gather(ctx, in)
	pl.held.dropFrom(offers)
	if offers.Coverage = slices.Concat(found.Notes, offers.Coverage); subject.Change != nil {
		offers.Coverage = slices.Concat(subject.Change.Notes, offers.Coverage)
	}
	part.Offers = offers
	return part, err
}

func (pl *pipeline) evidenceInput(of *impact.Impact, ranking related.Files) *evidence.Input {
	return &evidence.Input{
		Impact: of, Related: ranking, SearchNotes: pl.search.Notes(),
		Floor: pl.options.Floor, FullMap: pl.options.Shares[pack.MapSection] > 0, AllRules: pl.options.Shares[pack.StandardsSection] > 0,
		Rules: pl.rules, Config: pl.config, Standards: pl.standards, History: pl.history,
	}
}

func (p *Part) pack(title string, options pack.Options) {
	p.Offers.Title, p.Offers.Named, p.Offers.Task = title, p.Change == nil && p.Task == nil, p.Task != nil
	p.Offers.Alerts = convert.All(p.Alerts, func(a alerts.Alert) pack.Alert {
		return pack.Alert{Kind: a.Kind, Path: a.Path, Line: a.Line, Message: a.Message}
	})
	p.Offers.Ignores = convert.All(p.Ignores, func(i alerts.Ignore) pack.Alert {
		return pack.Alert{Kind: i.Kind, Path: i.Path, Line: i.Line, Message: i.Summary()}
	})
	p.Packed, p.Limit = pack.Pack(p.Offers.Input, options), options.Budget
}

func title(subject impact.Subject) string {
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
