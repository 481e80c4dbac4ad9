package lang

import (
	"context"
	"strings"
)

func init() {
	registerScript(&Language{Name: "vue", Fence: "vue", HasTemplate: true, walk: walkComponent}, ".vue")
	registerScript(&Language{Name: "svelte", Fence: "svelte", HasTemplate: true, walk: walkComponent}, ".svelte")
}

// walkComponent reads the script blocks of a component as TypeScript. The rest
// becomes blanks, which keeps offsets and lines.
func walkComponent(ctx context.Context, b *builder) error {
	code := []byte(b.source)
	for i, c := range code {
		if c != '\n' {
			code[i] = ' '
		}
	}
	g := &typescriptGrammar
	at, line := 0, 1
	for {
		tag, script, ok := nextScript(b.source, at)
		if !ok {
			break
		}
		if strings.Contains(tag, "tsx") || strings.Contains(tag, "jsx") {
			g = &tsxGrammar
		}
		copy(code[script.From:], b.source[script.From:script.To])
		line += strings.Count(b.source[at:script.From], "\n")
		end := line + strings.Count(b.source[script.From:script.To], "\n")
		b.facts.Scripts = append(b.facts.Scripts, Span{line, end})
		at, line = script.To, end
	}
	if b.facts.Scripts == nil {
		b.facts.Scripts = []Span{{}} // still a component
	}
	b.source = string(code)
	return walkScript(ctx, b, g)
}

// nextScript finds the opening tag and the content of the first script block from an offset on.
func nextScript(source string, at int) (tag string, script Extent, ok bool) {
	for {
		start := strings.IndexByte(source[at:], '<')
		if start < 0 {
			return "", Extent{}, false
		}
		at += start
		rest := source[at:]
		if strings.HasPrefix(rest, "<!--") {
			comment, _, _ := strings.Cut(rest, "-->")
			at += len(comment)
		} else if hasAnyPrefix(rest, []string{"<script>", "<script ", "<script\n", "<script\t"}) {
			tag = rest[:tagLength(rest)]
			if at += len(tag); !strings.HasSuffix(tag, "/>") {
				content, _, _ := strings.Cut(source[at:], "</script")
				return tag, Extent{at, at + len(content)}, true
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
