package cli

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/dossier/dossier/internal/base/text"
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

func (a *app) checkFormat(command *cobra.Command) error {
	formats := formatsOf(command.Name())
	if a.format = strings.ToLower(a.format); !slices.Contains(formats, a.format) {
		return argumentError{fmt.Errorf("unknown format %q, choose from %s", a.format, strings.Join(formats, ", "))}
	}
	return nil
}

// emit prints a result as JSON, or else as the text that render writes, made safe for a terminal.
func (a *app) emit(result any, render func(out io.Writer)) error {
	if a.format == "json" {
		return a.emitJSON(result)
	}
	var out strings.Builder
	render(&out)
	_, err := io.WriteString(a.Out, text.Visible(out.String()))
	return err
}

func (a *app) emitJSON(result any) error {
	encoder := json.NewEncoder(a.Out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(result)
}

// readInput reads the file that an argument names, from the -C folder; "-" is standard input.
func (a *app) readInput(name string) ([]byte, error) {
	const limit = 64 << 20
	in := a.In
	if name != "-" {
		if !filepath.IsAbs(name) {
			name = filepath.Join(a.dir, name)
		}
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
	const width, interval, clearLine = 24, 100 * time.Millisecond, "\r\x1b[K"
	var last time.Time
	drawn := false
	return func(done, total int) {
		switch {
		case done >= total:
			if drawn {
				fmt.Fprint(a.Err, clearLine)
			}
			last, drawn = time.Time{}, false
		case last.IsZero():
			last = time.Now()
		case time.Since(last) >= interval:
			last, drawn = time.Now(), true
			filled := width * done / total
			fmt.Fprintf(a.Err, "%s%s [%s%s] %d/%d", clearLine, label, strings.Repeat("#", filled), strings.Repeat(" ", width-filled), done, total)
		}
	}
}
