package ruby

import (
	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/code/parse"
)

func (w *walker) values(n parse.Node) facts.ExprID {
	last := w.Null()
	for c := range n.Children() {
		switch value := w.value(c); c.Kind() {
		case "rescue":
			last = w.Union(last, value)
		case "ensure", "heredoc_body":
		default:
			last = value
		}
	}
	return last
}

func (w *walker) value(n parse.Node) facts.ExprID {
	switch n.Kind() {
	case "":
		return w.Null()
	case "identifier":
		if l, _ := w.Scope.Lookup(n.Text(), false); l != nil {
			return l.Value
		}
		return w.send(n, n.None(), n)
	case "constant":
		return w.Refer(n.Text(), n.Line(), w.Free(n.Text()))
	case "scope_resolution":
		scope, name := w.Module("::"), n.Field("name")
		if n.Field("scope").Exists() {
			scope = w.value(n.Field("scope"))
		}
		return w.SelectsAs(facts.ReadsField, scope, name.Text(), name.Line())
	case "self":
		return w.Self
	case "instance_variable", "class_variable":
		return w.field(n)
	case "call":
		return w.send(n, n.Field("receiver"), n.Field("method"))
	case "super":
		return w.send(n, n.None(), n)
	case "element_reference":
		return w.element(n, "[]")
	case "assignment", "operator_assignment":
		return w.assignment(n)
	case "binary":
		return w.binary(n)
	case "nil", "false":
		return w.Null()
	case "array", "right_assignment_list":
		return w.Collection(0, w.AnyOf(n.Map(w.value)))
	case "pair":
		if key := n.Field("key"); !n.Field("value").Exists() && !w.IsLocal(key.Text()) {
			return w.send(key, n.None(), key)
		}
		return w.values(n)
	case "lambda":
		w.block(n.Field("parameters"), n.Field("body").Field("body"), 0)
		return w.Builtin("Proc")
	case "body_statement", "block_body", "parenthesized_statements", "begin", "then", "else", "argument_list":
		return w.values(n)
	}
	if class, ok := literalClasses[n.Kind()]; ok {
		w.values(n)
		return w.Builtin(class)
	}
	return w.statement(n)
}

// literalClasses has the class of each kind of literal, where that matters.
var literalClasses = map[string]string{
	"string": "String", "heredoc_beginning": "String", "chained_string": "String", "simple_symbol": "Symbol", "delimited_symbol": "Symbol",
	"integer": "Integer", "hash": "Hash", "float": "", "true": "", "regex": "", "range": "", "string_array": "", "symbol_array": "",
}

func (w *walker) statement(n parse.Node) (result facts.ExprID) {
	switch n.Kind() {
	case "class":
		w.classDefinition(n, facts.Class)
	case "module":
		w.classDefinition(n, facts.Module)
	case "singleton_class":
		w.singletonClass(n)
	case "method", "singleton_method":
		w.methodDefinition(n)
	case "alias":
		w.alias(n, n.Field("name"), n.Field("alias"))
	case "undef":
	case "return":
		w.Returns(w.value(n.Child(0)))
		return w.Null()
	case "if", "unless", "elsif", "conditional", "if_modifier", "unless_modifier", "while", "until", "while_modifier", "until_modifier":
		w.value(n.Field("condition"))
		w.Branch(func() { result = w.value(n.Field("consequence").Or(n.Field("body"))) })
		w.Branch(func() { result = w.Union(result, w.value(n.Field("alternative"))) })
	case "case", "case_match":
		return w.cases(n)
	case "for":
		w.assignTo(n.Field("pattern"), n, w.Derive(facts.OpEach, w.values(n.Field("value"))))
		w.Branch(func() { w.value(n.Field("body")) })
	case "rescue":
		caught := n.Field("exceptions").Map(func(class parse.Node) facts.ExprID { return w.Instance(w.value(class)) })
		w.Branch(func() {
			w.assignTo(n.Field("variable").Child(0), n, w.AnyOf(caught))
			result = w.value(n.Field("body"))
		})
	case "match_pattern", "test_pattern":
		w.value(n.Field("value"))
		w.pattern(n.Field("pattern"))
	case "unary":
		mark := w.Mark()
		if w.values(n); n.Field("operator").Text() == "defined?" {
			w.doubtSince(mark)
		}
	default:
		w.values(n)
	}
	return result
}

// doubtSince lets the references since a mark name nothing.
func (w *walker) doubtSince(mark int) {
	for i := mark; i < w.Mark(); i++ {
		r := &w.Facts.References[i]
		r.Target, r.Use = w.Union(r.Target, 0), facts.Mention
	}
}

func (w *walker) cases(n parse.Node) facts.ExprID {
	subject, result := n.Field("value"), w.Null()
	for c := range n.Children() {
		if c == subject {
			w.value(c)
			continue
		}
		w.Branch(func() {
			var classes []facts.ExprID
			for p := range c.Children() {
				if p.Kind() == "pattern" {
					tested := w.value(p.Child(0))
					if kind := p.Child(0).Kind(); kind == "constant" || kind == "scope_resolution" {
						classes = append(classes, w.Instance(tested))
					}
				} else if p.Role() == "pattern" {
					w.pattern(p)
				}
			}
			w.Narrow(subject.Text(), w.AnyOf(classes))
			if w.value(c.Field("guard")); c.Kind() == "else" {
				result = w.Union(result, w.value(c))
			} else {
				result = w.Union(result, w.value(c.Field("body")))
			}
		})
	}
	return result
}

// pattern declares the variables that "in" binds.
func (w *walker) pattern(n parse.Node) {
	switch n.Kind() {
	case "identifier":
		w.AssignOrDeclare(n.Text(), 0)
	case "constant", "scope_resolution", "variable_reference_pattern", "expression_reference_pattern", "lambda":
		w.value(n)
	case "keyword_pattern":
		if !n.Field("value").Exists() {
			w.AssignOrDeclare(n.Field("key").Text(), 0)
		}
		w.pattern(n.Field("value"))
	default:
		n.Each(w.pattern)
	}
}

func (w *walker) field(n parse.Node) facts.ExprID {
	if l, _ := w.Scope.Lookup(n.Text(), false); l != nil {
		return l.Value
	}
	holder := w.Self
	if n.Kind() == "class_variable" {
		holder = w.object
	}
	if holder == 0 && w.Parent < 0 {
		return w.Refer(n.Text(), n.Line(), w.Free(n.Text())) // as a view has those of its controller
	} else if holder == 0 {
		return 0
	}
	return w.Selects(holder, n.Text(), n.Line())
}

func (w *walker) binary(n parse.Node) facts.ExprID {
	left := w.value(n.Field("left"))
	switch operator := n.Field("operator"); operator.Text() {
	case "||", "or":
		return w.Union(left, w.value(n.Field("right")))
	case "&&", "and":
		return w.value(n.Field("right"))
	case "<<":
		c := w.BeginCall(w.Mark(), w.Selects(left, "<<", operator.Line()))
		c.Positional(w.value(n.Field("right")))
		c.End()
		return left
	}
	w.value(n.Field("right"))
	return 0
}

func (w *walker) element(n parse.Node, method string) facts.ExprID {
	of := w.value(n.Field("object"))
	c := w.BeginCall(w.Mark(), w.Selects(of, method, n.Field("object").EndLine()))
	for key := range n.Children() {
		if key.Role() != "object" {
			w.value(key)
		}
	}
	c.Spread(0)
	if result := c.End(); w.Expr(of).Op != facts.OpCollection {
		return result
	}
	return w.Derive(facts.OpIndex, of)
}

func (w *walker) assignment(n parse.Node) facts.ExprID {
	left, right := n.Field("left"), n.Field("right")
	if left.Kind() == "constant" {
		w.constantDefinition(n, left, right)
		return 0
	}
	if left.Kind() == "identifier" && !w.IsLocal(left.Text()) {
		w.DeclareUntyped(left.Text(), w.Null())
	}
	value := w.value(right)
	if n.Kind() == "operator_assignment" && left.Kind() == "identifier" {
		value = w.Union(w.value(left), value)
	}
	w.assignTo(left, n, value)
	return value
}

func (w *walker) assignTo(target, statement parse.Node, value facts.ExprID) {
	switch target.Kind() {
	case "identifier":
		w.AssignOrDeclare(target.Text(), value)
	case "instance_variable", "class_variable":
		w.assignField(statement, target, value)
	case "constant":
		w.constantDefinition(statement, target, target.None())
	case "element_reference":
		w.element(target, "[]=")
	case "call":
		of, name := w.value(target.Field("receiver")), target.Field("method")
		if statement.Kind() == "operator_assignment" {
			w.CallsWithUnknownArguments(w.Mark(), w.Selects(of, name.Text(), name.Line()))
		}
		c := w.BeginCall(w.Mark(), w.Selects(of, name.Text()+"=", name.Line()))
		c.Positional(value)
		c.End()
	case "scope_resolution":
		w.value(target.Field("scope"))
		w.Export(target.Field("name").Text(), 0)
	default:
		for c := range target.Children() {
			w.assignTo(c, statement, 0)
		}
	}
}

// block walks one whose first parameter is given a value, and returns its result.
func (w *walker) block(parameters, body parse.Node, first facts.ExprID) (result facts.ExprID) {
	w.Branch(func() {
		w.InBlock(func() {
			w.parameters(parameters, func(position int, _ string) facts.ExprID {
				if position > 0 {
					return 0
				}
				return first
			})
			if !parameters.Exists() {
				w.DeclareUntyped("_1", first)
				w.DeclareUntyped("it", first)
			}
			result = w.value(body)
		})
	})
	return result
}
