package lang

import (
	"slices"
	"strings"
)

// nominalWalker is what Java, Kotlin and C# share: types, values and methods
// have names apart from one another, and a call's arguments choose its callee.
type nominalWalker struct {
	*builder
	// receivers is an OpTuple of the values whose members bare names can mean
	// here, beside those of the classes around, innermost first.
	receivers ExprID
}

func newNominalWalker(b *builder) nominalWalker {
	b.keepsArguments = true
	return nominalWalker{builder: b}
}

// outline is node.outline with a signature that leaves out the annotations.
func (w *nominalWalker) outline(kind Kind, n, name, body node) Definition {
	d := n.outline(kind, name, body)
	first := n.firstToken()
	if first.kind() == "modifiers" {
		first = first.firstToken()
	}
	for strings.HasSuffix(first.kind(), "annotation") || first.kind() == "attribute_list" || first.isComment() {
		first = first.next().or(first.parent().next())
	}
	d.Signature.From = min(first.or(n).from(), d.Signature.To)
	d.Signature.To = d.Signature.From + len(strings.TrimRight(w.source[d.Signature.From:d.Signature.To], ";"))
	d.Exported = !hasModifier(n, "private")
	if hasModifier(n, "static") && kind != Class {
		d.Flags |= Static
	}
	if hasModifier(n, "override") || hasModifier(n, "@Override") {
		d.Flags |= Overriding
	}
	return d
}

// hasModifier looks among a declaration's own children, and in its list of modifiers.
func hasModifier(n node, word string) bool {
	for c := n.firstToken(); c.exists(); c = c.next() {
		if c.kind() == "modifiers" && hasModifier(c, word) || (c.kind() == word || strings.HasSuffix(c.kind(), "modifier") || c.kind() == "marker_annotation") && c.text() == word {
			return true
		}
	}
	return false
}

// defineType adds a type. Header fills in its type parameters and bases, which cannot see its members.
func (w *nominalWalker) defineType(d Definition, header func(*Definition), members func()) ExprID {
	index, outside := w.define(d), w.visible
	w.inContainer(index, func() {
		d, w.visible = *w.definition(index), outside
		header(&d)
		*w.definition(index), w.visible = d, index
		if w.receivers == 0 {
			members()
		} else {
			w.withReceiver(w.self, members)
		}
	})
	return w.instance(w.def(index))
}

// defineCallable adds a function whose parameters and result walk fills in.
func (w *nominalWalker) defineCallable(d Definition, walk func(*Definition)) {
	index := w.define(d)
	d = *w.definition(index)
	w.inFunction(index, func() { walk(&d) })
	*w.definition(index) = d
}

// headerConstructor describes the constructor that a list of parameters after a class's name makes.
func headerConstructor(name, list node) Definition {
	return Definition{
		Name: name.text(), Kind: Constructor, Line: name.or(list).line(), Span: Span{name.or(list).line(), list.endLine()},
		Signature: Extent{name.or(list).from(), list.to()}, Exported: true,
	}
}

// defineValue adds a field or variable, whose type is that of its value if it declares none.
func (w *nominalWalker) defineValue(d Definition, value func() ExprID) {
	index := w.define(d)
	w.inDefinition(index, func() {
		if held := value(); d.Type == 0 {
			w.definition(index).Type = held
		}
	})
}

// defineEnumConstant adds one of the values of the enum around it.
func (w *nominalWalker) defineEnumConstant(n, name, body node, walk func()) {
	d := w.outline(Constant, n, name, body)
	d.Flags, d.Type = Static, w.ownType()
	w.defineValue(d, func() ExprID { walk(); return 0 })
}

// anonymousClass walks the members of a class that is written where it is used.
func (w *nominalWalker) anonymousClass(n, body node, bases []ExprID, members func()) ExprID {
	d := n.outline(Class, n.none(), body)
	d.Name, d.Doc, d.Bases = "anonymous class", Span{}, bases
	if len(bases) > 0 {
		if name := w.expr(w.expr(bases[0]).A).Name; name != "" {
			d.Name = "anonymous " + name
		}
	}
	return w.defineType(d, func(*Definition) {}, members)
}

// ownType is a value of the class around this place.
func (w *nominalWalker) ownType() ExprID {
	if w.container < 0 {
		return 0
	}
	return w.instance(w.def(w.container))
}

// superclass is a value of the first base of the class around this place.
func (w *nominalWalker) superclass() ExprID {
	if w.container < 0 || len(w.definition(w.container).Bases) == 0 {
		return 0
	}
	return w.definition(w.container).Bases[0]
}

// concrete marks a base as a class: if it lies outside the project, it may have any member.
func (w *nominalWalker) concrete(base ExprID) ExprID {
	e := *w.expr(base)
	if e.Op != OpInstance {
		return base
	}
	e.N = Concrete
	return w.add(e)
}

// namedType records the use of a type's name, and returns a value of the type.
// The qualifier is a value of the type or namespace before the dot, if there is one.
func (w *nominalWalker) namedType(qualifier ExprID, name string, line int, args []ExprID) ExprID {
	if l, _ := w.scope.lookup(name, true); l != nil && qualifier == 0 {
		if e := w.expr(l.value); e.Op == OpMeta {
			return e.A
		}
		return w.instance(w.refer(name, line, l.value), args...)
	}
	e := Expr{Op: OpTypeName, A: w.expr(qualifier).A, Name: name, N: int32(w.visible), List: args}
	return w.instance(w.refer(name, line, w.add(e)), args...)
}

// declareTypeParams declares a list's type parameters, and then reads their bounds.
func (w *nominalWalker) declareTypeParams(list node, nameKind string, bound func(param node) ExprID) []ExprID {
	var params []ExprID
	for n := range list.children() {
		params = append(params, w.declareTypeParam(n.find(nameKind).text()))
	}
	for i, n := range slices.Collect(list.children()) {
		w.bound(params[i], bound(n))
	}
	return params
}

// variable returns the value of a bare name.
func (w *nominalWalker) variable(name node) ExprID {
	if w.isLocal(name.text()) {
		return w.use(name.text(), name.line())
	}
	return w.narrowest(w.refer(name.text(), name.line(), w.add(Expr{Op: OpName, Name: name.text(), N: int32(w.parent), A: w.receivers})))
}

// selects is builder.selects for a member that an extension, visible here, may supply.
func (w *nominalWalker) selects(of ExprID, name string, line int) ExprID {
	return w.narrowest(w.refer(name, line, w.member(of, name)))
}

func (w *nominalWalker) member(of ExprID, name string) ExprID {
	return w.add(Expr{Op: OpMember, Name: name, N: int32(w.parent), A: of})
}

// bareCallee is a function that is named without a receiver.
func (w *nominalWalker) bareCallee(name node) ExprID {
	e := Expr{Op: OpName, Name: name.text(), N: int32(w.parent), A: w.receivers, List: []ExprID{0}}
	return w.refer(name.text(), name.line(), w.slot(e))
}

func (w *nominalWalker) memberCallee(of ExprID, name node) ExprID {
	return w.refer(name.text(), name.line(), w.slot(Expr{Op: OpMember, Name: name.text(), N: int32(w.parent), A: of, List: []ExprID{0}}))
}

// constructorCallee records a call that makes an instance of a type without naming it.
func (w *nominalWalker) constructorCallee(instance ExprID, line int) ExprID {
	e := w.expr(instance)
	if e.Op != OpInstance {
		return 0
	}
	name := w.expr(e.A).Name
	if class := w.expr(e.A); class.Op == OpDef {
		name = w.definition(int(class.N)).Name
	}
	return w.refer(name, line, e.A)
}

// callWith walks the arguments of a call of callee, which was walked since mark.
func (w *nominalWalker) callWith(mark int, callee ExprID, typeArgs []ExprID, arguments func(*call)) ExprID {
	c := w.beginCall(mark, w.apply(callee, typeArgs))
	if e := w.expr(callee); (e.Op == OpName || e.Op == OpMember) && len(e.List) == 1 {
		e.List[0] = c.id
	}
	arguments(&c)
	// A named argument before a positional one is in its own position.
	positional := false
	for i, arg := range slices.Backward(c.args) {
		if e := w.expr(arg); e.Op != OpEntry {
			positional = true
		} else if positional && e.Name != "" {
			c.args[i] = e.A
		}
	}
	return c.end()
}

// construct walks a call that makes the instance, whose type was walked since mark.
func (w *nominalWalker) construct(mark int, instance ExprID, arguments func(*call)) ExprID {
	e := *w.expr(instance)
	if e.Op != OpInstance {
		e = Expr{}
	}
	return w.callWith(mark, e.A, e.List, func(c *call) {
		c.constructs()
		arguments(c)
	})
}

// delegate walks this(...), super(...) or another call of a constructor that does not name it.
func (w *nominalWalker) delegate(instance ExprID, line int, arguments func(*call)) {
	mark := w.mark()
	w.constructorCallee(instance, line)
	w.construct(mark, instance, arguments)
}

// lambda walks a function without a name. Walk declares its parameters and notes what it returns.
func (w *nominalWalker) lambda(expected ExprID, walk func() []Param) ExprID {
	var params []Param
	body := w.inFunction(-1, func() {
		w.function.declared = w.derive(OpCall, expected)
		params = walk()
	})
	return w.funcType(params, w.anyOf(body.returns))
}

// promised is the type that a return statement here is to give.
func (w *nominalWalker) promised() ExprID {
	if w.function == nil {
		return 0
	}
	return w.function.declared
}

// withReceiver walks code whose bare names can mean the members of one more value.
func (w *nominalWalker) withReceiver(receiver ExprID, walk func()) {
	outer := w.receivers
	w.addReceiver(receiver)
	walk()
	w.receivers = outer
}

func (w *nominalWalker) addReceiver(receiver ExprID) {
	if outer := w.expr(w.receivers).List; receiver != 0 {
		w.receivers = w.tuple(append([]ExprID{receiver}, outer[:min(len(outer), maxAlternatives)]...))
	}
}

// importPath binds what the dotted names of a JVM import bring in.
func (w *nominalWalker) importPath(n node, names []node, alias string, wildcard bool) {
	var module, name string
	var value ExprID
	for i, part := range names {
		if module, name = strings.TrimPrefix(module+"."+name, "."), part.text(); i == 0 {
			module = ""
		}
		value = w.member(w.module(module), name)
		if i == len(names)-1 && !wildcard || name != "" && name[0] >= 'A' && name[0] <= 'Z' {
			w.referImported(name, part.line(), value)
		}
	}
	if wildcard {
		module, name = strings.TrimPrefix(module+"."+name, "."), Wildcard
		value = w.module(module)
	}
	if w.imports(module, name, alias, Span{n.line(), n.line()}); alias != "" {
		name = alias
	}
	w.bind(name, value)
}

// number is the type of a numeric literal, from its suffix.
func (w *nominalWalker) number(literal string, whole bool) ExprID {
	switch suffix := strings.ToLower(literal[max(0, len(literal)-1):]); {
	case whole && suffix == "l":
		return w.builtin("long")
	case whole:
		return w.builtin("int")
	case suffix == "f":
		return w.builtin("float")
	case suffix == "m":
		return w.builtin("decimal")
	}
	return w.builtin("double")
}

// operation is the value of a binary operator.
func (w *nominalWalker) operation(operator string, left, right ExprID) ExprID {
	switch text := w.builtin("String"); operator {
	case "==", "!=", "<", ">", "<=", ">=", "&&", "||":
		return w.builtin("boolean")
	case "<<", ">>", ">>>":
		return left
	default:
		if operator == "+" && (left == text || right == text) {
			return text
		}
	}
	return w.union(left, right)
}
