package mcpserver

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/dossier/dossier"
	"github.com/dossier/dossier/internal/base/text"
)

const (
	defaultResults = 8
	// longestLine bounds a line of a result, in bytes.
	longestLine = 300
)

func init() {
	register(tool{
		name:        "search",
		description: "Find code by what it does, by name, or by likeness. Gives whole definitions, best first. Use it when you do not know the words to grep for.",
	}, runSearch)
}

type searchArguments struct {
	Query string   `json:"query,omitempty" jsonschema:"A description, a name, or several lines of code"`
	Like  string   `json:"like,omitempty" jsonschema:"FILE:FROM-TO to find near-copies of, in place of a query"`
	In    []string `json:"in,omitempty" jsonschema:"Only these folders"`
	Limit int      `json:"limit,omitempty" jsonschema:"Default 8"`
}

func runSearch(ctx context.Context, c *call, in searchArguments) (reply, error) {
	limit := cmp.Or(in.Limit, defaultResults)
	found, err := c.repo.Search(ctx, dossier.SearchRequest{Query: in.Query, Like: in.Like, In: in.In, Limit: limit})
	if err != nil {
		return reply{}, err
	}
	for _, note := range found.Notes {
		c.note(note)
	}
	var out strings.Builder
	for _, result := range found.Results {
		heading := fmt.Sprintf("%s:%d-%d %s", result.Path, result.StartLine, result.EndLine, result.Symbol)
		fmt.Fprintf(&out, "%s (%.2f)\n", text.OneLine(strings.TrimSpace(heading)), result.Score)
		for i, line := range strings.Split(result.Text, "\n") {
			fmt.Fprintf(&out, "%d|%s\n", result.StartLine+i, text.Clip(line, longestLine))
		}
		out.WriteString("\n")
	}
	switch len(found.Results) {
	case 0:
		out.WriteString("Nothing found in the indexed files.")
	case limit:
		out.WriteString("A higher limit may give more.")
	}
	return say(out.String()), nil
}
