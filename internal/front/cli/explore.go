package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/dossier/dossier"
	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/front/report"
)

func (a *app) outlineCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "outline FILE",
		Short:   "Show a file's imports, signatures and doc comments",
		Example: "  dossier outline src/cart.py",
		Args:    takes(1, 1),
		RunE: answering(a, report.Outline, func(ctx context.Context, repo *dossier.Repo, args []string) (*dossier.Outline, error) {
			return repo.Outline(ctx, args[0])
		}),
	}
}

func (a *app) mapCommand() *cobra.Command {
	var req dossier.MapRequest
	command := &cobra.Command{
		Use:   "map [PATH...]",
		Short: "Draw the repository's most telling definitions as a tree",
		Long: `Draw the repository's most telling definitions as a tree. With paths, rank from
there: their own definitions, what they use, their folders, then the most referenced.`,
		Example: "  dossier map\n  dossier map src/cart.py --budget 800",
		RunE: a.withRepo(func(ctx context.Context, repo *dossier.Repo, args []string) error {
			if req.Focus = args; req.Budget < 1 {
				return argumentError{errors.New("--budget must be at least 1")}
			}
			result, err := repo.Map(ctx, req)
			if err != nil {
				return err
			}
			switch {
			case result.Text == "" && !result.More:
				a.note(`no definitions found; "dossier index" lists the languages and the skipped files`)
			case result.More && (a.ErrTerminal || result.Text == ""):
				defer a.note("there is more; raise --budget, or name a focus")
			}
			return a.emit(result, func(out io.Writer) { fmt.Fprint(out, result.Text) })
		}),
	}
	command.Flags().IntVar(&req.Budget, "budget", dossier.DefaultMapBudget, "the most `TOKENS` of output")
	command.Flags().IntVar(&req.Depth, "depth", 0, "show `N` levels of folders and files, folding deeper ones (default: all)")
	return command
}

func (a *app) refsCommand() *cobra.Command {
	var req dossier.RefsRequest
	command := &cobra.Command{
		Use:   "refs NAME|FILE:LINE",
		Short: "Find who uses a definition, or what it calls",
		Long: `Find who uses a definition, production code first. A resolved reference has
evidence; a possible one is a name match that nothing rules out. A call through
an interface or base class is a dispatch on each implementation.`,
		Example: "  dossier refs Cart.Total\n  dossier refs src/cart.py:40 --callees",
		Args:    takes(1, 1),
		RunE: a.withRepo(func(ctx context.Context, repo *dossier.Repo, args []string) error {
			req.Symbol = args[0]
			refs, err := repo.Refs(ctx, req)
			if err != nil {
				return err
			}
			return emit(a, refs, report.Refs(req.Callees, false))
		}),
	}
	command.Flags().BoolVar(&req.Callees, "callees", false, "show what the definition calls")
	command.Flags().IntVar(&req.Limit, "limit", 50, "show at most `N` references; 0 gives all")
	return command
}

func (a *app) searchCommand() *cobra.Command {
	var req dossier.SearchRequest
	command := &cobra.Command{
		Use:   "search [QUERY...]",
		Short: "Find code by what it does, by name or by likeness",
		Long: `Find code by a description, a name or a snippet. A snippet comes from --like or
from standard input; its near-copies come first, renamed ones too. Text output
shows the most telling lines of each result, and JSON has them all.`,
		Example: `  dossier search how failed uploads are retried
  dossier search Cart.Total --in src --lang python
  dossier search --like src/cart.py:40-62
  dossier search < snippet.py`,
		RunE: a.withRepo(func(ctx context.Context, repo *dossier.Repo, args []string) (err error) {
			if req.Limit < 1 {
				return argumentError{errors.New("--limit must be 1 or more")}
			}
			if req.Query = strings.Join(args, " "); req.Query == "-" || len(args) == 0 && req.Like == "" && !a.InTerminal {
				if req.Query, err = a.readQuery(); err != nil {
					return err
				}
			}
			found, err := repo.Search(ctx, req)
			if err != nil {
				return err
			}
			return a.emit(found, func(out io.Writer) { report.SearchExcerpts(out, found, req.Query) })
		}),
	}
	command.Flags().StringVar(&req.Like, "like", "", "find code like `FILE:FROM-TO`, or like the definition at FILE:LINE")
	command.Flags().IntVar(&req.Limit, "limit", 10, "show at most `N` results")
	command.Flags().StringArrayVar(&req.In, "in", nil, "search only `DIR`; may be repeated")
	command.Flags().StringSliceVar(&req.Languages, "lang", nil, "search only this `LANGUAGE`, by name or extension; may be repeated")
	return command
}

func (a *app) readQuery() (string, error) {
	raw, err := a.readInput("-")
	if err != nil {
		return "", err
	}
	query, isText := text.Decode(raw)
	if !isText {
		return "", errors.New("standard input is not text; give a snippet of code")
	}
	return query, nil
}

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
