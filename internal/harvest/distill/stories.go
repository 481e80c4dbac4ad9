package distill

import (
	"cmp"
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/base/markdown"
	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/base/words"
)

// A story is a fault's symptom, cause and remedy. Writers spread it over labels, headings, or lists that run side by side.

var partNames = map[cue]string{symptom: "Symptom", cause: "Cause", remedy: "Solution", lesson: "Prevention"}

// isWhole reports whether the node tells a story by itself, or each of its children does.
func (n *node) isWhole() bool {
	told := n.role() | rolesIn(n.blocks)
	return told.has(remedy) && told.has(symptom|cause) || len(n.topics()) > 0 && !slices.ContainsFunc(n.children, func(child *node) bool { return !child.isWhole() })
}

// topics lists the children that are each about a fault or a fix of their own.
func (n *node) topics() []*node {
	return convert.Filter(n.children, func(child *node) bool {
		return child.role() == 0 && (!child.cues.has(noise) || rolesIn(child.blocks).has(story))
	})
}

// isWork knows a heading such as "Changes made", which after a fault is its remedy.
func (n *node) isWork() bool {
	return n.role() == remedy || n.cues&^general == diary && !convert.Shares(words.Split(n.title), "before", "after")
}

// pairStories turns a list of faults, one of causes and one of fixes into a story for each fault.
func (n *node) pairStories() {
	var faults []*node
	var opening *node // a symptom that the whole list shares
	for _, list := range slices.Clone(n.children) {
		role, topics := list.role(), list.topics()
		switch {
		case list.cues.has(noise) || list.isWhole():
		case role == symptom && faults == nil && (len(topics) == 0 || slices.ContainsFunc(list.children, func(part *node) bool { return part.role() == cause })):
			opening = list
		case opening != nil && (role == 0 || rolesIn(opening.blocks).has(cause) || len(opening.topics()) > 0 || role == cause && !isNumbered(topics)): // the opening is the one fault
		case len(topics) > 1 && (role.has(symptom|cause) || role == 0 && list.cues.has(trouble) && rolesIn(topics[0].blocks).has(symptom|cause)):
			for _, topic := range topics {
				topic.open(cmp.Or(role, symptom))
			}
			faults = append(faults, list.giveTo(faults, cause)...)
			list.plays, list.cues = general, trouble
			if opening != nil {
				first := &node{}
				first.absorb(opening, markdown.Paragraph)
				faults[0].blocks, faults[0].from = append(first.blocks, faults[0].blocks...), opening.from
				n.children, opening = slices.DeleteFunc(n.children, func(child *node) bool { return child == opening }), nil
			}
		case list.isWork():
			list.giveTo(faults, remedy)
		}
	}
}

func isNumbered(topics []*node) bool {
	return !slices.ContainsFunc(topics, func(n *node) bool { return withoutNumber(markdown.Plain(n.title)) == markdown.Plain(n.title) })
}

// open labels the start of a node that has no label for its fault.
func (n *node) open(role cue) {
	if !rolesIn(n.blocks).has(role) && len(n.blocks) > 0 && !rolesIn(n.blocks[:1]).has(story) {
		n.blocks, n.assumed = slices.Insert(n.blocks, 0, labelAt(role, n.from)), true
	}
}

func labelAt(role cue, line int) markdown.Block {
	return markdown.Block{Kind: markdown.Paragraph, Text: "**" + partNames[role] + "**:", From: line, To: line}
}

// giveTo moves each of the node's topics to the fault whose words it shares, and gives those that fit none.
func (n *node) giveTo(faults []*node, role cue) (left []*node) {
	const enough, samePlace = 0.3, 0.12
	topics := n.topics()
	if role == remedy && len(topics) == 1 && len(topics[0].topics()) > 1 { // as under "Changes to FILE"
		return topics[0].giveTo(faults, role)
	}
	said := convert.All(faults, (*node).terms)
	for i, topic := range topics {
		var best *node
		most, own := enough, topic.terms()
		for j, fault := range faults {
			share := own.Likeness(said[j]) + TermsOf(withoutNumber(topic.title)).Likeness(TermsOf(withoutNumber(fault.title)))
			if share += samePlace * float64(convert.Bit(i == j && len(topics) == len(faults))); share > most && !topic.isWhole() {
				best, most = fault, share
			}
		}
		if best == nil {
			left = append(left, topic)
			continue
		}
		best.blocks = append(best.blocks, labelAt(role, topic.from))
		best.absorb(topic, markdown.Paragraph)
		n.children = slices.DeleteFunc(n.children, func(child *node) bool { return child == topic })
	}
	return left
}

func (n *node) terms() Terms {
	said := []string{n.title}
	markdown.Walk(n.blocks, func(b *markdown.Block) { said = append(said, b.Text) })
	return TermsOf(strings.Join(said, " "))
}

// completeStory looks for the part that a story lacks among headings that say more than a label would,
// such as "The pragmatic fix" after a problem, or "Issues seen in the logs" before a list of fixes.
func (n *node) completeStory() {
	first := func(role cue) int {
		return slices.IndexFunc(n.children, func(child *node) bool { return child.role().has(role) })
	}
	cast := func(among []*node, role cue) {
		for _, child := range among {
			named, _ := labelWords().within(proseWords(child.title))
			if named&story == role && !child.cues.has(noise|choice) && !child.isProcedure() && !child.holds(story&^role) {
				child.plays = role
				return
			}
		}
	}
	switch fault, cure := first(symptom|cause), first(remedy); {
	case fault >= 0 && cure < 0 && !n.children[fault].isWhole() && !slices.ContainsFunc(n.children[fault:], (*node).isWork):
		cast(n.children[fault+1:], remedy)
	case fault < 0 && cure > 0 && !n.children[cure].isWhole():
		cast(n.children[:cure], symptom)
	}
}

// holds reports whether a label or a heading anywhere under the node has one of the roles.
func (n *node) holds(roles cue) bool {
	return rolesIn(n.blocks).has(roles) || slices.ContainsFunc(n.children, func(child *node) bool { return child.role().has(roles) || child.holds(roles) })
}

// joinSymptoms makes one part of neighbours such as Problem and Error message.
func (n *node) joinSymptoms() {
	isBare := func(child *node) bool {
		return roleOf(child.title) == symptom && len(child.children) == 0 && !child.isWhole() && !strings.ContainsAny(child.title, "0123456789(")
	}
	for i := len(n.children) - 1; i > 0; i-- {
		if first, second := n.children[i-1], n.children[i]; isBare(first) && isBare(second) && first.title != second.title {
			first.absorb(second, markdown.Paragraph)
			n.children = slices.Delete(n.children, i, i+1)
		}
	}
}

// gatherStory moves the later parts of a story up to its start, past whatever stands between.
func (n *node) gatherStory() {
	start := slices.IndexFunc(n.children, func(child *node) bool { return child.role().has(symptom|cause) && !child.isWhole() })
	// One section whose labels tell of a fault, before another that is the remedy, is the start too.
	labelled := convert.Filter(n.children, func(child *node) bool { return rolesIn(child.blocks).has(symptom | cause) })
	if cure := slices.IndexFunc(n.children, func(child *node) bool { return child.role() == remedy }); start < 0 && len(labelled) == 1 && !labelled[0].isWhole() && !labelled[0].cues.has(noise) {
		if at := slices.Index(n.children, labelled[0]); at < cure {
			start, labelled[0].plays = at, symptom
		}
	}
	if start < 0 {
		return
	}
	told, next := n.children[start].role(), start+1
	for i := next; i < len(n.children) && n.children[i].role() != symptom; i++ {
		part := n.children[i]
		if part.role() == cause && part.isWhole() { // its faults each have their remedy
			return
		}
		if part.isWork() && !told.has(remedy) && part.role() == 0 && !slices.ContainsFunc(n.children[i:], func(later *node) bool { return later.role() == remedy }) {
			part.plays = remedy
		}
		if role := part.role() & story; role != 0 && !told.has(role) && !part.isWhole() {
			n.children = slices.Insert(slices.Delete(n.children, i, i+1), next, part)
			told, next = told|role, next+1
		}
	}
}

// role knows "Root cause", and "Problem: the cache is stale".
func (n *node) role() cue {
	title := withoutNumber(markdown.Plain(n.title))
	if label, _ := cutLabel(title); label != "" {
		title = label
	}
	return cmp.Or(n.plays, roleOf(title)&story)
}

// joinStories makes one node of neighbours such as Problem, Cause and Fix.
func (n *node) joinStories() {
	var kept []*node
	for rest := n.children; len(rest) > 0; {
		run, told := 0, cue(0)
		for ; run < len(rest) && rest[run].role().has(story) && !told.has(rest[run].role()) && (run == 0 || rest[run].role() != symptom) && !rest[run].isWhole(); run++ {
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
		if whole != n && n.parent == nil { // the error's message is often among the fields under the title
			whole.blocks = convert.Filter(n.blocks, isMessageField)
			n.blocks = slices.DeleteFunc(n.blocks, isMessageField)
		}
		for _, part := range rest[:run] {
			isCure := part.role() == remedy
			if label, said := cutLabel(withoutNumber(markdown.Plain(part.title))); label != "" && said != "" {
				part.title, part.blocks = label, append([]markdown.Block{{Kind: markdown.Paragraph, Text: said, From: part.from, To: part.from}}, part.blocks...)
			}
			if part.title = withoutNumber(markdown.Plain(part.title)); part.plays.has(story) {
				part.title = partNames[part.plays]
			}
			// A reason under a heading of its own would be lost in the few lines that a cure gets.
			aside := convert.Filter(part.children, func(child *node) bool {
				return isCure && child.cues.has(advice) && !child.cues.has(diary|noise) && len(part.children) > 1
			})
			part.children = slices.DeleteFunc(part.children, func(child *node) bool { return slices.Contains(aside, child) })
			whole.absorb(part, markdown.Paragraph)
			for _, child := range aside {
				child.parent, kept = n, append(kept, child)
			}
		}
		rest = rest[run:]
	}
	n.children = kept
}

func isMessageField(b markdown.Block) bool {
	label, rest := cutLabel(b.Text)
	return roleOf(label) == symptom && (ShowsFailure(rest) || strings.ContainsAny(rest, "`\""))
}

// takeRemedy takes in the headings under a story, if they are its remedy.
func (n *node) takeRemedy() {
	if n.parent == nil || len(n.topics()) == 0 || !rolesIn(n.blocks).has(symptom|cause) || !rolesIn(n.blocks).has(remedy) || slices.ContainsFunc(n.children, (*node).isWhole) {
		return
	}
	for _, child := range n.children {
		n.absorb(child, markdown.Paragraph)
	}
	n.children = nil
}

// splitStories gives each of several errors under one heading its own node, so that no symptom gets another's fix.
func (n *node) splitStories() {
	var starts []int
	start := 0 // of the story being read
	for i, b := range n.blocks {
		label, _ := cutLabel(b.Text)
		if roleOf(label) == symptom && (starts == nil || rolesIn(n.blocks[start:i]).has(remedy) || rolesIn(n.blocks[start:i]).has(cause) && rolesIn(n.blocks[start:i]).has(symptom) && rolesIn(n.blocks[i:]).has(cause)) ||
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
