package scala

import (
	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/code/parse"
)

// statement walks a block or a branch, and gives the value that it ends in.
func (w *walker) statement(n parse.Node, expected facts.ExprID) (value facts.ExprID) {
	switch n.Kind() {
	case "block", "indented_block":
		w.InBlock(func() { value = n.Walk(func(c parse.Node) facts.ExprID { return w.valueAs(c, expected) }) })
	case "if_expression":
		w.value(n.Field("condition"))
		return w.Union(w.valueAs(n.Field("consequence"), expected), w.valueAs(n.Field("alternative"), expected))
	case "match_expression":
		return w.cases(n.Field("body"), w.value(n.Field("value")), expected)
	case "case_block", "indented_cases":
		return w.Lambda(expected, func() []facts.Param {
			w.Returns(w.cases(n, w.DeriveN(facts.OpParam, expected, 0), 0))
			return []facts.Param{{Variadic: true}}
		})
	case "catch_clause":
		if n.Has("case") {
			return w.caseClause(n, 0, 0)
		}
		n.Walk(w.value)
	case "case_clause":
		return w.caseClause(n, 0, 0)
	case "try_expression":
		value = w.valueAs(n.Field("body"), expected)
		w.value(n.Find("catch_clause"))
		w.value(n.Find("finally_clause"))
	case "for_expression":
		w.InBlock(func() {
			n.Find("enumerators").Each(w.enumerator)
			w.value(n.Field("body"))
		})
	case "return_expression", "throw_expression":
		n.Walk(w.value)
		return w.Null()
	default:
		w.declaration(n)
	}
	return value
}

// rest walks what follows a token, and gives the last value.
func (w *walker) rest(token parse.Node, expected facts.ExprID) (value facts.ExprID) {
	for n := token.After(); n.Exists(); n = n.After() {
		if n.Named() {
			value = w.valueAs(n, expected)
		}
	}
	return value
}

func (w *walker) cases(list parse.Node, subject, expected facts.ExprID) facts.ExprID {
	return w.AnyOf(list.Map(func(n parse.Node) facts.ExprID { return w.caseClause(n, subject, expected) }))
}

func (w *walker) caseClause(n parse.Node, subject, expected facts.ExprID) (value facts.ExprID) {
	w.InBlock(func() {
		w.pattern(n.Field("pattern"), subject, w.declareLocal)
		w.value(n.Find("guard"))
		value = w.rest(n.Find("=>"), expected)
	})
	return value
}

func (w *walker) enumerator(n parse.Node) {
	value := w.value(n.Find("<-").Or(n.Find("=")).After())
	if n.Has("<-") {
		value = w.Derive(facts.OpEach, value)
	}
	if n.Has("<-") || n.Has("=") {
		w.pattern(n.Child(0), value, w.declareLocal)
	}
	w.value(n.Find("guard"))
}

func (w *walker) declareLocal(name parse.Node, value facts.ExprID) { w.Declare(name.Text(), value) }

// pattern matches a value, declares the names that it binds, and gives what the value is then known to be.
func (w *walker) pattern(n parse.Node, value facts.ExprID, declare func(parse.Node, facts.ExprID)) facts.ExprID {
	switch n.Kind() {
	case "identifier":
		if parse.StartsUpper(n.Text()) || n.Text() != nameOf(n) {
			return w.name(n)
		}
		declare(n, value)
	case "typed_pattern":
		return w.pattern(n.Field("pattern"), w.typeOf(n.Field("type")), declare)
	case "capture_pattern":
		value = w.pattern(n.Field("pattern"), value, declare)
		declare(n.Field("name"), value)
	case "tuple_pattern":
		for i, item := range n.List() {
			w.pattern(item, w.DeriveN(facts.OpNth, value, i), declare)
		}
	case "case_class_pattern":
		part, class := facts.OpEach, n.Field("type")
		if name := class.Text(); name != "Some" && name != "Seq" && name != "List" {
			part, value = facts.OpNth, w.typeOf(class)
		}
		for i, item := range n.List()[1:] {
			w.pattern(item, w.DeriveN(part, value, i), declare)
		}
	case "infix_pattern":
		if operator := n.Field("operator").Text(); operator != "::" && operator != "+:" {
			value = 0
		}
		w.pattern(n.Field("left"), w.Derive(facts.OpEach, value), declare)
		w.pattern(n.Field("right"), value, declare)
	case "alternative_pattern", "repeat_pattern":
		n.Each(func(part parse.Node) { w.pattern(part, value, declare) })
	case "wildcard":
	default:
		w.value(n)
	}
	return value
}
