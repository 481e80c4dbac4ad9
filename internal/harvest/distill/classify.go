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
	own, above  cue // of its heading, and of the nearest one above that has any
	roles       cue
	said        cue // what its sentences and points do
	statements  int
	words       int
	worth       int
	best        int // the worth of its best statement
	named       int // points that start with a name in code
	failing     int // statements about something that goes wrong
	logged      int
	fields      int // statements that start with a label
	ordering    int
	noisy       int            // statements that are noise
	longest     int            // in words
	preamble    bool           // it stands before the first section
	ranksFaults bool           // it is a rank, such as Low priority, among known faults
	none        bool           // it opens by saying that there is nothing to report
	labelled    cue            // of "Status" in a title such as "Status: done"
	noise       map[string]int // words, by reason
	code        []*piece
	tables      int
	steps       *piece
}

func profileOf(n *node, pieces []*piece) *profile {
	p := &profile{own: n.cues, noise: map[string]int{}}
	for above := n.parent; above != nil && p.above&^general == 0; above = above.parent {
		p.above = above.cues
	}
	p.ranksFaults = p.above == trouble && slices.Contains(words.Split(n.title), "priority")
	if label, rest := cutLabel(n.title); rest != "" {
		p.labelled = headingCues(label) & noise
	}
	if p.preamble = n.parent == nil; len(pieces) > 0 {
		words := words.Split(pieces[0].text)
		p.none = len(words) > 0 && len(words) <= 3 && (words[0] == "none" || words[0] == "无")
	}
	for _, piece := range pieces {
		if piece.noise != "" {
			p.noisy += convert.Bit(!piece.role.has(noise))
			p.noise[piece.noise] += max(1, piece.words)
			continue
		}
		p.roles |= piece.role
		switch piece.form {
		case code:
			p.code = append(p.code, piece)
		case table:
			p.tables++
		default:
			p.note(piece)
		}
	}
	return p
}

func (p *profile) note(piece *piece) {
	p.said, p.words, p.worth, p.best = p.said|piece.cues, p.words+piece.words, p.worth+piece.worth(), max(p.best, piece.worth())
	p.longest = max(p.longest, piece.words)
	if piece.form == steps && (p.steps == nil || piece.cues.has(orders)) {
		p.steps = piece
	}
	_, _, isRow := asRow(piece)
	label, _ := cutLabel(piece.text)
	p.statements += convert.Bit(piece.form != leadIn)
	p.named += convert.Bit(isRow)
	p.failing += convert.Bit(piece.cues.has(fails) || showsFailure(piece.text))
	p.fields += convert.Bit(label != "" && piece.form != leadIn)
	p.ordering += convert.Bit(piece.cues.has(orders))
	p.logged += convert.Bit(piece.cues.has(logs))
}

// skip says why the section is not worth keeping, if it is not.
func (p *profile) skip(kind knowledge.Kind) string {
	heading := p.own
	structured := len(p.code) > 0 || p.tables > 0
	// Under a heading about status, only a section with a subject and substance of its own counts.
	if !p.own.has(noise) && (!p.own.has(kindCues) || p.above.has(todo|files|links) || p.best < 2 && !structured) {
		heading = p.above
	}
	if p.own&^general == 0 && p.labelled != 0 {
		heading |= p.labelled
	}
	onlyOutput := p.tables == 0 && !slices.ContainsFunc(p.code, func(c *piece) bool { return !isOutput(c.blocks[0]) })
	noiseWords, loudest := 0, ""
	for _, reason := range []string{skipTodo, skipPlan, skipChat, skipStatus, skipFiles, skipLinks} {
		if noiseWords += p.noise[reason]; p.noise[reason] > p.noise[loudest] {
			loudest = reason
		}
	}
	switch {
	case heading.has(todo) && !p.said.has(decides) && (p.own.has(todo) || !p.tellsStory()) && !p.ranksFaults:
		return skipTodo
	case p.tellsStory() || p.said.has(decides) && p.words >= 6:
		return ""
	case heading.has(noise) && !p.ranksFaults && (heading.has(files|links) || !p.instructs()):
		return noiseOf(heading)
	case p.own.has(choice):
		return skipPlan
	case structured && (!onlyOutput || p.noisy <= p.statements+1 && !p.own.has(diary)):
		return ""
	case p.words < 5 || (noiseWords > p.words || p.noisy >= max(2, p.statements)) && p.best < 3 || p.none:
		return cmp.Or(loudest, skipThin)
	case kind == knowledge.Error && !p.own.has(trouble) && p.failing == 0 && p.best < 2 || kind == knowledge.Error && p.words < 3*p.statements+3 && p.best < 2:
		return skipThin
	case kind != knowledge.Concept:
		return ""
	case (2*p.logged >= p.statements || p.own.has(diary)) && p.best < 3, p.own.has(diary) && p.logged == p.statements:
		return skipDiary
	case p.preamble && (p.longest < 8 || p.fields == p.statements && p.best < 3), p.own == general && p.noisy > 0 && p.best < 2:
		return skipStatus
	case p.own.has(idea) && (p.best > 0 || p.words >= 4*p.statements) || p.above.has(idea) && p.words >= 12 || p.best >= 2 || p.worth >= 2 || p.statements >= 3 && p.words >= 6*p.statements:
		return ""
	}
	return cmp.Or(loudest, skipThin)
}

// instructs rescues a section such as Testing, when it says how and not how well.
func (p *profile) instructs() bool {
	return p.own&noise == status && (p.steps != nil && p.steps.cues.has(orders) || slices.ContainsFunc(p.code, func(c *piece) bool { return commandsIn(c.blocks[0]) > 0 && !ticked(c.blocks[0]) }))
}

func ticked(b markdown.Block) bool {
	return strings.ContainsAny(strings.Join(b.Lines, ""), "✅✔✓")
}

func (p *profile) tellsStory() bool {
	return p.roles.has(symptom|cause) && p.roles.has(remedy) || p.roles.has(symptom) && p.roles.has(cause)
}

func (p *profile) kind(stepped bool) knowledge.Kind {
	hint := cmp.Or(p.own&kindCues, p.above&kindCues)
	message := slices.ContainsFunc(p.code, func(c *piece) bool { return isMessage(c.blocks[0]) })
	switch {
	case p.tellsStory():
		return knowledge.Error
	case stepped:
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
	case p.own.has(howTo) && (commands > 1 || len(p.code) > 1):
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

func isShell(b markdown.Block) bool {
	return slices.Contains([]string{"bash", "sh", "shell", "zsh", "console", "fish", "powershell", "ps1", "pwsh", "cmd", "bat"}, b.Language) ||
		b.Language == "" && len(b.Lines) > 0 && strings.HasPrefix(b.Lines[0], "$ ")
}

// isOutput knows listings, trees and messages from code.
func isOutput(b markdown.Block) bool {
	if b.Language != "" {
		return slices.Contains([]string{"text", "txt", "plain", "plaintext", "log", "output", "tree", "mermaid"}, b.Language)
	}
	return 3*convert.Count(b.Lines, func(line string) bool { return strings.ContainsAny(line, "{};=") }) < len(b.Lines)
}

func isMessage(b markdown.Block) bool {
	return isOutput(b) && showsFailure(strings.Join(b.Lines, "\n"))
}

func commandsIn(b markdown.Block) int {
	if !isShell(b) {
		return 0
	}
	return convert.Count(b.Lines, func(line string) bool {
		line = strings.TrimSpace(line)
		return line != "" && line[0] != '#' && !strings.HasPrefix(line, "cd ") && !strings.HasSuffix(line, `\`)
	})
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
