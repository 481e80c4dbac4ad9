package lang

import "strings"

// control walks the statements that bind names or choose what runs.
func (w *pythonWalker) control(n node) {
	switch n.kind() {
	case "block", "ERROR", "try_statement", "with_statement", "with_clause", "finally_clause":
		w.statements(n)
	case "if_statement", "elif_clause", "while_statement":
		w.conditional(n)
	case "else_clause":
		w.branch(func() { w.statements(n) })
	case "assert_statement":
		w.children(n)
		w.narrowBy(n.child(0), true)
	case "for_statement":
		w.loopTarget(n)
		w.branch(func() { w.statement(n.field("body")) })
		w.statement(n.field("alternative"))
	case "with_item":
		if item := n.field("value"); item.kind() == "as_pattern" {
			entered := "__enter__"
			if n.parent().parent().has("async") {
				entered = "__aenter__"
			}
			w.target(item.field("alias").child(0), w.invoke(w.value(item.child(0)), entered), n.none())
		} else {
			w.value(item)
		}
	case "except_clause", "except_group_clause":
		w.branch(func() { w.exceptClause(n) })
	case "match_statement":
		w.match(n)
	default:
		w.value(n)
	}
}

func (w *pythonWalker) exceptClause(n node) {
	for c := range n.children() {
		if c.kind() == "as_pattern" {
			w.target(c.field("alias").child(0), w.classes(c.child(0)), n.none())
		} else {
			w.statement(c)
		}
	}
}

// classes is an instance of any of the classes that n lists.
func (w *pythonWalker) classes(n node) ExprID {
	if n.kind() != "tuple" && n.kind() != "binary_operator" {
		return w.instance(w.value(n))
	}
	var all []ExprID
	for c := range n.children() {
		all = append(all, w.classes(c))
	}
	return w.union(all...)
}

func (w *pythonWalker) conditional(n node) {
	condition, body := n.field("condition"), n.field("consequence").or(n.field("body"))
	w.value(condition)
	w.branch(func() {
		w.narrowBy(condition, true)
		w.statement(body)
	})
	w.branch(func() {
		w.narrowBy(condition, false)
		for c := range n.children() {
			if c.role() == "alternative" {
				w.statement(c)
			}
		}
	})
	switch body.lastChild().kind() {
	case "return_statement", "raise_statement", "continue_statement", "break_statement":
		w.narrowBy(condition, false)
	}
}

// narrowBy applies what isinstance tests show when a condition has the outcome.
func (w *pythonWalker) narrowBy(n node, outcome bool) {
	switch n.kind() {
	case "parenthesized_expression":
		w.narrowBy(n.child(0), outcome)
	case "not_operator":
		w.narrowBy(n.child(0), !outcome)
	case "boolean_operator":
		if n.has("and") == outcome {
			w.narrowBy(n.field("left"), outcome)
			w.narrowBy(n.field("right"), outcome)
		}
	case "call":
		test, subject, classes := n.field("function"), n.field("arguments").child(0), n.field("arguments").child(1)
		if !outcome || !isPythonPath(subject) || !isPythonPath(test) {
			return
		}
		var shown ExprID
		switch test.text() {
		case "isinstance":
			shown = w.peek(func() ExprID { return w.classes(classes) })
		case "issubclass":
			shown = w.derive(OpMeta, w.peek(func() ExprID { return w.classes(classes) }))
		default:
			if strings.Contains(pythonLastName(test), "is") {
				shown = w.peek(func() ExprID { return w.guarded(w.value(subject), w.value(test)) })
			}
		}
		if subject.kind() == "identifier" {
			w.narrow(subject.text(), shown)
		} else {
			w.narrowMember(func() ExprID { return w.value(subject) }, shown)
		}
	}
}

// isPythonPath reports whether n is a name or a chain of attributes.
func isPythonPath(n node) bool {
	for n.kind() == "attribute" {
		n = n.field("object")
	}
	return n.kind() == "identifier"
}

func (w *pythonWalker) loopTarget(n node) {
	w.target(n.field("left"), w.derive(OpEach, w.value(n.field("right"))), n.none())
}

func (w *pythonWalker) match(n node) {
	subject := n.field("subject")
	w.value(subject)
	for clause := range n.field("body").children() {
		w.branch(func() {
			for c := range clause.children() {
				if c.kind() == "case_pattern" {
					w.narrow(subject.text(), w.pattern(c))
				} else {
					w.statement(c)
				}
			}
		})
	}
}

// pattern binds the names that a case captures, and returns the class that it asks for.
func (w *pythonWalker) pattern(n node) ExprID {
	switch n.kind() {
	case "case_pattern":
		return w.pattern(n.child(0))
	case "identifier":
		if n.parent().kind() != "keyword_pattern" {
			w.target(n, 0, n.none())
		}
		return 0
	case "as_pattern":
		matched := w.pattern(n.child(0))
		w.target(n.child(1), matched, n.none())
		return matched
	case "dotted_name":
		if n.child(1).exists() || n.parent().kind() == "class_pattern" {
			return w.instance(w.value(n))
		}
	}
	var first ExprID
	for c := range n.children() {
		if matched := w.pattern(c); n.kind() == "class_pattern" && first == 0 {
			first = matched
		}
	}
	return first
}

func (w *pythonWalker) assignment(n node) ExprID {
	left, right, annotation := n.field("left"), n.field("right"), n.field("type")
	declared := w.typeOf(annotation)
	var value ExprID
	switch name := pythonLastName(annotation.child(0)); {
	case name == "TypeAlias":
		value, declared = w.derive(OpMeta, w.typeOf(right)), 0
	case pythonLastName(right.field("function")) == "TypeVar":
		value = w.typeVariable(left.text(), right)
	default:
		value = w.value(right)
	}
	if declared != 0 {
		value = declared
	}
	w.target(left, value, n)
	if l := w.scope.find(left.text()); l != nil && declared != 0 {
		l.value, l.typed = declared, true
	}
	return value
}

func (w *pythonWalker) typeVariable(name string, call node) ExprID {
	w.value(call.field("function"))
	var bounds []ExprID
	for argument := range call.field("arguments").children() {
		if argument.field("name").text() == "bound" {
			bounds = append(bounds, w.typeOf(argument.field("value")))
		} else if argument.kind() != "string" {
			w.value(argument)
		}
	}
	w.typeVariables[name] = true
	param := Expr{Op: OpTypeParam, Name: name}
	if bounds != nil {
		param.A = bounds[0]
	}
	return w.derive(OpMeta, w.add(param))
}

// target gives value to the left side of an assignment. Only an assignment
// statement makes a definition; a loop or a with statement passes no node.
func (w *pythonWalker) target(n node, value ExprID, assignment node) {
	switch n.kind() {
	case "identifier":
		w.assignName(n, value, assignment)
	case "attribute":
		object := w.value(n.field("object"))
		if name := n.field("attribute"); object == w.self && object != 0 && assignment.exists() {
			w.assignVariable(name, value, assignment, w.member(object, name.text()))
		} else {
			w.selects(object, name.text(), name.line())
		}
	case "pattern_list", "tuple_pattern", "list_pattern", "tuple", "list":
		position := 0
		for c := range n.children() {
			w.target(c, w.deriveN(OpNth, value, position), assignment)
			position++
		}
	case "list_splat_pattern", "list_splat":
		w.target(n.child(0), w.builtin("list", value), assignment)
	case "parenthesized_expression":
		w.target(n.child(0), value, assignment)
	default:
		w.value(n)
	}
}

func (w *pythonWalker) assignName(n node, value ExprID, assignment node) {
	name := n.text()
	global, declaredOutside := w.globals[pythonGlobal{w.function, name}]
	switch {
	case global:
		if index, ok := w.variables[pythonVariable{-1, name}]; ok {
			w.widen(index, value)
		}
		w.refer(name, n.line(), w.add(Expr{Op: OpName, Name: name, N: -1}))
	case !w.inLocalScope() && assignment.exists() && w.scope.find(name) == nil:
		w.assignVariable(n, value, assignment, w.free(name))
	case declaredOutside || w.scope.find(name) != nil:
		w.assign(name, value)
	default:
		w.declareUntyped(name, value)
	}
}

// assignVariable defines a variable of a module or class where it is first
// assigned. Later assignments are references to it, which are to target.
func (w *pythonWalker) assignVariable(name node, value ExprID, assignment node, target ExprID) {
	key := pythonVariable{w.container, name.text()}
	if index, ok := w.variables[key]; ok {
		w.widen(index, value)
		w.refer(key.name, name.line(), target)
		return
	}
	statement := assignment
	if statement.parent().kind() == "expression_statement" {
		statement = statement.parent()
	}
	d := statement.outline(Variable, name, assignment.field("right"))
	d.Type, d.Doc, d.Exported = value, pythonComment(statement), !strings.HasPrefix(d.Name, "_")
	if next := statement.next(); next.kind() == "expression_statement" && next.child(0).kind() == "string" {
		d.Doc = next.span()
	}
	switch {
	case w.function != nil:
		d.Kind, d.Flags, d.Receiver, d.Owner = Field, Assigned, w.self, w.definition(w.container).Name
		// It may as well be a base's field, or a property.
		w.refer(key.name, name.line(), target)
	case w.container >= 0:
		d.Kind = Field
	case d.Name == strings.ToUpper(d.Name):
		d.Kind = Constant
	}
	w.variables[key] = w.define(d)
	w.annotated[w.variables[key]] = assignment.field("type").exists()
}

func (w *pythonWalker) widen(variable int, value ExprID) {
	if !w.annotated[variable] {
		w.definition(variable).Type = w.union(w.definition(variable).Type, value)
	}
}
