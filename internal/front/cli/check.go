package cli

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/dossier/dossier"
	"github.com/dossier/dossier/internal/base/text"
)

func (a *app) checkCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "check [PATH...]",
		Short: "Find what knowledge and rule files say that is no longer true of the code",
		Long: `Hold the knowledge folder and the rule files against the code: paths and symbols
that are gone or renamed, globs that match nothing, broken links, files missing
from navigation, and files that are too long. It exits 3 if there are errors.`,
		Example: `  dossier check
  dossier check AGENTS.md .cursor/rules
  dossier check --strict --format json`,
	}
	strict := command.Flags().Bool("strict", false, "exit 3 on warnings too")
	command.RunE = a.withRepo(func(ctx context.Context, repo *dossier.Repo, paths []string) error {
		found, err := repo.Check(ctx, dossier.CheckRequest{Paths: paths})
		if err != nil {
			return err
		}
		tally := text.Count(found.Errors, "error") + " and " + text.Count(found.Warnings, "warning") + " in " + text.Count(len(found.Checked), "knowledge or rule file")
		fails := found.Errors > 0 || *strict && found.Warnings > 0
		err = a.emit(found, func(out io.Writer) {
			for _, p := range found.Problems {
				fmt.Fprintln(out, text.OneLine(fmt.Sprintf("%s:%d: %s: %s", p.Path, p.Line, p.Severity, p.Message)))
			}
			if len(found.Checked) == 0 {
				fmt.Fprintln(out, "No knowledge or rule files were found.")
			} else if !fails {
				fmt.Fprintln(out, tally+".")
			}
		})
		if fails {
			return gateError{errors.New(tally)}
		}
		return err
	})
	return command
}
