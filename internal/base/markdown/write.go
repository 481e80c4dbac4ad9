package markdown

import (
	"strings"

	"github.com/dossier/dossier/internal/base/text"
)

// Fence is a run of at least that many backticks which s cannot close.
func Fence(s string, least int) string {
	longest, run := 0, 0
	for i := range len(s) {
		if run++; s[i] != '`' {
			run = 0
		}
		longest = max(longest, run)
	}
	return strings.Repeat("`", max(least, longest+1))
}

// AsCode puts s on one line, in a code span that it cannot close.
func AsCode(s string) string {
	s = text.OneLine(s)
	ticks := Fence(s, 1)
	if len(ticks) > 1 {
		s = " " + s + " "
	}
	return ticks + s + ticks
}
