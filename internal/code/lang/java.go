package lang

import (
	"context"
	"slices"
	"strings"

	javagrammar "github.com/smacker/go-tree-sitter/java"
)

func init() {
	register(&Language{Name: "java", Fence: "java", Family: "jvm", extensions: []string{".java"}, version: 1, walk: walkJava})
}

var javaGrammar = grammar{load: javagrammar.GetLanguage, comment: "//"}

type javaWalker struct{ nominalWalker }

func walkJava(ctx context.Context, b *builder) error {
	w := javaWalker{newNominalWalker(b)}
	starts := []string{"public ", "class ", "final ", "abstract ", "interface ", "enum ", "record "}
	return javaGrammar.walkFile(ctx, b, starts, func(n node) { w.value(n) })
}

// declaration walks n if it is one.
func (w *javaWalker) declaration(n node) bool {
	switch n.kind() {
	case "package_declaration":
		w.facts.Package = strings.Join(strings.Fields(n.lastChild().text()), "")
	case "import_declaration":
		w.importPath(n, javaPath(n.child(0)), "", n.has("asterisk"))
	case "module_declaration":
	case "class_declaration", "record_declaration":
		w.class(Class, n)
	case "interface_declaration", "annotation_type_declaration":
		w.class(Interface, n)
	case "enum_declaration":
		w.class(Enum, n)
	case "enum_constant":
		w.enumConstant(n)
	case "method_declaration", "annotation_type_element_declaration":
		w.method(Method, n)
	case "constructor_declaration":
		w.method(Constructor, n)
	case "field_declaration", "constant_declaration":
		w.fields(n)
	case "local_variable_declaration":
		w.value(n.find("modifiers"))
		declared := w.typeOf(n.field("type"))
		for declarator := range n.children() {
			if declarator.kind() == "variable_declarator" {
				w.local(declarator, declared)
			}
		}
	case "resource":
		if !n.field("name").exists() {
			return false
		}
		w.local(n, w.typeOf(n.field("type")))
	case "catch_formal_parameter":
		w.local(n, w.anyOf(w.typesOf(n.find("catch_type"))))
	case "type_pattern", "record_pattern_component":
		w.declare(n.lastChild().text(), w.typeOf(n.child(0)))
	default:
		return false
	}
	return true
}

func javaPath(n node) []node {
	if n.kind() == "scoped_identifier" {
		return append(javaPath(n.field("scope")), n.field("name"))
	}
	return []node{n}
}

func (w *javaWalker) class(kind Kind, n node) {
	w.value(n.find("modifiers"))
	name, body := n.field("name"), n.field("body")
	d := w.outline(kind, n, name, body)
	if slices.ContainsFunc(w.facts.Imports, func(imp Import) bool { return strings.HasPrefix(imp.Module, "lombok") }) {
		d.Flags |= Open
	}
	w.defineType(d, func(d *Definition) {
		d.TypeParams = w.typeParams(n)
		for _, base := range w.typesOf(n.field("superclass")) {
			d.Bases = append(d.Bases, w.concrete(base))
		}
		d.Bases = append(d.Bases, w.typesOf(n.field("interfaces").or(n.find("extends_interfaces")).child(0))...)
		if kind == Enum {
			d.Bases = append(d.Bases, w.builtin("Enum", w.ownType()))
		}
	}, func() {
		w.value(n.field("permits"))
		w.components(name, n.field("parameters"))
		w.children(body)
	})
}

// components defines a record's constructor and fields.
func (w *javaWalker) components(name, list node) {
	if !list.exists() {
		return
	}
	var params []Param
	w.defineCallable(headerConstructor(name, list), func(d *Definition) {
		params = w.parameters(list, 0)
		d.Params = params
	})
	position := 0
	for n := range list.children() {
		if position < len(params) && n.field("name").text() == params[position].Name {
			field := w.outline(Field, n, n.field("name"), n.none())
			field.Type, field.Flags = params[position].Type, Property
			w.define(field)
		}
		position++
	}
}

func (w *javaWalker) enumConstant(n node) {
	w.value(n.find("modifiers"))
	enum, body := w.ownType(), n.field("body")
	w.defineEnumConstant(n, n.field("name"), body, func() {
		if arguments := n.field("arguments"); arguments.exists() {
			w.delegate(enum, arguments.line(), w.arguments(arguments))
		}
		if body.exists() {
			w.anonymousClass(n, body, []ExprID{enum}, func() { w.children(body) })
		}
	})
}

func (w *javaWalker) method(kind Kind, n node) {
	w.value(n.find("modifiers"))
	body := n.field("body")
	d := w.outline(kind, n, n.field("name"), body)
	if !body.exists() {
		d.Flags |= Declaration
	}
	w.defineCallable(d, func(d *Definition) {
		d.TypeParams = w.typeParams(n)
		d.Type = w.typeOf(n.field("type"))
		d.Params, w.function.declared = w.parameters(n.field("parameters"), 0), d.Type
		w.value(n.find("throws"))
		w.value(body.or(n.field("value")))
	})
}

// parameters declares those of a method, or of a lambda that is expected to have a type.
func (w *javaWalker) parameters(list node, expected ExprID) []Param {
	var params []Param
	for n := range list.children() {
		w.value(n.find("modifiers"))
		p := Param{Name: n.field("name").or(n).text()}
		var held ExprID
		switch n.kind() {
		case "receiver_parameter":
			continue
		case "spread_parameter":
			name := n.find("variable_declarator")
			p = Param{Name: name.field("name").text(), Variadic: true}
			for c := range n.children() {
				if c != name && c.kind() != "modifiers" {
					p.Type = w.typeOf(c)
				}
			}
			held = w.collection(0, p.Type)
		default:
			if p.Type = w.dimensioned(w.typeOf(n.field("type")), n); p.Type == 0 {
				p.Type = w.deriveN(OpParam, expected, len(params))
			}
			held = p.Type
		}
		w.declare(p.Name, held)
		params = append(params, p)
	}
	return params
}

func (w *javaWalker) fields(n node) {
	w.value(n.find("modifiers"))
	declared, kind := w.typeOf(n.field("type")), Field
	if n.kind() == "constant_declaration" || hasModifier(n, "static") && hasModifier(n, "final") {
		kind = Constant
	}
	for declarator := range n.children() {
		if declarator.kind() == "variable_declarator" {
			initial := declarator.field("value")
			d := w.outline(kind, n, declarator.field("name"), initial)
			d.Type = w.dimensioned(declared, declarator)
			w.defineValue(d, func() ExprID { return w.valueAs(initial, declared) })
		}
	}
}

func (w *javaWalker) local(n node, declared ExprID) {
	if value := w.valueAs(n.field("value"), declared); declared == 0 {
		declared = value
	}
	w.declare(n.field("name").text(), w.dimensioned(declared, n))
}

// dimensioned makes an array of a type, once for each pair of brackets that n has.
func (w *javaWalker) dimensioned(element ExprID, n node) ExprID {
	for c := range n.children() {
		switch c.kind() {
		case "dimensions":
			for range min(strings.Count(c.text(), "["), maxAlternatives) {
				element = w.collection(0, element)
			}
		case "dimensions_expr":
			w.children(c)
			element = w.collection(0, element)
		}
	}
	return element
}

func (w *javaWalker) typeParams(n node) []ExprID {
	return w.declareTypeParams(n.field("type_parameters"), "type_identifier", func(param node) ExprID {
		return w.anyOf(w.typesOf(param.find("type_bound")))
	})
}

func (w *javaWalker) typesOf(list node) []ExprID {
	var types []ExprID
	for n := range list.children() {
		types = append(types, w.typeOf(n))
	}
	return types
}

// typeOf returns a value of the type n.
func (w *javaWalker) typeOf(n node) ExprID {
	switch n.kind() {
	case "integral_type", "floating_point_type", "boolean_type", "void_type":
		return w.builtin(n.text())
	case "array_type":
		return w.dimensioned(w.typeOf(n.field("element")), n)
	case "generic_type":
		return w.genericType(n.child(0), w.typesOf(n.find("type_arguments")))
	case "wildcard", "annotated_type":
		return w.typeOf(n.lastChild())
	case "type_identifier", "scoped_type_identifier", "identifier", "scoped_identifier":
		return w.genericType(n, nil)
	}
	return 0
}

func (w *javaWalker) genericType(n node, args []ExprID) ExprID {
	if n.child(0).exists() {
		return w.namedType(w.typeOf(n.child(0)), n.lastChild().text(), n.endLine(), args)
	}
	if n.text() == "var" {
		return 0
	}
	return w.namedType(0, n.text(), n.line(), args)
}
