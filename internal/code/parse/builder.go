package parse

import (
	"math"
	"strings"

	"github.com/dossier/dossier/internal/code/facts"
)

// Builder collects the facts of one file while a language walks it in source
// order. It knows scopes and expressions, and nothing of any syntax.
type Builder struct {
	Facts    facts.File
	Source   string
	interned map[exprKey]facts.ExprID

	// Hoists is set by languages where a function can use a local name that is
	// Declared after it.
	Hoists bool
	// KeepsArguments is set by languages where the values of arguments are needed
	// later: to choose an overload, or to type a parameter that declares no type.
	KeepsArguments bool
	narrowed       map[facts.ExprID]*Local // members that a test has shown more about
	Scope          *Scope
	pending        []pendingName
	trail          []change
	Frame
}

// Frame is the place that the walk has reached.
type Frame struct {
	Parent    int          // the definition around it, or -1
	Container int          // the class or module around it, or -1
	Visible   int          // the container whose members bare names can mean, or -1
	Self      facts.ExprID // the receiver
	Function  *Function    // nil outside any function
}

// Function gathers what a function's body gives back.
type Function struct {
	Declared        facts.ExprID // the result that its signature promises
	Returns, Yields []facts.ExprID
}

func newBuilder(source string) *Builder {
	return &Builder{
		Facts:    facts.File{Exprs: make([]facts.Expr, 1, 16+len(source)/24)},
		Source:   source,
		interned: make(map[exprKey]facts.ExprID, len(source)/64),
		Scope:    &Scope{Kind: FileScope},
		Frame:    Frame{Parent: -1, Container: -1, Visible: -1},
	}
}

// Define adds a definition at the present place and returns its index. Inside
// a function or block, it also becomes a local name.
func (b *Builder) Define(d facts.Definition) int {
	d.Parent = b.Parent
	member := d.Kind == facts.Method || d.Kind == facts.Constructor || d.Kind == facts.Field
	if d.Owner == "" && d.Receiver == 0 && b.InType() {
		d.Owner = b.Definition(b.Parent).Name
	}
	signature := strings.TrimRight(b.Source[d.Signature.From:max(d.Signature.From, d.Signature.To)], " \t\n=:")
	d.Signature.To = d.Signature.From + len(signature)
	index := len(b.Facts.Definitions)
	b.Facts.Definitions = append(b.Facts.Definitions, d)
	if b.InLocalScope() && !member && d.Kind != facts.TestCase && d.Receiver == 0 {
		b.DeclareNamed(d.Name, b.Def(index))
	}
	return index
}

// Definition is valid until the next call of define.
func (b *Builder) Definition(index int) *facts.Definition { return &b.Facts.Definitions[index] }

// InType reports whether the walk is directly in the body of a type.
func (b *Builder) InType() bool {
	if b.Parent < 0 || b.Parent != b.Container || b.Scope.Kind != containerScope {
		return false
	}
	d := b.Definition(b.Parent)
	return d.Kind != facts.Module || d.Receiver != 0
}

// InContainer walks the body of a class, interface, enum or module. The names
// that it defines are found at query time, since some may be inherited.
func (b *Builder) InContainer(index int, walk func()) {
	outer := b.Frame
	b.Frame = Frame{Parent: index, Container: index, Visible: index, Self: outer.Self}
	switch d := b.Definition(index); {
	case d.Receiver != 0:
		b.Self = b.Derive(facts.OpSelf, d.Receiver)
	case d.Kind != facts.Module:
		b.Self = b.Derive(facts.OpSelf, b.Instance(b.Def(index)))
	}
	b.inScope(containerScope, walk)
	b.Frame = outer
}

// InFunction walks the signature and body of a function: definition index, or
// -1 if it has none. It returns what the body gave back.
func (b *Builder) InFunction(index int, walk func()) *Function {
	outer, body := b.Frame, &Function{}
	b.Function = body
	if index >= 0 {
		b.Parent = index
	}
	b.Branch(func() { b.inScope(functionScope, walk) })
	b.Frame = outer
	return body
}

// InDefinition makes index the parent of what walk defines.
func (b *Builder) InDefinition(index int, walk func()) {
	outer := b.Parent
	b.Parent = index
	walk()
	b.Parent = outer
}

// Returns notes a value that the present function may give back.
func (b *Builder) Returns(value facts.ExprID) {
	if b.Function != nil {
		b.Function.Returns = append(b.Function.Returns, value)
	}
}

func (b *Builder) Yields(value facts.ExprID) {
	if b.Function != nil {
		b.Function.Yields = append(b.Function.Yields, value)
	}
}

// Refer records a use of name, which stands for target, and returns target.
func (b *Builder) Refer(name string, line int, target facts.ExprID) facts.ExprID {
	if name != "" {
		b.Facts.References = append(b.Facts.References, facts.Reference{Name: name, Line: line, Target: target})
	}
	return target
}

// Selects records the use of a member.
func (b *Builder) Selects(of facts.ExprID, name string, line int) facts.ExprID {
	return b.Narrowest(b.Refer(name, line, b.Member(of, name)))
}

// Narrowest is a member's value, with what tests have shown of it.
func (b *Builder) Narrowest(member facts.ExprID) facts.ExprID {
	if l := b.narrowed[member]; l != nil {
		return l.Value
	}
	return member
}

// Imports records an import for those who list them. It binds no name.
func (b *Builder) Imports(module, name, alias string, span facts.Span) {
	if alias == name {
		alias = ""
	}
	b.Facts.Imports = append(b.Facts.Imports, facts.Import{Module: module, Name: name, Alias: alias, Span: span})
}

// ReferImported records the name in an import statement as a reference.
func (b *Builder) ReferImported(name string, line int, target facts.ExprID) facts.ExprID {
	b.Facts.References = append(b.Facts.References, facts.Reference{Name: name, Line: line, Use: facts.Imported, Target: target})
	return target
}

// Bind makes name, which may be Wildcard, stand for an imported value.
func (b *Builder) Bind(name string, value facts.ExprID) {
	if b.InLocalScope() && name != facts.Wildcard {
		b.DeclareNamed(name, value)
		return
	}
	b.Facts.Bindings = append(b.Facts.Bindings, facts.Binding{Name: name, Value: value, Within: b.Container})
}

func (b *Builder) Export(name string, value facts.ExprID) {
	b.Facts.Exports = append(b.Facts.Exports, facts.Binding{Name: name, Value: value, Within: b.Container})
}

// Call is a call whose arguments are being walked.
type Call struct {
	B         *Builder
	ID        facts.ExprID
	Reference int // of the callee's name, or -1
	Args      []facts.ExprID
}

// Mark is taken before walking a callee, for beginCall to find its reference.
func (b *Builder) Mark() int { return len(b.Facts.References) }

// BeginCall starts a call of callee, which was walked since mark.
func (b *Builder) BeginCall(mark int, callee facts.ExprID) Call {
	c := Call{B: b, ID: b.Slot(facts.Expr{Op: facts.OpCall, A: callee}), Reference: -1}
	if e := b.Expr(callee); e.Op == facts.OpApply {
		callee = e.A
	}
	for i := len(b.Facts.References) - 1; i >= mark && callee != 0; i-- {
		if r := &b.Facts.References[i]; r.Target == callee {
			r.Use, c.Reference = facts.Call, i
			break
		}
	}
	return c
}

// Constructs marks the call as one with "new".
func (c *Call) Constructs() { c.B.Expr(c.ID).N = facts.Construct }

// Expected is the type of the next argument, which types a callback's parameters.
func (c *Call) Expected() facts.ExprID {
	return c.B.Slot(facts.Expr{Op: facts.OpArgument, A: c.ID, N: int32(len(c.Args))})
}

func (c *Call) Positional(value facts.ExprID)           { c.Args = append(c.Args, value) }
func (c *Call) Keyword(name string, value facts.ExprID) { c.Positional(c.B.Entry(name, value)) }
func (c *Call) Spread(value facts.ExprID)               { c.Keyword("", value) }

// End returns the call's result.
func (c *Call) End() facts.ExprID {
	b := c.B
	b.Expr(c.ID).List = c.Args
	if c.Reference < 0 {
		return c.ID
	}
	r := &b.Facts.References[c.Reference]
	var keywords []facts.ExprID
	for _, arg := range c.Args {
		switch e := b.Expr(arg); {
		case e.Op != facts.OpEntry && r.Args < math.MaxUint16:
			r.Args++
		case e.Op != facts.OpEntry || e.Name == "":
			r.Spread = true
		default:
			keywords = append(keywords, b.Entry(e.Name, 0))
		}
	}
	if b.KeepsArguments && len(c.Args) > 0 {
		r.Extra = c.ID
	} else if keywords != nil {
		r.Extra = b.Add(facts.Expr{Op: facts.OpRecord, List: keywords})
	}
	return c.ID
}
