package report

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/dossier/dossier"
	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/review/pack"
)

// Dossiers is what "dossier context" made.
type Dossiers struct {
	Parts []*dossier.Dossier
	Split bool // parts were asked for, however many there are
}

// Alerts lists those of all the parts.
func (d Dossiers) Alerts() (alerts []dossier.Alert) {
	for _, part := range d.Parts {
		alerts = append(alerts, part.Alerts...)
	}
	return alerts
}

// Ignores lists those of all the parts.
func (d Dossiers) Ignores() (ignores []dossier.Ignore) {
	for _, part := range d.Parts {
		ignores = append(ignores, part.Ignores...)
	}
	return ignores
}

func (d Dossiers) texts() []string {
	return convert.All(d.Parts, func(part *dossier.Dossier) string { return part.Text })
}

func writeTexts(out io.Writer, d Dossiers) { fmt.Fprint(out, strings.Join(d.texts(), "\n")) }

func writeXML(out io.Writer, d Dossiers) {
	if d.Split { // an XML document has one root
		fmt.Fprintf(out, "<dossiers>\n%s</dossiers>\n", strings.Join(d.texts(), ""))
	} else {
		writeTexts(out, d)
	}
}

// writeAlerts writes lines that editors and CI logs link, as a compiler does.
func writeAlerts(out io.Writer, d Dossiers) {
	for _, alert := range d.Alerts() {
		fmt.Fprintln(out, text.OneLine(fmt.Sprintf("%s:%d: %s: %s", alert.Path, alert.Line, alert.Kind, alert.Message)))
	}
}

// DiffCut reports whether the budget cost the dossier a hunk.
func DiffCut(d *dossier.Dossier) bool {
	return slices.ContainsFunc(d.Omitted, func(o dossier.Omitted) bool { return o.Kind == string(pack.Diff) })
}
