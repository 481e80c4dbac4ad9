package pack

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/dossier/dossier/internal/base/text"
)

// An entry is a candidate in the form in which it is shown.
type entry struct {
	*Candidate
	form  int
	lines Form // none for a pointer
	cost  int
}

// A block is entries under one heading: a file's hunks or definitions, a document's sections, the whole map.
type block []*entry

// blockKey is equal for candidates that share a block.
type blockKey struct {
	kind         Kind
	path, reason string
	alone        *Candidate
}

func (c *Candidate) blockKey() blockKey {
	switch c.Kind {
	case Diff:
		return blockKey{kind: Diff, path: c.Path}
	case Standard, Definition:
		return blockKey{kind: c.Kind, path: c.Path, reason: c.Reason}
	case Map:
		return blockKey{kind: Map}
	}
	if c.Together {
		return blockKey{kind: c.Kind, path: c.Path, reason: c.Reason}
	}
	return blockKey{kind: c.Kind, alone: c}
}

// cleaned is the candidate with its text made safe to print and its long lines cut.
func (c Candidate) cleaned() *Candidate {
	limit := c.Kind.layout().clip
	c.Forms = slices.Clone(c.Forms)
	for i, form := range c.Forms {
		c.Forms[i] = slices.Clone(form)
		for j := range form {
			c.Forms[i][j].Text = text.OneLine(text.Clip(form[j].Text, limit))
		}
	}
	return &c
}

// span is the first and last line of the file that the form shows, or zeros.
func (f Form) span() (start, end int) {
	for _, line := range f {
		if line.Number > 0 {
			if end = line.Number; start == 0 {
				start = line.Number
			}
		}
	}
	return start, end
}

// trimmed drops the blank lines at either end.
func (f Form) trimmed() Form {
	for len(f) > 0 && strings.TrimSpace(f[0].Text) == "" {
		f = f[1:]
	}
	for len(f) > 0 && strings.TrimSpace(f[len(f)-1].Text) == "" {
		f = f[:len(f)-1]
	}
	return f
}

// says reports whether the form is more than brackets and blank lines.
func (f Form) says() bool {
	return slices.ContainsFunc(f, func(line Line) bool { return strings.ContainsFunc(line.Text, unicode.IsLetter) })
}

func (e *entry) span() (start, end int) {
	if len(e.lines) == 0 {
		return e.Forms[0].span()
	}
	return e.lines.span()
}

func (b block) span() (start, end int) {
	start, _ = b[0].span()
	_, end = b[len(b)-1].span()
	return start, end
}

// symbols names the block's code.
func (b block) symbols() (names []string) {
	for _, e := range b {
		if e.Symbol != "" && e.Kind.layout().code {
			names = append(names, e.Symbol)
		}
	}
	return slices.Compact(names)
}

// body is the block's text. Numbered, it is what a model reads; plain, it is the file's own lines.
func (b block) body(numbered bool) string {
	if b[0].Kind == Map {
		return tree(b)
	}
	var out strings.Builder
	code := b[0].Kind.layout().code
	previous := 0
	for i, e := range b {
		if len(e.lines) == 0 && len(b) > 1 {
			start, end := e.span()
			out.WriteString(elision(start, end, false))
		}
		for j, line := range e.lines {
			switch {
			case e.Kind == Diff:
			case !code && previous > 0 && j == 0 && line.Number > previous+1 && line.Number <= previous+1+max(e.Margin, 1), line.Number == 0 && i > 0 && j == 0:
				out.WriteByte('\n') // the blank line between two sections
			case line.followsGap(previous):
				out.WriteString(elision(previous+1, line.Number-1, numbered && code))
			}
			previous = line.Number
			writeLine(&out, line, numbered && (code || line.Mark != 0))
		}
	}
	return out.String()
}

func (l Line) followsGap(previous int) bool { return previous > 0 && l.Number > previous+1 }

// shownNumber is a removed line's number on the old side.
func (l Line) shownNumber() int {
	if l.Mark == '-' {
		return l.Old
	}
	return l.Number
}

// numbers has a number for each line of the entry's plain body.
func (e *entry) numbers() (numbers []int) {
	previous := 0
	for _, line := range e.lines {
		if e.Kind != Diff && line.followsGap(previous) {
			numbers = append(numbers, 0)
		}
		previous, numbers = line.Number, append(numbers, line.shownNumber())
	}
	return numbers
}

func elision(from, to int, obvious bool) string {
	switch {
	case obvious:
		return "…\n"
	case from == to:
		return fmt.Sprintf("… line %d elided\n", from)
	}
	return fmt.Sprintf("… lines %d-%d elided\n", from, to)
}

func writeLine(out *strings.Builder, line Line, numbered bool) {
	if line.Mark != 0 {
		out.WriteByte(line.Mark)
	}
	if numbered {
		out.Write(append(strconv.AppendInt(make([]byte, 0, 20), int64(line.shownNumber()), 10), ':'))
		if line.Text != "" {
			out.WriteByte(' ')
		}
	}
	out.WriteString(line.Text)
	out.WriteByte('\n')
}
