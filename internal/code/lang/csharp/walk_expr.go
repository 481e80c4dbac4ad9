package csharp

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
	case "base":
		return w.Derive(facts.OpSuper, w.Self)
	case "member_access_expression", "conditional_access_expression":
		return w.access(n)
	case "invocation_expression":
		return w.invocation(n)
	case "object_creation_expression":
		mark := w.Mark()
		made := w.typeOf(n.Field("type"))
		w.Construct(mark, made, w.arguments(n.Field("arguments")))
		return w.initialize(made, n.Field("initializer"))
	case "implicit_object_creation_expression":
		w.Delegate(expected, n.Line(), w.arguments(n.Find("argument_list")))
		return w.initialize(expected, n.Find("initializer_expression"))
	case "with_expression":
		return w.initialize(w.value(n.Child(0)), n)
	case "lambda_expression", "anonymous_method_expression":
		return w.Lambda(expected, func() []facts.Param { return w.lambdaParts(n, expected) })
	case "parenthesized_expression", "arrow_expression_clause", "prefix_unary_expression", "postfix_unary_expression",
		"checked_expression", "ref_expression", "constant_pattern":
		return w.valueAs(n.Child(0), expected)
	case "await_expression":
		return w.Derive(facts.OpAwait, w.value(n.Child(0)))
	case "assignment_expression":
		left := w.value(n.Field("left"))
		w.valueAs(n.Field("right"), left)
		return left
	case "conditional_expression":
		w.value(n.Field("condition"))
		return w.Union(w.valueAs(n.Field("consequence"), expected), w.valueAs(n.Field("alternative"), expected))
	case "binary_expression":
		return w.Operation(n.Field("operator").Kind(), w.value(n.Field("left")), w.value(n.Field("right")))
	case "element_access_expression":
		items := w.value(n.Field("expression"))
		w.arguments(n.Field("subscript"))(w.Subscript())
		return w.Derive(facts.OpIndex, items)
	}
	return w.literal(n)
}

// literal walks an expression whose type its form gives.
func (w *walker) literal(n parse.Node) facts.ExprID {
	switch n.Kind() {
	case "string_literal", "verbatim_string_literal", "raw_string_literal", "interpolated_string_expression":
		n.Walk(w.value)
		return w.Builtin("String")
	case "character_literal":
		return w.Builtin("char")
	case "boolean_literal", "is_pattern_expression", "is_expression":
		n.Walk(w.value)
		return w.Builtin("boolean")
	case "null_literal":
		return w.Null()
	case "integer_literal", "real_literal":
		return w.Number(n.Text(), n.Kind() == "integer_literal")
	case "typeof_expression":
		w.typeOf(n.Field("type"))
		return w.Builtin("Type")
	case "cast_expression", "default_expression", "array_creation_expression":
		t := w.typeOf(n.Field("type"))
		w.valueAs(n.Field("value").Or(n.Find("initializer_expression")), t)
		return t
	case "as_expression":
		w.value(n.Field("left"))
		return w.typeOf(n.Field("right"))
	case "implicit_array_creation_expression":
		return w.Collection(0, w.AnyOf(n.LastChild().Map(w.value)))
	case "anonymous_object_creation_expression":
		for c := range n.Children() {
			if c.Next().Kind() != "=" {
				w.value(c)
			}
		}
		return w.Builtin("anonymous")
	case "generic_name", "qualified_name", "alias_qualified_name", "predefined_type", "nullable_type", "array_type":
		return w.typeOf(n)
	case "declaration_expression", "declaration_pattern", "catch_declaration", "recursive_pattern", "var_pattern":
		return w.pattern(n)
	}
	w.statement(n)
	return 0
}

func (w *walker) statement(n parse.Node) {
	switch n.Kind() {
	case "block", "for_statement", "catch_clause", "using_statement", "switch_section", "switch_expression_arm", "query_expression":
		w.InBlock(func() { n.Walk(w.value) })
	case "foreach_statement":
		w.InBlock(func() {
			w.eachItem(n, n.Field("left"), n.Field("right"))
			w.value(n.Field("body"))
		})
	case "from_clause":
		w.eachItem(n, n.Field("name"), n.LastChild())
	case "let_clause":
		w.Declare(n.Child(0).Text(), w.value(n.LastChild()))
	case "return_statement":
		w.Returns(w.valueAs(n.Child(0), w.DeclaredResult()))
	case "attribute":
		w.attribute(n)
	case "argument", "labeled_statement":
		w.value(n.LastChild())
	case "preproc_if", "preproc_elif":
		for c := range n.Children() {
			if c.Role() != "condition" {
				w.value(c)
			}
		}
	case "goto_statement", "preproc_pragma":
	default:
		w.declaration(n)
	}
}

func (w *walker) eachItem(loop, name, items parse.Node) {
	item := w.Derive(facts.OpEach, w.value(items))
	w.designate(name, cmp.Or(w.typeOf(loop.Field("type")), item))
}

// pattern declares the variable that a test or an out argument gives a type.
func (w *walker) pattern(n parse.Node) facts.ExprID {
	t := w.typeOf(n.Field("type"))
	for part := range n.Find("property_pattern_clause").Children() {
		if name := part.Child(0); name.Kind() == "identifier" {
			w.Selects(t, name.Text(), name.Line())
		}
		w.value(part.LastChild())
	}
	w.value(n.Find("positional_pattern_clause"))
	w.designate(n.Field("name"), t)
	return t
}

// attribute calls a constructor, and then sets the properties that it names.
func (w *walker) attribute(n parse.Node) {
	mark := w.Mark()
	made := w.typeOf(n.Field("name"))
	w.Construct(mark, made, func(c *parse.Call) {
		for argument := range n.Find("attribute_argument_list").Children() {
			switch first := argument.Child(0); {
			case first.Kind() == "assignment_expression":
				w.initialize(made, argument)
			case first.Next().Kind() == "=":
				w.Selects(made, first.Text(), first.Line())
				w.value(argument.LastChild())
			case first.Next().Kind() == ":":
				c.Keyword(first.Text(), w.value(argument.LastChild()))
			default:
				c.Positional(w.value(first))
			}
		}
	})
}

// initialize walks the members that an initializer or a with expression sets, and returns the object.
func (w *walker) initialize(object facts.ExprID, list parse.Node) facts.ExprID {
	for n := range list.Children() {
		sets := n.Kind() == "assignment_expression" || n.Kind() == "with_initializer"
		if name := n.Child(0); sets && name.Kind() == "identifier" {
			w.valueAs(n.LastToken(), w.Selects(object, name.Text(), name.Line()))
		} else if n.Kind() == "lambda_expression" { // an item of a collection
			w.CallWith(w.Mark(), w.Slot(facts.Expr{Op: facts.OpMember, Name: "Add", N: int32(w.Parent), A: object, List: []facts.ExprID{0}}), nil, func(c *parse.Call) {
				c.Positional(w.valueAs(n, c.Expected()))
			})
		} else if list.Kind() != "with_expression" {
			w.value(n)
		}
	}
	return object
}

// splitAccess takes a.b or a?.b apart.
func splitAccess(n parse.Node) (object, name parse.Node) {
	if n.Kind() == "conditional_access_expression" {
		return n.Field("condition"), n.Find("member_binding_expression").Field("name")
	}
	return n.Field("expression"), n.Field("name")
}

func (w *walker) access(n parse.Node) facts.ExprID {
	object, name := splitAccess(n)
	switch {
	case name.Kind() == "generic_name":
		return w.typeOf(n)
	case !name.Exists():
		items := w.value(object)
		w.value(n.LastChild())
		return w.Derive(facts.OpIndex, items)
	}
	return w.Selects(w.value(object), name.Text(), name.Line())
}

func (w *walker) invocation(n parse.Node) facts.ExprID {
	function, arguments := n.Field("function"), n.Field("arguments")
	object, name := n.None(), function
	if strings.HasSuffix(function.Kind(), "access_expression") {
		object, name = splitAccess(function)
	}
	if name.Kind() != "identifier" && name.Kind() != "generic_name" {
		return w.CallWith(w.Mark(), w.value(function), nil, w.arguments(arguments))
	}
	if function.Text() == "nameof" {
		arguments.Walk(w.value)
		return w.Builtin("String")
	}
	receiver, typeArgs := w.value(object), name.Find("type_argument_list").Map(w.typeOf)
	mark, name := w.Mark(), name.Child(0).Or(name)
	var callee facts.ExprID
	switch l, _ := w.Scope.Lookup(name.Text(), false); {
	case object.Exists():
		callee = w.MemberCallee(receiver, name)
	case l != nil && !l.Named:
		callee = l.Value
	default:
		callee = w.BareCallee(name)
	}
	return w.CallWith(mark, callee, typeArgs, w.arguments(arguments))
}

func (w *walker) arguments(list parse.Node) func(*parse.Call) {
	return func(c *parse.Call) {
		for argument := range list.Children() {
			var expected facts.ExprID
			n := argument.LastToken()
			if n.Is("lambda_expression", "anonymous_method_expression", "declaration_expression") {
				expected = c.Expected()
			}
			var value facts.ExprID
			if n.Field("type").Kind() == "implicit_type" { // out var
				w.designate(n.Field("name"), expected)
			} else {
				value = w.valueAs(n, expected)
			}
			if name := argument.Field("name"); name.Exists() {
				c.Keyword(name.Text(), value)
			} else {
				c.Positional(value)
			}
		}
	}
}

func (w *walker) lambdaParts(n parse.Node, expected facts.ExprID) []facts.Param {
	params := w.parameters(n.Field("parameters"), expected)
	if body := n.Field("body").Or(n.LastChild()); body.Kind() == "block" {
		w.value(body)
	} else {
		w.Returns(w.valueAs(body, w.DeclaredResult()))
	}
	return params
}
