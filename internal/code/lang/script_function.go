package lang

import (
	"cmp"
	"strings"
)

func isScriptFunction(n node) bool {
	switch n.kind() {
	case "arrow_function", "function_expression", "generator_function":
		return true
	}
	return false
}

// defineFunction adds the definition d of the function n, which has the
// declared type if it is the value of an annotated variable.
func (w *scriptWalker) defineFunction(d Definition, n node, declared ExprID) int {
	if !n.field("body").exists() {
		d.Flags |= Declaration
	}
	if declared != 0 {
		d.Flags |= Wrapped
		if d.Kind == Function {
			d.Bases = []ExprID{declared}
		}
	}
	index := w.define(d)
	outer := w.self
	if d.Kind == Function && n.kind() != "arrow_function" {
		// Called with new, a function with a capital is a class.
		if w.self = 0; w.untyped && d.Name != "" && d.Name[0] >= 'A' && d.Name[0] <= 'Z' {
			w.self = w.derive(OpSelf, w.instance(w.def(index)))
		}
	}
	signature := w.walkFunction(index, n, declared)
	w.self = outer
	defined := w.definition(index)
	defined.Params, defined.TypeParams, defined.Type = signature.Params, signature.TypeParams, signature.Type
	return index
}

// walkFunction walks a function or a signature, and returns its parameters and result.
func (w *scriptWalker) walkFunction(index int, n node, expected ExprID) (signature Definition) {
	body, annotation := n.field("body"), n.field("return_type").or(n.field("type"))
	gathered := w.inFunction(index, func() {
		if name := n.field("name"); index < 0 && name.kind() == "identifier" {
			w.declare(name.text(), 0)
		}
		signature.TypeParams = w.typeParams(n.field("type_parameters"))
		signature.Params = w.parameters(index, n, expected)
		signature.Type = w.typeOf(annotation)
		w.function.declared = w.derive(OpAwait, cmp.Or(signature.Type, w.derive(OpCall, expected)))
		if body.kind() == "statement_block" {
			w.statements(body)
		} else if body.exists() {
			w.returns(w.valueAs(body, w.function.declared))
		}
	})
	switch {
	case annotation.exists():
	case gathered.yields != nil:
		signature.Type = w.builtin("Array", w.union(gathered.yields...))
	case n.has("async"):
		signature.Type = w.builtin("Promise", w.derive(OpAwait, w.anyOf(gathered.returns)))
	default:
		signature.Type = w.anyOf(gathered.returns)
	}
	signature.Type = w.documented(w.jsDoc(n), "@return", "", signature.Type)
	return signature
}

// parameters declares those of a function, which is definition index or else -1.
func (w *scriptWalker) parameters(index int, function node, expected ExprID) []Param {
	var params []Param
	doc := w.jsDoc(function)
	add := func(n node) {
		implied := w.deriveN(OpParam, expected, len(params))
		if name := n.field("left").or(n); w.untyped && index >= 0 && name.kind() == "identifier" {
			implied = w.add(Expr{Op: OpPassed, N: int32(index), Name: name.text()})
		}
		if name := n.field("left").or(n); name.kind() == "identifier" {
			implied = w.documented(doc, "@param", name.text(), implied)
		}
		p := w.parameter(n, implied)
		p.Optional = p.Optional || w.untyped && index >= 0 && mayBeLeftOut(function.field("body"), p.Name)
		params = append(params, p)
	}
	if only := function.field("parameter"); only.exists() {
		add(only)
	}
	for n := range function.field("parameters").children() {
		if n.field("pattern").kind() == "this" {
			w.self = w.typeOf(n.field("type"))
		} else {
			add(n)
		}
	}
	return params
}

// mayBeLeftOut reports whether a JavaScript body copes without a parameter. It
// does unless it plainly needs it: it takes a member of it, calls it or
// computes with it, and never tests it.
func mayBeLeftOut(body node, name string) bool {
	const maxNodes = 2000
	used, needed := false, false
	for i := body.index; int(i) < len(body.tree.nodes) && i < body.index+maxNodes; i++ {
		n := node{body.tree, i}
		if n.from() >= body.to() {
			break
		}
		if n.kind() != "identifier" && n.kind() != "shorthand_property_identifier" || n.text() != name && n.text() != "arguments" {
			continue
		}
		used = true
		switch parent, operator := n.parent(), n.parent().field("operator").kind(); {
		case n.text() != name, parent.has("optional_chain"), parent.kind() == "unary_expression",
			parent.kind() == "parenthesized_expression", n.role() == "condition",
			strings.Contains(operator, "==") || strings.Contains(operator, "!=") || strings.ContainsAny(operator, "&|?"):
			return true
		case n.role() == "object" || n.role() == "function" || operator != "":
			needed = true
		}
	}
	return used && !needed
}

func (w *scriptWalker) parameter(n node, implied ExprID) Param {
	target, fallback := n.field("pattern").or(n.field("left")).or(n), n.field("value").or(n.field("right"))
	p := Param{Type: implied, Optional: fallback.exists() || n.kind() == "optional_parameter"}
	for c := range n.children() {
		if c.kind() == "decorator" {
			w.value(c)
		}
	}
	annotation := n.field("type")
	if annotation.exists() {
		p.Type = w.typeOf(annotation)
	}
	if value := w.valueAs(fallback, p.Type); fallback.exists() && !annotation.exists() {
		p.Type = w.union(p.Type, value)
	}
	held := p.Type
	if p.Variadic = target.kind() == "rest_pattern"; p.Variadic {
		if target = target.child(0); annotation.exists() {
			p.Type = w.derive(OpEach, held)
		} else {
			held = w.builtin("Array", implied)
		}
	}
	if target.kind() == "identifier" {
		p.Name = target.text()
	}
	w.pattern(target, held, w.declareLocal)
	if (n.has("accessibility_modifier") || n.has("readonly")) && w.container >= 0 {
		d := w.outline(Field, n, target, fallback)
		d.Type, d.Exported = held, isPublicMember(n, d.Name)
		w.defineAssigned(d)
	}
	return p
}
