package cli

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/dossier/dossier"
	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/review/verify"
)

const reportFormatsHelp = "Formats: text, markdown, json, sarif, and github for annotations in a workflow."

// report is what review and verify have to say, in any format.
type report struct {
	title      string
	problem    string // why the absence of comments means nothing
	alerts     []dossier.Alert
	comments   []dossier.Comment
	unreviewed []dossier.Skipped
	footer     string
}

func (a *app) printReport(result any, r report) error {
	if a.format == "sarif" {
		log := newSARIF()
		log.addReport(r)
		return a.emitJSON(log)
	}
	return a.emit(result, map[string]func(io.Writer){"text": r.writeText, "markdown": r.writeMarkdown, "github": r.writeAnnotations}[a.format])
}

// sorted divides the remarks into those that stand, alerts among them and the gravest first, and those set aside.
func (r report) sorted() (standing, aside []dossier.Comment) {
	for _, alert := range r.alerts {
		standing = append(standing, alertComment(alert))
	}
	for _, c := range r.comments {
		if c.Status == verify.NotFound || c.Status == verify.Duplicate || c.Status == verify.Stale {
			aside = append(aside, c)
		} else {
			standing = append(standing, c)
		}
	}
	slices.SortStableFunc(standing, func(a, b dossier.Comment) int {
		return cmp.Or(cmp.Compare(rank(a.Severity), rank(b.Severity)), cmp.Compare(a.Path, b.Path), cmp.Compare(a.Line, b.Line))
	})
	return standing, aside
}

// alertComment has no status, since it needs no checking.
func alertComment(alert dossier.Alert) dossier.Comment {
	return dossier.Comment{Path: alert.Path, Line: alert.Line, Severity: alert.Severity(), Rule: alert.Kind, Message: alert.Message}
}

func rank(severity string) int { return slices.Index(verify.Severities, severity) }

// tally counts the remarks, as in "1 alert, 3 comments (2 ok, 1 moved)."
func (r report) tally() string {
	counts := map[string]int{}
	for _, c := range r.comments {
		counts[c.Status]++
	}
	var parts []string
	for _, status := range verify.Statuses {
		if counts[status] > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", counts[status], status))
		}
	}
	line := text.Count(len(r.comments), "comment")
	if parts != nil {
		line += " (" + strings.Join(parts, ", ") + ")"
	} else if r.problem != "" {
		return text.Count(len(r.alerts), "alert") + "."
	}
	if len(r.alerts) > 0 {
		line = text.Count(len(r.alerts), "alert") + ", " + line
	}
	return line + "."
}

func place(c dossier.Comment) string {
	where := cmp.Or(text.OneLine(c.Path), "(no file)")
	if c.Line > 0 {
		where += fmt.Sprintf(":%d", c.Line)
	}
	return where
}

// remarks is what a reader should know about a comment besides its message.
func remarks(c dossier.Comment) (lines []string) {
	if c.Side == verify.Old && c.Status != verify.NotFound {
		lines = append(lines, fmt.Sprintf("On removed code, at line %d of the old file.", c.Line))
	}
	if c.Status == verify.OutsideChange {
		lines = append(lines, "Outside the change.")
	}
	if c.Rule != "" && c.Status != "" {
		lines = append(lines, "Rule: "+c.Rule)
	}
	for _, flag := range c.Flags {
		lines = append(lines, "Doubtful: "+flag)
	}
	return lines
}

// label is a comment's status, or an alert's kind.
func label(c dossier.Comment) string {
	if c.Status == verify.Moved && c.ClaimedLine > 0 {
		return fmt.Sprintf("moved from line %d", c.ClaimedLine)
	}
	return cmp.Or(c.Status, c.Rule)
}

func (r report) writeText(out io.Writer) {
	indented := func(prefix, body string) {
		for line := range strings.Lines(strings.Trim(body, "\n")) {
			fmt.Fprintf(out, "    %s%s\n", prefix, strings.TrimSuffix(line, "\n"))
		}
	}
	fmt.Fprintln(out, text.OneLine(r.title))
	standing, aside := r.sorted()
	for _, c := range slices.Concat(standing, aside) {
		fmt.Fprintf(out, "\n%s: %s [%s]\n", place(c), c.Severity, label(c))
		indented("| ", c.Quote)
		indented("", c.Message)
		indented("", strings.Join(remarks(c), "\n"))
		if c.Note != "" {
			indented("", "Note: "+c.Note)
		}
		indented("+ ", c.Suggestion)
	}
	if len(r.unreviewed) > 0 {
		fmt.Fprintln(out, "\nNot reviewed:")
	}
	for _, file := range r.unreviewed {
		indented("", text.OneLine(file.Path+": "+file.Reason))
	}
	fmt.Fprintf(out, "\n%s\n", strings.TrimSpace(r.tally()+" "+r.footer))
	if r.problem != "" {
		fmt.Fprintln(out, text.OneLine(r.problem))
	}
}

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

// check counts all but the comments whose quote was not found.
func (g *severityGate) check(r report) error {
	failing := slices.DeleteFunc(slices.Concat(r.sorted()), func(c dossier.Comment) bool {
		return c.Status == verify.NotFound || rank(c.Severity) > rank(string(*g))
	})
	if len(failing) == 0 {
		return nil
	}
	return gateError{fmt.Errorf("%s of severity %s or graver, the first at %s: %s",
		text.Count(len(failing), "remark"), *g, place(failing[0]), text.Clip(failing[0].Message, 200))}
}
