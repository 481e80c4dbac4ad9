package javascript

import (
	"cmp"

	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/code/parse"
)

// typeOf returns a value of the type n.
func (w *walker) typeOf(n parse.Node) facts.ExprID {
	switch n.Kind() {
	case "":
		return 0
	case "type_annotation", "parenthesized_type", "readonly_type", "constraint", "default_type", "optional_type",
		"type_predicate_annotation", "opting_type_annotation", "omitting_type_annotation", "adding_type_annotation":
		return w.typeOf(n.Child(0))
	case "required_parameter", "optional_parameter":
		return w.typeOf(n.Field("type"))
	case "type_identifier", "nested_type_identifier", "member_expression":
		return w.Instance(w.typeName(n))
	case "generic_type":
		return w.genericType(n)
	case "predefined_type", "literal_type", "template_literal_type":
		return w.primitive(n)
	case "this_type", "this":
		return w.Self
	case "union_type", "intersection_type":
		return w.AnyOf(n.Map(w.typeOf))
	case "array_type":
		return w.Builtin("Array", w.typeOf(n.Child(0)))
	case "tuple_type":
		return w.Tuple(n.Map(w.typeOf))
	case "rest_type":
		return w.Derive(facts.OpEach, w.typeOf(n.Child(0)))
	case "type_query":
		return w.value(n.Child(0))
	case "function_type", "call_signature", "constructor_type", "construct_signature", "method_signature":
		signature := w.walkFunction(-1, n, 0)
		return w.FuncType(signature.Params, signature.Type)
	case "object_type":
		return w.objectType(n)
	case "index_signature", "conditional_type":
		var t facts.ExprID
		w.InBlock(func() { t = w.scopedType(n) })
		return t
	case "infer_type":
		return w.DeclareTypeParam(n.Child(0).Text())
	case "lookup_type":
		of, key := w.typeOf(n.Child(0)), n.Child(1)
		if name := specifier(key.Child(0)); key.Kind() == "literal_type" && parse.IsIdentifier(name) {
			return w.Member(of, name)
		}
		w.typeOf(key)
		return w.Derive(facts.OpIndex, of)
	case "type_predicate":
		return w.Guard(w.typeOf(n.Field("type")))
	}
	n.Map(w.typeOf)
	return 0
}

// scopedType reads the types that declare type parameters of their own.
func (w *walker) scopedType(n parse.Node) facts.ExprID {
	if n.Kind() == "conditional_type" {
		w.typeOf(n.Field("left"))
		w.typeOf(n.Field("right"))
		return w.Union(w.typeOf(n.Field("consequence")), w.typeOf(n.Field("alternative")))
	}
	if clause := n.Find("mapped_type_clause"); clause.Exists() {
		w.DeclareTypeParam(clause.Field("name").Text())
		w.typeOf(clause.Field("type"))
		w.typeOf(clause.Field("alias"))
	}
	return w.Collection(0, w.typeOf(n.Field("type")))
}

func (w *walker) primitive(n parse.Node) facts.ExprID {
	switch n.Map(w.typeOf); n.Text() {
	case "any", "unknown", "object":
		return 0
	case "null", "undefined", "void", "never":
		return w.Null()
	case "string":
		return w.Builtin("String")
	}
	return w.Builtin("")
}

func (w *walker) typeName(n parse.Node) facts.ExprID {
	switch n.Kind() {
	case "type_identifier":
		return w.UseType(n.Text(), n.Line())
	case "nested_type_identifier":
		name := n.Field("name")
		return w.Selects(w.value(n.Field("module")), name.Text(), name.Line())
	}
	if module := requiredModule(n.Field("object")); module != "" {
		w.Imports(module, "", "", n.Span())
		return w.Selects(w.Module(module), n.Field("property").Text(), n.Line())
	}
	return w.value(n)
}

func (w *walker) genericType(n parse.Node) facts.ExprID {
	name := n.Field("name")
	generic, args := w.typeName(name), n.Field("type_arguments").Map(w.typeOf)
	if len(args) == 0 {
		return w.Instance(generic)
	}
	switch name.Text() {
	case "Partial", "Required", "Readonly", "NonNullable", "Omit", "Pick", "Exclude", "Extract", "NoInfer":
		return args[0]
	case "Record":
		return w.Collection(0, args[len(args)-1])
	case "ReturnType":
		return w.Derive(facts.OpCall, args[0])
	case "InstanceType":
		return w.Instance(args[0])
	case "Awaited":
		return w.Derive(facts.OpAwait, args[0])
	}
	return w.Instance(generic, args...)
}

func (w *walker) objectType(n parse.Node) facts.ExprID {
	var entries []facts.ExprID
	for member := range n.Children() {
		name := member.Field("name")
		switch {
		case member.Kind() != "property_signature" && member.Kind() != "method_signature":
			entries = append(entries, w.Entry("", w.typeOf(member)))
		case name.Kind() != "property_identifier":
			w.typeOf(member.Field("type"))
		case member.Kind() == "method_signature":
			entries = append(entries, w.Entry(name.Text(), w.typeOf(member)))
		default:
			entries = append(entries, w.Entry(name.Text(), w.typeOf(member.Field("type"))))
		}
	}
	return w.Add(facts.Expr{Op: facts.OpRecord, Name: facts.Abstract, List: entries})
}

func (w *walker) typeParams(list parse.Node) []facts.ExprID {
	params := list.Map(func(n parse.Node) facts.ExprID { return w.DeclareTypeParam(n.Field("name").Text()) })
	for i, n := range list.List() {
		w.SetBound(params[i], cmp.Or(w.typeOf(n.Field("constraint")), w.typeOf(n.Field("value"))))
	}
	return params
}

func (w *walker) interfaceDeclaration(whole, n parse.Node) {
	body := n.Field("body")
	index := w.Define(w.outline(facts.Interface, whole, n.Field("name"), body))
	w.InContainer(index, func() {
		params, bases := w.typeParams(n.Field("type_parameters")), n.Find("extends_type_clause").Map(w.typeOf)
		w.Definition(index).TypeParams, w.Definition(index).Bases = params, bases
		w.members(index, body)
	})
}

// typeAlias defines an alias. That of an object type has members, like an interface.
func (w *walker) typeAlias(whole, n parse.Node) {
	value := n.Field("value")
	index := w.Define(w.outline(facts.Type, whole, n.Field("name"), value))
	self := w.Self
	w.InContainer(index, func() {
		w.Definition(index).TypeParams = w.typeParams(n.Field("type_parameters"))
		if value.Kind() == "object_type" {
			w.members(index, value)
			return
		}
		w.Self = self
		w.SetType(index, w.typeOf(value))
		w.Definition(index).Flags |= facts.Alias
	})
}

func (w *walker) enum(whole, n parse.Node) {
	body := n.Field("body")
	w.InContainer(w.Define(w.outline(facts.Enum, whole, n.Field("name"), body)), func() {
		for member := range body.Children() {
			if name := member.Field("name").Or(member); name.Kind() == "property_identifier" {
				d := w.outline(facts.Constant, member, name, member.Field("value"))
				d.Flags, d.Exported, d.Type = facts.Static, true, w.Builtin("")
				w.Define(d)
			}
			w.value(member.Field("value"))
		}
	})
}
