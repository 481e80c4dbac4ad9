package lang

// kotlinPrimitives gives Kotlin's basic types the names that Java has for them.
var kotlinPrimitives = map[string]string{
	"Int": "int", "Long": "long", "Short": "short", "Byte": "byte", "Char": "char", "Float": "float", "Double": "double",
	"Boolean": "boolean", "Unit": "void", "Any": "Object",
}

var kotlinArrays = map[string]string{
	"IntArray": "int", "LongArray": "long", "ShortArray": "short", "ByteArray": "byte", "CharArray": "char",
	"FloatArray": "float", "DoubleArray": "double", "BooleanArray": "boolean",
}

// declaredType is the type after the colon of a declaration, if it has one.
func (w *kotlinWalker) declaredType(n node) ExprID {
	written := n.find(":").after()
	if written.kind() == "type_modifiers" {
		written = written.after()
	}
	return w.typeOf(written)
}

func (w *kotlinWalker) typeParams(n node) []ExprID {
	return w.declareTypeParams(n.find("type_parameters"), "type_identifier", func(param node) ExprID {
		for constraint := range n.find("type_constraints").children() {
			if constraint.find("type_identifier").text() == param.find("type_identifier").text() {
				return w.declaredType(constraint)
			}
		}
		return w.declaredType(param)
	})
}

func (w *kotlinWalker) typesOf(list node) []ExprID {
	var types []ExprID
	for n := range list.children() {
		if n.kind() != "type_modifiers" {
			types = append(types, w.typeOf(n))
		}
	}
	return types
}

// typeOf returns a value of the type n.
func (w *kotlinWalker) typeOf(n node) ExprID {
	switch n.kind() {
	case "nullable_type", "parenthesized_type", "type_projection", "parameter":
		return w.typeOf(n.lastChild())
	case "not_nullable_type":
		return w.typeOf(n.child(0))
	case "type_identifier":
		return w.simpleType(0, n)
	case "user_type":
		var t ExprID
		for part := range n.children() {
			if part.kind() == "type_identifier" {
				t = w.simpleType(t, part)
			}
		}
		return t
	case "function_type":
		return w.functionType(n)
	}
	return 0
}

// simpleType is the type that a name and the type arguments after it give.
func (w *kotlinWalker) simpleType(qualifier ExprID, name node) ExprID {
	var args []ExprID
	if name.next().kind() == "type_arguments" {
		args = w.typesOf(name.next())
	}
	switch text := name.text(); {
	case qualifier != 0:
	case kotlinPrimitives[text] != "":
		return w.builtin(kotlinPrimitives[text])
	case kotlinArrays[text] != "":
		return w.collection(0, w.builtin(kotlinArrays[text]))
	case text == "Array" && len(args) == 1:
		return w.collection(0, args[0])
	}
	return w.namedType(qualifier, name.text(), name.line(), args)
}

// functionType makes one that takes a receiver a record: the function, and the receiver as its member This.
func (w *kotlinWalker) functionType(n node) ExprID {
	var receiver ExprID
	for part := range n.children() {
		if part.kind() == "function_type_parameters" {
			break
		} else if part.kind() == "type_identifier" {
			receiver = w.simpleType(receiver, part)
		} else if part.kind() != "type_arguments" {
			receiver = w.typeOf(part)
		}
	}
	params := w.typesOf(n.find("function_type_parameters"))
	function := w.add(Expr{Op: OpFunc, A: w.typeOf(n.lastChild()), N: int32(len(params)), List: params})
	if receiver == 0 {
		return function
	}
	return w.add(Expr{Op: OpRecord, List: []ExprID{w.entry("", function), w.entry(This, receiver)}})
}
