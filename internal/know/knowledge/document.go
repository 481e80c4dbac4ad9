package knowledge

import (
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/base/markdown"
	"github.com/dossier/dossier/internal/base/mention"
	"github.com/dossier/dossier/internal/base/text"
)

// Mention is a mention with its place in a document.
type Mention struct {
	mention.Mention
	Line     int
	Recorded bool // it is on an entry's line of code references
}

// Document is a Markdown file with what it mentions.
type Document struct {
	Path     string
	Lines    []string
	Blocks   []markdown.Block
	Mentions []Mention // by line
}

// Read parses decoded text.
func Read(name, content string) *Document {
	d := &Document{Path: name, Lines: text.Lines(content)}
	d.Blocks = markdown.Parse(d.Lines)
	for i, b := range markdown.ByLine(d.Blocks, len(d.Lines)) {
		switch line := d.Lines[i]; {
		case b.Kind == markdown.Code:
			d.add(i+1, mention.FindInCode(line))
		case b.Kind == markdown.Comment || strings.HasPrefix(line, sourceLabel):
		case strings.HasPrefix(line, codeLabel):
			d.addReferences(i+1, line)
		default:
			d.add(i+1, mention.Find(line))
		}
	}
	return d
}

func (d *Document) add(number int, found []mention.Mention) {
	for _, m := range found {
		d.Mentions = append(d.Mentions, Mention{Mention: m, Line: number})
	}
}

// addReferences takes each code span of a line of code references at its word.
func (d *Document) addReferences(number int, line string) {
	links, line := mention.CutLinks(line)
	d.add(number, links)
	for span, isCode := range markdown.Spans(line) {
		if !isCode {
			d.add(number, mention.Find(span))
			continue
		}
		m := mention.Mention{Text: strings.TrimSpace(strings.Trim(span, "`")), Setting: mention.Quoted}
		m.Path, m.Name, _ = strings.Cut(m.Text, "#")
		d.Mentions = append(d.Mentions, Mention{m, number, true})
	}
}

// Between lists the mentions from one line to another.
func (d *Document) Between(from, to int) []Mention {
	at := func(line int) int {
		i, _ := slices.BinarySearchFunc(d.Mentions, line, func(m Mention, line int) int { return m.Line - line })
		return i
	}
	return slices.Clip(d.Mentions[at(from):at(max(from, to+1))])
}
