package cli

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/dossier/dossier"
	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/front/report"
	"github.com/dossier/dossier/internal/harvest"
	"github.com/dossier/dossier/internal/sys/safefile"
)

type harvestOptions struct {
	dossier.HarvestChoice
	llm            dossier.LLM
	dryRun, refine bool
	planFile       string
}

func (a *app) harvestCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "harvest [PATH...]",
		Short: "Turn agents' summary files into knowledge, and put them away",
		Long: `Find the summary files that agents leave behind, keep what lasts in the knowledge
folder, and archive the rest. On a terminal it asks at each step. Elsewhere it
changes nothing unless --approve and --cleanup are given. Every run can be undone.`,
		Example: `  dossier harvest
  dossier harvest .tmp/ SESSION-auth.md
  dossier harvest --dry-run --plan ../plan.json
  dossier harvest --plan ../plan.json --approve 'A C' --cleanup archive
  dossier harvest undo`,
		Args: cobra.ArbitraryArgs,
	}
	var o harvestOptions
	flags := command.Flags()
	flags.BoolVar(&o.dryRun, "dry-run", false, "show the plan, and with --approve the entries; change nothing")
	flags.StringVar(&o.Approve, "approve", "", "harvest these `ITEMS`: letters, ranges such as A-F, kinds, files, all, 'all but C' or none")
	flags.StringVar(&o.Cleanup, "cleanup", "", "`ACTION` on the harvested files: archive, delete or keep")
	flags.BoolVar(&o.Unharvested, "include-unharvested", false, "also clean up the likely and named files from which nothing is taken")
	flags.BoolVar(&o.NoQueue, "no-queue", false, "keep open bugs and tasks out of the queue of findings")
	flags.StringVar(&o.planFile, "plan", "", "apply the plan in `FILE`; with --dry-run, save it there")
	flags.BoolVar(&o.refine, "refine", false, "have your configured model sort, shorten and join the entries; any model flag implies it")
	addLLMFlags(flags, &o.llm)
	command.RunE = a.withRepo(func(ctx context.Context, repo *dossier.Repo, paths []string) error {
		return a.harvest(ctx, repo, paths, o)
	})
	command.AddCommand(a.harvestUndoCommand())
	return command
}

func (a *app) harvest(ctx context.Context, repo *dossier.Repo, paths []string, o harvestOptions) (err error) {
	req := dossier.HarvestRequest{Paths: paths}
	if o.refine || o.llm != (dossier.LLM{}) {
		req.LLM = &o.llm
	}
	if o.Cleanup = strings.ToLower(o.Cleanup); o.Cleanup != "" && !slices.Contains(harvest.Cleanups, o.Cleanup) {
		return argumentError{fmt.Errorf("unknown clean-up %q, choose from archive, delete, keep", o.Cleanup)}
	}
	// With --approve, a dry run previews the saved plan and must not replace it.
	saves := o.dryRun && o.Approve == "" && o.planFile != ""
	if o.planFile != "" && !saves {
		if req.Plan, err = a.readPlan(o.planFile); err != nil {
			return err
		}
	}
	switch {
	case !o.dryRun && strings.EqualFold(o.Approve, "cancel"):
		a.note("cancelled; nothing was changed")
		return nil
	case !o.dryRun && o.Approve != "" && o.Cleanup != "":
		return a.applyHarvest(ctx, repo, req, o.HarvestChoice)
	case !o.dryRun && a.InTerminal && a.OutTerminal && a.format != "json":
		return (&dialogue{a, repo, req, o.HarvestChoice, bufio.NewReader(a.In)}).run(ctx)
	}
	plan, err := repo.PlanHarvest(ctx, req)
	if err != nil {
		return err
	}
	if a.noteAbout(plan); saves {
		err = a.savePlan(o.planFile, plan)
	}
	if err == nil {
		err = a.showPlan(ctx, repo, plan, o)
	}
	if err == nil && !o.dryRun && len(plan.Files) > 0 {
		return argumentError{errors.New("nothing was changed: without a terminal, give both --approve 'A B'|all and --cleanup archive|delete|keep, or --dry-run")}
	}
	return err
}

func (a *app) showPlan(ctx context.Context, repo *dossier.Repo, plan *dossier.HarvestPlan, o harvestOptions) (err error) {
	shown := struct {
		*dossier.HarvestPlan
		Preview *dossier.HarvestReport `json:"preview,omitempty"`
	}{HarvestPlan: plan}
	if o.dryRun && o.Approve != "" {
		o.Cleanup = cmp.Or(o.Cleanup, "archive")
		if shown.Preview, err = repo.PreviewHarvest(ctx, dossier.HarvestRequest{Plan: plan}, o.HarvestChoice); err != nil {
			return err
		}
	}
	return a.emit(shown, func(out io.Writer) {
		if fmt.Fprint(out, plan.Text); shown.Preview != nil {
			fmt.Fprint(out, previews(shown.Preview.Entries)+"\n"+shown.Preview.Text)
		}
	})
}

func previews(entries []dossier.HarvestEntry) string {
	return strings.Join(convert.All(entries, func(entry dossier.HarvestEntry) string { return "\n" + entry.Preview }), "")
}

func (a *app) applyHarvest(ctx context.Context, repo *dossier.Repo, req dossier.HarvestRequest, choice dossier.HarvestChoice) error {
	applied, err := repo.Harvest(ctx, req, choice)
	if err != nil {
		return err
	}
	return a.emit(applied, func(out io.Writer) { fmt.Fprint(out, applied.Text) })
}

func (a *app) readPlan(name string) (*dossier.HarvestPlan, error) {
	raw, err := a.readInput(name)
	if err != nil {
		return nil, err
	}
	content, _ := text.Decode(raw)
	var plan dossier.HarvestPlan
	if err := json.Unmarshal([]byte(content), &plan); err != nil {
		return nil, fmt.Errorf(`%s is no plan (%w); make one with "dossier harvest --dry-run --plan FILE"`, name, err)
	}
	return &plan, nil
}

// savePlan replaces only an empty file or an earlier plan.
func (a *app) savePlan(name string, plan *dossier.HarvestPlan) error {
	if name == "-" {
		return argumentError{errors.New("--plan needs a file to save in; for standard output, use --format json")}
	}
	full := safefile.From(a.dir, name)
	if info, err := os.Lstat(full); !errors.Is(err, fs.ErrNotExist) && (err != nil || info.Size() > 0) {
		if old, err := a.readPlan(name); err != nil || old.Files == nil || old.Items == nil {
			return fmt.Errorf("%s exists and is no plan, so it is not replaced; name another file", name)
		}
	}
	content, err := json.MarshalIndent(plan, "", "  ")
	if err == nil {
		err = safefile.Write(filepath.Dir(full), filepath.Base(full), append(content, '\n'))
	}
	if err != nil {
		return fmt.Errorf("save the plan as %w; name a file in a folder that can be written", err)
	}
	a.note("saved the plan in " + name)
	return nil
}

func (a *app) harvestUndoCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "undo",
		Short: "Restore every file that the last harvest changed",
		Long: `Restore every file that the last harvest changed, even if the archive is gone.
It refuses to overwrite a later edit. Run it again to undo the harvest before that.`,
		Example: "  dossier harvest undo",
		Args:    takes(0, 0),
		RunE: answering(a, report.Undone, func(ctx context.Context, repo *dossier.Repo, _ []string) (*dossier.HarvestUndo, error) {
			return repo.UndoHarvest(ctx)
		}),
	}
}
