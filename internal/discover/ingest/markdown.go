package ingest

import (
	"cmp"
	"html"
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/base/markdown"
	"github.com/dossier/dossier/internal/base/text"
)

// readMarkdown also serves plain text and reStructuredText, whose underlined headings it shares.
func readMarkdown(source string) result {
	front, body := frontMatter(source)
	blocks := markdownBlocks(text.Lines(body))
	if found, ok := readVeil(blocks); ok {
		return found
	}
	stated := claimOf(cmp.Or(front, &node{}))
	found := result{adapter: "markdown"}
	if isClosed(front) {
		found.note = "left out 1 closed item"
		return found
	}
	if stated.Summary != "" && (stated.StatedID != "" || stated.Priority > 0) { // the file is one finding
		whole := section{blocks: blocks}
		stated.Detail, stated.Line = strings.TrimSpace(stated.Detail+"\n\n"+whole.text()), 1
		found.claims = []Claim{stated}
		return found
	}
	found.claims, found.links = split(stated.Summary, blocks)
	for i := range found.claims {
		c := &found.claims[i]
		c.Category, c.Paths = cmp.Or(c.Category, stated.Category), append(c.Paths, stated.Paths...)
	}
	return found
}

// frontMatter blanks the front matter's lines, so that line numbers stay.
func frontMatter(source string) (*node, string) {
	rest, opened := strings.CutPrefix(strings.TrimLeft(source, "\n"), "---\n")
	header, body, closed := strings.Cut(rest, "\n---")
	if !opened || !closed {
		return nil, source
	}
	documents, err := parseYAML(header)
	if err != nil || len(documents) != 1 || documents[0] == nil || documents[0].fields == nil {
		return nil, source
	}
	return documents[0], strings.Repeat("\n", strings.Count(source[:len(source)-len(body)], "\n")) + body
}

func markdownBlocks(lines []string) []block {
	var blocks []block
	for _, top := range markdown.Parse(lines) {
		b := block{line: top.From, level: top.Level, item: top.Kind == markdown.Item, code: top.Kind == markdown.Code}
		b.done = (b.item || b.level > 0) && isMarkedDone(lines[top.From-1])
		var parts []string
		markdown.Walk([]markdown.Block{top}, func(part *markdown.Block) {
			own := []string{part.Text}
			switch part.Kind {
			case markdown.Comment:
				return
			case markdown.Code:
				parts = append(parts, part.Lines...)
				return
			case markdown.Table:
				own = slices.DeleteFunc(slices.Clone(part.Lines), isMarkedDone)
			case markdown.Paragraph: // each line may be a field
				own = lines[part.From-1 : part.To]
			}
			for _, line := range own {
				if links := markdown.Links(line); len(links) > 0 && !links[0].Image {
					b.link = cmp.Or(b.link, links[0].Destination)
				}
				parts = append(parts, plainLine(line))
			}
		})
		if b.text = strings.TrimSpace(strings.Join(parts, "\n")); b.text != "" {
			blocks = append(blocks, b)
		}
	}
	return blocks
}

// plainLine drops all markup but the back quotes around code.
func plainLine(line string) string {
	line = strings.TrimSpace(strings.TrimLeft(line, "> \t"))
	if link := strings.TrimSuffix(strings.TrimPrefix(line, "<"), ">"); isURL(link) {
		return link
	}
	return markdown.MapProse(markdown.Plain(strings.ReplaceAll(line, "``", "`")), func(prose string) string {
		return html.UnescapeString(layoutTag().ReplaceAllString(prose, ""))
	})
}

// layoutTag knows the HTML that people lay Markdown out with. Anything else in angle brackets may be a type.
var layoutTag = text.Pattern(`</?(?:a|b|i|p|br|em|strong|div|span|img|kbd|sub|sup|details|summary|picture|source)(?:\s[^<>]*)?/?>`)
