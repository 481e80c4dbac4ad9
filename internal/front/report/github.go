package report

import (
	"cmp"
	"fmt"
	"io"
	"strings"

	"github.com/dossier/dossier"
	"github.com/dossier/dossier/internal/review/verify"
)

// The escapes of GitHub's workflow commands.
var (
	escapeData     = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	escapeProperty = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
)

// writeAnnotations starts every line with a command, so that no text of a model's can be one.
func writeAnnotations(out io.Writer, r Comments) {
	if r.problem != "" {
		fmt.Fprintf(out, "::error title=Dossier::%s\n", escapeData.Replace(r.problem))
	}
	standing, _ := r.sorted()
	for _, c := range standing {
		properties := "file=" + escapeProperty.Replace(c.Path)
		if start, end := newLines(c); start > 0 {
			properties += fmt.Sprintf(",line=%d,endLine=%d", start, end)
		}
		title := c.Severity
		if c.Status == "" {
			title = c.Rule
		}
		level := strings.Replace(sarifLevel(c.Severity), "note", "notice", 1)
		fmt.Fprintf(out, "::%s %s,title=Dossier (%s)::%s\n", level, properties, title, escapeData.Replace(fullMessage(c)))
	}
	summary := append([]string{strings.TrimSpace(r.tally() + " " + r.footer)}, r.leftOut()...)
	if r.summary != "" {
		summary = append(summary, r.summary)
	}
	for _, ask := range r.asked {
		summary = append(summary, "Asked for "+ask.String()+": "+answerTo(ask))
	}
	fmt.Fprintf(out, "::notice title=Dossier::%s\n", escapeData.Replace(strings.Join(summary, "\n")))
}

func annotateAlerts(out io.Writer, d Dossiers) {
	writeAnnotations(out, Comments{alerts: d.Alerts(), ignores: d.Ignores(), alertsAlone: true})
}

// newLines is where a comment shows in the files as they stand.
func newLines(c dossier.Comment) (start, end int) {
	if c.Side == verify.Old {
		return c.NearLine, c.NearLine
	}
	return c.Line, max(c.Line, c.EndLine)
}

// fullMessage is all of a comment, for a format that has one text for it.
func fullMessage(c dossier.Comment) string {
	lines := append([]string{c.Message}, remarks(c)...)
	if c.Suggestion != "" {
		lines = append(lines, "Suggested:", cmp.Or(c.Replacement, c.Suggestion))
	}
	return strings.Join(lines, "\n")
}

// leftOut has a line for each comment and file that gets no mark in the code.
func (r Comments) leftOut() (lines []string) {
	_, aside := r.sorted()
	for _, c := range aside {
		lines = append(lines, fmt.Sprintf("%s: %s (%s): %s", place(c), c.Status, c.Note, c.Message))
	}
	for _, ignore := range r.ignores {
		lines = append(lines, fmt.Sprintf("%s:%d: %s", ignore.Path, ignore.Line, ignore.Summary()))
	}
	for _, file := range r.unreviewed {
		lines = append(lines, file.Path+": not reviewed: "+file.Reason)
	}
	return lines
}
