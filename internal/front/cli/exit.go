package cli

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/dossier/dossier"
)

// The exit codes.
const (
	exitDone        = 0
	exitFailed      = 1
	exitUsage       = 2
	exitGate        = 3
	exitInterrupted = 130
)

// argumentError is wrong usage that the command's help explains.
type argumentError struct{ error }

// plainFlagError rewords what the flag parser says of a value that is no number.
func plainFlagError(err error) error {
	if invalid, _, found := strings.Cut(err.Error(), " flag: strconv.Parse"); found && !strings.Contains(err.Error(), "ParseBool") {
		return fmt.Errorf("%s: it takes a number in plain digits", invalid)
	}
	return err
}

// gateError is a check that ran and said no.
type gateError struct{ error }

// readerHasLeft reports whether the other end of a pipe has seen enough, as head does.
func readerHasLeft(err error) bool {
	const brokenPipe, noData syscall.Errno = 109, 232
	return errors.Is(err, syscall.EPIPE) || runtime.GOOS == "windows" && (errors.Is(err, brokenPipe) || errors.Is(err, noData))
}

// exitCode reports an error in one line and maps it to its code.
func (a *app) exitCode(command *cobra.Command, err error) int {
	code := exitFailed
	switch {
	case err == nil, readerHasLeft(err):
		return exitDone
	case errors.Is(err, context.Canceled):
		code, err = exitInterrupted, errors.New("interrupted")
	case errors.As(err, new(argumentError)):
		code, err = exitUsage, fmt.Errorf("%w; see \"%s --help\"", err, command.CommandPath())
	case errors.Is(err, dossier.ErrUsage):
		code = exitUsage
	case errors.As(err, new(gateError)):
		code = exitGate
	}
	a.note(err.Error())
	return code
}
