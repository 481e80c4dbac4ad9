package report

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/dossier/dossier"
	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/review/verify"
	"github.com/dossier/dossier/internal/sys/llm"
)

// Comments is what review and verify have to say, in any format.
type Comments struct {
	title      string
	problem    string // why the absence of comments means nothing
	alerts     []dossier.Alert
	ignores    []dossier.Ignore
	comments   []dossier.Comment
	unreviewed []dossier.Skipped
	footer     string
}

// OfVerification is the report on another reviewer's comments.
func OfVerification(v *dossier.Verification) Comments {
	return Comments{title: "Comments on " + v.Change.Description, comments: v.Comments}
}

// OfReview is the report on a review, which may have ended in a failure.
func OfReview(result *dossier.Review, failure error) Comments {
	r := Comments{title: "Review of " + result.Change.Description, alerts: result.Alerts, ignores: result.Ignores, comments: result.Comments, unreviewed: result.Unreviewed}
	switch result.Outcome {
	case "failed":
		r.problem = "INCOMPLETE: " + failure.Error()
	case "no_model":
		r.problem = "Not reviewed, since " + llm.ErrNoModel.Error()
	case "no_change":
		r.footer = "Nothing has changed, so nothing was sent."
	}
	if usage := result.Usage; usage.Requests > 0 {
		about := map[bool]string{true: "about "}[usage.Estimated]
		r.footer = fmt.Sprintf("Used %s%d tokens in and %d out, in %s to %s.", about, usage.InputTokens, usage.OutputTokens, text.Count(usage.Requests, "request"), result.Model)
	}
	return r
}

// sorted divides the remarks into those that stand, alerts among them and the gravest first, and those set aside.
func (r Comments) sorted() (standing, aside []dossier.Comment) {
	standing = convert.All(r.alerts, alertComment)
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
func (r Comments) tally() string {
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

func writeText(out io.Writer, r Comments) {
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
	for _, ignore := range r.ignores {
		fmt.Fprintf(out, "\n%s\n", text.OneLine(fmt.Sprintf("%s:%d: %s", ignore.Path, ignore.Line, ignore.Summary())))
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

// Failure says which remarks reach a severity, or is "". It counts all but the comments whose quote was not found.
func (r Comments) Failure(severity string) string {
	failing := slices.DeleteFunc(slices.Concat(r.sorted()), func(c dossier.Comment) bool {
		return c.Status == verify.NotFound || rank(c.Severity) > rank(severity)
	})
	if len(failing) == 0 {
		return ""
	}
	return fmt.Sprintf("%s of severity %s or graver, the first at %s: %s",
		text.Count(len(failing), "remark"), severity, place(failing[0]), text.Clip(failing[0].Message, 200))
}

// Statuses writes a line for each comment, for the reviewer who made them.
func Statuses(out io.Writer, result *dossier.Verification) {
	fmt.Fprintf(out, "%s on %s\n", text.Count(len(result.Comments), "comment"), text.OneLine(result.Change.Description))
	for i, comment := range result.Comments {
		said := []string{fmt.Sprintf("%d. %s %s:%d", i+1, comment.Status, comment.Path, comment.Line)}
		if comment.Side == verify.Old {
			said = append(said, "a removed line, counted in the old file")
		}
		if comment.ClaimedLine > 0 {
			said = append(said, fmt.Sprintf("you said line %d", comment.ClaimedLine))
		}
		if comment.Note != "" {
			said = append(said, comment.Note)
		}
		fmt.Fprintln(out, text.OneLine(strings.Join(append(said, comment.Flags...), "; ")))
	}
}
