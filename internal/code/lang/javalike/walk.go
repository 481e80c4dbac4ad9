// Package javalike is what Java, Kotlin, Scala, C# and Swift share: declared types, namespaces and overloads. Their walks
// go in through a [Walker] and their differences as [Rules], and a [Layout] gives what their names mean.
package javalike

import (
	"cmp"
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/code/parse"
)

// Walker serves languages where types, values and methods
// have names apart from one another, and a call's arguments choose its callee.
type Walker struct {
	*parse.Builder
	// Receivers is an OpTuple of the values whose members bare names can mean
	// here, beside those of the classes around, innermost first.
	Receivers facts.ExprID
}

// NewWalker keeps the arguments of calls, by which overloads are chosen.
func NewWalker(b *parse.Builder) Walker {
	b.KeepsArguments = true
	return Walker{Builder: b}
}

// Outline is [parse.Node.Outline] with a signature that leaves out the annotations.
func (w *Walker) Outline(kind facts.Kind, n, name, body parse.Node) facts.Definition {
	d := n.Outline(kind, name, body)
	first := n.FirstToken()
	if first.Kind() == "modifiers" {
		first = first.FirstToken()
	}
	for strings.HasSuffix(first.Kind(), "annotation") || first.Is("attribute", "attribute_list") || first.IsComment() {
		first = first.Next().Or(first.Parent().Next())
	}
	d.Signature.From = min(first.Or(n).From(), d.Signature.To)
	d.Signature.To = d.Signature.From + len(strings.TrimRight(w.Source[d.Signature.From:d.Signature.To], ";"))
	d.Exported = !HasModifier(n, "private")
	d.FlagIf(HasModifier(n, "static") && kind != facts.Class, facts.Static)
	d.FlagIf(HasModifier(n, "override") || HasModifier(n, "@Override"), facts.Overriding)
	return d
}

// HasModifier looks among a declaration's own children, and in its list of modifiers.
func HasModifier(n parse.Node, word string) bool {
	for c := n.FirstToken(); c.Exists(); c = c.Next() {
		if c.Kind() == "modifiers" && HasModifier(c, word) || (c.Kind() == word || strings.HasSuffix(c.Kind(), "modifier") || c.Kind() == "marker_annotation") && c.Text() == word {
			return true
		}
	}
	return false
}

// DefineType adds a type. Header fills in its type parameters and bases, which cannot see its members.
func (w *Walker) DefineType(d facts.Definition, header func(*facts.Definition), members func()) facts.ExprID {
	index, outside := w.Define(d), w.Visible
	w.InContainer(index, func() {
		d, w.Visible = *w.Definition(index), outside
		header(&d)
		*w.Definition(index), w.Visible = d, index
		if w.Receivers == 0 {
			members()
		} else {
			w.WithReceiver(w.Self, members)
		}
	})
	return w.Instance(w.Def(index))
}

// DefineExtension adds a block of members for the type of its Receiver.
func (w *Walker) DefineExtension(d facts.Definition, members func()) {
	d.Kind, d.Exported = facts.Module, true
	w.InContainer(w.Define(d), members)
}

// DefineHeaderConstructor adds the constructor that a list of parameters after a class's name makes, and returns those.
func (w *Walker) DefineHeaderConstructor(name, list parse.Node, parameters func() []facts.Param) []facts.Param {
	start := name.Or(list)
	index := w.Define(facts.Definition{
		Name: name.Text(), Kind: facts.Constructor, Line: start.Line(), Span: facts.Span{Start: start.Line(), End: list.EndLine()},
		Signature: facts.Extent{From: start.From(), To: list.To()}, Exported: true,
	})
	var params []facts.Param
	w.InFunction(index, func() { params = parameters() })
	w.Definition(index).Params = params
	return params
}

// DefineValue adds a field or variable, whose type is that of its value if it declares none.
func (w *Walker) DefineValue(d facts.Definition, value func() facts.ExprID) {
	index := w.Define(d)
	w.InDefinition(index, func() {
		if held := value(); d.Type == 0 {
			w.Definition(index).Type = held
		}
	})
}

// DefineEnumConstant adds one of the values of the enum around it.
func (w *Walker) DefineEnumConstant(n, name, body parse.Node, walk func()) {
	d := w.Outline(facts.Constant, n, name, body)
	d.Flags, d.Type = facts.Static, w.OwnType()
	w.DefineValue(d, func() facts.ExprID { walk(); return 0 })
}

// AnonymousClass walks the members of a class that is written where it is used.
func (w *Walker) AnonymousClass(n, body parse.Node, bases []facts.ExprID, members func()) facts.ExprID {
	d := n.Outline(facts.Class, n.None(), body)
	d.Name, d.Doc, d.Bases = "anonymous class", facts.Span{}, bases
	if len(bases) > 0 {
		d.Name = "anonymous " + cmp.Or(w.Expr(w.Expr(bases[0]).A).Name, "class")
	}
	return w.DefineType(d, func(*facts.Definition) {}, members)
}

// OwnType is a value of the class around this place.
func (w *Walker) OwnType() facts.ExprID {
	if w.Container < 0 {
		return 0
	}
	return w.Instance(w.Def(w.Container))
}

// Superclass is a value of the first base of the class around this place.
func (w *Walker) Superclass() facts.ExprID {
	if w.Container < 0 || len(w.Definition(w.Container).Bases) == 0 {
		return 0
	}
	return w.Definition(w.Container).Bases[0]
}

// NamedType records the use of a type's name, and returns a value of the type.
// The qualifier is a value of the type or namespace before the dot, if there is one.
func (w *Walker) NamedType(qualifier facts.ExprID, name string, line int, args []facts.ExprID) facts.ExprID {
	if l, _ := w.Scope.Lookup(name, true); l != nil && qualifier == 0 {
		if e := w.Expr(l.Value); e.Op == facts.OpMeta {
			return e.A
		}
		return w.Instance(w.Refer(name, line, l.Value), args...)
	}
	e := facts.Expr{Op: facts.OpTypeName, A: w.Expr(qualifier).A, Name: name, N: int32(w.Visible), List: args}
	return w.Instance(w.Refer(name, line, w.Add(e)), args...)
}

// DeclareTypeParams declares a list's type parameters, and then reads their bounds.
func (w *Walker) DeclareTypeParams(list parse.Node, nameKind string, bound func(param parse.Node) facts.ExprID) []facts.ExprID {
	params := list.Map(func(n parse.Node) facts.ExprID { return w.DeclareTypeParam(n.Find(nameKind).Text()) })
	for i, n := range list.List() {
		w.SetBound(params[i], bound(n))
	}
	return params
}

// Variable returns the value of a bare name.
func (w *Walker) Variable(name parse.Node) facts.ExprID {
	if w.IsLocal(name.Text()) {
		return w.Use(name.Text(), name.Line())
	}
	return w.Narrowest(w.Refer(name.Text(), name.Line(), w.Add(facts.Expr{Op: facts.OpName, Name: name.Text(), N: int32(w.Parent), A: w.Receivers})))
}

// Selects is [parse.Builder.Selects] for a member that an extension, visible here, may supply.
func (w *Walker) Selects(of facts.ExprID, name string, line int) facts.ExprID {
	return w.Narrowest(w.Refer(name, line, w.Member(of, name)))
}

// Member is of.name, with the place from which extensions are looked for.
func (w *Walker) Member(of facts.ExprID, name string) facts.ExprID {
	return w.Add(facts.Expr{Op: facts.OpMember, Name: name, N: int32(w.Parent), A: of})
}

// BareCallee is a function that is named without a receiver.
func (w *Walker) BareCallee(name parse.Node) facts.ExprID {
	e := facts.Expr{Op: facts.OpName, Name: name.Text(), N: int32(w.Parent), A: w.Receivers, List: []facts.ExprID{0}}
	return w.Refer(name.Text(), name.Line(), w.Slot(e))
}

// MemberCallee is a method that is named after a receiver.
func (w *Walker) MemberCallee(of facts.ExprID, name parse.Node) facts.ExprID {
	return w.Refer(name.Text(), name.Line(), w.Slot(facts.Expr{Op: facts.OpMember, Name: name.Text(), N: int32(w.Parent), A: of, List: []facts.ExprID{0}}))
}

// OpenCall is [parse.Builder.BeginCall] for a callee that its arguments choose among overloads.
func (w *Walker) OpenCall(mark int, callee facts.ExprID, typeArgs []facts.ExprID) parse.Call {
	c := w.BeginCall(mark, w.Apply(callee, typeArgs))
	if e := w.Expr(callee); (e.Op == facts.OpName || e.Op == facts.OpMember) && len(e.List) == 1 {
		e.List[0] = c.ID
	}
	return c
}

// SetsField records the name of an argument as a use of the field that it sets in a new value of a type.
func (w *Walker) SetsField(made facts.ExprID, name parse.Node) {
	if made != 0 {
		w.Refer(name.Text(), name.Line(), w.Add(facts.Expr{Op: facts.OpKey, A: made, Name: name.Text()}))
	}
}

// CallWith walks the arguments of a call of callee, which was walked since mark.
func (w *Walker) CallWith(mark int, callee facts.ExprID, typeArgs []facts.ExprID, arguments func(*parse.Call)) facts.ExprID {
	c := w.OpenCall(mark, callee, typeArgs)
	arguments(&c)
	// A named argument before a positional one is in its own position.
	positional := false
	for i, arg := range slices.Backward(c.Args) {
		if e := w.Expr(arg); e.Op != facts.OpEntry {
			positional = true
		} else if positional && e.Name != "" {
			c.Args[i] = e.A
		}
	}
	return c.End()
}

// Construct walks a call that makes the instance, whose type was walked since mark.
func (w *Walker) Construct(mark int, instance facts.ExprID, arguments func(*parse.Call)) facts.ExprID {
	e := *w.Expr(instance)
	if e.Op != facts.OpInstance {
		e = facts.Expr{}
	}
	return w.CallWith(mark, e.A, e.List, func(c *parse.Call) {
		c.Constructs()
		arguments(c)
	})
}

// Delegate walks this(...), super(...) or another call of a constructor that does not name it.
func (w *Walker) Delegate(instance facts.ExprID, line int, arguments func(*parse.Call)) {
	mark := w.Mark()
	if e := w.Expr(instance); e.Op == facts.OpInstance {
		w.Refer(w.NameOf(e.A), line, e.A)
	}
	w.Construct(mark, instance, arguments)
}

// Lambda walks a function without a name. Walk declares its parameters and notes what it returns.
func (w *Walker) Lambda(expected facts.ExprID, walk func() []facts.Param) facts.ExprID {
	return w.InLambda(func() ([]facts.Param, facts.ExprID) {
		w.Function.Declared = w.Derive(facts.OpCall, expected)
		params := walk()
		return params, w.AnyOf(w.Function.Returns)
	})
}

// DeclaredResult is the type that a return statement here is to give.
func (w *Walker) DeclaredResult() facts.ExprID {
	if w.Function == nil {
		return 0
	}
	return w.Function.Declared
}

// WithReceiver walks code whose bare names can mean the members of one more value.
func (w *Walker) WithReceiver(receiver facts.ExprID, walk func()) {
	outer := w.Receivers
	w.AddReceiver(receiver)
	walk()
	w.Receivers = outer
}

// AddReceiver lets bare names mean the members of one more value, from here on.
func (w *Walker) AddReceiver(receiver facts.ExprID) {
	if outer := w.Expr(w.Receivers).List; receiver != 0 {
		w.Receivers = w.Tuple(append([]facts.ExprID{receiver}, outer[:min(len(outer), parse.MaxAlternatives)]...))
	}
}

// ImportPath binds what the dotted names of a JVM import bring in.
func (w *Walker) ImportPath(n parse.Node, names []parse.Node, alias string, wildcard bool) {
	var module, name string
	var value facts.ExprID
	for i, part := range names {
		module, name = strings.TrimPrefix(module+"."+name, "."), part.Text()
		value = w.Member(w.Module(module), name)
		if i == len(names)-1 && !wildcard || name != "" && name[0] >= 'A' && name[0] <= 'Z' {
			w.ReferImported(name, part.Line(), value)
		}
	}
	if wildcard {
		module, name = strings.TrimPrefix(module+"."+name, "."), facts.Wildcard
		value = w.Module(module)
	}
	w.Imports(module, name, alias, facts.At(n.Line()))
	w.Bind(cmp.Or(alias, name), value)
}

// Number is the type of a numeric literal, from its suffix.
func (w *Walker) Number(literal string, whole bool) facts.ExprID {
	switch suffix := strings.ToLower(literal[max(0, len(literal)-1):]); {
	case whole && suffix == "l":
		return w.Builtin("long")
	case whole:
		return w.Builtin("int")
	case suffix == "f":
		return w.Builtin("float")
	case suffix == "m":
		return w.Builtin("decimal")
	}
	return w.Builtin("double")
}

// Operation is the value of a binary operator.
func (w *Walker) Operation(operator string, left, right facts.ExprID) facts.ExprID {
	switch operator {
	case "==", "!=", "<", ">", "<=", ">=", "&&", "||":
		return w.Builtin("boolean")
	case "<<", ">>", ">>>":
		return left
	case "+":
		if text := w.Builtin("String"); left == text || right == text {
			return text
		}
	}
	return w.Union(left, right)
}
