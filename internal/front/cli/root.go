// Package cli is the command line. Arguments go in, and text and an exit code come out;
// each command is one function and one entry in the commands list.
package cli

import (
	"context"
	"fmt"
	"runtime"
	"strings"

	"github.com/spf13/cobra"

	"github.com/dossier/dossier"
	"github.com/dossier/dossier/internal/front/report"
)

type builder func(*app) *cobra.Command

// commands lists the commands by job, in the order of the help.
var commands = []struct {
	title string
	list  []builder
}{
	{"Review a change:", []builder{(*app).contextCommand, (*app).standardsCommand, (*app).reviewCommand, (*app).verifyCommand}},
	{"Explore the code:", []builder{(*app).outlineCommand, (*app).mapCommand, (*app).refsCommand, (*app).searchCommand, (*app).historyCommand}},
	{"Find what is worth building:", []builder{(*app).discoverCommand, (*app).findingsCommand}},
	{"Keep knowledge in order:", []builder{(*app).harvestCommand, (*app).checkCommand}},
	{"Set up:", []builder{(*app).initCommand, (*app).doctorCommand, (*app).indexCommand, (*app).modelCommand, (*app).mcpCommand}},
}

// app is one run of the command line.
type app struct {
	Streams
	dir    string
	format string
}

// Run executes the arguments and returns the exit code.
func Run(ctx context.Context, args []string, streams Streams) int {
	a := &app{Streams: streams}
	root := a.rootCommand()
	root.SetArgs(args)
	command, err := root.ExecuteContextC(ctx)
	if ctx.Err() != nil && err != nil {
		err = ctx.Err()
	}
	return a.exitCode(command, err)
}

// Commands gives the tree of commands and flags, to be inspected and not run.
func Commands() *cobra.Command { return new(app).rootCommand() }

func (a *app) rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "dossier",
		Short: "What a maintainer would know about a change, within a token budget",
		Example: `  dossier context                  the current branch, with uncommitted work
  dossier context --commit HEAD    the last commit
  dossier refs Cart.Total          who uses a definition`,
		Version:       fmt.Sprintf("%s (%s, %s/%s)", report.Version(), runtime.Version(), runtime.GOOS, runtime.GOARCH),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	asGroup(root)
	root.SetIn(a.In)
	root.SetOut(a.Out)
	root.SetErr(a.Err)
	root.SetFlagErrorFunc(func(_ *cobra.Command, err error) error { return argumentError{plainFlagError(err)} })
	root.PersistentFlags().StringVarP(&a.dir, "directory", "C", ".", "run as if started in `DIR`")
	root.PersistentFlags().StringVar(&a.format, "format", "text", "output `FORMAT`: text, json, or another that the command lists")
	for _, group := range commands {
		root.AddGroup(&cobra.Group{ID: group.title, Title: group.title})
		for _, build := range group.list {
			command := build(a)
			command.GroupID = group.title
			root.AddCommand(command)
		}
	}
	completeChoices(root)
	return root
}

// asGroup makes a command that only holds others print its help, and refuse an unknown one.
func asGroup(command *cobra.Command) {
	command.SuggestionsMinimumDistance = 2
	command.RunE = func(command *cobra.Command, _ []string) error { return command.Help() }
	command.Args = func(command *cobra.Command, args []string) error {
		if len(args) == 0 {
			return nil
		}
		if near := command.SuggestionsFor(args[0]); len(near) > 0 {
			return argumentError{fmt.Errorf("unknown command %q (did you mean %s?)", args[0], strings.Join(near, " or "))}
		}
		return argumentError{fmt.Errorf("unknown command %q", args[0])}
	}
}

// takes checks the number of arguments; a negative most means any number.
func takes(least, most int) cobra.PositionalArgs {
	return func(command *cobra.Command, args []string) error {
		if len(args) < least || most >= 0 && len(args) > most {
			return argumentError{fmt.Errorf("wrong number of arguments for %q", strings.TrimSuffix(command.UseLine(), " [flags]"))}
		}
		return nil
	}
}

// withRepo makes a command's RunE: it checks --format, and opens the repository for run.
func (a *app) withRepo(run func(ctx context.Context, repo *dossier.Repo, args []string) error) func(*cobra.Command, []string) error {
	return func(command *cobra.Command, args []string) error {
		if err := a.checkFormat(command); err != nil {
			return err
		}
		repo, err := dossier.Open(command.Context(), a.dir, dossier.Options{Progress: a.progress("Indexing"), Notify: a.note})
		if err != nil {
			return err
		}
		defer repo.Close()
		return run(command.Context(), repo, args)
	}
}
