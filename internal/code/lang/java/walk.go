package java

import (
	"cmp"
	"context"
	"slices"
	"strings"

	javagrammar "github.com/smacker/go-tree-sitter/java"

	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/code/lang/javalike"
	"github.com/dossier/dossier/internal/code/parse"
)

var grammar = parse.Grammar{Load: javagrammar.GetLanguage, Gaps: gaps, Comment: "//"}

type walker struct{ javalike.Walker }

func walkFile(ctx context.Context, b *parse.Builder) error {
	w := walker{javalike.NewWalker(b)}
	starts := []string{"public ", "class ", "final ", "abstract ", "interface ", "enum ", "record "}
	return grammar.WalkFile(ctx, b, starts, func(n parse.Node) { w.value(n) })
}

// declaration walks one, or else the parts of n.
func (w *walker) declaration(n parse.Node) {
	switch n.Kind() {
	case "package_declaration":
		w.Facts.Package = strings.Join(strings.Fields(n.LastChild().Text()), "")
	case "import_declaration":
		w.ImportPath(n, dottedNames(n.Child(0)), "", n.Has("asterisk"))
	case "module_declaration":
	case "class_declaration", "record_declaration":
		w.class(facts.Class, n)
	case "interface_declaration", "annotation_type_declaration":
		w.class(facts.Interface, n)
	case "enum_declaration":
		w.class(facts.Enum, n)
	case "enum_constant":
		w.enumConstant(n)
	case "method_declaration", "annotation_type_element_declaration":
		if w.InType() {
			w.method(facts.Method, n)
		} else { // in a compact source file
			w.method(facts.Function, n)
		}
	case "constructor_declaration":
		w.method(facts.Constructor, n)
	case "field_declaration", "constant_declaration":
		w.fields(n)
	case "local_variable_declaration":
		if !w.InLocalScope() && w.Parent < 0 {
			w.fields(n)
			break
		}
		w.value(n.Find("modifiers"))
		declared := w.typeOf(n.Field("type"))
		for declarator := range n.OfKind("variable_declarator") {
			w.local(declarator, declared)
		}
	case "resource":
		if n.Field("name").Exists() {
			w.local(n, w.typeOf(n.Field("type")))
		} else {
			n.Walk(w.value)
		}
	case "catch_formal_parameter":
		w.local(n, w.AnyOf(n.Find("catch_type").Map(w.typeOf)))
	case "type_pattern", "record_pattern":
		w.pattern(n, 0)
	default:
		n.Walk(w.value)
	}
}

// pattern declares the variables that a value is taken apart into.
func (w *walker) pattern(n parse.Node, value facts.ExprID) {
	if !n.Is("record_pattern") {
		if n.Child(1).Exists() {
			w.Declare(n.LastChild().Text(), cmp.Or(w.typeOf(n.Child(0)), value))
		}
		return
	}
	var record facts.ExprID
	if name := n.Child(0); name.Is("identifier") {
		for part := range strings.SplitSeq(w.Unmended[name.From():name.To()], ".") {
			record = w.NamedType(record, part, name.Line(), nil)
		}
	} else {
		record = w.typeOf(name)
	}
	for i, component := range n.LastChild().List() {
		w.pattern(component, w.DeriveN(facts.OpNth, record, i))
	}
}

func dottedNames(n parse.Node) []parse.Node {
	if n.Kind() == "scoped_identifier" {
		return append(dottedNames(n.Field("scope")), n.Field("name"))
	}
	return []parse.Node{n}
}

func (w *walker) class(kind facts.Kind, n parse.Node) {
	w.value(n.Find("modifiers"))
	name, body := n.Field("name"), n.Field("body")
	d := w.Outline(kind, n, name, body)
	d.FlagIf(slices.ContainsFunc(w.Facts.Imports, func(imp facts.Import) bool { return strings.HasPrefix(imp.Module, "lombok") }), facts.Open)
	w.DefineType(d, func(d *facts.Definition) {
		d.TypeParams = w.typeParams(n)
		d.Bases = convert.All(n.Field("superclass").Map(w.typeOf), w.Concrete)
		d.Bases = append(d.Bases, n.Field("interfaces").Or(n.Find("extends_interfaces")).Child(0).Map(w.typeOf)...)
		if kind == facts.Enum {
			d.Bases = append(d.Bases, w.Builtin("Enum", w.OwnType()))
		}
	}, func() {
		w.value(n.Field("permits"))
		w.components(name, n.Field("parameters"))
		body.Walk(w.value)
	})
}

// components defines a record's constructor and fields.
func (w *walker) components(name, list parse.Node) {
	if !list.Exists() {
		return
	}
	params := w.DefineHeaderConstructor(name, list, func() []facts.Param { return w.parameters(list, 0) })
	for position, n := range list.List() {
		if position < len(params) && n.Field("name").Text() == params[position].Name {
			field := w.Outline(facts.Field, n, n.Field("name"), n.None())
			field.Type, field.Flags = params[position].Type, facts.Property
			w.Define(field)
		}
	}
}

func (w *walker) enumConstant(n parse.Node) {
	w.value(n.Find("modifiers"))
	enum, body := w.OwnType(), n.Field("body")
	w.DefineEnumConstant(n, n.Field("name"), body, func() {
		if arguments := n.Field("arguments"); arguments.Exists() {
			w.Delegate(enum, arguments.Line(), w.arguments(arguments))
		}
		if body.Exists() {
			w.AnonymousClass(n, body, []facts.ExprID{enum}, func() { body.Walk(w.value) })
		}
	})
}

func (w *walker) method(kind facts.Kind, n parse.Node) {
	w.value(n.Find("modifiers"))
	body := n.Field("body")
	d := w.Outline(kind, n, n.Field("name"), body)
	d.FlagIf(!body.Exists(), facts.Declaration)
	w.DefineCallable(d, func(d *facts.Definition) {
		d.TypeParams = w.typeParams(n)
		d.Type = w.typeOf(n.Field("type"))
		d.Params, w.Function.Declared = w.parameters(n.Field("parameters"), 0), d.Type
		w.value(n.Find("throws"))
		w.value(body.Or(n.Field("value")))
	})
}

// parameters declares those of a method, or of a lambda that is expected to have a type.
func (w *walker) parameters(list parse.Node, expected facts.ExprID) []facts.Param {
	var params []facts.Param
	for n := range list.Children() {
		w.value(n.Find("modifiers"))
		p := facts.Param{Name: n.Field("name").Or(n).Text()}
		var held facts.ExprID
		switch n.Kind() {
		case "receiver_parameter":
			continue
		case "spread_parameter":
			name := n.Find("variable_declarator")
			p = facts.Param{Name: name.Field("name").Text(), Variadic: true}
			for c := range n.Children() {
				if c != name && c.Kind() != "modifiers" {
					p.Type = w.typeOf(c)
				}
			}
			held = w.Collection(0, p.Type)
		default:
			if p.Type = w.dimensioned(w.typeOf(n.Field("type")), n); p.Type == 0 {
				p.Type = w.DeriveN(facts.OpParam, expected, len(params))
			}
			held = p.Type
		}
		w.Declare(p.Name, held)
		params = append(params, p)
	}
	return params
}

func (w *walker) fields(n parse.Node) {
	w.value(n.Find("modifiers"))
	declared, kind := w.typeOf(n.Field("type")), facts.Field
	if n.Kind() == "constant_declaration" || javalike.HasModifier(n, "static") && javalike.HasModifier(n, "final") {
		kind = facts.Constant
	} else if !w.InType() {
		kind = facts.Variable
	}
	for declarator := range n.OfKind("variable_declarator") {
		initial := declarator.Field("value")
		d := w.Outline(kind, n, declarator.Field("name"), initial)
		d.Type = w.dimensioned(declared, declarator)
		w.DefineValue(d, func() facts.ExprID { return w.valueAs(initial, declared) })
	}
}

func (w *walker) local(n parse.Node, declared facts.ExprID) {
	value := w.valueAs(n.Field("value"), declared)
	w.Declare(n.Field("name").Text(), w.dimensioned(cmp.Or(declared, value), n))
}

// dimensioned makes an array of a type, once for each pair of brackets that n has.
func (w *walker) dimensioned(element facts.ExprID, n parse.Node) facts.ExprID {
	for c := range n.Children() {
		switch c.Kind() {
		case "dimensions":
			for range min(strings.Count(c.Text(), "["), parse.MaxAlternatives) {
				element = w.Collection(0, element)
			}
		case "dimensions_expr":
			c.Walk(w.value)
			element = w.Collection(0, element)
		}
	}
	return element
}

func (w *walker) typeParams(n parse.Node) []facts.ExprID {
	return w.DeclareTypeParams(n.Field("type_parameters"), "type_identifier", func(param parse.Node) facts.ExprID {
		return w.AnyOf(param.Find("type_bound").Map(w.typeOf))
	})
}

// typeOf returns a value of the type n.
func (w *walker) typeOf(n parse.Node) facts.ExprID {
	switch n.Kind() {
	case "integral_type", "floating_point_type", "boolean_type", "void_type":
		return w.Builtin(n.Text())
	case "array_type":
		return w.dimensioned(w.typeOf(n.Field("element")), n)
	case "generic_type":
		return w.genericType(n.Child(0), n.Find("type_arguments").Map(w.typeOf))
	case "wildcard", "annotated_type":
		return w.typeOf(n.LastChild())
	case "type_identifier", "scoped_type_identifier", "identifier", "scoped_identifier":
		return w.genericType(n, nil)
	}
	return 0
}

func (w *walker) genericType(n parse.Node, args []facts.ExprID) facts.ExprID {
	if n.Child(0).Exists() {
		return w.NamedType(w.typeOf(n.Child(0)), n.LastChild().Text(), n.EndLine(), args)
	}
	if n.Text() == "var" {
		return 0
	}
	return w.NamedType(0, n.Text(), n.Line(), args)
}
