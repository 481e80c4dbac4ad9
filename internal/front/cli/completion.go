package cli

import (
	"slices"

	"github.com/spf13/cobra"

	"github.com/dossier/dossier"
	"github.com/dossier/dossier/internal/review/verify"
)

// choices gives the values of a command's flag, or nil if they are not a fixed few.
func choices(command, flag string) []string {
	switch {
	case flag == "format":
		return formatsOf(command)
	case flag == "fail-on" && command == "context":
		return append(dossier.AlertKinds(), "all")
	}
	return map[string][]string{
		"agent":    dossier.Agents(),
		"cleanup":  {"archive", "delete", "keep"},
		"fail-on":  verify.Severities,
		"provider": {"openai", "anthropic"},
		"status":   {"new", "open", "shipped", "rejected", "all"},
	}[flag]
}

func formatsOf(command string) []string {
	return slices.Concat([]string{"text", "json"}, map[string][]string{
		"context":   {"markdown", "xml", "html", "alerts", "sarif"},
		"discover":  {"html"},
		"review":    {"markdown", "sarif", "github"},
		"standards": {"markdown"},
		"verify":    {"markdown", "sarif", "github"},
	}[command])
}

// completeChoices lets a shell offer the choices of each flag of a command and its subcommands.
func completeChoices(command *cobra.Command) {
	for _, flag := range []string{"agent", "cleanup", "fail-on", "format", "provider", "status"} {
		// It fails where the command has no such flag, or only inherits it.
		_ = command.RegisterFlagCompletionFunc(flag, func(asked *cobra.Command, _ []string, _ string) ([]string, cobra.ShellCompDirective) {
			return choices(asked.Name(), flag), cobra.ShellCompDirectiveNoFileComp
		})
	}
	for _, sub := range command.Commands() {
		completeChoices(sub)
	}
}
