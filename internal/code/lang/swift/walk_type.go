package swift

import (
	"cmp"

	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/code/parse"
)

// primitives gives Swift's basic types the names by which package javalike compares them.
var primitives = map[string]string{
	"Int": "int", "Int64": "long", "Float": "float", "Double": "double", "Bool": "boolean", "Void": "void", "Any": "Object",
}

func (w *walker) typeParams(n parse.Node) []facts.ExprID {
	params := w.DeclareTypeParams(n.Find("type_parameters"), "type_identifier", func(param parse.Node) facts.ExprID {
		return w.typeOf(param.Find(":").After())
	})
	bounds := w.constraints(n)
	for _, param := range params {
		w.SetBound(param, cmp.Or(w.Expr(param).A, bounds[w.Expr(param).Name]))
	}
	return params
}

// constraints is what the where clause of a declaration says that each type is.
func (w *walker) constraints(n parse.Node) map[string]facts.ExprID {
	bounds := map[string]facts.ExprID{}
	for constraint := range n.Find("type_constraints").OfKind("type_constraint") {
		rule := constraint.Child(0)
		name := rule.Child(0).Text()
		bounds[name] = w.Union(cmp.Or(bounds[name], w.Null()), w.typeOf(rule.LastChild()))
	}
	return bounds
}

// typeOf returns a value of the type n. An optional is taken for what it wraps.
func (w *walker) typeOf(n parse.Node) facts.ExprID {
	switch n.Kind() {
	case "type_modifiers", "parameter_modifiers", "attribute":
		return w.typeOf(n.After())
	case "type_annotation", "tuple_type_item":
		return w.typeOf(n.LastChild())
	case "optional_type", "opaque_type", "existential_type", "metatype":
		return w.typeOf(n.Child(0))
	case "array_type":
		return w.Collection(0, w.typeOf(n.Child(0)))
	case "dictionary_type":
		return w.Builtin("Dictionary", w.typeOf(n.Child(0)), w.typeOf(n.LastChild()))
	case "protocol_composition_type":
		return w.Union(n.Map(w.typeOf)...)
	case "tuple_type":
		return w.tuple(n.Map(w.typeOf))
	case "function_type":
		params := n.Field("params").Map(w.typeOf)
		return w.Add(facts.Expr{Op: facts.OpFunc, A: w.typeOf(n.LastChild()), N: int32(len(params)), List: params})
	case "type_identifier":
		return w.simpleType(0, n)
	case "user_type":
		var t facts.ExprID
		for part := range n.OfKind("type_identifier") {
			t = w.simpleType(t, part)
		}
		return t
	}
	return 0
}

// tuple is what stands in parentheses.
func (w *walker) tuple(items []facts.ExprID) facts.ExprID {
	if len(items) == 1 {
		return items[0]
	}
	return w.Tuple(items)
}

// simpleType is the type that a name and the type arguments after it give.
func (w *walker) simpleType(qualifier facts.ExprID, name parse.Node) facts.ExprID {
	var args []facts.ExprID
	if name.Next().Is("type_arguments") {
		args = name.Next().MapExcept("type_modifiers", w.typeOf)
	}
	switch text := name.Text(); {
	case qualifier != 0 && (text == "Type" || text == "Protocol"):
		return qualifier
	case qualifier != 0 && w.Expr(qualifier).Op == facts.OpTypeParam:
		return 0
	case qualifier != 0:
	case text == "Self":
		return w.Self
	case primitives[text] != "":
		return w.Builtin(primitives[text])
	case text == "Array":
		return w.Collection(0, cmp.Or(args...))
	case text == "Optional":
		return cmp.Or(args...)
	}
	if qualifier == w.Self { // Self.Element is looked up as Element is
		qualifier = 0
	}
	return w.NamedType(qualifier, name.Text(), name.Line(), args)
}
