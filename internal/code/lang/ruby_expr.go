package lang

func (w *rubyWalker) values(n node) ExprID {
	last := w.null()
	for c := range n.children() {
		switch value := w.value(c); c.kind() {
		case "rescue":
			last = w.union(last, value)
		case "ensure", "heredoc_body":
		default:
			last = value
		}
	}
	return last
}

func (w *rubyWalker) value(n node) ExprID {
	switch n.kind() {
	case "":
		return w.null()
	case "identifier":
		if l, _ := w.scope.lookup(n.text(), false); l != nil {
			return l.value
		}
		return w.send(n, n.none(), n)
	case "constant":
		return w.refer(n.text(), n.line(), w.free(n.text()))
	case "scope_resolution":
		scope, name := w.module(GlobalScope), n.field("name")
		if n.field("scope").exists() {
			scope = w.value(n.field("scope"))
		}
		return w.selectsAs(ReadsField, scope, name.text(), name.line())
	case "self":
		return w.self
	case "instance_variable", "class_variable":
		return w.field(n)
	case "call":
		return w.send(n, n.field("receiver"), n.field("method"))
	case "super":
		return w.send(n, n.none(), n)
	case "element_reference":
		return w.element(n, "[]")
	case "assignment", "operator_assignment":
		return w.assignment(n)
	case "binary":
		return w.binary(n)
	case "nil", "false":
		return w.null()
	case "array", "right_assignment_list":
		var items []ExprID
		for c := range n.children() {
			items = append(items, w.value(c))
		}
		return w.collection(0, w.anyOf(items))
	case "string", "heredoc_beginning", "chained_string":
		return w.literal(n, "String")
	case "simple_symbol", "delimited_symbol":
		return w.literal(n, "Symbol")
	case "integer":
		return w.builtin("Integer")
	case "hash":
		return w.literal(n, "Hash")
	case "float", "true", "regex", "range", "string_array", "symbol_array":
		return w.literal(n, "")
	case "pair":
		if key := n.field("key"); !n.field("value").exists() && !w.isLocal(key.text()) {
			return w.send(key, n.none(), key)
		}
		return w.values(n)
	case "lambda":
		w.block(n.field("parameters"), n.field("body").field("body"), 0)
		return w.builtin("Proc")
	case "body_statement", "block_body", "parenthesized_statements", "begin", "then", "else", "argument_list":
		return w.values(n)
	}
	return w.statement(n)
}

func (w *rubyWalker) literal(n node, class string) ExprID {
	w.values(n)
	return w.builtin(class)
}

func (w *rubyWalker) statement(n node) (result ExprID) {
	switch n.kind() {
	case "class":
		w.classDefinition(n, Class)
	case "module":
		w.classDefinition(n, Module)
	case "singleton_class":
		w.singletonClass(n)
	case "method", "singleton_method":
		w.methodDefinition(n)
	case "alias":
		w.alias(n, n.field("name"), n.field("alias"))
	case "undef":
	case "return":
		w.returns(w.value(n.child(0)))
		return w.null()
	case "if", "unless", "elsif", "conditional", "if_modifier", "unless_modifier", "while", "until", "while_modifier", "until_modifier":
		w.value(n.field("condition"))
		w.branch(func() { result = w.value(n.field("consequence").or(n.field("body"))) })
		w.branch(func() { result = w.union(result, w.value(n.field("alternative"))) })
	case "case", "case_match":
		return w.cases(n)
	case "for":
		w.assignTo(n.field("pattern"), n, w.derive(OpEach, w.values(n.field("value"))))
		w.branch(func() { w.value(n.field("body")) })
	case "rescue":
		var caught []ExprID
		for class := range n.field("exceptions").children() {
			caught = append(caught, w.instance(w.value(class)))
		}
		w.branch(func() {
			w.assignTo(n.field("variable").child(0), n, w.anyOf(caught))
			result = w.value(n.field("body"))
		})
	case "match_pattern", "test_pattern":
		w.value(n.field("value"))
		w.pattern(n.field("pattern"))
	case "unary":
		mark := w.mark()
		if w.values(n); n.field("operator").text() == "defined?" {
			w.doubtSince(mark)
		}
	default:
		w.values(n)
	}
	return result
}

// doubtSince lets the references since a mark name nothing.
func (w *rubyWalker) doubtSince(mark int) {
	for i := mark; i < w.mark(); i++ {
		r := &w.facts.References[i]
		r.Target, r.Use = w.union(r.Target, 0), Mention
	}
}

func (w *rubyWalker) cases(n node) ExprID {
	subject, result := n.field("value"), w.null()
	for c := range n.children() {
		if c == subject {
			w.value(c)
			continue
		}
		w.branch(func() {
			var classes []ExprID
			for p := range c.children() {
				if p.kind() == "pattern" {
					tested := w.value(p.child(0))
					if kind := p.child(0).kind(); kind == "constant" || kind == "scope_resolution" {
						classes = append(classes, w.instance(tested))
					}
				} else if p.role() == "pattern" {
					w.pattern(p)
				}
			}
			w.narrow(subject.text(), w.anyOf(classes))
			if w.value(c.field("guard")); c.kind() == "else" {
				result = w.union(result, w.value(c))
			} else {
				result = w.union(result, w.value(c.field("body")))
			}
		})
	}
	return result
}

// pattern declares the variables that "in" binds.
func (w *rubyWalker) pattern(n node) {
	switch n.kind() {
	case "identifier":
		w.assignLocal(n.text(), 0)
	case "constant", "scope_resolution", "variable_reference_pattern", "expression_reference_pattern", "lambda":
		w.value(n)
	case "keyword_pattern":
		if !n.field("value").exists() {
			w.assignLocal(n.field("key").text(), 0)
		}
		w.pattern(n.field("value"))
	default:
		for c := range n.children() {
			w.pattern(c)
		}
	}
}

func (w *rubyWalker) field(n node) ExprID {
	if l, _ := w.scope.lookup(n.text(), false); l != nil {
		return l.value
	}
	holder := w.self
	if n.kind() == "class_variable" {
		holder = w.object
	}
	if holder == 0 {
		return 0
	}
	return w.selects(holder, n.text(), n.line())
}

func (w *rubyWalker) binary(n node) ExprID {
	left := w.value(n.field("left"))
	switch operator := n.field("operator"); operator.text() {
	case "||", "or":
		return w.union(left, w.value(n.field("right")))
	case "&&", "and":
		return w.value(n.field("right"))
	case "<<":
		c := w.beginCall(w.mark(), w.selects(left, "<<", operator.line()))
		c.positional(w.value(n.field("right")))
		c.end()
		return left
	}
	w.value(n.field("right"))
	return 0
}

func (w *rubyWalker) element(n node, method string) ExprID {
	of := w.value(n.field("object"))
	c := w.beginCall(w.mark(), w.selects(of, method, n.field("object").endLine()))
	for key := range n.children() {
		if key.role() != "object" {
			w.value(key)
		}
	}
	c.spread(0)
	if result := c.end(); w.expr(of).Op != OpCollection {
		return result
	}
	return w.derive(OpIndex, of)
}

func (w *rubyWalker) assignment(n node) ExprID {
	left, right := n.field("left"), n.field("right")
	if left.kind() == "constant" {
		w.constantDefinition(n, left, right)
		return 0
	}
	if left.kind() == "identifier" && !w.isLocal(left.text()) {
		w.declareUntyped(left.text(), w.null())
	}
	value := w.value(right)
	if n.kind() == "operator_assignment" && left.kind() == "identifier" {
		value = w.union(w.value(left), value)
	}
	w.assignTo(left, n, value)
	return value
}

func (w *rubyWalker) assignLocal(name string, value ExprID) {
	if !w.assign(name, value) {
		w.declareUntyped(name, value)
	}
}

func (w *rubyWalker) assignTo(target, statement node, value ExprID) {
	switch target.kind() {
	case "identifier":
		w.assignLocal(target.text(), value)
	case "instance_variable", "class_variable":
		w.assignField(statement, target, value)
	case "constant":
		w.constantDefinition(statement, target, target.none())
	case "element_reference":
		w.element(target, "[]=")
	case "call":
		of, name := w.value(target.field("receiver")), target.field("method")
		if statement.kind() == "operator_assignment" {
			w.callsAnyhow(w.mark(), w.selects(of, name.text(), name.line()))
		}
		c := w.beginCall(w.mark(), w.selects(of, name.text()+"=", name.line()))
		c.positional(value)
		c.end()
	case "scope_resolution":
		w.value(target.field("scope"))
		w.export(target.field("name").text(), 0)
	default:
		for c := range target.children() {
			w.assignTo(c, statement, 0)
		}
	}
}

// block walks one whose first parameter is given a value, and returns its result.
func (w *rubyWalker) block(parameters, body node, first ExprID) (result ExprID) {
	w.branch(func() {
		w.inBlock(func() {
			w.parameters(parameters, func(position int, _ string) ExprID {
				if position > 0 {
					return 0
				}
				return first
			})
			result = w.value(body)
		})
	})
	return result
}
