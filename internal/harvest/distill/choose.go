package distill

import (
	"cmp"
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/base/markdown"
	"github.com/dossier/dossier/internal/base/words"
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
	return slices.ContainsFunc(sound, func(p *piece) bool { return !p.kept && p.form != leadIn || p.excerpt })
}

// partRoom is how many bytes of prose each part of a story has. Its first statement may have more. Part 0 is what stands before any label.
var partRoom = map[cue]int{0: 100, symptom: 320, cause: 800, remedy: 500, lesson: 250}

// chooseStory keeps the start and the best of each part, the error's own words, and a little code.
func chooseStory(pieces []*piece) {
	labelled := slices.ContainsFunc(pieces, func(p *piece) bool { return p.role == symptom })
	fault := termsIn(pieces, symptom|cause)
	for role, room := range partRoom {
		part := convert.Filter(pieces, func(p *piece) bool { return p.role == role && p.isProse() })
		if role == symptom && !slices.ContainsFunc(pieces, func(p *piece) bool { return p.role == cause }) {
			room = partRoom[cause] // it has the cause too
		}
		if role == 0 && labelled {
			part = convert.Filter(part, (*piece).tells)
		}
		if role == remedy {
			if own := convert.Filter(part, func(p *piece) bool { return p.blocks[0].Kind != markdown.Code }); len(own) > 0 {
				part = own // a comment only stands in
			}
			part = ofBestSteps(part, pieces, fault)
		} else {
			part = convert.Filter(part, func(p *piece) bool { return !p.namesPart(pieces) })
		}
		for i, p := range ranked(part, fault) {
			if cost := p.cost(); i == 0 && cost <= longestStatement || cost <= room || p.givesReason() && room > 0 || role != remedy && ShowsFailure(p.text) && room > -longestStatement/4 {
				room -= cost
				p.keep()
			}
		}
	}
	chooseStoryCode(pieces)
	for _, p := range pieces {
		if p.kept && p.isStep() {
			p.fillIn(pieces, fault)
		}
	}
	for _, p := range pieces {
		if p.kept && p.leadsNowhere(pieces) {
			p.kept = false
		}
	}
}

func (p *piece) isProse() bool {
	const clause = 4
	return (p.form < leadIn || p.form == steps || p.form == leadIn && p.words >= clause && !isBareLabel(p)) && len(p.text) <= longestStatement
}

func (p *piece) isStep() bool { return p.form == point && p.blocks[0].Level > 0 }

// namesPart knows a short heading within a symptom or a cause, such as "The deep dive". What stands under it says more.
func (p *piece) namesPart(pieces []*piece) bool {
	const statement = 6
	return p.isStep() && p.words < statement && !p.specific && slices.ContainsFunc(pieces, func(q *piece) bool { return q.step == p && (q.isProse() || q.form == code && isOutput(q.blocks[0])) })
}

// whole is the piece's text, or that of its blocks.
func (p *piece) whole() string {
	if p.form < code {
		return p.text
	}
	var lines []string
	markdown.Walk(p.blocks, func(b *markdown.Block) { lines = append(append(lines, b.Text), b.Lines...) })
	return strings.TrimSpace(strings.Join(lines, "\n"))
}

func termsIn(pieces []*piece, roles cue) Terms {
	return termsOfAll(convert.Filter(pieces, func(p *piece) bool { return p.role.has(roles) }))
}

func termsOfAll(pieces []*piece) Terms {
	return TermsOf(strings.Join(convert.All(pieces, (*piece).whole), "\n"))
}

// ofBestSteps leaves of a cure in many steps the first, and the one that has most to do with the fault. The rest is often other work of the same day.
func ofBestSteps(cure, all []*piece, fault Terms) []*piece {
	const few = 2
	steps := convert.Filter(cure, (*piece).isStep)
	if own := convert.Filter(steps, func(p *piece) bool { return !isSideWork(p.text, fault) }); len(own) > 0 {
		steps = own
	}
	if len(steps) > few {
		bearing := map[*piece]float64{}
		for _, step := range steps {
			bearing[step] = termsOfAll(convert.Filter(all, func(p *piece) bool { return p == step || p.step == step })).Likeness(fault)
		}
		steps = []*piece{steps[0], slices.MaxFunc(steps[1:], func(a, b *piece) int { return cmp.Compare(bearing[a], bearing[b]) })}
	}
	return convert.Filter(cure, func(p *piece) bool {
		if !p.isStep() {
			p = p.step
		}
		return p == nil || slices.Contains(steps, p)
	})
}

var isAside = words.Set("logging logs debug debugging documentation docs readme comments test tests testing verify verification")

// isSideWork knows a step such as "More logging", which comes with a cure but is none, unless the fault was in that.
func isSideWork(title string, fault Terms) bool {
	return slices.ContainsFunc(words.Split(title), func(word string) bool { return isAside(word) && !fault[words.Stem(word)] })
}

// fillIn keeps something of what stands under a step's heading, which by itself only names the step.
func (p *piece) fillIn(pieces []*piece, fault Terms) {
	under := convert.Filter(pieces, func(q *piece) bool { return q.step == p && !q.old })
	if slices.ContainsFunc(under, func(q *piece) bool { return q.kept }) {
		return
	}
	if prose := convert.Filter(under, (*piece).isProse); len(prose) > 0 {
		ranked(prose, fault)[0].keep()
	} else if i := slices.IndexFunc(under, func(q *piece) bool { return q.form == code && quotable(q.blocks[0]) }); i >= 0 {
		under[i].keep()
	}
}

// leadsNowhere knows a line such as "To prevent this:", where nothing that it brings in is kept.
func (p *piece) leadsNowhere(pieces []*piece) bool {
	const sentence = 8
	if p.form != leadIn || !p.role.has(cause|remedy|lesson) || p.specific || p.words >= sentence || p.tells() {
		return false
	}
	others := convert.Filter(pieces, func(q *piece) bool { return q.kept && q != p && q.role == p.role })
	return (p.role == lesson || len(others) > 0) && !slices.ContainsFunc(others, func(q *piece) bool { return q.needs == p })
}

func chooseStoryCode(pieces []*piece) {
	const fewLines, mostMessages = 3, 2
	told := slices.ContainsFunc(pieces, func(p *piece) bool { return p.kept && p.role == remedy && !p.isStep() })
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
		case p.role == cause && len(b.Lines) <= fewLines && quotable(b) && p.needs != nil && p.needs.kept && p.needs.form == leadIn && !isBareLabel(p.needs):
			p.keep() // the sentence ends in it
		case shown || isOutput(b) || !quotable(b) || p.step != nil && p.role == remedy && !p.step.kept && told:
		case p.before != nil && p.before.noise == "" && quotable(p.before.blocks[0]):
			p.before.keep()
			fallthrough
		case showsBoth(b), p.role == remedy && (!told || p.excerpt || len(b.Lines) <= fewLines || hasOwnCommand(b)):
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

// ranked puts the first piece first, then those that tell most, and most of the fault if there is one. What a lead-in brings in ranks with it.
func ranked(pieces []*piece, fault Terms) []*piece {
	rank := map[*piece]int{}
	for i, p := range pieces {
		const opening, follows = 20, 2
		rank[p] = p.worth() + opening*convert.Bit(i == 0) + follows*convert.Bit(p.needs != nil && p.needs == pieces[0] || p.form == steps) + convert.Bit(ShowsFailure(p.text))
		if p.role == remedy {
			rank[p] += min(TermsOf(p.text).Shared(fault), 3) + follows*convert.Bit(i == 1 && pieces[0].isStep())
		}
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
		if q.kept = true; q.role == remedy && q.step != nil && q.step.noise == "" {
			q.step.kept = true
		}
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
	for _, p := range ranked(wanted, nil) {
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
