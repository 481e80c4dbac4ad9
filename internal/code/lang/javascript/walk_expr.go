package javascript

import (
	"cmp"

	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/code/parse"
)

func (w *walker) value(n parse.Node) facts.ExprID { return w.valueAs(n, 0) }

// valueAs walks an expression in a place that expects a type, which gives the
// parameters of its functions their types.
func (w *walker) valueAs(n parse.Node, expected facts.ExprID) facts.ExprID {
	switch n.Kind() {
	case "", "property_identifier", "statement_identifier", "jsx_text", "jsx_closing_element":
		return 0
	case "identifier", "shorthand_property_identifier":
		if w.component != nil {
			return w.componentName(n)
		}
		return w.Use(n.Text(), n.Line())
	case "this":
		return w.Self
	case "super":
		return w.Derive(facts.OpSuper, w.Self)
	case "member_expression", "nested_identifier":
		name := n.Field("property")
		return w.Selects(w.value(n.Field("object")), name.Text(), name.Line())
	case "call_expression", "new_expression":
		return w.call(n)
	case "arrow_function", "function_expression", "generator_function":
		return w.functionValue(n, expected)
	case "class":
		d := w.outline(facts.Class, n, n.Field("name"), n.Field("body"))
		d.Name = cmp.Or(d.Name, "class")
		return w.Def(w.class(d, n))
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
		n.Each(w.statement)
		return w.Builtin("String")
	case "number", "true", "false", "regex":
		return w.Builtin("")
	case "null", "undefined":
		return w.Null()
	}
	return w.operation(n, expected)
}

// operation walks an expression whose value follows from one operand.
func (w *walker) operation(n parse.Node, expected facts.ExprID) facts.ExprID {
	switch n.Kind() {
	case "parenthesized_expression", "non_null_expression", "jsx_expression":
		return w.documented(w.castComment(n), "@type", "", w.valueAs(n.Child(0), expected))
	case "await_expression":
		return w.Derive(facts.OpAwait, w.value(n.Child(0)))
	case "spread_element":
		return w.Derive(facts.OpEach, w.value(n.Child(0)))
	case "yield_expression":
		w.Yields(w.value(n.Child(0)))
	case "as_expression", "satisfies_expression":
		t := w.typeOf(n.Child(1))
		if value := w.valueAs(n.Child(0), t); n.Kind() == "satisfies_expression" || !n.Child(1).Exists() {
			return value
		}
		return t
	case "type_assertion":
		t := w.typeOf(n.Child(0).Child(0))
		w.valueAs(n.Child(1), t)
		return t
	case "instantiation_expression":
		return w.Apply(w.value(n.Child(0)), n.Field("type_arguments").Map(w.typeOf))
	case "subscript_expression":
		object, index := w.value(n.Field("object")), n.Field("index")
		if w.value(index); index.Kind() == "number" && len(index.Text()) == 1 {
			return w.DeriveN(facts.OpNth, object, int(index.Text()[0]-'0'))
		}
		return w.Derive(facts.OpIndex, object)
	case "type_identifier", "type_annotation", "type_arguments", "generic_type":
		w.typeOf(n)
	case "method_definition":
		w.method(n, n)
	default:
		n.Each(w.statement)
	}
	return 0
}

func (w *walker) functionValue(n parse.Node, expected facts.ExprID) facts.ExprID {
	outer := w.Self
	if n.Kind() != "arrow_function" && n.Kind() != "method_definition" {
		w.Self = 0
	}
	signature := w.walkFunction(-1, n, expected)
	w.Self = outer
	return w.FuncType(signature.Params, signature.Type)
}

func (w *walker) array(n parse.Node, expected facts.ExprID) facts.ExprID {
	items := n.Map(func(item parse.Node) facts.ExprID { return w.valueAs(item, w.Derive(facts.OpEach, expected)) })
	if len(items) == 0 || len(items) > parse.MaxAlternatives || n.Has("spread_element") {
		return w.Builtin("Array", w.AnyOf(items))
	}
	return w.Tuple(items)
}

func (w *walker) choice(n parse.Node, expected facts.ExprID) facts.ExprID {
	condition, chosen := n.Field("condition").Or(n.Field("left")), n.Field("consequence").Or(n.Field("right"))
	operator := n.Field("operator").Kind()
	first := w.value(condition)
	var second facts.ExprID
	w.Branch(func() {
		if operator == "" || operator == "&&" || operator == "||" {
			w.narrowBy(condition, operator != "||")
		}
		second = w.valueAs(chosen, expected)
	})
	switch operator {
	case "":
		return w.Union(second, w.valueAs(n.Field("alternative"), expected))
	case "||", "??":
		return w.Union(first, second)
	case "&&":
		return second
	}
	return w.Builtin("")
}

func (w *walker) assignment(n parse.Node) facts.ExprID {
	left, right, whole := n.Field("left"), n.Field("right"), n
	if n.Parent().Kind() == "expression_statement" {
		whole = n.Parent()
	}
	if left.Is("member_expression", "subscript_expression") {
		w.handOut(right)
	}
	if n.Kind() == "assignment_expression" {
		if value, ok := w.commonJSExport(whole, left, right); ok {
			return value
		}
		if left.Kind() == "member_expression" {
			if value, ok := w.assignMember(whole, left, right); ok {
				return value
			}
		}
	}
	if left.Kind() == "object_pattern" || left.Kind() == "array_pattern" {
		value := w.value(right)
		w.pattern(left, value, w.assignName)
		return value
	}
	before := w.value(left)
	value := w.valueAs(right, before)
	if n.Kind() != "assignment_expression" {
		value = w.Union(before, value)
	}
	if left.Kind() == "identifier" {
		w.assignName(left, value)
	}
	return value
}

func (w *walker) assignName(name parse.Node, value facts.ExprID) {
	if index, ok := w.variables[variableKey{name: name.Text()}]; !w.Assign(name.Text(), value) && ok {
		w.Widen(index, value)
	}
}

func (w *walker) call(n parse.Node) facts.ExprID {
	function, arguments := n.Field("function").Or(n.Field("constructor")), n.Field("arguments")
	if module := requiredModule(n); module != "" {
		w.Imports(module, "", "", n.Span())
		if function.Kind() == "import" {
			return w.Builtin("Promise", w.Module(module))
		}
		return w.Module(module)
	}
	// With type arguments, the grammar reads "await f<T>()" as a call of "await f".
	awaited := function.Kind() == "await_expression"
	if awaited {
		function = function.Child(0)
	}
	mark := w.Mark()
	callee := w.value(function)
	if function.Kind() == "super" {
		callee = w.Selects(callee, "constructor", function.Line())
	}
	c := w.BeginCall(mark, w.Apply(callee, n.Field("type_arguments").Map(w.typeOf)))
	if n.Kind() == "new_expression" {
		c.Constructs()
	}
	if name := testCallee(function, arguments); name != "" {
		d := n.Outline(facts.TestCase, n.None(), arguments.LastChild().Field("body"))
		d.Name, d.Doc = name, n.Parent().CommentAbove()
		w.InDefinition(w.Define(d), func() { w.arguments(&c, arguments) })
	} else {
		w.arguments(&c, arguments)
	}
	if awaited {
		return w.Derive(facts.OpAwait, c.End())
	}
	return c.End()
}

func (w *walker) arguments(c *parse.Call, list parse.Node) {
	if list.Kind() == "template_string" {
		c.Spread(w.value(list))
		return
	}
	for n := range list.Children() {
		switch kind := n.Kind(); {
		case kind == "spread_element":
			c.Spread(w.value(n.Child(0)))
		case isFunction(n) || kind == "object" || kind == "array":
			c.Positional(w.valueAs(n, c.Expected()))
		default:
			c.Positional(w.value(n))
		}
	}
}

// testCallee is the name of the function that declares a test, as in it.only("title", () => {}), or "".
func testCallee(function, arguments parse.Node) string {
	if !isFunction(arguments.Child(1)) && !isFunction(arguments.Child(2)) {
		return ""
	}
	for function.Kind() == "member_expression" || function.Kind() == "call_expression" {
		if function.Text() == "Deno.test" {
			return "test"
		}
		function = function.Child(0)
	}
	switch name := function.Text(); name {
	case "it", "test", "describe", "suite", "context", "specify", "bench":
		return name
	}
	return ""
}

// element walks a JSX tag, which calls its component with its attributes.
func (w *walker) element(n parse.Node) {
	mark, name := w.Mark(), n.Field("name")
	var component facts.ExprID
	if text := name.Text(); name.Kind() != "identifier" || text != "" && (text[0] < 'a' || text[0] > 'z') {
		component = w.value(name)
	}
	c := w.BeginCall(mark, component)
	props := c.Expected()
	for attribute := range n.Children() {
		if key := attribute.Child(0); attribute.Kind() == "jsx_attribute" && component != 0 {
			w.valueAs(attribute.Child(1), w.Member(props, key.Text()))
		} else if attribute != name {
			w.value(attribute)
		}
	}
	c.Spread(0)
	c.End()
}
