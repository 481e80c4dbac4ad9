package report

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/dossier/dossier"
	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/code/chunk"
)

// SearchExcerpts writes the lines of each result that say most about the query.
func SearchExcerpts(out io.Writer, found *dossier.SearchResults, query string) {
	const shownLines, longestLine = 10, 200
	if strings.Contains(strings.TrimSpace(query), "\n") {
		query = "" // a snippet's match is best known by its start
	}
	terms := chunk.NewTermSet(slices.Collect(chunk.Terms(query)))
	writeResults(out, found, ": ", func(start int, lines []string) {
		from := tellingLines(lines, terms, shownLines)
		for n, line := range lines[from:min(len(lines), from+shownLines)] {
			fmt.Fprintln(out, strings.TrimRight(fmt.Sprintf("%6d  %s", start+from+n, text.Clip(line, longestLine)), " "))
		}
	})
}

// SearchInFull writes every line of each result, in few tokens.
func SearchInFull(out io.Writer, found *dossier.SearchResults) {
	writeResults(out, found, " ", func(start int, lines []string) { writeInFull(out, start, lines) })
}

// Quotes writes code that was asked for by name.
func Quotes(out io.Writer, quotes *dossier.SearchResults) {
	for _, quote := range quotes.Results {
		fmt.Fprintln(out, text.OneLine(strings.TrimSpace(fmt.Sprintf("%s:%d-%d %s", quote.Path, quote.StartLine, quote.EndLine, quote.Symbol))))
		writeInFull(out, quote.StartLine, strings.Split(quote.Text, "\n"))
		fmt.Fprintln(out)
	}
}

func writeInFull(out io.Writer, start int, lines []string) {
	const longestLine = 300
	for n, line := range lines {
		fmt.Fprintf(out, "%d|%s\n", start+n, text.Clip(line, longestLine))
	}
}

func writeResults(out io.Writer, found *dossier.SearchResults, beforeSymbol string, writeLines func(start int, lines []string)) {
	if len(found.Results) == 0 {
		fmt.Fprintln(out, "Nothing found in the indexed files.")
	}
	for i, result := range found.Results {
		if i > 0 {
			fmt.Fprintln(out)
		}
		heading := fmt.Sprintf("%s:%d-%d%s%s", result.Path, result.StartLine, result.EndLine, beforeSymbol, result.Symbol)
		fmt.Fprintf(out, "%s (%.2f)\n", text.OneLine(strings.TrimSpace(heading)), result.Score)
		writeLines(result.StartLine, strings.Split(result.Text, "\n"))
	}
}

// tellingLines finds where the first run of so many lines starts that has the most of the terms.
func tellingLines(lines []string, terms *chunk.TermSet, count int) (from int) {
	most := 0
	for start := 0; start+count <= len(lines); start++ {
		found := map[chunk.Term]bool{}
		for term := range chunk.Terms(strings.Join(lines[start:start+count], "\n")) {
			if terms.Index(term) >= 0 {
				found[term] = true
			}
		}
		if len(found) > most {
			from, most = start, len(found)
		}
	}
	if from > 0 { // the last line is what made it best, so show what follows that
		from = min(from+2, len(lines)-count)
	}
	return from
}
