package javascript

import (
	"regexp"
	"strings"

	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/code/parse"
)

// vueTemplate knows the elements that are open, since each may declare variables for those inside it.
type vueTemplate struct {
	markup
	open   []openElement
	counts map[string]int
}

type openElement struct {
	name   string
	blocks int
}

func cutVue(e *parse.Embedded) {
	v := vueTemplate{markup: markup{Embedded: e}, counts: map[string]int{}}
	v.scripts(0)
	v.template(func() {
		for at := v.UntilAny(0, "<{"); at < len(e.Source); at = v.UntilAny(at, "<{") {
			at = v.next(at)
		}
		for len(v.open) > 0 {
			v.close()
		}
	})
}

// next reads what starts at an offset, and returns its end.
func (v *vueTemplate) next(at int) int {
	switch {
	case v.Has(at, "<!--"):
		return v.Past(at, "-->")
	case v.Has(at, "{{") && len(v.open) > 0:
		end := v.Until(at, "}}")
		v.code("[", at+2, end, "\n];\n")
		return end
	case !v.startsTag(at):
		return at + 1
	}
	t := v.tag(at)
	name := v.text(t.name)
	language, _ := v.valueOf(t, "lang")
	switch _, isVerbatim := v.valueOf(t, "v-pre"); {
	case t.closing:
		for closed := ""; closed != name && v.counts[name] > 0; {
			closed = v.close()
		}
	case isVerbatim, name == "script", name == "style", len(v.open) == 0 && (name != "template" || language != "" && language != "html"):
		return v.content(t).To
	default:
		if v.element(t); t.complete {
			v.close()
		}
	}
	return t.end
}

func (v *vueTemplate) close() string {
	last := v.open[len(v.open)-1]
	v.open = v.open[:len(v.open)-1]
	v.counts[last.name]--
	v.Write(strings.Repeat("}\n", last.blocks))
	return last.name
}

// vueLoop matches the start of "(item, index) in list".
var vueLoop = regexp.MustCompile(`(?s)^\s*\(?\s*(\{.*\}|\[.*\]|[\w$]+)\s*,?([\w$,\s]*?)\)?\s+(?:in|of)\s`)

func (v *vueTemplate) element(t tag) {
	opened := openElement{name: v.text(t.name)}
	for _, a := range t.attributes {
		if from := a.value.From; v.text(a.name) == "v-for" {
			if loop := vueLoop.FindStringSubmatchIndex(v.text(a.value)); loop != nil {
				v.Wrap("for (const ", from+loop[2], from+loop[3], " of\n")
				v.code("", from+loop[1], a.value.To, "\n) {\n")
				v.declare(from+loop[4], from+loop[5])
				opened.blocks++
			}
		}
	}
	if !text.IsListed(opened.name, nativeElements) && !text.IsListed(opened.name, voidElements) {
		v.mention(t.name.From, parse.Pascal(opened.name, "-"), "``")
	}
	var slots []attribute
	for _, a := range t.attributes {
		if name := v.text(a.name); text.HasAnyPrefix(name, "#", "v-slot", "slot-scope") {
			slots = append(slots, a)
		} else if name != "v-for" {
			v.directive(name, a)
		}
	}
	for _, slot := range slots {
		v.Write("{\n")
		v.declare(slot.value.From, slot.value.To)
		opened.blocks++
	}
	v.open = append(v.open, opened)
	v.counts[opened.name]++
}

func (v *vueTemplate) directive(name string, a attribute) {
	switch value := strings.TrimSpace(v.text(a.value)); {
	case value == "" && strings.HasPrefix(name, ":"): // short for :name="name"
		v.mention(a.name.From, camel(name[1:]), "")
	case value == "":
	case text.HasAnyPrefix(name, "@", "v-on:") && !text.HasAnyPrefix(value, "function", "{"):
		v.code("{", a.value.From, a.value.To, "\n}\n")
	case text.HasAnyPrefix(name, ":", "@", "v-"):
		v.code("[", a.value.From, a.value.To, "\n];\n")
	}
}

// entities keeps the length of what it replaces.
var entities = strings.NewReplacer("&amp;&amp;", "&&        ", "&lt;=", "<=   ", "&gt;=", ">=   ", "&lt;", "<   ", "&gt;", ">   ", "&quot;", `"     `)

func (v *vueTemplate) code(before string, from, to int, after string) {
	v.Write(before)
	v.Replace(from, to, entities.Replace(v.Source[from:to]))
	v.Write(after)
}

// camel turns price-tag into priceTag.
func camel(name string) string {
	first, rest, _ := strings.Cut(name, "-")
	return first + parse.Pascal(rest, "-")
}

const nativeElements = " a abbr address article aside audio b blockquote body button canvas caption circle cite clipPath code colgroup" +
	" component datalist dd defs del details dialog div dl dt ellipse em fieldset figcaption figure filter footer form g h1 h2 h3 h4 h5" +
	" h6 head header html i iframe image ins kbd label legend li line linearGradient main map mark marker mask menu meter nav noscript" +
	" object ol optgroup option output p path pattern picture polygon polyline pre progress q radialGradient rect s samp search section" +
	" select slot small span stop strong sub summary sup svg symbol table tbody td template text textarea tfoot th thead time title tr" +
	" tspan u ul use var video "
