package repomap

import (
	"maps"
	"slices"
	"sort"
	"strings"

	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/base/tokens"
)

// Draw draws entries as folders, files and symbols, indented.
func Draw(entries []Entry) string {
	byFile := map[string]map[int]string{}
	for _, e := range entries {
		if byFile[e.Path] == nil {
			byFile[e.Path] = map[int]string{}
		}
		for i, line := range e.Lines {
			// A symbol's own line replaces the label that its members brought.
			if _, labelled := byFile[e.Path][line.Number]; !labelled || i == len(e.Lines)-1 {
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

// LongestLine is where a row is cut, in bytes.
const LongestLine = 140

// Fit draws as many of the entries, best first, as fit in a budget of tokens.
// It returns the drawing and the number of entries in it.
func Fit(entries []Entry, budget int) (string, int) {
	entries = entries[:min(len(entries), budget/2)] // no entry costs under two tokens
	for _, entry := range entries {
		for i, line := range entry.Lines {
			entry.Lines[i].Text = text.OneLine(text.Clip(line.Text, LongestLine))
		}
	}
	fits := sort.Search(len(entries), func(n int) bool { return tokens.Count(Draw(entries[:n+1])) > budget })
	return Draw(entries[:fits]), fits
}
