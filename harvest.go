package dossier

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
	"github.com/dossier/dossier/internal/code/index"
	"github.com/dossier/dossier/internal/harvest"
	"github.com/dossier/dossier/internal/harvest/journal"
	"github.com/dossier/dossier/internal/know/standards"
	"github.com/dossier/dossier/internal/sys/config"
	"github.com/dossier/dossier/internal/sys/safefile"
	"github.com/dossier/dossier/internal/sys/snapshot"
)

// PlanHarvest finds agents' summary files and says what knowledge they hold. It changes nothing.
func (r *Repo) PlanHarvest(ctx context.Context, req HarvestRequest) (*HarvestPlan, error) {
	project, plan, err := r.planHarvest(ctx, req, true)
	if err != nil {
		return nil, err
	}
	return &HarvestPlan{
		Schema: Schema, Text: plan.Describe(project.Now), Interrupted: project.Interrupted(), Skipped: newSkipped(plan.Skipped),
		Files: mapAll(plan.Files, func(f harvest.File) HarvestFile {
			f.Reasons, f.LinkedFrom = orEmpty(f.Reasons), orEmpty(f.LinkedFrom)
			return HarvestFile(f)
		}),
		Items: mapAll(plan.Items, func(item harvest.Item) HarvestItem {
			item.About, item.Notes = orEmpty(item.About), orEmpty(item.Notes)
			return HarvestItem(item)
		}),
		Todos: mapAll(plan.Todos, newHarvestTodo),
	}, nil
}

// PreviewHarvest says what [Repo.Harvest] would do. It changes nothing.
func (r *Repo) PreviewHarvest(ctx context.Context, req HarvestRequest, choice HarvestChoice) (*HarvestReport, error) {
	staged, err := r.stageHarvest(ctx, req, choice)
	if err != nil {
		return nil, err
	}
	return newHarvestReport(staged, false), nil
}

// Harvest writes the approved items into the knowledge folder, and cleans up their
// files. It does all of that or none, waits for any other run, and can be undone.
func (r *Repo) Harvest(ctx context.Context, req HarvestRequest, choice HarvestChoice) (*HarvestReport, error) {
	j, err := r.openJournal(ctx)
	if err != nil {
		return nil, err
	}
	defer j.Close()
	if reversal, err := j.Recover(); err != nil {
		return nil, err
	} else if reversal != nil {
		r.notify("rolled back a harvest that was interrupted")
		r.notify(mapAll(reversal.Left, func(name string) string { return name + " was edited since, and is left as it is" })...)
	}
	staged, err := r.stageHarvest(ctx, req, choice)
	if err == nil && len(staged.Edits) > 0 {
		err = j.Apply(ctx, staged.Edits, time.Now())
	}
	if err != nil {
		return nil, err
	}
	return newHarvestReport(staged, true), nil
}

// UndoHarvest restores every file that the last run changed. It refuses to overwrite a later edit.
func (r *Repo) UndoHarvest(ctx context.Context) (*HarvestUndo, error) {
	if _, err := os.Lstat(r.harvestPlace().Store); err != nil {
		return nil, journal.ErrNothingToUndo
	}
	j, err := r.openJournal(ctx)
	if err != nil {
		return nil, err
	}
	defer j.Close()
	back, err := j.Undo()
	if err != nil {
		return nil, err
	}
	return &HarvestUndo{Schema, back.Time, back.Interrupted, orEmpty(back.Restored), orEmpty(back.Removed), orEmpty(back.Left)}, nil
}

func (r *Repo) harvestPlace() journal.Place {
	if r.git == nil {
		return journal.At(r.root, "")
	}
	return journal.At(r.root, r.git.CommonDir)
}

func (r *Repo) openJournal(ctx context.Context) (*journal.Journal, error) {
	j, err := journal.Open(ctx, r.harvestPlace(), func() { r.notify("waiting for another harvest to finish") })
	if err == nil && r.git == nil {
		// The folder may yet become a repository, and the copies are not masked.
		if err = safefile.EnsureLines(j.Store, ".gitignore", "*"); err != nil {
			j.Close()
		}
	}
	return j, err
}

func (r *Repo) stageHarvest(ctx context.Context, req HarvestRequest, choice HarvestChoice) (*harvest.Staged, error) {
	project, plan, err := r.planHarvest(ctx, req, req.Plan == nil)
	if err != nil {
		return nil, err
	}
	if head, err := r.head(ctx); err != nil {
		return nil, err
	} else if head != "" {
		if project.Committed, err = snapshot.CommitByID(ctx, r.git, head); err != nil {
			return nil, err
		}
	}
	if r.git != nil {
		ignored, _ := r.git.Ignored(ctx, []string{harvest.ArchiveFolder + "/day/file.md"}) // without an answer, it gets its own .gitignore
		project.ShowsArchive = len(ignored) == 0
	}
	staged, err := harvest.Stage(project, plan, harvest.Choice(choice))
	if errors.As(err, new(harvest.ChoiceError)) {
		return nil, usageError{err}
	} else if err != nil {
		return nil, err
	}
	if len(staged.Entries) > 0 && r.git != nil {
		if ignored, _ := r.git.Ignored(ctx, []string{staged.Entries[0].Path}); len(ignored) > 0 { // only advice hangs on it
			staged.Notes = append(staged.Notes, "git ignores "+project.Knowledge+", so no review will see it; stop ignoring it, or set knowledge in "+config.Path)
		}
	}
	return staged, nil
}

// planHarvest passes on the config's warnings if asked, so that a dialogue shows them once.
func (r *Repo) planHarvest(ctx context.Context, req HarvestRequest, warn bool) (project harvest.Project, plan *harvest.Plan, err error) {
	files, err := r.worktree(ctx)
	if err != nil {
		return project, nil, err
	}
	cfg, err := config.Load(files)
	if err != nil {
		return project, nil, err
	}
	if warn {
		r.notify(cfg.Warnings...)
	}
	store, done, err := r.openCache()
	if err != nil {
		return project, nil, err
	}
	defer done()
	rules, err := standards.Discover(ctx, files, cfg, store)
	if err != nil {
		return project, nil, err
	}
	project = harvest.Project{Place: r.harvestPlace(), Files: files, Knowledge: cfg.Knowledge, Governs: rules.Governs, Excludes: cfg.Excludes, Now: time.Now()}
	if req.Plan != nil {
		plan, err = req.pinned()
		return project, plan, err
	}
	scan, err := r.scanSummaries(ctx, project, req)
	if err != nil {
		return project, nil, err
	}
	var view *index.View
	if !scan.Empty() {
		options := r.indexOptions()
		options.Exclude = func(name string) bool { return cfg.Excludes(name) || classify.Prose(name) }
		if view, err = index.Open(ctx, store, files, options); err != nil {
			return project, nil, err
		}
	}
	plan, err = harvest.Analyse(scan, view)
	return project, plan, err
}

func (r *Repo) scanSummaries(ctx context.Context, project harvest.Project, req HarvestRequest) (*harvest.Scan, error) {
	paths := make([]string, len(req.Paths))
	for i, name := range req.Paths {
		var err error
		if paths[i], err = r.fromRoot(name); err != nil {
			return nil, err
		}
		// A path from the root works in any folder, since that is how results spell paths.
		if _, err := os.Lstat(filepath.Join(r.root, paths[i])); err != nil && filepath.IsLocal(name) {
			paths[i] = filepath.ToSlash(filepath.Clean(name))
		}
	}
	scan, err := harvest.Find(ctx, project, paths)
	if err != nil || req.LLM == nil {
		return scan, err
	}
	client, err := req.LLM.client()
	if err == nil {
		if err = scan.Refine(ctx, client); err != nil {
			err = fmt.Errorf("%w; or harvest without a model", err)
		}
	}
	return scan, err
}

func (req HarvestRequest) pinned() (*harvest.Plan, error) {
	switch {
	case len(req.Paths) > 0 || req.LLM != nil:
		return nil, usagef("a saved plan has its files and kinds already; give no paths and no model with it")
	case req.Plan.Schema > Schema:
		return nil, errors.New("a later release made this plan; upgrade dossier, or make a new plan")
	case req.Plan.Schema < 1 || req.Plan.Files == nil:
		return nil, errors.New(`that is no plan; make one with "dossier harvest --dry-run --plan FILE"`)
	}
	return &harvest.Plan{
		Files: mapAll(req.Plan.Files, func(f HarvestFile) harvest.File { return harvest.File(f) }),
		Todos: mapAll(req.Plan.Todos, func(todo HarvestTodo) harvest.Todo { return harvest.Todo(todo) }),
		Items: mapAll(req.Plan.Items, func(item HarvestItem) harvest.Item {
			item.About, item.ID = slices.Clone(item.About), strings.ToUpper(item.ID)
			return harvest.Item(item)
		}),
	}, nil
}

func newHarvestTodo(todo harvest.Todo) HarvestTodo { return HarvestTodo(todo) }

func newHarvestReport(staged *harvest.Staged, applied bool) *HarvestReport {
	return &HarvestReport{
		Schema: Schema, Text: staged.Describe(applied), Applied: applied, BytesFreed: staged.Removed(),
		Navigation: orEmpty(staged.Navigation), Notes: orEmpty(staged.Notes), Todos: mapAll(staged.Todos, newHarvestTodo),
		Sources: mapAll(staged.Sources, func(s harvest.Source) HarvestSource { return HarvestSource(s) }),
		Entries: mapAll(staged.Entries, func(e harvest.Entry) HarvestEntry {
			return HarvestEntry{e.ID, e.Title, e.Path, e.Created, e.LinesBefore, e.LinesAfter, e.Text, e.Describe()}
		}),
	}
}
