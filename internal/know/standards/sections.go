package standards

import (
	"cmp"
	"iter"
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/base/looseyaml"
	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/sys/config"
)

// Section is a part of a source that a dossier can take or leave.
type Section struct {
	Path      string
	StartLine int // of Text, which is exactly those lines of Path; 0 where it was rendered from YAML
	Text      string
	Abridged  map[int]string // what to show in place of lines of Text, counted from 0; "" for nothing
	Heading   string
	Reason    string
	Score     float64 // the higher is paid first
}

// Ellipsis marks a gap in an abridged line.
const Ellipsis = "…"

// Scores. Nearness adds up to maxNearness, and relevance up to relevanceRange.
const (
	scoreCritical  = 100
	scoreScoped    = 70
	scoreImportant = 68
	scoreContext   = 66
	scoreRule      = 60
	scoreConsider  = 58
	scoreNamed     = 36
	scoreLongRule  = 25
	scoreBearing   = 15
	scoreCraft     = 10

	maxNearness    = 20
	relevanceRange = 20

	// longRule is the size from which a rule file's sections compete by relevance.
	longRule = 5 * sectionBytes
)

// Sections lists all of the rules that govern the focus, and what bears on it of other documents, best first.
func (s *Set) Sections(focus Focus) []Section {
	chosen, q := s.choose(focus)
	sections := s.ruleSections(chosen, q)
	const mostNoted = 100
	var points checklist
	for _, section := range sections[:min(len(sections), mostNoted)] {
		points.note(section.Text)
	}
	for _, part := range s.documentSections(chosen, q, &points, kindGuide, kindSpec, kindProposal) {
		sections = append(sections, part.Section)
	}
	return bestFirst(sections)
}

// bestFirst sorts sections by score, and drops those that repeat another.
func bestFirst(sections []Section) []Section {
	slices.SortStableFunc(sections, func(a, b Section) int { return cmp.Compare(b.Score, a.Score) })
	shown := map[string]bool{}
	return slices.DeleteFunc(sections, func(section Section) bool { return !firstTime(shown, section.Text) })
}

// firstTime notes a text, whatever its spacing, and reports whether it is new.
func firstTime(seen map[string]bool, content string) bool {
	key := text.Squeeze(content)
	isNew := !seen[key]
	seen[key] = true
	return isNew
}

// ruleFiles lists the rule files, the nearest first.
func ruleFiles(chosen []choice) []choice {
	rules := slices.DeleteFunc(slices.Clone(chosen), func(c choice) bool { return c.kind != kindRule || c.part == partRules })
	slices.SortStableFunc(rules, func(a, b choice) int { return cmp.Compare(b.nearness, a.nearness) })
	return rules
}

// rulePages yields the text of rule files. What two of them share goes to the first.
func (s *Set) rulePages(rules []choice) iter.Seq2[choice, *page] {
	return func(yield func(choice, *page) bool) {
		passages := map[string]bool{}
		for _, c := range rules {
			p := s.rulePage(c.entry)
			if p.hideRepeats(passages); !yield(c, p) {
				return
			}
		}
	}
}

// ruleSections gives all of every rule.
func (s *Set) ruleSections(chosen []choice, q *query) []Section {
	sections := severitySections(s.config.Guidance)
	for c, p := range s.rulePages(ruleFiles(chosen)) {
		long := len(s.text(c.entry)) > longRule
		for _, part := range c.parts(p) {
			part.Score = c.score(long, func() float64 { return q.match(termsOf(part.Text)).strength() })
			if long && aboutCraft(part.Heading) {
				part.Score += relevanceRange / 4
			}
			sections = append(sections, part.Section)
		}
	}
	return sections
}

// score places a section of a rule file in the order of payment. Relevance, from 0 to 1, is asked for only where it counts.
func (c choice) score(long bool, relevance func() float64) float64 {
	nearness := float64(min(c.nearness, maxNearness))
	switch {
	case long:
		return scoreLongRule + nearness + relevanceRange*relevance()
	case c.root().scope.Mode == byTopic:
		return scoreNamed + relevanceRange*relevance()
	case c.nearness > 0:
		return scoreScoped + nearness
	case c.priority < priorityReference:
		return scoreContext - float64(c.priority)
	}
	return scoreRule
}

// rulePage hides the lines that only import a file, since that file is shown itself.
func (s *Set) rulePage(e *entry) *page {
	p := parsePage(s.text(e), e.dialect.hidesComments)
	if e.facts != nil && len(e.facts.Imports) > 0 {
		_, bare := p.imports(e.dialect.imports)
		for i, target := range bare {
			p.lines[i].hidden = strings.ContainsAny(target, "./")
		}
	}
	if whole := (span{0, len(p.lines)}); !p.says(whole) && p.front.text("description") != "" {
		// Some rules are all in their description.
		for i := range p.body {
			p.lines[i].hidden = false
		}
	} else if !p.says(whole) && e.facts != nil && len(e.facts.Imports) > 0 {
		p.lines = nil // a title above an import
	}
	return p
}

// hideRepeats hides each passage, from a heading to the next, that an earlier page had.
func (p *page) hideRepeats(seen map[string]bool) {
	const leastBytes = 40 // a shorter one means little without what is around it
	passages := p.cut(span{min(p.body, len(p.lines)), len(p.lines)}, func(i int) bool { return p.lines[i].level > 0 })
	var own []string
	for _, passage := range passages {
		body := p.trim(passage)
		if body.from < body.to && p.lines[body.from].level == 1 {
			body.from++ // copies differ in their titles
		}
		key := text.Squeeze(p.text(body))
		if own = append(own, key); seen[key] && len(key) >= leastBytes && p.says(body) {
			for i := passage.from; i < passage.to; i++ {
				p.lines[i].hidden = true
			}
		}
	}
	if slices.ContainsFunc(own, func(key string) bool { return seen[key] && key != "" }) && !p.says(span{0, len(p.lines)}) {
		p.lines = nil
	}
	for _, key := range own {
		seen[key] = true
	}
}

// part is a section with what is needed to weigh it.
type part struct {
	Section
	entry *entry
	trail []line
}

func (c choice) parts(p *page) []part { return c.partsAt(p, p.sections()) }

func (c choice) partsAt(p *page, spans []span) []part {
	parts := make([]part, len(spans))
	for i, trail := range p.trails(spans) {
		section := Section{Path: c.file.Path, Text: p.text(spans[i]), Reason: c.reason}
		if c.inline == "" {
			section.StartLine = spans[i].from + 1
		}
		if len(trail) > 0 {
			section.Heading = trail[len(trail)-1].title()
		}
		parts[i] = part{section, c.entry, trail}
	}
	return parts
}

type severity struct {
	name  string
	score float64
	rules []string
}

func severities(g config.Guidance) []severity {
	return []severity{{"Critical", scoreCritical, g.Critical}, {"Important", scoreImportant, g.Important}, {"Consider", scoreConsider, g.Consider}}
}

func (s severity) text() string {
	bullets := make([]string, len(s.rules))
	for i, rule := range s.rules {
		bullets[i] = looseyaml.Bullet(rule)
	}
	return strings.Join(bullets, "\n")
}

// severitySections repeats the severity in each section, since any may be shown alone.
func severitySections(guidance []config.Guidance) []Section {
	var sections []Section
	seen := map[string]bool{}
	for _, g := range guidance {
		for _, group := range severities(g) {
			group.rules = slices.DeleteFunc(slices.Clone(group.rules), func(rule string) bool { return !firstTime(seen, group.name+rule) })
			p := parsePage(group.text(), false)
			for _, s := range p.sections() {
				sections = append(sections, Section{
					Path: g.Path, Text: group.name + ":\n" + p.text(s), Heading: group.name,
					Reason: "review rules: " + strings.ToLower(group.name), Score: group.score,
				})
			}
		}
	}
	return sections
}
