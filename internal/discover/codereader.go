package discover

import (
	"fmt"
	"path"
	"strings"

	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/code/excerpt"
	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/code/graph"
	"github.com/dossier/dossier/internal/code/index"
	"github.com/dossier/dossier/internal/know/findings"
)

// codeReader shows a model the code, masked, and checks what it cites. It is safe for concurrent use.
type codeReader struct {
	view     *index.View
	source   *excerpt.Reader
	excluded func(path string) bool // a source cannot be cited in its own support
}

type listing struct {
	Path  string `json:"path"`
	Lines string `json:"lines"`
}

type citation struct {
	Path  string
	Line  int
	Quote string
}

func (w *codeReader) has(name string) bool {
	return w.view.File(name) != nil && !w.excluded(name) && !strings.HasPrefix(name, ".dossier/")
}

// around lists the definition at a line, or else the lines from there on.
func (w *codeReader) around(name string, line int) listing {
	const mostLines, longestLine = 50, 200
	if !w.has(name) {
		return listing{}
	}
	span := facts.Span{Start: max(line, 1), End: line + mostLines}
	if parsed := w.view.Facts(name); parsed != nil && parsed.DefinitionAt(line) >= 0 {
		span.End = min(span.End, parsed.Definitions[parsed.DefinitionAt(line)].Span.End)
	}
	var out strings.Builder
	for i, content := range w.source.File(name).Lines(span) {
		fmt.Fprintf(&out, "%d: %s\n", span.Start+i, text.Clip(content, longestLine))
	}
	return listing{name, out.String()}
}

// named lists the start of a file, or a definition.
func (w *codeReader) named(name string) listing {
	if w.has(name) {
		return w.around(name, 0)
	}
	g := graph.New(w.view)
	if symbols := g.Lookup(name); len(symbols) > 0 {
		return w.around(symbols[0].Path, g.Definition(symbols[0]).Line)
	}
	return listing{}
}

// confirm finds the quoted line, the nearest to where it is said to be. A short quote must be exactly there.
func (w *codeReader) confirm(c citation) (findings.Evidence, bool) {
	const telling = 8 // characters
	first, _, _ := strings.Cut(strings.TrimSpace(c.Quote), "\n")
	name, quote := path.Clean(c.Path), text.Squeeze(strings.TrimPrefix(first, fmt.Sprintf("%d:", c.Line)))
	if !w.has(name) || quote == "" {
		return findings.Evidence{}, false
	}
	file, best := w.source.File(name), findings.Evidence{}
	distance := func(line int) int { return max(line-c.Line, c.Line-line) }
	for i, line := range file.Lines(file.All()) {
		fits := len(quote) >= telling && strings.Contains(text.Squeeze(line), quote) || i+1 == c.Line && text.Squeeze(line) == quote
		if fits && (best.Line == 0 || distance(i+1) < distance(best.Line)) {
			best = findings.Evidence{Kind: findings.Cited, Path: name, Line: i + 1, Text: "`" + text.Clip(text.Squeeze(line), 160) + "`"}
		}
	}
	return best, best.Line > 0
}
