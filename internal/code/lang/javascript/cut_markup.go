package javascript

import (
	"strings"

	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/code/parse"
)

// templateLabel is that of the block which a component's markup becomes, after its scripts.
// In it, a component's tag is written as Name“.
const templateLabel = "$template"

// markup reads the tags and braces that the formats of components share.
type markup struct {
	*parse.Embedded
	hasBraces bool // an attribute may hold {code}
	hasJSX    bool // such code may hold tags
}

type tag struct {
	name              facts.Extent
	attributes        []attribute
	closing, complete bool // complete: no closing tag follows
	end               int
}

// attribute has no name if it is just {code}. Its value is without quotes, and with any braces.
type attribute struct{ name, value facts.Extent }

func (m markup) text(part facts.Extent) string { return m.Source[part.From:part.To] }

func (m markup) startsTag(at int) bool {
	if !m.Has(at, "<") {
		return false
	}
	rest := strings.TrimPrefix(m.Source[at+1:], "/")
	return rest != "" && (rest[0] == '>' || parse.IsIdentifier(rest[:1]))
}

const voidElements = " area base br col embed hr img input link meta source track wbr "

// tag reads the one that starts at an offset.
func (m markup) tag(at int) (t tag) {
	if t.closing = m.Has(at, "</"); t.closing {
		at++
	}
	t.name = facts.Extent{From: at + 1, To: m.UntilAny(at+1, " \t\n/>")}
	for at = m.SkipSpace(t.name.To); at < len(m.Source) && !m.Has(at, ">", "/>"); at = m.SkipSpace(at) {
		var a attribute
		if m.hasBraces && m.Has(at, "{") {
			a.value, at = m.attributeValue(at)
		} else {
			a.name = facts.Extent{From: at, To: m.UntilAny(at+1, " \t\n=/>")}
			if at = m.SkipSpace(a.name.To); m.Has(at, "=") {
				a.value, at = m.attributeValue(m.SkipSpace(at + 1))
			}
		}
		t.attributes = append(t.attributes, a)
	}
	t.complete, t.end = m.Has(at, "/>") || text.IsListed(m.text(t.name), voidElements), m.Past(at, ">")
	return t
}

func (m markup) attributeValue(at int) (value facts.Extent, end int) {
	switch {
	case m.hasBraces && m.Has(at, "{"):
		end = min(m.closingBrace(at+1)+1, len(m.Source))
	case m.Has(at, `"`, "'", "`"):
		quote := m.Source[at : at+1]
		end = m.UntilAny(at+1, quote+"{")
		for m.Has(end, "{") {
			if m.hasBraces && !m.hasJSX {
				end = m.closingBrace(end + 1)
			}
			end = m.UntilAny(min(end+1, len(m.Source)), quote+"{")
		}
		return facts.Extent{From: at + 1, To: end}, min(end+1, len(m.Source))
	default:
		end = m.UntilAny(at, " \t\n>")
	}
	return facts.Extent{From: at, To: end}, end
}

// valueOf is the text of a tag's attribute, if it has it.
func (m markup) valueOf(t tag, name string) (string, bool) {
	for _, a := range t.attributes {
		if m.text(a.name) == name {
			return m.text(a.value), true
		}
	}
	return "", false
}

// content is all that lies between a tag and the next that closes its kind.
func (m markup) content(t tag) facts.Extent {
	if t.complete || t.closing {
		return facts.Extent{From: t.end, To: t.end}
	}
	return facts.Extent{From: t.end, To: m.Until(t.end, "</"+m.text(t.name))}
}

// skipToken steps over a string or a comment of code, or else one byte.
func (m markup) skipToken(at int) int {
	previous := m.Source[max(at-1, 0)]
	switch c := m.Source[at]; {
	case c == '\\':
		return min(at+2, len(m.Source))
	case m.Has(at, "/*"):
		return m.Past(at+2, "*/")
	case m.Has(at, "//") && previous != ':':
		return m.Until(at, "\n")
	case c == '`', (c == '"' || c == '\'') && !text.IsWordByte(previous):
		return m.PastString(at)
	}
	return at + 1
}

// closingBrace finds the end of the code that starts at an offset.
func (m markup) closingBrace(at int) int {
	for depth := 0; at < len(m.Source); at = m.skipToken(at) {
		if m.Source[at] == '{' {
			depth++
		} else if m.Source[at] == '}' {
			if depth--; depth < 0 {
				break
			}
		}
	}
	return at
}

// expression writes one as a statement. In a list, it may also be spread, or empty.
func (m markup) expression(from, to int) { m.Wrap("[", from, to, "\n];\n") }

// declare writes a pattern's names as variables of which nothing is known.
func (m markup) declare(from, to int) { m.Wrap("const [", from, to, "\n] = void 0;\n") }

// mention writes a name that the markup spells in its own way.
func (m markup) mention(at int, name, suffix string) {
	for part := range strings.SplitSeq(name, ".") {
		if !parse.IsIdentifier(part) {
			return
		}
	}
	m.Replace(at, at, name+suffix+";\n")
}

// component writes a tag as a call, if its name is that of a value.
func (m markup) component(t tag) {
	if name := m.text(t.name); !t.closing && (parse.StartsUpper(name) || strings.Contains(name, ".")) {
		m.mention(t.name.From, name, "``")
	}
}

// scripts writes the blocks of code that come after an offset.
func (m markup) scripts(at int) {
	for at = m.Until(at, "<"); at < len(m.Source); at = m.Until(at, "<") {
		switch {
		case m.Has(at, "<!--"):
			at = m.Past(at, "-->")
		case m.Has(at, "<script>", "<script ", "<script\n", "<script\t"):
			t := markup{Embedded: m.Embedded}.tag(at)
			script := m.content(t)
			if kind, _ := m.valueOf(t, "type"); kind == "" || kind == "module" || strings.HasSuffix(kind, "script") {
				m.Wrap("", script.From, script.To, "\n;\n")
			}
			at = script.To
		default:
			at++
		}
	}
}

// template writes the block of a component's markup.
func (m markup) template(write func()) {
	m.Write(templateLabel + ": {\n")
	write()
	m.Write("}\n")
}
