package report

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/dossier/dossier"
	"github.com/dossier/dossier/internal/base/text"
)

// Index writes what is indexed, and what is skipped.
func Index(out io.Writer, report *dossier.IndexReport) {
	fmt.Fprintf(out, "%s indexed, %d parsed just now; %s of history.\n\n",
		text.Count(report.Files, "file"), report.Parsed, text.Count(report.Commits, "commit"))
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	for _, language := range report.Languages {
		fmt.Fprintf(table, "%s\t%s\t%s\n", language.Language, text.Count(language.Files, "file"), text.Count(language.Lines, "line"))
	}
	table.Flush()

	groups := map[string][]string{}
	for _, skipped := range report.Skipped {
		groups["Skipped, "+skipped.Reason] = append(groups["Skipped, "+skipped.Reason], skipped.Path)
	}
	if len(report.Partial) > 0 {
		groups["Parsed in part"] = report.Partial
	}
	fmt.Fprintln(out)
	for _, title := range slices.Sorted(maps.Keys(groups)) {
		const most = 3
		paths := groups[title]
		if len(paths) > most {
			paths = append(paths[:most:most], fmt.Sprintf("%d more", len(paths)-most))
		}
		fmt.Fprintf(out, "%s: %s\n", title, text.OneLine(strings.Join(paths, ", ")))
	}
	if report.Model != "" {
		fmt.Fprintf(out, "Vectors: %s\n", text.OneLine(report.Model))
	}
	if report.CacheDir != "" {
		fmt.Fprintf(out, "Cache: %.1f MB in %s\n", float64(report.CacheBytes)/1e6, report.CacheDir)
	}
}
