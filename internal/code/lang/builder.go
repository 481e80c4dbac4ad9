package lang

import (
	"math"
	"strings"
)

// builder collects the facts of one file while a language walks it in source
// order. It knows scopes and expressions, and nothing of any syntax.
type builder struct {
	facts    Facts
	source   string
	interned map[exprKey]ExprID

	// hoists is set by languages where a function can use a local name that is
	// declared after it.
	hoists bool
	// keepsArguments is set by languages where the values of arguments are needed
	// later: to choose an overload, or to type a parameter that declares no type.
	keepsArguments bool
	narrowed       map[ExprID]*local // members that a test has shown more about
	scope          *scope
	pending        []pendingName
	trail          []change
	frame
}

// frame is the place that the walk has reached.
type frame struct {
	parent    int       // the definition around it, or -1
	container int       // the class or module around it, or -1
	visible   int       // the container whose members bare names can mean, or -1
	self      ExprID    // the receiver
	function  *function // nil outside any function
}

// function gathers what a function's body gives back.
type function struct {
	declared        ExprID // the result that its signature promises
	returns, yields []ExprID
}

func newBuilder(source string) *builder {
	return &builder{
		facts:    Facts{Exprs: make([]Expr, 1, 16+len(source)/24)},
		source:   source,
		interned: make(map[exprKey]ExprID, len(source)/64),
		scope:    &scope{kind: fileScope},
		frame:    frame{parent: -1, container: -1, visible: -1},
	}
}

// define adds a definition at the present place and returns its index. Inside
// a function or block, it also becomes a local name.
func (b *builder) define(d Definition) int {
	d.Parent = b.parent
	member := d.Kind == Method || d.Kind == Constructor || d.Kind == Field
	if d.Owner == "" && d.Receiver == 0 && b.inType() {
		d.Owner = b.definition(b.parent).Name
	}
	signature := strings.TrimRight(b.source[d.Signature.From:max(d.Signature.From, d.Signature.To)], " \t\n=:")
	d.Signature.To = d.Signature.From + len(signature)
	index := len(b.facts.Definitions)
	b.facts.Definitions = append(b.facts.Definitions, d)
	if b.inLocalScope() && !member && d.Kind != TestCase && d.Receiver == 0 {
		b.declareNamed(d.Name, b.def(index))
	}
	return index
}

// definition is valid until the next call of define.
func (b *builder) definition(index int) *Definition { return &b.facts.Definitions[index] }

// inType reports whether the walk is directly in the body of a type.
func (b *builder) inType() bool {
	if b.parent < 0 || b.parent != b.container || b.scope.kind != containerScope {
		return false
	}
	d := b.definition(b.parent)
	return d.Kind != Module || d.Receiver != 0
}

// inContainer walks the body of a class, interface, enum or module. The names
// that it defines are found at query time, since some may be inherited.
func (b *builder) inContainer(index int, walk func()) {
	outer := b.frame
	b.frame = frame{parent: index, container: index, visible: index, self: outer.self}
	switch d := b.definition(index); {
	case d.Receiver != 0:
		b.self = b.derive(OpSelf, d.Receiver)
	case d.Kind != Module:
		b.self = b.derive(OpSelf, b.instance(b.def(index)))
	}
	b.inScope(containerScope, walk)
	b.frame = outer
}

// inFunction walks the signature and body of a function: definition index, or
// -1 if it has none. It returns what the body gave back.
func (b *builder) inFunction(index int, walk func()) *function {
	outer, body := b.frame, &function{}
	b.function = body
	if index >= 0 {
		b.parent = index
	}
	b.branch(func() { b.inScope(functionScope, walk) })
	b.frame = outer
	return body
}

// inDefinition makes index the parent of what walk defines.
func (b *builder) inDefinition(index int, walk func()) {
	outer := b.parent
	b.parent = index
	walk()
	b.parent = outer
}

// returns notes a value that the present function may give back.
func (b *builder) returns(value ExprID) {
	if b.function != nil {
		b.function.returns = append(b.function.returns, value)
	}
}

func (b *builder) yields(value ExprID) {
	if b.function != nil {
		b.function.yields = append(b.function.yields, value)
	}
}

// refer records a use of name, which stands for target, and returns target.
func (b *builder) refer(name string, line int, target ExprID) ExprID {
	if name != "" {
		b.facts.References = append(b.facts.References, Reference{Name: name, Line: line, Target: target})
	}
	return target
}

// selects records the use of a member.
func (b *builder) selects(of ExprID, name string, line int) ExprID {
	return b.narrowest(b.refer(name, line, b.member(of, name)))
}

// narrowest is a member's value, with what tests have shown of it.
func (b *builder) narrowest(member ExprID) ExprID {
	if l := b.narrowed[member]; l != nil {
		return l.value
	}
	return member
}

// imports records an import for those who list them. It binds no name.
func (b *builder) imports(module, name, alias string, span Span) {
	if alias == name {
		alias = ""
	}
	b.facts.Imports = append(b.facts.Imports, Import{Module: module, Name: name, Alias: alias, Span: span})
}

// referImported records the name in an import statement as a reference.
func (b *builder) referImported(name string, line int, target ExprID) ExprID {
	b.facts.References = append(b.facts.References, Reference{Name: name, Line: line, Use: Imported, Target: target})
	return target
}

// bind makes name, which may be Wildcard, stand for an imported value.
func (b *builder) bind(name string, value ExprID) {
	if b.inLocalScope() && name != Wildcard {
		b.declareNamed(name, value)
		return
	}
	b.facts.Bindings = append(b.facts.Bindings, Binding{Name: name, Value: value, Within: b.container})
}

func (b *builder) export(name string, value ExprID) {
	b.facts.Exports = append(b.facts.Exports, Binding{Name: name, Value: value, Within: b.container})
}

// call is a call whose arguments are being walked.
type call struct {
	b         *builder
	id        ExprID
	reference int // of the callee's name, or -1
	args      []ExprID
}

// mark is taken before walking a callee, for beginCall to find its reference.
func (b *builder) mark() int { return len(b.facts.References) }

// beginCall starts a call of callee, which was walked since mark.
func (b *builder) beginCall(mark int, callee ExprID) call {
	c := call{b: b, id: b.slot(Expr{Op: OpCall, A: callee}), reference: -1}
	if e := b.expr(callee); e.Op == OpApply {
		callee = e.A
	}
	for i := len(b.facts.References) - 1; i >= mark && callee != 0; i-- {
		if r := &b.facts.References[i]; r.Target == callee {
			r.Use, c.reference = Call, i
			break
		}
	}
	return c
}

// constructs marks the call as one with "new".
func (c *call) constructs() { c.b.expr(c.id).N = Construct }

// expected is the type of the next argument, which types a callback's parameters.
func (c *call) expected() ExprID {
	return c.b.slot(Expr{Op: OpArgument, A: c.id, N: int32(len(c.args))})
}

func (c *call) positional(value ExprID)           { c.args = append(c.args, value) }
func (c *call) keyword(name string, value ExprID) { c.positional(c.b.entry(name, value)) }
func (c *call) spread(value ExprID)               { c.keyword("", value) }

// end returns the call's result.
func (c *call) end() ExprID {
	b := c.b
	b.expr(c.id).List = c.args
	if c.reference < 0 {
		return c.id
	}
	r := &b.facts.References[c.reference]
	var keywords []ExprID
	for _, arg := range c.args {
		switch e := b.expr(arg); {
		case e.Op != OpEntry && r.Args < math.MaxUint16:
			r.Args++
		case e.Op != OpEntry || e.Name == "":
			r.Spread = true
		default:
			keywords = append(keywords, b.entry(e.Name, 0))
		}
	}
	if b.keepsArguments && len(c.args) > 0 {
		r.Extra = c.id
	} else if keywords != nil {
		r.Extra = b.add(Expr{Op: OpRecord, List: keywords})
	}
	return c.id
}
