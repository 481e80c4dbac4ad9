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
		report, err := repo.Check(ctx, dossier.CheckRequest{Paths: paths})
		if err != nil {
			return err
		}
		for _, skip := range report.Skipped {
			a.note(skip.Path + ": " + skip.Reason)
		}
		tally := text.Count(report.Errors, "error") + " and " + text.Count(report.Warnings, "warning") + " in " + text.Count(len(report.Checked), "knowledge or rule file")
		fails := report.Errors > 0 || *strict && report.Warnings > 0
		err = a.emit(report, func(out io.Writer) {
			for _, p := range report.Problems {
				fmt.Fprintln(out, text.OneLine(fmt.Sprintf("%s:%d: %s: %s", p.Path, p.Line, p.Severity, p.Message)))
			}
			if len(report.Checked) == 0 {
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
