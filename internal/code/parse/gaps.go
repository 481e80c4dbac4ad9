package parse

import (
	"bytes"
	"regexp"
	"strings"
)

// Gap is valid syntax that a grammar lacks, and what to put in its place for a second parse.
type Gap struct {
	Pattern *regexp.Regexp
	Text    string // for each of the pattern's groups, with "|" between them
}

// fillGaps overwrites the gaps, keeping every offset.
func fillGaps(source string, gaps []Gap) string {
	repaired := []byte(source)
	for _, g := range gaps {
		for _, match := range g.Pattern.FindAllStringSubmatchIndex(source, -1) {
			for i, text := range strings.Split(g.Text, "|") {
				overwrite(repaired[match[2*i+2]:match[2*i+3]], text)
			}
		}
	}
	return string(repaired)
}

// overwrite puts text at the start of code and blanks the rest. It keeps the number of lines.
func overwrite(code []byte, text string) {
	displaced := bytes.Count(code[:min(len(text), len(code))], []byte("\n"))
	for i := copy(code, text); i < len(code); i++ {
		switch {
		case code[i] == '\n':
		case displaced > 0:
			code[i], displaced = '\n', displaced-1
		default:
			code[i] = ' '
		}
	}
}
