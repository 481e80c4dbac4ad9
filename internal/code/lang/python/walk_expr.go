package python

import (
	"slices"

	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/code/parse"
)

func (w *walker) value(n parse.Node) facts.ExprID {
	switch n.Kind() {
	case "":
		return 0
	case "identifier":
		return w.Use(n.Text(), n.Line())
	case "attribute":
		name := n.Field("attribute")
		return w.Selects(w.value(n.Field("object")), name.Text(), name.Line())
	case "dotted_name":
		value := w.value(n.Child(0))
		for c := n.FirstToken().Next(); c.Exists(); c = c.Next() {
			if c.Named() {
				value = w.Selects(value, c.Text(), c.Line())
			}
		}
		return value
	case "call":
		return w.call(n)
	case "assignment":
		return w.assignment(n)
	case "named_expression":
		value := w.value(n.Field("value"))
		w.target(n.Field("name"), value, n.None())
		return value
	case "subscript":
		return w.subscript(n)
	case "lambda":
		return w.lambda(n, 0)
	case "await":
		return w.Derive(facts.OpAwait, w.value(n.Child(0)))
	case "yield":
		if value := w.value(n.Child(0)); n.Has("from") {
			w.Yields(w.Derive(facts.OpEach, value))
		} else {
			w.Yields(value)
		}
		return 0
	case "parenthesized_expression":
		return w.value(n.Child(0))
	case "keyword_argument":
		return w.value(n.Field("value"))
	case "conditional_expression", "boolean_operator":
		return w.choice(n)
	case "list_comprehension", "set_comprehension", "generator_expression", "dictionary_comprehension":
		return w.comprehension(n)
	case "function_definition", "class_definition", "decorated_definition", "block":
		w.statement(n)
		return 0
	}
	return w.literal(n.Kind(), n.Map(w.value))
}

// literal is the value of a node that is made of the parts.
func (w *walker) literal(kind string, parts []facts.ExprID) facts.ExprID {
	switch kind {
	case "string", "concatenated_string":
		return w.Builtin("str")
	case "integer", "float", "true", "false", "not_operator", "comparison_operator":
		return w.Builtin("")
	case "none", "ellipsis":
		return w.Null()
	case "tuple", "expression_list", "pair":
		return w.Tuple(parts)
	case "list", "set":
		return w.Builtin("list", w.AnyOf(parts))
	case "dictionary":
		pair := w.AnyOf(parts)
		return w.Builtin("dict", w.DeriveN(facts.OpNth, pair, 0), w.DeriveN(facts.OpNth, pair, 1))
	case "list_splat":
		return w.Derive(facts.OpEach, w.AnyOf(parts))
	case "binary_operator":
		return append(parts, 0)[0]
	}
	return 0
}

func (w *walker) choice(n parse.Node) facts.ExprID {
	condition, chosen, other := n.Child(1), n.Child(0), n.Child(2)
	if n.Kind() == "boolean_operator" {
		condition, chosen, other = n.Child(0), n.Child(1), n.None()
	}
	first := w.value(condition)
	var second facts.ExprID
	w.Branch(func() {
		w.narrowBy(condition, !n.Has("or"))
		second = w.value(chosen)
	})
	if other.Exists() {
		first = w.value(other)
	} else if n.Has("and") {
		return second
	}
	return w.Union(first, second)
}

func (w *walker) subscript(n parse.Node) facts.ExprID {
	if isTypingForm(lastName(n.Field("value"))) {
		return w.Derive(facts.OpMeta, w.typeOf(n))
	}
	parts := n.Map(w.value)
	switch index := n.Field("subscript"); {
	case len(parts) == 0:
		return 0
	case index.Kind() == "slice":
		return parts[0]
	case index.Kind() == "integer" && len(index.Text()) == 1:
		return w.DeriveN(facts.OpNth, parts[0], int(index.Text()[0]-'0'))
	}
	return w.Derive(facts.OpIndex, parts[0])
}

func (w *walker) comprehension(n parse.Node) facts.ExprID {
	var element facts.ExprID
	w.InBlock(func() {
		w.Branch(func() {
			for c := range n.Children() {
				if c.Kind() == "for_in_clause" {
					w.loopTarget(c)
				} else if c.Kind() == "if_clause" {
					w.value(c)
					w.narrowBy(c.Child(0), true)
				}
			}
			element = w.value(n.Field("body"))
		})
	})
	if n.Kind() == "dictionary_comprehension" {
		return w.literal("dictionary", []facts.ExprID{element})
	}
	return w.Builtin("list", element)
}

func (w *walker) lambda(n parse.Node, expected facts.ExprID) facts.ExprID {
	return w.InLambda(func() ([]facts.Param, facts.ExprID) {
		params := w.parameters(n.Field("parameters"), 0, func(position int, _ parse.Node) facts.ExprID {
			return w.DeriveN(facts.OpParam, expected, position)
		})
		return params, w.value(n.Field("body"))
	})
}

func (w *walker) call(n parse.Node) facts.ExprID {
	callee, arguments := n.Field("function"), n.Field("arguments")
	switch name := lastName(callee); {
	case callee.Text() == "super":
		arguments.Map(w.value)
		return w.Derive(facts.OpSuper, w.Self)
	case callee.Text() == "type" && arguments.Child(0).Exists() && !arguments.Child(1).Exists():
		return w.Derive(facts.OpMeta, w.value(arguments.Child(0)))
	case name == "cast" && arguments.Child(1).Exists() && isTypingQualifier(callee.Field("object").Text()):
		w.value(callee)
		t := w.typeOf(arguments.Child(0))
		w.value(arguments.Child(1))
		return t
	}
	mark := w.Mark()
	function := w.value(callee)
	if e := w.Expr(function); e.Op == facts.OpMeta && e.A == w.Self && w.Self != 0 {
		w.Selects(w.Self, "__init__", callee.Line()) // cls(...) and type(self)(...) name no class
		w.Facts.References[w.Mark()-1].Use, w.Facts.References[w.Mark()-1].Spread = facts.Call, true
	}
	c := w.BeginCall(mark, function)
	if arguments.Kind() == "generator_expression" {
		c.Positional(w.value(arguments))
		return c.End()
	}
	for argument := range arguments.Children() {
		switch argument.Kind() {
		case "keyword_argument":
			c.Keyword(argument.Field("name").Text(), w.value(argument))
		case "list_splat", "dictionary_splat":
			c.Spread(w.value(argument.Child(0)))
		case "lambda":
			c.Positional(w.lambda(argument, c.Expected()))
		default:
			c.Positional(w.value(argument))
		}
	}
	return c.End()
}

func isTypingQualifier(name string) bool {
	return name == "" || name == "t" || name == "typing" || name == "typing_extensions"
}

// isTypingForm reports whether name[...] can only be a type.
func isTypingForm(name string) bool {
	return slices.Contains([]string{"Optional", "Union", "Callable", "Type", "Tuple", "List", "Dict", "Annotated", "Literal", "list", "tuple"}, name)
}

// typeOf returns a value of the type that an annotation names.
func (w *walker) typeOf(n parse.Node) facts.ExprID {
	switch n.Kind() {
	case "":
		return 0
	case "type", "parenthesized_expression":
		return w.typeOf(n.Child(0))
	case "none":
		return w.Null()
	case "string":
		// A string inside such a string is a literal, or too rare to matter.
		if content := n.Find("string_content"); content.Exists() && !w.quoted {
			w.quoted = true
			defer func() { w.quoted = false }()
			return w.typeOf(w.unquoted(content))
		}
		return 0
	case "union_type", "binary_operator":
		return w.Union(w.typeOf(n.Child(0)), w.typeOf(n.Child(1)))
	case "generic_type", "subscript":
		return w.genericType(n)
	case "member_type":
		return w.Instance(w.Selects(w.value(n.Child(0).Child(0)), n.Child(1).Text(), n.Line()))
	}
	name := w.value(n)
	switch lastName(n) {
	case "Any", "object", "Final", "ClassVar":
		return 0
	case "Self":
		return w.Self
	}
	return w.Instance(name)
}

func (w *walker) genericType(n parse.Node) facts.ExprID {
	head := n.Child(0)
	generic, name := w.value(head), lastName(head)
	var args, params []facts.ExprID
	for argument := range n.Find("type_parameter").Or(n).Children() {
		if argument.Kind() == "type" {
			argument = argument.Child(0)
		}
		switch {
		case argument == head || argument.Kind() == "ellipsis":
		case name == "Literal" || name == "Annotated" && args != nil:
			w.value(argument)
		case argument.Kind() == "list":
			params = append(params, argument.Map(w.typeOf)...)
		default:
			args = append(args, w.typeOf(argument))
		}
	}
	switch name {
	case "Literal":
		return w.Builtin("")
	case "Optional", "Union", "Annotated", "ClassVar", "Final", "Required", "NotRequired", "InitVar":
		return w.AnyOf(args)
	case "TypeGuard", "TypeIs":
		return w.Guard(w.AnyOf(args))
	case "Type", "type":
		return w.Derive(facts.OpMeta, w.AnyOf(args))
	case "Callable":
		return w.Add(facts.Expr{Op: facts.OpFunc, A: w.AnyOf(args[max(0, len(args)-1):]), N: int32(len(params)), List: params})
	case "Tuple", "tuple":
		if len(args) == 1 {
			return w.Builtin("list", args...)
		}
		return w.Tuple(args)
	}
	return w.Instance(generic, args...)
}

// unquoted parses the content of a string as an annotation.
func (w *walker) unquoted(content parse.Node) parse.Node {
	root := w.Reparse(w.Source, content.Text(), content.From(), content.Line())
	if root.Broken() {
		return content.None()
	}
	return root.Child(0).Child(0)
}
