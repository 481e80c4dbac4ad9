package scala

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strings"
	"sync"

	scalagrammar "github.com/smacker/go-tree-sitter/scala"

	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/code/lang/javalike"
	"github.com/dossier/dossier/internal/code/parse"
)

var grammar = parse.Grammar{Load: scalagrammar.GetLanguage, Gaps: gaps}

var gaps = sync.OnceValue(func() []parse.Gap {
	return []parse.Gap{
		{Pattern: regexp.MustCompile(`(,)(?:[ \t]*//.*)?\s*\n\s*[)\]}]`), Text: ""},
		{Pattern: regexp.MustCompile(`\{ *(?:implicit )?\w+(: [\w.\[\], ]+) =>`), Text: ""},
		{Pattern: regexp.MustCompile(`\{ *\w+ =>( )\}`), Text: "0"},
		{Pattern: regexp.MustCompile(`\bextends [\w.\[\], ]+\([^()\n]*(\)\((?:using )?)[^()\n]+\) with\b`), Text: ","},
		{Pattern: regexp.MustCompile(`\bcase (?:.*[(, ])?(\(\))[ ,)].*=>`), Text: "_"},
		{Pattern: regexp.MustCompile(`\b((?:private|protected)(?:\[\w+\])?) enum `), Text: ""},
		{Pattern: regexp.MustCompile(`(?m)^\s*(inline|open|extension|end)(?:[(.]| [-+=<>!*/])`), Text: "_0"}, // soft keywords as names
		{Pattern: regexp.MustCompile(`\[\w+ ?: [\w.]+( as \w+)[,\]]`), Text: ""},
	}
})

type walker struct {
	javalike.Walker
	holes *holes // of the argument around this place; nil outside any
}

func walkFile(ctx context.Context, b *parse.Builder) error {
	w := walker{Walker: javalike.NewWalker(b)}
	starts := []string{
		"def ", "class ", "object ", "trait ", "enum ", "case class ", "case object ", "val ", "given ", "extension ",
		"private", "abstract ", "sealed ", "final ", "implicit ", "inline ",
	}
	err := grammar.WalkFile(ctx, b, starts, func(n parse.Node) { w.value(n) })
	joinCompanions(b.Facts.Definitions)
	return err
}

// joinCompanions makes a class and the object of its name two parts of one type.
func joinCompanions(defs []facts.Definition) {
	type place struct {
		parent int
		name   string
	}
	seen := map[place]*facts.Definition{}
	for i := range defs {
		if d := &defs[i]; d.Kind.IsType() && d.Kind != facts.Type {
			if other := seen[place{d.Parent, d.Name}]; other != nil && other.Is(facts.Singleton) != d.Is(facts.Singleton) {
				d.Flags, other.Flags = d.Flags|facts.Reopened, other.Flags|facts.Reopened
			}
			seen[place{d.Parent, d.Name}] = d
		}
	}
}

// declaration walks one, or else the parts of n.
func (w *walker) declaration(n parse.Node) {
	switch n.Kind() {
	case "package_clause", "package_object":
		w.namespace(n)
	case "import_declaration", "export_declaration":
		w.imports(n)
	case "class_definition", "object_definition", "full_enum_case":
		w.class(n, facts.Class)
	case "trait_definition":
		w.class(n, facts.Interface)
	case "enum_definition":
		w.class(n, facts.Enum)
	case "simple_enum_case":
		w.DefineEnumConstant(n, n.Field("name"), n.None(), func() { w.initializeBases(n, w.bases(n)) })
	case "type_definition":
		w.alias(n)
	case "function_definition", "function_declaration":
		w.function(n)
	case "val_definition", "var_definition", "val_declaration", "var_declaration":
		w.variables(n)
	case "given_definition":
		w.given(n)
	case "extension_definition":
		w.extension(n)
	case "annotation":
		w.typeOf(n.Field("name"))
	case "self_type":
		if w.Declare(n.Child(0).Text(), w.Self); n.Has(":") && w.Container >= 0 {
			w.Definition(w.Container).Bases = append(w.Definition(w.Container).Bases, w.parts(n.LastChild())...)
		}
	default:
		n.Walk(w.value)
	}
}

func (w *walker) outline(kind facts.Kind, n, name, body parse.Node) facts.Definition {
	d := w.Outline(kind, n, name, body)
	// A "private" outside the modifiers is the constructor's.
	d.Name, d.Exported = nameOf(name), !javalike.HasModifier(n.Find("modifiers"), "private")
	for annotation := range n.OfKind("annotation") {
		w.value(annotation)
	}
	return d
}

func nameOf(n parse.Node) string { return strings.Trim(n.Text(), "`") }

func (w *walker) class(n parse.Node, kind facts.Kind) {
	name, body := n.Field("name"), n.Field("body")
	d := w.outline(kind, n, name, body)
	d.FlagIf(n.Is("object_definition"), facts.Singleton)
	d.FlagIf(javalike.HasModifier(n, "implicit") && !d.Is(facts.Singleton), facts.Convertible)
	enum := w.OwnType()
	w.DefineType(d, func(d *facts.Definition) {
		if d.TypeParams, d.Bases = w.typeParams(n), w.bases(n); n.Is("full_enum_case") && d.Bases == nil {
			d.Bases = []facts.ExprID{enum}
		}
	}, func() {
		w.primaryConstructor(n, name)
		w.initializeBases(n, w.Definition(w.Container).Bases)
		body.Walk(w.value)
	})
}

func (w *walker) bases(n parse.Node) (bases []facts.ExprID) {
	for base := range n.Find("extends_clause").InRole("type") {
		bases = append(bases, w.parts(base)...)
	}
	n.Find("derives_clause").Walk(w.typeOf)
	return bases
}

// initializeBases walks the call of the superclass's constructor, and the arguments of traits.
func (w *walker) initializeBases(n parse.Node, bases []facts.ExprID) {
	clause := n.Find("extends_clause")
	for list := range clause.OfKind("arguments") {
		if list == clause.Child(1) && len(bases) > 0 && !list.Has("using") {
			w.Delegate(bases[0], clause.Child(0).Line(), w.arguments(list, 0))
		} else {
			w.arguments(list, 0)(w.Subscript())
		}
	}
}

// primaryConstructor defines one with the fields that it declares. The whole class sees its other parameters.
func (w *walker) primaryConstructor(class, name parse.Node) {
	first := class.Find("class_parameters")
	for list := range class.OfKind("class_parameters") {
		var params []facts.Param
		if list == first && !isImplicit(list) {
			params = w.DefineHeaderConstructor(name, list, func() []facts.Param { return w.parameters(list) })
		} else {
			w.InBlock(func() { params = w.parameters(list) })
		}
		for i, n := range slices.Collect(list.OfKind("class_parameter")) {
			if n.Has("val") || n.Has("var") || list == first && (class.Has("case") || class.Is("full_enum_case")) {
				field := w.outline(facts.Field, n, n.Field("name"), n.Find("="))
				field.Type = w.held(params[i])
				w.Define(field)
			} else {
				w.Declare(params[i].Name, w.held(params[i]))
			}
		}
		if d := w.Definition(w.Container); list == first && d.Is(facts.Convertible) && len(params) == 1 {
			d.Type = params[0].Type // what an implicit class wraps
		}
	}
}

func isImplicit(list parse.Node) bool { return list.Has("implicit") || list.Has("using") }

// parameters declares those of one list.
func (w *walker) parameters(list parse.Node) (params []facts.Param) {
	for n := range list.Children() {
		if !n.Is("parameter", "class_parameter") {
			w.typeOf(n)
			continue
		}
		written, initial := n.Field("type"), n.Field("default_value")
		p := facts.Param{Name: nameOf(n.Field("name")), Type: w.typeOf(written), Optional: initial.Exists(), Variadic: written.Is("repeated_parameter_type")}
		w.valueAs(initial, p.Type)
		w.Declare(p.Name, w.held(p))
		params = append(params, p)
	}
	return params
}

// held is the value of a parameter inside its function.
func (w *walker) held(p facts.Param) facts.ExprID {
	if p.Variadic {
		return w.Builtin("Seq", p.Type)
	}
	return p.Type
}

func (w *walker) alias(n parse.Node) {
	d := w.outline(facts.Type, n, n.Field("name"), n.None())
	d.FlagIf(!strings.Contains(w.Source[n.From():n.Field("name").Or(n).From()], "opaque"), facts.Alias)
	w.DefineType(d, func(d *facts.Definition) {
		d.TypeParams, d.Type = w.typeParams(n), cmp.Or(w.typeOf(n.Field("type")), w.typeOf(n.Find("upper_bound").Child(0)))
	}, func() {})
}

// function gives a method the parameters of its first list. With more lists, its result is a function of the next.
func (w *walker) function(n parse.Node) {
	kind, name, body := facts.Function, n.Field("name"), n.Field("body")
	if name.Text() == "this" && w.InType() {
		kind = facts.Constructor
	} else if w.InType() {
		kind = facts.Method
	}
	d := w.outline(kind, n, name, body)
	if kind == facts.Constructor {
		d.Name = w.Definition(w.Container).Name
	}
	d.FlagIf(!body.Exists(), facts.Declaration)
	w.DefineCallable(d, func(d *facts.Definition) {
		d.TypeParams = w.typeParams(n)
		var lists [][]facts.Param
		for list := range n.OfKind("parameters") {
			if params := w.parameters(list); !isImplicit(list) {
				lists = append(lists, params)
			}
		}
		w.Function.Declared = w.typeOf(n.Field("return_type"))
		d.Type = cmp.Or(w.Function.Declared, w.valueAs(body, w.Function.Declared))
		for i, params := range slices.Backward(lists) {
			if d.Params = params; i > 0 {
				d.Type = w.FuncType(params, d.Type)
			}
		}
		d.FlagIf(len(lists) == 0, facts.Property)
	})
}

func (w *walker) variables(n parse.Node) {
	declared, pattern := w.typeOf(n.Field("type")), n.Field("pattern")
	initial := sync.OnceValue(func() (value facts.ExprID) {
		w.InFunction(-1, func() { value = cmp.Or(declared, w.valueAs(n.Field("value"), declared)) })
		return value
	})
	names := slices.Collect(n.InRole("name"))
	if pattern.Is("identifier") {
		names = []parse.Node{pattern}
	} else if pattern.Is("identifiers") {
		names = pattern.List()
	} else if pattern.Exists() {
		w.pattern(pattern, initial(), func(name parse.Node, value facts.ExprID) { w.variable(n, name, func() facts.ExprID { return value }) })
	}
	for _, name := range names {
		w.variable(n, name, initial)
	}
}

func (w *walker) variable(n, name parse.Node, value func() facts.ExprID) {
	if w.InLocalScope() {
		w.Declare(nameOf(name), value())
		return
	}
	kind := facts.Variable
	if w.InType() {
		kind = facts.Field
	}
	w.DefineValue(w.outline(kind, n, name, n.Find("=").Or(n.Find("with"))), value)
}

func (w *walker) given(n parse.Node) {
	value := func() (t facts.ExprID) {
		w.InFunction(-1, func() {
			w.typeParams(n)
			for list := range n.OfKind("parameters") {
				w.parameters(list)
			}
			t = w.typeOf(n.Field("return_type"))
			if body := n.Field("body"); body.Is("with_template_body", "template_body") {
				w.AnonymousClass(n, body, []facts.ExprID{t}, func() { body.Walk(w.value) })
			} else {
				w.valueAs(body, t)
			}
		})
		return t
	}
	if name := n.Field("name"); name.Exists() {
		w.variable(n, name, value)
	} else {
		value()
	}
}

func (w *walker) extension(n parse.Node) {
	w.InBlock(func() {
		w.typeParams(n)
		d := n.Outline(facts.Module, n.None(), n.Field("body"))
		for list := range n.OfKind("parameters") {
			if params := w.parameters(list); !isImplicit(list) && len(params) > 0 {
				d.Receiver = params[0].Type
			}
		}
		d.Receiver = cmp.Or(d.Receiver, w.Builtin("Object"))
		d.Name = cmp.Or(w.Expr(d.Receiver).Name, w.NameOf(w.Expr(d.Receiver).A), "extension")
		w.DefineExtension(d, func() {
			for member := range n.InRole("body") {
				w.value(member)
			}
		})
	})
}
