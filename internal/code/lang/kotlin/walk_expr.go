package kotlin

import (
	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/code/parse"
)

func (w *walker) value(n parse.Node) facts.ExprID { return w.valueAs(n, 0) }

// valueAs walks a statement, or an expression in a place that expects a type.
func (w *walker) valueAs(n parse.Node, expected facts.ExprID) facts.ExprID {
	switch n.Kind() {
	case "":
		return 0
	case "simple_identifier", "interpolated_identifier":
		return w.Variable(n)
	case "this_expression":
		return w.this(n.Child(0).Text())
	case "super_expression":
		return w.Derive(facts.OpSuper, w.Self)
	case "navigation_expression", "indexing_expression", "directly_assignable_expression":
		return w.selection(n)
	case "call_expression":
		return w.invocation(n)
	case "infix_expression":
		left := w.value(n.Child(0))
		mark := w.Mark()
		return w.CallWith(mark, w.MemberCallee(left, n.Child(1)), nil, func(c *parse.Call) { c.Positional(w.value(n.Child(2))) })
	case "callable_reference":
		return w.callableReference(n)
	case "lambda_literal":
		return w.Lambda(expected, func() []facts.Param { return w.lambdaParts(n, expected) })
	case "anonymous_function":
		return w.Lambda(expected, func() []facts.Param {
			params := w.parameters(n.Find("function_value_parameters"))
			w.Returns(w.body(n.Find("function_body"), w.declaredType(n)))
			return params
		})
	case "object_literal":
		bases, body := w.bases(n), n.Find("class_body")
		w.initializeBases(n, bases)
		return w.AnonymousClass(n, body, bases, func() { body.Walk(w.value) })
	case "parenthesized_expression", "postfix_expression", "prefix_expression", "function_body", "annotated_lambda":
		w.value(n.Find("annotation"))
		return w.valueAs(n.LastChild().Or(n.Find("null")), expected)
	case "as_expression":
		w.value(n.Child(0))
		t := w.typeOf(n.LastChild())
		w.smartCast(n.Child(0), t)
		return t
	case "elvis_expression", "additive_expression", "multiplicative_expression":
		left, right := w.value(n.FirstToken()), w.value(n.LastToken())
		return w.Operation(n.FirstToken().After().Kind(), left, right)
	}
	return w.literal(n)
}

// literal walks an expression whose type its form gives.
func (w *walker) literal(n parse.Node) facts.ExprID {
	switch n.Kind() {
	case "string_literal":
		n.Walk(w.value)
		return w.Builtin("String")
	case "character_literal":
		return w.Builtin("char")
	case "boolean_literal", "equality_expression", "comparison_expression", "conjunction_expression":
		n.Walk(w.value)
		return w.Builtin("boolean")
	case "disjunction_expression":
		w.value(n.Child(0))
		w.tested(func() {
			w.assumeFalse(n.Child(0))
			w.value(n.Child(1))
		})
		return w.Builtin("boolean")
	case "check_expression":
		if w.value(n.Child(0)); n.Has("is") {
			w.smartCast(n.Child(0), w.typeOf(n.LastChild()))
		} else {
			w.value(n.LastChild())
		}
		return w.Builtin("boolean")
	case "null":
		return w.Null()
	case "integer_literal", "hex_literal", "bin_literal", "long_literal", "real_literal":
		return w.Number(n.Text(), n.Kind() != "real_literal")
	case "user_type", "nullable_type", "function_type":
		return w.typeOf(n)
	case "constructor_invocation":
		mark := w.Mark()
		return w.Construct(mark, w.typeOf(n.Child(0)), w.arguments(n))
	}
	return w.statement(n)
}

func (w *walker) statement(n parse.Node) (value facts.ExprID) {
	switch n.Kind() {
	case "statements", "control_structure_body":
		w.InBlock(func() { w.WithReceiver(0, func() { value = n.Walk(w.value) }) })
	case "if_expression":
		return w.conditional(n)
	case "when_expression":
		w.InBlock(func() { value = w.when(n) })
	case "try_expression":
		for part := range n.Children() {
			if last := w.value(part); part.Kind() == "statements" {
				value = last
			}
		}
	case "for_statement":
		w.InBlock(func() {
			w.designate(n.Find("in").Previous(), w.Derive(facts.OpEach, w.value(n.Find("in").After())))
			w.value(n.Find("control_structure_body"))
		})
	case "catch_block":
		w.InBlock(func() {
			w.Declare(n.Find("simple_identifier").Text(), w.declaredType(n))
			w.value(n.Find("statements"))
		})
	case "assignment":
		w.valueAs(n.LastToken(), w.value(n.Child(0)))
	case "jump_expression":
		if result := w.valueAs(n.LastChild(), w.DeclaredResult()); n.Has("return@") {
			w.Returns(result)
		}
		return w.Null()
	default:
		w.declaration(n)
	}
	return value
}

// smartCast lets a variable or property have a tested type, beside its own, until the present branch ends.
func (w *walker) smartCast(subject parse.Node, t facts.ExprID) {
	switch {
	case t == 0:
	case subject.Kind() == "this_expression":
		w.AddReceiver(t)
	case subject.Kind() == "simple_identifier" && w.IsLocal(subject.Text()):
		w.Narrow(subject.Text(), t)
	case subject.Kind() == "simple_identifier":
		w.NarrowMember(func() facts.ExprID { return w.Variable(subject) }, t)
	case subject.Kind() == "navigation_expression" && subject.Child(0).Kind() == "simple_identifier":
		w.NarrowMember(func() facts.ExprID { return w.selection(subject) }, t)
	}
}

// tested walks code whose smart casts end with it.
func (w *walker) tested(walk func()) { w.Branch(func() { w.WithReceiver(0, walk) }) }

// assumeFalse makes the smart casts that hold where a condition, which was walked, has failed.
func (w *walker) assumeFalse(condition parse.Node) {
	switch {
	case condition.Has("!is"):
		w.smartCast(condition.Child(0), w.Peek(func() facts.ExprID { return w.typeOf(condition.LastChild()) }))
	case condition.Kind() == "disjunction_expression":
		w.assumeFalse(condition.Child(0))
		w.assumeFalse(condition.Child(1))
	}
}

func (w *walker) conditional(n parse.Node) facts.ExprID {
	condition, then := n.Child(0), n.Child(1)
	var first facts.ExprID
	w.tested(func() {
		w.value(condition)
		first = w.value(then)
	})
	// Past "if (x !is T) return", x is a T.
	if then.Find("statements").Or(then).Has("jump_expression") {
		w.assumeFalse(condition)
	}
	return w.Union(first, w.value(n.Child(2)))
}

func (w *walker) when(n parse.Node) facts.ExprID {
	subject := n.Find("when_subject")
	tested := subject.Child(0)
	if tested.Kind() == "variable_declaration" {
		w.local(subject)
		tested = tested.Child(0)
	} else {
		w.value(tested)
	}
	var results []facts.ExprID
	for entry := range n.OfKind("when_entry") {
		w.tested(func() {
			var types []facts.ExprID
			for condition := range entry.Children() {
				if test := condition.Child(0); condition.Kind() != "when_condition" {
					w.smartCast(tested, w.AnyOf(types))
					results = append(results, w.value(condition))
				} else if test.Kind() == "type_test" && test.Has("is") {
					types = append(types, w.typeOf(test.LastChild()))
				} else { // a value, or a guard
					w.smartCast(tested, w.AnyOf(types))
					w.value(test)
				}
			}
		})
	}
	return w.AnyOf(results)
}

// this is the innermost receiver, or that of the class or extension with the label.
func (w *walker) this(label string) facts.ExprID {
	for i := w.Parent; i >= 0 && label != ""; i = w.Definition(i).Parent {
		if d := w.Definition(i); d.Name == label && !d.Kind.Callable() {
			return w.Instance(w.Def(i))
		} else if d.Name == label && len(d.Params) > 0 {
			return d.Params[0].Type
		}
	}
	if w.Receivers == 0 {
		return w.Self
	}
	return w.Add(facts.Expr{Op: facts.OpName, Name: facts.This, N: int32(w.Visible), A: w.Receivers})
}

// selection walks a value and the members and items that are taken from it.
func (w *walker) selection(n parse.Node) facts.ExprID {
	var value facts.ExprID
	for part := range n.Children() {
		switch name := part.LastChild(); part.Kind() {
		case "indexing_suffix":
			part.Walk(w.value)
			value = w.Derive(facts.OpIndex, value)
		case "navigation_suffix":
			if part.Has("::") {
				value = w.MemberCallee(value, name)
			} else {
				value = w.Selects(value, name.Text(), name.Line())
			}
		default:
			value = w.value(part)
		}
	}
	return value
}

func (w *walker) callableReference(n parse.Node) facts.ExprID {
	owner, name := n.Find("type_identifier"), n.Find("simple_identifier")
	switch {
	case !name.Exists() && owner.Text() >= "a": // the class of a value
		return w.Builtin("Class", w.Variable(owner))
	case !name.Exists():
		return w.Builtin("Class", w.typeOf(owner))
	case owner.Exists():
		return w.MemberCallee(w.Variable(owner), name)
	}
	return w.BareCallee(name)
}

// invocation walks a call. The grammar takes a lambda after the parentheses for a second call.
func (w *walker) invocation(n parse.Node) facts.ExprID {
	function, suffixes := n.Child(0), []parse.Node{n.LastChild()}
	if inner := function.LastChild(); function.Kind() == "call_expression" && !inner.Has("annotated_lambda") && !suffixes[0].Has("value_arguments") {
		function, suffixes = function.Child(0), []parse.Node{inner, suffixes[0]}
	}
	// It also takes !f(x) for a call of !f.
	for function.Kind() == "prefix_expression" {
		function = function.LastChild()
	}
	var receiver facts.ExprID
	name := function.LastChild().LastChild()
	selects := function.Kind() == "navigation_expression" && name.Exists()
	if selects {
		receiver = w.value(function.Child(0))
	}
	typeArgs := w.typesOf(suffixes[0].Find("type_arguments"))
	mark := w.Mark()
	var callee facts.ExprID
	switch l, _ := w.Scope.Lookup(function.Text(), false); {
	case selects:
		callee = w.MemberCallee(receiver, name)
	case function.Kind() == "simple_identifier" && (l == nil || l.Named || !w.mayBeCalled(l.Value)):
		callee = w.BareCallee(function)
	default:
		callee = w.value(function)
	}
	return w.CallWith(mark, callee, typeArgs, w.arguments(suffixes...))
}

// mayBeCalled reports whether a local's name before parentheses means the local, and not a function of that name.
func (w *walker) mayBeCalled(value facts.ExprID) bool {
	op := w.Expr(value).Op
	return op == facts.OpFunc || op == facts.OpRecord || op == facts.OpParam
}

// arguments walks those in the parentheses of each holder, and a lambda after them.
func (w *walker) arguments(holders ...parse.Node) func(*parse.Call) {
	return func(c *parse.Call) {
		for _, holder := range holders {
			for argument := range holder.Find("value_arguments").Children() {
				n, expected := argument.LastToken(), facts.ExprID(0)
				if n.Kind() == "lambda_literal" {
					expected = c.Expected()
				}
				if value := w.valueAs(n, expected); argument.Has("=") {
					c.Keyword(argument.Find("simple_identifier").Text(), value)
				} else if n.Kind() == "spread_expression" {
					c.Spread(value)
				} else {
					c.Positional(value)
				}
			}
			if lambda := holder.Find("annotated_lambda"); lambda.Exists() {
				c.Keyword(facts.Trailing, w.valueAs(lambda, c.Expected()))
			}
		}
	}
}

func (w *walker) lambdaParts(n parse.Node, expected facts.ExprID) []facts.Param {
	var params []facts.Param
	for p := range n.Find("lambda_parameters").Children() {
		params = append(params, facts.Param{Type: w.DeriveN(facts.OpParam, expected, len(params))})
		w.designate(p, params[len(params)-1].Type)
	}
	if params == nil {
		params = []facts.Param{{Type: w.DeriveN(facts.OpParam, expected, 0), Optional: true}}
		// Only a lambda that takes an argument hides the "it" of one around it.
		if outer, _ := w.Scope.Lookup("it", false); outer != nil && expected != 0 {
			w.Declare("it", w.Add(facts.Expr{Op: facts.OpFirst, List: []facts.ExprID{params[0].Type, outer.Value}}))
		} else {
			w.Declare("it", params[0].Type)
		}
	}
	var receiver facts.ExprID
	if expected != 0 {
		receiver = w.Member(expected, facts.This)
	}
	w.WithReceiver(receiver, func() { w.Returns(w.value(n.Find("statements"))) })
	return params
}
