package javascript

import (
	"strings"

	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/code/parse"
)

// defineAssigned defines a field of the receiver from inside a method.
func (w *walker) defineAssigned(d facts.Definition) {
	instance := w.Expr(w.Expr(w.Self).A)
	if w.Expr(w.Self).Op != facts.OpSelf || instance.Op != facts.OpInstance {
		return
	}
	d.Owner, d.Flags, d.Receiver = w.NameOf(instance.A), d.Flags|facts.Assigned, w.Self
	w.variables[variableKey{w.Self, d.Name}] = w.Define(d)
}

func isPublicMember(n parse.Node, name string) bool {
	return !strings.HasPrefix(name, "#") && n.Find("accessibility_modifier").Text() != "private"
}

func (w *walker) class(d facts.Definition, n parse.Node) int {
	index := w.Define(d)
	w.InContainer(index, func() {
		w.Definition(index).TypeParams = w.typeParams(n.Field("type_parameters"))
		w.decorators(n)
		bases := w.heritage(n.Find("class_heritage"))
		w.Definition(index).Bases = bases
		w.members(index, n.Field("body"))
	})
	return index
}

func (w *walker) heritage(n parse.Node) (bases []facts.ExprID) {
	for clause := range n.Children() {
		switch clause.Kind() {
		case "implements_clause":
			bases = append(bases, clause.Map(w.typeOf)...)
		case "extends_clause":
			bases = append(bases, w.Instance(w.value(clause.Field("value")), clause.Field("type_arguments").Map(w.typeOf)...))
		default:
			bases = append(bases, w.Instance(w.value(clause)))
		}
	}
	return bases
}

// members defines those of a class, an interface or an object type that has a name.
func (w *walker) members(owner int, body parse.Node) {
	for n := range body.Children() {
		switch n.Kind() {
		case "method_definition", "method_signature", "abstract_method_signature":
			w.method(n, n)
		case "public_field_definition", "field_definition", "property_signature":
			w.fieldDefinition(n)
		case "call_signature", "construct_signature", "index_signature":
			w.AddBase(owner, w.typeOf(n))
		case "ERROR":
			w.members(owner, n)
		default:
			w.statement(n)
		}
	}
}

// memberOutline describes a member, unless its name is computed or quoted.
func (w *walker) memberOutline(kind facts.Kind, n, body parse.Node) (facts.Definition, bool) {
	name := n.Field("name").Or(n.Field("property")).Or(n.Field("key"))
	d := w.outline(kind, n, name, body)
	d.Exported = isPublicMember(n, d.Name)
	d.FlagIf(n.Has("static"), facts.Static)
	d.FlagIf(n.Has("get") || n.Has("set"), facts.Property)
	for c := range n.Children() {
		if c.Kind() == "decorator" || c.Kind() == "computed_property_name" {
			w.value(c)
		}
	}
	return d, strings.HasSuffix(name.Kind(), "property_identifier")
}

// method defines the member n, whose code is function.
func (w *walker) method(n, function parse.Node) {
	d, named := w.memberOutline(facts.Method, n, function.Field("body"))
	outer := w.Self
	defer func() { w.Self = outer }()
	if d.Is(facts.Static) {
		w.Self = w.Derive(facts.OpMeta, w.Self)
	}
	if !named {
		w.functionValue(function, 0)
		return
	}
	if d.Name == "constructor" {
		d.Kind = facts.Constructor
	}
	var declared facts.ExprID
	if n != function {
		declared = w.typeOf(n.Field("type"))
	}
	w.variables[variableKey{outer, d.Name}] = w.defineFunction(d, function, declared)
}

func (w *walker) fieldDefinition(n parse.Node) {
	initial := n.Field("value")
	if isFunction(initial) {
		w.method(n, initial)
		return
	}
	d, named := w.memberOutline(facts.Field, n, initial)
	d.Type = w.typeOf(n.Field("type"))
	if !named {
		w.value(initial)
		return
	}
	index := w.Define(d)
	w.variables[variableKey{w.Self, d.Name}] = index
	w.initialize(index, n)
}

// object walks a literal, whose functions are methods.
func (w *walker) object(n parse.Node, expected facts.ExprID) facts.ExprID {
	id := w.Slot(facts.Expr{Op: facts.OpRecord})
	var entries []facts.ExprID
	for item := range n.Children() {
		key, value := item.Field("key").Or(item.Field("name")), item.Field("value")
		w.handOut(value.Or(item))
		var wanted facts.ExprID
		if expected != 0 && key.Kind() == "property_identifier" {
			wanted = w.Member(expected, key.Text())
		}
		switch {
		case item.Kind() == "shorthand_property_identifier":
			entries = append(entries, w.Entry(item.Text(), w.value(item)))
		case item.Kind() == "spread_element":
			entries = append(entries, w.Entry("", w.value(item.Child(0))))
		case key.Kind() != "property_identifier":
			w.value(key)
			if item.Kind() == "method_definition" {
				w.functionValue(item, 0)
			} else {
				w.valueAs(value, w.Derive(facts.OpIndex, expected))
			}
		case item.Kind() == "method_definition" || isFunction(value):
			entries = append(entries, w.Entry(key.Text(), w.objectMethod(item, id, expected, wanted)))
		default:
			entries = append(entries, w.Entry(key.Text(), w.valueAs(value, wanted)))
		}
	}
	w.Expr(id).List = entries
	return id
}

func (w *walker) objectMethod(item parse.Node, object, expected, wanted facts.ExprID) facts.ExprID {
	function := item.Field("value").Or(item)
	d, _ := w.memberOutline(facts.Method, item, function.Field("body"))
	if expected != 0 {
		d.Bases = []facts.ExprID{expected}
	}
	if w.Parent >= 0 && w.Function == nil {
		d.Owner = w.Definition(w.Parent).Name
	}
	d.Exported = w.Function == nil
	outer := w.Self
	if function.Kind() != "arrow_function" {
		w.Self = object
	}
	index := w.defineFunction(d, function, wanted)
	w.Self = outer
	return w.Def(index)
}

// assignMember reads A.prototype.b = function, a.b = function and this.b = value as definitions.
func (w *walker) assignMember(whole, left, right parse.Node) (facts.ExprID, bool) {
	object, name := left.Field("object"), left.Field("property")
	if object.Kind() == "this" {
		return w.assignField(whole, name, right), true
	}
	if value, ok := w.addToLocal(whole, object, name, right); ok {
		return value, true
	}
	holder := object
	if object.Field("property").Text() == "prototype" {
		holder = object.Field("object")
	}
	for right.Kind() == "assignment_expression" && isFunction(right.Field("right")) && w.untyped {
		w.value(right.Field("left"))
		right = right.Field("right")
	}
	if holder.Kind() != "identifier" || !isFunction(right) || holder == object && (w.Function != nil || !w.untyped) {
		return 0, false
	}
	d := w.outline(facts.Method, whole, name, right.Field("body"))
	d.Owner, d.Exported, d.Receiver = holder.Text(), true, w.value(holder)
	outer := w.Self
	if w.Self = d.Receiver; holder != object {
		d.Receiver = w.Instance(d.Receiver)
		w.Self = w.Derive(facts.OpSelf, d.Receiver)
	}
	index := w.defineFunction(d, right, 0)
	w.Self = outer
	return w.Def(index), true
}

func (w *walker) assignField(whole, name, right parse.Node) facts.ExprID {
	value := w.documented(w.jsDoc(whole), "@type", "", w.valueAs(right, w.Selects(w.Self, name.Text(), name.Line())))
	index, known := w.variables[variableKey{w.Self, name.Text()}]
	switch {
	case !known && w.untyped:
		d := w.outline(facts.Field, whole, name, right)
		d.Type, d.Exported = value, true
		w.defineAssigned(d)
	case known && w.Definition(index).Kind == facts.Field && (w.untyped || w.Definition(index).Type == 0):
		w.Widen(index, value)
	}
	return value
}
