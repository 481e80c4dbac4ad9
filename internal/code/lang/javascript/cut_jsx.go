package javascript

import (
	"strings"

	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/code/parse"
)

// Astro and MDX have JSX's braces, in markup that no grammar for JSX would take.

func cutAstro(e *parse.Embedded) {
	m := markup{Embedded: e, hasBraces: true, hasJSX: true}
	from, to, end := m.frontMatter()
	m.Wrap("", from, to, "\n;\n")
	m.scripts(end)
	m.template(func() {
		for at := end; at < len(e.Source); {
			at, _ = m.jsxNode(m.UntilAny(at, "<{"), 0)
		}
	})
}

// frontMatter finds what lies between two lines of dashes at the start, and where the rest begins.
func (m markup) frontMatter() (from, to, end int) {
	if from = m.SkipSpace(0); !m.Has(from, "---") {
		return 0, 0, 0
	}
	return from + len("---"), m.Until(from, "\n---"), m.Past(from, "\n---")
}

func cutMDX(e *parse.Embedded) {
	m := markup{Embedded: e, hasBraces: true, hasJSX: true}
	_, _, at := m.frontMatter()
	for at < len(e.Source) {
		if at > 0 && e.Source[at-1] != '\n' {
			at = m.mdxInline(at)
		} else if fence := m.SkipSpace(at); m.Has(fence, "```", "~~~") {
			at = m.pastFenced(fence)
		} else if m.Has(at, "import ", "import{", "export ") {
			end := m.moduleEnd(at)
			m.jsxCode(at, end, 0)
			m.Write("\n;\n")
			at = end
		} else if fence > at {
			at = fence
		} else {
			at = m.mdxInline(at)
		}
	}
}

// moduleEnd finds the first empty line outside brackets.
func (m markup) moduleEnd(at int) int {
	for depth := 0; at < len(m.Source) && (depth > 0 || !m.Has(at, "\n\n")); at = m.skipToken(at) {
		depth += strings.Count("{[(", m.Source[at:at+1]) - strings.Count("}])", m.Source[at:at+1])
	}
	return at
}

func (m markup) mdxInline(at int) int {
	switch at = m.UntilAny(at, "<{`\\\n"); {
	case m.Has(at, "`"):
		return m.pastQuoted(at)
	case m.Has(at, `\`):
		return at + 2
	case m.Has(at, "{#", "<http"): // a heading's id, or a link
		return at + 1
	}
	end, _ := m.jsxNode(at, 0)
	return end
}

// marksAt is the run of one byte that starts at an offset.
func (m markup) marksAt(at int) string {
	return m.Source[at : len(m.Source)-len(strings.TrimLeft(m.Source[at:], m.Source[at:at+1]))]
}

// pastFenced steps over a block of sample code, which ends at a line that has just its opening marks.
func (m markup) pastFenced(at int) int {
	marks := m.marksAt(at)
	at = m.Past(at, "\n")
	for line := range strings.Lines(m.Source[at:]) {
		if at += len(line); strings.HasPrefix(strings.TrimSpace(line), marks) && strings.Trim(line, " \t\n`~") == "" {
			break
		}
	}
	return at
}

// pastQuoted steps over sample code within a line.
func (m markup) pastQuoted(at int) int {
	marks := m.marksAt(at)
	at += len(marks)
	if i := strings.Index(m.Source[at:m.Until(at, "\n")], marks); i >= 0 {
		return at + i + len(marks)
	}
	return at
}

// jsxNode writes the tag or the braces at an offset. It returns their end, and how many elements they open.
func (m markup) jsxNode(at, nesting int) (end, opens int) {
	switch {
	case m.Has(at, "<!--"):
		return m.Past(at, "-->"), 0
	case m.Has(at, "{"):
		m.Write("[")
		end = m.jsxCode(at+1, len(m.Source), nesting)
		m.Write("\n];\n")
		return min(end+1, len(m.Source)), 0
	case !m.startsTag(at):
		return min(at+1, len(m.Source)), 0
	}
	t := m.tag(at)
	m.component(t)
	for _, a := range t.attributes {
		if a.value.To > a.value.From && m.Has(a.value.From, "{") && !m.Has(a.value.From-1, `"`, "'", "`") {
			m.Write("[")
			m.jsxCode(a.value.From+1, a.value.To, nesting)
			m.Write("\n];\n")
		}
	}
	switch _, isRaw := m.valueOf(t, "is:raw"); {
	case t.closing:
		return t.end, -1
	case t.complete:
		return t.end, 0
	case isRaw || text.IsListed(m.text(t.name), " script style "):
		return m.content(t).To, 1
	}
	return t.end, 1
}

// jsxCode writes code up to an offset or its closing brace, and returns its end. The elements in it become functions.
func (m markup) jsxCode(at, to, nesting int) int {
	const maxNesting = 20
	from, previous := at, byte('(')
	for depth := 0; at < to && (depth > 0 || m.Source[at] != '}'); {
		c := m.Source[at]
		if c == '<' && nesting < maxNesting && m.startsTag(at) && (strings.IndexByte("({[,=>?:&|", previous) >= 0 || m.follows(at, "return")) {
			m.Wrap("", from, at, "(() => {\n")
			for open := 0; at < to && (open > 0 || m.Has(at, "<")); {
				end, opens := m.jsxNode(at, nesting+1)
				if at, open = m.SkipSpace(end), open+opens; open > 0 {
					at = m.UntilAny(at, "<{")
				}
			}
			m.Write("})\n")
			from, previous = at, ')'
			continue
		}
		depth += strings.Count("{", string(c)) - strings.Count("}", string(c))
		if c > ' ' && !m.Has(at, "//", "/*") {
			previous = c
		}
		at = m.skipToken(at)
	}
	m.Keep(from, at)
	return at
}

func (m markup) follows(at int, word string) bool {
	return strings.HasSuffix(strings.TrimRight(m.Source[:at], " "), word)
}
