package lang

import "cmp"

func (w *scriptWalker) typesOf(list node) []ExprID {
	var types []ExprID
	for n := range list.children() {
		types = append(types, w.typeOf(n))
	}
	return types
}

// typeOf returns a value of the type n.
func (w *scriptWalker) typeOf(n node) ExprID {
	switch n.kind() {
	case "":
		return 0
	case "type_annotation", "parenthesized_type", "readonly_type", "constraint", "default_type", "optional_type",
		"type_predicate_annotation", "opting_type_annotation", "omitting_type_annotation", "adding_type_annotation":
		return w.typeOf(n.child(0))
	case "required_parameter", "optional_parameter":
		return w.typeOf(n.field("type"))
	case "type_identifier", "nested_type_identifier", "member_expression":
		return w.instance(w.typeName(n))
	case "generic_type":
		return w.genericType(n)
	case "predefined_type", "literal_type", "template_literal_type":
		return w.primitive(n)
	case "this_type", "this":
		return w.self
	case "union_type", "intersection_type":
		return w.anyOf(w.typesOf(n))
	case "array_type":
		return w.builtin("Array", w.typeOf(n.child(0)))
	case "tuple_type":
		return w.tuple(w.typesOf(n))
	case "rest_type":
		return w.derive(OpEach, w.typeOf(n.child(0)))
	case "type_query":
		return w.value(n.child(0))
	case "function_type", "call_signature", "constructor_type", "construct_signature", "method_signature":
		signature := w.walkFunction(-1, n, 0)
		return w.funcType(signature.Params, signature.Type)
	case "object_type":
		return w.objectType(n)
	case "index_signature", "conditional_type":
		var t ExprID
		w.inBlock(func() { t = w.scopedType(n) })
		return t
	case "infer_type":
		return w.declareTypeParam(n.child(0).text())
	case "lookup_type":
		of, key := w.typeOf(n.child(0)), n.child(1)
		if name := specifier(key.child(0)); key.kind() == "literal_type" && isIdentifier(name) {
			return w.member(of, name)
		}
		w.typeOf(key)
		return w.derive(OpIndex, of)
	case "type_predicate":
		return w.guard(w.typeOf(n.field("type")))
	}
	w.typesOf(n)
	return 0
}

// scopedType reads the types that declare type parameters of their own.
func (w *scriptWalker) scopedType(n node) ExprID {
	if n.kind() == "conditional_type" {
		w.typeOf(n.field("left"))
		w.typeOf(n.field("right"))
		return w.union(w.typeOf(n.field("consequence")), w.typeOf(n.field("alternative")))
	}
	if clause := n.find("mapped_type_clause"); clause.exists() {
		w.declareTypeParam(clause.field("name").text())
		w.typeOf(clause.field("type"))
		w.typeOf(clause.field("alias"))
	}
	return w.collection(0, w.typeOf(n.field("type")))
}

func (w *scriptWalker) primitive(n node) ExprID {
	switch w.typesOf(n); n.text() {
	case "any", "unknown", "object":
		return 0
	case "null", "undefined", "void", "never":
		return w.null()
	case "string":
		return w.builtin("String")
	}
	return w.builtin("")
}

func (w *scriptWalker) typeName(n node) ExprID {
	switch n.kind() {
	case "type_identifier":
		return w.useType(n.text(), n.line())
	case "nested_type_identifier":
		name := n.field("name")
		return w.selects(w.value(n.field("module")), name.text(), name.line())
	}
	if module := requiredModule(n.field("object")); module != "" {
		w.imports(module, "", "", n.span())
		return w.selects(w.module(module), n.field("property").text(), n.line())
	}
	return w.value(n)
}

func (w *scriptWalker) genericType(n node) ExprID {
	name := n.field("name")
	generic, args := w.typeName(name), w.typesOf(n.field("type_arguments"))
	if len(args) == 0 {
		return w.instance(generic)
	}
	switch name.text() {
	case "Partial", "Required", "Readonly", "NonNullable", "Omit", "Pick", "Exclude", "Extract", "NoInfer":
		return args[0]
	case "Record":
		return w.collection(0, args[len(args)-1])
	case "ReturnType":
		return w.derive(OpCall, args[0])
	case "InstanceType":
		return w.instance(args[0])
	case "Awaited":
		return w.derive(OpAwait, args[0])
	}
	return w.instance(generic, args...)
}

func (w *scriptWalker) objectType(n node) ExprID {
	var entries []ExprID
	for member := range n.children() {
		name := member.field("name")
		switch {
		case member.kind() != "property_signature" && member.kind() != "method_signature":
			entries = append(entries, w.entry("", w.typeOf(member)))
		case name.kind() != "property_identifier":
			w.typeOf(member.field("type"))
		case member.kind() == "method_signature":
			entries = append(entries, w.entry(name.text(), w.typeOf(member)))
		default:
			entries = append(entries, w.entry(name.text(), w.typeOf(member.field("type"))))
		}
	}
	return w.add(Expr{Op: OpRecord, Name: Abstract, List: entries})
}

func (w *scriptWalker) typeParams(list node) []ExprID {
	var params []ExprID
	for n := range list.children() {
		params = append(params, w.declareTypeParam(n.field("name").text()))
	}
	position := 0
	for n := range list.children() {
		w.bound(params[position], cmp.Or(w.typeOf(n.field("constraint")), w.typeOf(n.field("value"))))
		position++
	}
	return params
}

func (w *scriptWalker) interfaceDeclaration(whole, n node) {
	body := n.field("body")
	index := w.define(w.outline(Interface, whole, n.field("name"), body))
	w.inContainer(index, func() {
		params, bases := w.typeParams(n.field("type_parameters")), w.typesOf(n.find("extends_type_clause"))
		w.definition(index).TypeParams, w.definition(index).Bases = params, bases
		w.members(index, body)
	})
}

// typeAlias defines an alias. That of an object type has members, like an interface.
func (w *scriptWalker) typeAlias(whole, n node) {
	value := n.field("value")
	index := w.define(w.outline(Type, whole, n.field("name"), value))
	self := w.self
	w.inContainer(index, func() {
		w.definition(index).TypeParams = w.typeParams(n.field("type_parameters"))
		if value.kind() == "object_type" {
			w.members(index, value)
			return
		}
		w.self = self
		aliased := w.typeOf(value)
		w.definition(index).Type = aliased
		w.definition(index).Flags |= Alias
	})
}

func (w *scriptWalker) enum(whole, n node) {
	body := n.field("body")
	w.inContainer(w.define(w.outline(Enum, whole, n.field("name"), body)), func() {
		for member := range body.children() {
			if name := member.field("name").or(member); name.kind() == "property_identifier" {
				d := w.outline(Constant, member, name, member.field("value"))
				d.Flags, d.Exported, d.Type = Static, true, w.builtin("")
				w.define(d)
			}
			w.value(member.field("value"))
		}
	})
}
