package cli

import (
	"context"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/dossier/dossier"
	"github.com/dossier/dossier/internal/base/text"
)

func (a *app) findingsCommand() *cobra.Command {
	command := a.findingsListCommand() // the queue is what the bare command is asked for
	list := command.RunE
	asGroup(command)
	command.Use, command.Short, command.RunE = "findings", "List, show and decide on the queue of findings", list
	command.Long = `The queue holds what "dossier discover" found, one file each in .dossier/findings.
A finding is new, open (accepted), shipped or rejected. A commit on the default
branch whose message says "Fixes ID" ships it. Here the start of an id is enough;
a commit needs all of it.`
	command.Example = "  dossier findings list\n  dossier findings show F-3fa2\n  dossier findings set F-3fa2 rejected --reason 'by design'"
	command.AddCommand(a.findingsListCommand(), a.findingsShowCommand(), a.findingsSetCommand())
	return command
}

func (a *app) findingsListCommand() *cobra.Command {
	var req dossier.FindingsRequest
	command := &cobra.Command{
		Use:     "list",
		Short:   "List the findings, the best first",
		Example: "  dossier findings list --focus src/billing\n  dossier findings list --status shipped,rejected",
		Args:    takes(0, 0),
		RunE: a.withRepo(func(ctx context.Context, repo *dossier.Repo, _ []string) error {
			found, err := repo.Findings(ctx, req)
			if err != nil {
				return err
			}
			return a.emit(found, func(out io.Writer) { _, _ = io.WriteString(out, found.Text()) })
		}),
	}
	command.Flags().StringSliceVar(&req.Statuses, "status", nil, "list those with this `STATUS`: new, open, shipped, rejected or all (default new,open)")
	command.Flags().StringVar(&req.Focus, "focus", "", "keep to a file, a folder or a `TOPIC`")
	command.Flags().IntVar(&req.Limit, "limit", 0, "show at most `N` findings; 0 gives all")
	return command
}

func (a *app) findingsShowCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "show ID...",
		Short:   "Show findings with their scores, evidence, sources and decisions",
		Example: "  dossier findings show F-3fa2",
		Args:    takes(1, -1),
		RunE: a.withRepo(func(ctx context.Context, repo *dossier.Repo, args []string) error {
			found, err := repo.Findings(ctx, dossier.FindingsRequest{IDs: args})
			if err != nil {
				return err
			}
			return a.emit(found, func(out io.Writer) {
				for i, f := range found.Findings {
					if i > 0 {
						fmt.Fprintln(out)
					}
					fmt.Fprint(out, f.Text())
				}
			})
		}),
	}
}

func (a *app) findingsSetCommand() *cobra.Command {
	var decision dossier.Decision
	command := &cobra.Command{
		Use:   "set ID... STATUS",
		Short: "Mark findings as new, open, shipped or rejected",
		Long: `Mark findings as new, open (accepted), shipped or rejected. A shipped one never
returns, and a rejected one only with new evidence. Each decision nudges the
scores of later findings that have the same category, files or source.`,
		Example: "  dossier findings set F-3fa2 F-90c1 open\n  dossier findings set F-77be rejected --reason 'by design'",
		Args:    takes(2, -1),
		RunE: a.withRepo(func(ctx context.Context, repo *dossier.Repo, args []string) error {
			decision.IDs, decision.Status = args[:len(args)-1], args[len(args)-1]
			decided, err := repo.Decide(ctx, decision)
			if err != nil {
				return err
			}
			return a.emit(decided, func(out io.Writer) {
				for _, f := range decided.Findings {
					fmt.Fprintf(out, "%s is %s: %s\n", f.ID, f.Status, text.OneLine(f.Summary))
				}
			})
		}),
	}
	command.Flags().StringVar(&decision.Reason, "reason", "", "keep this `TEXT` with the decision")
	return command
}
