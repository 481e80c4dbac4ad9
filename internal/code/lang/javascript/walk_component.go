package javascript

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/code/parse"
	"github.com/dossier/dossier/internal/code/resolve"
)

// component is what the walk knows of a file that is one.
type component struct {
	format  string
	script  string         // the code before the template, once the walk is in that
	options []facts.ExprID // the objects whose members a Vue template sees, if the script exports options
	names   map[string]bool
}

var hasJSXScript = regexp.MustCompile(`<script\b[^>]*\blang=["']?[jt]sx`)

// walkComponent walks the scripts and the template of a file that stands for a component of its name.
func walkComponent(format string) func(context.Context, *parse.Builder) error {
	return func(ctx context.Context, b *parse.Builder) error {
		g := &typescriptGrammar
		if hasJSXScript.MatchString(b.Written) {
			g = &tsxGrammar
		}
		w := newWalker(b, g)
		w.component = &component{format: format}
		// The definition that tags refer to. It is given the lines that say how it is used: those of its props and events.
		w.Define(facts.Definition{Name: b.Unit, Kind: facts.Class, Exported: true, Flags: facts.Component | facts.Open})
		w.Export(resolve.DefaultExport, w.Def(0))
		return w.walk(ctx, g, w.topLevel)
	}
}

// declaresProps matches a statement that says how a component is used.
var declaresProps = regexp.MustCompile(`^(?:export let |(?:export )?(?:interface|type) (?:\$\$)?(?:Props|Emits)\b)|` +
	`(?:^|[=(]\s*)(?:define(?:Props|Emits|Model|Slots)\s*[(<]|\$props\(|Astro\.props(?:;|$| as ))`)

func (w *walker) topLevel(n parse.Node) {
	switch label := n.Field("label").Text(); {
	case label == templateLabel:
		w.template(n)
		return
	case label == "$": // Svelte declares what such a statement assigns
		target := unwrap(n.Field("body").Child(0)).Field("left")
		for name := range text.Identifiers(target.Text()) {
			if target.Is("identifier", "object_pattern", "array_pattern") && !w.declares(name) {
				w.Bind(name, 0)
			}
		}
	case n.Kind() == "export_statement" && n.Field("value").Exists():
		w.exportOptions(n)
		return
	case !n.Is("function_declaration", "class_declaration") && declaresProps.MatchString(n.Text()):
		w.addProps(n)
	}
	w.statement(n)
}

func (w *walker) addProps(n parse.Node) {
	d := w.Definition(0)
	if d.Line == 0 {
		d.Line, d.Span.Start, d.Signature = n.Line(), n.Line(), facts.Extent{From: n.From(), To: n.To()}
	}
	d.Span.End = n.EndLine()
}

// exportOptions walks Vue's "export default { props, methods }", which may be inside a call.
func (w *walker) exportOptions(n parse.Node) {
	object := unwrap(n.Field("value"))
	if object.Kind() == "call_expression" {
		object = object.Field("arguments").Child(0)
	}
	for item := range object.OfKind("pair") {
		if key := item.Field("key").Text(); key == "props" || key == "emits" {
			w.addProps(item)
		}
	}
	w.statement(n)
	value := w.Facts.Exports[len(w.Facts.Exports)-1].Value
	if e := w.Expr(value); e.Op == facts.OpCall && len(e.List) > 0 {
		value = e.List[0]
	}
	if w.Expr(value).Op != facts.OpRecord {
		w.component.options = []facts.ExprID{value}
		return
	}
	for _, entry := range w.Expr(value).List {
		switch e := *w.Expr(entry); e.Name {
		case "methods", "computed", "filters":
			w.component.options = append(w.component.options, e.A)
		case "setup", "data":
			w.component.options = append(w.component.options, w.Derive(facts.OpCall, e.A))
		case "mixins", "extends":
			w.component.options = append(w.component.options, w.Member(w.Derive(facts.OpEach, e.A), "methods"), 0)
		}
	}
}

// declares reports whether the scripts have defined or imported a name so far.
func (w *walker) declares(name string) bool {
	if w.component.names != nil {
		return w.component.names[name]
	}
	return slices.ContainsFunc(w.Facts.Bindings, func(b facts.Binding) bool { return b.Name == name }) ||
		slices.ContainsFunc(w.Facts.Definitions, func(d facts.Definition) bool { return d.Name == name && isFileLevel(&d) })
}

func isFileLevel(d *facts.Definition) bool {
	return d.Parent < 0 && d.Kind != facts.Method && !d.Is(facts.Component)
}

func (w *walker) template(n parse.Node) {
	c := w.component
	c.script, c.names = w.Source[:n.From()], map[string]bool{}
	for _, b := range w.Facts.Bindings {
		c.names[b.Name] = true
	}
	for i := range w.Facts.Definitions {
		if d := w.Definition(i); isFileLevel(d) {
			c.names[d.Name] = true
		}
	}
	w.statement(n.Field("body"))
}

// importsProps matches where Vue's props are given by the name of a type or an object, which another file may hold.
var importsProps = regexp.MustCompile(`defineProps\s*[(<]\s*[A-Za-z]`)

// componentName walks an identifier, which in a component may mean more than in a script.
func (w *walker) componentName(n parse.Node) facts.ExprID {
	c, name := w.component, n.Text()
	if store, ok := strings.CutPrefix(name, "$"); ok && c.format == "svelte" && w.declares(store) {
		w.Use(store, n.Line())
		return 0
	}
	switch isTag := n.Next().Kind() == "template_string"; {
	case c.format != "vue" || c.names == nil || w.IsLocal(name) || text.IsListed(name, globals) && !isTag:
	case c.names[name] && (isTag || c.options == nil):
	case isTag: // it may be registered for the whole application
		return w.MayUse(name, n.Line())
	case c.options != nil && !strings.Contains(w.Written, "<script setup"):
		return w.Selects(w.Union(c.options...), name, n.Line())
	case !c.names[name] && (text.HasIdentifier(c.script, name) || importsProps.MatchString(c.script)): // it may be a prop
		return w.Selects(w.Builtin("props"), name, n.Line())
	}
	return w.Use(name, n.Line())
}

// lazyModule is the module of lazy(() => import("m")) and its like, or "".
func lazyModule(n parse.Node) string {
	if !text.IsListed(resolve.LastPart(n.Field("function").Text()), " defineAsyncComponent dynamic lazy loadable ") {
		return ""
	}
	return requiredModule(n.Field("arguments").Child(0).Field("body"))
}

// wrappedComponent is the Card of memo(Card), connect(state)(withRouter(Card)) and their like, or "".
func wrappedComponent(n parse.Node) string {
	inner := unwrap(n)
	for inner.Kind() == "call_expression" {
		wrapper := resolve.LastPart(inner.Field("function").Field("function").Or(inner.Field("function")).Text())
		if !strings.HasPrefix(wrapper, "with") && !text.IsListed(wrapper, " connect forwardRef memo observer ") {
			return ""
		}
		inner = inner.Field("arguments").Child(0)
	}
	if inner == unwrap(n) || inner.Kind() != "identifier" || !parse.StartsUpper(inner.Text()) {
		return ""
	}
	return inner.Text()
}
