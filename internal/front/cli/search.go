package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/dossier/dossier"
	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/code/chunk"
)

func (a *app) searchCommand() *cobra.Command {
	var req dossier.SearchRequest
	command := &cobra.Command{
		Use:   "search [QUERY...]",
		Short: "Find code by what it does, by name or by likeness",
		Long: `Find code by a description, a name or a snippet. A snippet comes from --like or
from standard input; its near-copies come first, renamed ones too. Text output
shows the most telling lines of each result, and JSON has them all.`,
		Example: `  dossier search how failed uploads are retried
  dossier search Cart.Total --in src --lang python
  dossier search --like src/cart.py:40-62
  dossier search < snippet.py`,
		RunE: a.withRepo(func(ctx context.Context, repo *dossier.Repo, args []string) (err error) {
			if req.Limit < 1 {
				return argumentError{errors.New("--limit must be 1 or more")}
			}
			if req.Query = strings.Join(args, " "); req.Query == "-" || len(args) == 0 && req.Like == "" && !a.InTerminal {
				if req.Query, err = a.readQuery(); err != nil {
					return err
				}
			}
			found, err := repo.Search(ctx, req)
			if err != nil {
				return err
			}
			for _, note := range found.Notes {
				a.note(note)
			}
			return a.emit(found, func(out io.Writer) { writeResults(out, found.Results, req.Query) })
		}),
	}
	command.Flags().StringVar(&req.Like, "like", "", "find code like `FILE:FROM-TO`, or like the definition at FILE:LINE")
	command.Flags().IntVar(&req.Limit, "limit", 10, "show at most `N` results")
	command.Flags().StringArrayVar(&req.In, "in", nil, "search only `DIR`; may be repeated")
	command.Flags().StringSliceVar(&req.Languages, "lang", nil, "search only this `LANGUAGE`, by name or extension; may be repeated")
	return command
}

func (a *app) readQuery() (string, error) {
	raw, err := a.readInput("-")
	if err != nil {
		return "", err
	}
	query, isText := text.Decode(raw)
	if !isText {
		return "", errors.New("standard input is not text; give a snippet of code")
	}
	return query, nil
}

func writeResults(out io.Writer, results []dossier.SearchResult, query string) {
	const shownLines, longestLine = 10, 200
	if len(results) == 0 {
		fmt.Fprintln(out, "Nothing found in the indexed files.")
	}
	if strings.Contains(strings.TrimSpace(query), "\n") {
		query = "" // a snippet's match is best known by its start
	}
	terms := chunk.NewTermSet(slices.Collect(chunk.Terms(query)))
	for i, result := range results {
		if i > 0 {
			fmt.Fprintln(out)
		}
		heading := fmt.Sprintf("%s:%d-%d: %s", result.Path, result.StartLine, result.EndLine, result.Symbol)
		fmt.Fprintf(out, "%s (%.2f)\n", text.OneLine(strings.TrimSpace(heading)), result.Score)
		lines := strings.Split(result.Text, "\n")
		from := tellingLines(lines, terms, shownLines)
		for n, line := range lines[from:min(len(lines), from+shownLines)] {
			fmt.Fprintln(out, strings.TrimRight(fmt.Sprintf("%6d  %s", result.StartLine+from+n, text.Clip(line, longestLine)), " "))
		}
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
