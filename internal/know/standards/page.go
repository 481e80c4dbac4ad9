package standards

import (
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/base/markdown"
	"github.com/dossier/dossier/internal/base/text"
)

// sectionBytes is about 400 tokens of prose.
const sectionBytes = 1600

// page is a document's lines and the part that each plays.
type page struct {
	front     frontMatter
	body      int // the first line after the front matter
	blocks    []markdown.Block
	lines     []line
	openFence string // the code fence that is never closed
}

type line struct {
	text   string
	level  int  // of a heading; else 0
	fenced bool // in a code fence, past its opening line
	hidden bool // front matter, a comment that the tool drops, or text shown elsewhere
}

// span is the lines from one index up to another.
type span struct{ from, to int }

func parsePage(content string, hideComments bool) *page {
	texts := text.Lines(content)
	p := &page{lines: make([]line, len(texts))}
	p.front, p.body = parseFrontMatter(texts)
	p.blocks = markdown.ParseGuide(texts, p.body)
	for i, b := range markdown.ByLine(p.blocks, len(texts)) {
		l, opens := line{text: texts[i], hidden: i < p.body}, i+1 == b.From
		switch b.Kind {
		case markdown.Heading:
			if opens {
				l.level = b.Level
			}
		case markdown.Code:
			l.fenced, p.openFence = !opens, b.Unclosed
		case markdown.Comment:
			_, after, _ := strings.Cut(l.text, "-->")
			l.hidden = hideComments && markdown.IsBlank(after)
		}
		p.lines[i] = l
	}
	return p
}

func (l line) title() string { return strings.Trim(l.text, "# \t") }

// says reports whether the line is more than layout.
func (l line) says() bool {
	return !l.hidden && l.level == 0 && !markdown.IsBlank(l.text) && (l.fenced || !markdown.IsRule(l.text))
}

func (p *page) says(s span) bool { return slices.ContainsFunc(p.lines[s.from:s.to], line.says) }

func (p *page) size(s span) (size int) {
	for _, l := range p.lines[s.from:s.to] {
		size += len(l.text) + 1
	}
	return size
}

func (p *page) text(s span) string {
	texts := make([]string, 0, s.to-s.from)
	for _, l := range p.lines[s.from:s.to] {
		texts = append(texts, l.text)
	}
	return strings.Join(texts, "\n")
}

// cut parts s before each line that starts something.
func (p *page) cut(s span, starts func(i int) bool) []span {
	var parts []span
	for i := s.from + 1; i < s.to; i++ {
		if starts(i) {
			parts, s.from = append(parts, span{s.from, i}), i
		}
	}
	return append(parts, s)
}

// sections parts the lines that are not hidden into spans of about sectionBytes.
func (p *page) sections() []span {
	var sections []span
	for _, run := range p.cut(span{0, len(p.lines)}, func(i int) bool { return p.lines[i].hidden != p.lines[i-1].hidden }) {
		for _, s := range p.divide(run, 1) {
			if s = p.trim(s); s.from < s.to {
				sections = append(sections, s)
			}
		}
	}
	// A heading over nothing is dropped, unless it is long enough to be a rule itself.
	const shortHeading = 32
	if len(sections) > 1 {
		return slices.DeleteFunc(sections, func(s span) bool { return !p.says(s) && p.size(s) < shortHeading })
	}
	return sections
}

func (p *page) trim(s span) span {
	empty := func(l line) bool { return !l.says() && (l.level == 0 || l.hidden) }
	for s.from < s.to && empty(p.lines[s.from]) {
		s.from++
	}
	for s.from < s.to && empty(p.lines[s.to-1]) {
		s.to--
	}
	return s
}

// The places to divide a long text, after the six levels of heading.
const (
	atParagraph = 7 + iota
	atListItem
	atAnyLine
)

// divide cuts s at the coarsest places that make its parts small enough.
func (p *page) divide(s span, grain int) []span {
	if p.size(s) <= sectionBytes || grain > atAnyLine {
		return []span{s}
	}
	var joined []span
	for _, part := range p.cut(s, func(i int) bool { return p.breaksAt(i, grain) }) {
		// A heading stays with its text, and paragraphs fill a section.
		if last := len(joined) - 1; last >= 0 &&
			(!p.says(joined[last]) || grain >= atParagraph && p.size(span{joined[last].from, part.to}) <= sectionBytes) {
			joined[last].to = part.to
		} else {
			joined = append(joined, part)
		}
	}
	var parts []span
	for _, part := range joined {
		parts = append(parts, p.divide(part, grain+1)...)
	}
	return parts
}

func (p *page) breaksAt(i, grain int) bool {
	l := p.lines[i]
	switch {
	case l.fenced || markdown.IsBlank(l.text):
		return false
	case grain < atParagraph:
		return l.level == grain
	case grain == atParagraph:
		return markdown.IsBlank(p.lines[i-1].text) && markdown.Indent(l.text) == 0 && markdown.OpeningFence(l.text) == ""
	case grain == atListItem:
		return markdown.IsListItem(l.text) && markdown.Indent(l.text) < 2
	}
	return true
}

// trails gives, for each section, the headings above its first words, outermost first.
func (p *page) trails(sections []span) [][]line {
	trails := make([][]line, len(sections))
	var open []line
	next := 0
	for n, s := range sections {
		for ; next < s.to && (next < s.from || !p.lines[next].says()); next++ {
			if l := p.lines[next]; l.level > 0 {
				open = append(slices.DeleteFunc(open, func(above line) bool { return above.level >= l.level }), l)
			}
		}
		trails[n] = slices.Clone(open)
	}
	return trails
}
