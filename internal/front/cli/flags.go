package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/dossier/dossier"
	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/front/report"
	"github.com/dossier/dossier/internal/harvest"
	"github.com/dossier/dossier/internal/know/findings"
	"github.com/dossier/dossier/internal/review"
	"github.com/dossier/dossier/internal/review/alerts"
	"github.com/dossier/dossier/internal/review/forge"
	"github.com/dossier/dossier/internal/review/verify"
	"github.com/dossier/dossier/internal/sys/llm"
)

// changeFlags are the flags that name a change and size its dossier, the same in every command.
type changeFlags struct {
	set     *pflag.FlagSet
	request dossier.ContextRequest
	patch   string

	docs, similarBudget, ast, repoMap, similar int
	minSimilarity                              float64
}

// addChangeFlags adds the flags that say which change is meant.
func addChangeFlags(set *pflag.FlagSet) *changeFlags {
	f := &changeFlags{set: set}
	set.SortFlags = false
	set.StringVar(&f.request.Base, "base", "", "the target `REV` (default: the remote's HEAD, main or master)")
	set.StringVar(&f.request.Head, "head", "", "take `REV` in place of the working tree")
	set.StringVar(&f.request.Commit, "commit", "", "take one commit, `REV`, against its first parent")
	set.BoolVar(&f.request.Staged, "staged", false, "take what is staged")
	set.StringVar(&f.patch, "diff", "", "take the patch in `FILE`, or - for standard input")
	set.StringArrayVar(&f.request.Only, "only", nil, "keep only changed paths that match `GLOB` (repeatable)")
	set.StringArrayVar(&f.request.Exclude, "exclude", nil, "leave out changed paths that match `GLOB` (repeatable)")
	return f
}

// addDossierFlags adds the flags that say what goes into the dossier.
func (f *changeFlags) addDossierFlags() {
	f.set.StringVar(&f.request.Intent, "intent", "", "what the change is for: `TEXT`, or @FILE (default: its commit messages)")
	f.set.StringVar(&f.request.RulesFrom, "rules-from", "", "take rules and config from `REV` (default: the target's tip)")
	f.set.IntVar(&f.request.Budget, "budget", dossier.DefaultBudget, "the most `TOKENS` of output")
	f.set.BoolVar(&f.request.NoDiff, "no-diff", false, "leave the diff out")
	f.set.IntVar(&f.docs, "docs-budget", 0, "`TOKENS` for project rules; 0 turns them off")
	f.set.IntVar(&f.ast, "ast-budget", 0, "`TOKENS` for definitions, callers and tests; 0 turns them off")
	f.set.IntVar(&f.similarBudget, "similar-budget", 0, "`TOKENS` for similar code; 0 turns it off")
	f.set.IntVar(&f.repoMap, "map-budget", 0, "`TOKENS` for the repository map; 0 turns it off")
	f.set.IntVar(&f.similar, "similar", review.DefaultSimilar, "show at most `N` similar chunks")
	f.set.Float64Var(&f.minSimilarity, "min-similarity", review.DefaultMinSimilarity, "the least similarity, `S` from 0 to 1")
}

// given is the flag's value if the user set it, so that the config decides otherwise.
func given[T any](set *pflag.FlagSet, name string, value T) *T {
	if !set.Changed(name) {
		return nil
	}
	return &value
}

// contextRequest completes the flags' request, reading the files that they name.
func (a *app) contextRequest(f *changeFlags, paths []string) (dossier.ContextRequest, error) {
	req := f.request
	req.Paths = paths
	req.DocsBudget, req.ASTBudget = given(f.set, "docs-budget", f.docs), given(f.set, "ast-budget", f.ast)
	req.SimilarBudget, req.MapBudget = given(f.set, "similar-budget", f.similarBudget), given(f.set, "map-budget", f.repoMap)
	req.Similar, req.MinSimilarity = given(f.set, "similar", f.similar), given(f.set, "min-similarity", f.minSimilarity)
	if !f.set.Changed("budget") {
		req.Budget = 0
	} else if req.Budget < dossier.MinBudget {
		return req, argumentError{fmt.Errorf("--budget must be at least %d", dossier.MinBudget)}
	}
	// An unset variable in a script must not quietly pick another change.
	for _, name := range []string{"base", "head", "commit", "diff", "rules-from"} {
		if f.set.Changed(name) && f.set.Lookup(name).Value.String() == "" {
			return req, argumentError{fmt.Errorf("--%s is empty", name)}
		}
	}
	// pre-commit stages nothing when it is given a range, and hands that to its hooks in these variables.
	from, to := os.Getenv("PRE_COMMIT_FROM_REF"), os.Getenv("PRE_COMMIT_TO_REF")
	if req.Staged && from != "" && to != "" && req.Head == "" {
		req.Staged, req.Base, req.Head = false, cmp.Or(req.Base, from), to
	}
	if f.patch == "-" && req.Intent == "@-" {
		return req, argumentError{errors.New("--diff and --intent cannot both read standard input")}
	}
	var err error
	if f.patch != "" {
		if req.Patch, err = a.readInput(f.patch); err != nil {
			return req, fmt.Errorf("--diff: %w", err)
		}
	}
	if req.Intent, err = a.textOrFile("intent", req.Intent); err != nil {
		return req, err
	}
	if req.Task, err = a.textOrFile("task", req.Task); err == nil && f.set.Changed("task") && req.Task == "" {
		err = argumentError{errors.New("--task is empty; say what is to be done")}
	}
	return req, err
}

// textOrFile is a flag's value or, for @FILE, that file's text.
func (a *app) textOrFile(flag, value string) (string, error) {
	name, isFile := strings.CutPrefix(value, "@")
	if !isFile {
		return value, nil
	}
	raw, err := a.readInput(name)
	if err != nil {
		return "", fmt.Errorf("--%s: %w; for a text that starts with @, put a space before it", flag, err)
	}
	content, isText := text.Decode(raw)
	if !isText {
		return "", fmt.Errorf("--%s: %s is binary; name a text file", flag, name)
	}
	if text.Doubtful(raw) {
		a.note("--" + flag + ": " + name + " is " + text.NotUnicode)
	}
	return content, nil
}

// addLLMFlags adds the flags that choose a model. There is none for the key, which other users could see.
func addLLMFlags(set *pflag.FlagSet, llm *dossier.LLM) {
	set.StringVar(&llm.Exec, "exec", "", "use a shell `COMMAND` as the model: the prompt is its input, such as 'claude -p'")
	set.StringVar(&llm.URL, "url", "", "use the OpenAI-compatible server at `URL`; its key is DOSSIER_LLM_API_KEY")
	set.StringVar(&llm.Provider, "provider", "", "use the protocol, and without --url the service, of `NAME`: anthropic or openai")
	set.StringVar(&llm.Model, "model", "", "the model's `NAME`")
	set.DurationVar(&llm.Timeout, "timeout", 0, "the longest `TIME` to wait for one reply (default 10m)")
}

const reportFormatsHelp = "Formats: text, markdown, json, sarif, and github for annotations in a workflow."

// severityGate is --fail-on and --fail-scope.
type severityGate struct {
	severity severity // "" for no gate
	scope    failScope
}

type (
	severity  string
	failScope string
)

var failScopes = []string{"all", "change"}

func addSeverityGate(set *pflag.FlagSet) *severityGate {
	g := &severityGate{}
	set.Var(&g.severity, "fail-on", "exit 3 on a remark of this `SEVERITY` or graver: "+strings.Join(verify.Severities, ", "))
	set.Var(&g.scope, "fail-scope", "the `REMARKS` that --fail-on counts: all (the default), or change to leave out those on old code")
	return g
}

func (s *severity) String() string { return string(*s) }
func (*severity) Type() string     { return "severity" }

func (s *severity) Set(word string) error {
	if *s = severity(verify.Severity(word)); *s == "" || strings.EqualFold(word, "none") {
		return fmt.Errorf("choose from %s", strings.Join(verify.Severities, ", "))
	}
	return nil
}

func (s *failScope) String() string { return string(*s) }
func (*failScope) Type() string     { return "scope" }

func (s *failScope) Set(word string) error {
	if *s = failScope(strings.ToLower(word)); !slices.Contains(failScopes, string(*s)) {
		return fmt.Errorf("choose from %s", strings.Join(failScopes, ", "))
	}
	return nil
}

func (g *severityGate) check(r report.Comments) error {
	if failure := r.Failure(string(g.severity), g.scope == "change"); failure != "" {
		return gateError{errors.New(failure)}
	}
	return nil
}

// choices gives the values of a command's flag, or nil if they are not a fixed few.
func choices(command, flag string) []string {
	switch {
	case flag == "format":
		return formatsOf(command)
	case flag == "fail-on" && command == "context":
		return append(convert.All(alerts.Kinds, func(k alerts.Kind) string { return k.Name + "\t" + k.Description }), "all")
	}
	return map[string][]string{
		"agent":      dossier.Agents(),
		"cleanup":    harvest.Cleanups,
		"fail-on":    verify.Severities,
		"fail-scope": failScopes,
		"forge":      forge.Names(),
		"provider":   llm.Providers(),
		"status":     append(convert.All(findings.Statuses, func(s findings.Status) string { return string(s) }), "all"),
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
	for _, flag := range []string{"agent", "cleanup", "fail-on", "fail-scope", "forge", "format", "provider", "status"} {
		// It fails where the command has no such flag, or only inherits it.
		_ = command.RegisterFlagCompletionFunc(flag, func(asked *cobra.Command, _ []string, _ string) ([]string, cobra.ShellCompDirective) {
			return choices(asked.Name(), flag), cobra.ShellCompDirectiveNoFileComp
		})
	}
	for _, sub := range command.Commands() {
		completeChoices(sub)
	}
}
