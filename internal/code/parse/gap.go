package parse

import (
	"bytes"
	"regexp"
	"strings"
)

// Gap is valid syntax that a grammar lacks, and what to put in its place. Every offset and line stays as it is.
type Gap struct {
	Pattern *regexp.Regexp
	Text    string // for each of the pattern's groups, with "|" between them
	// Mend takes the place of Text where that cannot say it. It rewrites the code of a match, or all of it without a pattern.
	Mend func(code []byte)
	// Sign is set where the grammar misreads the syntax without an error. Source that holds it is filled before the first parse.
	Sign string
}

// fillGaps overwrites either the gaps that have a sign, or the others.
func fillGaps(source string, gaps []Gap, signed bool) string {
	var repaired []byte
	for _, g := range gaps {
		if signed != (g.Sign != "") || !strings.Contains(source, g.Sign) {
			continue
		}
		if repaired == nil {
			repaired = []byte(source)
		}
		if g.Pattern == nil {
			g.Mend(repaired)
			continue
		}
		for _, match := range g.Pattern.FindAllStringSubmatchIndex(source, -1) {
			if g.Mend != nil {
				g.Mend(repaired[match[0]:match[1]])
				continue
			}
			for i, text := range strings.Split(g.Text, "|") {
				Overwrite(repaired[match[2*i+2]:match[2*i+3]], text)
			}
		}
	}
	if repaired == nil {
		return source
	}
	return string(repaired)
}

// Replacing is a [Gap.Mend] that puts one text for another of the same length.
func Replacing(old, replacement string) func([]byte) {
	return func(code []byte) { copy(code, bytes.ReplaceAll(code, []byte(old), []byte(replacement))) }
}

// Overwrite puts text at the start of code and blanks the rest. It keeps the number of lines.
func Overwrite(code []byte, text string) {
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
