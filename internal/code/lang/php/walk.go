package php

import (
	"cmp"
	"context"
	"strings"

	phpgrammar "github.com/smacker/go-tree-sitter/php"

	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/code/parse"
)

var grammar = parse.Grammar{Load: phpgrammar.GetLanguage, Gaps: gaps, Comment: "//"}

type walker struct {
	*parse.Builder
	parse.Reparser
	namespace string
	uses      map[aliasKey]string // the whole name behind each alias
	unbraced  int                 // the module of a later "namespace X;", or -1
	class     *classState
}

// classState is the class that is being walked.
type classState struct {
	index    int
	untyped  map[string]int // the properties that hold whatever is assigned to them
	declared map[string]bool
}

func walkFile(ctx context.Context, b *parse.Builder) error {
	b.KeepsArguments = true
	root, err := grammar.ParseFile(ctx, b)
	if err != nil {
		return err
	}
	w := walker{Builder: b, Reparser: parse.Reparser{Ctx: ctx, Grammar: &grammar}, uses: map[aliasKey]string{}, unbraced: -1}
	for n := range root.Children() {
		if w.value(n); w.unbraced >= 0 {
			w.Definition(w.unbraced).Span.End = n.EndLine()
		}
	}
	return w.Failure
}

// declaration walks what defines or imports something, or else the parts of n.
func (w *walker) declaration(n parse.Node) {
	switch n.Kind() {
	case "namespace_definition":
		w.namespaceDefinition(n)
	case "namespace_use_declaration":
		w.useDeclaration(n)
	case "class_declaration":
		w.classDefinition(n, w.outline(n, facts.Class, n.Field("name"), n.Field("body")))
	case "interface_declaration", "trait_declaration":
		w.classDefinition(n, w.outline(n, facts.Interface, n.Field("name"), n.Field("body")))
	case "enum_declaration":
		w.classDefinition(n, w.outline(n, facts.Enum, n.Field("name"), n.Field("body")))
	case "function_definition", "method_declaration":
		w.functionDefinition(n)
	case "property_declaration":
		w.properties(n)
	case "const_declaration":
		w.constants(n)
	case "enum_case":
		d := w.outline(n, facts.Constant, n.Field("name"), n.Field("value").Or(n.Find(";")))
		d.Flags, d.Type = facts.Static, w.Self
		w.Define(d)
	default:
		n.Walk(w.value)
	}
}

func (w *walker) outline(n parse.Node, kind facts.Kind, name, body parse.Node) facts.Definition {
	d := n.Outline(kind, name, body)
	if attributes := n.Field("attributes"); attributes.Exists() {
		d.Signature.From = attributes.Next().Or(n).From()
	}
	d.Name, d.Exported = strings.TrimPrefix(d.Name, "$"), n.Find("visibility_modifier").Text() != "private"
	d.FlagIf(n.Has("static_modifier"), facts.Static)
	return d
}

func (w *walker) namespaceDefinition(n parse.Node) {
	name, body := n.Field("name"), n.Field("body")
	w.namespace, w.uses, w.Parent, w.unbraced = name.Text(), map[aliasKey]string{}, -1, -1
	switch {
	case !name.Exists():
		body.Walk(w.value)
	case body.Exists():
		w.InDefinition(w.Define(w.outline(n, facts.Module, name, body)), func() { body.Walk(w.value) })
	case w.Facts.Package == "" && len(w.Facts.Definitions) == 0:
		w.Facts.Package = w.namespace
	default:
		w.unbraced = w.Define(w.outline(n, facts.Module, name, n.Find(";")))
		w.Parent = w.unbraced
	}
}

// classDefinition defines a class, interface, trait or enum, and returns a value of it.
func (w *walker) classDefinition(n parse.Node, d facts.Definition) facts.ExprID {
	w.value(n.Field("attributes"))
	body, doc := n.Field("body").Or(n.Find("declaration_list")), docOf(n)
	instance := func(name parse.Node) facts.ExprID { return w.Instance(w.className(name)) }
	bases := append(n.Find("base_clause").Map(instance), n.Find("class_interface_clause").Map(instance)...)
	class := &classState{untyped: map[string]int{}, declared: map[string]bool{}}
	// A trait's method hides that of the parent.
	for member := range body.Children() {
		for c := range member.Children() {
			switch {
			case member.Kind() == "use_declaration" && c.Kind() != "use_list":
				d.Bases = append(d.Bases, instance(c))
			case c.Kind() == "use_list", c.Role() == "name" && (strings.HasPrefix(c.Text(), "__call") || c.Text() == "__get"):
				d.Flags |= facts.Open
			case c.Kind() == "property_element":
				class.declared[c.Child(0).Child(0).Text()] = true
			case c.Role() == "parameters":
				for p := range c.OfKind("property_promotion_parameter") {
					class.declared[p.Field("name").Child(0).Text()] = true
				}
			}
		}
	}
	d.FlagIf(d.Kind == facts.Enum || doc.has("@method") || doc.has("@property") || doc.has("@mixin"), facts.Open)
	d.Bases = append(d.Bases, bases...)
	outer := w.class
	class.index, w.class = w.Define(d), class
	w.InContainer(class.index, func() {
		if n.Kind() == "trait_declaration" {
			w.Self = w.Union(w.Self, 0) // it has the members of whatever uses it
		}
		if d.Kind == facts.Enum {
			w.enumConstants(body)
		}
		for member := range body.Children() {
			if member.Kind() != "use_declaration" {
				w.value(member)
			}
		}
	})
	w.class = outer
	return w.Instance(w.Def(class.index))
}

func (w *walker) functionDefinition(n parse.Node) {
	w.value(n.Field("attributes"))
	body, doc := n.Field("body"), docOf(n)
	d := w.outline(n, facts.Function, n.Field("name"), body.Or(n.Find(";")))
	if n.Kind() == "method_declaration" {
		if d.Kind = facts.Method; d.Name == "__construct" {
			d.Kind = facts.Constructor
		}
	}
	d.FlagIf(!body.Exists(), facts.Declaration)
	index, outer := w.Define(d), w.Scope
	w.Scope = &parse.Scope{Kind: parse.FileScope} // it sees no variable from outside
	var params []facts.Param
	walked := w.InFunction(index, func() {
		params = w.parameters(n.Field("parameters"), doc, func(name string) facts.ExprID {
			return w.Add(facts.Expr{Op: facts.OpPassed, Name: name, N: int32(index)})
		})
		w.Function.Declared = w.declaredType(n.Field("return_type"), doc.typeOf("@return", ""))
		w.Definition(index).Params = params
		w.value(body)
	})
	w.Scope = outer
	w.Definition(index).Type = cmp.Or(walked.Declared, w.AnyOf(walked.Returns))
	w.noteEloquent(w.Definition(index), n, walked.Returns)
	for position, p := range n.Field("parameters").List() {
		if p.Kind() == "property_promotion_parameter" {
			field := w.outline(p, facts.Field, p.Field("name"), p.Field("default_value"))
			field.Type, field.Flags = params[position].Type, facts.Assigned
			w.hooks(p, field.Type, w.Define(field))
		}
	}
}

// parameters declares those of a function. Implied gives the value of one that has no type.
func (w *walker) parameters(list parse.Node, doc docComment, implied func(name string) facts.ExprID) (params []facts.Param) {
	for n := range list.Children() {
		w.value(n.Field("attributes"))
		variable := n.Field("name").Find("variable_name").Or(n.Field("name")).Text()
		p := facts.Param{
			Name: strings.TrimPrefix(variable, "$"), Optional: n.Field("default_value").Exists(), Variadic: n.Kind() == "variadic_parameter",
			Type: w.declaredType(n.Field("type"), doc.typeOf("@param", variable)),
		}
		w.value(n.Field("default_value"))
		held := cmp.Or(p.Type, implied(p.Name))
		if p.Variadic {
			held = w.Collection(0, p.Type)
		}
		w.DeclareUntyped(variable, held)
		params = append(params, p)
	}
	return params
}

func (w *walker) properties(n parse.Node) {
	w.value(n.Field("attributes"))
	declared := w.declaredType(n.Field("type"), docOf(n).typeOf("@var", ""))
	for c := range n.OfKind("property_element") {
		d := w.outline(n, facts.Field, c.Child(0), c.Find("property_initializer").Or(n.Find(";")))
		d.Type = declared
		index := w.Define(d)
		w.hooks(c, declared, index)
		if w.value(c.Find("property_initializer")); declared == 0 && w.class != nil {
			w.class.untyped[d.Name] = index
		}
	}
}

// assignProperty notes what "$this->name = value" says of a property that has no type, or no declaration.
func (w *walker) assignProperty(statement, name parse.Node, value facts.ExprID) {
	index, ok := w.class.untyped[name.Text()]
	switch {
	case ok && w.Definition(index).Type == 0:
		w.Definition(index).Type = value
	case ok:
		w.Widen(index, value)
	case !w.class.declared[name.Text()] && len(w.Definition(w.class.index).Bases) == 0:
		d := statement.Outline(facts.Field, name, statement.Field("right"))
		d.Flags, d.Type, d.Exported, d.Owner = facts.Assigned, value, true, w.Definition(w.class.index).Name
		w.InDefinition(w.class.index, func() { w.class.untyped[d.Name] = w.Define(d) })
	}
}

func (w *walker) constants(n parse.Node) {
	for c := range n.OfKind("const_element") {
		d := w.outline(n, facts.Constant, c.Child(0), c.Child(1))
		d.FlagIf(w.InType(), facts.Static)
		w.SetType(w.Define(d), w.value(c.Child(1)))
	}
}
