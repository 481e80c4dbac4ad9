package lang

import (
	"cmp"
	"context"
	"strings"

	rubygrammar "github.com/smacker/go-tree-sitter/ruby"
)

func init() {
	register(&Language{
		Name: "ruby", Fence: "ruby", Family: "ruby", extensions: []string{".rb", ".rake", ".gemspec", ".ru"}, version: 3, walk: walkRuby,
	})
}

var rubyGrammar = grammar{load: rubygrammar.GetLanguage}

// Extends is the name of the binding by which a Ruby class or module takes a module's methods as its own.
const Extends = "extend"

type rubyWalker struct {
	*builder
	rubyBody
	fields map[rubyField]int // the definition that the first assignment made
}

// rubyBody is what the walk knows of the class and method around it.
type rubyBody struct {
	object    ExprID // a value of the class
	method    string
	singleton bool // methods that are defined here belong to the class itself
	private   bool
}

type rubyField struct {
	container int
	name      string
	static    bool
}

func walkRuby(ctx context.Context, b *builder) error {
	b.keepsArguments = true
	w := rubyWalker{builder: b, fields: map[rubyField]int{}}
	return rubyGrammar.walkFile(ctx, b, []string{"def ", "class ", "module "}, func(n node) { w.value(n) })
}

// outline describes a definition whose signature ends with the last of some parts that exists.
func (w *rubyWalker) outline(n node, kind Kind, name node, parts ...node) Definition {
	d := n.outline(kind, name, n.none())
	d.Signature.To, d.Exported = name.or(n).to(), !w.private
	for _, part := range parts {
		d.Signature.To = max(d.Signature.To, part.or(name).to())
	}
	// The comment above the first statement of a body lies outside the body.
	statement := n
	if n.parent().kind() == "argument_list" {
		statement = n.parent().parent()
	}
	if !statement.previous().exists() {
		statement = statement.parent()
	}
	if d.Doc = statement.commentAbove(); w.container >= 0 && (kind == Method || kind == Field || kind == Constant) {
		d.Owner = w.definition(w.container).Name
	}
	return d
}

// defineMember adds a definition to the class around this place, even from inside a block.
func (w *rubyWalker) defineMember(d Definition) int {
	if d.Parent = w.container; d.Kind == Function {
		d.Parent = w.parent
	}
	w.facts.Definitions = append(w.facts.Definitions, d)
	return len(w.facts.Definitions) - 1
}

// apart walks code that sees no local variable from outside.
func (w *rubyWalker) apart(walk func()) {
	scope, body := w.scope, w.rubyBody
	w.scope = nil
	walk()
	w.scope, w.rubyBody = scope, body
}

func (w *rubyWalker) classDefinition(n node, kind Kind) {
	path, parent := n.field("name"), n.field("superclass")
	d := w.outline(n, kind, path.field("name").or(path), parent)
	d.Exported, d.Flags = true, Reopened
	if scope := path.field("scope"); scope.exists() {
		d.Owner, d.Receiver = strings.TrimPrefix(scope.text(), "::"), w.instance(w.value(scope))
	}
	if base := parent.child(0); base.exists() {
		d.Bases = []ExprID{w.instance(w.value(base))}
		if base.kind() == "call" {
			d.Bases[0] = 0 // as with Struct.new(...)
		}
	}
	outer := w.container
	if path.kind() == "scope_resolution" && d.Receiver == 0 {
		w.container = -1 // as in "class ::Cart"
	}
	w.inClass(d, n.field("body"))
	w.container = outer
}

func (w *rubyWalker) inClass(d Definition, body node) {
	index := w.defineMember(d)
	w.apart(func() {
		w.inContainer(index, func() {
			w.rubyBody = rubyBody{object: w.derive(OpSelf, w.instance(w.def(index)))}
			w.self = w.def(index)
			w.values(body)
		})
	})
}

// singletonClass walks "class << self".
func (w *rubyWalker) singletonClass(n node) {
	w.value(n.field("value"))
	outer := w.rubyBody
	w.singleton, w.private = true, false
	w.values(n.field("body"))
	w.rubyBody = outer
}

// memberOutline describes a method of the class around this place, or a function if there is none.
func (w *rubyWalker) memberOutline(n, name node, parts ...node) Definition {
	d := w.outline(n, Method, name, parts...)
	if w.singleton {
		d.Flags = Static
	}
	if w.container < 0 || w.parent != w.container && w.definition(w.parent).Kind == TestCase {
		d.Kind, d.Owner = Function, ""
	}
	return d
}

func (w *rubyWalker) methodDefinition(n node) {
	list, object := n.field("parameters"), n.field("object")
	d := w.memberOutline(n, n.field("name"), list)
	if n.parent().kind() == "argument_list" {
		d.Exported = n.parent().parent().field("method").text() != "private"
	}
	switch {
	case object.kind() == "self" || object.exists() && object.text() == d.Owner:
		d.Flags, d.Exported = Static, true
	case object.exists():
		d.Kind, d.Flags, d.Owner = Method, Static, ""
		if d.Receiver = w.value(object); object.kind() == "constant" {
			d.Owner = object.text()
		}
		d.Receiver = cmp.Or(d.Receiver, w.null())
	case d.Name == "initialize" && d.Kind == Method:
		d.Kind = Constructor
	}
	w.methodBody(d, list, n.field("body"))
}

func (w *rubyWalker) methodBody(d Definition, list, body node) {
	index := w.defineMember(d)
	w.apart(func() {
		walked := w.inFunction(index, func() {
			if w.method, w.singleton, w.self = d.Name, false, w.object; d.Receiver != 0 || d.Kind == Function {
				w.self = 0
			} else if d.Is(Static) {
				w.self = w.derive(OpMeta, w.self)
			}
			params := w.parameters(list, func(_ int, name string) ExprID { return w.add(Expr{Op: OpPassed, Name: name, N: int32(index)}) })
			w.definition(index).Params = params
			w.returns(w.value(body))
		})
		result := w.anyOf(walked.returns)
		w.definition(index).Type = result
	})
}

// parameters declares those of a method or a block. Implied gives the value of each.
func (w *rubyWalker) parameters(list node, implied func(position int, name string) ExprID) (params []Param) {
	for n := range list.children() {
		p := Param{Name: n.field("name").or(n).text(), Optional: n.field("value").exists()}
		var value ExprID
		switch n.kind() {
		case "identifier", "optional_parameter", "keyword_parameter":
			p.KeywordOnly, value = n.kind() == "keyword_parameter", implied(len(params), p.Name)
			if p.Optional {
				value = w.union(value, w.value(n.field("value")))
			}
		case "splat_parameter", "hash_splat_parameter":
			p.Variadic, p.KeywordOnly, value = true, n.kind() == "hash_splat_parameter", w.collection(0, 0)
		case "forward_parameter":
			params, p.Variadic = append(params, Param{Variadic: true, KeywordOnly: true}), true
		case "destructured_parameter":
			w.parameters(n, func(int, string) ExprID { return 0 })
			p.Name = "_"
		default:
			w.declareUntyped(p.Name, w.builtin("Proc"))
			continue
		}
		w.declareUntyped(p.Name, value)
		params = append(params, p)
	}
	return params
}

// constantDefinition walks NAME = value, which may make a class.
func (w *rubyWalker) constantDefinition(statement, name, value node) {
	d := w.outline(statement, Constant, name)
	maker := value.field("receiver").text() + "." + value.field("method").text()
	switch maker {
	case "Struct.new", "Data.define", "Class.new":
		d.Kind, d.Owner, d.Flags, d.Bases = Class, "", Reopened, []ExprID{0}
		if base := value.field("arguments").child(0); maker == "Class.new" && base.exists() {
			d.Bases[0] = w.instance(w.value(base))
		}
		w.inClass(d, value.field("block").field("body"))
	default:
		d.Flags, d.Exported = Static, true
		index := w.defineMember(d)
		w.inDefinition(index, func() {
			held := w.value(value)
			w.definition(index).Type = held
		})
	}
}

// assignField notes what an instance or class variable holds.
func (w *rubyWalker) assignField(statement, name node, value ExprID) {
	if w.container < 0 || w.self == 0 || w.expr(w.self).Op == OpUnion {
		w.assignLocal(name.text(), value)
		return
	}
	key := rubyField{w.container, name.text(), w.self != w.object && name.kind() == "instance_variable"}
	if index, ok := w.fields[key]; ok {
		merged := w.union(w.definition(index).Type, value)
		w.definition(index).Type = merged
	} else {
		d := w.outline(statement, Field, name)
		if d.Flags, d.Type, d.Exported = Assigned, value, false; key.static {
			d.Flags |= Static
		}
		w.fields[key] = w.defineMember(d)
	}
	w.value(name)
}
