package cli

import (
	"context"
	"errors"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/dossier/dossier"
	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/front/report"
)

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
