package lang

import (
	"bytes"
	"regexp"
	"strings"
	"sync"
)

// typescriptGaps matches valid TypeScript that the grammar, which dates from
// 2024, does not know. Each pattern's group is overwritten, starting with its text.
var typescriptGaps = sync.OnceValue(func() []gap {
	return []gap{
		// Without a semicolon, a generic call signature reads as type arguments of the line before.
		{regexp.MustCompile(`[\w>\])}'"][ \t]*(?://.*)?\n(?:\s*(?://.*|/?\*.*)\n)*\s*([ \t])<(?:\n|const |\w+(?: extends |,| =|>\())`), ";"},
		{regexp.MustCompile(`\bexport (type) \*`), ""},
		{regexp.MustCompile(`(?m)(?:[<,]|^)\s*((?:in out|in|out) )[A-Z]\w*(?: extends |,| =|>)`), ""},
		{regexp.MustCompile(`<typeof (import\([^()\n]*\))`), "$"},
		{regexp.MustCompile(`(import\([^()\n]*\)\.)[A-Z]\w*[\[<]`), ""},
		{regexp.MustCompile(`(?m)^\s*((?:await )?using) \w+ =`), "const"},
	}
})

// gap is a piece of syntax that a grammar lacks, and what can stand for it.
type gap struct {
	pattern *regexp.Regexp
	text    string // for each of the pattern's groups, with "|" between them
}

// mend overwrites the gaps, keeping every offset.
func mend(source string, gaps []gap) string {
	mended := []byte(source)
	for _, g := range gaps {
		for _, match := range g.pattern.FindAllStringSubmatchIndex(source, -1) {
			for i, text := range strings.Split(g.text, "|") {
				overwrite(mended[match[2*i+2]:match[2*i+3]], text)
			}
		}
	}
	return string(mended)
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
