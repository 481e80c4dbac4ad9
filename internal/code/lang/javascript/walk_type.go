package javascript

import (
	"cmp"
	"strings"

	"github.com/dossier/dossier/internal/base/convert"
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

// maxDocType bounds the text of a JSDoc type, and with it how deeply one nests.
const maxDocType = 200

// jsDoc is the comment above the statement or member that n is, or is the value of. TypeScript ignores its types.
func (w *walker) jsDoc(n parse.Node) string {
	for ; w.untyped && n.Exists(); n = n.Parent() {
		if above := n.Previous(); above.IsComment() && above.EndLine() >= n.Line()-1 && strings.HasPrefix(above.Text(), "/**") {
			return above.Text()
		}
		if !n.Parent().Is("variable_declarator", "lexical_declaration", "variable_declaration", "export_statement", "assignment_expression",
			"expression_statement", "pair", "field_definition") {
			return ""
		}
	}
	return ""
}

// castComment is the one that stands right before the parentheses of a cast.
func (w *walker) castComment(n parse.Node) string {
	before := strings.TrimRight(w.Source[max(0, n.From()-maxDocType):n.From()], " ")
	if start := strings.LastIndex(before, "/**"); w.untyped && start >= 0 && strings.HasSuffix(before, "*/") {
		return before[start:]
	}
	return ""
}

// documented is the type that a tag of a JSDoc comment gives, as in "@param {Cart} cart", where that
// leads anywhere, and otherwise what was inferred. Name is empty for a tag that takes none.
func (w *walker) documented(doc, tag, name string, inferred facts.ExprID) facts.ExprID {
	for {
		_, rest, ok := strings.Cut(doc, tag)
		if !ok {
			return inferred
		}
		doc = rest
		rest, braced := strings.CutPrefix(strings.TrimLeft(rest, "s \t"), "{")
		written, rest, _ := strings.Cut(rest[:min(len(rest), 2*maxDocType)], "}")
		rest, named := strings.CutPrefix(strings.TrimLeft(rest, " \t["), name)
		if !braced || !named || len(written) > maxDocType || name != "" && rest != "" && !strings.Contains(" \t\n]=*", rest[:1]) {
			continue
		}
		if t := w.docType(written); t != 0 {
			return w.Add(facts.Expr{Op: facts.OpHinted, A: t, List: []facts.ExprID{inferred}})
		}
		return inferred
	}
}

// docType reads names, generics, arrays and unions. Any other type is unknown.
func (w *walker) docType(written string) facts.ExprID {
	written = strings.Trim(written, " ?!=")
	if alternatives := splitDocTypes(written, '|'); len(alternatives) > 1 {
		return w.Union(convert.All(alternatives, w.docType)...)
	}
	if item, ok := strings.CutSuffix(written, "[]"); ok {
		return w.Builtin("Array", w.docType(item))
	}
	if written == "null" || written == "undefined" {
		return w.Null()
	}
	name, list, generic := strings.Cut(strings.TrimSuffix(written, ">"), "<")
	var args []facts.ExprID
	if generic {
		args = convert.All(splitDocTypes(list, ','), w.docType)
	}
	var named facts.ExprID
	if imported, ok := strings.CutPrefix(name, "import("); ok {
		module, member, _ := strings.Cut(imported, ").")
		named, name = w.Module(strings.Trim(module, `'"`)), member
	}
	for part := range strings.SplitSeq(strings.TrimSuffix(name, "."), ".") {
		switch {
		case !parse.IsIdentifier(part):
			return 0
		case named == 0:
			named = w.Free(part)
		default:
			named = w.Member(named, part)
		}
	}
	if name = strings.TrimSuffix(name, "."); name == "Object" || name == "Record" {
		return 0
	}
	// A name that leads nowhere may be a typedef or a type parameter, so it is not taken for a library's.
	return w.Add(facts.Expr{Op: facts.OpHinted, A: w.Instance(named, args...), List: []facts.ExprID{0}})
}

// splitDocTypes cuts at the separators that are outside all brackets.
func splitDocTypes(written string, separator rune) (types []string) {
	depth, start := 0, 0
	for i, c := range written {
		switch {
		case c == '<' || c == '(':
			depth++
		case c == '>' || c == ')':
			depth--
		case c == separator && depth == 0:
			types, start = append(types, written[start:i]), i+1
		}
	}
	return append(types, written[start:])
}
