package distill

import (
	"slices"
	"strconv"
	"strings"

	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/base/markdown"
	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/base/words"
)

// form is what a piece is.
type form uint8

const (
	sentence form = iota
	point
	leadIn // a line that only brings in what follows
	code
	table
	steps // a numbered list, which is kept whole or not at all
)

// piece is the least that can be kept or left out.
type piece struct {
	statement
	form   form
	text   string           // of a sentence, a point or a lead-in
	blocks []markdown.Block // what it was made from
	role   cue              // that the label over it announces
	label  string
	file   string // what the nearest field such as "File:" says
	needs  *piece // its lead-in, or the sentence that it continues
	step   *piece // in a story, the heading over it
	before *piece // of code, the older code that it replaces
	old    bool   // it is such older code
	kept   bool
	// excerpt says that its block is a part of the summary's.
	excerpt bool
}

// reader divides a section into pieces.
type reader struct {
	crosses         bool
	advice          bool // the heading announces reasons or traps
	notes           bool // it announces notes, among which a hint of a trap is one
	ticksAreBullets bool
	// sequence says that the heading announces things in an order.
	sequence bool
	pieces   []*piece
	role     cue
	label    string
	lead     *piece
	step     *piece
	file     string
	// part is the part of a story that goes on after an aside, such as a line that names a file.
	part      cue
	partLabel string
}

var sequenceWords = []string{"flow", "process", "order", "sequence", "lifecycle", "pipeline", "works", "algorithm", "流"}

func piecesOf(n *node) *reader {
	blocks := n.blocks
	r := &reader{notes: n.parent != nil && convert.Shares(words.Split(n.title), "notes"), advice: n.cues.has(advice), sequence: n.cues.has(howTo) || convert.Shares(words.Split(n.title), sequenceWords...)}
	markdown.Walk(blocks, func(b *markdown.Block) { r.crosses = r.crosses || hasCross(b.Text) })
	// Under a heading on design, ticks are only bullets.
	r.ticksAreBullets = r.crosses || n.parent != nil && (n.cues|n.parent.cues)&^general == idea && !n.parent.cues.has(noise)
	if role := roleOf(n.title); role.has(symptom|cause) && n.parent != nil {
		r.enter(role, partNames[role])
	}
	r.read(blocks)
	r.pairCode()
	r.excerptCures()
	return r
}

// pairCode ties each "before" to the code that follows it.
func (r *reader) pairCode() {
	var last *piece
	for _, p := range r.pieces {
		if p.form != code || isOutput(p.blocks[0]) {
			continue
		}
		marked := marksOld(p.blocks[0].Lines[0]) || p.needs != nil && (marksOld(p.needs.text) || strings.HasSuffix(p.needs.text, " from:"))
		if p.old = marked && !showsBoth(p.blocks[0]); !p.old && last != nil && last.old {
			p.before = last
		}
		last = p
	}
}

func marksOld(line string) bool {
	opening, _ := openingWords().starting(words.Split(line))
	return opening.has(outdated) || hasCross(line)
}

func marksNew(line string) bool {
	said := words.Split(line)
	return len(said) > 0 && convert.Shares(said[:1], "after", "new", "good", "correct")
}

// showsBoth knows a block that has its own before and after.
func showsBoth(b markdown.Block) bool {
	return b.Language == "diff" || slices.ContainsFunc(b.Lines[1:], startsNew)
}

// startsNew knows a comment such as "// After".
func startsNew(line string) bool {
	return text.HasAnyPrefix(strings.TrimSpace(line), "//", "#", "<!--", "/*", "--") && marksNew(line)
}

// enter starts what a label announces.
func (r *reader) enter(role cue, label string) {
	if r.role, r.label, r.lead = role, label, nil; role.has(story) {
		if role != r.part {
			r.step = nil
		}
		r.part, r.partLabel = role, label
	}
}

// roleOf reads a label in the light of the part that is being told: a fault's impact is more of its symptom, and the problem with a cause more of that.
func (r *reader) roleOf(label string) (cue, string) {
	switch said := strings.ToLower(label); {
	case said == "impact" && r.part.has(symptom|cause), r.part == cause && slices.Contains([]string{"problem", "the problem", "issue"}, said):
		return r.part, r.partLabel
	case said == "why" && r.part == symptom:
		return cause, partNames[cause]
	}
	return roleOf(label), label
}

func (r *reader) add(p *piece) *piece {
	if p.role, p.label, p.file, p.step = r.role, r.label, r.file, r.step; p.needs == nil && p.form != sentence && p.form != leadIn {
		p.needs = r.lead
	}
	if p.needs != nil && p.noise == "" && !p.cues.has(decides) && (p.form == sentence || p.needs.noise != skipStatus && p.needs.noise != skipChat) {
		p.noise = p.needs.noise
	}
	if p.role == remedy && p.noise == skipStatus && p.ticked && p.specific && p.form == point && !p.cues.has(boasts|status) && p.needs == nil {
		p.noise = "" // in a cure a tick is a bullet
	}
	if r.notes && (p.cues.has(aims) || p.cues.has(denies|fails) && p.specific) {
		p.cues |= warns
	}
	if p.form == point && p.needs != nil {
		p.cues |= p.needs.cues & logs
		if label, rest := cutLabel(p.needs.text); label != "" && rest == "" {
			p.cues |= p.needs.cues & (explains | warns) // as under "Why:"
		}
	}
	if reason := noiseOf(p.role); reason != "" && !p.cues.has(decides) && (p.form != code || !p.role.has(status) || !isShell(p.blocks[0])) || p.role.has(todo|open) {
		p.noise = reason
	}
	r.pieces = append(r.pieces, p)
	return p
}

func noiseOf(c cue) string {
	switch {
	case c.has(open):
		return skipOpen
	case c.has(todo):
		return skipTodo
	case c.has(files):
		return skipFiles
	case c.has(status):
		return skipStatus
	case c.has(trial):
		return skipTrial
	case c.has(links):
		return skipLinks
	}
	return ""
}

func (r *reader) read(blocks []markdown.Block) {
	for i := 0; i < len(blocks); i++ {
		switch b := blocks[i]; {
		case b.Kind == markdown.Code && len(b.Lines) > 0:
			if r.role.has(symptom|cause) && r.lead != nil && marksNew(r.lead.text) && !quotable(b) && !isOutput(b) {
				r.enter(remedy, partNames[remedy]) // an "after" is the cure, and what can be told of it must not pass for the fault
			}
			if said := remarkIn(b); said != "" && r.role == remedy && !quotable(b) && (r.lead == nil || !marksOld(r.lead.text)) {
				r.add(&piece{form: sentence, text: said, blocks: blocks[i : i+1], statement: judge(said, true)})
			}
			r.add(&piece{form: code, blocks: blocks[i : i+1], statement: statement{noise: noiseInCode(b)}})
		case b.Kind == markdown.Table:
			p := r.add(&piece{form: table, blocks: blocks[i : i+1]})
			if ticked := convert.Count(b.Lines[1:], func(row string) bool { return strings.ContainsAny(row, "✅✔✓") }); ticked == len(b.Lines)-1 && !hasCross(strings.Join(b.Lines, "")) {
				p.noise = skipStatus
			}
		case b.Kind == markdown.Item && b.Numbered:
			list := numbered(blocks[i:])
			r.readNumbered(list)
			i += len(list) - 1
		case b.Kind == markdown.Item:
			r.readItem(b)
		case b.Kind == markdown.Paragraph || b.Kind == markdown.Heading:
			r.readParagraph(b)
		}
	}
}

// noiseInCode knows a list of commits, and a run's output with its ticks.
func noiseInCode(b markdown.Block) string {
	commits := convert.Count(b.Lines, func(line string) bool {
		id, _, _ := strings.Cut(line, " ")
		return len(id) >= 7 && strings.Trim(id, "0123456789abcdef") == "" && strings.Trim(id, "0123456789") != ""
	})
	switch {
	case 2*commits > len(b.Lines):
		return skipFiles
	case slices.ContainsFunc(b.Lines, countsTests):
		return skipStatus
	case isOutput(b) && 3*convert.Count(b.Lines, func(line string) bool { return strings.ContainsAny(line, "✅✔✓") }) > len(b.Lines) && !hasCross(strings.Join(b.Lines, "")) && !strings.ContainsAny(strings.Join(b.Lines, ""), "↓▼"):
		return skipStatus
	}
	return ""
}

// countsTests knows a line such as "48 passed in 1.9s".
func countsTests(line string) bool {
	said := words.Split(line)
	i := slices.IndexFunc(said, func(word string) bool { return word == "passed" || word == "passing" })
	return i > 0 && said[i-1][0] <= '9' || text.HasAnyPrefix(line, "--- PASS", "ok  ", "test result: ok")
}

// numbered takes a numbered list, with whatever its writer did not indent between and after its items.
func numbered(blocks []markdown.Block) []markdown.Block {
	end, loose := 1, 0
	for i, b := range blocks[1:] {
		if label, _ := cutLabel(b.Text); b.Numbered && b.Number == 1 && (loose > 0 || blocks[end-1].Number > 1) || b.Kind == markdown.Heading || !b.Numbered && b.Kind != markdown.Item && label != "" && roleOf(label) != 0 {
			break
		}
		if b.Numbered || b.Kind == markdown.Code && loose == 0 {
			end, loose = i+2, 0
		} else {
			loose++
		}
	}
	return blocks[:end]
}

// readNumbered takes a list for points if its order is no procedure.
func (r *reader) readNumbered(list []markdown.Block) {
	p := &piece{form: steps, blocks: list}
	var items []statement
	titled := 0
	for _, b := range list {
		if b.Numbered {
			item := judge(b.Text, r.ticksAreBullets)
			items, titled = append(items, item), titled+convert.Bit(strings.HasPrefix(markdown.Undecorated(b.Text), "**"))
			p.cues, p.words, p.specific = p.cues|item.cues&^(orders|logs|checks|reasoned), p.words+item.words, p.specific || item.specific
		}
	}
	most := func(is func(statement) bool) bool { return 2*convert.Count(items, is) > len(items) }
	hasCode, lines := false, 0
	markdown.Walk(list, func(b *markdown.Block) {
		if hasCode, lines = hasCode || b.Kind == markdown.Code, lines+1; !b.Numbered {
			p.words += length(proseWords(b.Text))
		}
	})
	switch {
	case most(func(st statement) bool { return st.noise != "" }):
		p.noise = items[slices.IndexFunc(items, func(st statement) bool { return st.noise != "" })].noise
	case most(func(st statement) bool { return st.cues.has(logs) }):
		p.cues |= logs
	case 2*convert.Count(items, func(st statement) bool { return st.cues.has(orders) }) >= len(items) || hasCode && titled < len(items):
		p.cues |= orders
	}
	if most(func(st statement) bool { return st.cues.has(checks) }) {
		p.cues |= checks
	}
	isList := titled == len(list) && lines > maxPoints && !r.sequence && !hasCode || r.role.has(story) || r.lead != nil && r.lead.tells() || slices.ContainsFunc(items, statement.tells)
	if isList && (!p.cues.has(orders) || r.role.has(symptom|cause) || p.cues.has(logs)) || len(list) == 1 {
		for i, b := range list {
			if b.Kind == markdown.Item {
				r.readItem(b)
			} else {
				r.read(list[i : i+1])
			}
		}
		return
	}
	r.add(p)
}

// readItem folds an item's sub-points into it, unless its label has a role.
func (r *reader) readItem(b markdown.Block) {
	written, rest := cutLabel(b.Text)
	if role, label := r.roleOf(written); role != 0 {
		outer := *r
		r.enter(role, label)
		r.readSentences(rest, b)
		r.read(b.Children)
		if !r.role.has(story) {
			r.role, r.label, r.lead = outer.role, outer.label, outer.lead
		}
		return
	}
	p := &piece{form: point, blocks: []markdown.Block{b}, text: b.Text}
	var subpoints []string
	ordered := false
	var others []markdown.Block
	markdown.Walk(b.Children, func(child *markdown.Block) {
		if child.Kind == markdown.Code || child.Kind == markdown.Table {
			others = append(others, *child)
		} else if child.Numbered {
			ordered, subpoints = true, append(subpoints, "("+strconv.Itoa(child.Number)+") "+strings.TrimSuffix(child.Text, "."))
		} else if child.Text != "" && judge(child.Text, r.ticksAreBullets).noise == "" {
			subpoints = append(subpoints, strings.TrimSuffix(child.Text, "."))
		}
	})
	if !ordered && len(subpoints) > maxPoints {
		subpoints = append(subpoints[:maxPoints], "…")
	}
	if len(subpoints) > 0 && !endsInColon(p.text) {
		p.text = strings.TrimSuffix(p.text, ".") + ":"
	}
	p.text = strings.TrimSpace(p.text + " " + strings.ReplaceAll(strings.Join(subpoints, "; "), ":; ", ": "))
	if p.statement = judge(p.text, r.ticksAreBullets); len(subpoints) == 0 && len(others) == 0 && endsInColon(p.text) {
		p.noise = skipThin
	} else if own := judge(b.Text, r.ticksAreBullets); own.noise == skipPlan {
		p.noise = own.noise
	}
	lead := r.lead
	r.lead = r.add(p)
	r.read(others)
	r.lead = lead
}

func (r *reader) readParagraph(b markdown.Block) {
	label, rest := cutLabel(b.Text)
	r.lead = nil
	r.noteFile(b, roleOf(label), rest)
	switch role, name := r.roleOf(label); {
	case role != 0:
		r.enter(role, name)
		r.readSentences(rest, b)
		if rest != "" && !role.has(story) && r.lead == nil {
			r.enter(r.part, r.partLabel) // "Status: done" is a field, and governs nothing after it
		}
		return
	case r.role.has(noise):
		r.enter(r.part, r.partLabel)
	}
	// In a story, a heading that was taken in names one cause or one step of the cure.
	if st := judge(label, true); b.Level > 0 && r.role.has(story) && st.words > 2 && !st.cues.has(outdated) && !namesNoStep(label) {
		r.step = nil
		r.step = r.add(&piece{form: point, text: label, blocks: []markdown.Block{b}, statement: st})
		return
	}
	if label != "" && rest == "" {
		r.lead = r.add(&piece{form: leadIn, text: b.Text, blocks: []markdown.Block{b}, statement: judge(b.Text, true)})
		return
	}
	r.readSentences(b.Text, b)
}

var isStockStep = words.Set("change changes made code fix fixed implementation applied new flow solution")

// namesNoStep knows a heading within a story that any story may have, such as "Why this works".
func namesNoStep(title string) bool {
	return !slices.ContainsFunc(words.Split(title), func(word string) bool { return !isStock(word) && !isStockStep(word) })
}

// noteFile lets a field that names a file hold for the heading over it, and up to the next.
func (r *reader) noteFile(b markdown.Block, role cue, said string) {
	switch {
	case b.Level > 0:
		r.file = ""
	case role == files && strings.Contains(said, "."):
		r.file = said
		if last := len(r.pieces) - 1; last >= 0 && r.pieces[last].blocks[0].Level > 0 {
			r.pieces[last].file = said
		}
	}
}

func (r *reader) readSentences(paragraph string, b markdown.Block) {
	var previous *piece
	sentences := markdown.Sentences(paragraph)
	for i, s := range sentences {
		p := &piece{form: sentence, text: s, blocks: []markdown.Block{b}, statement: judge(s, r.ticksAreBullets)}
		if r.role.has(story) && p.noise != skipTodo && p.noise != skipThin && i == 0 && (r.role != remedy || !p.cues.has(boasts) || p.cues.has(logs) || strings.Contains(s, "`")) {
			p.noise = "" // whatever its words, it is what the label asks for
		}
		if p.cues.has(continues) {
			p.needs = previous
		}
		if i == len(sentences)-1 && endsInColon(s) {
			p.form, r.lead = leadIn, p
		}
		previous = r.add(p)
	}
}
