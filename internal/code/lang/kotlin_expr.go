package lang

// children walks a node's children and returns the value of the last.
func (w *kotlinWalker) children(n node) (last ExprID) {
	for c := range n.children() {
		last = w.value(c)
	}
	return last
}

func (w *kotlinWalker) value(n node) ExprID { return w.valueAs(n, 0) }

// valueAs walks a statement, or an expression in a place that expects a type.
func (w *kotlinWalker) valueAs(n node, expected ExprID) ExprID {
	switch n.kind() {
	case "":
		return 0
	case "simple_identifier", "interpolated_identifier":
		return w.variable(n)
	case "this_expression":
		return w.this(n.child(0).text())
	case "super_expression":
		return w.derive(OpSuper, w.self)
	case "navigation_expression", "indexing_expression", "directly_assignable_expression":
		return w.selection(n)
	case "call_expression":
		return w.invocation(n)
	case "infix_expression":
		left := w.value(n.child(0))
		mark := w.mark()
		return w.callWith(mark, w.memberCallee(left, n.child(1)), nil, func(c *call) { c.positional(w.value(n.child(2))) })
	case "callable_reference":
		return w.callableReference(n)
	case "lambda_literal":
		return w.lambda(expected, func() []Param { return w.lambdaParts(n, expected) })
	case "anonymous_function":
		return w.lambda(expected, func() []Param {
			params := w.parameters(n.find("function_value_parameters"))
			w.returns(w.body(n.find("function_body"), w.declaredType(n)))
			return params
		})
	case "object_literal":
		bases, body := w.bases(n), n.find("class_body")
		w.initializeBases(n, bases)
		return w.anonymousClass(n, body, bases, func() { w.children(body) })
	case "parenthesized_expression", "postfix_expression", "prefix_expression", "function_body", "annotated_lambda":
		w.value(n.find("annotation"))
		return w.valueAs(n.lastChild().or(n.find("null")), expected)
	case "as_expression":
		w.value(n.child(0))
		t := w.typeOf(n.lastChild())
		w.smartCast(n.child(0), t)
		return t
	case "elvis_expression", "additive_expression", "multiplicative_expression":
		left, right := w.value(n.firstToken()), w.value(n.lastToken())
		return w.operation(n.firstToken().after().kind(), left, right)
	}
	return w.literal(n)
}

// literal walks an expression whose type its form gives.
func (w *kotlinWalker) literal(n node) ExprID {
	switch n.kind() {
	case "string_literal":
		w.children(n)
		return w.builtin("String")
	case "character_literal":
		return w.builtin("char")
	case "boolean_literal", "equality_expression", "comparison_expression", "conjunction_expression":
		w.children(n)
		return w.builtin("boolean")
	case "disjunction_expression":
		w.value(n.child(0))
		w.tested(func() {
			w.assumeFalse(n.child(0))
			w.value(n.child(1))
		})
		return w.builtin("boolean")
	case "check_expression":
		if w.value(n.child(0)); n.has("is") {
			w.smartCast(n.child(0), w.typeOf(n.lastChild()))
		} else {
			w.value(n.lastChild())
		}
		return w.builtin("boolean")
	case "null":
		return w.null()
	case "integer_literal", "hex_literal", "bin_literal", "long_literal", "real_literal":
		return w.number(n.text(), n.kind() != "real_literal")
	case "user_type", "nullable_type", "function_type":
		return w.typeOf(n)
	case "constructor_invocation":
		mark := w.mark()
		return w.construct(mark, w.typeOf(n.child(0)), w.arguments(n))
	}
	return w.statement(n)
}

func (w *kotlinWalker) statement(n node) (value ExprID) {
	switch n.kind() {
	case "statements", "control_structure_body":
		w.inBlock(func() { w.withReceiver(0, func() { value = w.children(n) }) })
	case "if_expression":
		return w.conditional(n)
	case "when_expression":
		w.inBlock(func() { value = w.when(n) })
	case "try_expression":
		for part := range n.children() {
			if last := w.value(part); part.kind() == "statements" {
				value = last
			}
		}
	case "for_statement":
		w.inBlock(func() {
			w.designate(n.find("in").previous(), w.derive(OpEach, w.value(n.find("in").after())))
			w.value(n.find("control_structure_body"))
		})
	case "catch_block":
		w.inBlock(func() {
			w.declare(n.find("simple_identifier").text(), w.declaredType(n))
			w.value(n.find("statements"))
		})
	case "assignment":
		w.valueAs(n.lastToken(), w.value(n.child(0)))
	case "jump_expression":
		if result := w.valueAs(n.lastChild(), w.promised()); n.has("return@") {
			w.returns(result)
		}
		return w.null()
	default:
		if !w.declaration(n) {
			w.children(n)
		}
	}
	return value
}

// smartCast lets a variable or property have a tested type, beside its own, until the present branch ends.
func (w *kotlinWalker) smartCast(subject node, t ExprID) {
	switch {
	case t == 0:
	case subject.kind() == "this_expression":
		w.addReceiver(t)
	case subject.kind() == "simple_identifier" && w.isLocal(subject.text()):
		w.narrow(subject.text(), t)
	case subject.kind() == "simple_identifier":
		w.narrowMember(func() ExprID { return w.variable(subject) }, t)
	case subject.kind() == "navigation_expression" && subject.child(0).kind() == "simple_identifier":
		w.narrowMember(func() ExprID { return w.selection(subject) }, t)
	}
}

// tested walks code whose smart casts end with it.
func (w *kotlinWalker) tested(walk func()) { w.branch(func() { w.withReceiver(0, walk) }) }

// assumeFalse makes the smart casts that hold where a condition, which was walked, has failed.
func (w *kotlinWalker) assumeFalse(condition node) {
	switch {
	case condition.has("!is"):
		w.smartCast(condition.child(0), w.peek(func() ExprID { return w.typeOf(condition.lastChild()) }))
	case condition.kind() == "disjunction_expression":
		w.assumeFalse(condition.child(0))
		w.assumeFalse(condition.child(1))
	}
}

func (w *kotlinWalker) conditional(n node) ExprID {
	condition, then := n.child(0), n.child(1)
	var first ExprID
	w.tested(func() {
		w.value(condition)
		first = w.value(then)
	})
	// Past "if (x !is T) return", x is a T.
	if then.find("statements").or(then).has("jump_expression") {
		w.assumeFalse(condition)
	}
	return w.union(first, w.value(n.child(2)))
}

func (w *kotlinWalker) when(n node) ExprID {
	subject := n.find("when_subject")
	tested := subject.child(0)
	if tested.kind() == "variable_declaration" {
		w.local(subject)
		tested = tested.child(0)
	} else {
		w.value(tested)
	}
	var results []ExprID
	for entry := range n.children() {
		if entry.kind() != "when_entry" {
			continue
		}
		w.tested(func() {
			var types []ExprID
			for condition := range entry.children() {
				if test := condition.child(0); condition.kind() != "when_condition" {
					w.smartCast(tested, w.anyOf(types))
					results = append(results, w.value(condition))
				} else if test.kind() == "type_test" && test.has("is") {
					types = append(types, w.typeOf(test.lastChild()))
				} else {
					w.value(test)
				}
			}
		})
	}
	return w.anyOf(results)
}

// this is the innermost receiver, or that of the class or extension with the label.
func (w *kotlinWalker) this(label string) ExprID {
	for i := w.parent; i >= 0 && label != ""; i = w.definition(i).Parent {
		if d := w.definition(i); d.Name == label && !d.Kind.Callable() {
			return w.instance(w.def(i))
		} else if d.Name == label && len(d.Params) > 0 {
			return d.Params[0].Type
		}
	}
	if w.receivers == 0 {
		return w.self
	}
	return w.add(Expr{Op: OpName, Name: This, N: int32(w.visible), A: w.receivers})
}

// selection walks a value and the members and items that are taken from it.
func (w *kotlinWalker) selection(n node) ExprID {
	var value ExprID
	for part := range n.children() {
		switch name := part.lastChild(); part.kind() {
		case "indexing_suffix":
			w.children(part)
			value = w.derive(OpIndex, value)
		case "navigation_suffix":
			if part.has("::") {
				value = w.memberCallee(value, name)
			} else {
				value = w.selects(value, name.text(), name.line())
			}
		default:
			value = w.value(part)
		}
	}
	return value
}

func (w *kotlinWalker) callableReference(n node) ExprID {
	owner, name := n.find("type_identifier"), n.find("simple_identifier")
	switch {
	case !name.exists() && owner.text() >= "a": // the class of a value
		return w.builtin("Class", w.variable(owner))
	case !name.exists():
		return w.builtin("Class", w.typeOf(owner))
	case owner.exists():
		return w.memberCallee(w.variable(owner), name)
	}
	return w.bareCallee(name)
}

// invocation walks a call. The grammar takes a lambda after the parentheses for a second call.
func (w *kotlinWalker) invocation(n node) ExprID {
	function, suffixes := n.child(0), []node{n.lastChild()}
	if inner := function.lastChild(); function.kind() == "call_expression" && !inner.has("annotated_lambda") && !suffixes[0].has("value_arguments") {
		function, suffixes = function.child(0), []node{inner, suffixes[0]}
	}
	// It also takes !f(x) for a call of !f.
	for function.kind() == "prefix_expression" {
		function = function.lastChild()
	}
	var receiver ExprID
	name := function.lastChild().lastChild()
	selects := function.kind() == "navigation_expression" && name.exists()
	if selects {
		receiver = w.value(function.child(0))
	}
	typeArgs := w.typesOf(suffixes[0].find("type_arguments"))
	mark := w.mark()
	var callee ExprID
	switch l, _ := w.scope.lookup(function.text(), false); {
	case selects:
		callee = w.memberCallee(receiver, name)
	case function.kind() == "simple_identifier" && (l == nil || l.named || !w.mayBeCalled(l.value)):
		callee = w.bareCallee(function)
	default:
		callee = w.value(function)
	}
	return w.callWith(mark, callee, typeArgs, w.arguments(suffixes...))
}

// mayBeCalled reports whether a local's name before parentheses means the local, and not a function of that name.
func (w *kotlinWalker) mayBeCalled(value ExprID) bool {
	op := w.expr(value).Op
	return op == OpFunc || op == OpRecord || op == OpParam
}

// arguments walks those in the parentheses of each holder, and a lambda after them.
func (w *kotlinWalker) arguments(holders ...node) func(*call) {
	return func(c *call) {
		for _, holder := range holders {
			for argument := range holder.find("value_arguments").children() {
				n, expected := argument.lastToken(), ExprID(0)
				if n.kind() == "lambda_literal" {
					expected = c.expected()
				}
				if value := w.valueAs(n, expected); argument.has("=") {
					c.keyword(argument.find("simple_identifier").text(), value)
				} else if n.kind() == "spread_expression" {
					c.spread(value)
				} else {
					c.positional(value)
				}
			}
			if lambda := holder.find("annotated_lambda"); lambda.exists() {
				c.keyword(Trailing, w.valueAs(lambda, c.expected()))
			}
		}
	}
}

func (w *kotlinWalker) lambdaParts(n node, expected ExprID) []Param {
	var params []Param
	for p := range n.find("lambda_parameters").children() {
		params = append(params, Param{Type: w.deriveN(OpParam, expected, len(params))})
		w.designate(p, params[len(params)-1].Type)
	}
	if params == nil {
		params = []Param{{Type: w.deriveN(OpParam, expected, 0), Optional: true}}
		// Only a lambda that takes an argument hides the "it" of one around it.
		if outer, _ := w.scope.lookup("it", false); outer != nil && expected != 0 {
			w.declare("it", w.add(Expr{Op: OpFirst, List: []ExprID{params[0].Type, outer.value}}))
		} else {
			w.declare("it", params[0].Type)
		}
	}
	var receiver ExprID
	if expected != 0 {
		receiver = w.member(expected, This)
	}
	w.withReceiver(receiver, func() { w.returns(w.value(n.find("statements"))) })
	return params
}
