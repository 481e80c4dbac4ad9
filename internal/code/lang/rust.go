package lang

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"

	rustgrammar "github.com/smacker/go-tree-sitter/rust"
)

func init() {
	register(&Language{Name: "rust", Fence: "rust", Family: "rust", extensions: []string{".rs"}, version: 3, walk: walkRust})
}

var rustGrammar = grammar{load: rustgrammar.GetLanguage, squeeze: squeezeRust}

type rustWalker struct {
	*builder
	reparser
	modules    []int           // the inline modules around this place
	trait      ExprID          // what the impl block around this place implements
	hoisted    map[node]ExprID // stands for a block's item until the walk reaches it
	macroDepth int
}

func walkRust(ctx context.Context, b *builder) error {
	w := rustWalker{builder: b, reparser: reparser{ctx: ctx, grammar: &rustGrammar}, hoisted: map[node]ExprID{}}
	starts := []string{"fn ", "async fn ", "pub ", "pub(", "impl ", "impl<", "struct ", "enum ", "trait ", "mod ", "const ", "use "}
	err := rustGrammar.walkFile(ctx, b, starts, w.item)
	return cmp.Or(err, w.failure)
}

func (w *rustWalker) items(list node) {
	for c := range list.children() {
		w.item(c)
	}
}

func (w *rustWalker) item(n node) {
	if n.kind() == "expression_statement" && n.child(0).kind() == "macro_invocation" {
		n = n.child(0)
	}
	switch n.kind() {
	case "attribute_item", "inner_attribute_item":
	case "macro_invocation":
		w.itemMacro(n)
	case "ERROR":
		w.items(n)
	default:
		w.value(n)
	}
}

// definitionOf walks n if it is an item, and reports whether it is.
func (w *rustWalker) definitionOf(n node) bool {
	switch n.kind() {
	case "function_item", "function_signature_item":
		w.functionItem(n)
	case "struct_item", "union_item":
		w.typeItem(n, Class)
	case "enum_item":
		w.typeItem(n, Enum)
	case "trait_item":
		w.typeItem(n, Interface)
	case "type_item", "associated_type":
		w.alias(n)
	case "const_item":
		w.valueItem(n, Constant)
	case "static_item":
		w.valueItem(n, Variable)
	case "impl_item":
		w.implItem(n)
	case "mod_item":
		w.modItem(n)
	case "foreign_mod_item":
		w.items(n.field("body"))
	case "macro_definition":
		w.macroDefinition(n)
	case "use_declaration":
		w.useTree(n.field("argument"), rustPath{span: n.span()})
	case "extern_crate_declaration":
		if alias := n.field("alias"); alias.exists() {
			w.bind(alias.text()+ModuleSuffix, w.pathHead(n.field("name")))
		}
	default:
		return false
	}
	return true
}

// rustAttributes lists the attributes above an item, nearest first.
func rustAttributes(n node) []node {
	var attributes []node
	for c := n.previous(); c.kind() == "attribute_item" || c.isComment(); c = c.previous() {
		if !c.isComment() {
			attributes = append(attributes, c.child(0))
		}
	}
	return attributes
}

// outline describes an item with the attributes and comments above it, which may alternate.
func (w *rustWalker) outline(n node, kind Kind, body node) Definition {
	d := n.outline(kind, n.field("name"), body)
	d.Doc = Span{}
	top := n.line()
	for c := n.previous(); c.endLine() >= top-1 && c.startsLine() && !c.has("inner_doc_comment_marker"); c = c.previous() {
		if top = c.line(); c.isComment() {
			d.Doc = Span{top, max(d.Doc.End, c.endLine())}
		} else if c.kind() != "attribute_item" {
			break
		} else if d.Doc.Start == 0 {
			d.Span.Start = top
		}
	}
	if slices.ContainsFunc(rustAttributes(n), marksRustTest) {
		d.Flags = Test
	}
	d.Exported = n.find("visibility_modifier").text() == "pub" ||
		w.inType() && (w.trait != 0 || w.definition(w.parent).Kind == Interface)
	return d
}

// marksRustTest reports whether an attribute makes its item a test, or compiles it only for tests.
func marksRustTest(attribute node) bool {
	name, condition := attribute.child(0).text(), attribute.field("arguments")
	if name != "cfg" {
		return strings.HasSuffix(name, "test") || name == "bench" || name == "test_case"
	}
	if condition.child(0).text() == "all" {
		condition = condition.child(1)
	}
	for c := range condition.children() {
		if c.text() == "test" {
			return true
		}
	}
	return false
}

func (w *rustWalker) defineItem(n node, d Definition) int {
	index := w.define(d)
	if id, ok := w.hoisted[n]; ok {
		*w.expr(id) = Expr{Op: OpDef, N: int32(index)}
	}
	return index
}

func (w *rustWalker) functionItem(n node) {
	body, list := n.field("body"), n.field("parameters")
	d := w.outline(n, Function, body.or(n.find(";")))
	if !body.exists() {
		d.Flags |= Declaration
	}
	if w.inType() {
		d.Kind = Method
		if first := list.find("parameter"); !list.has("self_parameter") && first.field("pattern").kind() != "self" {
			d.Flags |= Static
		}
		if w.trait != 0 {
			d.Bases = []ExprID{w.trait}
		}
	}
	// These macros call the function themselves, and leave one without parameters.
	for _, attribute := range rustAttributes(n) {
		if name := attribute.child(0).text(); strings.HasSuffix(name, "test") || strings.HasSuffix(name, "main") || name == "fixture" {
			d.Flags |= Wrapped
		}
	}
	index := w.defineItem(n, d)
	w.inFunction(index, func() {
		typeParams := w.generics(n)
		params, result := w.parameters(list, 0), w.builtin("")
		if t := n.field("return_type"); t.exists() {
			result = w.typeOf(t)
		}
		if n.find("function_modifiers").has("async") {
			result = w.builtin("Future", result)
		}
		made := w.definition(index)
		made.TypeParams, made.Params, made.Type = typeParams, params, result
		w.value(body)
	})
}

// parameters declares those of a function, or of a closure that is expected to have a type.
func (w *rustWalker) parameters(list node, expected ExprID) []Param {
	var params []Param
	for n := list.firstToken(); n.exists(); n = n.next() {
		pattern := n.field("pattern")
		switch {
		case n.kind() == "variadic_parameter":
			params = append(params, Param{Variadic: true})
		case n.kind() == "attribute_item":
			// A parameter that a cfg removes need not be passed.
			if strings.HasPrefix(n.text(), "#[cfg") {
				params = append(params, Param{Variadic: true})
			}
		case !n.named() && n.kind() != "_" || n.isComment() || n.kind() == "self_parameter" || pattern.kind() == "self":
		case n.kind() == "parameter":
			p := Param{Name: pattern.text(), Type: w.typeOf(n.field("type"))}
			if !isIdentifier(p.Name) {
				p.Name = "_"
			}
			p.Optional = n.previous().kind() == "attribute_item"
			w.pattern(pattern, p.Type)
			params = append(params, p)
		default:
			w.pattern(n, w.deriveN(OpParam, expected, len(params)))
			params = append(params, Param{Name: "_"})
		}
	}
	return params
}

// generics declares the type parameters of an item, with the bounds beside them and in its where clause.
func (w *rustWalker) generics(item node) []ExprID {
	var params []ExprID
	bounds := map[string][]node{}
	for n := range item.field("type_parameters").children() {
		if n.kind() == "const_parameter" {
			w.declare(n.field("name").text(), 0)
			continue
		}
		n = n.field("name").or(n)
		if name := n.field("left").or(n); name.kind() == "type_identifier" {
			params = append(params, w.declareTypeParam(name.text()))
			bounds[name.text()] = []node{n.field("bounds")}
		}
	}
	bounded := slices.Clone(params)
	for n := range item.find("where_clause").children() {
		name := n.field("left").text()
		if bounds[name] == nil && w.isLocal(name) {
			bounded = append(bounded, w.declareTypeParam(name))
		} else if bounds[name] == nil {
			w.bounds(n.field("bounds"))
			continue
		}
		bounds[name] = append(bounds[name], n.field("bounds"))
	}
	for _, param := range bounded {
		w.bound(param, w.anyOf(w.bounds(bounds[w.expr(param).Name]...)))
	}
	return params
}

// bounds returns a value of each trait in the lists, without the standard ones that add no methods of note.
func (w *rustWalker) bounds(lists ...node) []ExprID {
	var traits []ExprID
	for _, list := range lists {
		for n := range list.children() {
			if n.kind() == "lifetime" || n.kind() == "removed_trait_bound" {
				continue
			}
			if t := w.typeOf(n); !isPlainRustTrait(rustTypeName(n)) {
				traits = append(traits, t)
			}
		}
	}
	return traits
}

func isPlainRustTrait(name string) bool {
	switch name {
	case "Send", "Sync", "Sized", "Unpin", "Copy", "Clone", "Debug", "Display", "Default", "Drop", "From", "TryFrom", "Eq",
		"PartialEq", "Ord", "PartialOrd", "Hash", "AsRef", "AsMut", "DerefMut", "FromStr", "UnwindSafe", "RefUnwindSafe":
		return true
	}
	return false
}

func (w *rustWalker) typeItem(n node, kind Kind) {
	body := n.field("body")
	d := w.outline(n, kind, body.or(n.find(";")))
	if body.kind() == "ordered_field_declaration_list" {
		d.Signature.To = body.to()
	}
	if n.kind() == "enum_variant" {
		d.Bases, d.Exported = []ExprID{w.derive(OpMeta, w.self)}, true
	}
	// A derive macro from a library may add any method.
	for _, attribute := range rustAttributes(n) {
		for name := range attribute.field("arguments").children() {
			if attribute.child(0).text() == "derive" && !isPlainRustTrait(name.text()) {
				d.Flags |= Open
			}
		}
	}
	index, outer := w.defineItem(n, d), w.trait
	w.trait = 0
	w.inBlock(func() {
		params, bases := w.generics(n), w.bounds(n.field("bounds"))
		made := w.definition(index)
		made.TypeParams, made.Bases = params, append(made.Bases, bases...)
		w.inContainer(index, func() { w.members(body) })
	})
	w.trait = outer
}

func (w *rustWalker) members(body node) {
	position := 0
	for n := range body.children() {
		switch {
		case n.kind() == "field_declaration":
			d := w.outline(n, Field, n.none())
			d.Type = w.typeOf(n.field("type"))
			w.define(d)
		case n.role() == "type":
			d := n.outline(Field, n, n.none())
			d.Name, d.Type, d.Exported = strconv.Itoa(position), w.typeOf(n), n.previous().text() == "pub"
			w.define(d)
			position++
		case n.kind() == "enum_variant":
			w.variant(n)
		case n.kind() != "visibility_modifier":
			w.item(n)
		}
	}
}

// variant defines a variant: with named fields as a type, with unnamed ones as a function.
func (w *rustWalker) variant(n node) {
	body := n.field("body")
	if body.kind() == "field_declaration_list" {
		w.typeItem(n, Class)
		return
	}
	d := w.outline(n, Constant, n.field("value"))
	d.Exported, d.Flags, d.Type = true, d.Flags|Static, w.self
	if body.exists() {
		var params []Param
		for t := range body.children() {
			if t.role() == "type" {
				params = append(params, Param{Type: w.typeOf(t)})
			}
		}
		d.Type = w.funcType(params, w.self)
	}
	w.define(d)
	w.value(n.field("value"))
}

func (w *rustWalker) alias(n node) {
	d := w.outline(n, Type, n.find(";"))
	d.Flags |= Alias
	index := w.defineItem(n, d)
	w.inBlock(func() {
		params := w.generics(n)
		t := cmp.Or(w.typeOf(n.field("type")), w.anyOf(w.bounds(n.field("bounds"))))
		w.definition(index).TypeParams, w.definition(index).Type = params, t
		// A type has the members of what it dereferences to, without being one of its kind.
		if d.Name == "Target" && w.trait != 0 && w.parent >= 0 && t != 0 {
			w.definition(w.parent).Bases = []ExprID{w.derive(OpMeta, t)}
		}
	})
}

func (w *rustWalker) valueItem(n node, kind Kind) {
	d := w.outline(n, kind, n.field("value").or(n.find(";")))
	d.Type = w.typeOf(n.field("type"))
	w.inDefinition(w.defineItem(n, d), func() { w.value(n.field("value")) })
}

func (w *rustWalker) implItem(n node) {
	target, trait, outer := n.field("type"), n.field("trait"), w.trait
	d := w.outline(n, Module, n.field("body"))
	w.inBlock(func() {
		w.generics(n)
		d.Name, d.Receiver, w.trait = cmp.Or(rustTypeName(target), "_"), w.typeOf(target), w.typeOf(trait)
		d.Receiver, d.Exported = cmp.Or(d.Receiver, w.builtin("")), true
		// A block for every type with some trait adds to that trait.
		if param := w.expr(w.expr(w.expr(d.Receiver).A).A); param.Op == OpTypeParam {
			d.Name = cmp.Or(w.expr(w.expr(param.A).A).Name, d.Name)
		}
		if w.trait != 0 && !isPlainRustTrait(rustTypeName(trait)) {
			d.Bases = []ExprID{w.trait}
		}
		w.inContainer(w.define(d), func() { w.items(n.field("body")) })
	})
	w.trait = outer
}
