package cli

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"github.com/dossier/dossier"
	"github.com/dossier/dossier/internal/front/report"
)

func (a *app) verifyCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "verify FILE [PATH[:FROM-TO]...]",
		Short: "Check any reviewer's comments against the code",
		Long: `Find each comment's quote on either side of the diff, without a model. FILE, or
- for standard input, is {"comments": [{"path", "line", "quote", "message"}]} or SARIF.

Every comment comes back with a status: ok, moved (with the right line),
outside_change, not_found, duplicate, or stale. A cited rule or symbol that does
not exist is flagged. With paths, the comments are on those files, not on a change.

` + reportFormatsHelp,
		Example: "  dossier verify comments.json\n  dossier verify results.sarif --base origin/main --format github",
		Args:    takes(1, -1),
	}
	var req dossier.VerifyRequest
	flags := addChangeFlags(command.Flags())
	command.Flags().StringVar(&req.Snapshot, "snapshot", "", "the snapshot `ID` or revision that was reviewed; comments on files changed since are stale")
	command.Flags().StringVar(&flags.request.RulesFrom, "rules-from", "", "look for cited rules in `REV` (default: the target's tip)")
	failOn := addSeverityGate(command.Flags())
	command.RunE = a.withRepo(func(ctx context.Context, repo *dossier.Repo, args []string) (err error) {
		switch {
		case args[0] == "-" && flags.patch == "-":
			return argumentError{errors.New("the comments and --diff cannot both be read from standard input")}
		case command.Flags().Changed("snapshot") && req.Snapshot == "":
			return argumentError{errors.New("--snapshot is empty")}
		}
		if req.Of, err = a.contextRequest(flags, args[1:]); err != nil {
			return err
		}
		req.Of.Gate = failOn.severity != ""
		if req.Comments, err = a.readInput(args[0]); err != nil {
			return err
		}
		result, err := repo.Verify(ctx, req)
		if err != nil {
			return err
		}
		r := report.OfVerification(result)
		if err := emitAs(a, report.CommentFormats, result, r); err != nil {
			return err
		}
		return failOn.check(r)
	})
	return command
}
