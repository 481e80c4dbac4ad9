package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/dossier/dossier"
	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/base/tokens"
	"github.com/dossier/dossier/internal/front/report"
	"github.com/dossier/dossier/internal/review"
	"github.com/dossier/dossier/internal/sys/llm"
)

func (a *app) reviewCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "review [PATH[:FROM-TO]...]",
		Short: "Have a model review a change, and verify its comments",
		Long: `Send the dossier to a model, in parts if the change is large, and check each
comment against the code. With no model set up, give the alerts alone.

The model comes from these flags, from DOSSIER_LLM_EXEC, _URL, _PROVIDER, _MODEL
and _API_KEY, or from your own config.yaml; never from the repository.

` + reportFormatsHelp,
		Example: `  dossier review --exec 'claude -p'
  dossier review --url http://localhost:11434 --model qwen3-coder --budget 8000
  dossier review --provider anthropic --model claude-sonnet-4-5 --format github --fail-on high
  dossier review --dry-run`,
	}
	var req dossier.ReviewRequest
	addLLMFlags(command.Flags(), &req.LLM)
	command.Flags().BoolVar(&req.DryRun, "dry-run", false, "print exactly what would be sent, and send nothing")
	command.Flags().IntVar(&req.Parallel, "parallel", review.DefaultParallel, "have `N` parts with the model at a time")
	failOn := addSeverityGate(command.Flags())
	flags := addChangeFlags(command.Flags())
	flags.addDossierFlags()
	command.Flags().Lookup("budget").Usage = "the most `TOKENS` of each part"
	command.Flags().Lookup("no-diff").Hidden = true
	command.RunE = a.withRepo(func(ctx context.Context, repo *dossier.Repo, paths []string) (err error) {
		if req.Of, err = a.contextRequest(flags, paths); err != nil {
			return err
		}
		req.Of.Gate = *failOn != ""
		result, failure := repo.Review(ctx, req)
		if result == nil {
			return failure
		}
		if req.DryRun {
			return a.printPayloads(result)
		}
		r := report.OfReview(result, failure)
		if err := emitAs(a, report.CommentFormats, result, r); err != nil || failure != nil {
			return cmp.Or(failure, err)
		}
		if err := failOn.check(r); err != nil || result.Outcome != "no_model" {
			return err
		}
		if req.Of.Gate {
			return errors.New("--fail-on cannot pass a change that no model reviewed; set one up, or gate on alerts alone with \"dossier context --fail-on\"")
		}
		if a.format != "text" { // the text has said so already
			a.note(llm.ErrNoModel.Error())
		}
		return nil
	})
	return command
}

// printPayloads keeps stdout to the bytes that would be sent, and a line end after each body.
func (a *app) printPayloads(result *dossier.Review) error {
	total := 0
	for _, payload := range result.Payloads {
		total += tokens.Count(payload)
	}
	a.note(fmt.Sprintf("nothing was sent; %s of about %d tokens in all would go to %s",
		text.Count(len(result.Payloads), "request"), total, cmp.Or(result.Model, "the model, once one is set up")))
	return a.emit(result, func(out io.Writer) {
		for _, payload := range result.Payloads {
			if fmt.Fprint(out, payload); payload[len(payload)-1] != '\n' {
				fmt.Fprintln(out)
			}
		}
	})
}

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
		req.Of.Gate = *failOn != ""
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
