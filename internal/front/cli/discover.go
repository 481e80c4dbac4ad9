package cli

import (
	"context"
	"errors"
	"io"

	"github.com/spf13/cobra"

	"github.com/dossier/dossier"
)

func (a *app) discoverCommand() *cobra.Command {
	var req dossier.DiscoverRequest
	var limit int
	command := &cobra.Command{
		Use:   "discover [SOURCE...]",
		Short: "Find and score the problems that are worth building against",
		Long: `Read sources and the history, score each problem against this code, and queue
the best that reach 0.6 in .dossier/findings. A source is a YAML, JSON, CSV,
Markdown, HTML, PDF or .url file, a folder of them, or a URL. With none, the root
and findings/ are scanned, and the code is searched for TODOs, skipped tests,
repeated, untested and reverted fixes, and flaws such as tests that cannot fail,
unused code and stale comments. A model is used only if one is set up.

If none reaches 0.6, one retry accepts 0.5 and also scans docs/. Exit 3 means that
none passed even then, that all sources failed, or that a health check did.`,
		Example: `  dossier discover                              the code, the history and findings/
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
	flags.IntVar(&req.Max, "max", 0, "queue only the best `N` findings, and count the rest (default 25)")
	flags.IntVar(&limit, "limit", 20, "show at most `N` findings in text; 0 gives all")
	flags.StringVar(&req.Session, "session", "", "join the pipeline session with this `ID`, which must be at stage 1")
	flags.StringVar(&req.Finding, "finding", "", "join the pipeline run for the finding with this `ID`")
	addDoctorFlags(flags, &req.DoctorRequest)
	return command
}
