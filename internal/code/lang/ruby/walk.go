package ruby

import (
	"cmp"
	"context"
	"strings"

	rubygrammar "github.com/smacker/go-tree-sitter/ruby"

	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/code/parse"
)

var grammar = parse.Grammar{Load: rubygrammar.GetLanguage, Gaps: gaps}

// extendsBinding is the name of the binding by which a Ruby class or module takes a module's methods as its own.
const extendsBinding = "extend"

type walker struct {
	*parse.Builder
	bodyState
	fields map[fieldKey]int // the definition that the first assignment made
}

// bodyState is what the walk knows of the class and method around it.
type bodyState struct {
	object    facts.ExprID // a value of the class
	method    string
	singleton bool // methods that are defined here belong to the class itself
	private   bool
}

type fieldKey struct {
	container int
	name      string
	static    bool
}

func walkFile(ctx context.Context, b *parse.Builder) error {
	b.KeepsArguments = true
	w := walker{Builder: b, fields: map[fieldKey]int{}}
	return grammar.WalkFile(ctx, b, []string{"def ", "class ", "module "}, func(n parse.Node) { w.value(n) })
}

// outline describes a definition whose signature ends with the last of some parts that exists.
func (w *walker) outline(n parse.Node, kind facts.Kind, name parse.Node, parts ...parse.Node) facts.Definition {
	d := n.Outline(kind, name, n.None())
	d.Signature.To, d.Exported = name.Or(n).To(), !w.private
	for _, part := range parts {
		d.Signature.To = max(d.Signature.To, part.Or(name).To())
	}
	// The comment above the first statement of a body lies outside the body.
	statement := n
	if n.Parent().Kind() == "argument_list" {
		statement = n.Parent().Parent()
	}
	if !statement.Previous().Exists() {
		statement = statement.Parent()
	}
	if d.Doc = statement.CommentAbove(); w.Container >= 0 && (kind == facts.Method || kind == facts.Field || kind == facts.Constant) {
		d.Owner = w.Definition(w.Container).Name
	}
	return d
}

// defineMember adds a definition to the class around this place, even from inside a block.
func (w *walker) defineMember(d facts.Definition) int {
	if d.Parent = w.Container; d.Kind == facts.Function {
		d.Parent = w.Parent
	}
	w.Facts.Definitions = append(w.Facts.Definitions, d)
	return len(w.Facts.Definitions) - 1
}

// apart walks code that sees no local variable from outside.
func (w *walker) apart(walk func()) {
	scope, body := w.Scope, w.bodyState
	w.Scope = nil
	walk()
	w.Scope, w.bodyState = scope, body
}

func (w *walker) classDefinition(n parse.Node, kind facts.Kind) {
	path, parent := n.Field("name"), n.Field("superclass")
	d := w.outline(n, kind, path.Field("name").Or(path), parent)
	d.Exported, d.Flags = true, facts.Reopened
	if scope := path.Field("scope"); scope.Exists() {
		d.Owner, d.Receiver = strings.TrimPrefix(scope.Text(), "::"), w.Instance(w.value(scope))
	}
	if base := parent.Child(0); base.Exists() {
		d.Bases = []facts.ExprID{w.Instance(w.value(base))}
		if base.Kind() == "call" {
			d.Bases[0] = 0 // as with Struct.new(...)
		}
	}
	outer := w.Container
	if path.Kind() == "scope_resolution" && d.Receiver == 0 {
		w.Container = -1 // as in "class ::Cart"
	}
	w.inClass(d, n.Field("body"))
	w.Container = outer
}

func (w *walker) inClass(d facts.Definition, body parse.Node) {
	index := w.defineMember(d)
	w.apart(func() {
		w.InContainer(index, func() {
			w.bodyState = bodyState{object: w.Derive(facts.OpSelf, w.Instance(w.Def(index)))}
			w.Self = w.Def(index)
			w.values(body)
		})
	})
}

// singletonClass walks "class << self".
func (w *walker) singletonClass(n parse.Node) {
	w.value(n.Field("value"))
	outer := w.bodyState
	w.singleton, w.private = true, false
	w.values(n.Field("body"))
	w.bodyState = outer
}

// memberOutline describes a method of the class around this place, or a function if there is none.
func (w *walker) memberOutline(n, name parse.Node, parts ...parse.Node) facts.Definition {
	d := w.outline(n, facts.Method, name, parts...)
	d.FlagIf(w.singleton, facts.Static)
	if w.Container < 0 || w.Parent != w.Container && w.Definition(w.Parent).Kind == facts.TestCase {
		d.Kind, d.Owner = facts.Function, ""
	}
	return d
}

func (w *walker) methodDefinition(n parse.Node) {
	list, object := n.Field("parameters"), n.Field("object")
	d := w.memberOutline(n, n.Field("name"), list)
	if n.Parent().Kind() == "argument_list" {
		d.Exported = n.Parent().Parent().Field("method").Text() != "private"
	}
	switch {
	case object.Kind() == "self" || object.Exists() && object.Text() == d.Owner:
		d.Flags, d.Exported = facts.Static, true
	case object.Exists():
		d.Kind, d.Flags, d.Owner = facts.Method, facts.Static, ""
		if d.Receiver = w.value(object); object.Kind() == "constant" {
			d.Owner = object.Text()
		}
		d.Receiver = cmp.Or(d.Receiver, w.Null())
	case d.Name == "initialize" && d.Kind == facts.Method:
		d.Kind = facts.Constructor
	}
	w.methodBody(d, list, n.Field("body"))
}

func (w *walker) methodBody(d facts.Definition, list, body parse.Node) {
	index := w.defineMember(d)
	w.apart(func() {
		walked := w.InFunction(index, func() {
			if w.method, w.singleton, w.Self = d.Name, false, w.object; d.Receiver != 0 || d.Kind == facts.Function {
				w.Self = 0
			} else if d.Is(facts.Static) {
				w.Self = w.Derive(facts.OpMeta, w.Self)
			}
			params := w.parameters(list, func(_ int, name string) facts.ExprID {
				return w.Add(facts.Expr{Op: facts.OpPassed, Name: name, N: int32(index)})
			})
			w.Definition(index).Params = params
			w.Returns(w.value(body))
		})
		w.SetType(index, w.AnyOf(walked.Returns))
	})
}

// parameters declares those of a method or a block. Implied gives the value of each.
func (w *walker) parameters(list parse.Node, implied func(position int, name string) facts.ExprID) (params []facts.Param) {
	for n := range list.Children() {
		p := facts.Param{Name: n.Field("name").Or(n).Text(), Optional: n.Field("value").Exists()}
		var value facts.ExprID
		switch n.Kind() {
		case "identifier", "optional_parameter", "keyword_parameter":
			p.KeywordOnly, value = n.Kind() == "keyword_parameter", implied(len(params), p.Name)
			if p.Optional {
				value = w.Union(value, w.value(n.Field("value")))
			}
		case "splat_parameter", "hash_splat_parameter":
			p.Variadic, p.KeywordOnly, value = true, n.Kind() == "hash_splat_parameter", w.Collection(0, 0)
		case "forward_parameter":
			params, p.Variadic = append(params, facts.Param{Variadic: true, KeywordOnly: true}), true
		case "destructured_parameter":
			w.parameters(n, func(int, string) facts.ExprID { return 0 })
			p.Name = "_"
		default:
			w.DeclareUntyped(p.Name, w.Builtin("Proc"))
			continue
		}
		w.DeclareUntyped(p.Name, value)
		params = append(params, p)
	}
	return params
}

// constantDefinition walks NAME = value, which may make a class.
func (w *walker) constantDefinition(statement, name, value parse.Node) {
	d := w.outline(statement, facts.Constant, name)
	maker := value.Field("receiver").Text() + "." + value.Field("method").Text()
	switch maker {
	case "Struct.new", "Data.define", "Class.new":
		d.Kind, d.Owner, d.Flags, d.Bases = facts.Class, "", facts.Reopened, []facts.ExprID{0}
		if base := value.Field("arguments").Child(0); maker == "Class.new" && base.Exists() {
			d.Bases[0] = w.Instance(w.value(base))
		}
		w.inClass(d, value.Field("block").Field("body"))
	default:
		d.Flags, d.Exported = facts.Static, true
		index := w.defineMember(d)
		w.InDefinition(index, func() { w.SetType(index, w.value(value)) })
	}
}

// assignField notes what an instance or class variable holds.
func (w *walker) assignField(statement, name parse.Node, value facts.ExprID) {
	if w.Container < 0 || w.Self == 0 || w.Expr(w.Self).Op == facts.OpUnion {
		w.AssignOrDeclare(name.Text(), value)
		return
	}
	key := fieldKey{w.Container, name.Text(), w.Self != w.object && name.Kind() == "instance_variable"}
	if index, ok := w.fields[key]; ok {
		w.Widen(index, value)
	} else {
		d := w.outline(statement, facts.Field, name)
		d.Flags, d.Type, d.Exported = facts.Assigned, value, false
		d.FlagIf(key.static, facts.Static)
		w.fields[key] = w.defineMember(d)
	}
	w.value(name)
}
