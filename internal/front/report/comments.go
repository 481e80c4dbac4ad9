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
	"github.com/dossier/dossier/internal/sys/git"
	"github.com/dossier/dossier/internal/sys/llm"
)

// Comments is what review and verify have to say, in any format.
type Comments struct {
	title       string
	summary     string // the model's
	problem     string // why the absence of comments means nothing
	alerts      []dossier.Alert
	ignores     []dossier.Ignore
	comments    []dossier.Comment
	unreviewed  []dossier.Skipped
	footer      string
	asked       []dossier.Asked
	alertsAlone bool // no comment was asked for
	post        *dossier.Posting
}

// OfVerification is the report on another reviewer's comments.
func OfVerification(v *dossier.Verification) Comments {
	return Comments{title: "Comments on " + v.Change.Description, comments: v.Comments}
}

// OfReview is the report on a review, which may have ended in a failure.
func OfReview(result *dossier.Review, failure error) Comments {
	r := Comments{title: "Review of " + result.Change.Description, alerts: result.Alerts, ignores: result.Ignores, comments: result.Comments, unreviewed: result.Unreviewed}
	r.summary, r.asked, r.post = result.Summary, result.Asked, result.Post
	switch result.Outcome {
	case "failed":
		r.problem = "INCOMPLETE: " + strings.ReplaceAll(failure.Error(), "\n", "; ")
	case "no_model":
		r.problem = "Not reviewed, since " + llm.ErrNoModel.Error()
	case "no_change":
		r.footer = "Nothing has changed, so nothing was sent."
		if r.post != nil && r.post.Since != "" {
			r.footer = "Nothing has changed since the last review, so nothing was sent."
		}
	}
	if usage := result.Usage; usage.Requests > 0 {
		about := map[bool]string{true: "about "}[usage.Estimated]
		r.footer = fmt.Sprintf("Used %s%d tokens in and %d out, in %s to %s.", about, usage.InputTokens, usage.OutputTokens, text.Count(usage.Requests, "request"), result.Model)
	}
	if r.post != nil && r.post.Since != "" {
		r.title = fmt.Sprintf("Review of what is new since %s in %s", git.Short(r.post.Since), result.Change.Description)
		r.footer += fmt.Sprintf(" The pull request has %s of the model's.", text.Count(len(r.post.Open), "open remark"))
	}
	return r
}

// sorted divides the remarks into those that stand, alerts among them and the gravest first, and those set aside.
func (r Comments) sorted() (standing, aside []dossier.Comment) {
	standing = convert.All(r.alerts, alertComment)
	for _, c := range r.comments {
		if verify.IsSetAside(c.Status) {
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
	return dossier.Comment{Path: alert.Path, Line: alert.Line, Severity: alert.Severity(), Rule: alert.Kind, Message: alert.Message, OnChange: true}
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
	} else if r.problem != "" || r.alertsAlone {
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
	if c.Missing {
		lines = append(lines, "About something that the change lacks.")
	} else if c.Status == verify.OutsideChange {
		lines = append(lines, "Outside the change.")
	}
	if c.Rule != "" && c.Status != "" {
		lines = append(lines, "Rule: "+c.Rule)
	}
	if c.BadSuggestion != "" {
		lines = append(lines, "Do not apply the suggestion: "+c.BadSuggestion+".")
	}
	for _, flag := range c.Flags {
		lines = append(lines, "Doubtful: "+flag)
	}
	return lines
}

// answerTo says what an ask brought, and what that cost.
func answerTo(ask dossier.Asked) string {
	places := convert.All(ask.Shown, func(l dossier.Lines) string { return fmt.Sprintf("%s:%d-%d", l.Path, l.StartLine, l.EndLine) })
	said := []string{text.Count(ask.Tokens, "token"), text.OneLine(text.Some(places, 3)), ask.Note}
	return strings.Join(slices.DeleteFunc(said, func(s string) bool { return s == "" }), "; ")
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
	if r.summary != "" {
		fmt.Fprintf(out, "\n%s\n", r.summary)
	}
	standing, aside := r.sorted()
	for _, c := range slices.Concat(standing, aside) {
		fmt.Fprintf(out, "\n%s: %s [%s]\n", place(c), c.Severity, label(c))
		indented("| ", c.Quote)
		indented("", c.Message)
		indented("", strings.Join(remarks(c), "\n"))
		if c.Note != "" {
			indented("", "Note: "+c.Note)
		}
		indented("+ ", cmp.Or(c.Replacement, c.Suggestion))
	}
	if len(r.asked) > 0 {
		fmt.Fprintln(out, "\nThe model asked for:")
	}
	for _, ask := range r.asked {
		indented("", ask.String()+": "+answerTo(ask))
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
// On a pull request it counts those that are open there, so that a push which mends nothing does not pass.
func (r Comments) Failure(severity string, onlyOnChange bool) string {
	if r.post != nil {
		r.comments = convert.All(r.post.Open, func(open dossier.Remark) dossier.Comment {
			return dossier.Comment{Path: open.Path, Line: open.Line, Severity: open.Severity, Message: open.Message, OnChange: open.OnChange}
		})
	}
	failing := slices.DeleteFunc(slices.Concat(r.sorted()), func(c dossier.Comment) bool {
		return c.Status == verify.NotFound || rank(c.Severity) > rank(severity) || onlyOnChange && !c.OnChange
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
