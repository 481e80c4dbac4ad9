package cli

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/dossier/dossier"
	"github.com/dossier/dossier/internal/base/text"
)

func (a *app) contextCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "context [PATH[:FROM-TO]...]",
		Short: "Build the dossier for a change, or for named files",
		Long: `Build the dossier for a change: its diff, the rules that govern it, the code
around it, callers, tests, similar code and a map, within a hard token budget.

With no flag, the change is the working tree against its merge base with the
target branch or, if that is empty, the last commit. With paths, the dossier is
about those files as they stand.

Formats: markdown (the default), xml, json and html; for the alerts alone,
alerts (a line each) and sarif.`,
		Example: `  dossier context --commit HEAD
  dossier context --base origin/main --intent @description.md --budget 8000
  dossier context src/cart.py:40-80 --format json
  dossier context --staged --format alerts --fail-on dangling_reference,stale_call,secret`,
	}
	flags := addChangeFlags(command.Flags())
	flags.addDossierFlags()
	split := command.Flags().Bool("split", false, "give a large change as several dossiers, each within the budget")
	failOn := command.Flags().StringSlice("fail-on", nil, "exit 3 on alerts of these `KINDS`: all, or any of "+strings.Join(dossier.AlertKinds(), ", "))
	command.RunE = a.withRepo(func(ctx context.Context, repo *dossier.Repo, paths []string) error {
		gated, err := alertKinds(*failOn)
		if err != nil {
			return err
		}
		req, err := a.contextRequest(flags, paths)
		if err != nil {
			return err
		}
		req.Gate, req.XML = len(gated) > 0, a.format == "xml"
		parts, err := a.printDossiers(ctx, repo, req, *split)
		if err != nil {
			return err
		}
		return gate(parts, gated)
	})
	return command
}

func (a *app) printDossiers(ctx context.Context, repo *dossier.Repo, req dossier.ContextRequest, split bool) ([]*dossier.Dossier, error) {
	var result any
	var parts []*dossier.Dossier
	if split {
		dossiers, err := repo.Split(ctx, req)
		if err != nil {
			return nil, err
		}
		result, parts = dossiers, dossiers.Parts
	} else {
		single, err := repo.Context(ctx, req)
		if err != nil {
			return nil, err
		}
		result, parts = single, []*dossier.Dossier{single}
	}
	if a.format == "sarif" {
		log := newSARIF()
		for _, part := range parts {
			log.addAlerts(part.Alerts)
		}
		return parts, a.emitJSON(log)
	}
	if a.format == "html" {
		return parts, writeContextPage(a.Out, parts)
	}
	if a.format == "alerts" {
		return parts, a.emit(nil, func(out io.Writer) { printAlerts(out, parts) })
	}
	err := a.emit(result, func(out io.Writer) {
		var texts []string
		for _, part := range parts {
			texts = append(texts, part.Text)
		}
		if split && req.XML { // an XML document has one root
			fmt.Fprintf(out, "<dossiers>\n%s</dossiers>\n", strings.Join(texts, ""))
		} else {
			fmt.Fprint(out, strings.Join(texts, "\n"))
		}
	})
	if err == nil && a.ErrTerminal {
		a.printUsage(parts)
	}
	return parts, err
}

// printAlerts writes lines that editors and CI logs link, as a compiler does.
func printAlerts(out io.Writer, parts []*dossier.Dossier) {
	for _, part := range parts {
		for _, alert := range part.Alerts {
			fmt.Fprintln(out, text.OneLine(fmt.Sprintf("%s:%d: %s: %s", alert.Path, alert.Line, alert.Kind, alert.Message)))
		}
	}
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
	if diffCut(d) {
		a.note("the diff was cut; raise --budget, or use --split")
	}
}

func diffCut(d *dossier.Dossier) bool {
	return slices.ContainsFunc(d.Omitted, func(o dossier.Omitted) bool { return o.Kind == "diff" })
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
func gate(parts []*dossier.Dossier, kinds []string) error {
	var failing []dossier.Alert
	for _, part := range parts {
		for _, alert := range part.Alerts {
			if slices.Contains(kinds, alert.Kind) {
				failing = append(failing, alert)
			}
		}
	}
	if len(failing) == 0 {
		return nil
	}
	first := failing[0]
	return gateError{fmt.Errorf("%s under --fail-on, the first at %s:%d: %s: %s",
		text.Count(len(failing), "alert"), first.Path, first.Line, first.Kind, first.Message)}
}
