package harvest

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/dossier/dossier/internal/base/classify"
	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/base/usage"
	"github.com/dossier/dossier/internal/harvest/journal"
	"github.com/dossier/dossier/internal/know/knowledge"
	"github.com/dossier/dossier/internal/project"
	"github.com/dossier/dossier/internal/sys/config"
	"github.com/dossier/dossier/internal/sys/llm"
	"github.com/dossier/dossier/internal/sys/safefile"
	"github.com/dossier/dossier/internal/sys/snapshot"
)

// MakePlan finds agents' summary files and says what knowledge they hold. It changes nothing.
func MakePlan(ctx context.Context, c *project.Checkout, req Request) (*Plan, error) {
	w, plan, err := load(ctx, c, req, true)
	if err != nil {
		return nil, err
	}
	plan.Schema, plan.Text, plan.Interrupted = project.Schema, plan.describe(w.Now), w.Interrupted()
	plan.Todos, plan.Skipped = convert.OrEmpty(plan.Todos), convert.OrEmpty(plan.Skipped)
	plan.Files = convert.All(plan.Files, func(f File) File {
		f.Reasons, f.LinkedFrom = convert.OrEmpty(f.Reasons), convert.OrEmpty(f.LinkedFrom)
		return f
	})
	plan.Items = convert.All(plan.Items, func(item Item) Item {
		item.About, item.Notes = convert.OrEmpty(item.About), convert.OrEmpty(item.Notes)
		return item
	})
	return plan, nil
}

// Preview says what [Apply] would do. It changes nothing.
func Preview(ctx context.Context, c *project.Checkout, req Request, choice Choice) (*Report, error) {
	run, err := loadAndStage(ctx, c, req, choice)
	if err != nil {
		return nil, err
	}
	return run.report(false), nil
}

// Apply writes the approved items and cleans up their files, all or none. It waits for any other run.
func Apply(ctx context.Context, c *project.Checkout, req Request, choice Choice) (*Report, error) {
	j, err := openJournal(ctx, c)
	if err != nil {
		return nil, err
	}
	defer j.Close()
	if reversal, err := j.Recover(); err != nil {
		return nil, err
	} else if reversal != nil {
		c.Notify("rolled back a harvest that was interrupted")
		c.Notify(convert.All(reversal.Left, func(name string) string { return name + " was edited since, and is left as it is" })...)
	}
	run, err := loadAndStage(ctx, c, req, choice)
	if err == nil && len(run.Edits) > 0 {
		err = j.Apply(ctx, run.Edits, time.Now())
	}
	if err != nil {
		return nil, err
	}
	return run.report(true), nil
}

// UndoLast restores every file that the last run changed. It refuses to overwrite a later edit.
func UndoLast(ctx context.Context, c *project.Checkout) (*Undo, error) {
	if _, err := os.Lstat(journal.At(c.Root, c.CommonDir()).Store); err != nil {
		return nil, journal.ErrNothingToUndo
	}
	j, err := openJournal(ctx, c)
	if err != nil {
		return nil, err
	}
	defer j.Close()
	back, err := j.Undo()
	if err != nil {
		return nil, err
	}
	back.Schema, back.Restored, back.Removed, back.Left = project.Schema, convert.OrEmpty(back.Restored), convert.OrEmpty(back.Removed), convert.OrEmpty(back.Left)
	return back, nil
}

func openJournal(ctx context.Context, c *project.Checkout) (*journal.Journal, error) {
	j, err := journal.Open(ctx, journal.At(c.Root, c.CommonDir()), func() { c.Notify("waiting for another harvest to finish") })
	if err == nil && c.Git == nil {
		// The folder may yet become a repository, and the copies are not masked.
		if err = safefile.EnsureLines(j.Store, ".gitignore", "*"); err != nil {
			j.Close()
		}
	}
	return j, err
}

func loadAndStage(ctx context.Context, c *project.Checkout, req Request, choice Choice) (*staged, error) {
	w, plan, err := load(ctx, c, req, req.Plan == nil)
	if err != nil {
		return nil, err
	}
	if c.Git == nil {
		return stage(w, plan, choice)
	}
	head, err := c.Git.Head(ctx)
	if err == nil && head != "" {
		w.Committed, err = snapshot.CommitByID(ctx, c.Git, head)
	}
	if err != nil {
		return nil, err
	}
	isIgnored := func(path string) bool {
		ignored, _ := c.Git.Ignored(ctx, []string{path}) // only advice and an extra .gitignore hang on it
		return len(ignored) > 0
	}
	w.ShowsArchive = !isIgnored(ArchiveFolder + "/day/file.md")
	run, err := stage(w, plan, choice)
	if err == nil && len(run.Entries) > 0 && isIgnored(run.Entries[0].Path) {
		run.Notes = append(run.Notes, "git ignores "+w.Knowledge+", so no review will see it; stop ignoring it, or set knowledge in "+config.Path)
	}
	return run, err
}

// load passes on the config's warnings if asked, so that a dialogue shows them once.
func load(ctx context.Context, c *project.Checkout, req Request, warn bool) (w workspace, plan *Plan, err error) {
	p, err := c.Load(ctx)
	if err != nil {
		return w, nil, err
	}
	defer p.Done()
	rules, err := p.Standards(ctx)
	if err != nil {
		return w, nil, err
	}
	cfg, _ := p.Config() // the rules were found by it
	if warn {
		p.Notify(cfg.Warnings...)
	}
	w = workspace{Place: journal.At(c.Root, c.CommonDir()), Files: p.Files, Knowledge: cfg.Knowledge, Governs: rules.Governs, Excludes: cfg.Excludes, Now: time.Now()}
	if req.Plan != nil {
		plan, err = req.savedPlan()
		return w, plan, err
	}
	scan, err := scanSummaries(ctx, c, w, req)
	if err != nil {
		return w, nil, err
	}
	var model *llm.Client
	if req.LLM != nil {
		if model, err = project.Model(*req.LLM); err != nil {
			return w, nil, err
		} else if err = scan.Refine(ctx, model); err != nil {
			return w, nil, fmt.Errorf("%w; or harvest without a model", err)
		}
	}
	if scan.Empty() {
		return w, &Plan{Skipped: scan.skipped}, nil
	}
	t, err := loadTruth(ctx, p, w)
	if err != nil {
		return w, nil, err
	}
	plan, err = analyse(ctx, scan, t, model)
	return w, plan, err
}

func loadTruth(ctx context.Context, p *project.Project, w workspace) (t *truth, err error) {
	t = &truth{repo: p.Git}
	if t.view, err = p.ViewWithout(ctx, func(name string) bool { return w.Excludes(name) || classify.Prose(name) }); err != nil {
		return nil, err
	}
	if t.history, err = p.RecentHistory(ctx); err != nil {
		return nil, err
	}
	head, _ := p.Base(ctx) // history was read from it
	if head != "" {
		if t.log, err = p.Git.Log(ctx, []string{head}, max(1, t.history.Commits)); err != nil {
			return nil, err
		}
	}
	t.code = knowledge.NewCode(t.view)
	t.past, err = knowledge.LoadPast(ctx, t.code, p.Git, t.history, head)
	return t, err
}

func scanSummaries(ctx context.Context, c *project.Checkout, w workspace, req Request) (*Scan, error) {
	paths := make([]string, len(req.Paths))
	for i, name := range req.Paths {
		var err error
		if paths[i], err = c.FromRoot(name); err != nil {
			return nil, err
		}
		// A path from the root works in any folder, since that is how results spell paths.
		if _, err := os.Lstat(filepath.Join(c.Root, paths[i])); err != nil && filepath.IsLocal(name) {
			paths[i] = filepath.ToSlash(filepath.Clean(name))
		}
	}
	return Find(ctx, w, paths)
}

func (req Request) savedPlan() (*Plan, error) {
	switch {
	case len(req.Paths) > 0 || req.LLM != nil:
		return nil, usage.Errorf("a saved plan has its files and kinds already; give no paths and no model with it")
	case req.Plan.Schema > project.Schema:
		return nil, errors.New("a later release made this plan; upgrade dossier, or make a new plan")
	case req.Plan.Schema < 1 || req.Plan.Files == nil:
		return nil, errors.New(`that is no plan; make one with "dossier harvest --dry-run --plan FILE"`)
	}
	return &Plan{
		Files: slices.Clone(req.Plan.Files), Todos: slices.Clone(req.Plan.Todos),
		Items: convert.All(req.Plan.Items, func(item Item) Item {
			item.About, item.ID = slices.Clone(item.About), strings.ToUpper(item.ID)
			return item
		}),
	}, nil
}

func (s *staged) report(applied bool) *Report {
	return &Report{
		Schema: project.Schema, Text: s.describe(applied), Applied: applied, BytesFreed: s.BytesFreed,
		Navigation: convert.OrEmpty(s.Navigation), Notes: convert.OrEmpty(s.Notes), Todos: convert.OrEmpty(s.Todos), Sources: convert.OrEmpty(s.Sources),
		Queued: convert.OrEmpty(s.Queued),
		Entries: convert.All(s.Entries, func(e Entry) Entry {
			e.Preview = e.describe()
			return e
		}),
	}
}
