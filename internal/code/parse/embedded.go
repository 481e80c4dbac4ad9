package parse

import (
	"cmp"
	"slices"
	"sort"
	"strings"

	"github.com/dossier/dossier/internal/code/facts"
)

// Embedded is the code inside a template or a notebook, put together as a program that the host language can parse.
// It remembers where each piece is from, so that the facts speak of the file as it is.
// Pieces from different lines of the source must be written on different lines.
type Embedded struct {
	Source string
	Unit   string // see [Language.Unit]
	code   strings.Builder
	pieces []origin
}

// origin says that the code from an offset on stands for a part of the source.
type origin struct {
	at int
	facts.Extent
}

// Inside gives the language of a format that holds code of l, which cut finds.
func (l *Language) Inside(format string, cut func(*Embedded)) *Language {
	inner := *l
	inner.Name, inner.Fence, inner.Cut, inner.HasTemplate, inner.Signs = format, format, cut, true, nil
	return &inner
}

// Keep adds a part of the source.
func (e *Embedded) Keep(from, to int) { e.Replace(from, to, e.Source[from:to]) }

// Replace adds code that stands for a part of the source.
func (e *Embedded) Replace(from, to int, code string) {
	e.pieces = append(e.pieces, origin{e.code.Len(), facts.Extent{From: from, To: to}})
	e.code.WriteString(code)
}

// Write adds code that only joins the pieces.
func (e *Embedded) Write(code string) { e.code.WriteString(code) }

// Wrap adds a part of the source between two pieces of code.
func (e *Embedded) Wrap(before string, from, to int, after string) {
	e.Replace(from, from, before)
	e.Keep(from, to)
	e.Write(after)
}

// Until is the offset of the first mark from an offset on, or else of the source's end.
func (e *Embedded) Until(at int, mark string) int {
	at = min(at, len(e.Source))
	before, _, _ := strings.Cut(e.Source[at:], mark)
	return at + len(before)
}

// Past is the offset after the first mark from an offset on, or else of the source's end.
func (e *Embedded) Past(at int, mark string) int {
	return min(e.Until(at, mark)+len(mark), len(e.Source))
}

// UntilAny is the offset of the first of some bytes from an offset on, or else of the source's end.
func (e *Embedded) UntilAny(at int, stops string) int {
	if i := strings.IndexAny(e.Source[at:], stops); i >= 0 {
		return at + i
	}
	return len(e.Source)
}

// SkipSpace is the offset of the first byte from an offset on that is no white space.
func (e *Embedded) SkipSpace(at int) int {
	return len(e.Source) - len(strings.TrimLeft(e.Source[at:], " \t\n"))
}

// PastString steps over the one whose quote is at an offset, or over the quote alone if it is not closed. Only ` may span lines.
func (e *Embedded) PastString(at int) int {
	quote := e.Source[at]
	for end := at + 1; end < len(e.Source) && (quote == '`' || e.Source[end] != '\n'); end++ {
		switch e.Source[end] {
		case quote:
			return end + 1
		case '\\':
			end++
		}
	}
	return at + 1
}

// Has reports whether the source has any of the prefixes at an offset.
func (e *Embedded) Has(at int, prefixes ...string) bool {
	return at <= len(e.Source) && slices.ContainsFunc(prefixes, func(p string) bool { return strings.HasPrefix(e.Source[at:], p) })
}

func (e *Embedded) sourceOffset(at int) int {
	i := sort.Search(len(e.pieces), func(i int) bool { return e.pieces[i].at > at }) - 1
	if i < 0 {
		return 0
	}
	return min(e.pieces[i].From+at-e.pieces[i].at, e.pieces[i].To)
}

// sourceLines gives the source's line for each line of the code, and 0 for 0.
func (e *Embedded) sourceLines() []int {
	var ends []int
	at := 0
	for line := range strings.Lines(e.Source) {
		at += len(line)
		ends = append(ends, at)
	}
	lines := []int{0}
	at = 0
	for line := range strings.SplitSeq(e.code.String(), "\n") {
		at += len(line)
		lines = append(lines, max(min(sort.SearchInts(ends, e.sourceOffset(at)+1)+1, len(ends)), 1))
		at++
	}
	return lines
}

// relocate moves facts from the code to the source.
func (e *Embedded) relocate(f *facts.File) {
	lines := e.sourceLines()
	move := func(s *facts.Span) { *s = facts.Span{Start: lines[s.Start], End: max(lines[s.Start], lines[s.End])} }
	for i := range f.Definitions {
		d := &f.Definitions[i]
		move(&d.Span)
		move(&d.Doc)
		d.Line = max(lines[d.Line], 1) // what stands for the whole file has no place of its own
		d.Span = facts.Span{Start: min(max(d.Span.Start, 1), d.Line), End: max(d.Span.End, d.Line)}
		from := e.sourceOffset(d.Signature.From)
		d.Signature = facts.Extent{From: from, To: max(from, e.sourceOffset(d.Signature.To))}
	}
	for i := range f.Imports {
		move(&f.Imports[i].Span)
	}
	for i := range f.References {
		f.References[i].Line = lines[f.References[i].Line]
	}
	slices.SortStableFunc(f.References, func(x, y facts.Reference) int { return cmp.Compare(x.Line, y.Line) })
}
