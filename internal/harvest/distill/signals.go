package distill

import (
	"math"
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/base/markdown"
	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/know/knowledge"
)

// Signals is what is measured of an entry, by name.
type Signals map[string]float64

// Set gives a signal 1 or 0.
func (s Signals) Set(name string, holds bool) { s[name] = float64(convert.Bit(holds)) }

var (
	// searchable is what someone who meets a fault may look for: a quoted phrase, or an HTTP status.
	searchable = text.Pattern(`"[^" ]+ [^" ]+ [^"]+"|\x60(?:[A-Za-z]+:? ){3}|\b[45]\d\d\b`)
	// properName is a capital within a sentence, which mostly starts a tool, a platform or a service.
	properName = text.Pattern(`[\p{Ll},] ([A-Z][a-z]+(?:[A-Z][A-Za-z]*)?|[A-Z]{3,5})\b`)
	lineNumber = text.Pattern(`(?i)\blines? ~?\d`)
	appearance = text.Pattern(`(?i)\b(?:css|px|\d+(?:px|rem)|button|styl\w+|layout|padding|colou?r|ui|ux|icon|responsive)\b`)
)

// Signals measures the entry's wording and form.
func (s *Section) Signals() Signals {
	kept, body := s.kept(), strings.Join(s.Body, "\n")
	has := func(is func(*piece) bool) bool { return slices.ContainsFunc(kept, is) }
	length, names := 0, map[string]bool{}
	for _, p := range kept {
		if p.isStep() || isBareLabel(p) {
			continue
		}
		length += p.words
		_, said := cutLabel(p.text)
		for span, isCode := range markdown.Spans(said) {
			for _, found := range properName().FindAllStringSubmatch(span, -1) {
				if !isCode {
					names[found[1]] = true
				}
			}
		}
	}
	signals := Signals{"words": math.Log1p(float64(length)), "proper names": math.Log1p(float64(len(names)))}
	signals.Set("message", s.showsMessage())
	signals.Set("exact fault", has(func(p *piece) bool { return p.role.has(symptom|cause) && p.specific }))
	signals.Set("code", has(func(p *piece) bool { return p.form == code }))
	signals.Set("advice", s.node.cues.has(advice))
	signals.Set("limitations", strings.Contains(strings.ToLower(s.Title), "limitation"))
	signals.Set("bare fix", s.isBareFix())
	signals.Set("guide", s.Kind == knowledge.Guide)
	signals.Set("unlabelled", s.node.assumed)
	signals.Set("wish", has(func(p *piece) bool { return p.cues.has(wishes) }))
	signals.Set("example", s.Kind == knowledge.Example)
	signals.Set("roll-out", (s.Kind == knowledge.Guide || s.Kind == knowledge.Lookup) &&
		(strings.Contains(strings.ToLower(s.Title), "deploy") || text.HasAny(body, "git push", "git commit", "git pull")))
	signals.Set("line numbers", lineNumber().MatchString(body))
	signals.Set("appearance", appearance().MatchString(body))
	signals.Set("structure only", s.plain)
	return signals
}

func (s *Section) kept() []*piece {
	return convert.Filter(s.reader.pieces, func(p *piece) bool { return p.kept })
}

// showsMessage reports whether the entry is a fault with words by which it can be found.
func (s *Section) showsMessage() bool {
	return s.Kind == knowledge.Error && (searchable().MatchString(s.Title) || slices.ContainsFunc(s.kept(), func(p *piece) bool {
		return p.role != remedy && (ShowsFailure(p.whole()) || p.form == code && isOutput(p.blocks[0]) || p.form != code && searchable().MatchString(p.text))
	}))
}

// isBareFix reports whether the entry is a fault and its cure, with no message, cause, reason or trap.
func (s *Section) isBareFix() bool {
	return s.Kind == knowledge.Error && !s.showsMessage() && !slices.ContainsFunc(s.kept(), func(p *piece) bool {
		return p.role.has(cause|lesson) || p.cues.has(blames) || p.tells() || p.role != remedy && p.form == code
	})
}

// Decides reports whether the entry states a choice, and why. Such entries are too rare in the labelled summaries for the ranking to know them.
func (s *Section) Decides() bool {
	return slices.ContainsFunc(s.kept(), func(p *piece) bool { return p.cues.has(decides) && p.cues.has(explains|aims) })
}

// LacksCure reports whether the entry is a fault without its cure. It then reads as still open.
func (s *Section) LacksCure() bool {
	return s.Kind == knowledge.Error && !slices.ContainsFunc(s.kept(), func(p *piece) bool {
		return p.role.has(remedy|lesson) || p.before != nil || p.form == code && showsBoth(p.blocks[0]) || p.cues.has(logs) || strings.Contains(strings.ToLower(p.text), "solution")
	})
}
