package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/dossier/dossier"
	"github.com/dossier/dossier/internal/front/report"
)

func (a *app) indexCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "index",
		Short:   "Warm the cache, and report what is indexed",
		Long:    "Warm the cache, and report what is indexed and what is skipped. No other command needs this first.",
		Example: "  dossier index",
		Args:    takes(0, 0),
		RunE: answering(a, report.Index, func(ctx context.Context, repo *dossier.Repo, _ []string) (*dossier.IndexReport, error) {
			return repo.Index(ctx)
		}),
	}
}
