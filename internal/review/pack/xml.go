package pack

import (
	"fmt"
	"strings"

	"github.com/dossier/dossier/internal/base/text"
)

// xml uses entities, not CDATA: inside CDATA a closing tag still looks like one to a model.
type xml struct{}

func (x xml) document(title, notice, body string) string {
	return "<dossier" + x.attribute("notice", notice) + x.attribute("about", title) + ">\n" + body + "</dossier>\n"
}

func (x xml) section(title, body string) string {
	return "<section" + x.attribute("title", title) + ">\n" + body + "</section>\n"
}

func (x xml) row(r row) string {
	return "<entry" + x.attribute("at", r.place) + ">" + x.escape(text.OneLine(r.text)) + "</entry>\n"
}

// escape leaves most ">" alone, which saves tokens and is valid XML.
func (xml) escape(s string) string {
	s = strings.ReplaceAll(s, "&", "&amp;")
	s = strings.ReplaceAll(s, "<", "&lt;")
	return strings.ReplaceAll(s, "]]>", "]]&gt;")
}

func (x xml) block(b block) string {
	first := b[0]
	tag := "<item" + x.attribute("kind", string(first.Kind))
	if first.Kind != Map {
		tag += x.attribute("path", first.Path)
		if start, end := b.span(); start > 0 && first.Kind != Diff {
			tag += fmt.Sprintf(` lines="%d-%d"`, start, end)
		}
		tag += x.attribute("symbol", strings.Join(b.symbols(), ", ")) + x.attribute("reason", first.Reason)
	}
	body := b.body(true)
	if body == "" {
		return tag + ` shown="no"/>` + "\n"
	}
	return tag + ">\n" + x.escape(body) + "</item>\n"
}

func (x xml) attribute(name, value string) string {
	if value == "" {
		return ""
	}
	return " " + name + `="` + strings.ReplaceAll(x.escape(text.OneLine(value)), `"`, "&quot;") + `"`
}
