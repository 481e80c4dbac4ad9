package distill

import (
	"slices"
	"strings"
	"unicode"

	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/base/markdown"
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
	plays    cue  // the part of a story that it is, where its title does not say
	assumed  bool // its first label is ours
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
	if label, _ := cutLabel(markdown.Plain(title)); headingCues(label).has(choice) && !convert.Shares(words.Split(title), "recommended", "chosen", "selected") {
		child.cues = choice
	}
	plain := withoutNumber(markdown.Plain(title))
	if first, _, _ := strings.Cut(plain, " "); strings.HasSuffix(strings.Trim(first, "`"), ".md") {
		child.cues |= links
	}
	if opening, _ := openingWords().starting(proseWords(plain)); opening.has(logs) {
		child.cues |= diary
	}
	if said := words.Split(title); len(said) > 1 && convert.Shares(said[:1], "test", "scenario", "check") && !child.cues.has(noise|trouble) {
		child.cues |= trial
	}
	n.children = append(n.children, child)
	return child
}

// regroup makes each node one piece of knowledge, whichever way the writer used headings.
func (n *node) regroup() {
	n.sortLimitations()
	n.joinSymptoms()
	n.completeStory()
	n.takeRemedy()
	n.pairStories()
	n.gatherStory()
	n.joinStories()
	if n.parent != nil && (n.isProcedure() || n.isCommandList()) {
		for len(n.children) > 1 && n.children[len(n.children)-1].cues.has(trial) {
			n.children = n.children[:len(n.children)-1] // a last look at the result is no step
		}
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
	n.blocks = append(append(n.blocks, markdown.Block{Kind: kind, Level: other.level, Text: title, From: other.from, To: other.from}), other.blocks...)
	n.to = max(n.to, other.to)
	for _, child := range other.children {
		n.absorb(child, markdown.Paragraph)
	}
}

// sortLimitations takes those that are to be lifted for open items, and the others for traps.
func (n *node) sortLimitations() {
	if !convert.Shares(words.Split(n.title), "limitation", "limitations") {
		return
	}
	n.cues &^= open | trouble
	markdown.Walk(n.blocks, func(b *markdown.Block) {
		if slices.Contains(words.Split(b.Text), "yet") {
			n.cues |= open
		}
	})
}

// isCommandList reports whether each of the node's children is no more than a command.
func (n *node) isCommandList() bool {
	return len(n.children) > 1 && n.cues.has(howTo|sample|facts) && !n.cues.has(noise) && !slices.ContainsFunc(n.children, func(child *node) bool {
		return len(child.blocks) != 1 || len(child.children) > 0 || commandsIn(child.blocks[0]) == 0
	})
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

// hasCues reports whether any heading under the node has a known word.
func (n *node) hasCues() bool {
	return slices.ContainsFunc(n.children, func(child *node) bool { return child.cues != 0 || child.hasCues() })
}

// end is the last line of the node and of all that is under it.
func (n *node) end() int {
	if len(n.children) == 0 {
		return n.to
	}
	return max(n.to, n.children[len(n.children)-1].end())
}
