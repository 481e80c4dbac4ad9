package ingest

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
)

// parseTable reads CSV, with commas, semicolons or tabs, as a list of entries whose keys are the first row.
func parseTable(source string) ([]*node, error) {
	if strings.HasPrefix(source, "sep=") { // a spreadsheet's hint
		source = source[max(strings.IndexByte(source, '\n'), 0):]
	}
	header, _, _ := strings.Cut(strings.TrimSpace(source), "\n")
	rows := csv.NewReader(strings.NewReader(source))
	rows.FieldsPerRecord = -1
	rows.Comma = slices.MaxFunc([]rune(",;\t"), func(a, b rune) int { return strings.Count(header, string(a)) - strings.Count(header, string(b)) })
	rows.TrimLeadingSpace = rows.Comma != '\t'
	// A quote inside a plain cell is harmless, but one that is never closed would swallow the rows after it.
	rows.LazyQuotes = strings.Count(source, `"`)%2 == 0 || !strings.Contains(source, string(rows.Comma)+`"`)

	list := &node{isList: true}
	var labels []string
	for {
		cells, err := rows.Read()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, fmt.Errorf("not valid CSV (%w); check the quotes there", err)
		}
		entry := &node{}
		entry.line, _ = rows.FieldPos(0)
		for i, cell := range cells[:min(len(cells), len(labels))] {
			if cell = strings.TrimSpace(cell); cell != "" {
				entry.fields = append(entry.fields, field{keyOf(labels[i]), labels[i], &node{text: cell}})
			}
		}
		if labels == nil && strings.TrimSpace(strings.Join(cells, "")) != "" {
			labels = cells
		} else if entry.fields != nil {
			list.items = append(list.items, entry)
		}
	}
	if !slices.ContainsFunc(labels, func(label string) bool { return slices.Contains(summaryKeys, keyOf(label)) }) {
		return nil, fmt.Errorf("%w; in a table, the first row needs a column Title or Summary", errNoFindings)
	}
	return []*node{list}, nil
}
