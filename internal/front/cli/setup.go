package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/dossier/dossier"
	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/front/mcpserver"
	"github.com/dossier/dossier/internal/front/report"
)

func (a *app) initCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "init",
		Short: "Write a commented config, or add the MCP server to an agent's",
		Long: `Write .dossier/config.yaml, with the rule files and design documents that the
project has. Nothing is overwritten. Every other command works without it.

With --agent, instead add "dossier mcp" to that client's project config. The edit
is shown, and the rest of the file is kept as it is.`,
		Example: "  dossier init\n  dossier init --agent claude\n  dossier init --agent cursor,codex --dry-run",
		Args:    takes(0, 0),
	}
	var req dossier.AgentRequest
	command.Flags().StringSliceVar(&req.Agents, "agent", nil, "add the MCP server to these `CLIENTS`: "+strings.Join(dossier.Agents(), ", "))
	command.Flags().BoolVar(&req.DryRun, "dry-run", false, "with --agent, show the edit and do not make it")
	command.RunE = a.withRepo(func(ctx context.Context, repo *dossier.Repo, _ []string) error {
		switch {
		case len(req.Agents) > 0:
			return a.initAgents(repo, req)
		case req.DryRun || command.Flags().Changed("agent"):
			return argumentError{errors.New("name a client with --agent")}
		}
		setup, err := repo.Init(ctx)
		if err != nil {
			return err
		}
		return a.emit(setup, func(out io.Writer) {
			for _, path := range setup.Created {
				fmt.Fprintf(out, "Created %s\n", path)
			}
			for _, path := range setup.Kept {
				fmt.Fprintf(out, "Kept %s, which already exists\n", path)
			}
		})
	})
	return command
}

func (a *app) initAgents(repo *dossier.Repo, req dossier.AgentRequest) error {
	setup, err := repo.InitAgents(req)
	if err != nil {
		return err
	}
	if _, err := exec.LookPath("dossier"); err != nil {
		defer a.note("dossier is not on PATH, where the client will look for it; put it there, or write its full path in the config")
	}
	return a.emit(setup, func(out io.Writer) {
		for _, edit := range setup.Edits {
			switch fmt.Fprint(out, edit.Diff); {
			case edit.Status == "kept":
				fmt.Fprintf(out, "Kept %s, which already has a server named dossier\n", edit.Path)
			case req.DryRun:
				fmt.Fprintf(out, "Would add the server to %s\n", edit.Path)
			case edit.Agent == "codex":
				fmt.Fprintf(out, "Added the server to %s, which Codex reads once you trust the project\n", edit.Path)
			default:
				fmt.Fprintf(out, "Added the server to %s; restart the client, and approve it if asked\n", edit.Path)
			}
		}
	})
}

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

func (a *app) indexCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "index",
		Short:   "Warm the cache, and report what is indexed",
		Long:    "Warm the cache, and report what is indexed and what is skipped. No other command needs this first.",
		Example: "  dossier index",
		Args:    takes(0, 0),
		RunE: answering(a, report.Index, func(ctx context.Context, repo *dossier.Repo, _ []string) (*dossier.IndexReport, error) {
			return repo.Index(ctx)
		}),
	}
}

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

func (a *app) mcpCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "mcp",
		Short: "Serve this repository to agents, over the Model Context Protocol",
		Long: `Serve this repository and its worktrees to an agent, on standard input and
output or over streamable HTTP. "dossier init --agent NAME" sets a client up.

With --http and a port alone, only this machine can connect. Any other address
needs ` + mcpserver.TokenVariable + `, which clients send as a bearer token.`,
		Example: "  dossier mcp\n  dossier mcp --http 7410",
		Args:    takes(0, 0),
	}
	address := command.Flags().String("http", "", "serve streamable HTTP at `[HOST:]PORT`, under /mcp")
	command.RunE = func(command *cobra.Command, _ []string) error {
		ctx := command.Context()
		server, err := mcpserver.New(ctx, a.dir, report.Version())
		if err != nil {
			return err
		}
		if !command.Flags().Changed("http") {
			if a.InTerminal {
				a.note(`waiting for an MCP client on standard input; Ctrl-D ends, and "dossier init --agent NAME" sets a client up`)
			}
			return server.Stdio(ctx, a.In, a.Out)
		}
		token := strings.TrimSpace(os.Getenv(mcpserver.TokenVariable))
		checked, err := mcpserver.ListenAddress(*address, token)
		if err != nil {
			return argumentError{err}
		}
		listener, err := new(net.ListenConfig).Listen(ctx, "tcp", checked)
		if err != nil {
			return fmt.Errorf("%w; choose another address, or port 0 for any free one", err)
		}
		a.note(fmt.Sprintf("serving MCP at http://%s/mcp", listener.Addr()))
		return server.HTTP(ctx, listener, token)
	}
	return command
}
