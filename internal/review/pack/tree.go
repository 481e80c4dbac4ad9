package pack

import (
	"maps"
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/base/tokens"
)

// tree draws map entries as folders, files and symbols, indented.
func tree(entries block) string {
	byFile := map[string]map[int]string{}
	for _, e := range entries {
		if byFile[e.Path] == nil {
			byFile[e.Path] = map[int]string{}
		}
		for i, line := range e.lines {
			// A symbol's own line replaces the label that its members brought.
			if _, labelled := byFile[e.Path][line.Number]; !labelled || i == len(e.lines)-1 {
				byFile[e.Path][line.Number] = line.Text
			}
		}
	}
	var out strings.Builder
	var open []string
	paths := slices.Sorted(maps.Keys(byFile))
	forks := forksOf(paths)
	for _, path := range paths {
		parts := levels(path, forks)
		same := 0
		for same < len(open)-1 && same < len(parts)-1 && open[same] == parts[same] {
			same++
		}
		for depth := same; depth < len(parts) && parts[depth] != ""; depth++ { // a path may name a folder
			out.WriteString(strings.Repeat("  ", depth) + parts[depth] + "\n")
		}
		open = parts
		for _, number := range slices.Sorted(maps.Keys(byFile[path])) {
			out.WriteString(strings.Repeat("  ", len(parts)) + byFile[path][number] + "\n")
		}
	}
	return out.String()
}

// forksOf finds the folders in which sorted paths part ways.
func forksOf(paths []string) map[string]bool {
	forks := map[string]bool{}
	for i := 1; i < len(paths); i++ {
		same := 0
		for same < min(len(paths[i-1]), len(paths[i])) && paths[i-1][same] == paths[i][same] {
			same++
		}
		forks[paths[i][:strings.LastIndexByte(paths[i][:same], '/')+1]] = true
	}
	return forks
}

// levels divides a path into rows. A long run of folders with nothing beside them, as in src/main/java/com, is one.
func levels(path string, forks map[string]bool) (rows []string) {
	const longRun = 3
	parts := strings.SplitAfter(path, "/")
	prefix, start := "", 0
	for i, part := range parts[:len(parts)-1] {
		if prefix += part; !forks[prefix] && i < len(parts)-2 {
			continue
		}
		run := parts[start : i+1]
		if len(run) >= longRun {
			run = []string{strings.Join(run, "")}
		}
		rows, start = append(rows, run...), i+1
	}
	rows = append(rows, parts[len(parts)-1])
	for i, row := range rows {
		rows[i] = text.OneLine(row)
	}
	return rows
}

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

// Tree draws as many of the map entries, best first, as fit in the budget.
// It returns the drawing and the number of entries in it.
func Tree(candidates []Candidate, budget int) (string, int) {
	// No entry costs under two tokens, so the rest cannot fit.
	entries := make(block, min(len(candidates), budget/2))
	for i := range entries {
		c := candidates[i].cleaned()
		entries[i] = &entry{Candidate: c, lines: c.Forms[0]}
	}
	fits, tooMany := 0, len(entries)+1
	for tooMany-fits > 1 {
		if n := (fits + tooMany) / 2; tokens.Count(tree(entries[:n])) <= budget {
			fits = n
		} else {
			tooMany = n
		}
	}
	return tree(entries[:fits]), fits
}
