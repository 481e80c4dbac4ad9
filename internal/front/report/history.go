package report

import (
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"github.com/dossier/dossier"
	"github.com/dossier/dossier/internal/base/text"
)

// Hotspots writes a table of files.
func Hotspots(out io.Writer, hotspots *dossier.Hotspots) {
	var rows []string
	for _, f := range hotspots.Files {
		rows = append(rows, fmt.Sprintf("%.2f\t%d\t%d\t%d\t%d\t%.1f\t  %s", f.Score, f.Commits, f.Added, f.Deleted, f.Lines, f.RelativeChurn, text.OneLine(f.Path)))
	}
	writeHistoryTable(out, "SCORE\tCOMMITS\tADDED\tDELETED\tLINES\tCHURN\t  FILE", rows, hotspots.HistoryCoverage)
}

// Coupling writes a table of pairs.
func Coupling(out io.Writer, coupling *dossier.Coupling) {
	var rows []string
	for _, p := range coupling.Pairs {
		hidden := "no"
		if p.Hidden {
			hidden = "yes"
		}
		rows = append(rows, fmt.Sprintf("%d\t%.0f%%\t%.0f%%\t%s\t  %s, %s",
			p.Shared, 100*p.ConfidenceAToB, 100*p.ConfidenceBToA, hidden, text.OneLine(p.A), text.OneLine(p.B)))
	}
	writeHistoryTable(out, "SHARED\tA>B\tB>A\tHIDDEN\t  A, B", rows, coupling.HistoryCoverage)
}

func writeHistoryTable(out io.Writer, header string, rows []string, coverage dossier.HistoryCoverage) {
	if len(rows) > 0 {
		table := tabwriter.NewWriter(out, 0, 0, 2, ' ', tabwriter.AlignRight)
		fmt.Fprintf(table, "%s\n%s\n", header, strings.Join(rows, "\n"))
		table.Flush()
		if coverage.Total > len(rows) {
			fmt.Fprintf(out, "\nShowing %d of %d; --limit 0 gives all.\n", len(rows), coverage.Total)
		}
	}
	for _, note := range coverage.Notes {
		fmt.Fprintln(out, note)
	}
}
