package cli

import (
	"context"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/dossier/dossier"
	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/front/report"
	"github.com/dossier/dossier/internal/sys/safefile"
)

// Streams is the terminal, or what stands in for it.
type Streams struct {
	In       io.Reader
	Out, Err io.Writer
	// Each says that the stream is a terminal, where a person is.
	InTerminal, OutTerminal, ErrTerminal bool
}

// SystemStreams is the process's own streams.
func SystemStreams() Streams {
	isTerminal := func(f *os.File) bool { return term.IsTerminal(int(f.Fd())) }
	return Streams{
		In: os.Stdin, Out: os.Stdout, Err: os.Stderr,
		InTerminal: isTerminal(os.Stdin), OutTerminal: isTerminal(os.Stdout), ErrTerminal: isTerminal(os.Stderr),
	}
}

// note writes one line to stderr.
func (a *app) note(message string) {
	fmt.Fprintln(a.Err, "dossier: "+text.OneLine(message))
}

func (a *app) noteAbout(result any) {
	for _, note := range report.Notes(result) {
		a.note(note)
	}
}

// emit prints a result's notes, and then the result as JSON or else as the text that render writes.
func emit[T any](a *app, result T, render func(io.Writer, T)) error {
	if a.noteAbout(result); a.format == "json" {
		return report.JSON(a.Out, result)
	}
	return report.Plain(render)(a.Out, result)
}

// emit is the same for text that needs more than the result.
func (a *app) emit(result any, render func(out io.Writer)) error {
	return emit(a, result, func(out io.Writer, _ any) { render(out) })
}

// emitAs is emit for a command with formats of its own.
func emitAs[T any](a *app, formats []report.Format[T], result any, shown T) error {
	if i := slices.Index(formatNames(formats), a.format); i >= 0 {
		return formats[i].Write(a.Out, shown)
	}
	return report.JSON(a.Out, result)
}

// answering makes the RunE of a command that asks the repository one thing, and prints the answer.
func answering[T any](a *app, render func(io.Writer, T), ask func(context.Context, *dossier.Repo, []string) (T, error)) func(*cobra.Command, []string) error {
	return a.withRepo(func(ctx context.Context, repo *dossier.Repo, args []string) error {
		result, err := ask(ctx, repo, args)
		if err != nil {
			return err
		}
		return emit(a, result, render)
	})
}

func (a *app) checkFormat(command *cobra.Command) error {
	formats := formatsOf(command.Name())
	if a.format = strings.ToLower(a.format); !slices.Contains(formats, a.format) {
		return argumentError{fmt.Errorf("unknown format %q, choose from %s", a.format, strings.Join(formats, ", "))}
	}
	return nil
}

// readInput reads the file that an argument names, from the -C folder; "-" is standard input.
func (a *app) readInput(name string) ([]byte, error) {
	const limit = 64 << 20
	in := a.In
	if name != "-" {
		name = safefile.From(a.dir, name)
		file, err := os.Open(name)
		if err != nil {
			return nil, fmt.Errorf("%w; name a file that can be read, or - for standard input", err)
		}
		defer file.Close()
		in = file
	}
	content, err := io.ReadAll(io.LimitReader(in, limit+1))
	switch {
	case err != nil:
		return nil, fmt.Errorf("%w; name a file that can be read, or - for standard input", err)
	case len(content) > limit:
		return nil, fmt.Errorf("%s is over 64 MiB; give a smaller input", name)
	}
	return content, nil
}

// progress gives a bar that appears on a terminal once the work has lasted long enough to notice.
func (a *app) progress(label string) func(done, total int) {
	if !a.ErrTerminal || os.Getenv("TERM") == "dumb" {
		return nil
	}
	const width, interval = 24, 100 * time.Millisecond
	var last time.Time
	drawn := 0 // columns, which spaces wipe: Windows' own console would print an escape code as it is
	return func(done, total int) {
		switch {
		case done >= total:
			if drawn > 0 {
				fmt.Fprintf(a.Err, "\r%*s\r", drawn, "")
			}
			last, drawn = time.Time{}, 0
		case last.IsZero():
			last = time.Now()
		case time.Since(last) >= interval:
			filled := width * done / total
			bar := fmt.Sprintf("%s [%-*s] %d/%d", label, width, strings.Repeat("#", filled), done, total)
			last, drawn = time.Now(), max(drawn, len(bar))
			fmt.Fprintf(a.Err, "\r%-*s", drawn, bar)
		}
	}
}
