package php

import (
	"cmp"
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/code/parse"
)

func (w *walker) value(n parse.Node) facts.ExprID {
	switch n.Kind() {
	case "", "text", "text_interpolation", "named_label_statement", "goto_statement", "declare_directive":
	case "variable_name":
		if n.Text() == "$this" {
			return w.Self
		} else if l, _ := w.Scope.Lookup(n.Text(), false); l != nil {
			return l.Value
		}
	case "name", "qualified_name":
		return w.name(constantName, n)
	case "null":
		return w.Null()
	case "string", "integer", "float", "boolean", "nowdoc":
		return w.Builtin("")
	case "parenthesized_expression", "clone_expression", "error_suppression_expression", "by_ref", "argument":
		return n.Walk(w.value)
	case "member_access_expression", "nullsafe_member_access_expression":
		return w.memberOf(facts.ReadsField, w.value(n.Field("object")), n.Field("name"))
	case "scoped_property_access_expression":
		return w.memberOf(facts.ReadsField, w.className(n.Field("scope")), n.Field("name").Child(0))
	case "class_constant_access_expression":
		if class := w.className(n.Child(0)); n.Child(1).Text() != "class" {
			return w.memberOf(facts.ReadsField, class, n.Child(1))
		} else if w.Expr(class).Op != facts.OpSuper {
			return class
		}
	case "function_call_expression", "member_call_expression", "nullsafe_member_call_expression", "scoped_call_expression":
		if n.Is("function_call_expression") && strings.HasSuffix(w.Unmended[:n.From()], "new ") {
			return w.creation(n)
		}
		return w.call(n)
	case "object_creation_expression", "attribute":
		return w.creation(n)
	case "assignment_expression", "reference_assignment_expression", "augmented_assignment_expression":
		return w.assignment(n)
	case "subscript_expression":
		list := w.value(n.Child(0))
		w.value(n.Child(1))
		return w.Derive(facts.OpIndex, list)
	case "array_creation_expression":
		return w.array(n)
	case "binary_expression":
		return w.binary(n)
	case "conditional_expression":
		condition, chosen := w.value(n.Field("condition")), facts.ExprID(0)
		w.Branch(func() { chosen = w.value(n.Field("body")) })
		if !n.Field("body").Exists() {
			chosen = condition
		}
		return w.Union(chosen, w.value(n.Field("alternative")))
	case "anonymous_function_creation_expression", "arrow_function":
		return w.closure(n)
	case "include_expression", "include_once_expression", "require_expression", "require_once_expression":
		w.include(n)
	case "throw_expression":
		n.Walk(w.value)
		return w.Null()
	default:
		w.statement(n)
	}
	return 0
}

func (w *walker) statement(n parse.Node) {
	switch n.Kind() {
	case "expression_statement":
		n.Walk(w.value)
		w.overrule(docOf(n), n.Child(0).Field("left"))
	case "return_statement":
		if n.Child(0).Exists() {
			w.Returns(w.value(n.Child(0)))
		}
	case "foreach_statement":
		each, target := w.Derive(facts.OpEach, w.value(n.Child(0))), n.Child(1)
		w.Branch(func() {
			if target.Kind() == "pair" {
				w.assignTo(target.Child(0), n, 0)
				target = target.Child(1)
			}
			w.assignTo(target, n, each)
			w.overrule(docOf(n), target)
			for c := n.Child(1).Next(); c.Exists(); c = c.Next() {
				w.value(c)
			}
		})
	case "catch_clause":
		w.Branch(func() {
			w.assignTo(n.Field("name"), n, w.typeOf(n.Field("type")))
			w.value(n.Field("body"))
		})
	case "if_statement", "else_if_clause":
		w.Branch(func() {
			w.value(n.Field("condition"))
			w.value(n.Field("body"))
		})
		for c := range n.InRole("alternative") {
			w.value(c)
		}
	case "else_clause", "while_statement", "for_statement", "case_statement", "default_statement", "match_conditional_expression":
		w.Branch(func() { n.Walk(w.value) })
	default:
		w.declaration(n)
	}
}

// overrule lets a "@var" comment above a statement type the variable that it assigns.
func (w *walker) overrule(doc docComment, variable parse.Node) {
	if written := doc.typeOf("@var", variable.Text()); written != "" && variable.Kind() == "variable_name" {
		w.assignTo(variable, variable, w.documentedType(written, 0))
	}
}

func (w *walker) memberOf(how int32, of facts.ExprID, name parse.Node) facts.ExprID {
	if name.Kind() != "name" {
		w.value(name)
		return 0
	}
	return w.Narrowest(w.SelectsAs(how, of, name.Text(), name.Line()))
}

func (w *walker) call(n parse.Node) facts.ExprID {
	var callee facts.ExprID
	mark := w.Mark()
	switch function := n.Field("function"); {
	case function.Kind() == "name" || function.Kind() == "qualified_name":
		if callee = w.name(functionName, function); strings.TrimPrefix(function.Text(), `\`) == "define" {
			w.defined(n)
		}
	case function.Exists():
		callee, mark = w.value(function), w.Mark()
	default:
		of := w.value(n.Field("object"))
		if scope := n.Field("scope"); scope.Exists() {
			of = w.className(scope)
		}
		mark = w.Mark()
		callee = w.memberOf(facts.CallsMethod, of, n.Field("name"))
	}
	if n.Field("arguments").Has("variadic_placeholder") {
		return callee
	}
	result := w.arguments(w.BeginCall(mark, callee), n.Field("arguments"))
	// Containers and test doubles give a value of the class that they are asked for.
	if class := n.Field("arguments").Child(0).Child(0); class.Child(1).Text() == "class" && givesInstance(n.Field("name").Or(n.Field("function")).Text()) {
		return w.Instance(w.Peek(func() facts.ExprID { return w.value(class) }))
	}
	return result
}

func givesInstance(function string) bool {
	return slices.Contains([]string{"app", "resolve", "make", "get", "createMock", "createStub"}, function)
}

// defined records the constant that define('NAME', value) makes.
func (w *walker) defined(call parse.Node) {
	arguments := call.Field("arguments")
	if name := arguments.Child(0).Child(0).Find("string_content"); parse.IsIdentifier(name.Text()) && w.Facts.Package == "" && w.Parent < 0 {
		d := call.Outline(facts.Constant, name, arguments.Child(0).Next())
		d.Exported, d.Doc = true, call.Parent().CommentAbove()
		w.Define(d)
	}
}

func (w *walker) arguments(c parse.Call, list parse.Node) facts.ExprID {
	for n := range list.Children() {
		switch value := n.LastChild(); {
		case value.Kind() == "variadic_unpacking":
			c.Spread(value.Walk(w.value))
		case n.Field("name").Exists():
			c.Keyword(n.Field("name").Text(), w.value(value))
		default:
			c.Positional(w.value(value))
		}
	}
	return c.End()
}

func (w *walker) creation(n parse.Node) facts.ExprID {
	if body := n.Find("declaration_list"); body.Exists() {
		n.Find("arguments").Walk(w.value)
		d := w.outline(n, facts.Class, n.None(), body)
		d.Name, d.Exported = "class@anonymous", false
		return w.classDefinition(n, d)
	}
	mark, name := w.Mark(), n.Child(0)
	class := w.className(name)
	callee := class
	if (name.Text() == "self" || name.Text() == "static") && w.class != nil {
		callee = w.Refer(w.Definition(w.class.index).Name, name.Line(), w.Def(w.class.index))
	} else if !name.Is("name", "qualified_name") {
		mark = w.Mark()
	}
	w.arguments(w.BeginCall(mark, callee), n.Find("arguments"))
	return w.Instance(class)
}

func (w *walker) assignment(n parse.Node) facts.ExprID {
	left := n.Field("left")
	value := w.value(n.Field("right"))
	switch operator := n.Field("operator").Text(); operator {
	case "":
	case "??=":
		value = w.Union(w.Peek(func() facts.ExprID { return w.value(left) }), value)
	default:
		return w.value(left)
	}
	w.assignTo(left, n, value)
	return value
}

func (w *walker) assignTo(target, statement parse.Node, value facts.ExprID) {
	switch target.Kind() {
	case "variable_name":
		w.AssignOrDeclare(target.Text(), value)
	case "list_literal", "array_creation_expression", "array_element_initializer", "by_ref":
		for c := range target.Children() {
			w.assignTo(c, statement, 0)
		}
	case "subscript_expression":
		w.value(target)
		if list := target.Child(0); list.Kind() == "variable_name" && w.Expr(w.value(list)).Op == facts.OpCollection {
			w.Assign(list.Text(), w.Collection(0, w.Union(w.Expr(w.value(list)).A, value)))
		}
	default:
		if name := target.Field("name"); w.class != nil && target.Field("object").Text() == "$this" && name.Kind() == "name" {
			w.assignProperty(statement, name, value)
		}
		w.value(target)
	}
}

func (w *walker) array(n parse.Node) facts.ExprID {
	items := n.Map(func(item parse.Node) facts.ExprID { return item.Walk(w.value) })
	// [$this, 'name'] stands for a method.
	first, name := n.Child(0).Child(0), n.Child(1).Child(0).Find("string_content")
	if len(items) == 2 && parse.IsIdentifier(name.Text()) && !n.Child(1).Child(1).Exists() && (first.Text() == "$this" || first.Child(1).Text() == "class") {
		method := w.Add(facts.Expr{Op: facts.OpMember, A: items[0], N: facts.CallsMethod, Name: name.Text()})
		return w.Refer(name.Text(), name.Line(), w.Union(method, 0))
	}
	return w.Collection(0, w.Union(items...))
}

func (w *walker) binary(n parse.Node) facts.ExprID {
	left, right := n.Field("left"), n.Field("right")
	value := w.value(left)
	switch n.Field("operator").Text() {
	case "instanceof":
		// After a test either way, the variable is as likely to be used as that class.
		if class := w.Instance(w.className(right)); left.Kind() == "variable_name" {
			w.Assign(left.Text(), w.Union(value, class))
		} else if left.Field("object").Kind() == "variable_name" && left.Kind() == "member_access_expression" {
			w.NarrowMember(func() facts.ExprID { return w.value(left) }, w.Union(value, class))
		}
	case "??":
		return w.Union(value, w.value(right))
	default:
		w.value(right)
	}
	return w.Builtin("")
}

func (w *walker) closure(n parse.Node) facts.ExprID {
	return w.InLambda(func() ([]facts.Param, facts.ExprID) {
		params := w.parameters(n.Field("parameters"), "", func(string) facts.ExprID { return 0 })
		w.Function.Declared = w.typeOf(n.Field("return_type"))
		if value := w.value(n.Field("body")); n.Kind() == "arrow_function" {
			w.Returns(value)
		}
		return params, cmp.Or(w.Function.Declared, w.AnyOf(w.Function.Returns))
	})
}

// include records the path that ends the expression, as in __DIR__ . '/cart.php'.
func (w *walker) include(n parse.Node) {
	n.Walk(w.value)
	last := n.Child(0)
	for last.Kind() == "parenthesized_expression" || last.Kind() == "binary_expression" {
		last = last.LastChild()
	}
	if file := last.Find("string_content").Text(); strings.HasSuffix(file, ".php") {
		w.Imports(file, "", "", n.Span())
	}
}
