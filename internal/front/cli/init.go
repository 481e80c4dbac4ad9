package cli

import (
	"bufio"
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
is shown, and the rest of the file is kept as it is. With --instruct, or a yes at a
terminal, the client's rule file also gets two lines: ask for a dossier before a
task, and check its alerts before finishing.`,
		Example: "  dossier init\n  dossier init --agent claude\n  dossier init --agent cursor,codex --dry-run",
		Args:    takes(0, 0),
	}
	var req dossier.AgentRequest
	command.Flags().StringSliceVar(&req.Agents, "agent", nil, "add the MCP server to these `CLIENTS`: "+strings.Join(dossier.Agents(), ", "))
	command.Flags().BoolVar(&req.Instruct, "instruct", false, "with --agent, also tell the agent when to ask, in its rule file")
	command.Flags().BoolVar(&req.DryRun, "dry-run", false, "with --agent, show the edit and do not make it")
	command.RunE = a.withRepo(func(ctx context.Context, repo *dossier.Repo, _ []string) error {
		switch {
		case len(req.Agents) > 0:
			if !command.Flags().Changed("instruct") {
				var err error
				if req.Instruct, err = a.offerInstruction(ctx, repo, req); err != nil {
					return err
				}
			}
			return a.initAgents(repo, req)
		case req.DryRun || req.Instruct || command.Flags().Changed("agent"):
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

// offerInstruction shows the edit to a person and asks. Anyone else is only told of the flag.
func (a *app) offerInstruction(ctx context.Context, repo *dossier.Repo, req dossier.AgentRequest) (bool, error) {
	planned, err := repo.InitAgents(dossier.AgentRequest{Agents: req.Agents, Instruct: true, DryRun: true})
	var diffs string
	for i := 0; err == nil && i < len(planned.Edits); i++ { // a fault is reported by the run itself, if it concerns that
		if edit := planned.Edits[i]; edit.Adds == "instruction" {
			diffs += edit.Diff
		}
	}
	if diffs == "" {
		return false, nil
	}
	if req.DryRun || !a.InTerminal || !a.OutTerminal || a.format == "json" {
		a.note("--instruct would also tell the agent to ask before it starts, and to check its alerts before it finishes")
		return false, nil
	}
	d := &dialogue{app: a, input: bufio.NewReader(a.In)}
	d.say("%s", diffs)
	answer, err := d.ask(ctx, "Also add this instruction? [y/N]")
	if errors.Is(err, errCancelled) {
		return false, nil
	}
	return answer == "y" || answer == "yes", err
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
			case edit.Status == "kept" && edit.Adds == "instruction":
				fmt.Fprintf(out, "Kept %s, which already has the instruction\n", edit.Path)
			case edit.Status == "kept":
				fmt.Fprintf(out, "Kept %s, which already has a server named dossier\n", edit.Path)
			case req.DryRun:
				fmt.Fprintf(out, "Would add the %s to %s\n", edit.Adds, edit.Path)
			case edit.Adds == "instruction":
				fmt.Fprintf(out, "Added the instruction to %s\n", edit.Path)
			case edit.Agent == "codex":
				fmt.Fprintf(out, "Added the server to %s, which Codex reads once you trust the project\n", edit.Path)
			default:
				fmt.Fprintf(out, "Added the server to %s; restart the client, and approve it if asked\n", edit.Path)
			}
		}
	})
}
