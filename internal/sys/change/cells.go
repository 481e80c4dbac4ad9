package change

import (
	"strings"

	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/base/notebook"
	"github.com/dossier/dossier/internal/base/secrets"
)

// CellHunk is a hunk within one cell of a notebook. Its lines have the cell's own text, masked, and the file's numbers.
type CellHunk struct {
	Hunk
	Cell int // counted from 1; on the old side if the hunk has no other
}

// ByCell compares the source of two notebooks, of which one may be empty. It returns false if either is no notebook.
func ByCell(path, before, after string) ([]CellHunk, bool) {
	a, oldOK := sourceLines(before)
	b, newOK := sourceLines(after)
	if !oldOK || !newOK {
		return nil, false
	}
	x, y := matchLines(joinLines(a), joinLines(b))
	x.slide(y)
	y.slide(x)
	oldShown, newShown := secrets.MaskLines(path, x.lines, 1, len(a)), secrets.MaskLines(path, y.lines, 1, len(b))
	var all []CellHunk
	var lines []Line
	oldCell, newCell := 0, 0
	flush := func() {
		for _, hunk := range hunks(lines) {
			cell := newCell
			if hunk.NewLines == 0 {
				cell = oldCell
			}
			all = append(all, CellHunk{hunk, cell})
		}
		lines = nil
	}
	for _, line := range interleave(x, y) {
		var old, now cellLine
		if line.Old > 0 {
			old, line.Text = a[line.Old-1], oldShown[line.Old-1]
		}
		if line.New > 0 {
			now, line.Text = b[line.New-1], newShown[line.New-1]
		}
		if old.starts > 0 || now.starts > 0 {
			flush()
			oldCell, newCell = max(oldCell, old.starts), max(newCell, now.starts)
		} else {
			line.Old, line.New = old.Number, now.Number
			lines = append(lines, line)
		}
	}
	flush()
	return all, true
}

// cellLine is a line of source, or else the start of a cell.
type cellLine struct {
	notebook.Line
	starts int
}

func sourceLines(source string) (lines []cellLine, ok bool) {
	n, ok := notebook.Parse(source)
	for i, cell := range n.Cells {
		lines = append(lines, cellLine{notebook.Line{Text: "\x00"}, i + 1})
		for _, line := range cell.Lines {
			lines = append(lines, cellLine{Line: line})
		}
	}
	return lines, ok || source == ""
}

func joinLines(lines []cellLine) string {
	return strings.Join(convert.All(lines, func(line cellLine) string { return line.Text + "\n" }), "")
}
