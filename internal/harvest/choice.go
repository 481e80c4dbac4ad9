package harvest

import (
	"slices"
	"strings"
	"unicode"

	"github.com/dossier/dossier/internal/base/markdown"
	"github.com/dossier/dossier/internal/base/secrets"
	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/base/usage"
	"github.com/dossier/dossier/internal/harvest/distill"
	"github.com/dossier/dossier/internal/know/knowledge"
)

// What becomes of the sources.
const (
	Archive = "archive"
	Delete  = "delete"
	Keep    = "keep"
)

// Cleanups lists them.
var Cleanups = []string{Archive, Delete, Keep}

// approved gives the chosen items in the plan's order.
func (c Choice) approved(plan *Plan) ([]Item, error) {
	if !slices.Contains(Cleanups, c.Cleanup) {
		return nil, usage.Errorf("unknown clean-up %q; choose archive, delete or keep", c.Cleanup)
	}
	words := strings.FieldsFunc(strings.ToUpper(c.Approve), func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(`,'"`, r) })
	if len(words) == 0 || slices.Contains(words, "NONE") && len(words) > 1 {
		return nil, usage.Errorf("%q approves nothing clearly; give letters such as 'A C', all or none", c.Approve)
	}
	wanted, covered := map[string]bool{}, map[string]bool{}
	for _, word := range words {
		wanted[word] = true
	}
	for _, file := range plan.Files {
		covered[file.Path] = wanted["ALL"] && file.covered()
	}
	var items []Item
	for _, item := range plan.Items {
		if wanted[item.ID] || covered[item.Source] && item.Skip == "" {
			items = append(items, item)
		}
		delete(wanted, item.ID)
	}
	for _, word := range words {
		if wanted[word] && word != "ALL" && word != "NONE" {
			return nil, usage.Errorf("there is no item %s; give letters from the plan, with spaces between them, all or none", text.Clip(word, 20))
		}
	}
	return items, nil
}

// textOf gives the lines to write for an item; none if the person emptied it.
// They come from an editor or a file, so they are masked and checked here.
func (c Choice) textOf(item Item) ([]string, error) {
	content, edited := c.Edits[item.ID]
	if !edited {
		content = item.Text
	}
	content, _ = text.Decode([]byte(strings.TrimSpace(content)))
	if content == "" {
		return nil, nil
	}
	lines := text.Lines(secrets.MaskDocument(item.Source, content))
	if markdown.HeadingLevel(lines[0]) != 2 {
		lines = append([]string{"## " + text.OneLine(item.Title), ""}, lines...)
	}
	if most := distill.MaxLines + 20; len(lines) > most {
		return nil, usage.Errorf("item %s has %d lines; shorten it to %d", item.ID, len(lines), most)
	}
	if knowledge.OpenPage("", []byte(strings.Join(lines, "\n"))) == nil {
		return nil, usage.Errorf("item %s leaves a code block or a comment open; close it", item.ID)
	}
	return lines, nil
}
