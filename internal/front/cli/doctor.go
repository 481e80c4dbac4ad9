package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/dossier/dossier"
	"github.com/dossier/dossier/internal/base/text"
)

func (a *app) doctorCommand() *cobra.Command {
	var req dossier.DoctorRequest
	command := &cobra.Command{
		Use:   "doctor",
		Short: "Check git, the config, the index and any model, with a remedy for each fault",
		Long: `Try git, the config, the index, the history, the data folder, and any language
model, embeddings model or Qdrant server. A model is asked one short question.
Exit 3 means that a check failed, which also stops "dossier discover".`,
		Example: "  dossier doctor\n  dossier doctor --exec 'claude -p'    also try this model",
		Args:    takes(0, 0),
		RunE: func(command *cobra.Command, _ []string) error {
			if err := a.checkFormat(command); err != nil {
				return err
			}
			repo, err := dossier.Open(command.Context(), a.dir, dossier.Options{Progress: a.progress("Indexing"), Notify: a.note})
			if err != nil { // that is a diagnosis too
				cause, remedy, _ := strings.Cut(err.Error(), "; ")
				check := dossier.HealthCheck{Name: "git", Status: "failed", Detail: cause, Remedy: cmp.Or(remedy, "make `git status` work there")}
				return a.emitHealth(&dossier.Health{Schema: dossier.Schema, Checks: []dossier.HealthCheck{check}})
			}
			defer repo.Close()
			health, err := repo.Doctor(command.Context(), req)
			if err != nil {
				return err
			}
			return a.emitHealth(health)
		},
	}
	addDoctorFlags(command.Flags(), &req)
	return command
}

func addDoctorFlags(set *pflag.FlagSet, req *dossier.DoctorRequest) {
	set.StringVar(&req.DataDir, "data-dir", "", "the `DIR` of discovery's record, from the repository's root (default .dossier)")
	set.BoolVar(&req.NoModel, "no-model", false, "use no language model, even if one is set up")
	addLLMFlags(set, &req.LLM)
}

func (a *app) emitHealth(health *dossier.Health) error {
	err := a.emit(health, func(out io.Writer) {
		for _, check := range health.Checks {
			fmt.Fprintf(out, "%-8s %-11s %s\n", check.Status, check.Name, text.OneLine(check.Detail))
			if check.Remedy != "" {
				fmt.Fprintf(out, "%20s -> %s\n", "", text.OneLine(check.Remedy))
			}
		}
	})
	if err == nil && !health.Healthy {
		return gateError{errors.New("a check failed; follow its remedy")}
	}
	return err
}
