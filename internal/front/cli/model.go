package cli

import (
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/dossier/dossier"
)

func (a *app) modelCommand() *cobra.Command {
	command := &cobra.Command{Use: "model", Short: "Get an embeddings model, to search by meaning too"}
	asGroup(command)
	command.AddCommand(&cobra.Command{
		Use:   "pull [NAME]",
		Short: "Download an embeddings model, and use it from now on",
		Long: `Download a Model2Vec model from Hugging Face, or take one from a folder, and use it
from now on in every repository. It runs on this machine, so no code leaves it.
HF_ENDPOINT, HF_HOME and HF_TOKEN are honoured.`,
		Example: `  dossier model pull                                 the recommended code model
  dossier model pull minishlab/potion-code-16M-v2    another, optionally NAME@REVISION
  dossier model pull ./models/mine                   a folder, used where it is`,
		Args: takes(0, 1),
		RunE: a.pullModel,
	})
	return command
}

func (a *app) pullModel(command *cobra.Command, args []string) error {
	if err := a.checkFormat(command); err != nil {
		return err
	}
	var request dossier.PullModelRequest
	if len(args) > 0 {
		request.Name = a.modelName(args[0])
	}
	if bar := a.progress("Downloading, kB"); bar != nil {
		defer bar(1, 1) // clears the line after a failure too
		request.Progress = func(done, total int64) { bar(int(done/1000), int(total/1000)) }
	}
	model, err := dossier.PullModel(command.Context(), request)
	if err != nil {
		return err
	}
	if model.Overridden {
		a.note("your settings come before this model; to use it, clear DOSSIER_EMBED_URL and DOSSIER_EMBED_MODEL, and embeddings in your config.yaml")
	}
	return a.emit(model, func(out io.Writer) {
		fmt.Fprintf(out, "%s (%d dimensions) is now the default model.\nFiles: %s\n", model.Name, model.Dimensions, model.Dir)
	})
}

// modelName takes a relative folder from the -C folder, and leaves any other name as it is.
func (a *app) modelName(name string) string {
	if name == "" || filepath.IsAbs(name) || a.dir == "." {
		return name
	}
	if info, err := os.Stat(filepath.Join(a.dir, name)); err == nil && info.IsDir() {
		return filepath.Join(a.dir, name)
	}
	return name
}
