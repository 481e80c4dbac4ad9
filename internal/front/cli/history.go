package cli

import (
	"context"
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"github.com/dossier/dossier"
	"github.com/dossier/dossier/internal/front/report"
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
		RunE: answering(a, report.Hotspots, func(ctx context.Context, repo *dossier.Repo, args []string) (*dossier.Hotspots, error) {
			req.Path = strings.Join(args, "")
			return repo.Hotspots(ctx, req)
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
		RunE: answering(a, report.Coupling, func(ctx context.Context, repo *dossier.Repo, args []string) (*dossier.Coupling, error) {
			if req.Path = strings.Join(args, ""); req.MinShared < 1 {
				return nil, argumentError{errors.New("--min-shared must be at least 1")}
			}
			return repo.Coupling(ctx, req)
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
