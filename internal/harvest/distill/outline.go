package distill

import (
	"slices"
	"strings"
	"unicode"

	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/base/markdown"
	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/base/words"
)

// node is a heading with what stands under it.
type node struct {
	title    string
	level    int
	from, to int // its own lines, without those of its children
	cues     cue
	blocks   []markdown.Block
	parent   *node
	children []*node
	stepped  bool // its blocks have headings, each a step
}

// outline gives the document's root, which has its title if one heading is above all the rest.
func outline(blocks []markdown.Block) *node {
	root := &node{from: 1}
	headings := convert.Count(blocks, func(b markdown.Block) bool { return b.Kind == markdown.Heading })
	at := root
	for _, b := range blocks {
		if label, rest := cutLabel(b.Text); headings <= 1 && b.Kind == markdown.Paragraph && strings.HasPrefix(b.Text, "**") && label != "" && rest == "" && !roleOf(label).has(story) {
			b.Kind, b.Level, b.Text = markdown.Heading, 7, label // bold lines are all the headings that it has
		}
		switch {
		case b.Kind == markdown.Comment:
		case b.Kind != markdown.Heading:
			at.blocks, at.to = append(at.blocks, b), b.To
		case b.Level == 1 && at == root && root.title == "" && len(root.blocks) == 0:
			root.title, root.from, root.to = b.Text, b.From, b.To
		default:
			for at.level >= b.Level {
				at = at.parent
			}
			at = at.add(b.Text, b.Level, b.From, b.To)
		}
	}
	root.regroup()
	return root
}

func (n *node) add(title string, level, from, to int) *node {
	child := &node{title: title, level: level, from: from, to: to, cues: headingCues(withoutNumber(markdown.Plain(title))), parent: n}
	if label, _ := cutLabel(title); headingCues(label).has(choice) && !convert.Shares(words.Split(title), "recommended", "chosen", "selected") {
		child.cues = choice
	}
	plain := withoutNumber(markdown.Plain(title))
	if first, _, _ := strings.Cut(plain, " "); strings.HasSuffix(strings.Trim(first, "`"), ".md") {
		child.cues |= links
	}
	if opening, _ := openingWords().starting(proseWords(plain)); opening.has(logs) {
		child.cues |= diary
	}
	n.children = append(n.children, child)
	return child
}

// regroup makes each node one piece of knowledge, whichever way the writer used headings.
func (n *node) regroup() {
	n.joinStories()
	if n.parent != nil && n.isProcedure() {
		for _, step := range n.children {
			n.absorb(step, markdown.Heading)
		}
		n.children, n.stepped = nil, true
	}
	for _, child := range n.children {
		child.regroup()
	}
	n.splitStories()
}

// absorb takes in a node and those under it, with their titles as blocks of the given kind.
func (n *node) absorb(other *node, kind markdown.Kind) {
	title := markdown.Plain(other.title)
	if kind == markdown.Paragraph {
		title = "**" + strings.TrimRight(withoutNumber(title), ":：") + "**:"
	}
	n.blocks = append(append(n.blocks, markdown.Block{Kind: kind, Text: title, From: other.from, To: other.from}), other.blocks...)
	n.to = max(n.to, other.to)
	for _, child := range other.children {
		n.absorb(child, markdown.Paragraph)
	}
}

// role knows "Root cause", and "Problem: the cache is stale".
func (n *node) role() cue {
	title := withoutNumber(markdown.Plain(n.title))
	if label, _ := cutLabel(title); label != "" {
		title = label
	}
	return roleOf(title) & story
}

// joinStories makes one node of neighbours such as Problem, Cause and Fix.
func (n *node) joinStories() {
	var kept []*node
	for rest := n.children; len(rest) > 0; {
		run, told := 0, cue(0)
		for ; run < len(rest) && rest[run].role() != 0 && !told.has(rest[run].role()) && (run == 0 || rest[run].role() != symptom); run++ {
			told |= rest[run].role()
		}
		if !told.has(remedy|cause) || run == 1 && (n.parent == nil || len(kept) > 0 || len(n.blocks) == 0) {
			kept, rest = append(kept, rest[0]), rest[1:]
			continue
		}
		whole := n
		if len(kept) > 0 || n.parent == nil || slices.ContainsFunc(rest[run:], func(other *node) bool { return other.role() == symptom }) {
			whole = &node{title: n.title, level: rest[0].level, from: rest[0].from, parent: n}
			if _, named := cutLabel(rest[0].title); named != markdown.Undecorated(rest[0].title) && named != "" {
				whole.title = named
			}
			kept = append(kept, whole)
		}
		for _, part := range rest[:run] {
			if label, said := cutLabel(withoutNumber(markdown.Plain(part.title))); label != "" && said != "" {
				part.title, part.blocks = label, append([]markdown.Block{{Kind: markdown.Paragraph, Text: said, From: part.from, To: part.from}}, part.blocks...)
			}
			part.title = withoutNumber(markdown.Plain(part.title))
			whole.absorb(part, markdown.Paragraph)
		}
		rest = rest[run:]
	}
	n.children = kept
}

// isProcedure reports whether the node's children are numbered steps.
func (n *node) isProcedure() bool {
	named, ordered := 0, 0
	for _, child := range n.children {
		title := markdown.Plain(child.title)
		if withoutNumber(title) == title {
			return false
		}
		if words := words.Split(title); len(words) > 0 && slices.Contains([]string{"step", "schritt", "étape", "paso", "passo", "шаг", "步", "第"}, words[0]) {
			named++
		}
		if opening, _ := openingWords().starting(proseWords(withoutNumber(title))); opening.has(orders) {
			ordered++
		}
	}
	return len(n.children) > 1 && !n.cues.has(noise|diary) && (named == len(n.children) || n.cues&kindCues == howTo || ordered == len(n.children) && !n.cues.has(trouble))
}

// splitStories gives each of several errors under one heading its own node, so that no symptom gets another's fix.
func (n *node) splitStories() {
	var starts []int
	start := 0 // of the story being read
	for i, b := range n.blocks {
		label, _ := cutLabel(b.Text)
		if roleOf(label) == symptom && (starts == nil || rolesIn(n.blocks[start:i]).has(remedy|cause)) ||
			b.Kind == markdown.Item && !roleOf(label).has(story) && rolesIn(b.Children).has(remedy) {
			starts, start = append(starts, i), i
		}
	}
	if len(starts) < 2 || n.stepped {
		return
	}
	later, blocks := n.children, n.blocks
	n.children, n.blocks, n.to = nil, blocks[:starts[0]], max(n.from, blocks[starts[0]].From-1)
	for i, start := range starts {
		part := blocks[start:append(starts, len(blocks))[i+1]]
		label, title := cutLabel(part[0].Text)
		if !roleOf(label).has(story) {
			title = part[0].Text
		}
		const longest = 80
		child := n.add(text.Clip(strings.TrimRight(append(markdown.Sentences(markdown.Plain(title)), n.title)[0], ".:"), longest), n.level+1, part[0].From, part[len(part)-1].To)
		if child.blocks = part; !roleOf(label).has(story) {
			child.blocks = slices.Concat(part[0].Children, part[1:])
		}
		child.cues |= trouble
	}
	n.children = append(n.children, later...)
}

// rolesIn gathers what the blocks' labels announce.
func rolesIn(blocks []markdown.Block) (roles cue) {
	for _, b := range blocks {
		if label, _ := cutLabel(b.Text); label != "" {
			roles |= roleOf(label)
		}
	}
	return roles
}

// withoutNumber drops "2.", "Phase 2:" and the like from the start of a title.
func withoutNumber(title string) string {
	digit := strings.IndexFunc(title, unicode.IsDigit)
	if digit < 0 || len(words.Split(title[:digit])) > 2 || strings.Count(strings.TrimSpace(title[:digit]), " ") > 0 && !strings.HasSuffix(title[:digit], "#") {
		return title
	}
	rest := strings.TrimLeft(title[digit:], "0123456789")
	for len(rest) > 1 && rest[0] == '.' && unicode.IsDigit(rune(rest[1])) && digit == 0 {
		rest = strings.TrimLeft(rest[1:], "0123456789")
	}
	for _, mark := range []string{". ", ") ", ": ", " - ", " — ", "、", "：", "步："} {
		if after, found := strings.CutPrefix(rest, mark); found && strings.TrimSpace(after) != "" && len(title)-digit-len(rest) <= 2+strings.Count(title[digit:len(title)-len(rest)], ".") {
			return strings.TrimSpace(after)
		}
	}
	return title
}

// end is the last line of the node and of all that is under it.
func (n *node) end() int {
	if len(n.children) == 0 {
		return n.to
	}
	return max(n.to, n.children[len(n.children)-1].end())
}
