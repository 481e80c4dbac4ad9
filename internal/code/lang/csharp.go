package lang

import (
	"context"
	"regexp"
	"strings"
	"sync"
	"unicode"

	csharpgrammar "github.com/smacker/go-tree-sitter/csharp"
)

func init() {
	register(&Language{Name: "csharp", Fence: "csharp", Family: "csharp", extensions: []string{".cs"}, version: 1, walk: walkCSharp})
}

var csharpGrammar = grammar{load: csharpgrammar.GetLanguage, gaps: csharpGaps, comment: "//"}

var csharpGaps = sync.OnceValue(func() []gap {
	return []gap{
		// The grammar knows #if only around whole members and statements. Of two halves of one, the first stays.
		{regexp.MustCompile(`(?m)^[ \t]*(#else.*\n(?:[^#]*[^#;}\s]|\s*;)?)\s*\n[ \t]*#endif`), ""},
		{regexp.MustCompile(`(?m)^[ \t]*(#(?:if|elif|else|endif)\b.*)`), ""},
		{regexp.MustCompile(`[(,]\s*(params) [\w.]+<`), "scoped"},
		{regexp.MustCompile(`(?m)^[ \t\w]*\b(?:class|struct|interface) \w+[^;(){}\n]*(;\n[ \t\n])`), "{}"},
		// A collection expression becomes a name, or a tuple.
		{regexp.MustCompile(`(?:[=(,]|=>|\?\?|return|[?:] )\s*(\[\])`), "_"},
		{regexp.MustCompile(`(?:[(,]|\?\?|[?:] )\s*(\[)[^\[\]]*[^\[\],\s]\s*(\])\s*[,);]`), "(|)"},
	}
})

// CSharpIndexer is the name of the method that an indexer defines.
const CSharpIndexer = "this[]"

type csharpWalker struct {
	nominalWalker
	written string // the source before its gaps were mended
}

func walkCSharp(ctx context.Context, b *builder) error {
	w := csharpWalker{newNominalWalker(b), b.source}
	starts := []string{"public ", "internal ", "class ", "sealed ", "static ", "abstract ", "interface ", "enum ", "record "}
	return csharpGrammar.walkFile(ctx, b, starts, func(n node) { w.value(n) })
}

// declaration walks n if it is one.
func (w *csharpWalker) declaration(n node) bool {
	switch n.kind() {
	case "using_directive":
		w.using(n)
	case "file_scoped_namespace_declaration":
		w.facts.Package = n.field("name").text()
	case "namespace_declaration":
		body := n.field("body")
		w.inContainer(w.define(w.outline(Module, n, n.field("name"), body)), func() { w.children(body) })
	case "class_declaration", "struct_declaration", "record_declaration":
		w.class(Class, n)
	case "interface_declaration":
		w.class(Interface, n)
	case "enum_declaration":
		w.class(Enum, n)
	case "enum_member_declaration":
		w.attributes(n)
		w.defineEnumConstant(n, n.field("name"), n.field("value"), func() { w.value(n.field("value")) })
	case "delegate_declaration":
		w.defineType(w.outline(Type, n, n.field("name"), n.none()), func(d *Definition) {
			d.TypeParams = w.typeParams(n)
			w.inBlock(func() { d.Type = w.funcType(w.parameters(n.field("parameters"), 0), w.typeOf(n.field("type"))) })
		}, func() {})
	case "method_declaration", "indexer_declaration", "operator_declaration", "conversion_operator_declaration", "destructor_declaration":
		w.method(Method, n)
	case "constructor_declaration":
		w.method(Constructor, n)
	case "local_function_statement":
		w.method(Function, n)
	case "field_declaration", "event_field_declaration":
		w.fields(n)
	case "property_declaration", "event_declaration":
		w.property(n)
	case "variable_declaration":
		w.locals(n)
	default:
		return false
	}
	return true
}

// using binds a namespace's names or an alias. A global one is exported to the whole project.
func (w *csharpWalker) using(n node) {
	name, target := Wildcard, n.lastChild()
	module, _, _ := strings.Cut(strings.TrimPrefix(target.text(), "global::"), "<")
	value := w.module(module)
	if alias := n.field("name"); n.has("=") {
		name = alias.text()
	}
	if dot := strings.LastIndexByte(module, '.'); name != Wildcard || n.has("static") {
		last := module[dot+1:]
		w.imports(module[:max(0, dot)], last, strings.TrimPrefix(name, Wildcard), n.span())
		w.referImported(last, target.endLine(), value)
	} else {
		w.imports(module, Wildcard, "", n.span())
	}
	if w.bind(name, value); n.has("global") {
		w.export(name, value)
	}
}

// outline knows that a member is private unless it says otherwise.
func (w *csharpWalker) outline(kind Kind, n, name, body node) Definition {
	d := w.nominalWalker.outline(kind, n, name, body)
	d.Exported = !w.inType() && !w.inLocalScope() || w.inType() && w.definition(w.parent).Kind == Interface ||
		hasModifier(n, "public") || hasModifier(n, "internal") || hasModifier(n, "protected") || n.has("explicit_interface_specifier")
	w.attributes(n)
	return d
}

func (w *csharpWalker) attributes(n node) {
	for c := range n.children() {
		if c.kind() == "attribute_list" {
			w.children(c)
		}
	}
}

func (w *csharpWalker) class(kind Kind, n node) {
	name, body, bases := n.field("name"), n.field("body"), n.find("base_list")
	d := w.outline(kind, n, name, body)
	if hasModifier(n, "partial") {
		d.Flags |= Reopened
	}
	w.defineType(d, func(d *Definition) {
		d.TypeParams = w.typeParams(n)
		for base := range bases.children() {
			if base.kind() != "argument_list" {
				d.Bases = append(d.Bases, w.base(base.field("type").or(base)))
			}
		}
		if kind == Enum {
			d.Bases = []ExprID{w.concrete(w.namedType(0, "Enum", d.Line, nil))}
		}
	}, func() {
		w.primaryConstructor(n)
		if arguments := bases.find("argument_list").or(bases.child(0).find("argument_list")); arguments.exists() {
			w.delegate(w.superclass(), arguments.line(), w.arguments(arguments))
		}
		w.children(body)
	})
}

// base tells a class from an interface by the convention for their names.
func (w *csharpWalker) base(n node) ExprID {
	base := w.typeOf(n)
	if name := w.expr(w.expr(base).A).Name; len(name) > 1 && name[0] == 'I' && unicode.IsUpper(rune(name[1])) {
		return base
	}
	return w.concrete(base)
}

// primaryConstructor defines one whose parameters the whole class sees. A record's are its properties.
func (w *csharpWalker) primaryConstructor(class node) {
	name, list := class.field("name"), class.find("parameter_list")
	if !list.exists() {
		return
	}
	types := map[string]ExprID{}
	w.defineCallable(headerConstructor(name, list), func(d *Definition) {
		d.Params = w.parameters(list, 0)
		for _, p := range d.Params {
			types[p.Name] = p.Type
		}
	})
	for n := range list.children() {
		if name := n.field("name"); class.kind() != "record_declaration" {
			w.declare(name.text(), types[name.text()])
		} else if name.exists() {
			field := w.nominalWalker.outline(Field, n, name, n.find("="))
			field.Type = types[name.text()]
			w.define(field)
		}
	}
}

func (w *csharpWalker) method(kind Kind, n node) {
	body, list := n.field("body").or(n.field("accessors")).or(n.field("value")), n.field("parameters")
	d := w.outline(kind, n, n.field("name").or(list), body)
	switch n.kind() {
	case "indexer_declaration":
		d.Name = CSharpIndexer
	case "destructor_declaration":
		d.Name = "~" + d.Name
	case "operator_declaration", "conversion_operator_declaration":
		d.Name = "operator " + n.field("operator").or(n.field("type")).text()
		if n.has("implicit") && w.inType() {
			w.definition(w.parent).Flags |= Convertible
		}
	}
	if !body.exists() {
		d.Flags |= Declaration
	}
	if hasModifier(list.child(0), "this") {
		d.Flags |= Extension
	}
	w.defineCallable(d, func(d *Definition) {
		w.typeOf(n.find("explicit_interface_specifier").child(0))
		d.TypeParams = w.typeParams(n)
		d.Type = w.typeOf(n.field("returns").or(n.field("type")))
		d.Params, w.function.declared = w.parameters(list, 0), w.derive(OpAwait, d.Type)
		if initializer := n.find("constructor_initializer"); initializer.has("base") {
			w.delegate(w.superclass(), initializer.line(), w.arguments(initializer.child(0)))
		} else if initializer.exists() {
			w.delegate(w.ownType(), initializer.line(), w.arguments(initializer.child(0)))
		}
		w.valueAs(body, w.promised())
	})
}

// parameters declares those of a method, or of a lambda that is expected to have a type.
func (w *csharpWalker) parameters(list node, expected ExprID) []Param {
	var params []Param
	add := func(p Param) {
		if p.Type == 0 {
			p.Type = w.deriveN(OpParam, expected, len(params))
		}
		if w.declare(p.Name, p.Type); p.Variadic {
			p.Type = w.derive(OpEach, p.Type)
		}
		params = append(params, p)
	}
	if list.kind() == "implicit_parameter" {
		add(Param{Name: list.text()})
	}
	for n := range list.children() {
		switch {
		case n.role() == "name": // the grammar does not wrap a params array
			add(Param{Name: n.text(), Type: w.typeOf(list.field("type")), Variadic: true})
		case n.kind() == "parameter":
			w.attributes(n)
			p := Param{Name: n.field("name").text(), Type: w.typeOf(n.field("type")), Optional: n.has("=")}
			p.Variadic = strings.HasPrefix(w.written[n.from():], "params ")
			w.valueAs(n.find("=").next(), p.Type)
			add(p)
		}
	}
	return params
}

func (w *csharpWalker) fields(n node) {
	list, kind := n.find("variable_declaration"), Field
	if hasModifier(n, "const") {
		kind = Constant
	}
	declared := w.typeOf(list.field("type"))
	for declarator := range list.children() {
		if declarator.kind() == "variable_declarator" {
			d := w.outline(kind, n, declarator.field("name"), declarator.find("="))
			d.Type = declared
			w.defineValue(d, func() ExprID { return w.valueAs(declarator.find("=").next(), declared) })
		}
	}
}

func (w *csharpWalker) property(n node) {
	accessors, value := n.field("accessors"), n.field("value")
	d := w.outline(Field, n, n.field("name"), accessors.or(value))
	d.Type, d.Flags = w.typeOf(n.field("type")), d.Flags|Property
	w.defineValue(d, func() ExprID {
		w.inFunction(-1, func() {
			w.function.declared = d.Type
			w.declare("value", d.Type)
			w.value(accessors)
			w.valueAs(value, d.Type)
		})
		return 0
	})
}

func (w *csharpWalker) locals(n node) {
	declared := w.typeOf(n.field("type"))
	for declarator := range n.children() {
		if declarator.kind() != "variable_declarator" {
			continue
		}
		value := w.valueAs(declarator.find("=").next(), declared)
		if declared != 0 {
			value = declared
		}
		w.designate(declarator.child(0), value)
	}
}

// designate declares a variable, or those that take a value apart.
func (w *csharpWalker) designate(n node, value ExprID) {
	if n.kind() == "identifier" {
		w.declare(n.text(), value)
		return
	}
	position := 0
	for c := range n.children() {
		w.designate(c, w.deriveN(OpNth, value, position))
		position++
	}
}

func (w *csharpWalker) typeParams(n node) []ExprID {
	return w.declareTypeParams(n.find("type_parameter_list"), "identifier", func(param node) ExprID {
		var bounds []ExprID
		for clause := range n.children() {
			if clause.kind() != "type_parameter_constraints_clause" || clause.child(0).text() != param.field("name").text() {
				continue
			}
			for constraint := range clause.children() {
				if t := constraint.field("type"); t.exists() {
					bounds = append(bounds, w.typeOf(t))
				}
			}
		}
		return w.anyOf(bounds)
	})
}

func (w *csharpWalker) typesOf(list node) []ExprID {
	var types []ExprID
	for n := range list.children() {
		types = append(types, w.typeOf(n))
	}
	return types
}

// typeOf returns a value of the type n.
func (w *csharpWalker) typeOf(n node) ExprID {
	switch n.kind() {
	case "predefined_type":
		return w.predefined(n.text())
	case "nullable_type", "ref_type", "scoped_type", "pointer_type", "tuple_element":
		return w.typeOf(n.field("type"))
	case "array_type":
		w.value(n.field("rank"))
		return w.collection(0, w.typeOf(n.field("type")))
	case "tuple_type":
		return w.tuple(w.typesOf(n))
	case "qualified_name", "member_access_expression":
		return w.genericType(w.typeOf(n.child(0)), n.field("name"))
	case "alias_qualified_name":
		return w.genericType(0, n.field("name"))
	case "identifier", "generic_name":
		return w.genericType(0, n)
	}
	return 0
}

func (w *csharpWalker) predefined(name string) ExprID {
	switch name {
	case "string":
		name = "String"
	case "object":
		name = "Object"
	case "bool":
		name = "boolean"
	}
	return w.builtin(name)
}

func (w *csharpWalker) genericType(qualifier ExprID, n node) ExprID {
	name, args := n.child(0).or(n), w.typesOf(n.find("type_argument_list"))
	function := Expr{Op: OpFunc, N: int32(len(args)), List: args}
	switch last := len(args) - 1; {
	case name.text() == "dynamic":
		return 0
	case name.text() == "Expression" && last == 0:
		return args[0]
	case name.text() == "Func" && last >= 0:
		function.A, function.N, function.List = args[last], int32(last), args[:last]
		return w.add(function)
	case (name.text() == "Action" || name.text() == "Predicate") && last >= 0:
		return w.add(function)
	}
	return w.namedType(qualifier, name.text(), name.line(), args)
}
