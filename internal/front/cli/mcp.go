package cli

import (
	"fmt"
	"net"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/dossier/dossier/internal/front/mcpserver"
	"github.com/dossier/dossier/internal/front/report"
)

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
