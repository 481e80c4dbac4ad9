package lang

import "cmp"

func (w *scriptWalker) value(n node) ExprID { return w.valueAs(n, 0) }

// valueAs walks an expression in a place that expects a type, which gives the
// parameters of its functions their types.
func (w *scriptWalker) valueAs(n node, expected ExprID) ExprID {
	switch n.kind() {
	case "", "property_identifier", "statement_identifier", "jsx_text", "jsx_closing_element":
		return 0
	case "identifier":
		return w.use(n.text(), n.line())
	case "this":
		return w.self
	case "super":
		return w.derive(OpSuper, w.self)
	case "member_expression", "nested_identifier":
		name := n.field("property")
		return w.selects(w.value(n.field("object")), name.text(), name.line())
	case "call_expression", "new_expression":
		return w.call(n)
	case "arrow_function", "function_expression", "generator_function":
		return w.functionValue(n, expected)
	case "class":
		d := w.outline(Class, n, n.field("name"), n.field("body"))
		d.Name = cmp.Or(d.Name, "class")
		return w.def(w.class(d, n))
	case "object":
		return w.object(n, expected)
	case "array":
		return w.array(n, expected)
	case "assignment_expression", "augmented_assignment_expression":
		return w.assignment(n)
	case "binary_expression", "ternary_expression":
		return w.choice(n, expected)
	case "jsx_opening_element", "jsx_self_closing_element":
		w.element(n)
		return 0
	case "string", "template_string":
		w.statements(n)
		return w.builtin("String")
	case "number", "true", "false", "regex":
		return w.builtin("")
	case "null", "undefined":
		return w.null()
	}
	return w.operation(n, expected)
}

// operation walks an expression whose value follows from one operand.
func (w *scriptWalker) operation(n node, expected ExprID) ExprID {
	switch n.kind() {
	case "parenthesized_expression", "non_null_expression", "jsx_expression":
		return w.documented(w.castComment(n), "@type", "", w.valueAs(n.child(0), expected))
	case "await_expression":
		return w.derive(OpAwait, w.value(n.child(0)))
	case "spread_element":
		return w.derive(OpEach, w.value(n.child(0)))
	case "yield_expression":
		w.yields(w.value(n.child(0)))
	case "as_expression", "satisfies_expression":
		t := w.typeOf(n.child(1))
		if value := w.valueAs(n.child(0), t); n.kind() == "satisfies_expression" || !n.child(1).exists() {
			return value
		}
		return t
	case "type_assertion":
		t := w.typeOf(n.child(0).child(0))
		w.valueAs(n.child(1), t)
		return t
	case "instantiation_expression":
		return w.apply(w.value(n.child(0)), w.typesOf(n.field("type_arguments")))
	case "subscript_expression":
		object, index := w.value(n.field("object")), n.field("index")
		if w.value(index); index.kind() == "number" && len(index.text()) == 1 {
			return w.deriveN(OpNth, object, int(index.text()[0]-'0'))
		}
		return w.derive(OpIndex, object)
	case "type_identifier", "type_annotation", "type_arguments", "generic_type":
		w.typeOf(n)
	case "method_definition":
		w.method(n, n)
	default:
		w.statements(n)
	}
	return 0
}

func (w *scriptWalker) functionValue(n node, expected ExprID) ExprID {
	outer := w.self
	if n.kind() != "arrow_function" && n.kind() != "method_definition" {
		w.self = 0
	}
	signature := w.walkFunction(-1, n, expected)
	w.self = outer
	return w.funcType(signature.Params, signature.Type)
}

func (w *scriptWalker) array(n node, expected ExprID) ExprID {
	var items []ExprID
	for item := range n.children() {
		items = append(items, w.valueAs(item, w.derive(OpEach, expected)))
	}
	if len(items) == 0 || len(items) > maxAlternatives || n.has("spread_element") {
		return w.builtin("Array", w.anyOf(items))
	}
	return w.tuple(items)
}

func (w *scriptWalker) choice(n node, expected ExprID) ExprID {
	condition, chosen := n.field("condition").or(n.field("left")), n.field("consequence").or(n.field("right"))
	operator := n.field("operator").kind()
	first := w.value(condition)
	var second ExprID
	w.branch(func() {
		if operator == "" || operator == "&&" || operator == "||" {
			w.narrowBy(condition, operator != "||")
		}
		second = w.valueAs(chosen, expected)
	})
	switch operator {
	case "":
		return w.union(second, w.valueAs(n.field("alternative"), expected))
	case "||", "??":
		return w.union(first, second)
	case "&&":
		return second
	}
	return w.builtin("")
}

func (w *scriptWalker) assignment(n node) ExprID {
	left, right, whole := n.field("left"), n.field("right"), n
	if n.parent().kind() == "expression_statement" {
		whole = n.parent()
	}
	if n.kind() == "assignment_expression" {
		if value, ok := w.commonJSExport(whole, left, right); ok {
			return value
		}
		if left.kind() == "member_expression" {
			if value, ok := w.assignMember(whole, left, right); ok {
				return value
			}
		}
	}
	if left.kind() == "object_pattern" || left.kind() == "array_pattern" {
		value := w.value(right)
		w.pattern(left, value, w.assignName)
		return value
	}
	before := w.value(left)
	value := w.valueAs(right, before)
	if n.kind() != "assignment_expression" {
		value = w.union(before, value)
	}
	if left.kind() == "identifier" {
		w.assignName(left, value)
	}
	return value
}

func (w *scriptWalker) assignName(name node, value ExprID) {
	if w.assign(name.text(), value) {
		return
	}
	if index, ok := w.variables[scriptVariable{name: name.text()}]; ok {
		w.definition(index).Type = w.union(w.definition(index).Type, value)
	}
}

func (w *scriptWalker) call(n node) ExprID {
	function, arguments := n.field("function").or(n.field("constructor")), n.field("arguments")
	if module := requiredModule(n); module != "" {
		w.imports(module, "", "", n.span())
		if function.kind() == "import" {
			return w.builtin("Promise", w.module(module))
		}
		return w.module(module)
	}
	// With type arguments, the grammar reads "await f<T>()" as a call of "await f".
	awaited := function.kind() == "await_expression"
	if awaited {
		function = function.child(0)
	}
	mark := w.mark()
	callee := w.value(function)
	if function.kind() == "super" {
		callee = w.selects(callee, "constructor", function.line())
	}
	c := w.beginCall(mark, w.apply(callee, w.typesOf(n.field("type_arguments"))))
	if n.kind() == "new_expression" {
		c.constructs()
	}
	if name := testCallee(function, arguments); name != "" {
		d := n.outline(TestCase, n.none(), arguments.lastChild().field("body"))
		d.Name, d.Doc = name, n.parent().commentAbove()
		w.inDefinition(w.define(d), func() { w.arguments(&c, arguments) })
	} else {
		w.arguments(&c, arguments)
	}
	if awaited {
		return w.derive(OpAwait, c.end())
	}
	return c.end()
}

func (w *scriptWalker) arguments(c *call, list node) {
	if list.kind() == "template_string" {
		c.spread(w.value(list))
		return
	}
	for n := range list.children() {
		switch kind := n.kind(); {
		case kind == "spread_element":
			c.spread(w.value(n.child(0)))
		case isScriptFunction(n) || kind == "object" || kind == "array":
			c.positional(w.valueAs(n, c.expected()))
		default:
			c.positional(w.value(n))
		}
	}
}

// testCallee is the name of the function that declares a test, as in it.only("title", () => {}), or "".
func testCallee(function, arguments node) string {
	if !isScriptFunction(arguments.child(1)) && !isScriptFunction(arguments.child(2)) {
		return ""
	}
	for function.kind() == "member_expression" || function.kind() == "call_expression" {
		if function.text() == "Deno.test" {
			return "test"
		}
		function = function.child(0)
	}
	switch name := function.text(); name {
	case "it", "test", "describe", "suite", "context", "specify", "bench":
		return name
	}
	return ""
}

// element walks a JSX tag, which calls its component with its attributes.
func (w *scriptWalker) element(n node) {
	mark, name := w.mark(), n.field("name")
	var component ExprID
	if text := name.text(); name.kind() != "identifier" || text != "" && (text[0] < 'a' || text[0] > 'z') {
		component = w.value(name)
	}
	c := w.beginCall(mark, component)
	props := c.expected()
	for attribute := range n.children() {
		if key := attribute.child(0); attribute.kind() == "jsx_attribute" && component != 0 {
			w.valueAs(attribute.child(1), w.member(props, key.text()))
		} else if attribute != name {
			w.value(attribute)
		}
	}
	c.spread(0)
	c.end()
}
