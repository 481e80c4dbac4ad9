package pack

import (
	"strings"

	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/code/repomap"
)

// treeRows lists what an entry needs in the tree, each row by a key that is
// equal wherever the row would be shared.
func treeRows(e *entry) map[treeRow]string {
	rows := map[treeRow]string{}
	prefix := ""
	for _, part := range strings.SplitAfter(e.Path, "/") {
		prefix += part
		rows[treeRow{path: prefix}] = part
	}
	for i, line := range e.lines {
		rows[treeRow{e.Path, line.Number, i == len(e.lines)-1}] = line.Text
	}
	return rows
}

type treeRow struct {
	path string
	line int
	own  bool
}

func tree(entries block) string {
	return repomap.Draw(convert.All(entries, func(e *entry) repomap.Entry {
		return repomap.Entry{Path: e.Path, Lines: convert.All(e.lines, func(l Line) repomap.Line { return repomap.Line{Number: l.Number, Text: l.Text} })}
	}))
}
