package javascript

import (
	"regexp"
	"strings"

	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/code/parse"
)

func cutSvelte(e *parse.Embedded) {
	m := markup{Embedded: e, hasBraces: true}
	m.scripts(0)
	m.template(func() {
		for at := m.UntilAny(0, "<{"); at < len(e.Source); at = m.UntilAny(at, "<{") {
			switch {
			case m.Has(at, "<!--"):
				at = m.Past(at, "-->")
			case m.Has(at, "{"):
				at = m.svelteBraces(at)
			case m.startsTag(at):
				at = m.svelteElement(m.tag(at))
			default:
				at++
			}
		}
	})
}

func (m markup) svelteElement(t tag) (end int) {
	if name := m.text(t.name); name == "script" || name == "style" {
		return m.content(t).To
	}
	m.component(t)
	for _, a := range t.attributes {
		kind, name, _ := strings.Cut(m.text(a.name), ":")
		name, _, _ = strings.Cut(name, "|")
		switch hasValue := a.value.To > a.value.From; {
		case kind == "let" && m.Has(a.value.From, "{") && hasValue:
			m.declare(a.value.From+1, max(a.value.From+1, a.value.To-1))
			continue
		case kind == "let":
			m.declare(a.name.To-len(name), a.name.To)
		case text.IsListed(kind, " use transition in out animate "), !hasValue && text.IsListed(kind, " bind class style "):
			m.mention(a.name.From, name, "")
		}
		for at := a.value.From; at < a.value.To; at++ {
			if m.Has(at, "{") {
				at = m.svelteBraces(at)
			}
		}
	}
	return t.end
}

var (
	// svelteLoop matches "list as item, index (key)".
	svelteLoop    = regexp.MustCompile(`(?s)^(.*)\sas\s+(\{.*\}|\[.*\]|[\w$]+)\s*,?\s*([\w$]*)(.*)$`)
	svelteOutcome = regexp.MustCompile(`(?s)^(.*?)(?:\s(?:then|catch)\b(.*))?$`)
)

// svelteBraces writes the expression or the part of a block that starts at an offset, and returns that of its closing brace.
func (m markup) svelteBraces(at int) (end int) {
	at = m.SkipSpace(at + 1)
	end = m.closingBrace(at)
	from := min(m.UntilAny(at, " \t\n}("), end)
	switch word, rest := m.Source[at:from], m.Source[from:end]; {
	case word == "#each":
		if loop := svelteLoop.FindStringSubmatchIndex(rest); loop != nil {
			m.Wrap("for (const ", from+loop[4], from+loop[5], " of\n")
			m.Wrap("", from, from+loop[3], "\n) {\n")
			m.declare(from+loop[6], from+loop[7])
			m.expression(from+loop[8], end)
			break
		}
		fallthrough
	case word == "#if", word == "#key":
		m.Wrap("{[", from, end, "\n];\n")
	case word == "#await":
		parts := svelteOutcome.FindStringSubmatchIndex(rest)
		if m.Wrap("{[", from, from+parts[3], "\n];\n"); parts[4] >= 0 {
			m.declare(from+parts[4], end)
		}
	case word == "#snippet":
		m.Wrap("function", from, end, " {\n")
	case word == ":then", word == ":catch":
		m.Write("} {\n")
		m.declare(from, end)
	case word == ":else":
		m.Write("} {\n")
		m.expression(end-len(strings.TrimPrefix(strings.TrimLeft(rest, " \t\n"), "if")), end)
	case text.IsListed(word, " /if /each /key /await /snippet "):
		m.Write("}\n")
	case word == "@const":
		m.Wrap("const", from, end, "\n;\n")
	case strings.HasPrefix(word, "@"):
		m.expression(from, end)
	default:
		m.expression(at, end)
	}
	return end
}
