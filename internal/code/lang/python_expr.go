package lang

import "unicode"

func (w *pythonWalker) children(n node) []ExprID {
	var values []ExprID
	for c := range n.children() {
		values = append(values, w.value(c))
	}
	return values
}

func (w *pythonWalker) value(n node) ExprID {
	switch n.kind() {
	case "":
		return 0
	case "identifier":
		return w.use(n.text(), n.line())
	case "attribute":
		name := n.field("attribute")
		return w.selects(w.value(n.field("object")), name.text(), name.line())
	case "dotted_name":
		value := w.value(n.child(0))
		for c := n.firstToken().next(); c.exists(); c = c.next() {
			if c.named() {
				value = w.selects(value, c.text(), c.line())
			}
		}
		return value
	case "call":
		return w.call(n)
	case "assignment":
		return w.assignment(n)
	case "named_expression":
		value := w.value(n.field("value"))
		w.target(n.field("name"), value, n.none())
		return value
	case "subscript":
		return w.subscript(n)
	case "lambda":
		return w.lambda(n, 0)
	case "await":
		return w.derive(OpAwait, w.value(n.child(0)))
	case "yield":
		if value := w.value(n.child(0)); n.has("from") {
			w.yields(w.derive(OpEach, value))
		} else {
			w.yields(value)
		}
		return 0
	case "parenthesized_expression":
		return w.value(n.child(0))
	case "keyword_argument":
		return w.value(n.field("value"))
	case "conditional_expression", "boolean_operator":
		return w.choice(n)
	case "list_comprehension", "set_comprehension", "generator_expression", "dictionary_comprehension":
		return w.comprehension(n)
	case "function_definition", "class_definition", "decorated_definition", "block":
		w.statement(n)
		return 0
	}
	return w.literal(n.kind(), w.children(n))
}

// literal is the value of a node that is made of the parts.
func (w *pythonWalker) literal(kind string, parts []ExprID) ExprID {
	switch kind {
	case "string", "concatenated_string":
		return w.builtin("str")
	case "integer", "float", "true", "false", "not_operator", "comparison_operator":
		return w.builtin("")
	case "none", "ellipsis":
		return w.null()
	case "tuple", "expression_list", "pair":
		return w.tuple(parts)
	case "list", "set":
		return w.builtin("list", w.anyOf(parts))
	case "dictionary":
		pair := w.anyOf(parts)
		return w.builtin("dict", w.deriveN(OpNth, pair, 0), w.deriveN(OpNth, pair, 1))
	case "list_splat":
		return w.derive(OpEach, w.anyOf(parts))
	case "binary_operator":
		if len(parts) > 0 {
			return parts[0]
		}
	}
	return 0
}

func (w *pythonWalker) choice(n node) ExprID {
	condition, chosen, other := n.child(1), n.child(0), n.child(2)
	if n.kind() == "boolean_operator" {
		condition, chosen, other = n.child(0), n.child(1), n.none()
	}
	first := w.value(condition)
	var second ExprID
	w.branch(func() {
		w.narrowBy(condition, !n.has("or"))
		second = w.value(chosen)
	})
	if other.exists() {
		first = w.value(other)
	} else if n.has("and") {
		return second
	}
	return w.union(first, second)
}

func (w *pythonWalker) subscript(n node) ExprID {
	if isTypingForm(pythonLastName(n.field("value"))) {
		return w.derive(OpMeta, w.typeOf(n))
	}
	parts := w.children(n)
	switch index := n.field("subscript"); {
	case len(parts) == 0:
		return 0
	case index.kind() == "slice":
		return parts[0]
	case index.kind() == "integer" && len(index.text()) == 1:
		return w.deriveN(OpNth, parts[0], int(index.text()[0]-'0'))
	}
	return w.derive(OpIndex, parts[0])
}

func (w *pythonWalker) comprehension(n node) ExprID {
	var element ExprID
	w.inBlock(func() {
		w.branch(func() {
			for c := range n.children() {
				if c.kind() == "for_in_clause" {
					w.loopTarget(c)
				} else if c.kind() == "if_clause" {
					w.value(c)
					w.narrowBy(c.child(0), true)
				}
			}
			element = w.value(n.field("body"))
		})
	})
	if n.kind() == "dictionary_comprehension" {
		return w.literal("dictionary", []ExprID{element})
	}
	return w.builtin("list", element)
}

func (w *pythonWalker) lambda(n node, expected ExprID) ExprID {
	var t ExprID
	w.inFunction(-1, func() {
		params := w.parameters(n.field("parameters"), 0, func(position int, _ node) ExprID {
			return w.deriveN(OpParam, expected, position)
		})
		t = w.funcType(params, w.value(n.field("body")))
	})
	return t
}

func (w *pythonWalker) call(n node) ExprID {
	callee, arguments := n.field("function"), n.field("arguments")
	switch name := pythonLastName(callee); {
	case callee.text() == "super":
		w.children(arguments)
		return w.derive(OpSuper, w.self)
	case callee.text() == "type" && arguments.child(0).exists() && !arguments.child(1).exists():
		return w.derive(OpMeta, w.value(arguments.child(0)))
	case name == "cast" && arguments.child(1).exists() && isTypingQualifier(callee.field("object").text()):
		w.value(callee)
		t := w.typeOf(arguments.child(0))
		w.value(arguments.child(1))
		return t
	}
	mark := w.mark()
	function := w.value(callee)
	if e := w.expr(function); e.Op == OpMeta && e.A == w.self && w.self != 0 {
		w.selects(w.self, "__init__", callee.line()) // cls(...) and type(self)(...) name no class
		w.facts.References[w.mark()-1].Use, w.facts.References[w.mark()-1].Spread = Call, true
	}
	c := w.beginCall(mark, function)
	if arguments.kind() == "generator_expression" {
		c.positional(w.value(arguments))
		return c.end()
	}
	for argument := range arguments.children() {
		switch argument.kind() {
		case "keyword_argument":
			c.keyword(argument.field("name").text(), w.value(argument))
		case "list_splat", "dictionary_splat":
			c.spread(w.value(argument.child(0)))
		case "lambda":
			c.positional(w.lambda(argument, c.expected()))
		default:
			c.positional(w.value(argument))
		}
	}
	return c.end()
}

func isTypingQualifier(name string) bool {
	return name == "" || name == "t" || name == "typing" || name == "typing_extensions"
}

// isTypingForm reports whether name[...] can only be a type.
func isTypingForm(name string) bool {
	switch name {
	case "Optional", "Union", "Callable", "Type", "Tuple", "List", "Dict", "Annotated", "Literal", "list", "tuple":
		return true
	}
	return false
}

// typeOf returns a value of the type that an annotation names.
func (w *pythonWalker) typeOf(n node) ExprID {
	switch n.kind() {
	case "":
		return 0
	case "type", "parenthesized_expression":
		return w.typeOf(n.child(0))
	case "none":
		return w.null()
	case "string":
		// A string inside such a string is a literal, or too rare to matter.
		if content := n.find("string_content"); content.exists() && !w.quoted {
			w.quoted = true
			defer func() { w.quoted = false }()
			return w.typeOf(w.parse(content))
		}
		return 0
	case "union_type", "binary_operator":
		return w.union(w.typeOf(n.child(0)), w.typeOf(n.child(1)))
	case "generic_type", "subscript":
		return w.genericType(n)
	case "member_type":
		return w.instance(w.selects(w.value(n.child(0).child(0)), n.child(1).text(), n.line()))
	}
	name := w.value(n)
	switch pythonLastName(n) {
	case "Any", "object", "Final", "ClassVar":
		return 0
	case "Self":
		return w.self
	}
	return w.instance(name)
}

func (w *pythonWalker) genericType(n node) ExprID {
	head := n.child(0)
	generic, name := w.value(head), pythonLastName(head)
	var args, params []ExprID
	for argument := range n.find("type_parameter").or(n).children() {
		if argument.kind() == "type" {
			argument = argument.child(0)
		}
		switch {
		case argument == head || argument.kind() == "ellipsis":
		case name == "Literal" || name == "Annotated" && args != nil:
			w.value(argument)
		case argument.kind() == "list":
			for param := range argument.children() {
				params = append(params, w.typeOf(param))
			}
		default:
			args = append(args, w.typeOf(argument))
		}
	}
	switch name {
	case "Literal":
		return w.builtin("")
	case "Optional", "Union", "Annotated", "ClassVar", "Final", "Required", "NotRequired", "InitVar":
		return w.anyOf(args)
	case "TypeGuard", "TypeIs":
		return w.guard(w.anyOf(args))
	case "Type", "type":
		return w.derive(OpMeta, w.anyOf(args))
	case "Callable":
		return w.add(Expr{Op: OpFunc, A: w.anyOf(args[max(0, len(args)-1):]), N: int32(len(params)), List: params})
	case "Tuple", "tuple":
		if len(args) == 1 {
			return w.builtin("list", args...)
		}
		return w.tuple(args)
	}
	return w.instance(generic, args...)
}

func isIdentifier(s string) bool {
	for i, r := range s {
		if r != '_' && r != '$' && !unicode.IsLetter(r) && (i == 0 || !unicode.IsDigit(r)) {
			return false
		}
	}
	return s != ""
}
