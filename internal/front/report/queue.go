package report

import (
	"fmt"
	"io"
	"strings"

	"github.com/dossier/dossier"
	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/base/text"
)

// Findings writes a line a finding.
func Findings(out io.Writer, found *dossier.Findings) { fmt.Fprint(out, found.Text()) }

// FindingsInFull writes all that is known of each.
func FindingsInFull(out io.Writer, found *dossier.Findings) {
	fmt.Fprint(out, strings.Join(convert.All(found.Findings, dossier.Finding.Text), "\n"))
}

// Decided writes the status that each now has.
func Decided(out io.Writer, decided *dossier.Findings) {
	for _, f := range decided.Findings {
		fmt.Fprintf(out, "%s is %s: %s\n", f.ID, f.Status, text.OneLine(f.Summary))
	}
}
