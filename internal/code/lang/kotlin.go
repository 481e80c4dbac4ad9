package lang

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strings"
	"sync"

	kotlingrammar "github.com/smacker/go-tree-sitter/kotlin"
)

func init() {
	register(&Language{Name: "kotlin", Fence: "kotlin", Family: "jvm", extensions: []string{".kt", ".kts"}, version: 2, walk: walkKotlin})
}

var kotlinGrammar = grammar{load: kotlingrammar.GetLanguage, gaps: kotlinGaps, comment: "//"}

var kotlinGaps = sync.OnceValue(func() []gap {
	return []gap{
		{regexp.MustCompile(`\b(fun) interface\b`), ""},
		{regexp.MustCompile(`\.\.(<)`), ""},
		{regexp.MustCompile(`(?m)^[ \t]*(context\(.*\))$`), ""},
		{regexp.MustCompile(`(\$\$+)"`), ""},
		{regexp.MustCompile(`(,)\s*\n\s*(?:->|[>\]])`), ""},
		{regexp.MustCompile(`(?m)^[^=\n]*[)}](?:[?!]*\.\w+|\[[^\]\n]*\])* ([+-]=) `), "+"},
		{regexp.MustCompile(`(?m)^[ \t]*[\w.]+(?:<[\w.]+>)?\([^=\n]*\)(?:[?!]*\.\w+|\[[^\]\n]*\])+ (=) `), "+"},
		{regexp.MustCompile(`\b(actual) va[lr] `), ""},
		{regexp.MustCompile(`\bclass \w+(?:<.*>)?(\n(?:\s*(?://|/?\*|@).*\n)*[ \t]*(?:@?\w+ )*constructor\()`), "("},
		{regexp.MustCompile(`[^{,\s][ \t]*\n\s*([ \t])!?in .*->`), ";"},
		{regexp.MustCompile(`\bobject : [\w.]+( by \w+(?:\(\))?) \{`), ""},
		{regexp.MustCompile(`(?m)^\s*(?:!?is [\w.]+|else)( if .*) ->`), ""},
	}
})

type kotlinWalker struct{ nominalWalker }

func walkKotlin(ctx context.Context, b *builder) error {
	w := kotlinWalker{newNominalWalker(b)}
	starts := []string{
		"fun ", "class ", "object ", "interface ", "val ", "var ", "public ", "internal ", "private ", "abstract ", "open ",
		"data ", "sealed ", "enum ", "inline ", "suspend ", "actual ", "expect ",
	}
	return kotlinGrammar.walkFile(ctx, b, starts, func(n node) { w.value(n) })
}

// declaration walks n if it is one.
func (w *kotlinWalker) declaration(n node) bool {
	switch n.kind() {
	case "package_header":
		w.facts.Package = strings.ReplaceAll(n.child(0).text(), "`", "")
	case "import_header":
		w.importPath(n, slices.Collect(n.child(0).children()), n.find("import_alias").child(0).text(), n.has("wildcard_import"))
	case "class_declaration", "object_declaration", "companion_object":
		w.class(n)
	case "enum_entry":
		w.enumEntry(n)
	case "type_alias":
		d := w.outline(Type, n, n.find("type_identifier"), n.none())
		d.Flags |= Alias
		w.defineType(d, func(d *Definition) { d.TypeParams, d.Type = w.typeParams(n), w.typeOf(n.lastChild()) }, func() {})
	case "function_declaration":
		w.namedFunction(n)
	case "secondary_constructor":
		w.secondaryConstructor(n)
	case "property_declaration":
		if w.inLocalScope() {
			w.local(n)
		} else {
			w.property(n)
		}
	case "getter", "setter": // walked with their property
	default:
		return false
	}
	return true
}

// outline finds the comment that the grammar leaves inside the declaration before, and reads Kotlin's modifiers.
func (w *kotlinWalker) outline(kind Kind, n, name, body node) Definition {
	d := w.nominalWalker.outline(kind, n, name, body)
	d.Name = strings.Trim(d.Name, "`")
	last := n.previous()
	for d.Doc.Len() == 0 && last.firstToken().exists() {
		if last = last.lastToken(); last.isComment() && last.endLine() == n.line()-1 && last.startsLine() {
			d.Doc = Span{cmp.Or(last.commentAbove().Start, last.line()), last.endLine()}
		}
	}
	if w.inType() && w.definition(w.parent).Is(Static) { // a companion's members go by the name of its class
		d.Owner = w.definition(w.parent).Owner
	}
	if hasModifier(n, "expect") {
		d.Flags |= Declaration
	}
	w.value(n.find("modifiers"))
	return d
}

func (w *kotlinWalker) class(n node) {
	kind, name, body := Class, n.find("type_identifier"), n.find("class_body").or(n.find("enum_class_body"))
	if n.has("interface") {
		kind = Interface
	} else if n.has("enum") {
		kind = Enum
	}
	d := w.outline(kind, n, name, body)
	if n.kind() == "companion_object" {
		d.Name, d.Flags = cmp.Or(d.Name, "Companion"), d.Flags|Static
	}
	w.defineType(d, func(d *Definition) {
		d.TypeParams, d.Bases = w.typeParams(n), w.bases(n)
		if kind == Enum {
			d.Bases = append(d.Bases, w.builtin("Enum", w.ownType()))
		}
	}, func() {
		w.primaryConstructor(name, n.find("primary_constructor"))
		w.initializeBases(n, w.definition(w.container).Bases)
		w.children(body)
	})
}

func (w *kotlinWalker) bases(n node) []ExprID {
	var bases []ExprID
	for c := range n.children() {
		if base := c.child(0); c.kind() != "delegation_specifier" {
			continue
		} else if base.kind() == "constructor_invocation" {
			bases = append(bases, w.concrete(w.typeOf(base.child(0))))
		} else if base.kind() == "explicit_delegation" {
			bases = append(bases, w.typeOf(base.child(0)))
		} else {
			bases = append(bases, w.typeOf(base))
		}
	}
	return bases
}

// initializeBases walks the call of the superclass's constructor, and what interfaces are delegated to.
func (w *kotlinWalker) initializeBases(n node, bases []ExprID) {
	for c := range n.children() {
		if c.kind() != "delegation_specifier" || len(bases) == 0 {
			continue
		}
		if base := c.child(0); base.kind() == "constructor_invocation" {
			w.delegate(bases[0], base.line(), w.arguments(base))
		} else if base.kind() == "explicit_delegation" {
			w.value(base.lastChild())
		}
		bases = bases[1:]
	}
}

// primaryConstructor defines one with the properties that it declares. The whole class sees its other parameters.
func (w *kotlinWalker) primaryConstructor(name, list node) {
	if !list.exists() {
		return
	}
	var params []Param
	w.defineCallable(headerConstructor(name, list), func(d *Definition) {
		params = w.parameters(list)
		d.Params = params
	})
	for n := range list.children() {
		if n.kind() != "class_parameter" {
			continue
		}
		if held := w.held(params[0]); n.has("binding_pattern_kind") {
			field := w.outline(Field, n, n.find("simple_identifier"), n.find("="))
			field.Type = held
			w.define(field)
		} else {
			w.declare(params[0].Name, held)
		}
		params = params[1:]
	}
}

func (w *kotlinWalker) secondaryConstructor(n node) {
	d := w.outline(Constructor, n, n.find("constructor"), n.find("{"))
	if w.container >= 0 {
		d.Name = w.definition(w.container).Name
	}
	w.defineCallable(d, func(d *Definition) {
		d.Params = w.parameters(n.find("function_value_parameters"))
		if call := n.find("constructor_delegation_call"); call.has("this") {
			w.delegate(w.ownType(), call.line(), w.arguments(call))
		} else if call.exists() {
			w.delegate(w.superclass(), call.line(), w.arguments(call))
		}
		w.value(n.find("statements"))
	})
}

func (w *kotlinWalker) enumEntry(n node) {
	w.value(n.find("modifiers"))
	enum, body := w.ownType(), n.find("class_body")
	w.defineEnumConstant(n, n.find("simple_identifier"), body, func() {
		if n.has("value_arguments") {
			w.delegate(enum, n.line(), w.arguments(n))
		}
		if body.exists() {
			w.anonymousClass(n, body, []ExprID{enum}, func() { w.children(body) })
		}
	})
}

// extend gives an extension its receiver, which is written before the dot, and walks its inside.
func (w *kotlinWalker) extend(d *Definition, n node, walk func()) {
	var receiver ExprID
	if written := n.find(".").previous(); written.exists() {
		receiver = w.typeOf(written)
		d.Flags, d.Params = d.Flags|Extension, []Param{{Name: This, Type: receiver}}
		w.definition(w.parent).Params = d.Params // for this@name
		if e := w.expr(receiver); d.Owner == "" && e.Op == OpInstance {
			d.Owner = w.expr(e.A).Name
		}
	}
	w.withReceiver(receiver, walk)
}

func (w *kotlinWalker) namedFunction(n node) {
	kind, body := Function, n.find("function_body")
	if w.inType() {
		kind = Method
	}
	d := w.outline(kind, n, n.find("simple_identifier"), body)
	if !body.exists() {
		d.Flags |= Declaration
	}
	w.defineCallable(d, func(d *Definition) {
		d.TypeParams = w.typeParams(n)
		w.extend(d, n, func() {
			d.Params = append(d.Params, w.parameters(n.find("function_value_parameters"))...)
			d.Type = w.body(body, w.declaredType(n))
		})
	})
}

// body walks that of a function or getter, and returns its result.
func (w *kotlinWalker) body(n node, declared ExprID) ExprID {
	w.function.declared = declared
	if value := w.valueAs(n, declared); n.has("=") {
		return cmp.Or(declared, value)
	}
	return cmp.Or(declared, w.builtin("void"))
}

// parameters declares those of a list, where modifiers and defaults may stand beside a parameter or inside it.
func (w *kotlinWalker) parameters(list node) []Param {
	var params []Param
	for n := range list.children() {
		if n.kind() == "parameter_modifiers" {
			w.value(n)
		}
		if n.kind() != "parameter" && n.kind() != "class_parameter" {
			continue
		}
		equals := n.find("=").or(n.next())
		p := Param{
			Name: n.find("simple_identifier").text(), Type: w.declaredType(n), Optional: equals.kind() == "=",
			Variadic: hasModifier(n, "vararg") || hasModifier(n.previous(), "vararg"),
		}
		if p.Optional {
			w.valueAs(equals.after(), p.Type)
		}
		w.declare(p.Name, w.held(p))
		params = append(params, p)
	}
	return params
}

// held is the value of a parameter inside its function.
func (w *kotlinWalker) held(p Param) ExprID {
	if p.Variadic {
		return w.collection(0, p.Type)
	}
	return p.Type
}

func (w *kotlinWalker) property(n node) {
	kind, variable := Variable, n.find("variable_declaration")
	if hasModifier(n, "const") {
		kind = Constant
	} else if w.inType() {
		kind = Field
	}
	d := w.outline(kind, n, variable.child(0), variable.next())
	accessors := []node{n.find("getter"), n.find("setter")}
	for next := n.after(); next.kind() == "getter" || next.kind() == "setter"; next = next.after() {
		accessors, d.Span.End = append(accessors, next), next.endLine()
	}
	w.defineCallable(d, func(d *Definition) {
		d.TypeParams = w.typeParams(n)
		w.extend(d, n, func() {
			declared := w.declaredType(variable)
			d.Type = cmp.Or(declared, w.initial(n, declared))
			w.declare("field", d.Type)
			for _, accessor := range accessors {
				w.declare(accessor.find("parameter_with_optional_type").child(0).text(), d.Type)
				if result := w.body(accessor.find("function_body"), d.Type); accessor.kind() == "getter" {
					d.Type = result
				}
			}
		})
	})
}

// initial walks what a property is set to or delegated to.
func (w *kotlinWalker) initial(n node, declared ExprID) ExprID {
	if delegate := n.find("property_delegate"); delegate.exists() {
		return w.member(w.value(delegate.child(0)), "value")
	}
	return w.valueAs(n.find("=").after(), declared)
}

func (w *kotlinWalker) local(n node) {
	w.value(n.find("modifiers"))
	if variable := n.find("variable_declaration"); variable.exists() {
		declared := w.declaredType(variable)
		w.declare(variable.child(0).text(), cmp.Or(declared, w.initial(n, declared)))
	} else {
		w.designate(n.find("multi_variable_declaration"), w.initial(n, 0))
	}
}

// designate declares a variable, or those that take a value apart.
func (w *kotlinWalker) designate(n node, value ExprID) {
	if n.kind() == "variable_declaration" {
		w.declare(n.find("simple_identifier").text(), cmp.Or(w.declaredType(n), value))
		return
	}
	for position, part := range slices.Collect(n.children()) {
		w.designate(part, w.deriveN(OpNth, value, position))
	}
}
