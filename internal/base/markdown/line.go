// Package markdown takes the lines of a document, as loosely as people and agents write them. It gives their
// blocks, links, code spans and sentences, each block with its line numbers and its own text.
package markdown

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/dossier/dossier/internal/base/text"
)

// IsBlank reports whether the line has only white space.
func IsBlank(line string) bool { return strings.TrimSpace(line) == "" }

// Indent is the number of spaces and tabs before the line's text.
func Indent(line string) int { return len(line) - len(strings.TrimLeft(line, " \t")) }

// IsRule knows thematic breaks and the underlines of headings.
func IsRule(line string) bool {
	s := strings.TrimSpace(line)
	return len(s) >= 3 && strings.Contains("-=*_", s[:1]) && strings.Trim(s, s[:1]) == ""
}

// IsListItem reports whether the line starts with a bullet or a number.
func IsListItem(line string) bool {
	s, digits := strings.TrimSpace(line), 0
	for digits < len(s) && s[digits]-'0' < 10 {
		digits++
	}
	if digits > 0 {
		return strings.HasPrefix(s[digits:], ". ") || strings.HasPrefix(s[digits:], ") ")
	}
	return text.HasAnyPrefix(s, "- ", "* ", "+ ", "• ")
}

// OpeningFence gives the run of backticks or tildes with which the line opens a code block, if it does.
func OpeningFence(line string) string {
	s := strings.TrimSpace(line)
	if IsListItem(s) {
		_, s, _ = strings.Cut(s, " ")
	}
	if !strings.HasPrefix(s, "```") && !strings.HasPrefix(s, "~~~") {
		return ""
	}
	info := strings.TrimLeft(s, s[:1])
	if strings.Contains(info, "`") {
		return ""
	}
	return s[:len(s)-len(info)]
}

// Closes reports whether the line ends the code block that fence opened.
func Closes(line, fence string) bool {
	s := strings.TrimSpace(line)
	return strings.HasPrefix(s, fence) && strings.Trim(s, fence[:1]) == ""
}

// HeadingLevel is the number of hashes before a heading, or 0 for another line.
func HeadingLevel(line string) int {
	title := strings.TrimLeft(line, "#")
	if level := len(line) - len(title); level <= 6 && Indent(title) > 0 {
		return level
	}
	return 0
}

// Cells splits a row of a table at the bars that are neither escaped nor in a code span.
func Cells(row string) []string {
	row = strings.TrimSpace(row)
	var cells []string
	start, inCode := 0, false
	balanced := strings.Count(row, "`")%2 == 0
	for i := range len(row) {
		switch {
		case row[i] == '`' && balanced:
			inCode = !inCode
		case row[i] == '|' && !inCode && (i == 0 || row[i-1] != '\\'):
			if i > 0 {
				cells = append(cells, strings.TrimSpace(row[start:i]))
			}
			start = i + 1
		}
	}
	if start < len(row) {
		cells = append(cells, strings.TrimSpace(row[start:]))
	}
	return cells
}

func isTableRule(line string) bool {
	return strings.Contains(line, "|") && strings.Contains(line, "-") && strings.Trim(line, "|-: \t") == ""
}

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
