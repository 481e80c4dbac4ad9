package ruby

import (
	"strings"

	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/code/parse"
)

// helperBinding starts the name of the binding by which a controller lends a method to its views.
const helperBinding = "helper "

// railsMacro defines the methods that a call in a class's body makes, and reports whether that is all there is to walk.
func (w *walker) railsMacro(call parse.Node, macro string) bool {
	arguments := call.Field("arguments")
	first := arguments.Child(0)
	if macro == "enum" && w.Parent == w.Container {
		w.enum(call)
	}
	if first.Kind() != "simple_symbol" || w.Parent != w.Container {
		return false
	}
	switch macro {
	case "belongs_to", "has_one":
		w.derive(call, first, "", facts.Accessors, w.associated(arguments, literalName(first)))
	case "has_many", "has_and_belongs_to_many":
		w.derive(call, first, "", facts.Accessors, w.Derive(facts.OpMeta, w.associated(arguments, singular(literalName(first)))))
	case "has_one_attached", "has_many_attached", "has_rich_text", "alias_attribute":
		w.derive(call, first, "", facts.Accessors, 0)
	case "scope":
		w.scope(call)
		return true
	case "delegate":
		w.delegate(call)
	case "class_attribute", "cattr_accessor", "cattr_reader", "mattr_accessor", "mattr_reader", "thread_mattr_accessor":
		for n := range arguments.OfKind("simple_symbol") {
			w.derive(call, n, "", facts.Accessors|facts.Static, 0)
		}
	case "store_accessor":
		for n := range arguments.OfKind("simple_symbol") {
			if n != first && !option(arguments, "prefix").Or(option(arguments, "suffix")).Exists() {
				w.derive(call, n, "", facts.Accessors, 0)
			}
		}
	case "helper_method":
		for n := range arguments.OfKind("simple_symbol") {
			w.Facts.Bindings = append(w.Facts.Bindings, facts.Binding{Name: helperBinding + literalName(n), Within: w.Container})
		}
	}
	return false
}

// derive defines a method whose parameters are not known.
func (w *walker) derive(call, symbol parse.Node, prefix string, flags facts.Flags, result facts.ExprID) {
	d := w.memberOutline(call, symbol)
	d.Name, d.Flags, d.Type, d.Exported = prefix+literalName(symbol), d.Flags|flags|facts.Wrapped, result, true
	if literalName(symbol) != "" {
		w.defineMember(d)
	}
}

// hasDefined reports whether the last definition is the work of a call.
func (w *walker) hasDefined(call parse.Node) bool {
	return w.Definition(len(w.Facts.Definitions)-1).Signature.From == call.From()
}

// option is the value of a named argument, written as "key: value" or ":key => value".
func option(arguments parse.Node, key string) parse.Node {
	for pair := range arguments.OfKind("pair") {
		if literalName(pair.Field("key")) == key {
			return pair.Field("value")
		}
	}
	return arguments.None()
}

// associated is a record at the other end of an association.
func (w *walker) associated(arguments parse.Node, name string) facts.ExprID {
	class := camelize(name)
	if given := option(arguments, "class_name").Or(option(arguments, "source_type")); given.Exists() {
		class = given.Find("string_content").Or(given).Text()
	} else if option(arguments, "polymorphic").Or(option(arguments, "source")).Exists() {
		return 0
	}
	var constant facts.ExprID
	for part := range strings.SplitSeq(strings.TrimLeft(class, ":"), "::") {
		switch {
		case !parse.IsIdentifier(part) || !parse.StartsUpper(part):
			return 0
		case constant == 0:
			constant = w.Free(part)
		default:
			constant = w.Add(facts.Expr{Op: facts.OpMember, A: constant, N: facts.ReadsField, Name: part})
		}
	}
	return w.Instance(constant)
}

// scope defines a query. Its lambda runs on the class, which stands for any relation of its records.
func (w *walker) scope(call parse.Node) {
	arguments, relation := call.Field("arguments"), w.Derive(facts.OpMeta, w.object)
	d := w.memberOutline(call, arguments.Child(0))
	d.Name, d.Flags, d.Exported = literalName(arguments.Child(0)), facts.Static, true
	lambda := arguments.Child(1)
	for lambda.Kind() == "parenthesized_statements" {
		lambda = lambda.Child(0)
	}
	parameters, body := lambda.Field("parameters"), lambda.Field("body")
	if lambda.Field("method").Text() == "lambda" {
		body = lambda.Field("block").Or(call.Field("block"))
		parameters = body.Field("parameters")
	}
	index := len(w.Facts.Definitions)
	// Without a list of its own, a lambda may take "it" or "_1".
	d.FlagIf(!parameters.Exists(), facts.Wrapped)
	w.methodBody(d, parameters, body.Field("body").Or(lambda))
	w.SetType(index, relation)
}

func (w *walker) delegate(call parse.Node) {
	arguments := call.Field("arguments")
	to, prefix := literalName(option(arguments, "to")), option(arguments, "prefix")
	if to == "" {
		return
	}
	start := ""
	if prefix.Kind() == "true" {
		start = to + "_"
	} else if prefix.Is("simple_symbol", "string") {
		start = literalName(prefix) + "_"
	}
	for n := range arguments.OfKind("simple_symbol") {
		target := w.Selects(w.Invoke(w.holder(), to), literalName(n), n.Line())
		w.derive(call, n, start, 0, w.Derive(facts.OpCall, target))
	}
}

// enum defines a test and a scope for each value, in "enum :status, [:open]" or "enum status: { open: 0 }".
func (w *walker) enum(call parse.Node) {
	arguments := call.Field("arguments")
	if strings.Contains(arguments.Text(), "prefix") || strings.Contains(arguments.Text(), "suffix") {
		return
	}
	for value := range arguments.Child(0).Field("value").Or(arguments.Child(1)).Children() {
		d := w.memberOutline(value, value.Field("key").Or(value))
		name := literalName(value.Field("key").Or(value))
		if name == "" || !value.Is("pair", "simple_symbol", "bare_symbol") {
			continue
		}
		d.Name, d.Exported, d.Doc = name+"?", true, facts.Span{}
		w.defineMember(d)
		d.Name, d.Flags, d.Type = name, facts.Static, w.Derive(facts.OpMeta, w.object)
		w.defineMember(d)
	}
}
