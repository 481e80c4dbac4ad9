package standards

import (
	"iter"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/dossier/dossier/internal/base/markdown"
	"github.com/dossier/dossier/internal/base/words"
)

// shortRule is the size, in bytes, of the longest rule that is shown for being absolute.
const shortRule = 280

var (
	isLeadIn  = words.Set("important note warning critical rule remember also and but so please you we x")
	isObject  = words.Set("it them")
	isPronoun = words.Set("i it its them they their this that these those which")
)

// opening is a sentence's first words, from the first that says anything.
func opening(sentence string) []string {
	const enough = 64 // bytes
	list := splitWords(sentence[:min(len(sentence), enough)])
	for len(list) > 0 && (isLeadIn(list[0]) || strings.Trim(list[0], "0123456789") == "") {
		list = list[1:]
	}
	return list
}

// commands reports whether the sentence, or what follows its label, starts as "Never" or "Do not" does.
func commands(sentence string) bool {
	_, afterLabel, _ := strings.Cut(sentence, ":")
	return slices.ContainsFunc([]string{sentence, afterLabel}, func(clause string) bool {
		list := opening(clause)
		if len(list) < 2 {
			return false
		}
		return phrases()[phrase{list[0]}].with(phrases()[phrase{list[0], list[1]}]).has(absolute | forbids | denies)
	})
}

// startsRule reports whether a line of a paragraph looks like the start of a rule, whatever ends the line before.
func startsRule(line string) bool {
	if line = strings.TrimLeft(line, " \t*_>"); line == "" || line[0] < 'A' || line[0] > 'Z' {
		return false
	}
	start, _ := read(opening(line))
	return start.has(absolute) || commands(line)
}

// leans reports whether a sentence needs the one before it to be understood.
func leans(sentence string) bool {
	const start = 5 // words
	list := opening(sentence)
	return len(list) > 0 && isPronoun(list[0]) || slices.ContainsFunc(list[:min(len(list), start)], isObject)
}

// generalRules gives the short rules of a passage that say "always" or "never" of any code.
func (j *judge) generalRules(sh *sheet, ps *passage, s stance) (rules []*point) {
	holders := sync.OnceValue(ps.holders)
	for rule, whole := range sh.absolutes(ps) {
		if rule.isProcess(s.place == procedure) || j.isForeign(rule.names&^platforms) {
			continue
		}
		// Under another subject, a general rule is one that does not speak as its neighbours do.
		const alike, leastAlike = 0.6, 4
		shared := share(rule.terms, func(t term) bool { return holders()[t] > 1 || has(s.subject, t) })
		speaksAlike := shared >= alike && shared*float64(len(rule.terms)) >= leastAlike
		if s.place < near && rule.names&j.areas == 0 && (speaksAlike || sh.quotesOwnCode(rule.text, s.place == foreign)) {
			continue
		}
		worth := float64(s.place)/float64(here) - shared/2
		if commands(rule.text) {
			worth++
		}
		if len(whole.text) <= shortRule && s.place >= near {
			rule = whole
		}
		found := *rule
		if found.worth = worth; found.lead != nil && len(found.lead.text) > shortRule {
			found.lead = nil
		}
		rules = append(rules, &found)
	}
	return rules
}

// holders counts the points that have each term.
func (ps *passage) holders() map[term]int {
	counts := map[term]int{}
	for _, pt := range ps.points {
		for _, t := range pt.terms {
			counts[t]++
		}
	}
	return counts
}

// absolutes yields the sentences of a passage that are short and absolute, each with the point that has it.
func (sh *sheet) absolutes(ps *passage) iter.Seq2[*point, *point] {
	return func(yield func(rule, whole *point) bool) {
		const label = 4 // words; a longer heading is a sentence
		heading := &point{pieces: ps.head, text: ps.title, under: ps}
		isLabel := len(splitWords(ps.title)) < label
		if heading.describe(); !isLabel && commands(ps.title) && !heading.introduces() && !yield(heading, heading) {
			return
		}
		for _, pt := range ps.points {
			listed := pt.kind == markdown.Item && (pt.lead.introduces() && pt.lead.isLeadOnly() && pt.lead.has(absolute|forbids) || isLabel && heading.has(absolute|forbids))
			if pt.kind == markdown.Code || pt.kind == markdown.Comment && sh.kind == kindGuide || pt.isLeadOnly() || pt.isLink() || !listed && !pt.has(absolute|forbids|denies) {
				continue
			}
			for i, sentence := range sh.page.sentences(pt) {
				if sentence.text == pt.text {
					sentence = pt
				} else {
					sentence.describe()
				}
				if len(sentence.text) <= shortRule && (listed && i == 0 || insists(sentence, pt)) && !yield(sentence, pt) {
					return
				}
			}
		}
	}
}

// insists tells a rule from the prose around it, which may happen to say "never".
func insists(sentence, in *point) bool {
	const terse = 80 // bytes
	switch isFirst, isAll := strings.HasPrefix(in.text, sentence.text), sentence == in; {
	case (!isFirst || !commands(sentence.text)) && (sentence.introduces() || leans(sentence.text)):
		return false
	case !sentence.has(absolute | forbids): // "No", which in prose or beside a box to tick reports a fact
		return commands(sentence.text) && isFirst && strings.Contains(sentence.text, "N") && !strings.Contains(in.text, "[ ]")
	case commands(sentence.text):
		return true
	default:
		return sentence.has(absolute) && (isAll || len(sentence.text) <= terse || hasPhrase(sentence.text, " must "))
	}
}

// quotesOwnCode reports whether a rule quotes a name that the file has elsewhere too, or the syntax of another language.
func (sh *sheet) quotesOwnCode(rule string, isForeign bool) bool {
	for code, isCode := range markdown.Spans(rule) {
		if !isCode {
			continue
		}
		names := codeNames(code)
		if len(names) == 0 || isForeign && len(names) > 1 || slices.ContainsFunc(names, func(name string) bool { return sh.quoted()[name] > 1 }) {
			return true
		}
	}
	return false
}

func codeNames(code string) []string {
	return strings.FieldsFunc(code, func(r rune) bool { return !unicode.IsLetter(r) && r != '_' })
}

// countQuoted counts, for each name in code, the points that have it.
func (sh *sheet) countQuoted() map[string]int {
	counts := map[string]int{}
	for _, ps := range sh.passages {
		for _, pt := range ps.points {
			var names []string
			for code, isCode := range markdown.Spans(pt.text) {
				if isCode || pt.kind == markdown.Code {
					names = append(names, codeNames(code)...)
				}
			}
			slices.Sort(names)
			for _, name := range slices.Compact(names) {
				counts[name]++
			}
		}
	}
	return counts
}

// share is the part of the terms for which something holds.
func share(terms []term, holds func(term) bool) float64 {
	n := 0
	for _, t := range terms {
		if holds(t) {
			n++
		}
	}
	return float64(n) / float64(max(len(terms), 1))
}
