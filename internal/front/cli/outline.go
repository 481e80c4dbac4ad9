package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/dossier/dossier"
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
