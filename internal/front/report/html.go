package report

import (
	_ "embed"
	"html/template"
	"io"
	"strings"

	"github.com/dossier/dossier"
	"github.com/dossier/dossier/internal/base/highlight"
	"github.com/dossier/dossier/internal/base/page"
	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/review/pack"
)

var (
	//go:embed dossier.html
	contextBody string
	//go:embed dossier.css
	contextStyle string
)

// writePage shows a person the dossiers that a model would read.
func writePage(out io.Writer, d Dossiers) error {
	parts := d.Parts
	title := parts[0].Change.Description
	if len(parts) > 1 {
		title = "One change in " + text.Count(len(parts), "part")
	}
	return page.Page{
		Title: title, Body: contextBody, Style: contextStyle, Data: parts,
		Funcs: template.FuncMap{
			"sections": itemSections, "lines": pageLines, "diffCut": DiffCut,
			"share": func(part, whole int) float64 { return 100 * float64(part) / float64(max(whole, 1)) },
		},
	}.Write(out)
}

type itemSection struct {
	Kind, Title string
	Items       []dossier.Item
}

func itemSections(items []dossier.Item) (sections []itemSection) {
	for i, item := range items {
		if i == 0 || item.Kind != items[i-1].Kind {
			sections = append(sections, itemSection{Kind: item.Kind, Title: pack.Kind(item.Kind).Title()})
		}
		last := &sections[len(sections)-1]
		last.Items = append(last.Items, item)
	}
	return sections
}

type pageLine struct {
	Class, Mark string
	Number      int
	Spans       []highlight.Span
}

func pageLines(item dossier.Item) (lines []pageLine) {
	lexer := highlight.For(item.Path)
	oldLexer := lexer // the two sides of a diff open and close their own comments
	for i, content := range strings.Split(item.Text, "\n") {
		var line pageLine
		if i < len(item.LineNumbers) {
			line.Number = item.LineNumbers[i]
		}
		if item.Kind == string(pack.Diff) && line.Number > 0 && content != "" {
			line.Mark, content = content[:1], content[1:]
		}
		switch {
		case line.Number == 0:
			lexer.Gap()
			line.Class, line.Spans = "gap", []highlight.Span{{Text: content}}
		case line.Mark == "-":
			line.Class, line.Spans = "del", oldLexer.Line(content)
		case line.Mark == "+":
			line.Class, line.Spans = "add", lexer.Line(content)
		default:
			line.Spans = lexer.Line(content)
			oldLexer = lexer
		}
		lines = append(lines, line)
	}
	return lines
}
