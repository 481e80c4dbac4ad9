package lang

import "strings"

// defineAssigned defines a field of the receiver from inside a method.
func (w *scriptWalker) defineAssigned(d Definition) {
	instance := w.expr(w.expr(w.self).A)
	if w.expr(w.self).Op != OpSelf || instance.Op != OpInstance {
		return
	}
	if class := w.expr(instance.A); class.Op == OpDef {
		d.Owner = w.definition(int(class.N)).Name
	} else {
		d.Owner = class.Name
	}
	d.Flags, d.Receiver = d.Flags|Assigned, w.self
	w.variables[scriptVariable{w.self, d.Name}] = w.define(d)
}

func isPublicMember(n node, name string) bool {
	return !strings.HasPrefix(name, "#") && n.find("accessibility_modifier").text() != "private"
}

func (w *scriptWalker) class(d Definition, n node) int {
	index := w.define(d)
	w.inContainer(index, func() {
		w.definition(index).TypeParams = w.typeParams(n.field("type_parameters"))
		for c := range n.children() {
			switch c.kind() {
			case "decorator":
				w.value(c)
			case "class_heritage":
				bases := w.heritage(c)
				w.definition(index).Bases = bases
			}
		}
		w.members(index, n.field("body"))
	})
	return index
}

func (w *scriptWalker) heritage(n node) []ExprID {
	var bases []ExprID
	for clause := range n.children() {
		switch clause.kind() {
		case "implements_clause":
			bases = append(bases, w.typesOf(clause)...)
		case "extends_clause":
			bases = append(bases, w.instance(w.value(clause.field("value")), w.typesOf(clause.field("type_arguments"))...))
		default:
			bases = append(bases, w.instance(w.value(clause)))
		}
	}
	return bases
}

// members defines those of a class, an interface or an object type that has a name.
func (w *scriptWalker) members(owner int, body node) {
	for n := range body.children() {
		switch n.kind() {
		case "method_definition", "method_signature", "abstract_method_signature":
			w.method(n, n)
		case "public_field_definition", "field_definition", "property_signature":
			w.fieldDefinition(n)
		case "call_signature", "construct_signature", "index_signature":
			signature := w.typeOf(n)
			w.definition(owner).Bases = append(w.definition(owner).Bases, signature)
		case "ERROR":
			w.members(owner, n)
		default:
			w.statement(n)
		}
	}
}

// memberOutline describes a member, unless its name is computed or quoted.
func (w *scriptWalker) memberOutline(kind Kind, n, body node) (Definition, bool) {
	name := n.field("name").or(n.field("property")).or(n.field("key"))
	d := w.outline(kind, n, name, body)
	d.Exported = isPublicMember(n, d.Name)
	if n.has("static") {
		d.Flags |= Static
	}
	if n.has("get") || n.has("set") {
		d.Flags |= Property
	}
	for c := range n.children() {
		if c.kind() == "decorator" || c.kind() == "computed_property_name" {
			w.value(c)
		}
	}
	return d, strings.HasSuffix(name.kind(), "property_identifier")
}

// method defines the member n, whose code is function.
func (w *scriptWalker) method(n, function node) {
	d, named := w.memberOutline(Method, n, function.field("body"))
	outer := w.self
	defer func() { w.self = outer }()
	if d.Is(Static) {
		w.self = w.derive(OpMeta, w.self)
	}
	if !named {
		w.functionValue(function, 0)
		return
	}
	if d.Name == "constructor" {
		d.Kind = Constructor
	}
	var declared ExprID
	if n != function {
		declared = w.typeOf(n.field("type"))
	}
	index := w.defineFunction(d, function, declared)
	w.variables[scriptVariable{outer, d.Name}] = index
}

func (w *scriptWalker) fieldDefinition(n node) {
	initial := n.field("value")
	if isScriptFunction(initial) {
		w.method(n, initial)
		return
	}
	d, named := w.memberOutline(Field, n, initial)
	d.Type = w.typeOf(n.field("type"))
	if !named {
		w.value(initial)
		return
	}
	index := w.define(d)
	w.variables[scriptVariable{w.self, d.Name}] = index
	w.inDefinition(index, func() {
		if value := w.valueAs(initial, d.Type); !n.field("type").exists() {
			w.definition(index).Type = value
		}
	})
}

// object walks a literal, whose functions are methods.
func (w *scriptWalker) object(n node, expected ExprID) ExprID {
	id := w.slot(Expr{Op: OpRecord})
	var entries []ExprID
	for item := range n.children() {
		key, value := item.field("key").or(item.field("name")), item.field("value")
		var wanted ExprID
		if expected != 0 && key.kind() == "property_identifier" {
			wanted = w.member(expected, key.text())
		}
		switch {
		case item.kind() == "shorthand_property_identifier":
			entries = append(entries, w.entry(item.text(), w.use(item.text(), item.line())))
		case item.kind() == "spread_element":
			entries = append(entries, w.entry("", w.value(item.child(0))))
		case key.kind() != "property_identifier":
			w.value(key)
			if item.kind() == "method_definition" {
				w.functionValue(item, 0)
			} else {
				w.valueAs(value, w.derive(OpIndex, expected))
			}
		case item.kind() == "method_definition" || isScriptFunction(value):
			entries = append(entries, w.entry(key.text(), w.objectMethod(item, id, expected, wanted)))
		default:
			entries = append(entries, w.entry(key.text(), w.valueAs(value, wanted)))
		}
	}
	w.expr(id).List = entries
	return id
}

func (w *scriptWalker) objectMethod(item node, object, expected, wanted ExprID) ExprID {
	function := item.field("value").or(item)
	d, _ := w.memberOutline(Method, item, function.field("body"))
	if expected != 0 {
		d.Bases = []ExprID{expected}
	}
	if w.parent >= 0 && w.function == nil {
		d.Owner = w.definition(w.parent).Name
	}
	d.Exported = w.function == nil
	outer := w.self
	if function.kind() != "arrow_function" {
		w.self = object
	}
	index := w.defineFunction(d, function, wanted)
	w.self = outer
	return w.def(index)
}

// assignMember reads A.prototype.b = function, a.b = function and this.b = value as definitions.
func (w *scriptWalker) assignMember(whole, left, right node) (ExprID, bool) {
	object, name := left.field("object"), left.field("property")
	if object.kind() == "this" {
		return w.assignField(whole, name, right), true
	}
	holder := object
	if object.field("property").text() == "prototype" {
		holder = object.field("object")
	}
	for right.kind() == "assignment_expression" && isScriptFunction(right.field("right")) && w.untyped {
		w.value(right.field("left"))
		right = right.field("right")
	}
	if holder.kind() != "identifier" || !isScriptFunction(right) || holder == object && (w.function != nil || !w.untyped) {
		return 0, false
	}
	d := w.outline(Method, whole, name, right.field("body"))
	d.Owner, d.Exported, d.Receiver = holder.text(), true, w.value(holder)
	outer := w.self
	if w.self = d.Receiver; holder != object {
		d.Receiver = w.instance(d.Receiver)
		w.self = w.derive(OpSelf, d.Receiver)
	}
	index := w.defineFunction(d, right, 0)
	w.self = outer
	return w.def(index), true
}

func (w *scriptWalker) assignField(whole, name, right node) ExprID {
	value := w.documented(w.jsDoc(whole), "@type", "", w.valueAs(right, w.selects(w.self, name.text(), name.line())))
	index, known := w.variables[scriptVariable{w.self, name.text()}]
	switch {
	case !known && w.untyped:
		d := w.outline(Field, whole, name, right)
		d.Type, d.Exported = value, true
		w.defineAssigned(d)
	case known && w.definition(index).Kind == Field && (w.untyped || w.definition(index).Type == 0):
		w.definition(index).Type = w.union(w.definition(index).Type, value)
	}
	return value
}
