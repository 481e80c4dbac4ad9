package python

import (
	"regexp"
	"sync"

	"github.com/dossier/dossier/internal/code/parse"
)

var gaps = sync.OnceValue(func() []parse.Gap {
	return []parse.Gap{
		{Pattern: regexp.MustCompile(`(?:^|[^\w\\\x27"])[rR]?([tT])[rR]?["\x27]`), Text: "f"}, // a template string
		{Pattern: regexp.MustCompile(`(?m)^[ \t]*(lazy import) `), Text: "import"},
		{Pattern: regexp.MustCompile(`(?m)^[ \t]*(lazy from) `), Text: "from"},
		{Pattern: regexp.MustCompile(`except\*? +[\w.]+(?:, *[\w.]*[A-Z][\w.]*)+ *:`), Mend: parse.Replacing(",", "|"), Sign: "except"}, // not Python 2's name for the error
		{Pattern: regexp.MustCompile(`\b(?:class|def|type) \w+\[(?:[^\[\]]|\[(?:[^\[\]]|\[[^\[\]]*\])*\])*\]`), Mend: mendTypeDefaults},
	}
})

// mendTypeDefaults makes the default of a type parameter its bound, or a part of that.
func mendTypeDefaults(code []byte) {
	depth, bounded := 0, false
	for i, c := range code {
		switch {
		case c == '[' || c == '(':
			depth++
		case c == ']' || c == ')':
			depth--
		case c == '*':
			code[i] = ' '
		case depth != 1:
		case c == ',' || c == ':':
			bounded = c == ':'
		case c == '=' && bounded:
			code[i] = '|'
		case c == '=':
			code[i] = ':'
		}
	}
}
