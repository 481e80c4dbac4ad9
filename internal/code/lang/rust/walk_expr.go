package rust

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/code/parse"
)

func (w *walker) value(n parse.Node) facts.ExprID {
	switch n.Kind() {
	case "", "label", "lifetime", "attribute_item", "inner_attribute_item":
		return 0
	case "identifier":
		if n.Text() == "Self" {
			return w.Derive(facts.OpMeta, w.Self)
		}
		// In a macro, as in format!("{a}", a = 1), what is assigned to is mostly a label.
		if w.macroDepth > 0 && n.Role() == "left" && n.Parent().Kind() == "assignment_expression" {
			return 0
		}
		return w.Use(n.Text(), n.Line())
	case "self":
		return w.Self
	case "scoped_identifier":
		return w.typeName(n)
	case "generic_function":
		return w.Apply(w.value(n.Field("function")), w.typeArguments(n))
	case "field_expression":
		called := n.Role() == "function"
		return w.fieldOf(w.value(n.Field("value")), n.Field("field"), called)
	case "call_expression":
		return w.call(n)
	case "macro_invocation":
		return w.expressionMacro(n)
	case "struct_expression":
		return w.structExpression(n)
	case "closure_expression":
		return w.closure(n, 0)
	case "reference_expression", "unary_expression", "parenthesized_expression", "unsafe_block", "else_clause", "expression_statement":
		return w.value(n.LastChild())
	case "try_expression":
		return w.Invoke(w.value(n.Child(0)), "unwrap")
	case "await_expression":
		return w.Derive(facts.OpAwait, w.value(n.Child(0)))
	case "async_block":
		return w.Builtin("Future", w.value(n.LastChild()))
	case "type_cast_expression":
		w.value(n.Field("value"))
		return w.typeOf(n.Field("type"))
	case "index_expression":
		of := w.value(n.Child(0))
		if w.value(n.Child(1)); n.Child(1).Kind() == "range_expression" {
			return of
		}
		return w.Derive(facts.OpIndex, of)
	case "tuple_expression":
		return w.Tuple(n.Map(w.value))
	case "array_expression":
		return w.Builtin("Vec", append(n.Map(w.value), 0)[0])
	case "string_literal", "raw_string_literal":
		return w.Builtin("str")
	case "integer_literal", "float_literal", "boolean_literal", "char_literal", "unit_expression":
		return w.Builtin("")
	}
	return w.control(n)
}

func (w *walker) control(n parse.Node) (value facts.ExprID) {
	switch n.Kind() {
	case "block":
		w.InBlock(func() { value = w.block(n) })
	case "let_declaration", "let_condition":
		held := w.value(n.Field("value"))
		w.value(n.Field("alternative"))
		w.pattern(n.Field("pattern"), cmp.Or(w.typeOf(n.Field("type")), held))
	case "if_expression", "while_expression":
		w.InBlock(func() {
			w.value(n.Field("condition"))
			value = w.value(n.Field("consequence").Or(n.Field("body")))
		})
		value = w.Union(value, w.value(n.Field("alternative")))
	case "for_expression":
		w.InBlock(func() {
			w.pattern(n.Field("pattern"), w.Derive(facts.OpEach, w.value(n.Field("value"))))
			w.value(n.Field("body"))
		})
	case "match_expression":
		return w.match(n)
	case "return_expression", "break_expression", "continue_expression":
		n.Map(w.value)
		return w.Null()
	default:
		w.declaration(n)
	}
	return value
}

// block walks statements in the present scope. Its items can be used before they are defined.
func (w *walker) block(n parse.Node) facts.ExprID {
	for c := range n.Children() {
		if name := c.Field("name"); name.Exists() && strings.HasSuffix(c.Kind(), "_item") {
			w.hoisted[c] = w.Slot(facts.Expr{})
			w.DeclareNamed(name.Text(), w.hoisted[c])
		}
	}
	result := w.Null()
	for c := range n.Children() {
		if result = w.value(c); c.Has(";") {
			result = w.Null()
		}
	}
	return result
}

func (w *walker) match(n parse.Node) facts.ExprID {
	subject := w.value(n.Field("value"))
	var results []facts.ExprID
	for arm := range n.Field("body").Children() {
		w.InBlock(func() {
			pattern := arm.Field("pattern")
			w.pattern(pattern.FirstToken(), subject)
			w.value(pattern.Field("condition"))
			results = append(results, w.value(arm.Field("value")))
		})
	}
	return w.AnyOf(results)
}

// pattern declares the names that take the parts of a value.
func (w *walker) pattern(n parse.Node, value facts.ExprID) {
	switch n.Kind() {
	case "identifier", "shorthand_field_identifier":
		if parse.StartsUpper(n.Text()) {
			w.value(n)
		} else {
			w.Declare(n.Text(), value)
		}
	case "scoped_identifier", "range_pattern", "macro_invocation":
		w.value(n)
	case "tuple_pattern":
		w.positions(n, func(i int) facts.ExprID { return w.DeriveN(facts.OpNth, value, i) })
	case "slice_pattern":
		w.positions(n, func(int) facts.ExprID { return w.Derive(facts.OpEach, value) })
	case "tuple_struct_pattern":
		maker := w.value(n.Field("type"))
		w.positions(n, func(i int) facts.ExprID {
			switch lastTypeName(n.Field("type")) {
			case "Some", "Ok", "Ready":
				return w.Invoke(value, "unwrap")
			case "Err":
				return w.Invoke(value, "unwrap_err")
			}
			if n.Field("type").Kind() == "identifier" {
				return w.Member(maker, strconv.Itoa(i))
			}
			return w.DeriveN(facts.OpParam, maker, i)
		})
	case "struct_pattern":
		of := w.typeOf(n.Field("type"))
		for c := range n.OfKind("field_pattern") {
			name := c.Field("name")
			w.pattern(c.Field("pattern").Or(name), w.SelectsAs(facts.ReadsField, of, name.Text(), name.Line()))
		}
	default:
		for c := range n.Children() {
			w.pattern(c, value)
		}
	}
}

// positions walks a pattern's unnamed parts. After "..", their places are not known.
func (w *walker) positions(n parse.Node, at func(int) facts.ExprID) {
	position, known := 0, true
	for c := n.FirstToken(); c.Exists(); c = c.Next() {
		switch {
		case c.Kind() == ",":
			position++
		case c.Kind() == "remaining_field_pattern":
			known = false
		case !c.Named() || c.Role() == "type":
		case known:
			w.pattern(c, at(position))
		default:
			w.pattern(c, 0)
		}
	}
}

func (w *walker) fieldOf(of facts.ExprID, name parse.Node, called bool) facts.ExprID {
	position, err := strconv.Atoi(name.Text())
	switch {
	case called:
		return w.SelectsAs(facts.CallsMethod, of, name.Text(), name.Line())
	case err != nil:
		return w.SelectsAs(facts.ReadsField, of, name.Text(), name.Line())
	case of == w.Self:
		return w.Member(of, name.Text())
	}
	return w.Union(w.Member(of, name.Text()), w.DeriveN(facts.OpNth, of, position))
}

func (w *walker) structExpression(n parse.Node) facts.ExprID {
	made := w.typeOf(n.Field("name"))
	for c := range n.Field("body").Children() {
		if name := c.Field("field").Or(c.Find("identifier")); c.Kind() != "base_field_initializer" && name.Kind() != "integer_literal" {
			w.SelectsAs(facts.ReadsField, made, name.Text(), name.Line())
		}
		if c.Kind() != "attribute_item" {
			w.value(c.LastChild())
		}
	}
	return made
}

func (w *walker) closure(n parse.Node, expected facts.ExprID) facts.ExprID {
	return w.InLambda(func() ([]facts.Param, facts.ExprID) {
		return w.parameters(n.Field("parameters"), expected), cmp.Or(w.typeOf(n.Field("return_type")), w.value(n.Field("body")))
	})
}

func (w *walker) call(n parse.Node) facts.ExprID {
	mark, function := w.Mark(), n.Field("function")
	callee := w.value(function)
	c := w.BeginCall(mark, callee)
	for argument := range n.Field("arguments").Children() {
		switch argument.Kind() {
		case "attribute_item":
			c.Spread(0)
		case "closure_expression":
			c.Positional(w.closure(argument, c.Expected()))
		default:
			c.Positional(w.value(argument))
		}
	}
	result := c.End()
	switch e := *w.Expr(callee); {
	case function.Kind() == "field_expression" && len(c.Args) == 0 && keepsType(e.Name):
		return e.A
	case function.Kind() != "scoped_identifier":
	case e.Name == "default":
		return w.Instance(e.A)
	case len(c.Args) == 1 && isPointer(lastTypeName(function.Field("path"))):
		switch e.Name {
		case "new", "pin", "clone", "new_unchecked", "into_raw", "from_raw", "leak", "as_ptr":
			return c.Args[0]
		}
		return 0
	}
	return result
}

// keepsType reports whether a method, by convention, gives a copy or a view of its receiver.
func keepsType(method string) bool {
	return slices.Contains([]string{"clone", "to_owned", "as_mut", "as_ref", "as_deref", "as_deref_mut", "by_ref", "project", "get_unchecked_mut"}, method)
}
