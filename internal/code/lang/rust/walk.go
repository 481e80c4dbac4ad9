package rust

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"

	rustgrammar "github.com/smacker/go-tree-sitter/rust"

	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/code/parse"
)

var grammar = parse.Grammar{Load: rustgrammar.GetLanguage, Gaps: gaps, Minify: minify}

type walker struct {
	*parse.Builder
	parse.Reparser
	modules    []int                       // the inline modules around this place
	trait      facts.ExprID                // what the impl block around this place implements
	hoisted    map[parse.Node]facts.ExprID // stands for a block's item until the walk reaches it
	macroDepth int
}

func walkFile(ctx context.Context, b *parse.Builder) error {
	w := walker{Builder: b, Reparser: parse.Reparser{Ctx: ctx, Grammar: &grammar}, hoisted: map[parse.Node]facts.ExprID{}}
	starts := []string{"fn ", "async fn ", "pub ", "pub(", "impl ", "impl<", "struct ", "enum ", "trait ", "mod ", "const ", "use "}
	err := grammar.WalkFile(ctx, b, starts, w.item)
	return cmp.Or(err, w.Failure)
}

func (w *walker) item(n parse.Node) {
	if n.Kind() == "expression_statement" && n.Child(0).Kind() == "macro_invocation" {
		n = n.Child(0)
	}
	switch n.Kind() {
	case "attribute_item":
	case "inner_attribute_item":
		if attribute := n.Child(0); attribute.Child(0).Text() == "cfg" && marksTest(attribute) {
			if w.Parent >= 0 {
				w.Definition(w.Parent).Flags |= facts.Test
			} else {
				w.Facts.TestOnly = true
			}
		}
	case "macro_invocation":
		w.itemMacro(n)
	case "ERROR":
		n.Each(w.item)
	default:
		w.value(n)
	}
}

// declaration walks an item, or else the parts of n.
func (w *walker) declaration(n parse.Node) {
	switch n.Kind() {
	case "function_item", "function_signature_item":
		w.functionItem(n)
	case "struct_item", "union_item":
		w.typeItem(n, facts.Class)
	case "enum_item":
		w.typeItem(n, facts.Enum)
	case "trait_item":
		w.typeItem(n, facts.Interface)
	case "type_item", "associated_type":
		w.alias(n)
	case "const_item":
		w.valueItem(n, facts.Constant)
	case "static_item":
		w.valueItem(n, facts.Variable)
	case "impl_item":
		w.implItem(n)
	case "mod_item":
		w.modItem(n)
	case "foreign_mod_item":
		n.Field("body").Each(w.item)
	case "macro_definition":
		w.macroDefinition(n)
	case "use_declaration":
		w.useTree(n.Field("argument"), usePath{span: n.Span()})
	case "extern_crate_declaration":
		if alias := n.Field("alias"); alias.Exists() {
			w.Bind(alias.Text()+moduleSuffix, w.pathHead(n.Field("name")))
		}
	default:
		n.Walk(w.value)
	}
}

// attributesAbove lists the attributes above an item, nearest first.
func attributesAbove(n parse.Node) []parse.Node {
	var attributes []parse.Node
	for c := n.Previous(); c.Kind() == "attribute_item" || c.IsComment(); c = c.Previous() {
		if !c.IsComment() {
			attributes = append(attributes, c.Child(0))
		}
	}
	return attributes
}

// outline describes an item with the attributes and comments above it, which may alternate.
func (w *walker) outline(n parse.Node, kind facts.Kind, body parse.Node) facts.Definition {
	d := n.Outline(kind, n.Field("name"), body)
	d.Doc = facts.Span{}
	top := n.Line()
	for c := n.Previous(); c.EndLine() >= top-1 && c.StartsLine() && !c.Has("inner_doc_comment_marker"); c = c.Previous() {
		if top = c.Line(); c.IsComment() {
			d.Doc = facts.Span{Start: top, End: max(d.Doc.End, c.EndLine())}
		} else if c.Kind() == "attribute_item" {
			d.Span.Start = top
		} else {
			break
		}
	}
	d.FlagIf(slices.ContainsFunc(attributesAbove(n), marksTest), facts.Test)
	d.Exported = n.Find("visibility_modifier").Text() == "pub" ||
		w.InType() && (w.trait != 0 || w.Definition(w.Parent).Kind == facts.Interface)
	return d
}

// marksTest reports whether an attribute makes its item a test, or compiles it only for tests.
func marksTest(attribute parse.Node) bool {
	name, condition := attribute.Child(0).Text(), attribute.Field("arguments")
	if name != "cfg" {
		return strings.HasSuffix(name, "test") || name == "bench" || name == "test_case"
	}
	if condition.Child(0).Text() == "all" {
		condition = condition.Child(1)
	}
	return slices.ContainsFunc(condition.List(), func(c parse.Node) bool { return c.Text() == "test" })
}

func (w *walker) defineItem(n parse.Node, d facts.Definition) int {
	index := w.Define(d)
	if id, ok := w.hoisted[n]; ok {
		*w.Expr(id) = facts.Expr{Op: facts.OpDef, N: int32(index)}
	}
	return index
}

func (w *walker) functionItem(n parse.Node) {
	body, list := n.Field("body"), n.Field("parameters")
	d := w.outline(n, facts.Function, body.Or(n.Find(";")))
	d.FlagIf(!body.Exists(), facts.Declaration)
	if w.InType() {
		d.Kind = facts.Method
		d.FlagIf(!list.Has("self_parameter") && list.Find("parameter").Field("pattern").Kind() != "self", facts.Static)
		if w.trait != 0 {
			d.Bases = []facts.ExprID{w.trait}
		}
	}
	// These macros call the function themselves, and leave one without parameters.
	for _, attribute := range attributesAbove(n) {
		name := attribute.Child(0).Text()
		d.FlagIf(strings.HasSuffix(name, "test") || strings.HasSuffix(name, "main") || name == "fixture", facts.Wrapped)
	}
	index := w.defineItem(n, d)
	w.InFunction(index, func() {
		typeParams := w.generics(n)
		params, result := w.parameters(list, 0), w.Builtin("")
		if t := n.Field("return_type"); t.Exists() {
			result = w.typeOf(t)
		}
		if n.Find("function_modifiers").Has("async") {
			result = w.Builtin("Future", result)
		}
		made := w.Definition(index)
		made.TypeParams, made.Params, made.Type = typeParams, params, result
		w.value(body)
	})
}

// parameters declares those of a function, or of a closure that is expected to have a type.
func (w *walker) parameters(list parse.Node, expected facts.ExprID) []facts.Param {
	var params []facts.Param
	for n := list.FirstToken(); n.Exists(); n = n.Next() {
		pattern := n.Field("pattern")
		switch {
		case n.Kind() == "variadic_parameter":
			params = append(params, facts.Param{Variadic: true})
		case n.Kind() == "attribute_item":
			// A parameter that a cfg removes need not be passed.
			if strings.HasPrefix(n.Text(), "#[cfg") {
				params = append(params, facts.Param{Variadic: true})
			}
		case !n.Named() && n.Kind() != "_" || n.IsComment() || n.Kind() == "self_parameter" || pattern.Kind() == "self":
		case n.Kind() == "parameter":
			p := facts.Param{Name: pattern.Text(), Type: w.typeOf(n.Field("type"))}
			if !parse.IsIdentifier(p.Name) {
				p.Name = "_"
			}
			p.Optional = n.Previous().Kind() == "attribute_item"
			w.pattern(pattern, p.Type)
			params = append(params, p)
		default:
			w.pattern(n, w.DeriveN(facts.OpParam, expected, len(params)))
			params = append(params, facts.Param{Name: "_"})
		}
	}
	return params
}

// generics declares the type parameters of an item, with the bounds beside them and in its where clause.
func (w *walker) generics(item parse.Node) []facts.ExprID {
	var params []facts.ExprID
	bounds := map[string][]parse.Node{}
	for n := range item.Field("type_parameters").Children() {
		if n.Kind() == "const_parameter" {
			w.Declare(n.Field("name").Text(), 0)
			continue
		}
		n = n.Field("name").Or(n)
		if name := n.Field("left").Or(n); name.Kind() == "type_identifier" {
			params = append(params, w.DeclareTypeParam(name.Text()))
			bounds[name.Text()] = []parse.Node{n.Field("bounds")}
		}
	}
	bounded := slices.Clone(params)
	for n := range item.Find("where_clause").Children() {
		name := n.Field("left").Text()
		if bounds[name] == nil && w.IsLocal(name) {
			bounded = append(bounded, w.DeclareTypeParam(name))
		} else if bounds[name] == nil {
			w.bounds(n.Field("bounds"))
			continue
		}
		bounds[name] = append(bounds[name], n.Field("bounds"))
	}
	for _, param := range bounded {
		w.SetBound(param, w.AnyOf(w.bounds(bounds[w.Expr(param).Name]...)))
	}
	return params
}

// bounds returns a value of each trait in the lists, without the standard ones that add no methods of note.
func (w *walker) bounds(lists ...parse.Node) []facts.ExprID {
	var traits []facts.ExprID
	for _, list := range lists {
		for n := range list.Children() {
			if n.Kind() == "lifetime" || n.Kind() == "removed_trait_bound" {
				continue
			}
			if t := w.typeOf(n); !isPlainTrait(lastTypeName(n)) {
				traits = append(traits, t)
			}
		}
	}
	return traits
}

func isPlainTrait(name string) bool { return slices.Contains(plainTraits, name) }

var plainTraits = []string{
	"Send", "Sync", "Sized", "Unpin", "Copy", "Clone", "Debug", "Display", "Default", "Drop", "From", "TryFrom", "Eq",
	"PartialEq", "Ord", "PartialOrd", "Hash", "AsRef", "AsMut", "DerefMut", "FromStr", "UnwindSafe", "RefUnwindSafe",
}

func (w *walker) typeItem(n parse.Node, kind facts.Kind) {
	body := n.Field("body")
	d := w.outline(n, kind, body.Or(n.Find(";")))
	if body.Kind() == "ordered_field_declaration_list" {
		d.Signature.To = body.To()
	}
	if n.Kind() == "enum_variant" {
		d.Bases, d.Exported = []facts.ExprID{w.Derive(facts.OpMeta, w.Self)}, true
	}
	// A derive macro from a library may add any method.
	for _, attribute := range attributesAbove(n) {
		for name := range attribute.Field("arguments").Children() {
			d.FlagIf(attribute.Child(0).Text() == "derive" && !isPlainTrait(name.Text()), facts.Open)
		}
	}
	index, outer := w.defineItem(n, d), w.trait
	w.trait = 0
	w.InBlock(func() {
		params, bases := w.generics(n), w.bounds(n.Field("bounds"))
		made := w.Definition(index)
		made.TypeParams, made.Bases = params, append(made.Bases, bases...)
		w.InContainer(index, func() { w.members(body) })
	})
	w.trait = outer
}

func (w *walker) members(body parse.Node) {
	position := 0
	for n := range body.Children() {
		switch {
		case n.Kind() == "field_declaration":
			d := w.outline(n, facts.Field, n.None())
			d.Type = w.typeOf(n.Field("type"))
			w.Define(d)
		case n.Role() == "type":
			d := n.Outline(facts.Field, n, n.None())
			d.Name, d.Type, d.Exported = strconv.Itoa(position), w.typeOf(n), n.Previous().Text() == "pub"
			w.Define(d)
			position++
		case n.Kind() == "enum_variant":
			w.variant(n)
		case n.Kind() != "visibility_modifier":
			w.item(n)
		}
	}
}

// variant defines a variant: with named fields as a type, with unnamed ones as a function.
func (w *walker) variant(n parse.Node) {
	body := n.Field("body")
	if body.Kind() == "field_declaration_list" {
		w.typeItem(n, facts.Class)
		return
	}
	d := w.outline(n, facts.Constant, n.Field("value"))
	d.Exported, d.Flags, d.Type = true, d.Flags|facts.Static, w.Self
	if body.Exists() {
		params := convert.All(slices.Collect(body.InRole("type")), func(t parse.Node) facts.Param { return facts.Param{Type: w.typeOf(t)} })
		d.Type = w.FuncType(params, w.Self)
	}
	w.Define(d)
	w.value(n.Field("value"))
}

func (w *walker) alias(n parse.Node) {
	d := w.outline(n, facts.Type, n.Find(";"))
	d.Flags |= facts.Alias
	index := w.defineItem(n, d)
	w.InBlock(func() {
		params := w.generics(n)
		t := cmp.Or(w.typeOf(n.Field("type")), w.AnyOf(w.bounds(n.Field("bounds"))))
		w.Definition(index).TypeParams, w.Definition(index).Type = params, t
		// A type has the members of what it dereferences to, without being one of its kind.
		if d.Name == "Target" && w.trait != 0 && w.Parent >= 0 && t != 0 {
			w.Definition(w.Parent).Bases = []facts.ExprID{w.Derive(facts.OpMeta, t)}
		}
	})
}

func (w *walker) valueItem(n parse.Node, kind facts.Kind) {
	d := w.outline(n, kind, n.Field("value").Or(n.Find(";")))
	d.Type = w.typeOf(n.Field("type"))
	w.InDefinition(w.defineItem(n, d), func() { w.value(n.Field("value")) })
}

func (w *walker) implItem(n parse.Node) {
	target, trait, outer := n.Field("type"), n.Field("trait"), w.trait
	d := w.outline(n, facts.Module, n.Field("body"))
	w.InBlock(func() {
		w.generics(n)
		d.Name, d.Receiver, w.trait = cmp.Or(lastTypeName(target), "_"), w.typeOf(target), w.typeOf(trait)
		d.Receiver, d.Exported = cmp.Or(d.Receiver, w.Builtin("")), true
		// A block for every type with some trait adds to that trait.
		if param := w.Expr(w.Expr(w.Expr(d.Receiver).A).A); param.Op == facts.OpTypeParam {
			d.Name = cmp.Or(w.Expr(w.Expr(param.A).A).Name, d.Name)
		}
		if w.trait != 0 && !isPlainTrait(lastTypeName(trait)) {
			d.Bases = []facts.ExprID{w.trait}
		}
		w.InContainer(w.Define(d), func() { n.Field("body").Each(w.item) })
	})
	w.trait = outer
}
