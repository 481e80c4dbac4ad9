package cli

import (
	"context"
	"errors"
	"io"

	"github.com/spf13/cobra"

	"github.com/dossier/dossier"
	"github.com/dossier/dossier/internal/front/report"
)

func (a *app) discoverCommand() *cobra.Command {
	var req dossier.DiscoverRequest
	var limit int
	command := &cobra.Command{
		Use:   "discover [SOURCE...]",
		Short: "Find and score the problems that are worth building against",
		Long: `Read sources and the history, score each problem against this code, and queue
those that reach 0.6 in .dossier/findings. A source is a YAML, JSON, Markdown,
HTML, PDF or .url file, a folder of them, or a URL. With none, the repository's
root and findings/ are scanned. No model is needed; one that is set up is used.

If none reaches 0.6, one retry accepts 0.5 and also scans docs/. Exit 3 means that
none passed even then, that all sources failed, or that a health check did.`,
		Example: `  dossier discover                              the history, the root and findings/
  dossier discover audit.pdf https://example.org/post
  dossier discover issues.json --focus src/billing --dry-run
  dossier discover --format html > findings.html
  dossier discover --data-dir .pipeline --session ID`,
		RunE: a.withRepo(func(ctx context.Context, repo *dossier.Repo, args []string) error {
			if req.Sources = args; limit < 0 {
				return argumentError{errors.New("--limit cannot be negative")}
			}
			found, err := repo.Discover(ctx, req)
			if err != nil {
				return err
			}
			if a.format == "html" {
				a.noteAbout(found)
				err = found.WriteHTML(a.Out)
			} else {
				err = a.emit(found, func(out io.Writer) { _, _ = io.WriteString(out, found.Text(limit)) })
			}
			if err == nil && found.Outcome != dossier.OutcomePass {
				return gateError{errors.New(found.Reason)}
			}
			return err
		}),
	}
	flags := command.Flags()
	flags.BoolVar(&req.Fetch, "fetch", false, "also fetch the URLs that files hold, from public addresses only")
	flags.StringVar(&req.Focus, "focus", "", "keep to a file, a folder or a `TOPIC`; a model then verifies each finding alone")
	flags.BoolVar(&req.DryRun, "dry-run", false, "show what would be queued, and store nothing")
	flags.IntVar(&limit, "limit", 20, "show at most `N` findings in text; 0 gives all")
	flags.StringVar(&req.Session, "session", "", "join the pipeline session with this `ID`, which must be at stage 1")
	flags.StringVar(&req.Finding, "finding", "", "join the pipeline run for the finding with this `ID`")
	addDoctorFlags(flags, &req.DoctorRequest)
	return command
}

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
