package lang

import (
	"cmp"
	"strings"
)

func (w *phpWalker) values(n node) (last ExprID) {
	for c := range n.children() {
		last = w.value(c)
	}
	return last
}

func (w *phpWalker) value(n node) ExprID {
	switch n.kind() {
	case "", "text", "text_interpolation", "named_label_statement", "goto_statement", "declare_directive":
	case "variable_name":
		if n.text() == "$this" {
			return w.self
		} else if l, _ := w.scope.lookup(n.text(), false); l != nil {
			return l.value
		}
	case "name", "qualified_name":
		return w.name(PHPConstant, n)
	case "null":
		return w.null()
	case "string", "integer", "float", "boolean", "nowdoc":
		return w.builtin("")
	case "parenthesized_expression", "clone_expression", "error_suppression_expression", "by_ref", "argument":
		return w.values(n)
	case "member_access_expression", "nullsafe_member_access_expression":
		return w.memberOf(ReadsField, w.value(n.field("object")), n.field("name"))
	case "scoped_property_access_expression":
		return w.memberOf(ReadsField, w.className(n.field("scope")), n.field("name").child(0))
	case "class_constant_access_expression":
		if class := w.className(n.child(0)); n.child(1).text() != "class" {
			return w.memberOf(ReadsField, class, n.child(1))
		} else if w.expr(class).Op != OpSuper {
			return class
		}
	case "function_call_expression", "member_call_expression", "nullsafe_member_call_expression", "scoped_call_expression":
		return w.call(n)
	case "object_creation_expression", "attribute":
		return w.creation(n)
	case "assignment_expression", "reference_assignment_expression", "augmented_assignment_expression":
		return w.assignment(n)
	case "subscript_expression":
		list := w.value(n.child(0))
		w.value(n.child(1))
		return w.derive(OpIndex, list)
	case "array_creation_expression":
		return w.array(n)
	case "binary_expression":
		return w.binary(n)
	case "conditional_expression":
		condition, chosen := w.value(n.field("condition")), ExprID(0)
		w.branch(func() { chosen = w.value(n.field("body")) })
		if !n.field("body").exists() {
			chosen = condition
		}
		return w.union(chosen, w.value(n.field("alternative")))
	case "anonymous_function_creation_expression", "arrow_function":
		return w.closure(n)
	case "include_expression", "include_once_expression", "require_expression", "require_once_expression":
		w.include(n)
	case "throw_expression":
		w.values(n)
		return w.null()
	default:
		w.statement(n)
	}
	return 0
}

func (w *phpWalker) statement(n node) {
	switch n.kind() {
	case "expression_statement":
		w.documentedVariable(n)
	case "return_statement":
		if n.child(0).exists() {
			w.returns(w.value(n.child(0)))
		}
	case "foreach_statement":
		each, target := w.derive(OpEach, w.value(n.child(0))), n.child(1)
		w.branch(func() {
			if target.kind() == "pair" {
				w.assignTo(target.child(0), n, 0)
				target = target.child(1)
			}
			w.assignTo(target, n, each)
			w.overrule(phpDoc(n), target)
			for c := n.child(1).next(); c.exists(); c = c.next() {
				w.value(c)
			}
		})
	case "catch_clause":
		w.branch(func() {
			w.assignTo(n.field("name"), n, w.typeOf(n.field("type")))
			w.value(n.field("body"))
		})
	case "if_statement", "else_if_clause":
		w.branch(func() {
			w.value(n.field("condition"))
			w.value(n.field("body"))
		})
		for c := range n.children() {
			if c.role() == "alternative" {
				w.value(c)
			}
		}
	case "else_clause", "while_statement", "for_statement", "case_statement", "default_statement", "match_conditional_expression":
		w.branch(func() { w.values(n) })
	default:
		if !w.definitionOf(n) {
			w.values(n)
		}
	}
}

// documentedVariable walks a statement, and lets a "@var" comment above it type the variable that it assigns.
func (w *phpWalker) documentedVariable(n node) {
	w.values(n)
	w.overrule(phpDoc(n), n.child(0).field("left"))
}

func (w *phpWalker) overrule(doc phpComment, variable node) {
	if written := doc.typeOf("@var", variable.text()); written != "" && variable.kind() == "variable_name" {
		w.assignTo(variable, variable, w.documentedType(written, 0))
	}
}

func (w *phpWalker) memberOf(how int32, of ExprID, name node) ExprID {
	if name.kind() != "name" {
		w.value(name)
		return 0
	}
	return w.narrowest(w.selectsAs(how, of, name.text(), name.line()))
}

func (w *phpWalker) call(n node) ExprID {
	var callee ExprID
	mark := w.mark()
	switch function := n.field("function"); {
	case function.kind() == "name" || function.kind() == "qualified_name":
		if callee = w.name(PHPFunction, function); strings.TrimPrefix(function.text(), `\`) == "define" {
			w.defined(n)
		}
	case function.exists():
		callee, mark = w.value(function), w.mark()
	default:
		of := w.value(n.field("object"))
		if scope := n.field("scope"); scope.exists() {
			of = w.className(scope)
		}
		mark = w.mark()
		callee = w.memberOf(CallsMethod, of, n.field("name"))
	}
	if n.field("arguments").has("variadic_placeholder") {
		return callee
	}
	result := w.arguments(w.beginCall(mark, callee), n.field("arguments"))
	// Containers and test doubles give a value of the class that they are asked for.
	if class := n.field("arguments").child(0).child(0); class.child(1).text() == "class" && givesPHPInstance(n.field("name").or(n.field("function")).text()) {
		return w.instance(w.peek(func() ExprID { return w.value(class) }))
	}
	return result
}

func givesPHPInstance(function string) bool {
	switch function {
	case "app", "resolve", "make", "get", "createMock", "createStub":
		return true
	}
	return false
}

// defined records the constant that define('NAME', value) makes.
func (w *phpWalker) defined(call node) {
	arguments := call.field("arguments")
	if name := arguments.child(0).child(0).find("string_content"); isIdentifier(name.text()) && w.facts.Package == "" && w.parent < 0 {
		d := call.outline(Constant, name, arguments.child(0).next())
		d.Exported, d.Doc = true, call.parent().commentAbove()
		w.define(d)
	}
}

func (w *phpWalker) arguments(c call, list node) ExprID {
	for n := range list.children() {
		switch value := n.lastChild(); {
		case value.kind() == "variadic_unpacking":
			c.spread(w.values(value))
		case n.field("name").exists():
			c.keyword(n.field("name").text(), w.value(value))
		default:
			c.positional(w.value(value))
		}
	}
	return c.end()
}

func (w *phpWalker) creation(n node) ExprID {
	if body := n.find("declaration_list"); body.exists() {
		w.values(n.find("arguments"))
		d := w.outline(n, Class, n.none(), body)
		d.Name, d.Exported = "class@anonymous", false
		return w.classDefinition(n, d)
	}
	mark, name := w.mark(), n.child(0)
	class := w.className(name)
	if (name.text() == "self" || name.text() == "static") && w.class != nil {
		callee := w.refer(w.definition(w.class.index).Name, name.line(), w.def(w.class.index))
		w.arguments(w.beginCall(mark, callee), n.find("arguments"))
		return w.instance(class)
	}
	if name.kind() != "name" && name.kind() != "qualified_name" {
		mark = w.mark()
	}
	w.arguments(w.beginCall(mark, class), n.find("arguments"))
	return w.instance(class)
}

func (w *phpWalker) assignment(n node) ExprID {
	left := n.field("left")
	value := w.value(n.field("right"))
	switch operator := n.field("operator").text(); operator {
	case "":
	case "??=":
		value = w.union(w.peek(func() ExprID { return w.value(left) }), value)
	default:
		return w.value(left)
	}
	w.assignTo(left, n, value)
	return value
}

func (w *phpWalker) assignTo(target, statement node, value ExprID) {
	switch target.kind() {
	case "variable_name":
		if !w.assign(target.text(), value) {
			w.declareUntyped(target.text(), value)
		}
	case "list_literal", "array_creation_expression", "array_element_initializer", "by_ref":
		for c := range target.children() {
			w.assignTo(c, statement, 0)
		}
	case "subscript_expression":
		w.value(target)
		if list := target.child(0); list.kind() == "variable_name" && w.expr(w.value(list)).Op == OpCollection {
			w.assign(list.text(), w.collection(0, w.union(w.expr(w.value(list)).A, value)))
		}
	default:
		if name := target.field("name"); w.class != nil && target.field("object").text() == "$this" && name.kind() == "name" {
			w.assignProperty(statement, name, value)
		}
		w.value(target)
	}
}

func (w *phpWalker) array(n node) ExprID {
	var items []ExprID
	for c := range n.children() {
		items = append(items, w.values(c))
	}
	// [$this, 'name'] stands for a method.
	first, name := n.child(0).child(0), n.child(1).child(0).find("string_content")
	if len(items) == 2 && isIdentifier(name.text()) && !n.child(1).child(1).exists() && (first.text() == "$this" || first.child(1).text() == "class") {
		method := w.add(Expr{Op: OpMember, A: items[0], N: CallsMethod, Name: name.text()})
		return w.refer(name.text(), name.line(), w.union(method, 0))
	}
	return w.collection(0, w.union(items...))
}

func (w *phpWalker) binary(n node) ExprID {
	left, right := n.field("left"), n.field("right")
	value := w.value(left)
	switch n.field("operator").text() {
	case "instanceof":
		// After a test either way, the variable is as likely to be used as that class.
		if class := w.instance(w.className(right)); left.kind() == "variable_name" {
			w.assign(left.text(), w.union(value, class))
		} else if left.field("object").kind() == "variable_name" && left.kind() == "member_access_expression" {
			w.narrowMember(func() ExprID { return w.value(left) }, w.union(value, class))
		}
	case "??":
		return w.union(value, w.value(right))
	default:
		w.value(right)
	}
	return w.builtin("")
}

func (w *phpWalker) closure(n node) ExprID {
	var params []Param
	body := w.inFunction(-1, func() {
		params = w.parameters(n.field("parameters"), "", func(string) ExprID { return 0 })
		w.function.declared = w.typeOf(n.field("return_type"))
		if value := w.value(n.field("body")); n.kind() == "arrow_function" {
			w.returns(value)
		}
	})
	return w.funcType(params, cmp.Or(body.declared, w.anyOf(body.returns)))
}

// include records the path that ends the expression, as in __DIR__ . '/cart.php'.
func (w *phpWalker) include(n node) {
	w.values(n)
	last := n.child(0)
	for last.kind() == "parenthesized_expression" || last.kind() == "binary_expression" {
		last = last.lastChild()
	}
	if file := last.find("string_content").text(); strings.HasSuffix(file, ".php") {
		w.imports(file, "", "", n.span())
	}
}
