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

// Unfaithful says how a rewording departs from its source, or nothing if it does not. Each sentence must take its words
// from at most two neighbouring statements, and keep their names, figures and negations. Code and error messages stay as they are.
func Unfaithful(reworded, source []markdown.Block) (fault string) {
	said, code := contentOf(source)
	sentences, blocks := contentOf(reworded)
	markdown.Walk(reworded, func(b *markdown.Block) {
		if b.Kind == markdown.Heading || b.Kind == markdown.Comment || b.Unclosed != "" || strings.Contains(b.Text, "<") && !strings.Contains(b.Text, "`") {
			fault = "it has markup of its own"
		}
	})
	if fault != "" {
		return fault
	} else if len(sentences) == 0 {
		return "it is empty"
	}
	for _, block := range blocks {
		if !slices.Contains(code, block) {
			return "it has code that the summary has not"
		}
	}
	for _, sentence := range sentences {
		if !borneOut(sentence, said) {
			const enough = 80
			return "the summary does not say " + strconv.Quote(text.Clip(sentence, enough))
		}
	}
	for _, sentence := range said {
		for span, isCode := range markdown.Spans(sentence) {
			if isCode {
				code = append(code, strings.Trim(span, "`"))
			}
		}
	}
	whole := strings.Join(slices.Concat(sentences, blocks), "\n")
	if slices.ContainsFunc(code, func(message string) bool { return ShowsFailure(message) && !strings.Contains(whole, message) }) {
		return "it drops an error message"
	}
	return ""
}

func contentOf(blocks []markdown.Block) (sentences, code []string) {
	markdown.Walk(blocks, func(b *markdown.Block) {
		if sentences = append(sentences, markdown.Sentences(b.Text)...); len(b.Lines) > 0 {
			code = append(code, strings.Join(b.Lines, "\n"))
		}
	})
	return sentences, code
}

var isNegation = words.Set("no not never cannot without nor t")

func borneOut(sentence string, source []string) bool {
	const share = 0.85
	terms, fields := TermsOf(sentence), strings.Fields(markdown.Plain(sentence))
	var exact []string // names, addresses, and each figure with the word after it, which may be its unit
	for span, isCode := range markdown.Spans(sentence) {
		if isCode {
			exact = append(exact, span)
		}
	}
	for i, field := range fields {
		if strings.ContainsAny(field, "0123456789") && !strings.ContainsAny(field, "`,.;:") {
			field = strings.Join(fields[i:min(i+2, len(fields))], " ")
		}
		if strings.ContainsAny(field, "0123456789/") {
			exact = append(exact, strings.TrimRight(field, ",.;:"))
		}
	}
	negations := func(s string) int { return convert.Count(words.Split(s), isNegation) }
	senses := TermsOf("before after always only more less all")
	for i := range source {
		for end := i + 1; end <= min(i+2, len(source)); end++ {
			window := strings.Join(source[i:end], " ")
			there, plain := TermsOf(window), markdown.Plain(window)
			turned := slices.ContainsFunc(words.Split(sentence), func(word string) bool { return senses[words.Stem(word)] && !there[words.Stem(word)] })
			if (len(terms) == 0 || terms.Within(there) >= share) && !turned && negations(sentence) == negations(window) && len(markdown.Links(sentence)) <= len(markdown.Links(window)) &&
				!slices.ContainsFunc(exact, func(s string) bool {
					return !strings.Contains(" "+plain, s) || s[0] <= '9' && s[0] >= '0' && !strings.Contains(" "+plain, " "+s)
				}) {
				return true
			}
		}
	}
	return false
}
