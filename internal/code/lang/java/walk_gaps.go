package java

import (
	"bytes"
	"regexp"
	"sync"

	"github.com/dossier/dossier/internal/code/parse"
)

var gaps = sync.OnceValue(func() []parse.Gap {
	return []parse.Gap{
		// The name of a record in a pattern becomes one word.
		{Pattern: regexp.MustCompile(`case [\w.]+(?:<[\w.<>?, ]*>)?\([\w.<>?()\[\],\s]*`), Mend: joinRecordNames, Sign: "case "},
		{Pattern: regexp.MustCompile(`instanceof [\w.]+(?:<[\w.<>?, ]*>)?\([\w.<>?(),\s]*`), Mend: joinRecordNames},
		{Pattern: regexp.MustCompile(`case (?:[\w.]+ _,\s*)+[\w.]+ _`), Mend: parse.Replacing(" _", "  ")},
		{Pattern: regexp.MustCompile(`case (final) `), Text: ""},
		{Pattern: regexp.MustCompile(`(?m)^(import module [\w.]+;)`), Text: ""},
		{Pattern: regexp.MustCompile(`(?m)(?:^|[;{}])[ \t]*(s)uper\(`), Text: "$"}, // a constructor may do other things first
		{Pattern: regexp.MustCompile(`(?m)(?:^|[;{}])[ \t]*(t)his\(`), Text: "$"},
	}
})

// The calls of other constructors, as their gaps spell them.
const (
	superCall = "$uper"
	thisCall  = "$his"
)

var recordName = regexp.MustCompile(`[\w.]+\(`)

// joinRecordNames puts $ for the dots of the names before parentheses, up to the end of the pattern.
func joinRecordNames(code []byte) {
	open := bytes.IndexByte(code, '(')
	code = code[:open+parse.GroupLength(string(code[open:]), "//")]
	for _, name := range recordName.FindAllIndex(code, -1) {
		parse.Replacing(".", "$")(code[name[0]:name[1]])
	}
}
