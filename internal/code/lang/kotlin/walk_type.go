package kotlin

import (
	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/code/parse"
)

// primitives gives Kotlin's basic types the names that Java has for them.
var primitives = map[string]string{
	"Int": "int", "Long": "long", "Short": "short", "Byte": "byte", "Char": "char", "Float": "float", "Double": "double",
	"Boolean": "boolean", "Unit": "void", "Any": "Object",
}

var primitiveArrays = map[string]string{
	"IntArray": "int", "LongArray": "long", "ShortArray": "short", "ByteArray": "byte", "CharArray": "char",
	"FloatArray": "float", "DoubleArray": "double", "BooleanArray": "boolean",
}

// declaredType is the type after the colon of a declaration, if it has one.
func (w *walker) declaredType(n parse.Node) facts.ExprID {
	written := n.Find(":").After()
	if written.Kind() == "type_modifiers" {
		written = written.After()
	}
	return w.typeOf(written)
}

func (w *walker) typeParams(n parse.Node) []facts.ExprID {
	return w.DeclareTypeParams(n.Find("type_parameters"), "type_identifier", func(param parse.Node) facts.ExprID {
		for constraint := range n.Find("type_constraints").Children() {
			if constraint.Find("type_identifier").Text() == param.Find("type_identifier").Text() {
				return w.declaredType(constraint)
			}
		}
		return w.declaredType(param)
	})
}

func (w *walker) typesOf(list parse.Node) []facts.ExprID {
	return list.MapExcept("type_modifiers", w.typeOf)
}

// typeOf returns a value of the type n.
func (w *walker) typeOf(n parse.Node) facts.ExprID {
	switch n.Kind() {
	case "nullable_type", "parenthesized_type", "type_projection", "parameter":
		return w.typeOf(n.LastChild())
	case "not_nullable_type":
		return w.typeOf(n.Child(0))
	case "type_identifier":
		return w.simpleType(0, n)
	case "user_type":
		var t facts.ExprID
		for part := range n.OfKind("type_identifier") {
			t = w.simpleType(t, part)
		}
		return t
	case "function_type":
		return w.functionType(n)
	}
	return 0
}

// simpleType is the type that a name and the type arguments after it give.
func (w *walker) simpleType(qualifier facts.ExprID, name parse.Node) facts.ExprID {
	var args []facts.ExprID
	if name.Next().Kind() == "type_arguments" {
		args = w.typesOf(name.Next())
	}
	switch text := name.Text(); {
	case qualifier != 0:
	case primitives[text] != "":
		return w.Builtin(primitives[text])
	case primitiveArrays[text] != "":
		return w.Collection(0, w.Builtin(primitiveArrays[text]))
	case text == "Array" && len(args) == 1:
		return w.Collection(0, args[0])
	}
	return w.NamedType(qualifier, name.Text(), name.Line(), args)
}

// functionType makes one that takes a receiver a record: the function, and the receiver as its member This.
func (w *walker) functionType(n parse.Node) facts.ExprID {
	var receiver facts.ExprID
	for part := range n.Children() {
		if part.Kind() == "function_type_parameters" {
			break
		} else if part.Kind() == "type_identifier" {
			receiver = w.simpleType(receiver, part)
		} else if part.Kind() != "type_arguments" {
			receiver = w.typeOf(part)
		}
	}
	params := w.typesOf(n.Find("function_type_parameters"))
	function := w.Add(facts.Expr{Op: facts.OpFunc, A: w.typeOf(n.LastChild()), N: int32(len(params)), List: params})
	if receiver == 0 {
		return function
	}
	return w.Add(facts.Expr{Op: facts.OpRecord, List: []facts.ExprID{w.Entry("", function), w.Entry(facts.This, receiver)}})
}
