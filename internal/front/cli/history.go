package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/dossier/dossier"
	"github.com/dossier/dossier/internal/base/text"
)

func (a *app) historyCommand() *cobra.Command {
	command := &cobra.Command{
		Use:     "history",
		Short:   "Find the files that change most, and those that change together",
		Example: "  dossier history hotspots --since 6months\n  dossier history coupling src/cart.py",
	}
	asGroup(command)
	command.AddCommand(a.hotspotsCommand(), a.couplingCommand())
	return command
}

func (a *app) hotspotsCommand() *cobra.Command {
	var req dossier.HotspotsRequest
	command := &cobra.Command{
		Use:   "hotspots [PATH]",
		Short: "List the files that change most",
		Long: `List the files that change most, following renames. CHURN is the lines added and
deleted for each present line. SCORE grows with recent commits and with size.`,
		Example: "  dossier history hotspots\n  dossier history hotspots src --since 90d",
		Args:    takes(0, 1),
		RunE: a.withRepo(func(ctx context.Context, repo *dossier.Repo, args []string) error {
			req.Path = strings.Join(args, "")
			hotspots, err := repo.Hotspots(ctx, req)
			if err != nil {
				return err
			}
			return a.emit(hotspots, func(out io.Writer) { writeHotspots(out, hotspots) })
		}),
	}
	addScopeFlags(command, &req.HistoryScope)
	command.Flags().IntVar(&req.MinCommits, "min-commits", 1, "leave out files with fewer than `N` commits")
	return command
}

func (a *app) couplingCommand() *cobra.Command {
	req := dossier.CouplingRequest{MinConfidence: new(float64)}
	command := &cobra.Command{
		Use:   "coupling [PATH]",
		Short: "List the files that change together",
		Long: `List the pairs of files that change in the same commits. A>B is the share of A's
commits that also touched B. A pair is hidden if no import joins it, and it is
not a file and its test.`,
		Example: "  dossier history coupling --hidden\n  dossier history coupling src/cart.py --min-confidence 0.2",
		Args:    takes(0, 1),
		RunE: a.withRepo(func(ctx context.Context, repo *dossier.Repo, args []string) error {
			if req.Path = strings.Join(args, ""); req.MinShared < 1 {
				return argumentError{errors.New("--min-shared must be at least 1")}
			}
			coupling, err := repo.Coupling(ctx, req)
			if err != nil {
				return err
			}
			return a.emit(coupling, func(out io.Writer) { writeCoupling(out, coupling) })
		}),
	}
	addScopeFlags(command, &req.HistoryScope)
	command.Flags().IntVar(&req.MinShared, "min-shared", dossier.DefaultMinShared, "leave out pairs with fewer than `N` shared commits")
	command.Flags().Float64Var(req.MinConfidence, "min-confidence", dossier.DefaultMinConfidence, "leave out pairs below `C`, from 0 to 1, in both directions")
	command.Flags().BoolVar(&req.OnlyHidden, "hidden", false, "show only hidden pairs")
	return command
}

func addScopeFlags(command *cobra.Command, scope *dossier.HistoryScope) {
	command.Flags().StringVar(&scope.Since, "since", "", "start at `WHEN`: a date (2025-01-31), or an age before HEAD (90d, 6months)")
	command.Flags().IntVar(&scope.Limit, "limit", 20, "show at most `N` rows; 0 gives all")
}

func writeHotspots(out io.Writer, hotspots *dossier.Hotspots) {
	var rows []string
	for _, f := range hotspots.Files {
		rows = append(rows, fmt.Sprintf("%.2f\t%d\t%d\t%d\t%d\t%.1f\t  %s", f.Score, f.Commits, f.Added, f.Deleted, f.Lines, f.RelativeChurn, text.OneLine(f.Path)))
	}
	writeHistoryTable(out, "SCORE\tCOMMITS\tADDED\tDELETED\tLINES\tCHURN\t  FILE", rows, hotspots.HistoryCoverage)
}

func writeCoupling(out io.Writer, coupling *dossier.Coupling) {
	var rows []string
	for _, p := range coupling.Pairs {
		hidden := "no"
		if p.Hidden {
			hidden = "yes"
		}
		rows = append(rows, fmt.Sprintf("%d\t%.0f%%\t%.0f%%\t%s\t  %s, %s",
			p.Shared, 100*p.ConfidenceAToB, 100*p.ConfidenceBToA, hidden, text.OneLine(p.A), text.OneLine(p.B)))
	}
	writeHistoryTable(out, "SHARED\tA>B\tB>A\tHIDDEN\t  A, B", rows, coupling.HistoryCoverage)
}

func writeHistoryTable(out io.Writer, header string, rows []string, coverage dossier.HistoryCoverage) {
	if len(rows) > 0 {
		table := tabwriter.NewWriter(out, 0, 0, 2, ' ', tabwriter.AlignRight)
		fmt.Fprintf(table, "%s\n%s\n", header, strings.Join(rows, "\n"))
		table.Flush()
		if coverage.Total > len(rows) {
			fmt.Fprintf(out, "\nShowing %d of %d; --limit 0 gives all.\n", len(rows), coverage.Total)
		}
	}
	for _, note := range coverage.Notes {
		fmt.Fprintln(out, note)
	}
}
