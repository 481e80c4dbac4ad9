package report

import (
	"fmt"
	"io"

	"github.com/dossier/dossier"
	"github.com/dossier/dossier/internal/base/text"
)

// RuleVerdicts writes why each rule file applies, or does not.
func RuleVerdicts(out io.Writer, verdicts []dossier.RuleVerdict) {
	if len(verdicts) == 0 {
		fmt.Fprintln(out, "No rule files were found.")
	}
	for _, applies := range []bool{true, false} {
		heading := map[bool]string{true: "Applies:\n", false: "Does not apply:\n"}[applies]
		for _, verdict := range verdicts {
			if verdict.Applies == applies {
				fmt.Fprintf(out, "%s  %s: %s\n", heading, text.OneLine(verdict.Path), text.OneLine(verdict.Reason))
				heading = ""
			}
		}
	}
}
