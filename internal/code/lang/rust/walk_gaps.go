package rust

import (
	"regexp"
	"sync"

	"github.com/dossier/dossier/internal/code/parse"
)

var gaps = sync.OnceValue(func() []parse.Gap {
	return []parse.Gap{
		{Pattern: regexp.MustCompile(`\b(async) (?:move )?\|`), Text: ""},
		{Pattern: regexp.MustCompile(`\b(unsafe) extern (?:"[\w-]+" )?\{`), Text: ""},
		{Pattern: regexp.MustCompile(`\b(safe) (?:fn|static) `), Text: ""},
		{Pattern: regexp.MustCompile(`&(raw const|raw mut) `), Text: ""},
		{Pattern: regexp.MustCompile(`[{,|]\s*(\.\.)-?\w+ *(?:=>|\|)`), Text: ""},
		{Pattern: regexp.MustCompile(`[<,]\s*const \w+: \w+( = [\w:]+)\s*[,>]`), Text: ""},
		{Pattern: regexp.MustCompile(`\bimpl(?:<[^{\n]*>)? (const) \w`), Text: ""},
		{Pattern: regexp.MustCompile(`(?m)^[ \t]*(?:pub )?(const) trait `), Text: ""},
	}
})
