package git

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/base/text"
)

// guards override whatever in a repository's config would run a program. Only
// plumbing is used, and none of it compares working files, so no filter runs.
var guards = []string{
	"--no-pager", "--no-optional-locks", "--no-replace-objects", "--literal-pathspecs",
	"-c", "core.fsmonitor=", // older versions would run "false" as a program
	"-c", "core.hooksPath=" + os.DevNull,
	"-c", "core.useReplaceRefs=false",
	"-c", "core.untrackedCache=false",
	"-c", "core.bigFileThreshold=8m",
	"-c", "core.packedGitWindowSize=2m", "-c", "core.packedGitLimit=16m", // or git maps whole packs, to no gain
	"-c", "core.deltaBaseCacheLimit=24m",
	"-c", "log.showSignature=false",
	"-c", "protocol.allow=never",
	"-c", "safe.bareRepository=explicit",
	"-c", "advice.graftFileDeprecated=false",
}

var guardVariables = []string{
	"GIT_NO_LAZY_FETCH=1",
	"GIT_ALLOW_PROTOCOL=", // unlike protocol.allow, config cannot make exceptions to it
	"GIT_GRAFT_FILE=" + os.DevNull,
	"GIT_TERMINAL_PROMPT=0",
	"LC_ALL=C", // some failures can be told apart only by their words
}

// inherited are the prefixes of the GIT_ variables that are passed on: those
// that locate the user's own config and installation.
var inherited = []string{
	"GIT_CONFIG_GLOBAL=", "GIT_CONFIG_SYSTEM=", "GIT_CONFIG_NOSYSTEM=", "GIT_CONFIG_COUNT=", "GIT_CONFIG_KEY_",
	"GIT_CONFIG_VALUE_", "GIT_CEILING_DIRECTORIES=", "GIT_DISCOVERY_ACROSS_FILESYSTEM=", "GIT_EXEC_PATH=",
}

func command(ctx context.Context, dir string, variables []string, args ...string) *exec.Cmd {
	environment := slices.DeleteFunc(os.Environ(), func(variable string) bool {
		return strings.HasPrefix(variable, "GIT_") && !text.HasAnyPrefix(variable, inherited...)
	})
	cmd := exec.CommandContext(ctx, "git", slices.Concat(guards, args)...)
	cmd.Dir = dir
	cmd.Env = slices.Concat(environment, guardVariables, variables)
	return cmd
}

func (r *Repo) command(ctx context.Context, args ...string) *exec.Cmd {
	return command(ctx, r.Root, []string{"GIT_DIR=" + r.gitDir, "GIT_WORK_TREE=" + r.Root, "GIT_INDEX_FILE=" + r.indexFile}, args...)
}

// run returns what a git command printed.
func (r *Repo) run(ctx context.Context, args ...string) (string, error) {
	return output(ctx, r.command(ctx, args...))
}

// runWithInput is run with standard input.
func (r *Repo) runWithInput(ctx context.Context, input string, args ...string) (string, error) {
	cmd := r.command(ctx, args...)
	cmd.Stdin = strings.NewReader(input)
	return output(ctx, cmd)
}

// output returns what cmd printed, even if it then failed.
func output(ctx context.Context, cmd *exec.Cmd) (string, error) {
	var stdout, stderr doubling
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	err := cmd.Run()
	if ctx.Err() != nil {
		return "", ctx.Err()
	}
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		err = &commandError{name: cmd.Args[1+len(guards)], code: exit.ExitCode(), stderr: stderr.String()}
	}
	return stdout.String(), err
}

// doubling is a builder for the megabytes of a large tree, which one that grows by a quarter would copy five times over.
type doubling struct{ strings.Builder }

func (d *doubling) Write(data []byte) (int, error) {
	d.Grow(len(data))
	return d.Builder.Write(data)
}

// commandError is a git command that ran and failed.
type commandError struct {
	name   string
	code   int
	stderr string
}

func (e *commandError) Error() string {
	lines := strings.Split(strings.TrimSpace(e.stderr), "\n")
	cause := lines[max(0, slices.IndexFunc(lines, func(line string) bool { return strings.HasPrefix(line, "fatal: ") }))]
	if cause == "" {
		cause = fmt.Sprintf("exit status %d", e.code)
	}
	return fmt.Sprintf("git %s: %s", e.name, strings.TrimPrefix(cause, "fatal: "))
}

// answeredNo reports whether a command that asks a question exited with 1.
func answeredNo(err error) bool {
	failed, ok := errors.AsType[*commandError](err)
	return ok && failed.code == 1
}

// splitNUL splits output whose every field ends with a NUL.
func splitNUL(out string) []string {
	if out == "" {
		return nil
	}
	return strings.Split(strings.TrimSuffix(out, "\x00"), "\x00")
}
