package javascript

import (
	"cmp"
	"strings"

	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/code/parse"
)

func isFunction(n parse.Node) bool {
	return n.Is("arrow_function", "function_expression", "generator_function")
}

// defineFunction adds the definition d of the function n, which has the
// declared type if it is the value of an annotated variable.
func (w *walker) defineFunction(d facts.Definition, n parse.Node, declared facts.ExprID) int {
	d.FlagIf(!n.Field("body").Exists(), facts.Declaration)
	d.FlagIf(declared != 0, facts.Wrapped)
	if declared != 0 && d.Kind == facts.Function {
		d.Bases = []facts.ExprID{declared}
	}
	index := w.Define(d)
	outer := w.Self
	if d.Kind == facts.Function && n.Kind() != "arrow_function" {
		// Called with new, a function with a capital is a class.
		if w.Self = 0; w.untyped && d.Name != "" && d.Name[0] >= 'A' && d.Name[0] <= 'Z' {
			w.Self = w.Derive(facts.OpSelf, w.Instance(w.Def(index)))
		}
	}
	signature := w.walkFunction(index, n, declared)
	w.Self = outer
	defined := w.Definition(index)
	defined.Params, defined.TypeParams, defined.Type = signature.Params, signature.TypeParams, signature.Type
	return index
}

// walkFunction walks a function or a signature, and returns its parameters and result.
func (w *walker) walkFunction(index int, n parse.Node, expected facts.ExprID) (signature facts.Definition) {
	body, annotation := n.Field("body"), n.Field("return_type").Or(n.Field("type"))
	gathered := w.InFunction(index, func() {
		if name := n.Field("name"); index < 0 && name.Kind() == "identifier" {
			w.Declare(name.Text(), 0)
		}
		signature.TypeParams = w.typeParams(n.Field("type_parameters"))
		signature.Params = w.parameters(index, n, expected)
		signature.Type = w.typeOf(annotation)
		w.Function.Declared = w.Derive(facts.OpAwait, cmp.Or(signature.Type, w.Derive(facts.OpCall, expected)))
		if body.Kind() == "statement_block" {
			body.Each(w.statement)
		} else if body.Exists() {
			w.Returns(w.valueAs(body, w.Function.Declared))
		}
	})
	switch {
	case annotation.Exists():
	case gathered.Yields != nil:
		signature.Type = w.Builtin("Array", w.Union(gathered.Yields...))
	case n.Has("async"):
		signature.Type = w.Builtin("Promise", w.Derive(facts.OpAwait, w.AnyOf(gathered.Returns)))
	default:
		signature.Type = w.AnyOf(gathered.Returns)
	}
	signature.Type = w.documented(w.jsDoc(n), "@return", "", signature.Type)
	return signature
}

// parameters declares those of a function, which is definition index or else -1.
func (w *walker) parameters(index int, function parse.Node, expected facts.ExprID) []facts.Param {
	var params []facts.Param
	doc := w.jsDoc(function)
	add := func(n parse.Node) {
		implied := w.DeriveN(facts.OpParam, expected, len(params))
		if name := n.Field("left").Or(n); name.Kind() == "identifier" {
			if w.untyped && index >= 0 {
				implied = w.Add(facts.Expr{Op: facts.OpPassed, N: int32(index), Name: name.Text()})
			}
			implied = w.documented(doc, "@param", name.Text(), implied)
		}
		p := w.parameter(n, implied)
		p.Optional = p.Optional || w.untyped && index >= 0 && mayBeLeftOut(function.Field("body"), p.Name)
		params = append(params, p)
	}
	if only := function.Field("parameter"); only.Exists() {
		add(only)
	}
	for n := range function.Field("parameters").Children() {
		if n.Field("pattern").Kind() == "this" {
			w.Self = w.typeOf(n.Field("type"))
		} else {
			add(n)
		}
	}
	return params
}

// mayBeLeftOut reports whether a JavaScript body copes without a parameter. It
// does unless it plainly needs it: it takes a member of it, calls it or
// computes with it, and never tests it.
func mayBeLeftOut(body parse.Node, name string) bool {
	const maxNodes = 2000
	used, needed := false, false
	for n := range body.Subtree(maxNodes) {
		if n.Kind() != "identifier" && n.Kind() != "shorthand_property_identifier" || n.Text() != name && n.Text() != "arguments" {
			continue
		}
		used = true
		switch parent, operator := n.Parent(), n.Parent().Field("operator").Kind(); {
		case n.Text() != name, parent.Has("optional_chain"), parent.Kind() == "unary_expression",
			parent.Kind() == "parenthesized_expression", n.Role() == "condition",
			strings.Contains(operator, "==") || strings.Contains(operator, "!=") || strings.ContainsAny(operator, "&|?"):
			return true
		case n.Role() == "object" || n.Role() == "function" || operator != "":
			needed = true
		}
	}
	return used && !needed
}

func (w *walker) parameter(n parse.Node, implied facts.ExprID) facts.Param {
	target, fallback := n.Field("pattern").Or(n.Field("left")).Or(n), n.Field("value").Or(n.Field("right"))
	p := facts.Param{Type: implied, Optional: fallback.Exists() || n.Kind() == "optional_parameter"}
	w.decorators(n)
	annotation := n.Field("type")
	if annotation.Exists() {
		p.Type = w.typeOf(annotation)
	}
	if value := w.valueAs(fallback, p.Type); fallback.Exists() && !annotation.Exists() {
		p.Type = w.Union(p.Type, value)
	}
	held := p.Type
	if p.Variadic = target.Kind() == "rest_pattern"; p.Variadic {
		if target = target.Child(0); annotation.Exists() {
			p.Type = w.Derive(facts.OpEach, held)
		} else {
			held = w.Builtin("Array", implied)
		}
	}
	if target.Kind() == "identifier" {
		p.Name = target.Text()
	}
	w.pattern(target, held, w.declareLocal)
	if (n.Has("accessibility_modifier") || n.Has("readonly")) && w.Container >= 0 {
		d := w.outline(facts.Field, n, target, fallback)
		d.Type, d.Exported = held, isPublicMember(n, d.Name)
		w.defineAssigned(d)
	}
	return p
}
