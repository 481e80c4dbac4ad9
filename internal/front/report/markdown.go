package report

import (
	"fmt"
	"io"
	"regexp"
	"strings"

	"github.com/dossier/dossier/internal/base/markdown"
)

// markup matches a code span, a mention, or a character that Markdown or HTML would act on.
var markup = regexp.MustCompile("`[^`]+`|@[\\w/-]+|[\\\\`*_\\[\\]<>#|~&$]")

// prose keeps a model's words as text. A page must not load its images, nor notify whom it names.
func prose(s string) string {
	return markup.ReplaceAllStringFunc(strings.Join(strings.Fields(s), " "), func(found string) string {
		switch {
		case len(found) == 1:
			return `\` + found
		case found[0] == '@':
			return "@\u2060" + prose(found[1:])
		}
		return found
	})
}

func writeMarkdown(out io.Writer, r Comments) {
	block := func(code string) {
		if code = strings.Trim(code, "\n"); code != "" {
			fmt.Fprintf(out, "\n%[1]s\n%[2]s\n%[1]s\n", markdown.Fence(code, 3), code)
		}
	}
	fmt.Fprintf(out, "## %s\n", prose(r.title))
	if r.problem != "" {
		fmt.Fprintf(out, "\n> **%s**\n", prose(r.problem))
	}
	fmt.Fprintf(out, "\n%s\n", prose(r.tally()))
	standing, aside := r.sorted()
	for _, c := range standing {
		fmt.Fprintf(out, "\n### %s %s\n", markdown.AsCode(place(c)), c.Severity)
		block(c.Quote)
		if c.Status == "" {
			c.Message = c.Rule + ": " + c.Message
		}
		fmt.Fprintf(out, "\n%s\n", prose(c.Message))
		for _, remark := range remarks(c) {
			fmt.Fprintf(out, "\n%s\n", prose(remark))
		}
		if c.Suggestion != "" {
			fmt.Fprint(out, "\nSuggested:\n")
			block(c.Suggestion)
		}
	}
	if len(aside) > 0 {
		fmt.Fprint(out, "\n### Set aside\n\n")
	}
	for _, c := range aside {
		fmt.Fprintf(out, "- %s %s (%s): %s\n", markdown.AsCode(place(c)), prose(c.Status), prose(c.Note), prose(c.Message))
	}
	if len(r.ignores) > 0 {
		fmt.Fprint(out, "\n### Ignore comments\n\n")
	}
	for _, ignore := range r.ignores {
		fmt.Fprintf(out, "- %s %s\n", markdown.AsCode(fmt.Sprintf("%s:%d", ignore.Path, ignore.Line)), prose(ignore.Summary()))
	}
	if len(r.unreviewed) > 0 {
		fmt.Fprint(out, "\n### Not reviewed\n\n")
	}
	for _, file := range r.unreviewed {
		fmt.Fprintf(out, "- %s %s\n", markdown.AsCode(file.Path), prose(file.Reason))
	}
	if r.footer != "" {
		fmt.Fprintf(out, "\n%s\n", prose(r.footer))
	}
}
