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

` + postHelp + `
After a push, only what is new is reviewed, and nothing is said twice.

` + reportFormatsHelp,
		Example: `  dossier review --exec 'claude -p'
  dossier review --url http://localhost:11434 --model qwen3-coder --budget 8000
  dossier review --provider anthropic --model claude-sonnet-4-5 --format github --fail-on high
  dossier review --dry-run
  dossier review --post --forge gitea --forge-url https://codeberg.org --pull me/shop#12`,
	}
	var req dossier.ReviewRequest
	addLLMFlags(command.Flags(), &req.LLM)
	command.Flags().BoolVar(&req.DryRun, "dry-run", false, "print exactly what would be sent, and send nothing; with --post, what would be posted")
	command.Flags().IntVar(&req.Rounds, "rounds", review.DefaultRounds, "allow `N` replies for each part; after all but the last, the model is shown what it asks for")
	command.Flags().IntVar(&req.Parallel, "parallel", review.DefaultParallel, "have `N` parts with the model at a time")
	failOn := addSeverityGate(command.Flags())
	post := addPostFlags(command.Flags(), "the review")
	command.Flags().BoolVar(&post.to.Whole, "whole", false, "with --post, review all of the change again")
	flags := addChangeFlags(command.Flags())
	flags.addDossierFlags()
	command.Flags().Lookup("budget").Usage = "the most `TOKENS` of each part"
	command.Flags().Lookup("no-diff").Hidden = true
	command.RunE = a.withRepo(func(ctx context.Context, repo *dossier.Repo, paths []string) (err error) {
		if req.Of, err = a.contextRequest(flags, paths); err != nil {
			return err
		}
		if req.Post, err = post.request("whole"); err != nil {
			return err
		}
		if req.Post != nil {
			req.Post.DryRun, req.DryRun = req.DryRun, false
		}
		if req.Rounds < 1 {
			return argumentError{errors.New("--rounds must be at least 1")}
		}
		req.Of.Gate = failOn.severity != ""
		result, failure := repo.Review(ctx, req)
		if result == nil {
			return failure
		}
		if req.DryRun {
			return a.printPayloads(result)
		}
		r := report.OfReview(result, failure)
		err = a.emitPosted(result.Post, failure, func() error { return emitAs(a, report.CommentFormats, result, r) })
		if err != nil || result.Outcome == "failed" {
			return cmp.Or(failure, err)
		}
		if err := a.verdict(failOn.check(r), failure); err != nil || result.Outcome != "no_model" {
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
