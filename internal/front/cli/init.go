package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"strings"

	"github.com/spf13/cobra"

	"github.com/dossier/dossier"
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
