package lang

import (
	"cmp"
	"strconv"
	"strings"
)

func (w *rustWalker) values(n node) []ExprID {
	var values []ExprID
	for c := range n.children() {
		values = append(values, w.value(c))
	}
	return values
}

func (w *rustWalker) value(n node) ExprID {
	switch n.kind() {
	case "", "label", "lifetime", "attribute_item", "inner_attribute_item":
		return 0
	case "identifier":
		if n.text() == "Self" {
			return w.derive(OpMeta, w.self)
		}
		// In a macro, as in format!("{a}", a = 1), what is assigned to is mostly a label.
		if w.macroDepth > 0 && n.role() == "left" && n.parent().kind() == "assignment_expression" {
			return 0
		}
		return w.use(n.text(), n.line())
	case "self":
		return w.self
	case "scoped_identifier":
		return w.typeName(n)
	case "generic_function":
		return w.apply(w.value(n.field("function")), w.typeArguments(n))
	case "field_expression":
		called := n.role() == "function"
		return w.fieldOf(w.value(n.field("value")), n.field("field"), called)
	case "call_expression":
		return w.call(n)
	case "macro_invocation":
		return w.expressionMacro(n)
	case "struct_expression":
		return w.structExpression(n)
	case "closure_expression":
		return w.closure(n, 0)
	case "reference_expression", "unary_expression", "parenthesized_expression", "unsafe_block", "else_clause", "expression_statement":
		return w.value(n.lastChild())
	case "try_expression":
		return w.invoke(w.value(n.child(0)), "unwrap")
	case "await_expression":
		return w.derive(OpAwait, w.value(n.child(0)))
	case "async_block":
		return w.builtin("Future", w.value(n.lastChild()))
	case "type_cast_expression":
		w.value(n.field("value"))
		return w.typeOf(n.field("type"))
	case "index_expression":
		of := w.value(n.child(0))
		if w.value(n.child(1)); n.child(1).kind() == "range_expression" {
			return of
		}
		return w.derive(OpIndex, of)
	case "tuple_expression":
		return w.tuple(w.values(n))
	case "array_expression":
		return w.builtin("Vec", append(w.values(n), 0)[0])
	case "string_literal", "raw_string_literal":
		return w.builtin("str")
	case "integer_literal", "float_literal", "boolean_literal", "char_literal", "unit_expression":
		return w.builtin("")
	}
	return w.control(n)
}

func (w *rustWalker) control(n node) (value ExprID) {
	switch n.kind() {
	case "block":
		w.inBlock(func() { value = w.block(n) })
	case "let_declaration", "let_condition":
		held := w.value(n.field("value"))
		w.value(n.field("alternative"))
		w.pattern(n.field("pattern"), cmp.Or(w.typeOf(n.field("type")), held))
	case "if_expression", "while_expression":
		w.inBlock(func() {
			w.value(n.field("condition"))
			value = w.value(n.field("consequence").or(n.field("body")))
		})
		value = w.union(value, w.value(n.field("alternative")))
	case "for_expression":
		w.inBlock(func() {
			w.pattern(n.field("pattern"), w.derive(OpEach, w.value(n.field("value"))))
			w.value(n.field("body"))
		})
	case "match_expression":
		return w.match(n)
	case "return_expression", "break_expression", "continue_expression":
		w.values(n)
		return w.null()
	default:
		if !w.definitionOf(n) {
			w.values(n)
		}
	}
	return value
}

// block walks statements in the present scope. Its items can be used before they are defined.
func (w *rustWalker) block(n node) ExprID {
	for c := range n.children() {
		if name := c.field("name"); name.exists() && strings.HasSuffix(c.kind(), "_item") {
			w.hoisted[c] = w.slot(Expr{})
			w.declareNamed(name.text(), w.hoisted[c])
		}
	}
	result := w.null()
	for c := range n.children() {
		if value := w.value(c); c.has(";") {
			result = w.null()
		} else {
			result = value
		}
	}
	return result
}

func (w *rustWalker) match(n node) ExprID {
	subject := w.value(n.field("value"))
	var results []ExprID
	for arm := range n.field("body").children() {
		w.inBlock(func() {
			pattern := arm.field("pattern")
			w.pattern(pattern.firstToken(), subject)
			w.value(pattern.field("condition"))
			results = append(results, w.value(arm.field("value")))
		})
	}
	return w.anyOf(results)
}

// pattern declares the names that take the parts of a value.
func (w *rustWalker) pattern(n node, value ExprID) {
	switch n.kind() {
	case "identifier", "shorthand_field_identifier":
		if startsUpper(n.text()) {
			w.value(n)
		} else {
			w.declare(n.text(), value)
		}
	case "scoped_identifier", "range_pattern", "macro_invocation":
		w.value(n)
	case "tuple_pattern":
		w.positions(n, func(i int) ExprID { return w.deriveN(OpNth, value, i) })
	case "slice_pattern":
		w.positions(n, func(int) ExprID { return w.derive(OpEach, value) })
	case "tuple_struct_pattern":
		maker := w.value(n.field("type"))
		w.positions(n, func(i int) ExprID {
			switch rustTypeName(n.field("type")) {
			case "Some", "Ok", "Ready":
				return w.invoke(value, "unwrap")
			case "Err":
				return w.invoke(value, "unwrap_err")
			}
			if n.field("type").kind() == "identifier" {
				return w.member(maker, strconv.Itoa(i))
			}
			return w.deriveN(OpParam, maker, i)
		})
	case "struct_pattern":
		of := w.typeOf(n.field("type"))
		for c := range n.children() {
			if name := c.field("name"); c.kind() == "field_pattern" {
				w.pattern(c.field("pattern").or(name), w.selectsAs(ReadsField, of, name.text(), name.line()))
			}
		}
	default:
		for c := range n.children() {
			w.pattern(c, value)
		}
	}
}

// positions walks a pattern's unnamed parts. After "..", their places are not known.
func (w *rustWalker) positions(n node, at func(int) ExprID) {
	position, known := 0, true
	for c := n.firstToken(); c.exists(); c = c.next() {
		switch {
		case c.kind() == ",":
			position++
		case c.kind() == "remaining_field_pattern":
			known = false
		case !c.named() || c.role() == "type":
		case known:
			w.pattern(c, at(position))
		default:
			w.pattern(c, 0)
		}
	}
}

func (w *rustWalker) fieldOf(of ExprID, name node, called bool) ExprID {
	position, err := strconv.Atoi(name.text())
	switch {
	case called:
		return w.selectsAs(CallsMethod, of, name.text(), name.line())
	case err != nil:
		return w.selectsAs(ReadsField, of, name.text(), name.line())
	case of == w.self:
		return w.member(of, name.text())
	}
	return w.union(w.member(of, name.text()), w.deriveN(OpNth, of, position))
}

func (w *rustWalker) structExpression(n node) ExprID {
	made := w.typeOf(n.field("name"))
	for c := range n.field("body").children() {
		if name := c.field("field").or(c.find("identifier")); c.kind() != "base_field_initializer" && name.kind() != "integer_literal" {
			w.selectsAs(ReadsField, made, name.text(), name.line())
		}
		if c.kind() != "attribute_item" {
			w.value(c.lastChild())
		}
	}
	return made
}

func (w *rustWalker) closure(n node, expected ExprID) (t ExprID) {
	w.inFunction(-1, func() {
		params := w.parameters(n.field("parameters"), expected)
		t = w.funcType(params, cmp.Or(w.typeOf(n.field("return_type")), w.value(n.field("body"))))
	})
	return t
}

func (w *rustWalker) call(n node) ExprID {
	mark, function := w.mark(), n.field("function")
	callee := w.value(function)
	c := w.beginCall(mark, callee)
	for argument := range n.field("arguments").children() {
		switch argument.kind() {
		case "attribute_item":
			c.spread(0)
		case "closure_expression":
			c.positional(w.closure(argument, c.expected()))
		default:
			c.positional(w.value(argument))
		}
	}
	result := c.end()
	switch e := *w.expr(callee); {
	case function.kind() == "field_expression" && len(c.args) == 0 && keepsRustType(e.Name):
		return e.A
	case function.kind() != "scoped_identifier":
	case e.Name == "default":
		return w.instance(e.A)
	case len(c.args) == 1 && isRustPointer(rustTypeName(function.field("path"))):
		switch e.Name {
		case "new", "pin", "clone", "new_unchecked", "into_raw", "from_raw", "leak", "as_ptr":
			return c.args[0]
		}
		return 0
	}
	return result
}

// keepsRustType reports whether a method, by convention, gives a copy or a view of its receiver.
func keepsRustType(method string) bool {
	switch method {
	case "clone", "to_owned", "as_mut", "as_ref", "as_deref", "as_deref_mut", "by_ref", "project", "get_unchecked_mut":
		return true
	}
	return false
}
