package python

import (
	"cmp"
	"strings"

	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/code/parse"
)

// control walks the statements that bind names or choose what runs.
func (w *walker) control(n parse.Node) {
	switch n.Kind() {
	case "block", "ERROR", "try_statement", "with_statement", "with_clause", "finally_clause":
		n.Each(w.statement)
	case "if_statement", "elif_clause", "while_statement":
		w.conditional(n)
	case "else_clause":
		w.Branch(func() { n.Each(w.statement) })
	case "assert_statement":
		n.Map(w.value)
		w.narrowBy(n.Child(0), true)
	case "for_statement":
		w.loopTarget(n)
		w.Branch(func() { w.statement(n.Field("body")) })
		w.statement(n.Field("alternative"))
	case "with_item":
		if item := n.Field("value"); item.Kind() == "as_pattern" {
			entered := "__enter__"
			if n.Parent().Parent().Has("async") {
				entered = "__aenter__"
			}
			w.target(item.Field("alias").Child(0), w.Invoke(w.value(item.Child(0)), entered), n.None())
		} else {
			w.value(item)
		}
	case "except_clause", "except_group_clause":
		w.Branch(func() { w.exceptClause(n) })
	case "match_statement":
		w.match(n)
	default:
		w.value(n)
	}
}

func (w *walker) exceptClause(n parse.Node) {
	for c := range n.Children() {
		if c.Kind() == "as_pattern" {
			w.target(c.Field("alias").Child(0), w.classes(c.Child(0)), n.None())
		} else {
			w.statement(c)
		}
	}
}

// classes is an instance of any of the classes that n lists.
func (w *walker) classes(n parse.Node) facts.ExprID {
	if n.Kind() != "tuple" && n.Kind() != "binary_operator" {
		return w.Instance(w.value(n))
	}
	return w.Union(n.Map(w.classes)...)
}

func (w *walker) conditional(n parse.Node) {
	condition, body := n.Field("condition"), n.Field("consequence").Or(n.Field("body"))
	w.value(condition)
	w.Branch(func() {
		w.narrowBy(condition, true)
		w.statement(body)
	})
	w.Branch(func() {
		w.narrowBy(condition, false)
		for c := range n.InRole("alternative") {
			w.statement(c)
		}
	})
	if body.LastChild().Is("return_statement", "raise_statement", "continue_statement", "break_statement") {
		w.narrowBy(condition, false)
	}
}

// narrowBy applies what isinstance tests show when a condition has the outcome.
func (w *walker) narrowBy(n parse.Node, outcome bool) {
	switch n.Kind() {
	case "parenthesized_expression":
		w.narrowBy(n.Child(0), outcome)
	case "not_operator":
		w.narrowBy(n.Child(0), !outcome)
	case "boolean_operator":
		if n.Has("and") == outcome {
			w.narrowBy(n.Field("left"), outcome)
			w.narrowBy(n.Field("right"), outcome)
		}
	case "call":
		test, subject, classes := n.Field("function"), n.Field("arguments").Child(0), n.Field("arguments").Child(1)
		if !outcome || !isPath(subject) || !isPath(test) {
			return
		}
		var shown facts.ExprID
		switch test.Text() {
		case "isinstance":
			shown = w.Peek(func() facts.ExprID { return w.classes(classes) })
		case "issubclass":
			shown = w.Derive(facts.OpMeta, w.Peek(func() facts.ExprID { return w.classes(classes) }))
		default:
			if strings.Contains(lastName(test), "is") {
				shown = w.Peek(func() facts.ExprID { return w.Guarded(w.value(subject), w.value(test)) })
			}
		}
		if subject.Kind() == "identifier" {
			w.Narrow(subject.Text(), shown)
		} else {
			w.NarrowMember(func() facts.ExprID { return w.value(subject) }, shown)
		}
	}
}

// isPath reports whether n is a name or a chain of attributes.
func isPath(n parse.Node) bool {
	for n.Kind() == "attribute" {
		n = n.Field("object")
	}
	return n.Kind() == "identifier"
}

func (w *walker) loopTarget(n parse.Node) {
	w.target(n.Field("left"), w.Derive(facts.OpEach, w.value(n.Field("right"))), n.None())
}

func (w *walker) match(n parse.Node) {
	subject := n.Field("subject")
	w.value(subject)
	for clause := range n.Field("body").Children() {
		w.Branch(func() {
			for c := range clause.Children() {
				if c.Kind() == "case_pattern" {
					w.Narrow(subject.Text(), w.pattern(c))
				} else {
					w.statement(c)
				}
			}
		})
	}
}

// pattern binds the names that a case captures, and returns the class that it asks for.
func (w *walker) pattern(n parse.Node) facts.ExprID {
	switch n.Kind() {
	case "case_pattern":
		return w.pattern(n.Child(0))
	case "identifier":
		if n.Parent().Kind() != "keyword_pattern" {
			w.target(n, 0, n.None())
		}
		return 0
	case "as_pattern":
		matched := w.pattern(n.Child(0))
		w.target(n.Child(1), matched, n.None())
		return matched
	case "dotted_name":
		if n.Child(1).Exists() || n.Parent().Kind() == "class_pattern" {
			return w.Instance(w.value(n))
		}
	}
	if matched := n.Map(w.pattern); n.Kind() == "class_pattern" {
		return cmp.Or(matched...)
	}
	return 0
}

func (w *walker) assignment(n parse.Node) facts.ExprID {
	left, right, annotation := n.Field("left"), n.Field("right"), n.Field("type")
	declared := w.typeOf(annotation)
	var value facts.ExprID
	switch name := lastName(annotation.Child(0)); {
	case name == "TypeAlias":
		value, declared = w.Derive(facts.OpMeta, w.typeOf(right)), 0
	case lastName(right.Field("function")) == "TypeVar":
		value = w.typeVariable(left.Text(), right)
	default:
		value = w.value(right)
	}
	value = cmp.Or(declared, value)
	w.target(left, value, n)
	if l := w.Scope.Find(left.Text()); l != nil && declared != 0 {
		l.Value, l.Typed = declared, true
	}
	return value
}

func (w *walker) typeVariable(name string, call parse.Node) facts.ExprID {
	w.value(call.Field("function"))
	param := facts.Expr{Op: facts.OpTypeParam, Name: name}
	for argument := range call.Field("arguments").Children() {
		if argument.Field("name").Text() == "bound" {
			param.A = cmp.Or(param.A, w.typeOf(argument.Field("value")))
		} else if argument.Kind() != "string" {
			w.value(argument)
		}
	}
	w.typeVariables[name] = true
	return w.Derive(facts.OpMeta, w.Add(param))
}

// target gives value to the left side of an assignment. Only an assignment
// statement makes a definition; a loop or a with statement passes no node.
func (w *walker) target(n parse.Node, value facts.ExprID, assignment parse.Node) {
	switch n.Kind() {
	case "identifier":
		w.assignName(n, value, assignment)
	case "attribute":
		object := w.value(n.Field("object"))
		if name := n.Field("attribute"); object == w.Self && object != 0 && assignment.Exists() {
			w.assignVariable(name, value, assignment, w.Member(object, name.Text()))
		} else {
			w.Selects(object, name.Text(), name.Line())
		}
	case "pattern_list", "tuple_pattern", "list_pattern", "tuple", "list":
		for position, c := range n.List() {
			w.target(c, w.DeriveN(facts.OpNth, value, position), assignment)
		}
	case "list_splat_pattern", "list_splat":
		w.target(n.Child(0), w.Builtin("list", value), assignment)
	case "parenthesized_expression":
		w.target(n.Child(0), value, assignment)
	default:
		w.value(n)
	}
}

func (w *walker) assignName(n parse.Node, value facts.ExprID, assignment parse.Node) {
	name := n.Text()
	global, declaredOutside := w.globals[globalKey{w.Function, name}]
	switch {
	case global:
		if index, ok := w.variables[variableKey{-1, name}]; ok {
			w.widen(index, value)
		}
		w.Refer(name, n.Line(), w.Add(facts.Expr{Op: facts.OpName, Name: name, N: -1}))
	case !w.InLocalScope() && assignment.Exists() && w.Scope.Find(name) == nil:
		w.assignVariable(n, value, assignment, w.Free(name))
	case declaredOutside || w.Scope.Find(name) != nil:
		w.Assign(name, value)
	default:
		w.DeclareUntyped(name, value)
	}
}

// assignVariable defines a variable of a module or class where it is first
// assigned. Later assignments are references to it, which are to target.
func (w *walker) assignVariable(name parse.Node, value facts.ExprID, assignment parse.Node, target facts.ExprID) {
	key := variableKey{w.Container, name.Text()}
	if index, ok := w.variables[key]; ok {
		w.widen(index, value)
		w.Refer(key.name, name.Line(), target)
		return
	}
	statement := assignment
	if statement.Parent().Kind() == "expression_statement" {
		statement = statement.Parent()
	}
	d := statement.Outline(facts.Variable, name, assignment.Field("right"))
	d.Type, d.Doc, d.Exported = value, commentAbove(statement), !strings.HasPrefix(d.Name, "_")
	if next := statement.Next(); next.Kind() == "expression_statement" && next.Child(0).Kind() == "string" {
		d.Doc = next.Span()
	}
	switch {
	case w.Function != nil:
		d.Kind, d.Flags, d.Receiver, d.Owner = facts.Field, facts.Assigned, w.Self, w.Definition(w.Container).Name
		// It may as well be a base's field, or a property.
		w.Refer(key.name, name.Line(), target)
	case w.Container >= 0:
		d.Kind = facts.Field
	case d.Name == strings.ToUpper(d.Name):
		d.Kind = facts.Constant
	}
	w.variables[key] = w.Define(d)
	w.annotated[w.variables[key]] = assignment.Field("type").Exists()
}

func (w *walker) widen(variable int, value facts.ExprID) {
	if !w.annotated[variable] {
		w.Widen(variable, value)
	}
}
