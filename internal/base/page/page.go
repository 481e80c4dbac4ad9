// Package page takes a title and a body, and gives one HTML file in the look that Dossier's pages share. The file
// holds its stylesheet, in light and dark, runs no script and loads nothing.
package page

import (
	"bytes"
	_ "embed"
	"fmt"
	"html/template"
	"io"
	"maps"
	"strconv"
	"strings"

	"github.com/dossier/dossier/internal/base/text"
)

var (
	//go:embed shell.html
	shell string
	//go:embed style.css
	style string
)

// Page is one page. Its markup and style are ours; all that users wrote goes in Data.
type Page struct {
	Title, Subtitle string
	// Body is the source of an html/template for what follows the title. Besides
	// Funcs it may call count (3 "file"), percent (0.5) and spans, which sets
	// `quoted` parts of a text as code.
	Body  string
	Funcs template.FuncMap
	Style string // rules beyond those of style.css
	Data  any
}

// Write writes the whole page, or nothing if the template fails.
func (p Page) Write(out io.Writer) error {
	funcs := template.FuncMap{
		"count": text.Count, "spans": spans,
		"percent": func(share float64) string { return strconv.FormatFloat(100*share, 'f', 0, 64) + "%" },
		"style":   func() template.CSS { return template.CSS(style + p.Style) },
	}
	maps.Copy(funcs, p.Funcs)
	whole, err := template.New("shell").Funcs(funcs).Parse(shell)
	if err == nil {
		_, err = whole.New("body").Parse(p.Body)
	}
	var html bytes.Buffer
	if err == nil {
		err = whole.Execute(&html, p)
	}
	if err != nil {
		return fmt.Errorf("render the page: %w", err)
	}
	_, err = io.WriteString(out, text.Visible(html.String()))
	return err
}

func spans(s string) template.HTML {
	var out strings.Builder
	parts := strings.Split(s, "`")
	for i, part := range parts {
		switch part = template.HTMLEscapeString(part); {
		case i%2 == 0:
			out.WriteString(part)
		case i == len(parts)-1: // never closed
			out.WriteString("`" + part)
		default:
			out.WriteString("<code>" + part + "</code>")
		}
	}
	return template.HTML(out.String())
}
