package scala

import (
	"slices"

	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/code/parse"
)

// primitives gives Scala's basic types the names that Java has for them.
var primitives = map[string]string{
	"Int": "int", "Long": "long", "Short": "short", "Byte": "byte", "Char": "char", "Float": "float", "Double": "double",
	"Boolean": "boolean", "Unit": "void", "Any": "Object", "AnyRef": "Object",
}

// typeParams declares those of a definition. The grammar lists a plain one's name and bounds side by side.
func (w *walker) typeParams(n parse.Node) (params []facts.ExprID) {
	var parts []parse.Node
	for c := range n.Find("type_parameters").Children() {
		if c.Is("covariant_type_parameter", "contravariant_type_parameter") {
			parts = append(parts, c.List()...)
		} else {
			parts = append(parts, c)
		}
	}
	for _, part := range parts {
		if part.Role() == "name" {
			params = append(params, w.DeclareTypeParam(part.Text()))
		}
	}
	position := -1
	for _, part := range parts {
		if part.Role() == "name" {
			position++
		} else if bound := w.typeOf(part.Field("type")); part.Is("upper_bound") && position >= 0 {
			w.SetBound(params[position], bound)
		}
	}
	return params
}

// parts lists the types that "with" joins.
func (w *walker) parts(n parse.Node) []facts.ExprID {
	if n.Is("compound_type") {
		return n.Map(w.typeOf)
	}
	return []facts.ExprID{w.typeOf(n)}
}

// typeOf returns a value of the type n.
func (w *walker) typeOf(n parse.Node) facts.ExprID {
	switch n.Kind() {
	case "lazy_parameter_type", "repeated_parameter_type", "annotated_type":
		return w.typeOf(n.Child(0))
	case "generic_type":
		return w.namedType(n.Field("type"), n.Field("type_arguments").Map(w.typeOf))
	case "type_identifier", "stable_type_identifier", "projected_type":
		return w.namedType(n, nil)
	case "singleton_type":
		return w.value(n.Child(0))
	case "compound_type":
		return w.Union(w.parts(n)...)
	case "infix_type":
		left, right := w.typeOf(n.Child(0)), w.typeOf(n.LastChild())
		if slices.Contains([]string{"|", "&"}, n.Child(1).Text()) {
			return w.Union(left, right)
		}
	case "tuple_type":
		return w.tuple(n.Map(w.typeOf))
	case "function_type":
		params, result := n.Field("parameter_types").Map(w.typeOf), w.typeOf(n.Field("return_type"))
		if n.Has("?=>") { // written as its result is
			return result
		}
		return w.Add(facts.Expr{Op: facts.OpFunc, A: result, N: int32(len(params)), List: params})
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

func (w *walker) namedType(n parse.Node, args []facts.ExprID) facts.ExprID {
	switch text := n.Text(); {
	case n.Is("stable_type_identifier", "stable_identifier", "projected_type"):
		qualifier := w.value(n.Child(0))
		if qualifier == 0 {
			return w.Instance(w.Selects(0, n.LastChild().Text(), n.EndLine()))
		}
		return w.NamedType(w.Instance(qualifier), nameOf(n.LastChild()), n.EndLine(), args)
	case primitives[text] != "":
		return w.Builtin(primitives[text])
	case text == "Array" && len(args) == 1:
		return w.Collection(0, args[0])
	case n.Is("type_identifier", "identifier"):
		return w.NamedType(0, nameOf(n), n.Line(), args)
	}
	return 0
}
