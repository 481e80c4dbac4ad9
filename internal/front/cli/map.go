package cli

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/dossier/dossier"
)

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
