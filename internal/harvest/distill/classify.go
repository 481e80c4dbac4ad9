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

// profile is what a section is made of, once its noise is set aside.
type profile struct {
	own, above   cue // of its heading, and of the nearest one above that has any
	around       cue // the noise that any heading above it announces
	roles        cue
	said         cue // what its sentences and points do
	statements   int
	words        int
	worth        int
	telling      int // statements with a reason or a trap
	reasons      int // those of them that say why
	specific     int
	named        int // points that start with a name in code
	failing      int // statements about something that goes wrong
	logged       int
	ordering     int
	edits        int  // points in the remedy
	diagnosed    bool // its symptom quotes something, or hints at a cause
	longest      int  // in words
	causeWords   int  // in the cause of a story
	wish         bool // its symptom is only that a feature is wanted
	ranksFaults  bool // it is a rank, such as Low priority, among known faults
	plain        bool // no heading of the file has a known word, so structure must decide
	namesTask    bool // its title has more than "How to use"
	titleOrders  bool // its title is an action, as in "Rotating the key"
	foreign      bool // its prose is in a language of which no word is known
	moot         bool
	symptomWords int
	assumed      bool           // no label says that it is a symptom
	contrasts    bool           // it marks a wrong way
	stepped      bool           // its steps are headings
	noise        map[string]int // words, by reason
	code         []*piece
	tables       int
	steps        *piece
}

func profileOf(n *node, pieces []*piece, plain bool) *profile {
	p := &profile{own: n.cues, noise: map[string]int{}, plain: plain, stepped: n.stepped, assumed: n.assumed}
	for above := n.parent; above != nil; above = above.parent {
		if p.around |= above.cues & (noise | choice); p.above&^general == 0 {
			p.above = above.cues
		}
	}
	p.ranksFaults = p.above == trouble && slices.Contains(words.Split(n.title), "priority")
	if label, rest := cutLabel(n.title); rest != "" && p.own&^general == 0 {
		p.own |= headingCues(label) & noise // as in "Status: done"
	}
	p.namesTask = true
	if title := proseWords(withoutNumber(markdown.Plain(n.title))); len(title) > 1 {
		opening, _ := openingWords().starting(title)
		p.namesTask = !slices.Contains([]string{"use", "steps"}, title[len(title)-1])
		p.titleOrders = opening.has(orders) || strings.HasSuffix(title[0], "ing")
	}
	p.foreign = plain && !slices.ContainsFunc(pieces, func(piece *piece) bool {
		return piece.cues != 0 || convert.Count(proseWords(piece.text), words.IsStop) > piece.words/4
	})
	if n.role() == symptom && n.parent != nil {
		p.roles = symptom // the title is the symptom
	}
	for _, piece := range pieces {
		if p.moot = p.moot || piece.cues.has(moot) && !piece.role.has(symptom); piece.noise != "" {
			p.noise[piece.noise] += max(1, piece.words)
			continue
		}
		if piece.role.has(remedy) || piece.form == code && isOutput(piece.blocks[0]) || piece.form != code && !isBareLabel(piece) {
			p.roles |= piece.role
		}
		switch piece.form {
		case code:
			if p.code = append(p.code, piece); piece.before != nil || showsBoth(piece.blocks[0]) {
				p.roles |= remedy
			}
		case table:
			p.tables++
		default:
			p.note(piece)
		}
	}
	return p
}

func (p *profile) note(piece *piece) {
	p.said, p.words, p.worth, p.longest = p.said|piece.cues, p.words+piece.words, p.worth+piece.worth(), max(p.longest, piece.words)
	if piece.form == steps && (p.steps == nil || piece.cues.has(orders)) {
		p.steps = piece
	}
	_, _, isRow := asRow(piece)
	p.statements += convert.Bit(piece.form != leadIn)
	p.telling += convert.Bit(piece.tells())
	p.reasons += convert.Bit(piece.givesReason() && (!piece.ticked || !(p.own | p.around).has(noise)))
	p.edits += convert.Bit(piece.role == remedy && piece.form == point)
	p.diagnosed = p.diagnosed || piece.role == symptom && (piece.cues.has(blames) || strings.ContainsAny(piece.text, "`\""))
	p.specific += convert.Bit(piece.specific)
	p.named += convert.Bit(isRow)
	p.failing += convert.Bit(piece.cues.has(fails) || ShowsFailure(piece.text))
	p.ordering += convert.Bit(piece.cues.has(orders))
	p.logged += convert.Bit(piece.cues.has(logs))
	p.causeWords += piece.words * convert.Bit(piece.role == cause)
	p.symptomWords += piece.words * convert.Bit(piece.role == symptom)
	p.wish = p.wish || piece.role == symptom && (piece.cues.has(wishes) || strings.HasPrefix(piece.text, "No ") && !strings.ContainsAny(piece.text, "`\"0123456789") && p.symptomWords == piece.words)
	p.contrasts = p.contrasts || hasCross(piece.text)
}

// verdict gives the section's kind, and why it is not worth keeping if it is not. To be kept it must
// tell what the code and its history do not: a symptom with its cause or cure, a reason, a trap or a procedure.
func (p *profile) verdict() (kind knowledge.Kind, skip string) {
	kind, heading := p.kind(), p.own|p.around
	switch {
	case p.around.has(open) && !p.roles.has(remedy), p.own.has(open):
		return kind, skipOpen
	case p.own == links && !p.roles.has(remedy):
		return kind, skipLinks
	case p.said.has(decides) && p.reasons > 0:
		return kind, ""
	case heading.has(todo) && !p.ranksFaults && (p.around.has(todo) || !p.tellsStory()):
		return kind, skipTodo
	case heading.has(choice), p.said.has(choice):
		return kind, skipPlan
	case p.tellsStory() && p.moot:
		return kind, skipStatus
	case p.tellsStory() && (p.wish || p.listsEdits()) && p.causeWords+p.failing+p.telling == 0:
		return kind, skipDiary
	case p.tellsStory():
		return kind, ""
	case !heading.has(noise) && p.instructs():
		if !p.own.has(facts) || p.stepped {
			kind = knowledge.Guide
		}
		return kind, ""
	case !heading.has(noise) && p.isReference(kind):
		return kind, ""
	case p.reasons > 0 && !heading.has(files|links), !heading.has(noise) && (p.telling > 0 && (!p.own.has(diary) || p.said.has(warns)) || p.advises()):
		if kind != knowledge.Error || p.failing == 0 || !(p.own|p.above).has(trouble) && p.own != general {
			kind = knowledge.Concept
		}
		return kind, ""
	case heading&noise&^status&^trial == 0 && !p.own.has(trial) && len(p.code) == 1 && p.hasCommand() && runsScript(p.code[0].blocks[0]):
		return knowledge.Guide, "" // a script that tries the thing outlasts the trial
	case heading.has(noise):
		return kind, noiseOf(heading)
	}
	return kind, p.whyEmpty()
}

func (p *profile) showsMessage() bool {
	return slices.ContainsFunc(p.code, func(c *piece) bool { return isMessage(c.blocks[0]) })
}

// whyEmpty names what the section has in place of knowledge.
func (p *profile) whyEmpty() string {
	loudest := ""
	for _, reason := range []string{skipOpen, skipTodo, skipPlan, skipChat, skipStatus, skipFiles, skipLinks} {
		if p.noise[reason] > p.noise[loudest] {
			loudest = reason
		}
	}
	switch {
	case p.noise[loudest] > p.words/2:
		return loudest
	case p.logged > 0 && 2*p.logged >= p.statements || p.own.has(diary):
		return skipDiary
	case p.words < 5 && len(p.code)+p.tables == 0:
		return skipThin
	}
	return skipRetold
}

func (p *profile) tellsStory() bool {
	const explanation = 10
	message := p.showsMessage()
	return (p.roles.has(symptom|cause) || message) && p.roles.has(remedy) || p.roles.has(symptom) && p.roles.has(cause) || p.causeWords >= explanation ||
		message && p.symptomWords >= explanation || p.symptomWords >= explanation && p.specific > 0 && p.above.has(trouble) && !p.assumed && !p.said.has(wishes) ||
		message && p.said.has(reasoned) && !p.own.has(noise) && !p.around.has(noise) || p.roles.has(symptom) && p.reasons > 0
}

// listsEdits knows a complaint that only brings in a list of what was changed.
func (p *profile) listsEdits() bool {
	const list = 3
	return p.edits >= list && !p.diagnosed && len(p.code) == 0
}

// advises reports whether a heading such as Gotchas has substance under it.
func (p *profile) advises() bool {
	const sentence = 9
	changedCall := slices.ContainsFunc(p.code, func(c *piece) bool { return c.before != nil || showsBoth(c.blocks[0]) })
	return p.own.has(advice|sample) && changedCall || p.foreign && p.words >= 2*sentence ||
		p.own.has(advice) && !p.own.has(diary) && 2*p.logged < p.statements && (p.longest >= sentence || p.specific > 0 || p.contrasts)
}

func (p *profile) hasCommand() bool {
	return slices.ContainsFunc(p.code, func(c *piece) bool { return !ticked(c.blocks[0]) && hasOwnCommand(c.blocks[0]) })
}

// instructs reports whether the section is a procedure that someone will follow again.
func (p *profile) instructs() bool {
	announced := (p.own | p.above).has(howTo | facts | sample)
	if p.own.has(diary) || p.above.has(diary) && !p.own.has(howTo) {
		return false
	}
	if p.stepped {
		return 2*p.logged <= p.statements && (p.hasCommand() || p.specific > 1 && p.ordering > 0 && announced || p.plain)
	}
	if p.steps != nil && !p.steps.cues.has(logs|checks) && (p.plain || p.steps.cues.has(orders) && (p.steps.specific && (announced || p.own|p.above == 0) || p.own.has(howTo) && p.namesTask)) {
		return true
	}
	return p.hasCommand() && (announced || p.plain || p.own|p.above == 0 && p.titleOrders)
}

// isReference reports whether the section is a table or a short example that was written to be looked up.
func (p *profile) isReference(kind knowledge.Kind) bool {
	switch kind {
	case knowledge.Lookup:
		return (p.own.has(facts) && p.above&^general == 0 || p.plain) && (p.tables > 0 || p.named > 1 || len(p.code) == 1 && commandTable(p.code[0].blocks[0]) != nil)
	case knowledge.Example:
		return (p.own.has(sample|idea) && !p.own.has(diary) && p.above&^general == 0 || p.plain) && len(p.code) == 1 && isShortCall(p.code[0].blocks[0])
	}
	return false
}

func isShortCall(b markdown.Block) bool {
	return len(b.Lines) <= maxCodeLines && !isShell(b) && !isOutput(b) && slices.ContainsFunc(b.Lines, tellsWhat)
}

func ticked(b markdown.Block) bool {
	return strings.ContainsAny(strings.Join(b.Lines, ""), "✅✔✓")
}

func (p *profile) kind() knowledge.Kind {
	hint := cmp.Or(p.own&kindCues, p.above&kindCues)
	message := p.showsMessage()
	switch {
	case p.tellsStory():
		return knowledge.Error
	case p.stepped:
		return knowledge.Guide
	case p.said.has(decides) && !p.own.has(trouble|howTo):
		return knowledge.Concept
	case hint.has(trouble) && !hint.has(idea|facts|sample) && p.tables == 0 && !p.own.has(diary), message, p.roles.has(symptom|cause) && p.failing > 0:
		return knowledge.Error
	case p.steps != nil && !p.steps.cues.has(logs) && (p.steps.cues.has(orders) && !p.own.has(idea) || p.own.has(howTo) || hint == 0 && p.said == 0 && !titled(p.steps)):
		return knowledge.Guide
	case p.steps != nil && p.statements == 1 && holdsCode(p.steps.blocks):
		return knowledge.Example
	case p.tables > 0:
		return knowledge.Lookup
	case len(p.code) > 0 && (!p.own.has(idea) || p.worth < 3) && (p.statements < 4 || hint.has(sample|howTo|facts)):
		return p.kindOfCode(hint)
	case p.named >= 2 && 3*p.named > 2*p.statements && !hint.has(idea), hint.has(facts) && !hint.has(idea) && p.statements > 1 && p.longest < 12:
		return knowledge.Lookup
	case p.own.has(howTo) && p.said.has(orders) && 3*p.ordering >= p.statements:
		return knowledge.Guide
	case hint == 0 && p.failing > 0 && 2*p.failing >= p.statements && p.said.has(explains|logs):
		return knowledge.Error
	}
	return knowledge.Concept
}

func holdsCode(blocks []markdown.Block) (found bool) {
	markdown.Walk(blocks, func(b *markdown.Block) { found = found || b.Kind == markdown.Code && !isShell(*b) && !isOutput(*b) })
	return found
}

func titled(list *piece) bool {
	return strings.HasPrefix(markdown.Undecorated(list.blocks[0].Text), "**")
}

// isTree knows a drawing of folders.
func isTree(b markdown.Block) bool { return strings.Contains(strings.Join(b.Lines, ""), "├── ") }

func (p *profile) kindOfCode(hint cue) knowledge.Kind {
	commands, source, listing := 0, false, ""
	for _, c := range p.code {
		commands, listing = commands+commandsIn(c.blocks[0]), listing+strings.Join(c.blocks[0].Lines, "")
		source = source || !isShell(c.blocks[0]) && !isOutput(c.blocks[0])
	}
	switch {
	case p.own.has(howTo) && (commands > 0 || len(p.code) > 1):
		return knowledge.Guide
	case source || commands > 0 && hint.has(sample) || commands == 1 && !hint.has(facts):
		return knowledge.Example
	case slices.ContainsFunc(p.code, func(c *piece) bool { return isTree(c.blocks[0]) }):
		return knowledge.Lookup
	case hint.has(sample):
		return knowledge.Example
	case commands == 0 && (p.own.has(idea) || strings.ContainsAny(listing, "↓▼")):
		return knowledge.Concept
	}
	return knowledge.Lookup
}

// asRow splits a point such as "`--force`: overwrite" into a name and what is said of it.
func asRow(p *piece) (name, said string, ok bool) {
	if p.form != point {
		return "", "", false
	}
	plain := markdown.Plain(p.text)
	for span, isCode := range markdown.Spans(plain) {
		rest := strings.TrimSpace(plain[len(span):])
		said = strings.TrimLeft(rest, ":：-–—→= ")
		return span, said, isCode && said != rest && said != ""
	}
	return "", "", false
}
