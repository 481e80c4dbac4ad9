package scala

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/code/parse"
)

// holes are the underscores that make an argument a function, as in _.total.
type holes struct {
	expected facts.ExprID
	params   []facts.Param
}

func (w *walker) value(n parse.Node) facts.ExprID { return w.valueAs(n, 0) }

// valueAs walks a statement, or an expression in a place that expects a type.
func (w *walker) valueAs(n parse.Node, expected facts.ExprID) facts.ExprID {
	switch n.Kind() {
	case "":
		return 0
	case "identifier":
		return w.name(n)
	case "wildcard":
		return w.hole()
	case "field_expression", "stable_identifier", "postfix_expression":
		return w.selection(w.value(n.Child(0)), n.LastChild())
	case "generic_function":
		return w.Apply(w.value(n.Child(0)), n.LastChild().Map(w.typeOf))
	case "call_expression":
		return w.invocation(n)
	case "infix_expression":
		return w.infix(n)
	case "instance_expression":
		return w.instance(n)
	case "lambda_expression":
		return w.lambda(n.Find("bindings").Or(n.Find("=>").Previous()), n.Find("=>"), expected)
	case "colon_argument":
		if arrow := n.Find("=>"); arrow.Exists() {
			return w.lambda(arrow.Previous(), arrow, expected)
		}
		return w.valueAs(n.LastChild(), expected)
	case "parenthesized_expression", "prefix_expression":
		return w.valueAs(n.LastChild(), expected)
	case "ascription_expression":
		value := w.value(n.Child(0))
		return cmp.Or(w.typeOf(n.LastChild()), value)
	case "assignment_expression":
		w.valueAs(n.Field("right"), w.value(n.Field("left")))
		return w.Builtin("void")
	}
	return w.literal(n, expected)
}

// literal walks an expression whose type its form gives.
func (w *walker) literal(n parse.Node, expected facts.ExprID) facts.ExprID {
	switch n.Kind() {
	case "string":
		return w.Builtin("String")
	case "interpolated_string_expression":
		if w.value(n.LastChild()); slices.Contains([]string{"s", "f", "raw"}, n.Child(0).Text()) {
			return w.Builtin("String")
		}
		return 0
	case "character_literal":
		return w.Builtin("char")
	case "boolean_literal":
		return w.Builtin("boolean")
	case "null_literal":
		return w.Null()
	case "integer_literal", "floating_point_literal":
		return w.Number(n.Text(), n.Is("integer_literal"))
	case "tuple_expression":
		return w.tuple(n.Map(w.value))
	case "type_identifier", "generic_type", "stable_type_identifier":
		return w.typeOf(n)
	}
	return w.statement(n, expected)
}

func (w *walker) name(n parse.Node) facts.ExprID {
	switch name := nameOf(n); {
	case name == "this":
		return w.Self
	case name == "super":
		return w.Derive(facts.OpSuper, w.Self)
	case w.IsLocal(name):
		return w.Use(name, n.Line())
	}
	return w.Variable(n)
}

func (w *walker) hole() facts.ExprID {
	if w.holes == nil {
		return 0
	}
	t := w.DeriveN(facts.OpParam, w.holes.expected, len(w.holes.params))
	w.holes.params = append(w.holes.params, facts.Param{Type: t})
	return t
}

func (w *walker) selection(of facts.ExprID, name parse.Node) facts.ExprID {
	text := nameOf(name)
	if position, err := strconv.Atoi(strings.TrimPrefix(text, "_")); err == nil && position > 0 {
		return w.DeriveN(facts.OpNth, of, position-1)
	}
	switch text {
	case "_", "*": // a method as a function, or a spread
		return of
	case "this":
		return w.Instance(of)
	case "asInstanceOf":
		return w.Peek(func() facts.ExprID { return w.typeOf(name.Parent().Next().Child(0)) })
	}
	return w.Selects(of, text, name.Line())
}

func (w *walker) invocation(n parse.Node) facts.ExprID {
	function, list := n.Field("function"), n.Field("arguments")
	if list.Has("using") {
		list.Walk(w.value)
		return w.value(function)
	}
	if title := function.Field("arguments").Child(0); isTitle(title) && !list.Is("arguments") && w.testCase(n, function.Field("function"), list) {
		return 0
	}
	var typeArgs []facts.ExprID
	if function.Is("generic_function") {
		function, typeArgs = function.Child(0), function.LastChild().Map(w.typeOf)
	}
	var mark int
	var callee, made facts.ExprID
	name, owner := function, w.Self
	switch l, _ := w.Scope.Lookup(function.Text(), false); {
	case function.Text() == "this":
		w.Delegate(w.OwnType(), n.Line(), w.arguments(list, 0))
		return 0
	case function.Is("field_expression"):
		name, owner = function.LastChild(), w.value(function.Child(0))
		mark, callee = w.Mark(), w.MemberCallee(owner, name)
	case function.Is("identifier") && (l == nil || l.Named):
		mark, callee = w.Mark(), w.BareCallee(function)
	default:
		mark, callee = w.Mark(), w.value(function)
	}
	if name.Text() == "copy" {
		w.CallWith(mark, callee, typeArgs, w.arguments(list, owner))
		return owner
	} else if name.Is("identifier") && parse.StartsUpper(name.Text()) {
		made = callee
	}
	return w.CallWith(mark, callee, typeArgs, w.arguments(list, made))
}

func isTitle(n parse.Node) bool { return n.Is("string", "interpolated_string_expression") }

// testWords give a title to a test or a group of tests, in ScalaTest, MUnit, specs2 and ZIO.
var testWords = strings.Fields("test it describe property suite Scenario Feature in should when must")

// testCase walks a body as a test, if the word makes it one.
func (w *walker) testCase(n, word, body parse.Node) bool {
	if !slices.Contains(testWords, word.Text()) {
		return false
	}
	d := n.Outline(facts.TestCase, n.None(), body)
	d.Name = word.Text()
	w.InFunction(w.Define(d), func() { w.value(body) })
	return true
}

// arguments walks a list, or the block that stands for one. Named ones set the fields of made.
func (w *walker) arguments(list parse.Node, made facts.ExprID) func(*parse.Call) {
	return func(c *parse.Call) {
		arguments := []parse.Node{list}
		if list.Is("arguments", "tuple_expression", "unit") {
			arguments = list.List()
		}
		for _, n := range arguments {
			switch name := n.Field("left"); {
			case n.Is("assignment_expression") && name.Is("identifier"):
				c.Keyword(nameOf(name), w.argument(n.Field("right"), c))
				w.SetsField(made, name)
			case n.Is("ascription_expression", "postfix_expression") && strings.HasSuffix(n.Text(), "*"):
				c.Spread(w.value(n.Child(0)))
			default:
				c.Positional(w.argument(n, c))
			}
		}
	}
}

func (w *walker) argument(n parse.Node, c *parse.Call) facts.ExprID {
	if n.Is("wildcard") { // the call around it is the function
		return w.hole()
	}
	outer, own := w.holes, &holes{expected: c.Expected()}
	w.holes = own
	value := w.valueAs(n, own.expected)
	if w.holes = outer; len(own.params) > 0 {
		return w.FuncType(own.params, value)
	}
	return value
}

// infix walks a method between its receiver and its argument. An operator is not a reference.
func (w *walker) infix(n parse.Node) facts.ExprID {
	first, operator, second := n.Field("left"), n.Field("operator"), n.LastChild()
	title := first
	for title.Is("infix_expression") && !isTitle(title.Field("right")) {
		title = title.Field("left")
	}
	if isTitle(title.Field("right").Or(title)) && second.Is("block", "indented_block", "colon_argument") && w.testCase(n, operator, second) {
		return 0
	}
	left := w.value(first)
	if operator.Text() == "with" { // what the grammar makes of new Base(x) with Trait { ... }
		return w.mixIn(n, left, second)
	}
	if operator.Is("identifier") {
		return w.CallWith(w.Mark(), w.MemberCallee(left, operator), nil, w.arguments(second, 0))
	}
	switch right := w.value(second); operator.Text() {
	case "->":
		return w.Tuple([]facts.ExprID{left, right})
	case "++", ":+":
		return left
	case "::", "+:", ":::":
		return right
	case "==", "!=", "<", ">", "<=", ">=", "&&", "||":
		return w.Builtin("boolean")
	}
	return 0
}

func (w *walker) mixIn(n parse.Node, base facts.ExprID, rest parse.Node) facts.ExprID {
	body := rest.Field("arguments")
	if !body.Is("block") {
		return w.Union(base, w.Instance(w.value(rest)))
	}
	return w.AnonymousClass(n, body, []facts.ExprID{base, w.Instance(w.value(rest.Child(0)))}, func() { body.Walk(w.value) })
}

func (w *walker) instance(n parse.Node) facts.ExprID {
	mark, list, body := w.Mark(), n.Field("arguments"), n.Find("template_body")
	bases := w.parts(n.Child(0))
	if len(bases) == 0 {
		return 0
	}
	if list.Exists() && !list.Has("using") {
		w.Construct(mark, bases[0], w.arguments(list, bases[0]))
	} else {
		list.Walk(w.value)
	}
	if body.Exists() {
		return w.AnonymousClass(n, body, bases, func() { body.Walk(w.value) })
	}
	return w.Union(bases...)
}

// lambda walks the parameters before an arrow, and the statements after it.
func (w *walker) lambda(list, arrow parse.Node, expected facts.ExprID) facts.ExprID {
	return w.Lambda(expected, func() (params []facts.Param) {
		names := []parse.Node{list}
		if list.Is("bindings") {
			names = list.List()
		}
		for i, n := range names {
			t := cmp.Or(w.typeOf(n.Field("type")), w.DeriveN(facts.OpParam, expected, i))
			w.Declare(nameOf(n.Field("name").Or(n)), t)
			params = append(params, facts.Param{Type: t})
		}
		w.Returns(w.rest(arrow, w.Function.Declared))
		return params
	})
}
