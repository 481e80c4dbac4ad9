package impact

import (
	"strings"

	"github.com/dossier/dossier/internal/base/text"
)

// A CodeLine is a line that says something, with its spacing evened out.
type CodeLine struct {
	Number int
	Text   string
}

// CodeLines leaves out comments and lone brackets. The code's first line has that number.
func CodeLines(code string, first int) (lines []CodeLine) {
	for i, line := range text.Lines(code) {
		if !IsBlankOrComment(line) && strings.Trim(line, " \t{}()[];,") != "" {
			lines = append(lines, CodeLine{first + i, strings.Join(strings.Fields(line), " ")})
		}
	}
	return lines
}

// IsBlankOrComment judges a line by its start, in any language.
func IsBlankOrComment(line string) bool {
	return text.HasAnyPrefix(strings.TrimSpace(line)+" ", " ", "//", "/*", "* ", "*/", "# ")
}
