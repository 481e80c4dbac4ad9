package text

import (
	"strings"

	"golang.org/x/text/unicode/norm"
)

var colourCode = Pattern(`\x1b\[[\d;]*m`)

// Pasted undoes what copying from a terminal, a web page or a Mac does to a text. The ids of stored findings depend on it.
func Pasted(s string) string {
	return norm.NFC.String(strings.ReplaceAll(colourCode().ReplaceAllString(s, ""), "\u00a0", " "))
}
