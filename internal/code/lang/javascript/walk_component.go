package javascript

import (
	"context"
	"strings"

	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/code/parse"
)

// walkComponent reads the script blocks of a component as TypeScript. The rest
// becomes blanks, which keeps offsets and lines.
func walkComponent(ctx context.Context, b *parse.Builder) error {
	code := []byte(b.Source)
	for i, c := range code {
		if c != '\n' {
			code[i] = ' '
		}
	}
	g := &typescriptGrammar
	at, line := 0, 1
	for {
		tag, script, ok := nextScript(b.Source, at)
		if !ok {
			break
		}
		if strings.Contains(tag, "tsx") || strings.Contains(tag, "jsx") {
			g = &tsxGrammar
		}
		copy(code[script.From:], b.Source[script.From:script.To])
		line += strings.Count(b.Source[at:script.From], "\n")
		end := line + strings.Count(b.Source[script.From:script.To], "\n")
		b.Facts.Scripts = append(b.Facts.Scripts, facts.Span{Start: line, End: end})
		at, line = script.To, end
	}
	if b.Facts.Scripts == nil {
		b.Facts.Scripts = []facts.Span{{}} // still a component
	}
	b.Source = string(code)
	return walkFile(ctx, b, g)
}

// nextScript finds the opening tag and the content of the first script block from an offset on.
func nextScript(source string, at int) (tag string, script facts.Extent, ok bool) {
	for {
		start := strings.IndexByte(source[at:], '<')
		if start < 0 {
			return "", facts.Extent{}, false
		}
		at += start
		rest := source[at:]
		if strings.HasPrefix(rest, "<!--") {
			comment, _, _ := strings.Cut(rest, "-->")
			at += len(comment)
		} else if text.HasAnyPrefix(rest, "<script>", "<script ", "<script\n", "<script\t") {
			tag = rest[:tagLength(rest)]
			if at += len(tag); !strings.HasSuffix(tag, "/>") {
				content, _, _ := strings.Cut(source[at:], "</script")
				return tag, facts.Extent{From: at, To: at + len(content)}, true
			}
		} else {
			at++
		}
	}
}

// tagLength finds the end of a tag, whose quoted attributes may hold ">".
func tagLength(s string) int {
	var quote byte
	for i := range len(s) {
		switch c := s[i]; {
		case quote == 0 && c == '>':
			return i + 1
		case quote == 0 && (c == '"' || c == '\''):
			quote = c
		case c == quote:
			quote = 0
		}
	}
	return len(s)
}
