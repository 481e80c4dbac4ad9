package java

import (
	"cmp"
	"strings"

	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/code/parse"
)

func (w *walker) value(n parse.Node) facts.ExprID { return w.valueAs(n, 0) }

// valueAs walks a statement, or an expression in a place that expects a type.
func (w *walker) valueAs(n parse.Node, expected facts.ExprID) facts.ExprID {
	switch n.Kind() {
	case "":
		return 0
	case "identifier":
		return w.Variable(n)
	case "this":
		return w.Self
	case "super":
		return w.Derive(facts.OpSuper, w.Self)
	case "field_access":
		object, name := w.value(n.Field("object")), n.Field("field")
		if name.Kind() == "this" {
			return w.Instance(object)
		}
		return w.Selects(object, name.Text(), name.Line())
	case "method_invocation":
		return w.invocation(n)
	case "object_creation_expression":
		return w.creation(n)
	case "method_reference":
		return w.methodReference(n)
	case "lambda_expression":
		return w.Lambda(expected, func() []facts.Param { return w.lambdaParts(n, expected) })
	case "parenthesized_expression":
		return w.valueAs(n.Child(0), expected)
	case "cast_expression":
		t := w.typeOf(n.Field("type"))
		w.valueAs(n.Field("value"), t)
		return t
	case "assignment_expression":
		left := w.value(n.Field("left"))
		w.valueAs(n.Field("right"), left)
		return left
	case "ternary_expression":
		w.value(n.Field("condition"))
		return w.Union(w.valueAs(n.Field("consequence"), expected), w.valueAs(n.Field("alternative"), expected))
	case "binary_expression":
		return w.Operation(n.Field("operator").Kind(), w.value(n.Field("left")), w.value(n.Field("right")))
	case "unary_expression", "update_expression":
		return w.value(n.Child(0))
	case "array_access":
		array := w.value(n.Field("array"))
		w.value(n.Field("index"))
		return w.Derive(facts.OpIndex, array)
	}
	return w.literal(n)
}

// literal walks an expression whose type its form gives.
func (w *walker) literal(n parse.Node) facts.ExprID {
	switch kind := n.Kind(); kind {
	case "string_literal":
		return w.Builtin("String")
	case "character_literal":
		return w.Builtin("char")
	case "true", "false":
		return w.Builtin("boolean")
	case "null_literal":
		return w.Null()
	case "class_literal":
		return w.Builtin("Class", w.typeOf(n.Child(0)))
	case "array_creation_expression":
		t := w.dimensioned(w.typeOf(n.Field("type")), n)
		w.value(n.Field("value"))
		return t
	case "instanceof_expression":
		w.value(n.Field("left"))
		w.value(n.Field("pattern"))
		if t := w.typeOf(n.Field("right")); n.Field("name").Exists() {
			w.Declare(n.Field("name").Text(), t)
		}
		return w.Builtin("boolean")
	case "type_identifier", "scoped_type_identifier", "generic_type", "array_type":
		return w.typeOf(n)
	default:
		if whole := strings.HasSuffix(kind, "integer_literal"); whole || strings.HasSuffix(kind, "point_literal") {
			return w.Number(n.Text(), whole)
		}
	}
	w.statement(n)
	return 0
}

func (w *walker) statement(n parse.Node) {
	switch n.Kind() {
	case "block", "constructor_body", "for_statement", "catch_clause", "try_with_resources_statement", "switch_rule":
		w.InBlock(func() { n.Walk(w.value) })
	case "compact_constructor_declaration":
		w.value(n.Field("body"))
	case "enhanced_for_statement":
		w.InBlock(func() {
			item, items := w.typeOf(n.Field("type")), w.value(n.Field("value"))
			w.Declare(n.Field("name").Text(), cmp.Or(item, w.Derive(facts.OpEach, items)))
			w.value(n.Field("body"))
		})
	case "switch_expression":
		w.InBlock(func() { w.cases(n.Field("body"), w.value(n.Field("condition"))) })
	case "return_statement":
		w.Returns(w.valueAs(n.Child(0), w.DeclaredResult()))
	case "explicit_constructor_invocation":
		made := w.Superclass()
		if n.Field("constructor").Kind() == "this" {
			made = w.OwnType()
		}
		w.value(n.Field("object"))
		w.Delegate(made, n.Line(), w.arguments(n.Field("arguments")))
	case "annotation", "marker_annotation":
		annotation := w.typeOf(n.Field("name"))
		for argument := range n.Field("arguments").Children() {
			if key := argument.Field("key"); key.Exists() {
				w.MemberCallee(annotation, key)
			}
			w.value(argument.Field("value").Or(argument))
		}
	case "labeled_statement":
		w.value(n.Child(1))
	case "break_statement", "continue_statement":
	default:
		w.declaration(n)
	}
}

// cases walks those of a switch, whose labels name the constants of its subject's enum.
func (w *walker) cases(body parse.Node, subject facts.ExprID) {
	for group := range body.Children() {
		for n := range group.Children() {
			if n.Kind() == "switch_label" && !n.Has("pattern") {
				w.WithReceiver(subject, func() { n.Walk(w.value) })
			} else {
				w.value(n)
			}
		}
	}
}

func (w *walker) invocation(n parse.Node) facts.ExprID {
	object, name := n.Field("object"), n.Field("name")
	switch name.Text() {
	case superCall:
		w.Delegate(w.Superclass(), n.Line(), w.arguments(n.Field("arguments")))
		return 0
	case thisCall:
		w.Delegate(w.OwnType(), n.Line(), w.arguments(n.Field("arguments")))
		return 0
	}
	receiver := w.value(object)
	if object.Kind() != "super" && n.Has("super") { // Interface.super.method()
		receiver = w.Derive(facts.OpSuper, w.Self)
	}
	typeArgs := n.Field("type_arguments").Map(w.typeOf)
	mark := w.Mark()
	if object.Exists() {
		return w.CallWith(mark, w.MemberCallee(receiver, name), typeArgs, w.arguments(n.Field("arguments")))
	}
	return w.CallWith(mark, w.BareCallee(name), typeArgs, w.arguments(n.Field("arguments")))
}

func (w *walker) arguments(list parse.Node) func(*parse.Call) {
	return func(c *parse.Call) {
		for n := range list.Children() {
			if n.Kind() == "lambda_expression" {
				c.Positional(w.valueAs(n, c.Expected()))
			} else {
				c.Positional(w.value(n))
			}
		}
	}
}

func (w *walker) creation(n parse.Node) facts.ExprID {
	name, outer := n.Field("type"), n.Find(".").Previous()
	enclosing := w.value(outer)
	mark := w.Mark()
	var instance facts.ExprID
	if outer.Exists() { // outer.new Inner()
		instance = w.Instance(w.Selects(enclosing, name.Child(0).Or(name).Text(), name.Line()))
	} else {
		instance = w.typeOf(name)
	}
	made := w.Construct(mark, instance, w.arguments(n.Field("arguments")))
	if body := n.Find("class_body"); body.Exists() {
		return w.AnonymousClass(n, body, []facts.ExprID{w.Concrete(instance)}, func() { body.Walk(w.value) })
	}
	if name.Kind() == "generic_type" && !name.Find("type_arguments").Child(0).Exists() {
		return made // its type arguments follow from the call's
	}
	return instance
}

func (w *walker) methodReference(n parse.Node) facts.ExprID {
	if owner := w.value(n.Child(0)); !n.Has("new") {
		return w.MemberCallee(owner, n.LastChild())
	} else if w.Expr(owner).Op != facts.OpInstance {
		return w.FuncType([]facts.Param{{Variadic: true}}, w.Instance(owner))
	}
	return 0
}

func (w *walker) lambdaParts(n parse.Node, expected facts.ExprID) []facts.Param {
	list := n.Field("parameters")
	params := w.parameters(list, expected)
	if list.Kind() == "identifier" {
		params = []facts.Param{{Type: w.DeriveN(facts.OpParam, expected, 0)}}
		w.Declare(list.Text(), params[0].Type)
	}
	if body := n.Field("body"); body.Kind() == "block" {
		w.value(body)
	} else {
		w.Returns(w.valueAs(body, w.DeclaredResult()))
	}
	return params
}
