package csharp

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	csharpgrammar "github.com/smacker/go-tree-sitter/csharp"

	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/code/lang/javalike"
	"github.com/dossier/dossier/internal/code/parse"
)

var grammar = parse.Grammar{Load: csharpgrammar.GetLanguage, Gaps: gaps, Comment: "//"}

var gaps = sync.OnceValue(func() []parse.Gap {
	return []parse.Gap{
		// The grammar knows #if only around whole members and statements. Of two halves of one, the first stays.
		{Pattern: regexp.MustCompile(`(?m)^[ \t]*(#else.*\n(?:[^#]*[^#;}\s]|\s*;)?)\s*\n[ \t]*#endif`), Text: ""},
		{Pattern: regexp.MustCompile(`(?m)^[ \t]*(#(?:if|elif|else|endif)\b.*)`), Text: ""},
		{Pattern: regexp.MustCompile(`[(,]\s*(params) [\w.]+<`), Text: "scoped"},
		{Pattern: regexp.MustCompile(`(?m)^[ \t\w]*\b(?:class|struct|interface) \w+[^;{}\n]*(;\n+[ \t])`), Text: "{}"},
		{Pattern: regexp.MustCompile(`(?m)^(?:\w+ )*((?:public|internal|sealed|abstract|file) (?:class|struct)) \w+[^;{}\n]*;`), Text: "record"},
		// An extension block becomes a class with a primary constructor, or with a base if its receiver has no name.
		{Pattern: regexp.MustCompile(`(?m)(?:^|[{}])[ \t]*(extension)(?:<[^(\n]*>)? ?\((?:[^(){};]|\([^(){};]*\))*\)(?:\s*where [^{;]*)?\s*\{`), Text: "class _x", Sign: "extension"},
		{Pattern: regexp.MustCompile(`(?m)(?:^|[{}])[ \t]*extension(?:<[^(\n]*>)? ?(\()[\w.]+(?:<[^(\n]*>)?[?\[\]]*(\))(?:\s*where [^{;]*)?\s*\{`), Text: ":|", Sign: "extension"},
		{Pattern: regexp.MustCompile(`(?m)(?:^|[{;])[ \t]*[\w.()]+\?(?:[\w.?!]|\[[^\]\n]*\]|\([^()\n]*\))*\]? *(?:[-+*/%&|^]|\?\?)?=[^=>]`), Mend: mendConditionalAssignment},
		{Pattern: regexp.MustCompile(`[(,] *(?:out|ref|in|scoped|ref readonly) \w+(?:, *(?:\w+ )?\w+)*\) *=>`), Mend: mendLambdaModifiers},
		{Pattern: regexp.MustCompile(`\boperator (?:checked )?(?:[-+*/%&|^]|<<|>>>?)(=)`), Text: ""},
		{Pattern: regexp.MustCompile(`\b(allows ref struct)\b`), Text: "notnull"},
		{Pattern: regexp.MustCompile(`(?m)^(#[:!].*)`), Text: ""},
		// A collection expression becomes a name, or a tuple.
		{Pattern: regexp.MustCompile(`(?:[=(,]|=>|\?\?|return|[?:] )\s*(\[\])`), Text: "_"},
		{Pattern: regexp.MustCompile(`(?:[(,]|\?\?|[?:] )\s*(\[)[^\[\]]*[^\[\],\s]\s*(\])\s*[,);]`), Text: "(|)"},
	}
})

// mendConditionalAssignment makes a?.b = c a plain one.
func mendConditionalAssignment(code []byte) {
	parse.Replacing("?.", " .")(code)
	parse.Replacing("?[", " [")(code)
}

var lambdaModifier = regexp.MustCompile(`\b(?:out|ref|in|scoped|readonly) `)

// mendLambdaModifiers drops those of parameters that have no type.
func mendLambdaModifiers(code []byte) {
	for _, at := range lambdaModifier.FindAllIndex(code, -1) {
		parse.Overwrite(code[at[0]:at[1]], "")
	}
}

// indexerName is the name of the method that an indexer defines.
const indexerName = "this[]"

type walker struct {
	javalike.Walker
	extension parse.Node // the block whose members are being walked
}

func walkFile(ctx context.Context, b *parse.Builder) error {
	w := walker{Walker: javalike.NewWalker(b)}
	starts := []string{"public ", "internal ", "class ", "sealed ", "static ", "abstract ", "interface ", "enum ", "record "}
	return grammar.WalkFile(ctx, b, starts, func(n parse.Node) { w.value(n) })
}

// declaration walks one, or else the parts of n.
func (w *walker) declaration(n parse.Node) {
	switch n.Kind() {
	case "using_directive":
		w.using(n)
	case "file_scoped_namespace_declaration":
		w.Facts.Package = n.Field("name").Text()
	case "namespace_declaration":
		body := n.Field("body")
		w.InContainer(w.Define(w.outline(facts.Module, n, n.Field("name"), body)), func() { body.Walk(w.value) })
	case "class_declaration", "struct_declaration", "record_declaration":
		if strings.HasPrefix(w.Unmended[n.From():], "extension") {
			w.extension = n
			n.Field("body").Walk(w.value)
			w.extension = n.None()
		} else {
			w.class(facts.Class, n)
		}
	case "interface_declaration":
		w.class(facts.Interface, n)
	case "enum_declaration":
		w.class(facts.Enum, n)
	case "enum_member_declaration":
		w.attributes(n)
		w.DefineEnumConstant(n, n.Field("name"), n.Field("value"), func() { w.value(n.Field("value")) })
	case "delegate_declaration":
		w.DefineType(w.outline(facts.Type, n, n.Field("name"), n.None()), func(d *facts.Definition) {
			d.TypeParams = w.typeParams(n)
			w.InBlock(func() { d.Type = w.FuncType(w.parameters(n.Field("parameters"), 0), w.typeOf(n.Field("type"))) })
		}, func() {})
	case "method_declaration", "indexer_declaration", "operator_declaration", "conversion_operator_declaration", "destructor_declaration":
		w.method(facts.Method, n)
	case "constructor_declaration":
		w.method(facts.Constructor, n)
	case "local_function_statement":
		w.method(facts.Function, n)
	case "field_declaration", "event_field_declaration":
		w.fields(n)
	case "property_declaration", "event_declaration":
		w.property(n)
	case "variable_declaration":
		w.locals(n)
	default:
		n.Walk(w.value)
	}
}

// using binds a namespace's names or an alias. A global one is exported to the whole project.
func (w *walker) using(n parse.Node) {
	name, target := facts.Wildcard, n.LastChild()
	module, _, _ := strings.Cut(strings.TrimPrefix(target.Text(), "global::"), "<")
	value := w.Module(module)
	if alias := n.Field("name"); n.Has("=") {
		name = alias.Text()
	}
	if dot := strings.LastIndexByte(module, '.'); name != facts.Wildcard || n.Has("static") {
		last := module[dot+1:]
		w.Imports(module[:max(0, dot)], last, strings.TrimPrefix(name, facts.Wildcard), n.Span())
		w.ReferImported(last, target.EndLine(), value)
	} else {
		w.Imports(module, facts.Wildcard, "", n.Span())
	}
	if w.Bind(name, value); n.Has("global") {
		w.Export(name, value)
	}
}

// outline knows that a member is private unless it says otherwise.
func (w *walker) outline(kind facts.Kind, n, name, body parse.Node) facts.Definition {
	d := w.Outline(kind, n, name, body)
	d.Exported = !w.InType() && !w.InLocalScope() || w.InType() && w.Definition(w.Parent).Kind == facts.Interface ||
		javalike.HasModifier(n, "public") || javalike.HasModifier(n, "internal") || javalike.HasModifier(n, "protected") || n.Has("explicit_interface_specifier")
	w.attributes(n)
	return d
}

func (w *walker) attributes(n parse.Node) {
	for list := range n.OfKind("attribute_list") {
		list.Walk(w.value)
	}
}

func (w *walker) class(kind facts.Kind, n parse.Node) {
	name, body, bases := n.Field("name"), n.Field("body"), n.Find("base_list")
	d := w.outline(kind, n, name, body)
	d.FlagIf(javalike.HasModifier(n, "partial"), facts.Reopened)
	w.DefineType(d, func(d *facts.Definition) {
		d.TypeParams = w.typeParams(n)
		d.Bases = bases.MapExcept("argument_list", w.base)
		if kind == facts.Enum {
			d.Bases = []facts.ExprID{w.Concrete(w.NamedType(0, "Enum", d.Line, nil))}
		}
	}, func() {
		w.primaryConstructor(n)
		if arguments := bases.Find("argument_list").Or(bases.Child(0).Find("argument_list")); arguments.Exists() {
			w.Delegate(w.Superclass(), arguments.Line(), w.arguments(arguments))
		}
		body.Walk(w.value)
	})
}

// base tells a class from an interface by the convention for their names.
func (w *walker) base(n parse.Node) facts.ExprID {
	base := w.typeOf(n.Field("type").Or(n))
	if name := w.Expr(w.Expr(base).A).Name; len(name) > 1 && name[0] == 'I' && unicode.IsUpper(rune(name[1])) {
		return base
	}
	return w.Concrete(base)
}

// primaryConstructor defines one whose parameters the whole class sees. A record's are its properties.
func (w *walker) primaryConstructor(class parse.Node) {
	name, list := class.Field("name"), class.Find("parameter_list")
	if !list.Exists() {
		return
	}
	types := map[string]facts.ExprID{}
	for _, p := range w.DefineHeaderConstructor(name, list, func() []facts.Param { return w.parameters(list, 0) }) {
		types[p.Name] = p.Type
	}
	for n := range list.Children() {
		if name := n.Field("name"); !text.HasIdentifier(w.Unmended[class.From():list.From()], "record") {
			w.Declare(name.Text(), types[name.Text()])
		} else if name.Exists() {
			field := w.Outline(facts.Field, n, name, n.Find("="))
			field.Type = types[name.Text()]
			w.Define(field)
		}
	}
}

// extend makes a member of an extension block take the block's receiver first, as one with "this" does.
func (w *walker) extend(d *facts.Definition) {
	if !w.extension.Exists() || d.Kind == facts.Function {
		return
	}
	d.Flags, d.TypeParams = d.Flags|facts.Extension, w.typeParams(w.extension)
	if d.Params = w.parameters(w.extension.Find("parameter_list"), 0); d.Params == nil {
		d.Params = []facts.Param{{Type: w.typeOf(w.extension.Find("base_list").Child(0))}}
	} else if d.Is(facts.Static) {
		d.Params[0].Name = ""
	}
}

func (w *walker) method(kind facts.Kind, n parse.Node) {
	body, list := n.Field("body").Or(n.Field("accessors")).Or(n.Field("value")), n.Field("parameters")
	d := w.outline(kind, n, n.Field("name").Or(list), body)
	switch n.Kind() {
	case "indexer_declaration":
		d.Name = indexerName
	case "destructor_declaration":
		d.Name = "~" + d.Name
	case "operator_declaration", "conversion_operator_declaration":
		d.Name = "operator " + n.Field("operator").Or(n.Field("type")).Text()
		if n.Has("implicit") && w.InType() {
			w.Definition(w.Parent).Flags |= facts.Convertible
		}
	}
	d.FlagIf(!body.Exists(), facts.Declaration)
	d.FlagIf(javalike.HasModifier(list.Child(0), "this"), facts.Extension)
	w.DefineCallable(d, func(d *facts.Definition) {
		w.typeOf(n.Find("explicit_interface_specifier").Child(0))
		w.extend(d)
		d.TypeParams = append(d.TypeParams, w.typeParams(n)...)
		d.Type = w.typeOf(n.Field("returns").Or(n.Field("type")))
		d.Params, w.Function.Declared = append(d.Params, w.parameters(list, 0)...), w.Derive(facts.OpAwait, d.Type)
		if initializer := n.Find("constructor_initializer"); initializer.Has("base") {
			w.Delegate(w.Superclass(), initializer.Line(), w.arguments(initializer.Child(0)))
		} else if initializer.Exists() {
			w.Delegate(w.OwnType(), initializer.Line(), w.arguments(initializer.Child(0)))
		}
		w.valueAs(body, w.DeclaredResult())
	})
}

// parameters declares those of a method, or of a lambda that is expected to have a type.
func (w *walker) parameters(list parse.Node, expected facts.ExprID) []facts.Param {
	var params []facts.Param
	add := func(p facts.Param) {
		if p.Type == 0 {
			p.Type = w.DeriveN(facts.OpParam, expected, len(params))
		}
		if w.Declare(p.Name, p.Type); p.Variadic {
			p.Type = w.Derive(facts.OpEach, p.Type)
		}
		params = append(params, p)
	}
	if list.Kind() == "implicit_parameter" {
		add(facts.Param{Name: list.Text()})
	}
	for n := range list.Children() {
		switch {
		case n.Role() == "name": // the grammar does not wrap a params array
			add(facts.Param{Name: n.Text(), Type: w.typeOf(list.Field("type")), Variadic: true})
		case n.Kind() == "parameter":
			w.attributes(n)
			p := facts.Param{Name: n.Field("name").Text(), Type: w.typeOf(n.Field("type")), Optional: n.Has("=")}
			p.Variadic = strings.HasPrefix(w.Unmended[n.From():], "params ")
			w.valueAs(n.Find("=").Next(), p.Type)
			add(p)
		}
	}
	return params
}

func (w *walker) fields(n parse.Node) {
	list, kind := n.Find("variable_declaration"), facts.Field
	if javalike.HasModifier(n, "const") {
		kind = facts.Constant
	}
	declared := w.typeOf(list.Field("type"))
	for declarator := range list.OfKind("variable_declarator") {
		d := w.outline(kind, n, declarator.Field("name"), declarator.Find("="))
		d.Type = declared
		w.DefineValue(d, func() facts.ExprID { return w.valueAs(declarator.Find("=").Next(), declared) })
	}
}

func (w *walker) property(n parse.Node) {
	accessors, value := n.Field("accessors"), n.Field("value")
	d := w.outline(facts.Field, n, n.Field("name"), accessors.Or(value))
	d.Flags |= facts.Property
	w.DefineCallable(d, func(d *facts.Definition) {
		w.extend(d)
		d.Type = w.typeOf(n.Field("type"))
		w.Function.Declared = d.Type
		w.Declare("value", d.Type)
		if strings.Contains(n.Text(), "field") && !slices.ContainsFunc(w.Facts.Definitions, func(other facts.Definition) bool { return other.Name == "field" }) {
			w.Declare("field", d.Type)
		}
		w.value(accessors)
		w.valueAs(value, d.Type)
	})
}

func (w *walker) locals(n parse.Node) {
	declared := w.typeOf(n.Field("type"))
	for declarator := range n.OfKind("variable_declarator") {
		w.designate(declarator.Child(0), cmp.Or(declared, w.valueAs(declarator.Find("=").Next(), declared)))
	}
}

// designate declares a variable, or those that take a value apart.
func (w *walker) designate(n parse.Node, value facts.ExprID) {
	if n.Kind() == "identifier" {
		w.Declare(n.Text(), value)
		return
	}
	for position, c := range n.List() {
		w.designate(c, w.DeriveN(facts.OpNth, value, position))
	}
}

func (w *walker) typeParams(n parse.Node) []facts.ExprID {
	return w.DeclareTypeParams(n.Find("type_parameter_list"), "identifier", func(param parse.Node) facts.ExprID {
		var bounds []facts.ExprID
		for clause := range n.OfKind("type_parameter_constraints_clause") {
			if clause.Child(0).Text() != param.Field("name").Text() {
				continue
			}
			for constraint := range clause.Children() {
				if t := constraint.Field("type"); t.Exists() {
					bounds = append(bounds, w.typeOf(t))
				}
			}
		}
		return w.AnyOf(bounds)
	})
}

// typeOf returns a value of the type n.
func (w *walker) typeOf(n parse.Node) facts.ExprID {
	switch n.Kind() {
	case "predefined_type":
		return w.Builtin(cmp.Or(sharedNames[n.Text()], n.Text()))
	case "nullable_type", "ref_type", "scoped_type", "pointer_type", "tuple_element":
		return w.typeOf(n.Field("type"))
	case "array_type":
		w.value(n.Field("rank"))
		return w.Collection(0, w.typeOf(n.Field("type")))
	case "tuple_type":
		return w.Tuple(n.Map(w.typeOf))
	case "qualified_name", "member_access_expression":
		return w.genericType(w.typeOf(n.Child(0)), n.Field("name"))
	case "alias_qualified_name":
		return w.genericType(0, n.Field("name"))
	case "identifier", "generic_name":
		return w.genericType(0, n)
	}
	return 0
}

// sharedNames are those that package javalike has for some of the predefined types.
var sharedNames = map[string]string{"string": "String", "object": "Object", "bool": "boolean"}

func (w *walker) genericType(qualifier facts.ExprID, n parse.Node) facts.ExprID {
	name, args := n.Child(0).Or(n), n.Find("type_argument_list").Map(w.typeOf)
	function := facts.Expr{Op: facts.OpFunc, N: int32(len(args)), List: args}
	switch last := len(args) - 1; {
	case name.Text() == "dynamic":
		return 0
	case name.Text() == "Expression" && last == 0:
		return args[0]
	case name.Text() == "Func" && last >= 0:
		function.A, function.N, function.List = args[last], int32(last), args[:last]
		return w.Add(function)
	case (name.Text() == "Action" || name.Text() == "Predicate") && last >= 0:
		return w.Add(function)
	}
	return w.NamedType(qualifier, name.Text(), name.Line(), args)
}
