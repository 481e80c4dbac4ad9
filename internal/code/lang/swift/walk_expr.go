package swift

import (
	"cmp"
	"strconv"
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
	case "simple_identifier":
		return w.name(n)
	case "self_expression":
		return w.Self
	case "super_expression":
		return w.Derive(facts.OpSuper, w.Self)
	case "navigation_expression":
		return w.selection(n, expected)
	case "call_expression", "constructor_expression":
		return w.invocation(n, expected)
	case "lambda_literal":
		return w.lambda(n, expected)
	case "prefix_expression":
		if name := n.LastChild(); n.Has(".") && name.Is("simple_identifier") {
			return w.Selects(expected, name.Text(), name.Line())
		}
		return w.valueAs(n.LastChild(), expected)
	case "try_expression", "await_expression", "directly_assignable_expression":
		return w.valueAs(n.LastChild(), expected)
	case "postfix_expression":
		return w.valueAs(n.Child(0), expected)
	case "key_path_expression":
		return cmp.Or(w.typeOf(n.Child(0)), w.DeriveN(facts.OpParam, expected, 0))
	case "as_expression":
		w.value(n.Child(0))
		return w.typeOf(n.LastChild())
	case "ternary_expression":
		w.value(n.Child(0))
		return w.Union(w.valueAs(n.Field("if_true"), expected), w.valueAs(n.Field("if_false"), expected))
	case "nil_coalescing_expression", "additive_expression", "multiplicative_expression":
		left := w.valueAs(n.Child(0), expected)
		return cmp.Or(left, w.valueAs(n.LastChild(), cmp.Or(left, expected)))
	case "equality_expression", "comparison_expression", "assignment":
		w.valueAs(n.LastToken(), w.value(n.Child(0)))
		return w.Builtin("boolean")
	}
	return w.literal(n, expected)
}

// literal walks an expression whose type its form gives.
func (w *walker) literal(n parse.Node, expected facts.ExprID) facts.ExprID {
	switch n.Kind() {
	case "line_string_literal", "multi_line_string_literal", "raw_string_literal":
		n.Walk(w.value)
		return w.Builtin("String")
	case "boolean_literal", "conjunction_expression", "disjunction_expression", "check_expression":
		n.Walk(w.value)
		return w.Builtin("boolean")
	case "integer_literal", "real_literal":
		return w.Number("", n.Is("integer_literal"))
	case "nil":
		return w.Null()
	case "array_literal":
		item := w.Derive(facts.OpEach, expected)
		return w.Collection(0, w.AnyOf(n.Map(func(c parse.Node) facts.ExprID { return w.valueAs(c, item) })))
	case "dictionary_literal":
		n.Walk(w.value)
		return w.Builtin("Dictionary")
	case "tuple_expression":
		var items []facts.ExprID
		for item := range n.InRole("value") {
			items = append(items, w.value(item))
		}
		return w.tuple(items)
	case "array_type": // also what the grammar makes of [item].first
		if item := n.Child(0); !parse.StartsUpper(item.Text()) {
			return w.Collection(0, w.Variable(item.Child(0)))
		}
		return w.typeOf(n)
	case "user_type", "optional_type", "dictionary_type", "function_type", "existential_type", "type_annotation":
		return w.typeOf(n)
	case "value_argument_label", "availability_condition":
		return 0
	}
	return w.statement(n, expected)
}

func (w *walker) name(n parse.Node) facts.ExprID {
	switch text := n.Text(); {
	case text == "Self":
		return w.Self
	case strings.HasPrefix(text, "$"):
		if position, err := strconv.Atoi(text[1:]); err == nil {
			return w.DeriveN(facts.OpParam, w.closure, position)
		}
		if !w.IsLocal(text[1:]) { // what the wrapper of a property projects
			w.Refer(text[1:], n.Line(), w.Add(facts.Expr{Op: facts.OpName, Name: text[1:], N: int32(w.Parent), A: w.Receivers}))
		}
		return 0
	}
	return w.Variable(n)
}

// operand gives the part of n that a member or a call after it belongs to, and walks the others.
// The grammar takes a + b.c for a member of the sum, and !f(x) for a call of !f.
func (w *walker) operand(n parse.Node, expected facts.ExprID) (parse.Node, facts.ExprID) {
	for {
		switch {
		case n.Is("try_expression", "await_expression") || n.Is("prefix_expression") && !n.Has("."):
		case n.Is("ternary_expression"):
			w.value(n.Child(0))
			w.valueAs(n.Field("if_true"), expected)
		case n.Field("lhs").Exists() || n.Is("nil_coalescing_expression", "range_expression"):
			expected = w.valueAs(n.Child(0), expected)
		default:
			return n, expected
		}
		n = n.LastChild()
	}
}

// receiver walks what comes before the dot.
func (w *walker) receiver(n parse.Node, expected facts.ExprID) facts.ExprID {
	return w.valueAs(w.operand(n.Child(0), expected))
}

func (w *walker) selection(n parse.Node, expected facts.ExprID) facts.ExprID {
	of, name := w.receiver(n, expected), n.LastChild().LastChild()
	if position, err := strconv.Atoi(name.Text()); err == nil {
		return w.DeriveN(facts.OpNth, of, position)
	} else if name.Text() == "self" {
		return of
	}
	return w.Selects(of, strings.Trim(name.Text(), "`$"), name.Line())
}

func (w *walker) invocation(n parse.Node, expected facts.ExprID) facts.ExprID {
	function, suffixes := n.Child(0), []parse.Node{n.LastChild()}
	// The grammar sometimes takes a closure after the parentheses for a second call.
	if function.Is("call_expression") && !function.LastChild().Has("lambda_literal") && !suffixes[0].Has("value_arguments") {
		function, suffixes = function.Child(0), []parse.Node{function.LastChild(), suffixes[0]}
	}
	function, expected = w.operand(function, expected)
	list := suffixes[0].Find("value_arguments")
	switch {
	case list.Has("["):
		of := w.valueAs(function, expected)
		w.arguments(w.Subscript(), 0, suffixes)
		return w.Derive(facts.OpIndex, of)
	case function.Is("array_literal"): // [Item]()
		w.arguments(w.Subscript(), 0, suffixes)
		return w.Collection(0, w.Instance(w.value(function.Child(0))))
	}
	mark, callee, made := w.callee(function, expected)
	if list.Child(0).Field("reference_specifier").Exists() { // f(a:b:) only names the function
		return callee
	}
	var typeArgs []facts.ExprID
	if e := w.Expr(callee); e.Op == facts.OpInstance {
		callee, typeArgs = e.A, e.List
	}
	c := w.OpenCall(mark, callee, typeArgs)
	w.arguments(&c, made, suffixes)
	return c.End()
}

// callee walks what is called. If that may be a type, it is also given as what the call makes.
func (w *walker) callee(function parse.Node, expected facts.ExprID) (mark int, callee, made facts.ExprID) {
	name, of := function.LastChild(), expected
	switch {
	case function.Is("navigation_expression"):
		name, of = name.LastChild(), w.receiver(function, expected)
	case function.Is("prefix_expression") && name.Is("simple_identifier"):
	case function.Text() == "Self":
		mark = w.Mark()
		return mark, w.Refer(initializer, function.Line(), w.Slot(facts.Expr{Op: facts.OpMember, Name: initializer, A: w.Self, N: int32(w.Parent), List: []facts.ExprID{0}})), w.Self
	case function.Is("simple_identifier") && !strings.HasPrefix(function.Text(), "$") && !w.holdsFunction(function.Text()):
		mark, callee = w.Mark(), w.BareCallee(function)
		return mark, callee, typeIfCapital(function, callee)
	default:
		mark, callee = w.Mark(), w.value(function)
		return mark, callee, typeIfCapital(function, callee)
	}
	if mark, callee = w.Mark(), w.MemberCallee(of, name); name.Text() == initializer {
		return mark, callee, of
	}
	return mark, callee, typeIfCapital(name, callee)
}

func typeIfCapital(name parse.Node, callee facts.ExprID) facts.ExprID {
	if parse.StartsUpper(name.Text()) {
		return callee
	}
	return 0
}

// holdsFunction reports whether a name before parentheses means a local variable.
func (w *walker) holdsFunction(name string) bool {
	l, _ := w.Scope.Lookup(name, false)
	return l != nil && !l.Named
}

// arguments walks those in the parentheses, and the closures after them.
func (w *walker) arguments(c *parse.Call, made facts.ExprID, suffixes []parse.Node) {
	for _, suffix := range suffixes {
		for argument := range suffix.Find("value_arguments").Children() {
			n, label := argument.Field("value").Or(argument.LastToken()), argument.Field("name")
			value := w.valueAs(n, c.Expected())
			if takesTypeFromPlace(n) { // the callee says what it is, so it cannot choose the callee
				value = 0
			}
			if !label.Exists() {
				c.Positional(value)
				continue
			}
			c.Keyword(strings.Trim(label.Text(), "`"), value)
			w.SetsField(made, label)
		}
		for closure := range suffix.OfKind("lambda_literal") {
			label := facts.Trailing
			if colon := closure.Previous(); colon.Is(":") {
				label = colon.Previous().Text()
			}
			c.Keyword(label, w.lambda(closure, c.Expected()))
		}
	}
}

func takesTypeFromPlace(n parse.Node) bool {
	return strings.ContainsAny(n.Text()[:min(1, len(n.Text()))], `.[\`) || n.Is("ternary_expression", "nil_coalescing_expression")
}

func (w *walker) lambda(n parse.Node, expected facts.ExprID) facts.ExprID {
	outer := w.closure
	w.closure = expected
	defer func() { w.closure = outer }()
	return w.Lambda(expected, func() (params []facts.Param) {
		for capture := range n.Find("capture_list").Children() {
			if value := capture.Field("value"); value.Exists() {
				w.Declare(capture.Field("name").Text(), w.value(value))
			} else if name := capture.LastChild(); name.Text() != "self" {
				w.value(name)
			}
		}
		signature := n.Find("lambda_function_type")
		for p := range signature.Find("lambda_function_type_parameters").Children() {
			t := cmp.Or(w.typeOf(p.Find(":").After()), w.DeriveN(facts.OpParam, expected, len(params)))
			w.Declare(p.Field("name").Or(p.Child(0)).Text(), t)
			params = append(params, facts.Param{Type: t})
		}
		w.Function.Declared = cmp.Or(w.typeOf(signature.Find("->").After()), w.Function.Declared)
		w.Returns(w.valueAs(n.Find("statements"), w.Function.Declared))
		if len(params) != 1 { // it may use $0 and $1, or take a tuple apart
			return append(params, facts.Param{Variadic: true})
		}
		return params
	})
}
