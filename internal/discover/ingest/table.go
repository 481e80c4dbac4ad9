package ingest

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
)

// parseTable reads CSV, with commas, semicolons, tabs or bars, as a list of entries whose keys are the header's.
func parseTable(source string) ([]*node, error) {
	above, comma, found := findHeader(source)
	if !found {
		return nil, fmt.Errorf("%w; a table needs a column Title or Summary", errNoFindings)
	}
	// Empty lines in place of what stands above the header keep the rows' numbers.
	source = strings.Repeat("\n", above) + strings.SplitAfterN(source, "\n", above+1)[above]
	rows := rowsOf(source, comma)
	list := &node{isList: true}
	var labels []string
	for {
		cells, err := rows.Read()
		if errors.Is(err, io.EOF) {
			return []*node{list}, nil
		} else if err != nil {
			return nil, fmt.Errorf("not valid CSV (%w); check the quotes there", err)
		}
		if labels == nil || slices.Equal(cells, labels) { // exports that were joined repeat it
			labels = cells
			continue
		}
		entry := &node{}
		entry.line, _ = rows.FieldPos(0)
		for i, cell := range cells[:min(len(cells), len(labels))] {
			entry.set(labels[i], cell)
		}
		if entry.fields != nil {
			list.items = append(list.items, entry)
		}
	}
}

func rowsOf(source string, comma rune) *csv.Reader {
	rows := csv.NewReader(strings.NewReader(source))
	rows.Comma, rows.FieldsPerRecord, rows.TrimLeadingSpace = comma, -1, comma != '\t'
	// A quote inside a plain cell is harmless, but one that is never closed would swallow the rows after it.
	rows.LazyQuotes = strings.Count(source, `"`)%2 == 0 || !strings.Contains(source, string(comma)+`"`)
	return rows
}

// findHeader gives the first line with a column of titles, and what divides its cells. A sheet's name may stand above it.
func findHeader(source string) (line int, comma rune, found bool) {
	const mostAbove = 20
	lines, most := strings.SplitN(source, "\n", mostAbove+1), 0
	for i := 0; i < min(len(lines), mostAbove) && most < 2; i++ {
		for _, divider := range ",;\t|" {
			cells, _ := rowsOf(lines[i], divider).Read() // what is no row is no header
			cells = slices.DeleteFunc(cells, func(cell string) bool { return strings.TrimSpace(cell) == "" })
			if len(cells) > most && slices.ContainsFunc(cells, func(cell string) bool { return slices.Contains(summaryKeys, keyOf(cell)) }) {
				line, comma, most = i, divider, len(cells)
			}
		}
	}
	return line, comma, most > 0
}
