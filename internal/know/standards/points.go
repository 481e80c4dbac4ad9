package standards

import (
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/base/markdown"
)

// A passage runs from one heading to the next.
type passage struct {
	above  *passage // that of the heading which this one is under
	level  int
	title  string
	head   []piece
	points []*point
	size   int
}

// A piece is some bytes of a line.
type piece struct {
	line int
	span
}

// A point is the least that is shown or left out: a paragraph, a list item, a table's row, a code block or a sentence.
type point struct {
	pieces   []piece
	text     string // the pieces, on one line
	kind     markdown.Kind
	language string // of code
	under    *passage
	lead     *point // what it needs above it: the item that it is under, a line that ends in a colon, a table's header
	leads    bool   // it is another's lead

	reading
	terms []term
	worth float64
}

func (pt *point) introduces() bool {
	if pt == nil {
		return false
	}
	end := strings.TrimRight(pt.text, "*_ ")
	return strings.HasSuffix(end, ":") || strings.HasSuffix(end, "：")
}

// isLink knows an entry in a table of contents.
func (pt *point) isLink() bool {
	content := strings.TrimLeft(pt.text, "-*+ ")
	return pt.kind == markdown.Item && strings.HasPrefix(content, "[") && strings.HasSuffix(content, ")") && strings.Index(content, "](") == strings.Index(content, "]")
}

// isLeadOnly reports whether the point says nothing without one of those that it leads.
func (pt *point) isLeadOnly() bool {
	const label = 120 // bytes
	return pt.leads && (pt.kind == markdown.Table || pt.introduces() && len(pt.text) <= label)
}

// passages lists the page's points by heading. The first passage has what comes before any, and is above all others.
func (p *page) passages() []*passage {
	all := []*passage{{}}
	if len(p.lines) == 0 {
		return all
	}
	if p.body > 0 && !p.lines[0].hidden { // the rule is all in its description
		p.addPoints(all[0], markdown.Block{Kind: markdown.Paragraph, From: 1, To: p.body}, nil)
	}
	var lead *point
	for _, b := range p.blocks {
		current := all[len(all)-1]
		if level := headingLevel(b); level > 0 {
			for current.level >= level {
				current = current.above
			}
			all, lead = append(all, &passage{above: current, level: level, title: b.Text, head: p.pieces(span{b.From - 1, b.To})}), nil
			continue
		}
		switch last := current.last(); {
		case b.Kind == markdown.Code && last != nil && last.kind != markdown.Code:
			p.addPoints(current, b, last)
			lead = nil
		case b.Kind == markdown.Paragraph:
			if p.addPoints(current, b, nil); current.last().introduces() {
				lead = current.last()
			} else {
				lead = nil
			}
		default:
			p.addPoints(current, b, lead)
		}
	}
	return all
}

func (ps *passage) last() *point {
	if len(ps.points) == 0 {
		return nil
	}
	return ps.points[len(ps.points)-1]
}

// headingLevel also takes a few bold words on their own for a heading, below all others.
func headingLevel(b markdown.Block) int {
	const longest, belowAll = 48, 7
	title := strings.TrimSuffix(b.Text, ":")
	if b.Kind == markdown.Paragraph && len(title) <= longest && strings.Count(title, "**") == 2 &&
		strings.HasPrefix(title, "**") && strings.HasSuffix(title, "**") && !strings.ContainsAny(title, ".!") {
		return belowAll
	}
	return b.Level
}

func (p *page) addPoints(to *passage, b markdown.Block, lead *point) {
	add := func(s span, lead *point) *point {
		whole := &point{pieces: p.pieces(p.trim(s)), kind: b.Kind, language: b.Language, under: to, lead: lead}
		if len(whole.pieces) == 0 {
			return lead
		}
		if whole.text = p.joined(whole.pieces); lead != nil {
			lead.leads = true
		}
		if to.size += len(whole.text); len(whole.text) > sectionBytes && b.Kind != markdown.Code {
			to.points = append(to.points, p.sentences(whole)...)
		} else {
			to.points = append(to.points, whole)
		}
		return to.last()
	}
	own := span{b.From - 1, b.To}
	if len(b.Children) > 0 {
		own.to = b.Children[0].From - 1
	}
	if b.Kind == markdown.Table {
		header := add(span{own.from, min(own.from+2, own.to)}, lead)
		for row := own.from + 2; row < own.to; row++ {
			add(span{row, row + 1}, header)
		}
		return
	}
	lead = add(own, lead)
	for _, child := range b.Children {
		p.addPoints(to, child, lead)
	}
}

// pieces gives whole lines.
func (p *page) pieces(s span) (pieces []piece) {
	for i := s.from; i < s.to; i++ {
		if l := p.lines[i]; !l.hidden {
			pieces = append(pieces, piece{i, span{0, len(l.text)}})
		}
	}
	return pieces
}

func (p *page) textOf(pc piece) string { return p.lines[pc.line].text[pc.from:pc.to] }

func (p *page) joined(pieces []piece) string {
	texts := make([]string, len(pieces))
	for i, pc := range pieces {
		texts[i] = strings.TrimSpace(p.textOf(pc))
	}
	return strings.Join(texts, " ")
}

// sentences gives each sentence of a point as a point of its own.
func (p *page) sentences(pt *point) (found []*point) {
	rest := slices.Clone(pt.pieces)
	for len(rest) > 0 {
		// Some write a rule a line, with no full stops.
		n := 1
		for n < len(rest) && !startsRule(p.textOf(rest[n])) && !strings.HasSuffix(p.textOf(rest[n-1]), ":") {
			n++
		}
		run := rest[:n]
		for _, sentence := range markdown.Sentences(p.joined(run)) {
			var pieces []piece
			pieces, run = p.split(run, len(sentence))
			found = append(found, &point{pieces: pieces, text: sentence, kind: pt.kind, under: pt.under, lead: pt.lead})
		}
		rest = rest[n:]
	}
	return found
}

// split takes the pieces that, joined, make so many bytes. It changes the first of the rest in place.
func (p *page) split(pieces []piece, size int) (taken, rest []piece) {
	for size > 0 && len(pieces) > 0 {
		pc, content := pieces[0], p.textOf(pieces[0])
		said := strings.TrimSpace(content)
		if len(said) > size {
			pc.to = pc.from + strings.Index(content, said[:1]) + size
			pieces[0].from = pc.to
			return append(taken, pc), pieces
		}
		if pieces = pieces[1:]; said != "" || taken != nil {
			taken, size = append(taken, pc), size-len(said)-1
		}
	}
	return taken, pieces
}
