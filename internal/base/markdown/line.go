// Package markdown takes the lines of a document, as loosely as people and agents write them. It gives their
// blocks, links, code spans and sentences, each block with its line numbers and its own text.
package markdown

import (
	"strings"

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
