package pack

import (
	"strings"

	"github.com/dossier/dossier/internal/base/markdown"
	"github.com/dossier/dossier/internal/base/text"
)

// markdownFormat puts all repository text in fences and code spans that it cannot close.
type markdownFormat struct{}

func (markdownFormat) document(title, notice, body string) string {
	if notice != "" {
		notice += "\n\n"
	}
	return strings.TrimSuffix(notice+"# Dossier: "+inline(title)+"\n\n"+body, "\n")
}

func (markdownFormat) section(title, body string) string {
	return "## " + title + "\n\n" + strings.TrimRight(body, "\n") + "\n\n"
}

func (markdownFormat) row(r row) string {
	switch {
	case r.place == "":
		return "- " + inline(r.text) + "\n"
	case r.text == "":
		return "- " + markdown.AsCode(r.place) + "\n"
	}
	return "- " + markdown.AsCode(r.place) + " " + inline(r.text) + "\n"
}

func (markdownFormat) escape(body string) string { return body }

func (markdownFormat) block(b block) string {
	first, body := b[0], b.body(true)
	if first.Kind == Instructions && first.Path == "" {
		return body + "\n" // our own words
	}
	var heading []string
	if first.Path != "" && first.Kind != Map {
		start, end := b.span()
		if first.Kind == Diff {
			start = 0
		}
		heading = append(heading, markdown.AsCode(location(first.Path, start, end)))
	}
	if symbols := b.symbols(); len(symbols) > 0 {
		heading = append(heading, markdown.AsCode(strings.Join(symbols, ", ")))
	}
	if first.Reason != "" && first.Kind != Map {
		heading = append(heading, inline(first.Reason))
	}
	var out string
	if len(heading) > 0 {
		out = "### " + strings.Join(heading, " ") + "\n"
	}
	if body == "" {
		return out + "(not shown)\n\n"
	}
	fence := markdown.Fence(body, 3)
	return out + fence + first.Language + "\n" + body + fence + "\n\n"
}

// inline keeps names in running text from becoming tags, links or code spans.
func inline(s string) string {
	s = text.OneLine(s)
	for _, active := range []string{"<", "`", "]("} {
		s = strings.ReplaceAll(s, `\`+active, `\\`+active)
		s = strings.ReplaceAll(s, active, `\`+active)
	}
	return s
}
