package lang

import "strings"

func (w *javaWalker) children(n node) {
	for c := range n.children() {
		w.value(c)
	}
}

func (w *javaWalker) value(n node) ExprID { return w.valueAs(n, 0) }

// valueAs walks a statement, or an expression in a place that expects a type.
func (w *javaWalker) valueAs(n node, expected ExprID) ExprID {
	switch n.kind() {
	case "":
		return 0
	case "identifier":
		return w.variable(n)
	case "this":
		return w.self
	case "super":
		return w.derive(OpSuper, w.self)
	case "field_access":
		object, name := w.value(n.field("object")), n.field("field")
		if name.kind() == "this" {
			return w.instance(object)
		}
		return w.selects(object, name.text(), name.line())
	case "method_invocation":
		return w.invocation(n)
	case "object_creation_expression":
		return w.creation(n)
	case "method_reference":
		return w.methodReference(n)
	case "lambda_expression":
		return w.lambda(expected, func() []Param { return w.lambdaParts(n, expected) })
	case "parenthesized_expression":
		return w.valueAs(n.child(0), expected)
	case "cast_expression":
		t := w.typeOf(n.field("type"))
		w.valueAs(n.field("value"), t)
		return t
	case "assignment_expression":
		left := w.value(n.field("left"))
		w.valueAs(n.field("right"), left)
		return left
	case "ternary_expression":
		w.value(n.field("condition"))
		return w.union(w.valueAs(n.field("consequence"), expected), w.valueAs(n.field("alternative"), expected))
	case "binary_expression":
		return w.operation(n.field("operator").kind(), w.value(n.field("left")), w.value(n.field("right")))
	case "unary_expression", "update_expression":
		return w.value(n.child(0))
	case "array_access":
		array := w.value(n.field("array"))
		w.value(n.field("index"))
		return w.derive(OpIndex, array)
	}
	return w.literal(n)
}

// literal walks an expression whose type its form gives.
func (w *javaWalker) literal(n node) ExprID {
	switch kind := n.kind(); kind {
	case "string_literal":
		return w.builtin("String")
	case "character_literal":
		return w.builtin("char")
	case "true", "false":
		return w.builtin("boolean")
	case "null_literal":
		return w.null()
	case "class_literal":
		return w.builtin("Class", w.typeOf(n.child(0)))
	case "array_creation_expression":
		t := w.dimensioned(w.typeOf(n.field("type")), n)
		w.value(n.field("value"))
		return t
	case "instanceof_expression":
		w.value(n.field("left"))
		w.value(n.field("pattern"))
		if t := w.typeOf(n.field("right")); n.field("name").exists() {
			w.declare(n.field("name").text(), t)
		}
		return w.builtin("boolean")
	case "type_identifier", "scoped_type_identifier", "generic_type", "array_type":
		return w.typeOf(n)
	default:
		if whole := strings.HasSuffix(kind, "integer_literal"); whole || strings.HasSuffix(kind, "point_literal") {
			return w.number(n.text(), whole)
		}
	}
	w.statement(n)
	return 0
}

func (w *javaWalker) statement(n node) {
	switch n.kind() {
	case "block", "constructor_body", "for_statement", "catch_clause", "try_with_resources_statement", "switch_rule":
		w.inBlock(func() { w.children(n) })
	case "compact_constructor_declaration":
		w.value(n.field("body"))
	case "enhanced_for_statement":
		w.inBlock(func() {
			item, items := w.typeOf(n.field("type")), w.value(n.field("value"))
			if item == 0 {
				item = w.derive(OpEach, items)
			}
			w.declare(n.field("name").text(), item)
			w.value(n.field("body"))
		})
	case "switch_expression":
		w.inBlock(func() { w.cases(n.field("body"), w.value(n.field("condition"))) })
	case "return_statement":
		w.returns(w.valueAs(n.child(0), w.promised()))
	case "explicit_constructor_invocation":
		made := w.superclass()
		if n.field("constructor").kind() == "this" {
			made = w.ownType()
		}
		w.value(n.field("object"))
		w.delegate(made, n.line(), w.arguments(n.field("arguments")))
	case "annotation", "marker_annotation":
		annotation := w.typeOf(n.field("name"))
		for argument := range n.field("arguments").children() {
			if key := argument.field("key"); key.exists() {
				w.memberCallee(annotation, key)
			}
			w.value(argument.field("value").or(argument))
		}
	case "labeled_statement":
		w.value(n.child(1))
	case "break_statement", "continue_statement":
	default:
		if !w.declaration(n) {
			w.children(n)
		}
	}
}

// cases walks those of a switch, whose labels name the constants of its subject's enum.
func (w *javaWalker) cases(body node, subject ExprID) {
	for group := range body.children() {
		for n := range group.children() {
			if n.kind() == "switch_label" && !n.has("pattern") {
				w.withReceiver(subject, func() { w.children(n) })
			} else {
				w.value(n)
			}
		}
	}
}

func (w *javaWalker) invocation(n node) ExprID {
	object, name := n.field("object"), n.field("name")
	receiver := w.value(object)
	if object.kind() != "super" && n.has("super") { // Interface.super.method()
		receiver = w.derive(OpSuper, w.self)
	}
	typeArgs := w.typesOf(n.field("type_arguments"))
	mark := w.mark()
	if object.exists() {
		return w.callWith(mark, w.memberCallee(receiver, name), typeArgs, w.arguments(n.field("arguments")))
	}
	return w.callWith(mark, w.bareCallee(name), typeArgs, w.arguments(n.field("arguments")))
}

func (w *javaWalker) arguments(list node) func(*call) {
	return func(c *call) {
		for n := range list.children() {
			if n.kind() == "lambda_expression" {
				c.positional(w.valueAs(n, c.expected()))
			} else {
				c.positional(w.value(n))
			}
		}
	}
}

func (w *javaWalker) creation(n node) ExprID {
	name, outer := n.field("type"), n.find(".").previous()
	enclosing := w.value(outer)
	mark := w.mark()
	var instance ExprID
	if outer.exists() { // outer.new Inner()
		instance = w.instance(w.selects(enclosing, name.child(0).or(name).text(), name.line()))
	} else {
		instance = w.typeOf(name)
	}
	made := w.construct(mark, instance, w.arguments(n.field("arguments")))
	if body := n.find("class_body"); body.exists() {
		return w.anonymousClass(n, body, []ExprID{w.concrete(instance)}, func() { w.children(body) })
	}
	if name.kind() == "generic_type" && !name.find("type_arguments").child(0).exists() {
		return made // its type arguments follow from the call's
	}
	return instance
}

func (w *javaWalker) methodReference(n node) ExprID {
	if owner := w.value(n.child(0)); !n.has("new") {
		return w.memberCallee(owner, n.lastChild())
	} else if w.expr(owner).Op != OpInstance {
		return w.funcType([]Param{{Variadic: true}}, w.instance(owner))
	}
	return 0
}

func (w *javaWalker) lambdaParts(n node, expected ExprID) []Param {
	list := n.field("parameters")
	params := w.parameters(list, expected)
	if list.kind() == "identifier" {
		params = []Param{{Type: w.deriveN(OpParam, expected, 0)}}
		w.declare(list.text(), params[0].Type)
	}
	if body := n.field("body"); body.kind() == "block" {
		w.value(body)
	} else {
		w.returns(w.valueAs(body, w.promised()))
	}
	return params
}
