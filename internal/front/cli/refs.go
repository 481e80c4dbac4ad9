package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/dossier/dossier"
	"github.com/dossier/dossier/internal/front/report"
)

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
