package lang

import "strings"

func (w *csharpWalker) children(n node) {
	for c := range n.children() {
		w.value(c)
	}
}

func (w *csharpWalker) value(n node) ExprID { return w.valueAs(n, 0) }

// valueAs walks a statement, or an expression in a place that expects a type.
func (w *csharpWalker) valueAs(n node, expected ExprID) ExprID {
	switch n.kind() {
	case "":
		return 0
	case "identifier":
		return w.variable(n)
	case "this":
		return w.self
	case "base":
		return w.derive(OpSuper, w.self)
	case "member_access_expression", "conditional_access_expression":
		return w.access(n)
	case "invocation_expression":
		return w.invocation(n)
	case "object_creation_expression":
		mark := w.mark()
		made := w.typeOf(n.field("type"))
		w.construct(mark, made, w.arguments(n.field("arguments")))
		return w.initialize(made, n.field("initializer"))
	case "implicit_object_creation_expression":
		w.delegate(expected, n.line(), w.arguments(n.find("argument_list")))
		return w.initialize(expected, n.find("initializer_expression"))
	case "with_expression":
		return w.initialize(w.value(n.child(0)), n)
	case "lambda_expression", "anonymous_method_expression":
		return w.lambda(expected, func() []Param { return w.lambdaParts(n, expected) })
	case "parenthesized_expression", "arrow_expression_clause", "prefix_unary_expression", "postfix_unary_expression",
		"checked_expression", "ref_expression", "constant_pattern":
		return w.valueAs(n.child(0), expected)
	case "await_expression":
		return w.derive(OpAwait, w.value(n.child(0)))
	case "assignment_expression":
		left := w.value(n.field("left"))
		w.valueAs(n.field("right"), left)
		return left
	case "conditional_expression":
		w.value(n.field("condition"))
		return w.union(w.valueAs(n.field("consequence"), expected), w.valueAs(n.field("alternative"), expected))
	case "binary_expression":
		left := w.value(n.field("left"))
		return w.operation(n.field("operator").kind(), left, w.value(n.field("right")))
	case "element_access_expression":
		items := w.value(n.field("expression"))
		w.arguments(n.field("subscript"))(&call{b: w.builder})
		return w.derive(OpIndex, items)
	}
	return w.literal(n)
}

// literal walks an expression whose type its form gives.
func (w *csharpWalker) literal(n node) ExprID {
	switch n.kind() {
	case "string_literal", "verbatim_string_literal", "raw_string_literal", "interpolated_string_expression":
		w.children(n)
		return w.builtin("String")
	case "character_literal":
		return w.builtin("char")
	case "boolean_literal", "is_pattern_expression", "is_expression":
		w.children(n)
		return w.builtin("boolean")
	case "null_literal":
		return w.null()
	case "integer_literal", "real_literal":
		return w.number(n.text(), n.kind() == "integer_literal")
	case "typeof_expression":
		w.typeOf(n.field("type"))
		return w.builtin("Type")
	case "cast_expression", "default_expression", "array_creation_expression":
		t := w.typeOf(n.field("type"))
		w.valueAs(n.field("value").or(n.find("initializer_expression")), t)
		return t
	case "as_expression":
		w.value(n.field("left"))
		return w.typeOf(n.field("right"))
	case "implicit_array_creation_expression":
		var items []ExprID
		for item := range n.lastChild().children() {
			items = append(items, w.value(item))
		}
		return w.collection(0, w.anyOf(items))
	case "anonymous_object_creation_expression":
		for c := range n.children() {
			if c.next().kind() != "=" {
				w.value(c)
			}
		}
		return w.builtin("anonymous")
	case "generic_name", "qualified_name", "alias_qualified_name", "predefined_type", "nullable_type", "array_type":
		return w.typeOf(n)
	case "declaration_expression", "declaration_pattern", "catch_declaration", "recursive_pattern", "var_pattern":
		return w.pattern(n)
	}
	w.statement(n)
	return 0
}

func (w *csharpWalker) statement(n node) {
	switch n.kind() {
	case "block", "for_statement", "catch_clause", "using_statement", "switch_section", "switch_expression_arm", "query_expression":
		w.inBlock(func() { w.children(n) })
	case "foreach_statement":
		w.inBlock(func() {
			w.eachItem(n, n.field("left"), n.field("right"))
			w.value(n.field("body"))
		})
	case "from_clause":
		w.eachItem(n, n.field("name"), n.lastChild())
	case "let_clause":
		w.declare(n.child(0).text(), w.value(n.lastChild()))
	case "return_statement":
		w.returns(w.valueAs(n.child(0), w.promised()))
	case "attribute":
		w.attribute(n)
	case "argument", "labeled_statement":
		w.value(n.lastChild())
	case "preproc_if", "preproc_elif":
		for c := range n.children() {
			if c.role() != "condition" {
				w.value(c)
			}
		}
	case "goto_statement", "preproc_pragma":
	default:
		if !w.declaration(n) {
			w.children(n)
		}
	}
}

func (w *csharpWalker) eachItem(loop, name, items node) {
	item := w.derive(OpEach, w.value(items))
	if declared := w.typeOf(loop.field("type")); declared != 0 {
		item = declared
	}
	w.designate(name, item)
}

// pattern declares the variable that a test or an out argument gives a type.
func (w *csharpWalker) pattern(n node) ExprID {
	t := w.typeOf(n.field("type"))
	for part := range n.find("property_pattern_clause").children() {
		if name := part.child(0); name.kind() == "identifier" {
			w.selects(t, name.text(), name.line())
		}
		w.value(part.lastChild())
	}
	w.value(n.find("positional_pattern_clause"))
	w.designate(n.field("name"), t)
	return t
}

// attribute calls a constructor, and then sets the properties that it names.
func (w *csharpWalker) attribute(n node) {
	mark := w.mark()
	made := w.typeOf(n.field("name"))
	w.construct(mark, made, func(c *call) {
		for argument := range n.find("attribute_argument_list").children() {
			switch first := argument.child(0); {
			case first.kind() == "assignment_expression":
				w.initialize(made, argument)
			case first.next().kind() == "=":
				w.selects(made, first.text(), first.line())
				w.value(argument.lastChild())
			case first.next().kind() == ":":
				c.keyword(first.text(), w.value(argument.lastChild()))
			default:
				c.positional(w.value(first))
			}
		}
	})
}

// initialize walks the members that an initializer or a with expression sets, and returns the object.
func (w *csharpWalker) initialize(object ExprID, list node) ExprID {
	for n := range list.children() {
		sets := n.kind() == "assignment_expression" || n.kind() == "with_initializer"
		if name := n.child(0); sets && name.kind() == "identifier" {
			w.valueAs(n.lastToken(), w.selects(object, name.text(), name.line()))
		} else if n.kind() == "lambda_expression" { // an item of a collection
			w.callWith(w.mark(), w.slot(Expr{Op: OpMember, Name: "Add", N: int32(w.parent), A: object, List: []ExprID{0}}), nil, func(c *call) {
				c.positional(w.valueAs(n, c.expected()))
			})
		} else if list.kind() != "with_expression" {
			w.value(n)
		}
	}
	return object
}

// csharpSelection takes a.b or a?.b apart.
func csharpSelection(n node) (object, name node) {
	if n.kind() == "conditional_access_expression" {
		return n.field("condition"), n.find("member_binding_expression").field("name")
	}
	return n.field("expression"), n.field("name")
}

func (w *csharpWalker) access(n node) ExprID {
	object, name := csharpSelection(n)
	switch {
	case name.kind() == "generic_name":
		return w.typeOf(n)
	case !name.exists():
		items := w.value(object)
		w.value(n.lastChild())
		return w.derive(OpIndex, items)
	}
	return w.selects(w.value(object), name.text(), name.line())
}

func (w *csharpWalker) invocation(n node) ExprID {
	function, arguments := n.field("function"), n.field("arguments")
	object, name := n.none(), function
	if strings.HasSuffix(function.kind(), "access_expression") {
		object, name = csharpSelection(function)
	}
	if name.kind() != "identifier" && name.kind() != "generic_name" {
		return w.callWith(w.mark(), w.value(function), nil, w.arguments(arguments))
	}
	if function.text() == "nameof" {
		w.children(arguments)
		return w.builtin("String")
	}
	receiver, typeArgs := w.value(object), w.typesOf(name.find("type_argument_list"))
	mark, name := w.mark(), name.child(0).or(name)
	var callee ExprID
	switch l, _ := w.scope.lookup(name.text(), false); {
	case object.exists():
		callee = w.memberCallee(receiver, name)
	case l != nil && !l.named:
		callee = l.value
	default:
		callee = w.bareCallee(name)
	}
	return w.callWith(mark, callee, typeArgs, w.arguments(arguments))
}

func (w *csharpWalker) arguments(list node) func(*call) {
	return func(c *call) {
		for argument := range list.children() {
			var expected ExprID
			n := argument.lastToken()
			switch n.kind() {
			case "lambda_expression", "anonymous_method_expression", "declaration_expression":
				expected = c.expected()
			}
			var value ExprID
			if n.field("type").kind() == "implicit_type" { // out var
				w.designate(n.field("name"), expected)
			} else {
				value = w.valueAs(n, expected)
			}
			if name := argument.field("name"); name.exists() {
				c.keyword(name.text(), value)
			} else {
				c.positional(value)
			}
		}
	}
}

func (w *csharpWalker) lambdaParts(n node, expected ExprID) []Param {
	params := w.parameters(n.field("parameters"), expected)
	if body := n.field("body").or(n.lastChild()); body.kind() == "block" {
		w.value(body)
	} else {
		w.returns(w.valueAs(body, w.promised()))
	}
	return params
}
