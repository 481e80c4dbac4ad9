package cli

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/pflag"

	"github.com/dossier/dossier/internal/front/report"
	"github.com/dossier/dossier/internal/review/verify"
)

const reportFormatsHelp = "Formats: text, markdown, json, sarif, and github for annotations in a workflow."

// severityGate is the value of --fail-on: a severity, or "" for no gate.
type severityGate string

func addSeverityGate(set *pflag.FlagSet) *severityGate {
	gate := new(severityGate)
	set.Var(gate, "fail-on", "exit 3 on a remark of this `SEVERITY` or graver: "+strings.Join(verify.Severities, ", "))
	return gate
}

func (g *severityGate) String() string { return string(*g) }
func (*severityGate) Type() string     { return "severity" }

func (g *severityGate) Set(word string) error {
	if *g = severityGate(verify.Severity(word)); *g == "" || strings.EqualFold(word, "none") {
		return fmt.Errorf("choose from %s", strings.Join(verify.Severities, ", "))
	}
	return nil
}

func (g *severityGate) check(r report.Comments) error {
	if failure := r.Failure(string(*g)); failure != "" {
		return gateError{errors.New(failure)}
	}
	return nil
}
