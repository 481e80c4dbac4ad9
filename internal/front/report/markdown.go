package report

import (
	"cmp"
	"fmt"
	"io"
	"strings"

	"github.com/dossier/dossier/internal/base/markdown"
)

func writeMarkdown(out io.Writer, r Comments) {
	block := func(code string) {
		if code = strings.Trim(code, "\n"); code != "" {
			fmt.Fprintf(out, "\n%[1]s\n%[2]s\n%[1]s\n", markdown.Fence(code, 3), code)
		}
	}
	fmt.Fprintf(out, "## %s\n", markdown.Inert(r.title))
	if r.problem != "" {
		fmt.Fprintf(out, "\n> **%s**\n", markdown.Inert(r.problem))
	}
	if r.summary != "" {
		fmt.Fprintf(out, "\n%s\n", markdown.Inert(r.summary))
	}
	fmt.Fprintf(out, "\n%s\n", markdown.Inert(r.tally()))
	standing, aside := r.sorted()
	for _, c := range standing {
		fmt.Fprintf(out, "\n### %s %s\n", markdown.AsCode(place(c)), c.Severity)
		block(c.Quote)
		if c.Status == "" {
			c.Message = c.Rule + ": " + c.Message
		}
		fmt.Fprintf(out, "\n%s\n", markdown.Inert(c.Message))
		for _, remark := range remarks(c) {
			fmt.Fprintf(out, "\n%s\n", markdown.Inert(remark))
		}
		if c.Suggestion != "" {
			fmt.Fprint(out, "\nSuggested:\n")
			block(cmp.Or(c.Replacement, c.Suggestion))
		}
	}
	if len(aside) > 0 {
		fmt.Fprint(out, "\n### Set aside\n\n")
	}
	for _, c := range aside {
		fmt.Fprintf(out, "- %s %s (%s): %s\n", markdown.AsCode(place(c)), markdown.Inert(c.Status), markdown.Inert(c.Note), markdown.Inert(c.Message))
	}
	if len(r.asked) > 0 {
		fmt.Fprint(out, "\n### The model asked for\n\n")
	}
	for _, ask := range r.asked {
		fmt.Fprintf(out, "- %s: %s\n", markdown.AsCode(ask.String()), markdown.Inert(answerTo(ask)))
	}
	if len(r.ignores) > 0 {
		fmt.Fprint(out, "\n### Ignore comments\n\n")
	}
	for _, ignore := range r.ignores {
		fmt.Fprintf(out, "- %s %s\n", markdown.AsCode(fmt.Sprintf("%s:%d", ignore.Path, ignore.Line)), markdown.Inert(ignore.Summary()))
	}
	if len(r.unreviewed) > 0 {
		fmt.Fprint(out, "\n### Not reviewed\n\n")
	}
	for _, file := range r.unreviewed {
		fmt.Fprintf(out, "- %s %s\n", markdown.AsCode(file.Path), markdown.Inert(file.Reason))
	}
	if r.footer != "" {
		fmt.Fprintf(out, "\n%s\n", markdown.Inert(r.footer))
	}
}
