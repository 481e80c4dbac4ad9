// Package notebook takes the JSON of a Jupyter notebook, and gives the source of its cells, with the place of each line in the file.
package notebook

import (
	"encoding/json"
	"errors"
	"strings"

	"github.com/dossier/dossier/internal/base/classify"
	"github.com/dossier/dossier/internal/base/text"
)

// Notebook is one without its outputs.
type Notebook struct {
	Language string // that of its kernel, if it says
	Cells    []Cell
}

// Cell is code or prose.
type Cell struct {
	IsCode bool
	Lines  []Line
}

// Line is one of a cell's, without its end. Several may share a line of the file.
type Line struct {
	Text     string
	Number   int // in the file
	From, To int // of the string that holds it
}

// Is reports whether a path is that of a notebook.
func Is(path string) bool { return classify.FormatOf(path).Name == "notebook" }

var errShape = errors.New("not a notebook")

// Parse returns false for text that is not a notebook of format 4.
func Parse(source string) (n Notebook, ok bool) {
	r := reader{Decoder: json.NewDecoder(strings.NewReader(source)), source: source, line: 1}
	err := r.object(func(key string) error {
		switch key {
		case "cells":
			ok = true
			return r.within('[', func() error {
				n.Cells = append(n.Cells, Cell{})
				return r.cell(&n.Cells[len(n.Cells)-1])
			})
		case "metadata":
			var metadata struct{ Kernelspec struct{ Language string } }
			err := r.Decode(&metadata)
			n.Language = strings.ToLower(metadata.Kernelspec.Language)
			return err
		}
		return r.Decode(new(json.RawMessage))
	})
	if err != nil {
		return Notebook{}, false
	}
	return n, ok
}

// Readable gives a notebook's text with its cells' source on the same lines, and all else blank. Other files stay as they are.
func Readable(path, source string) string {
	if !Is(path) {
		return source
	}
	n, ok := Parse(source)
	if !ok {
		return source
	}
	lines := make([][]string, strings.Count(source, "\n")+1)
	for _, cell := range n.Cells {
		for _, line := range cell.Lines {
			lines[line.Number-1] = append(lines[line.Number-1], line.Text)
		}
	}
	joined := make([]string, len(lines))
	for i, parts := range lines {
		joined[i] = strings.Join(parts, `\n`)
	}
	return strings.Join(joined, "\n")
}

type reader struct {
	*json.Decoder
	source        string
	line, counted int // the line of an offset
}

// within reads each item of the list or object that comes next.
func (r *reader) within(opening json.Delim, item func() error) error {
	if token, err := r.Token(); err != nil || token != opening {
		return errShape
	}
	for r.More() {
		if err := item(); err != nil {
			return err
		}
	}
	_, err := r.Token()
	return err
}

func (r *reader) object(value func(key string) error) error {
	return r.within('{', func() error {
		token, err := r.Token()
		if key, ok := token.(string); ok && err == nil {
			return value(key)
		}
		return errShape
	})
}

// next is the offset of the value that comes next.
func (r *reader) next() int {
	return len(r.source) - len(strings.TrimLeft(r.source[r.InputOffset():], ":, \t\r\n"))
}

func (r *reader) cell(cell *Cell) error {
	piece := func() error { return r.piece(cell) }
	return r.object(func(key string) error {
		switch {
		case key == "cell_type":
			token, err := r.Token()
			cell.IsCode = token == "code"
			return err
		case key != "source":
			return r.Decode(new(json.RawMessage))
		case strings.HasPrefix(r.source[r.next():], "["):
			return r.within('[', piece)
		}
		return piece()
	})
}

// piece reads one string of a cell's source.
func (r *reader) piece(cell *Cell) error {
	var content string
	from := r.next()
	if err := r.Decode(&content); err != nil {
		return err
	}
	r.line, r.counted = r.line+strings.Count(r.source[r.counted:from], "\n"), from
	for _, line := range text.Lines(content) {
		cell.Lines = append(cell.Lines, Line{strings.TrimSuffix(line, "\r"), r.line, from + 1, int(r.InputOffset()) - 1})
	}
	return nil
}
