// Package report renders results for the command line and the MCP server alike.
// A result goes in, and its text comes out in some format, with the notes that belong beside it.
package report

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"

	"github.com/dossier/dossier"
	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/base/text"
)

// Format is one way to write a result, besides JSON.
type Format[T any] struct {
	Name  string
	Write func(io.Writer, T) error
}

// DossierFormats are those of "dossier context". Markdown and XML count
// against the budget, so package pack renders them and they are only passed on.
var DossierFormats = []Format[Dossiers]{
	{"text", Plain(writeTexts)},
	{"markdown", Plain(writeTexts)},
	{"xml", Plain(writeXML)},
	{"html", writePage},
	{"alerts", Plain(writeAlerts)},
	{"sarif", writeAlertsSARIF},
	{"github", Plain(annotateAlerts)},
}

// CommentFormats are those of "dossier review" and "dossier verify".
var CommentFormats = []Format[Comments]{
	{"text", Plain(writeText)},
	{"markdown", Plain(writeMarkdown)},
	{"sarif", writeCommentsSARIF},
	{"github", Plain(writeAnnotations)},
}

// Plain makes what a function writes safe for a terminal.
func Plain[T any](render func(io.Writer, T)) func(io.Writer, T) error {
	return func(out io.Writer, result T) error {
		var rendered strings.Builder
		render(&rendered, result)
		_, err := io.WriteString(out, text.Visible(rendered.String()))
		return err
	}
}

// JSON writes a result as one indented object.
func JSON(out io.Writer, result any) error {
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(result)
}

// Notes lists what a reader must be told beside a result, whatever its format.
func Notes(result any) []string {
	skips := func(skipped []dossier.Skipped, format string) []string {
		return convert.All(skipped, func(skip dossier.Skipped) string { return fmt.Sprintf(format, skip.Path, skip.Reason) })
	}
	switch r := result.(type) {
	case *dossier.Standards:
		return skips(r.Skipped, "%s: %s")
	case *dossier.CheckReport:
		return skips(r.Skipped, "%s: %s")
	case *dossier.SearchResults:
		return r.Notes
	case *dossier.IndexReport:
		return r.Notes
	case *dossier.Discovery:
		return r.Warnings()
	case *dossier.Outline:
		if r.Partial {
			return []string{r.Path + " was parsed only in part, so definitions may be missing"}
		}
	case *dossier.HarvestPlan:
		notes := skips(r.Skipped, "left alone: %s %s")
		if r.Interrupted {
			notes = append(notes, "an earlier harvest has not finished; the next run rolls it back first")
		}
		return notes
	}
	return nil
}
