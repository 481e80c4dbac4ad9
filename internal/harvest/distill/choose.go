package distill

import (
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/base/markdown"
	"github.com/dossier/dossier/internal/know/knowledge"
)

// choose keeps the pieces that carry the section's knowledge, and reports whether any others were left out.
func (e *extractor) choose() (shortened bool) {
	for _, p := range e.pieces {
		p.kept = false
	}
	sound := convert.Filter(e.pieces, func(p *piece) bool { return p.noise == "" })
	if e.kind == knowledge.Error && slices.ContainsFunc(sound, func(p *piece) bool { return p.role.has(story) }) {
		chooseStory(sound)
	} else {
		e.chooseBest(sound)
	}
	return slices.ContainsFunc(sound, func(p *piece) bool { return !p.kept && p.form != leadIn })
}

// partRoom is how many bytes of prose each part of a story has. Its first statement may have more. Part 0 is what stands before any label.
var partRoom = map[cue]int{0: 100, symptom: 220, cause: 600, remedy: 280, lesson: 250}

// chooseStory keeps the start and the best of each part, the error's own words, and a little code.
func chooseStory(pieces []*piece) {
	labelled := slices.ContainsFunc(pieces, func(p *piece) bool { return p.role == symptom })
	for role, room := range partRoom {
		part := convert.Filter(pieces, func(p *piece) bool {
			const clause = 4
			return p.role == role && (p.form < leadIn || p.form == steps || p.form == leadIn && p.words >= clause && !isBareLabel(p)) && len(p.text) <= longestStatement
		})
		if role == symptom && !slices.ContainsFunc(pieces, func(p *piece) bool { return p.role == cause }) {
			room = partRoom[cause] // it has the cause too
		}
		if role == 0 && labelled {
			part = convert.Filter(part, (*piece).tells)
		}
		for i, p := range ranked(part) {
			if cost := p.cost(); i == 0 && cost <= longestStatement || cost <= room || p.givesReason() && room > 0 || role != remedy && ShowsFailure(p.text) && room > -longestStatement/4 {
				room -= cost
				p.keep()
			}
		}
	}
	chooseStoryCode(pieces)
	for _, p := range pieces {
		if p.kept && p.leadsNowhere(pieces) {
			p.kept = false
		}
	}
}

// leadsNowhere knows a line such as "To prevent this:" in a cure, where nothing that it brings in is kept.
func (p *piece) leadsNowhere(pieces []*piece) bool {
	const sentence = 8
	if p.form != leadIn || !p.role.has(remedy|lesson) || p.specific || p.words >= sentence || p.tells() {
		return false
	}
	others := convert.Filter(pieces, func(q *piece) bool { return q.kept && q != p && q.role == p.role })
	return (p.role == lesson || len(others) > 0) && !slices.ContainsFunc(others, func(q *piece) bool { return q.needs == p })
}

func chooseStoryCode(pieces []*piece) {
	const fewLines, mostMessages = 3, 2
	told := slices.ContainsFunc(pieces, func(p *piece) bool { return p.kept && p.role == remedy })
	messages, shown := 0, false
	for _, p := range pieces {
		if p.form != code || p.old {
			continue
		}
		b := p.blocks[0]
		switch isQuote := isMessage(b) || isOutput(b) && len(b.Lines) <= fewLines && !isDrawing(b); {
		case isQuote && !p.role.has(remedy|lesson) && messages < mostMessages && (quotable(b) || len(messageOf(b)) > 0):
			messages++
			p.keep()
		case shown || isOutput(b) || !quotable(b):
		case p.before != nil && p.before.noise == "" && quotable(p.before.blocks[0]):
			p.before.keep()
			fallthrough
		case showsBoth(b), p.role == remedy && (!told || len(b.Lines) <= fewLines || hasOwnCommand(b)):
			shown = true
			p.keep()
		}
	}
}

func isDrawing(b markdown.Block) bool {
	return strings.ContainsAny(strings.Join(b.Lines, ""), "─│↓")
}

func isBareLabel(p *piece) bool {
	label, rest := cutLabel(p.text)
	return label != "" && rest == "" && strings.HasPrefix(markdown.Undecorated(p.text), "**")
}

// ranked puts the first piece first, then those that tell most. What a lead-in brings in ranks with it.
func ranked(pieces []*piece) []*piece {
	rank := map[*piece]int{}
	for i, p := range pieces {
		const opening, follows = 20, 2
		rank[p] = p.worth() + opening*convert.Bit(i == 0) + follows*convert.Bit(p.needs != nil && p.needs == pieces[0] || p.form == steps) + convert.Bit(ShowsFailure(p.text))
	}
	return slices.SortedStableFunc(slices.Values(pieces), func(a, b *piece) int { return rank[b] - rank[a] })
}

// cost is the bytes that keeping the piece would add.
func (p *piece) cost() (bytes int) {
	for q := p; q != nil && !q.kept && q.noise == ""; q = q.needs {
		if bytes += len(q.text); q.form == steps {
			markdown.Walk(q.blocks, func(b *markdown.Block) { bytes += len(b.Text) + len(strings.Join(b.Lines, "")) })
		}
	}
	return bytes
}

// keep takes a piece with all that it needs.
func (p *piece) keep() {
	for q := p; q != nil && q.noise == ""; q = q.needs {
		q.kept = true
	}
}

// chooseBest keeps the best pieces that fit. Where a concept has reasons or traps, only they and its opening count.
func (e *extractor) chooseBest(sound []*piece) {
	wanted := convert.Filter(sound, func(p *piece) bool { return p.form != leadIn && !p.old || p.tells() })
	if e.kind == knowledge.Concept && !e.advice && slices.ContainsFunc(wanted, (*piece).tells) {
		wanted = convert.Filter(wanted, func(p *piece) bool {
			follows := p.needs != nil && p.needs.tells() && (p.form != code || quotable(p.blocks[0]))
			return p.tells() || follows || p == wanted[0] && p.form == sentence || p.before != nil && quotable(p.blocks[0]) && quotable(p.before.blocks[0])
		})
	}
	room := map[form]int{sentence: maxSentences, point: maxPoints, code: maxCodeLines, table: 1, steps: 1}
	if e.kind == knowledge.Guide {
		room[steps], room[code] = len(wanted), MaxLines
	}
	if e.tabular() {
		room[point] = maxRows
	}
	for _, p := range ranked(wanted) {
		if e.fit(p, room) && p.before != nil && quotable(p.before.blocks[0]) {
			p.before.keep()
		}
	}
	// Rather than nothing, the entry has its first block, or a pointer to it.
	if len(wanted) > 0 && wanted[0].form >= code && !slices.ContainsFunc(wanted, func(p *piece) bool { return p.kept }) {
		wanted[0].kept = true
	}
}

// fit keeps a piece if there is room for it and all that it needs.
func (e *extractor) fit(p *piece, room map[form]int) bool {
	cost := map[form]int{}
	for q := p; q != nil && !q.kept && q.noise == ""; q = q.needs {
		switch label, rest := cutLabel(q.text); {
		case len(q.text) > longestStatement:
			return false
		case q.form == code && isMessage(q.blocks[0]):
		case q.form == code && !quotable(q.blocks[0]) && e.kind != knowledge.Example && e.kind != knowledge.Lookup && q.needs == nil:
			return false
		case q.form == code:
			cost[code] += min(len(q.blocks[0].Lines), maxCodeLines)
		case q.form == steps && e.kind != knowledge.Guide && !q.cues.has(orders) && len(q.blocks) <= maxPoints:
			cost[point] += len(q.blocks)
		case q.form != leadIn:
			cost[q.form]++
		case label == "" || rest != "":
			cost[sentence]++
		}
	}
	for f, n := range cost {
		if n > room[f] {
			return false
		}
	}
	for f, n := range cost {
		room[f] -= n
	}
	p.keep()
	return true
}
