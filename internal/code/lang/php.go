package lang

import (
	"cmp"
	"context"
	"strings"

	phpgrammar "github.com/smacker/go-tree-sitter/php"
)

func init() {
	register(&Language{Name: "php", Fence: "php", Family: "php", extensions: []string{".php", ".phtml"}, version: 2, walk: walkPHP})
}

var phpGrammar = grammar{load: phpgrammar.GetLanguage, comment: "//"}

type phpWalker struct {
	*builder
	namespace string
	uses      map[phpAlias]string // the whole name behind each alias
	unbraced  int                 // the module of a later "namespace X;", or -1
	class     *phpClass
}

// phpClass is the class that is being walked.
type phpClass struct {
	index    int
	untyped  map[string]int // the properties that hold whatever is assigned to them
	declared map[string]bool
}

func walkPHP(ctx context.Context, b *builder) error {
	b.keepsArguments = true
	t, err := phpGrammar.parseFile(ctx, b.source)
	if err != nil {
		return err
	}
	w := phpWalker{builder: b, uses: map[phpAlias]string{}, unbraced: -1}
	b.source, b.facts.Partial = t.source, t.cut || t.root().broken()
	for n := range t.root().children() {
		if w.value(n); w.unbraced >= 0 {
			w.definition(w.unbraced).Span.End = n.endLine()
		}
	}
	return nil
}

// definitionOf walks n if it defines or imports something, and reports whether it does.
func (w *phpWalker) definitionOf(n node) bool {
	switch n.kind() {
	case "namespace_definition":
		w.namespaceDefinition(n)
	case "namespace_use_declaration":
		w.useDeclaration(n)
	case "class_declaration":
		w.classDefinition(n, w.outline(n, Class, n.field("name"), n.field("body")))
	case "interface_declaration", "trait_declaration":
		w.classDefinition(n, w.outline(n, Interface, n.field("name"), n.field("body")))
	case "enum_declaration":
		w.classDefinition(n, w.outline(n, Enum, n.field("name"), n.field("body")))
	case "function_definition", "method_declaration":
		w.functionDefinition(n)
	case "property_declaration":
		w.properties(n)
	case "const_declaration":
		w.constants(n)
	case "enum_case":
		d := w.outline(n, Constant, n.field("name"), n.field("value").or(n.find(";")))
		d.Flags, d.Type = Static, w.self
		w.define(d)
	default:
		return false
	}
	return true
}

func (w *phpWalker) outline(n node, kind Kind, name, body node) Definition {
	d := n.outline(kind, name, body)
	if attributes := n.field("attributes"); attributes.exists() {
		d.Signature.From = attributes.next().or(n).from()
	}
	d.Name, d.Exported = strings.TrimPrefix(d.Name, "$"), n.find("visibility_modifier").text() != "private"
	if n.has("static_modifier") {
		d.Flags = Static
	}
	return d
}

func (w *phpWalker) namespaceDefinition(n node) {
	name, body := n.field("name"), n.field("body")
	w.namespace, w.uses, w.parent, w.unbraced = name.text(), map[phpAlias]string{}, -1, -1
	switch {
	case !name.exists():
		w.values(body)
	case body.exists():
		w.inDefinition(w.define(w.outline(n, Module, name, body)), func() { w.values(body) })
	case w.facts.Package == "" && len(w.facts.Definitions) == 0:
		w.facts.Package = w.namespace
	default:
		w.unbraced = w.define(w.outline(n, Module, name, n.find(";")))
		w.parent = w.unbraced
	}
}

// classDefinition defines a class, interface, trait or enum, and returns a value of it.
func (w *phpWalker) classDefinition(n node, d Definition) ExprID {
	w.value(n.field("attributes"))
	body, doc := n.field("body").or(n.find("declaration_list")), phpDoc(n)
	var bases []ExprID
	for _, clause := range []node{n.find("base_clause"), n.find("class_interface_clause")} {
		for name := range clause.children() {
			bases = append(bases, w.instance(w.className(name)))
		}
	}
	class := &phpClass{untyped: map[string]int{}, declared: map[string]bool{}}
	// A trait's method hides that of the parent.
	for member := range body.children() {
		for c := range member.children() {
			switch {
			case member.kind() == "use_declaration" && c.kind() != "use_list":
				d.Bases = append(d.Bases, w.instance(w.className(c)))
			case c.kind() == "use_list", c.role() == "name" && (strings.HasPrefix(c.text(), "__call") || c.text() == "__get"):
				d.Flags |= Open
			case c.kind() == "property_element":
				class.declared[c.child(0).child(0).text()] = true
			case c.role() == "parameters":
				for p := range c.children() {
					if p.kind() == "property_promotion_parameter" {
						class.declared[p.field("name").child(0).text()] = true
					}
				}
			}
		}
	}
	if d.Kind == Enum || doc.has("@method") || doc.has("@property") || doc.has("@mixin") {
		d.Flags |= Open
	}
	d.Bases = append(d.Bases, bases...)
	outer := w.class
	class.index, w.class = w.define(d), class
	w.inContainer(class.index, func() {
		if n.kind() == "trait_declaration" {
			w.self = w.union(w.self, 0) // it has the members of whatever uses it
		}
		for member := range body.children() {
			if member.kind() != "use_declaration" {
				w.value(member)
			}
		}
	})
	w.class = outer
	return w.instance(w.def(class.index))
}

func (w *phpWalker) functionDefinition(n node) {
	w.value(n.field("attributes"))
	body, doc := n.field("body"), phpDoc(n)
	d := w.outline(n, Function, n.field("name"), body.or(n.find(";")))
	if n.kind() == "method_declaration" {
		if d.Kind = Method; d.Name == "__construct" {
			d.Kind = Constructor
		}
	}
	if !body.exists() {
		d.Flags |= Declaration
	}
	index, outer := w.define(d), w.scope
	w.scope = &scope{kind: fileScope} // it sees no variable from outside
	var params []Param
	walked := w.inFunction(index, func() {
		params = w.parameters(n.field("parameters"), doc, func(name string) ExprID {
			return w.add(Expr{Op: OpPassed, Name: name, N: int32(index)})
		})
		w.function.declared = w.declaredType(n.field("return_type"), doc.typeOf("@return", ""))
		w.definition(index).Params = params
		w.value(body)
	})
	w.scope = outer
	w.definition(index).Type = cmp.Or(walked.declared, w.anyOf(walked.returns))
	position := 0
	for p := range n.field("parameters").children() {
		if p.kind() == "property_promotion_parameter" && position < len(params) {
			field := w.outline(p, Field, p.field("name"), p.field("default_value"))
			field.Type, field.Flags = params[position].Type, Assigned
			w.define(field)
		}
		position++
	}
}

// parameters declares those of a function. Implied gives the value of one that has no type.
func (w *phpWalker) parameters(list node, doc phpComment, implied func(name string) ExprID) (params []Param) {
	for n := range list.children() {
		w.value(n.field("attributes"))
		variable := n.field("name").find("variable_name").or(n.field("name")).text()
		p := Param{
			Name: strings.TrimPrefix(variable, "$"), Optional: n.field("default_value").exists(), Variadic: n.kind() == "variadic_parameter",
			Type: w.declaredType(n.field("type"), doc.typeOf("@param", variable)),
		}
		w.value(n.field("default_value"))
		switch {
		case p.Variadic:
			w.declareUntyped(variable, w.collection(0, p.Type))
		case p.Type == 0:
			w.declareUntyped(variable, implied(p.Name))
		default:
			w.declareUntyped(variable, p.Type)
		}
		params = append(params, p)
	}
	return params
}

func (w *phpWalker) properties(n node) {
	w.value(n.field("attributes"))
	declared := w.declaredType(n.field("type"), phpDoc(n).typeOf("@var", ""))
	for c := range n.children() {
		if c.kind() != "property_element" {
			continue
		}
		d := w.outline(n, Field, c.child(0), c.find("property_initializer").or(n.find(";")))
		d.Type = declared
		index := w.define(d)
		if w.value(c.find("property_initializer")); declared == 0 && w.class != nil {
			w.class.untyped[d.Name] = index
		}
	}
}

// assignProperty notes what "$this->name = value" says of a property that has no type, or no declaration.
func (w *phpWalker) assignProperty(statement, name node, value ExprID) {
	index, ok := w.class.untyped[name.text()]
	switch {
	case ok && w.definition(index).Type == 0:
		w.definition(index).Type = value
	case ok:
		merged := w.union(w.definition(index).Type, value)
		w.definition(index).Type = merged
	case !w.class.declared[name.text()] && len(w.definition(w.class.index).Bases) == 0:
		d := statement.outline(Field, name, statement.field("right"))
		d.Flags, d.Type, d.Exported, d.Owner = Assigned, value, true, w.definition(w.class.index).Name
		w.inDefinition(w.class.index, func() { w.class.untyped[d.Name] = w.define(d) })
	}
}

func (w *phpWalker) constants(n node) {
	for c := range n.children() {
		if c.kind() == "const_element" {
			d := w.outline(n, Constant, c.child(0), c.child(1))
			if w.inType() {
				d.Flags = Static
			}
			index := w.define(d)
			value := w.value(c.child(1))
			w.definition(index).Type = value
		}
	}
}
