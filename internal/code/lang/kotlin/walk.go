package kotlin

import (
	"bytes"
	"cmp"
	"context"
	"regexp"
	"strings"
	"sync"

	kotlingrammar "github.com/smacker/go-tree-sitter/kotlin"

	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/code/lang/javalike"
	"github.com/dossier/dossier/internal/code/parse"
)

var grammar = parse.Grammar{Load: kotlingrammar.GetLanguage, Gaps: gaps, Comment: "//"}

var gaps = sync.OnceValue(func() []parse.Gap {
	return []parse.Gap{
		{Pattern: regexp.MustCompile(`\b(fun) interface\b`), Text: ""},
		{Pattern: regexp.MustCompile(`\.\.(<)`), Text: ""},
		// Context parameters become those of a function before the declaration.
		{Pattern: regexp.MustCompile(`(?m)^[ \t]*(?:@?\w+ )*context\(\s*\w+ *:(?:[^()]|\([^()]*\))*\) ?`), Mend: mendContext, Sign: "context("},
		{Pattern: regexp.MustCompile(`(?m)^[ \t]*(context\([^:\n]*\))$`), Text: ""},
		{Pattern: regexp.MustCompile(`(?:: |= |<)(?:suspend )?(context\([^()\n]*\)) *[\w(]`), Text: ""},
		{Pattern: regexp.MustCompile(`@(all):`), Text: "get"},
		{Pattern: regexp.MustCompile(`\bval \w+ *:[^=\n]*\n[ \t]*(field) =`), Text: "get()"},
		{Pattern: regexp.MustCompile(`\bval \w+ *:[^=\n]*\n[ \t]*(field:[^=\n]*)=`), Text: "get()"},
		{Pattern: regexp.MustCompile(`(?:\bva[lr] |\bfor \()(\[)[^\]\n]*(\])`), Text: "(|)"},
		{Pattern: regexp.MustCompile(`(\$\$+)"`), Text: ""},
		{Pattern: regexp.MustCompile(`(,)\s*\n\s*(?:->|[>\]])`), Text: ""},
		{Pattern: regexp.MustCompile(`(?m)^[^=\n]*[)}](?:[?!]*\.\w+|\[[^\]\n]*\])* ([+-]=) `), Text: "+"},
		{Pattern: regexp.MustCompile(`(?m)^[ \t]*[\w.]+(?:<[\w.]+>)?\([^=\n]*\)(?:[?!]*\.\w+|\[[^\]\n]*\])+ (=) `), Text: "+"},
		{Pattern: regexp.MustCompile(`\b(actual) va[lr] `), Text: ""},
		{Pattern: regexp.MustCompile(`\bclass \w+(?:<.*>)?(\n(?:\s*(?://|/?\*|@).*\n)*[ \t]*(?:@?\w+ )*constructor\()`), Text: "("},
		{Pattern: regexp.MustCompile(`[^{,\s][ \t]*\n\s*([ \t])!?in .*->`), Text: ";"},
		{Pattern: regexp.MustCompile(`\bobject : [\w.]+( by \w+(?:\(\))?) \{`), Text: ""},
		// A guard becomes one more condition of its branch.
		{Pattern: regexp.MustCompile(`(?m)(?:^|[{;])[ \t]*(?:!?is [\w.]+(?:<.*?>)?\??|!?in [\w.]+|[A-Z][\w.]*|null)( if) `), Text: ",", Sign: "when"},
		{Pattern: regexp.MustCompile(`(?m)^[ \t]*!?is [\w.]+(?:<.*?>)?\??(\n[ \t]*if) .*->`), Text: ",", Sign: "when"},
		{Pattern: regexp.MustCompile(`(?m)^[ \t]*(else if) (?:[^{}"\n]|"[^"\n]*"|\{[^{}\n]*\})* ->`), Text: "", Sign: "when"},
	}
})

// contextHolder names the function that holds the context parameters of the declaration after it.
const contextHolder = "_cx"

func mendContext(code []byte) {
	copy(code[bytes.Index(code, []byte("context")):], "fun "+contextHolder)
	if last := len(code) - 1; code[last] == ' ' {
		code[last] = ';'
	}
}

type walker struct{ javalike.Walker }

// contextOf is the holder of a declaration's context parameters, or no node.
func contextOf(n parse.Node) parse.Node {
	before := n.Previous()
	for before.Exists() && (!before.Named() || before.IsComment()) {
		before = before.Previous()
	}
	if before.Is("function_declaration") && before.Find("simple_identifier").Text() == contextHolder {
		return before
	}
	return n.None()
}

func walkFile(ctx context.Context, b *parse.Builder) error {
	w := walker{javalike.NewWalker(b)}
	starts := []string{
		"fun ", "class ", "object ", "interface ", "val ", "var ", "public ", "internal ", "private ", "abstract ", "open ",
		"data ", "sealed ", "enum ", "inline ", "suspend ", "actual ", "expect ",
	}
	return grammar.WalkFile(ctx, b, starts, func(n parse.Node) { w.value(n) })
}

// declaration walks one, or else the parts of n.
func (w *walker) declaration(n parse.Node) {
	switch n.Kind() {
	case "package_header":
		w.Facts.Package = strings.ReplaceAll(n.Child(0).Text(), "`", "")
	case "import_header":
		w.ImportPath(n, n.Child(0).List(), n.Find("import_alias").Child(0).Text(), n.Has("wildcard_import"))
	case "class_declaration", "object_declaration", "companion_object":
		w.class(n)
	case "enum_entry":
		w.enumEntry(n)
	case "type_alias":
		d := w.outline(facts.Type, n, n.Find("type_identifier"), n.None())
		d.Flags |= facts.Alias
		w.DefineType(d, func(d *facts.Definition) { d.TypeParams, d.Type = w.typeParams(n), w.typeOf(n.LastChild()) }, func() {})
	case "function_declaration":
		if n.Find("simple_identifier").Text() != contextHolder {
			w.namedFunction(n)
		}
	case "secondary_constructor":
		w.secondaryConstructor(n)
	case "property_declaration":
		if w.InLocalScope() {
			w.local(n)
		} else {
			w.property(n)
		}
	case "getter", "setter": // walked with their property
	default:
		n.Walk(w.value)
	}
}

// outline finds the comment that the grammar leaves inside the declaration before, and reads Kotlin's modifiers.
func (w *walker) outline(kind facts.Kind, n, name, body parse.Node) facts.Definition {
	d := w.Outline(kind, n, name, body)
	d.Name = strings.Trim(d.Name, "`")
	if holder := contextOf(n); holder.Exists() {
		d.Exported = d.Exported && !javalike.HasModifier(holder, "private")
		d.FlagIf(javalike.HasModifier(holder, "override"), facts.Overriding)
		d.Span.Start, d.Doc = holder.Line(), w.outline(kind, holder, name, body).Doc
	}
	last := n.Previous()
	for d.Doc.Len() == 0 && last.FirstToken().Exists() {
		if last = last.LastToken(); last.IsComment() && last.EndLine() == n.Line()-1 && last.StartsLine() {
			d.Doc = facts.Span{Start: cmp.Or(last.CommentAbove().Start, last.Line()), End: last.EndLine()}
		}
	}
	if w.InType() && w.Definition(w.Parent).Is(facts.Static) { // a companion's members go by the name of its class
		d.Owner = w.Definition(w.Parent).Owner
	}
	d.FlagIf(javalike.HasModifier(n, "expect"), facts.Declaration)
	w.value(n.Find("modifiers"))
	return d
}

func (w *walker) class(n parse.Node) {
	kind, name, body := facts.Class, n.Find("type_identifier"), n.Find("class_body").Or(n.Find("enum_class_body"))
	if n.Has("interface") {
		kind = facts.Interface
	} else if n.Has("enum") {
		kind = facts.Enum
	}
	d := w.outline(kind, n, name, body)
	if n.Kind() == "companion_object" {
		d.Name, d.Flags = cmp.Or(d.Name, "Companion"), d.Flags|facts.Static
	}
	w.DefineType(d, func(d *facts.Definition) {
		d.TypeParams, d.Bases = w.typeParams(n), w.bases(n)
		if kind == facts.Enum {
			d.Bases = append(d.Bases, w.Builtin("Enum", w.OwnType()))
		}
	}, func() {
		w.primaryConstructor(name, n.Find("primary_constructor"))
		w.initializeBases(n, w.Definition(w.Container).Bases)
		body.Walk(w.value)
	})
}

func (w *walker) bases(n parse.Node) (bases []facts.ExprID) {
	for c := range n.OfKind("delegation_specifier") {
		switch base := c.Child(0); base.Kind() {
		case "constructor_invocation":
			bases = append(bases, w.Concrete(w.typeOf(base.Child(0))))
		case "explicit_delegation":
			bases = append(bases, w.typeOf(base.Child(0)))
		default:
			bases = append(bases, w.typeOf(base))
		}
	}
	return bases
}

// initializeBases walks the call of the superclass's constructor, and what interfaces are delegated to.
func (w *walker) initializeBases(n parse.Node, bases []facts.ExprID) {
	for c := range n.OfKind("delegation_specifier") {
		if len(bases) == 0 {
			break
		}
		if base := c.Child(0); base.Kind() == "constructor_invocation" {
			w.Delegate(bases[0], base.Line(), w.arguments(base))
		} else if base.Kind() == "explicit_delegation" {
			w.value(base.LastChild())
		}
		bases = bases[1:]
	}
}

// primaryConstructor defines one with the properties that it declares. The whole class sees its other parameters.
func (w *walker) primaryConstructor(name, list parse.Node) {
	if !list.Exists() {
		return
	}
	params := w.DefineHeaderConstructor(name, list, func() []facts.Param { return w.parameters(list) })
	for n := range list.OfKind("class_parameter") {
		if held := w.held(params[0]); n.Has("binding_pattern_kind") {
			field := w.outline(facts.Field, n, n.Find("simple_identifier"), n.Find("="))
			field.Type = held
			w.Define(field)
		} else {
			w.Declare(params[0].Name, held)
		}
		params = params[1:]
	}
}

func (w *walker) secondaryConstructor(n parse.Node) {
	d := w.outline(facts.Constructor, n, n.Find("constructor"), n.Find("{"))
	if w.Container >= 0 {
		d.Name = w.Definition(w.Container).Name
	}
	w.DefineCallable(d, func(d *facts.Definition) {
		d.Params = w.parameters(n.Find("function_value_parameters"))
		if call := n.Find("constructor_delegation_call"); call.Has("this") {
			w.Delegate(w.OwnType(), call.Line(), w.arguments(call))
		} else if call.Exists() {
			w.Delegate(w.Superclass(), call.Line(), w.arguments(call))
		}
		w.value(n.Find("statements"))
	})
}

func (w *walker) enumEntry(n parse.Node) {
	w.value(n.Find("modifiers"))
	enum, body := w.OwnType(), n.Find("class_body")
	w.DefineEnumConstant(n, n.Find("simple_identifier"), body, func() {
		if n.Has("value_arguments") {
			w.Delegate(enum, n.Line(), w.arguments(n))
		}
		if body.Exists() {
			w.AnonymousClass(n, body, []facts.ExprID{enum}, func() { body.Walk(w.value) })
		}
	})
}

// extend gives an extension its receiver, which is written before the dot, and walks its inside.
func (w *walker) extend(d *facts.Definition, n parse.Node, walk func()) {
	w.parameters(contextOf(n).Find("function_value_parameters"))
	var receiver facts.ExprID
	if written := n.Find(".").Previous(); written.Exists() {
		receiver = w.typeOf(written)
		d.Flags, d.Params = d.Flags|facts.Extension, []facts.Param{{Name: facts.This, Type: receiver}}
		w.Definition(w.Parent).Params = d.Params // for this@name
		if e := w.Expr(receiver); d.Owner == "" && e.Op == facts.OpInstance {
			d.Owner = w.Expr(e.A).Name
		}
	}
	w.WithReceiver(receiver, walk)
}

func (w *walker) namedFunction(n parse.Node) {
	kind, body := facts.Function, n.Find("function_body")
	if w.InType() {
		kind = facts.Method
	}
	d := w.outline(kind, n, n.Find("simple_identifier"), body)
	d.FlagIf(!body.Exists(), facts.Declaration)
	w.DefineCallable(d, func(d *facts.Definition) {
		d.TypeParams = w.typeParams(n)
		w.extend(d, n, func() {
			d.Params = append(d.Params, w.parameters(n.Find("function_value_parameters"))...)
			d.Type = w.body(body, w.declaredType(n))
		})
	})
}

// body walks that of a function or getter, and returns its result.
func (w *walker) body(n parse.Node, declared facts.ExprID) facts.ExprID {
	w.Function.Declared = declared
	if value := w.valueAs(n, declared); n.Has("=") {
		return cmp.Or(declared, value)
	}
	return cmp.Or(declared, w.Builtin("void"))
}

// parameters declares those of a list, where modifiers and defaults may stand beside a parameter or inside it.
func (w *walker) parameters(list parse.Node) []facts.Param {
	var params []facts.Param
	for n := range list.Children() {
		if n.Kind() == "parameter_modifiers" {
			w.value(n)
		}
		if n.Kind() != "parameter" && n.Kind() != "class_parameter" {
			continue
		}
		equals := n.Find("=").Or(n.Next())
		p := facts.Param{
			Name: n.Find("simple_identifier").Text(), Type: w.declaredType(n), Optional: equals.Kind() == "=",
			Variadic: javalike.HasModifier(n, "vararg") || javalike.HasModifier(n.Previous(), "vararg"),
		}
		if p.Optional {
			w.valueAs(equals.After(), p.Type)
		}
		w.Declare(p.Name, w.held(p))
		params = append(params, p)
	}
	return params
}

// held is the value of a parameter inside its function.
func (w *walker) held(p facts.Param) facts.ExprID {
	if p.Variadic {
		return w.Collection(0, p.Type)
	}
	return p.Type
}

func (w *walker) property(n parse.Node) {
	kind, variable := facts.Variable, n.Find("variable_declaration")
	if javalike.HasModifier(n, "const") {
		kind = facts.Constant
	} else if w.InType() {
		kind = facts.Field
	}
	d := w.outline(kind, n, variable.Child(0), variable.Next())
	accessors := []parse.Node{n.Find("getter"), n.Find("setter")}
	for next := n.After(); next.Kind() == "getter" || next.Kind() == "setter"; next = next.After() {
		accessors, d.Span.End = append(accessors, next), next.EndLine()
	}
	w.DefineCallable(d, func(d *facts.Definition) {
		d.TypeParams = w.typeParams(n)
		w.extend(d, n, func() {
			declared := w.declaredType(variable)
			d.Type = cmp.Or(declared, w.initial(n, declared))
			w.Declare("field", d.Type)
			for _, accessor := range accessors {
				w.Declare(accessor.Find("parameter_with_optional_type").Child(0).Text(), d.Type)
				if result := w.body(accessor.Find("function_body"), d.Type); accessor.Kind() == "getter" {
					d.Type = result
				}
			}
		})
	})
}

// initial walks what a property is set to or delegated to.
func (w *walker) initial(n parse.Node, declared facts.ExprID) facts.ExprID {
	if delegate := n.Find("property_delegate"); delegate.Exists() {
		return w.Member(w.value(delegate.Child(0)), "value")
	}
	return w.valueAs(n.Find("=").After(), declared)
}

func (w *walker) local(n parse.Node) {
	w.value(n.Find("modifiers"))
	if variable := n.Find("variable_declaration"); variable.Exists() {
		declared := w.declaredType(variable)
		w.Declare(variable.Child(0).Text(), cmp.Or(declared, w.initial(n, declared)))
	} else {
		w.designate(n.Find("multi_variable_declaration"), w.initial(n, 0))
	}
}

// designate declares a variable, or those that take a value apart.
func (w *walker) designate(n parse.Node, value facts.ExprID) {
	if n.Kind() == "variable_declaration" {
		w.Declare(n.Find("simple_identifier").Text(), cmp.Or(w.declaredType(n), value))
		return
	}
	for position, part := range n.List() {
		w.designate(part, w.DeriveN(facts.OpNth, value, position))
	}
}
