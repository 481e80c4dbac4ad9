package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"runtime/debug"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/dossier/dossier"
	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/front/report"
)

func (a *app) contextCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "context [PATH[:FROM-TO]...]",
		Short: "Build the dossier for a change, a task or named files",
		Long: `Build the dossier for a change: its diff, the rules that govern it, the code
around it, callers, tests, similar code and a map, within a hard token budget.

With no flag, the change is the working tree against its merge base with the
target branch or, if that is empty, the last commit. With paths, the dossier is
about those files as they stand. With --task, it is about work that is yet to be
done: the files and code to change, their tests and rules, and a precedent.
Paths then narrow it.

` + postHelp + `

Formats: markdown (the default), xml, json and html; for the alerts alone,
alerts (a line each), sarif, and github for annotations in a workflow.`,
		Example: `  dossier context --commit HEAD
  dossier context --base origin/main --intent @description.md --budget 8000
  dossier context --task "Vouchers should expire after a year" --budget 8000
  dossier context src/cart.py:40-80 --format json
  dossier context --staged --format alerts --fail-on dangling_reference,stale_call,secret`,
	}
	flags := addChangeFlags(command.Flags())
	flags.addDossierFlags()
	command.Flags().StringVar(&flags.request.Task, "task", "", "work that is yet to be done, in place of a change: `TEXT`, or @FILE")
	split := command.Flags().Bool("split", false, "give a large change as several dossiers, each within the budget")
	failOn := command.Flags().StringSlice("fail-on", nil, "exit 3 on alerts of these `KINDS`: all, or any of "+strings.Join(dossier.AlertKinds(), ", "))
	post := addPostFlags(command.Flags(), "the alerts")
	command.Flags().BoolVar(&post.to.DryRun, "dry-run", false, "with --post, print what would be posted, and post nothing")
	command.RunE = a.withRepo(func(ctx context.Context, repo *dossier.Repo, paths []string) error {
		gated, err := alertKinds(*failOn)
		if err != nil {
			return err
		}
		// Most of what a dossier puts on the heap stays, so letting the heap double costs memory and saves little time.
		if os.Getenv("GOGC") == "" {
			defer debug.SetGCPercent(debug.SetGCPercent(50))
		}
		req, err := a.contextRequest(flags, paths)
		if err != nil {
			return err
		}
		req.Gate, req.XML = len(gated) > 0, a.format == "xml"
		if to, err := post.request("dry-run"); err != nil {
			return err
		} else if to != nil && *split {
			return argumentError{errors.New("--post needs no --split, since alerts are always of the whole change")}
		} else if to != nil {
			return a.postAlerts(ctx, repo, req, *to, gated)
		}
		var result any
		made := report.Dossiers{Split: *split}
		if *split {
			dossiers, err := repo.Split(ctx, req)
			if err != nil {
				return err
			}
			result, made.Parts = dossiers, dossiers.Parts
		} else {
			single, err := repo.Context(ctx, req)
			if err != nil {
				return err
			}
			result, made.Parts = single, []*dossier.Dossier{single}
		}
		if err := emitAs(a, report.DossierFormats, result, made); err != nil {
			return err
		}
		if a.ErrTerminal && slices.Contains([]string{"text", "markdown", "xml", "json"}, a.format) {
			a.printUsage(made.Parts)
		}
		return gate(made.Alerts(), gated)
	})
	return command
}

func (a *app) postAlerts(ctx context.Context, repo *dossier.Repo, req dossier.ContextRequest, to dossier.PostRequest, gated []string) error {
	d, failure := repo.PostAlerts(ctx, req, to)
	if d == nil {
		return failure
	}
	made := report.Dossiers{Parts: []*dossier.Dossier{d}}
	if err := a.emitPosted(d.Post, failure, func() error { return emitAs(a, report.DossierFormats, d, made) }); err != nil {
		return err
	}
	return a.verdict(gate(made.Alerts(), gated), failure)
}

// printUsage shows a person where the budget went.
func (a *app) printUsage(parts []*dossier.Dossier) {
	if len(parts) > 1 {
		a.note(fmt.Sprintf("%d dossiers of at most %d tokens each", len(parts), parts[0].Budget.Limit))
		return
	}
	d := parts[0]
	table := tabwriter.NewWriter(a.Err, 0, 0, 2, ' ', tabwriter.AlignRight)
	fmt.Fprint(table, "\nsection\ttokens\tcut\t\n")
	for _, section := range d.Budget.Sections {
		if section.Used > 0 || section.Cut > 0 {
			fmt.Fprintf(table, "%s\t%d\t%d\t\n", section.Section, section.Used, section.Cut)
		}
	}
	fmt.Fprintf(table, "total\t%d\t\t  of %d; %s\n", d.Budget.Used, d.Budget.Limit, text.Count(len(d.Alerts), "alert"))
	table.Flush()
	if report.DiffCut(d) {
		a.note("the diff was cut; raise --budget, or use --split")
	}
}

func alertKinds(names []string) ([]string, error) {
	var kinds []string
	for _, name := range names {
		switch name = strings.ReplaceAll(strings.ToLower(strings.TrimSpace(name)), "-", "_"); {
		case name == "all":
			kinds = append(kinds, dossier.AlertKinds()...)
		case slices.Contains(dossier.AlertKinds(), name):
			kinds = append(kinds, name)
		default:
			return nil, argumentError{fmt.Errorf("--fail-on has no kind %q, choose from all, %s", name, strings.Join(dossier.AlertKinds(), ", "))}
		}
	}
	return kinds, nil
}

// gate names the first alert that fails it, since a hook often discards stdout.
func gate(alerts []dossier.Alert, kinds []string) error {
	failing := slices.DeleteFunc(alerts, func(alert dossier.Alert) bool { return !slices.Contains(kinds, alert.Kind) })
	if len(failing) == 0 {
		return nil
	}
	first := failing[0]
	return gateError{fmt.Errorf("%s under --fail-on, the first at %s:%d: %s: %s",
		text.Count(len(failing), "alert"), first.Path, first.Line, first.Kind, first.Message)}
}
