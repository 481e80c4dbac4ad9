package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/dossier/dossier"
	"github.com/dossier/dossier/internal/front/report"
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
		RunE: answering(a, report.Findings, func(ctx context.Context, repo *dossier.Repo, _ []string) (*dossier.Findings, error) {
			return repo.Findings(ctx, req)
		}),
	}
	command.Flags().StringSliceVar(&req.Statuses, "status", nil, "list those with this `STATUS`: new, open, shipped, rejected, gone or all (default new,open)")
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
		RunE: answering(a, report.FindingsInFull, func(ctx context.Context, repo *dossier.Repo, args []string) (*dossier.Findings, error) {
			return repo.Findings(ctx, dossier.FindingsRequest{IDs: args})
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
		RunE: answering(a, report.Decided, func(ctx context.Context, repo *dossier.Repo, args []string) (*dossier.Findings, error) {
			decision.IDs, decision.Status = args[:len(args)-1], args[len(args)-1]
			return repo.Decide(ctx, decision)
		}),
	}
	command.Flags().StringVar(&decision.Reason, "reason", "", "keep this `TEXT` with the decision")
	return command
}
