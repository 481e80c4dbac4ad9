package alerts

import (
	"cmp"
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/base/classify"
	"github.com/dossier/dossier/internal/base/secrets"
	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/sys/change"
)

const (
	ignoreWord    = "dossier:ignore"
	longestReason = 200
	// mostIgnores bounds the comments that are read on one line.
	mostIgnores = 16
)

// Ignore is a comment, dossier:ignore KIND reason, that the change adds or that waves one of its alerts through.
type Ignore struct {
	Kind   string `json:"kind"`
	Path   string `json:"path"`
	Line   int    `json:"line"`
	Reason string `json:"reason"`
	// Status is "applied" if it waved an alert through. Otherwise it is "unused", "forbidden", "no_reason" or "unknown_kind".
	Status string `json:"status"`
	Alert  string `json:"alert,omitempty"` // the message of the alert that it waved through
}

const (
	applied     = "applied"
	unused      = "unused"
	forbidden   = "forbidden"
	noReason    = "no_reason"
	unknownKind = "unknown_kind"
)

var outcomes = map[string]string{
	applied:     "waves through",
	unused:      "meets no such alert on its line",
	forbidden:   "is forbidden by the config",
	noReason:    "needs a reason",
	unknownKind: "names no kind of alert",
}

// Summary says what the comment asks, and what came of it.
func (i Ignore) Summary() string {
	summary := text.Squeeze(ignoreWord + " " + i.Kind)
	if i.Reason != "" {
		summary += " (" + i.Reason + ")"
	}
	if summary += " " + outcomes[i.Status]; i.Alert != "" {
		summary += ": " + i.Alert
	}
	return summary
}

// listIgnores lists the comments that the change adds, in whatever file.
func (out *Found) listIgnores(in *Input) {
	for _, file := range in.ChangedFiles() {
		for _, line := range file.Lines() {
			if line.Op == change.Add {
				out.Ignores = append(out.Ignores, ignoresOn(in, file.Path, line.New, line.Text)...)
			}
		}
	}
}

// applyIgnores drops each alert whose line has a comment for its kind. It must see every place, so it comes before any grouping.
func (out *Found) applyIgnores(in *Input, alerts []Alert) (standing []Alert) {
	for _, a := range alerts {
		comments := ignoresOn(in, a.Path, a.Line, in.New.Text(a.Path, facts.At(a.Line)))
		switch i := slices.IndexFunc(comments, func(c Ignore) bool { return c.Kind == a.Kind }); {
		case i < 0:
			standing = append(standing, a)
		case comments[i].Status != unused:
			a.Message += "; its " + ignoreWord + " " + outcomes[comments[i].Status]
			standing = append(standing, a)
		default:
			comments[i].Status, comments[i].Alert = applied, a.Message
			out.Ignores = append(out.Ignores, comments[i])
		}
	}
	// A comment that is listed both as added and as applied keeps the latter, which sorts first.
	slices.SortStableFunc(out.Ignores, func(a, b Ignore) int {
		return cmp.Or(cmp.Compare(a.Path, b.Path), a.Line-b.Line, cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Status, b.Status))
	})
	out.Ignores = slices.CompactFunc(out.Ignores, func(a, b Ignore) bool { return a.Path == b.Path && a.Line == b.Line && a.Kind == b.Kind })
	return standing
}

// ignoresOn reads the comments on one line, as if none met an alert.
func ignoresOn(in *Input, path string, number int, line string) (comments []Ignore) {
	if !strings.Contains(line, ignoreWord) {
		return nil
	}
	at := ignoreInComment(path, line)
	if at < 0 {
		return nil
	}
	for _, words := range strings.SplitN(line[at:], ignoreWord, mostIgnores+1)[1:] {
		if words != "" && words[0] != ' ' && words[0] != '\t' {
			continue
		}
		kind, reason, _ := strings.Cut(text.Squeeze(secrets.Mask("", withoutCommentEnd(words))), " ")
		c := Ignore{
			Kind: text.Clip(strings.ReplaceAll(strings.ToLower(strings.TrimRight(kind, ":,")), "-", "_"), longestReason),
			Path: path, Line: number, Reason: text.Clip(strings.Trim(reason, " :-–—#/;"), longestReason), Status: unused,
		}
		switch {
		case !slices.Contains(Names(), c.Kind):
			c.Status = unknownKind
		case in.Config.ForbidsIgnoring(c.Kind):
			c.Status = forbidden
		case c.Reason == "":
			c.Status = noReason
		}
		comments = append(comments, c)
	}
	return comments
}

// ignoreInComment gives where the word first stands after the start of a comment and outside any string, or -1.
// It knows the comments of all languages at once, since alerts also stand in files of no known format.
func ignoreInComment(path, line string) int {
	format := classify.FormatOf(path)
	apostropheQuotes := format.Kind != classify.Program || format.Marks&classify.SingleQuotes != 0
	inComment := text.HasAnyPrefix(strings.ToLower(strings.TrimSpace(line)), "*", "rem ", "@rem ", "::", ".. ")
	for i := 0; i < len(line); i++ {
		rest := line[i:]
		switch {
		case strings.HasPrefix(rest, ignoreWord):
			if inComment {
				return i
			}
		case text.HasAnyPrefix(rest, "//", "/*", "#", "--", "(*", "{-", "@*", "{{!", "; "+ignoreWord, ";"+ignoreWord, "% ", "! "):
			inComment = true
		case format.Name == "" && text.HasAnyPrefix(rest, "' "+ignoreWord, `" `+ignoreWord): // as in Basic and Vim
			inComment = true
		case strings.HasPrefix(rest, `'"'`):
			i += 2
		case rest[0] == '"' || rest[0] == '`' || rest[0] == '\'' && apostropheQuotes && (i == 0 || !text.IsWordByte(line[i-1])):
			i += max(quotedLength(rest)-1, 0)
		}
	}
	return -1
}

// quotedLength measures the string that s starts with; it is 0 if the line does not close it.
func quotedLength(s string) int {
	for i := 1; i < len(s); i++ {
		switch s[i] {
		case '\\':
			i++
		case s[0]:
			return i + 1
		}
	}
	return 0
}

func withoutCommentEnd(words string) string {
	for _, end := range []string{"*/", "-->", "--%>", "%>", "--}}", "#}", "}}", "*)", "-}", "*@", "?>", "#>", "]]"} {
		words, _, _ = strings.Cut(words, end)
	}
	return words
}
