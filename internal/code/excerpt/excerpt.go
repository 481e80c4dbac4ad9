// Package excerpt quotes a snapshot's files. A path and a range of lines or a definition go in,
// and their text comes out with secrets masked.
package excerpt

import (
	"slices"
	"strings"
	"sync"

	"github.com/dossier/dossier/internal/base/notebook"
	"github.com/dossier/dossier/internal/base/secrets"
	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/sys/snapshot"
)

// Reader reads each file once. It is safe for concurrent use.
type Reader struct {
	snap  *snapshot.Snapshot
	files sync.Map // path to func() *File
}

// NewReader quotes from snap.
func NewReader(snap *snapshot.Snapshot) *Reader { return &Reader{snap: snap} }

// File returns the file at path. One that cannot be read has no lines, and Err says why.
func (r *Reader) File(path string) *File {
	load, _ := r.files.LoadOrStore(path, sync.OnceValue(func() *File {
		f := &File{Path: path}
		f.source, f.Err = r.snap.Text(path)
		f.lines, f.search.Text = text.Lines(f.source), f.source
		if f.shown = f.lines; notebook.Is(path) {
			f.shown = strings.Split(notebook.Readable(path, f.source), "\n")
		}
		offset := 0
		for _, line := range f.lines {
			f.starts = append(f.starts, offset)
			offset += len(line) + 1
		}
		return f
	}))
	return load.(func() *File)()
}

// File is one decoded file. Spans that reach outside it are cut to fit.
type File struct {
	Path string
	Err  error

	source string
	search text.Haystack
	lines  []string
	shown  []string // the lines as they are quoted: of a notebook, only its cells' source
	starts []int
}

// All spans the whole file.
func (f *File) All() facts.Span { return f.Clamp(facts.Span{Start: 1, End: len(f.lines)}) }

// Clamp is the part of span that the file has.
func (f *File) Clamp(span facts.Span) facts.Span {
	if span = (facts.Span{Start: max(span.Start, 1), End: min(span.End, len(f.lines))}); span.Start > span.End {
		return facts.Span{}
	}
	return span
}

// Lines returns the lines of Clamp(span), masked.
func (f *File) Lines(span facts.Span) []string {
	if span = f.Clamp(span); span.Len() == 0 {
		return nil
	}
	return secrets.MaskLines(f.Path, f.shown, span.Start, span.End)
}

// Line returns one line, masked and without its indentation.
func (f *File) Line(number int) string {
	return strings.TrimSpace(strings.Join(f.Lines(facts.Span{Start: number, End: number}), ""))
}

// Unmasked returns the text of span as it is. It is for analysis, never for output.
func (f *File) Unmasked(span facts.Span) string {
	if span = f.Clamp(span); span.Len() == 0 {
		return ""
	}
	return f.source[f.starts[span.Start-1] : f.starts[span.End-1]+len(f.lines[span.End-1])]
}

// Count is how often the unmasked text has a piece.
func (f *File) Count(piece string) int { return len(f.search.Offsets(piece)) }

// LinesWith gives the lines that have a piece, unmasked; all of them if it is empty.
func (f *File) LinesWith(piece string) (lines facts.Spans) {
	if piece == "" {
		return facts.Spans{f.All()}
	}
	for _, offset := range f.search.Offsets(piece) {
		line, _ := slices.BinarySearch(f.starts, offset+1)
		lines = append(lines, facts.At(line))
	}
	return slices.Compact(lines)
}

// UnmaskedLines is all the lines as they are, for analysis. The caller must not change them.
func (f *File) UnmaskedLines() []string { return f.lines }

// SignatureSpan is the lines of a definition up to its body, with its decorators.
func (f *File) SignatureSpan(def *facts.Definition) facts.Span {
	end, _ := slices.BinarySearch(f.starts, def.Signature.From+len(strings.TrimRight(f.extent(def.Signature), " \t\n")))
	return facts.Span{Start: def.Span.Start, End: min(max(end, def.Line), def.Span.End)}
}

// Signature is a definition's signature on one line, masked and without comments.
func (f *File) Signature(def *facts.Definition) string {
	if def.Signature.From == def.Signature.To { // the file implies it, as a template does its class
		return def.Kind.String() + " " + def.Name
	}
	lines := text.Lines(secrets.Mask(f.Path, f.extent(def.Signature)))
	if len(lines) > 1 && notebook.Is(f.Path) {
		lines = f.Lines(f.SignatureSpan(def))
	}
	if len(lines) > 1 {
		for i, line := range lines {
			for _, marker := range []string{" // ", "\t// ", "  # "} {
				line, _, _ = strings.Cut(line, marker)
			}
			lines[i] = line
		}
	}
	signature := strings.Join(strings.Fields(strings.Join(lines, " ")), " ")
	for _, padding := range [][2]string{{"( ", "("}, {", )", ")"}, {" )", ")"}, {"< ", "<"}, {", >", ">"}} {
		signature = strings.ReplaceAll(signature, padding[0], padding[1])
	}
	return strings.TrimRight(signature, " :{;,")
}

// Marks is the decorators, annotations or attributes before a signature, without spacing. It is for analysis, never for output.
func (f *File) Marks(def *facts.Definition) string {
	if f.Clamp(def.Span).Len() == 0 {
		return ""
	}
	var marks []string
	for line := range strings.Lines(f.extent(facts.Extent{From: f.starts[max(def.Span.Start, 1)-1], To: def.Signature.From})) {
		if line = strings.TrimSpace(line); text.HasAnyPrefix(line, "@", "[", "#[") || len(marks) > 0 && !text.HasAnyPrefix(line, "//", "# ", "/*", "*") {
			marks = append(marks, strings.Fields(line)...)
		}
	}
	return strings.Join(marks, "")
}

func (f *File) extent(e facts.Extent) string {
	if e.From < 0 || e.From > e.To || e.To > len(f.source) {
		return ""
	}
	return f.source[e.From:e.To]
}
