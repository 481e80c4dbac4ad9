package cli

import (
	"context"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/dossier/dossier"
	"github.com/dossier/dossier/internal/front/report"
)

func (a *app) standardsCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "standards [PATH...]",
		Short: "Print the project's rules, merged and attributed",
		Long: `Print the rules that the project wrote for people and agents: its config,
OpenSpec, AGENTS.md, CLAUDE.md, Cursor and Copilot rules and the like. With
paths, print only those that apply to them.`,
		Example: `  dossier standards web/cart.ts
  dossier standards --explain web/cart.ts
  dossier standards --save`,
	}
	var req dossier.StandardsRequest
	flags := command.Flags()
	flags.BoolVar(&req.Save, "save", false, "also write the document under .ocr/sessions or .dossier/sessions")
	flags.BoolVar(&req.Fresh, "fresh", false, "save it even if its sources are unchanged")
	flags.StringVar(&req.RulesFrom, "rules-from", "", "read the rules at `REV`, not in the working tree")
	explain := flags.StringArray("explain", nil, "list every rule file, and why it applies to `PATH` or does not")
	command.RunE = a.withRepo(func(ctx context.Context, repo *dossier.Repo, paths []string) error {
		req.Paths, req.Explain = append(*explain, paths...), len(*explain) > 0
		found, err := repo.Standards(ctx, req)
		if err != nil {
			return err
		}
		if found.Reused {
			a.note("reused " + found.SavedTo + ", since its sources are unchanged")
		} else if found.SavedTo != "" {
			a.note("saved " + found.SavedTo)
		}
		return a.emit(found, func(out io.Writer) {
			if req.Explain {
				report.RuleVerdicts(out, found.Explanation)
			} else {
				fmt.Fprint(out, found.Text)
			}
		})
	})
	return command
}
