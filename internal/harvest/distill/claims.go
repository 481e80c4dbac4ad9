package distill

import (
	"math"
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/base/markdown"
	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/base/words"
	"github.com/dossier/dossier/internal/know/knowledge"
)

// Claim is a statement or a block of code by which an entry says how things are now.
type Claim struct {
	Text    string
	File    string // the field that says where it holds, as in "File: `cart.go`"
	Code    bool
	Recalls bool // it also speaks of what was removed or replaced, which need not exist
	Futile  bool // it stands under a label such as "Earlier fix (did not work)"
}

// claim is false for a symptom, a cause and the "before" of a change, which say how things were.
func (p *piece) claim() (Claim, bool) {
	c := Claim{Text: p.whole(), File: p.file, Code: p.form == code, Recalls: p.cues.has(recalls)}
	if p.needs != nil && p.needs.cues.has(futile) && isBareLabel(p.needs) || strings.Contains(p.label, "(") && judge(p.label, true).cues.has(futile) {
		c.Futile, c.Recalls = true, true
	}
	c.Recalls = c.Recalls || c.Code && showsBoth(p.blocks[0])
	return c, p.kept && !p.old && (!p.role.has(symptom|cause) || p.before != nil) && (!c.Code || !isOutput(p.blocks[0]))
}

// Claims lists those of the entry.
func (s *Section) Claims() (claims []Claim) {
	for _, p := range s.reader.pieces {
		if c, ok := p.claim(); ok {
			claims = append(claims, c)
		}
	}
	return claims
}

// Withdraw takes out each claim against which there is an objection, and gives the objections.
// If what is left is not worth keeping, is part of a procedure or has lost its cure, the section is skipped for the first.
func (s *Section) Withdraw(object func(Claim) string) (objections []string) {
	whole, cureless := *s, false
	for found := true; found && s.Skip == ""; {
		found = false
		for _, p := range s.reader.pieces { // a lead-in comes before what needs it
			if c, ok := p.claim(); p.noise == "" && p.needs != nil && slices.Contains(objections, p.needs.noise) {
				p.noise = p.needs.noise
			} else if ok && p.noise == "" {
				if p.noise = object(c); p.noise != "" {
					objections, found = append(objections, p.noise), true
					cureless = s.reader.withdrawCure(p) || cureless
				}
			}
		}
		if found {
			s.cut()
		}
	}
	if objections != nil && (s.Skip != "" || cureless && !s.ExplainsMessage() || whole.Kind == knowledge.Guide || s.Kind != whole.Kind) {
		*s = whole
		s.Skip = objections[0]
	}
	return convert.Unique(objections)
}

// withdrawCure takes out a whole remedy if the piece is its first words, of which the rest is detail.
func (r *reader) withdrawCure(opening *piece) bool {
	cure := convert.Filter(r.pieces, func(p *piece) bool { return p.role == remedy })
	if first := slices.IndexFunc(cure, func(p *piece) bool { return p.kept }); first < 0 || cure[first] != opening || opening.form >= code {
		return false
	}
	for _, p := range cure {
		p.noise = opening.noise
	}
	return true
}

// ExplainsMessage reports whether the entry helps someone who searches for an error, even without a cure.
func (s *Section) ExplainsMessage() bool {
	exact := slices.ContainsFunc(s.kept(), func(p *piece) bool {
		return p.role != remedy && ShowsFailure(p.whole()) || !p.role.has(cause|remedy) && p.form == code && isOutput(p.blocks[0])
	})
	return s.Kind == knowledge.Error && exact && slices.ContainsFunc(s.kept(), func(p *piece) bool { return p.role == cause || p.role == symptom && p.cues.has(explains|blames) })
}

// versioned is a name such as that of a model or an image.
var versioned = text.Pattern(`^\x60[a-z][\w.]*(?:-[\w.]+)*-\d[\w.]*(?:-\w+)*\x60$`)

// Quotes lists the pieces of code in a claim that are long enough to be known again: its lines, or its spans that are more than a name in the code.
func (c Claim) Quotes() (quotes []string) {
	const shortest = 14
	if c.Code {
		quotes = convert.All(text.Lines(c.Text), func(line string) string {
			line, _, _ = strings.Cut(" "+line, " // ")
			line, _, _ = strings.Cut(line, " # ")
			return strings.TrimSpace(line)
		})
	} else {
		for span, isCode := range markdown.Spans(c.Text) {
			if isCode && (strings.ContainsAny(span, " =") || versioned().MatchString(span)) {
				quotes = append(quotes, strings.Trim(span, "` "))
			}
		}
	}
	return convert.Filter(quotes, func(quote string) bool { return len(quote) >= shortest })
}

// Terms is the set of a text's stems and numbers, without the words that say nothing of its subject.
type Terms map[string]bool

// isFrame knows labels, and the grammar of some other languages than English.
var isFrame = words.Set(`symptom cause solution problem issue error fix fixed root added updated changed decision
	le la les l de du des d un une et en à au pour dans der die das und ein eine el los las del y o e da em um uma`)

// TermsOf splits names too, so that prose meets the code that it speaks of.
func TermsOf(s string) Terms {
	terms := Terms{}
	for _, word := range words.Parts(s) {
		if !words.IsGrammar(word) && !isFrame(word) {
			terms[words.Stem(word)] = true
		}
	}
	return terms
}

// Shared counts the terms that both have.
func (t Terms) Shared(other Terms) (n int) {
	for term := range t {
		n += convert.Bit(other[term])
	}
	return n
}

// Within is the share of the terms that the other has too.
func (t Terms) Within(other Terms) float64 { return float64(t.Shared(other)) / float64(max(1, len(t))) }

// Likeness is from 0 to 1.
func (t Terms) Likeness(other Terms) float64 {
	return float64(t.Shared(other)) / math.Sqrt(float64(max(1, len(t)*len(other))))
}

// Assertions lists all that the section states as done or true, whether or not it is worth keeping.
func (s *Section) Assertions() (said []Claim) {
	if slices.Contains([]string{skipTodo, skipPlan, skipOpen, skipTrial}, s.Skip) {
		return nil
	}
	for _, p := range s.reader.pieces {
		c, _ := p.claim()
		if p.role.has(symptom|cause) && !c.Futile || p.cues.has(wishes) || p.noise == skipTodo || p.noise == skipPlan {
			continue
		}
		switch {
		case p.form == steps:
			markdown.Walk(p.blocks, func(b *markdown.Block) { said = append(said, Claim{Text: b.Text}) })
		case p.before != nil:
			c.Text = strings.Join(p.before.blocks[0].Lines, "\n") + "\n" + c.Text
			fallthrough
		case !p.old:
			said = append(said, c)
		}
	}
	return said
}
