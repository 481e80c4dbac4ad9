package cli

import (
	"slices"

	"github.com/spf13/cobra"

	"github.com/dossier/dossier"
	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/front/report"
	"github.com/dossier/dossier/internal/harvest"
	"github.com/dossier/dossier/internal/know/findings"
	"github.com/dossier/dossier/internal/review/alerts"
	"github.com/dossier/dossier/internal/review/verify"
	"github.com/dossier/dossier/internal/sys/llm"
)

// choices gives the values of a command's flag, or nil if they are not a fixed few.
func choices(command, flag string) []string {
	switch {
	case flag == "format":
		return formatsOf(command)
	case flag == "fail-on" && command == "context":
		return append(convert.All(alerts.Kinds, func(k alerts.Kind) string { return k.Name + "\t" + k.Description }), "all")
	}
	return map[string][]string{
		"agent":    dossier.Agents(),
		"cleanup":  harvest.Cleanups,
		"fail-on":  verify.Severities,
		"provider": llm.Providers(),
		"status":   append(convert.All(findings.Statuses, func(s findings.Status) string { return string(s) }), "all"),
	}[flag]
}

func formatsOf(command string) []string {
	comments := formatNames(report.CommentFormats)[1:]
	return slices.Concat([]string{"text", "json"}, map[string][]string{
		"context": formatNames(report.DossierFormats)[1:], "review": comments, "verify": comments, "discover": {"html"}, "standards": {"markdown"},
	}[command])
}

func formatNames[T any](formats []report.Format[T]) []string {
	return convert.All(formats, func(f report.Format[T]) string { return f.Name })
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
