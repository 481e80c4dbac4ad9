package markdown

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// Undecorated drops emoji from a line's prose, and closes the gaps.
func Undecorated(line string) string {
	if !strings.ContainsFunc(line, IsSymbol) {
		return strings.TrimSpace(line)
	}
	return strings.TrimSpace(MapProse(line, func(prose string) string {
		var out strings.Builder
		afterSymbol := false
		for _, r := range prose {
			gap := out.Len() == 0 || strings.HasSuffix(out.String(), " ") || strings.HasSuffix(out.String(), "*")
			if afterSymbol = IsSymbol(r) || afterSymbol && r == ' ' && gap; !afterSymbol {
				out.WriteRune(r)
			}
		}
		return out.String()
	}))
}

// Plain is a line without emoji, bold marks and the destinations of its links. Code spans stay.
func Plain(line string) string {
	line = MapLinks(line, func(link Link) string { return link.Text })
	return Undecorated(MapProse(line, func(prose string) string { return strings.ReplaceAll(prose, "**", "") }))
}

// MapLinks replaces each link of a line. Of an image within a link, the image is replaced.
func MapLinks(line string, change func(Link) string) string {
	var out strings.Builder
	at := 0
	for _, link := range Links(line) {
		if link.From >= at {
			out.WriteString(line[at:link.From] + change(link))
			at = link.To
		}
	}
	return out.String() + line[at:]
}

// Sentences splits a paragraph, but never inside a code span, brackets or bold text.
func Sentences(paragraph string) []string {
	var sentences []string
	start, at, depth, bold := 0, 0, 0, false
	for span, isCode := range Spans(paragraph) {
		for i, r := range span {
			if isCode {
				break
			}
			end := at + i + utf8.RuneLen(r)
			switch {
			case r == '(' || r == '[':
				depth++
			case r == ')' || r == ']':
				depth = max(0, depth-1)
			case r == '*' && strings.HasPrefix(span[i:], "**"):
				bold = !bold
			case depth == 0 && !bold && r != utf8.RuneError && endsSentence(paragraph[start:end], r, paragraph[end:]):
				sentences, start = append(sentences, strings.TrimSpace(paragraph[start:end])), end
			}
		}
		at += len(span)
	}
	if rest := strings.TrimSpace(paragraph[start:]); rest != "" {
		sentences = append(sentences, rest)
	}
	return sentences
}

func endsSentence(before string, mark rune, after string) bool {
	if strings.ContainsRune("。！？।", mark) {
		return true
	}
	if !strings.ContainsRune(".!?", mark) || !strings.HasPrefix(after, " ") {
		return false
	}
	next, _ := utf8.DecodeRuneInString(strings.TrimLeft(after, " "))
	word := strings.ToLower(before[strings.LastIndexByte(before, ' ')+1:])
	abbreviated := len(word) <= 2 || len(word) == 4 && word[1] == '.' || strings.Contains(" vs. cf. approx. incl. ca. bzw. ex. ", " "+word+" ")
	return !unicode.IsLower(next) && (mark != '.' || !abbreviated || len(word) == 2 && !unicode.IsLetter(rune(word[0])) && len(before) > 2)
}
