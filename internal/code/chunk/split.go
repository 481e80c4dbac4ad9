// Package chunk takes one file's text and facts. It gives a table of the pieces that search returns, with their
// hashed terms and sketches of their shape, which holds no source text and can be cached by content.
package chunk

import (
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/code/facts"
)

const (
	// mostBytes is where a run of lines is cut, unless the rest would be a scrap.
	mostBytes = 1500
	// leastLines keeps one-line declarations together with their neighbours.
	leastLines = 3
	// holderLines is the length from which a function made of functions is cut between them.
	holderLines = 80
)

// Kind is what a chunk holds.
type Kind uint8

// The kinds of chunk.
const (
	Text     Kind = iota // declarations, statements outside functions, or text that is not parsed
	Imports              // the same, with an import among them
	Function             // a function with its comment, or the first piece of a long one
	Rest                 // a further piece of the function before it
)

// Chunk is a run of lines. No line is in two chunks.
type Chunk struct {
	Span facts.Span
	Kind Kind
}

// Source is a text that can be sliced by lines.
type Source struct {
	text   string
	starts []int // of each line, then of the line that would follow
}

// NewSource finds the lines of decoded text.
func NewSource(text string) Source {
	starts := make([]int, 1, strings.Count(text, "\n")+2)
	for line := range strings.Lines(text) {
		starts = append(starts, starts[len(starts)-1]+len(line))
	}
	return Source{text, starts}
}

// Lines is the number of lines.
func (s Source) Lines() int { return len(s.starts) - 1 }

// Slice returns those of the span's lines that exist, with their line ends.
func (s Source) Slice(span facts.Span) string {
	from, to := max(span.Start, 1), min(span.End, s.Lines())
	if from > to {
		return ""
	}
	return s.text[s.starts[from-1]:s.starts[to]]
}

func (s Source) line(n int) string { return s.text[s.starts[n-1]:s.starts[n]] }
func (s Source) blank(n int) bool  { return strings.TrimSpace(s.line(n)) == "" }

// split cuts at definitions where facts, which may be nil, has them, and otherwise between paragraphs.
func split(source Source, parsed *facts.File) []Chunk {
	c := cutter{source: source, next: 1}
	if parsed != nil {
		c.cutDefinitions(parsed.Definitions)
	}
	c.cutThrough(source.Lines(), Text)
	if parsed != nil {
		markImports(c.chunks, parsed.Imports)
	}
	return c.chunks
}

type cutter struct {
	source Source
	next   int // the first line that is in no chunk yet
	chunks []Chunk
}

func (c *cutter) cutDefinitions(definitions []facts.Definition) {
	nested := linesInNestedFunctions(definitions)
	for i := range definitions {
		d := &definitions[i]
		start, end := max(WithDoc(d).Start, c.next), min(d.Span.End, c.source.Lines())
		if d.Span.Start < c.next || end-start+1 < leastLines || d.Kind == facts.Field && nested[i] == 0 {
			continue
		}
		c.cutThrough(start-1, Text)
		switch isFunction := HasBody(d); {
		case isFunction && (d.Span.Len() < holderLines || nested[i]*2 < d.Span.Len()):
			c.cutThrough(end, Function)
		case nested[i] == 0:
			c.cutThrough(end, Text)
		}
	}
}

// HasBody reports whether the definition is made of statements.
func HasBody(d *facts.Definition) bool {
	return d.Kind.Callable() || d.Kind == facts.TestCase || d.Kind == facts.Macro
}

// WithDoc is the definition's lines and those of the comment above it.
func WithDoc(d *facts.Definition) facts.Span {
	if d.Doc.Start > 0 && d.Doc.Start < d.Span.Start {
		return facts.Span{Start: d.Doc.Start, End: d.Span.End}
	}
	return d.Span
}

func units(chunks []Chunk, parsed *facts.File) []Chunk {
	// The bound keeps deep nesting from costing the square of a file's size.
	const mostLines = 1000
	list := slices.DeleteFunc(slices.Clone(chunks), func(c Chunk) bool { return c.Kind != Text })
	for i := 0; parsed != nil && i < len(parsed.Definitions); i++ {
		if d := &parsed.Definitions[i]; HasBody(d) && d.Span.Len() >= leastLines && d.Span.Len() <= mostLines {
			list = append(list, Chunk{WithDoc(d), Function})
		}
	}
	return list
}

// linesInNestedFunctions counts, for each definition, the lines of the functions inside it.
func linesInNestedFunctions(definitions []facts.Definition) []int {
	lines := make([]int, len(definitions))
	for i := len(definitions) - 1; i >= 0; i-- {
		switch d := &definitions[i]; {
		case d.Parent < 0 || d.Parent >= i:
		case HasBody(d) && d.Span.Len() > 1:
			lines[d.Parent] += d.Span.Len()
		default:
			lines[d.Parent] += lines[i]
		}
	}
	return lines
}

// cutThrough makes chunks of the lines up to end.
func (c *cutter) cutThrough(end int, kind Kind) {
	for c.next <= end {
		if c.source.blank(c.next) {
			c.next++
			continue
		}
		span := facts.Span{Start: c.next, End: c.pieceEnd(end)}
		c.next = span.End + 1
		for c.source.blank(span.End) {
			span.End--
		}
		if kind == Text && closesOnly(c.source.Slice(span)) {
			continue
		}
		c.chunks = append(c.chunks, Chunk{span, kind})
		if kind == Function {
			kind = Rest
		}
	}
}

func closesOnly(text string) bool { return strings.Trim(text, "})];, \t\n") == "" }

// pieceEnd picks the last line of the next piece: that before the least
// indented line that follows a blank one, in the second half of what fits.
func (c *cutter) pieceEnd(end int) int {
	starts := c.source.starts
	from := starts[c.next-1]
	if starts[end]-from <= mostBytes*4/3 {
		return end
	}
	best, leastCost := c.next, mostBytes
	for n := c.next; n < end && starts[n]-from <= mostBytes; n++ {
		following := c.source.line(n + 1)
		cost := len(following) - len(strings.TrimLeft(following, " \t"))
		if !c.source.blank(n) {
			cost += mostBytes / 4
		}
		if starts[n]-from < mostBytes/2 {
			cost = mostBytes
		}
		if cost <= leastCost {
			best, leastCost = n, cost
		}
	}
	return best
}

func markImports(chunks []Chunk, imports []facts.Import) {
	for _, imported := range imports {
		if i := holding(len(chunks), func(i int) facts.Span { return chunks[i].Span }, imported.Span.Start); i >= 0 && chunks[i].Kind == Text {
			chunks[i].Kind = Imports
		}
	}
}
