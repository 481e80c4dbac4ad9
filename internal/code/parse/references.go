package parse

import (
	"math"

	"github.com/dossier/dossier/internal/code/facts"
)

// Refer records a use of name, which stands for target, and returns target.
func (b *Builder) Refer(name string, line int, target facts.ExprID) facts.ExprID {
	if name != "" {
		b.Facts.References = append(b.Facts.References, facts.Reference{Name: name, Line: line, Target: target})
	}
	return target
}

// pendingName is a use of a name that a later declaration may yet bind.
type pendingName struct {
	id       facts.ExprID
	scope    *Scope
	typeOnly bool
}

// Use returns the value of an identifier, and records it unless it is a local variable.
func (b *Builder) Use(name string, line int) facts.ExprID { return b.UseName(name, line, false) }

// UseType is Use for languages and places where a variable cannot hide a type.
func (b *Builder) UseType(name string, line int) facts.ExprID { return b.UseName(name, line, true) }

// UseName is UseType if typeOnly is set, and otherwise Use.
func (b *Builder) UseName(name string, line int, typeOnly bool) facts.ExprID {
	l, captured := b.Scope.Lookup(name, typeOnly)
	switch {
	case b.Hoists && b.Scope.Kind != FileScope && (l == nil || captured):
		id := b.Slot(facts.Expr{Op: facts.OpName, Name: name, N: int32(b.Visible)})
		b.pending = append(b.pending, pendingName{id, b.Scope, typeOnly})
		return b.Refer(name, line, id)
	case l == nil:
		return b.Refer(name, line, b.Free(name))
	case l.Named:
		return b.Refer(name, line, l.Value)
	}
	return l.Value
}

// MayUse records a name that need not be bound, or may be bound by what is not seen, as in a macro.
func (b *Builder) MayUse(name string, line int) facts.ExprID {
	return b.Refer(name, line, b.Union(b.Free(name), 0))
}

// Free is the value of a name that is not local, without a reference to it.
func (b *Builder) Free(name string) facts.ExprID {
	return b.Add(facts.Expr{Op: facts.OpName, Name: name, N: int32(b.Visible)})
}

// Selects records the use of a member.
func (b *Builder) Selects(of facts.ExprID, name string, line int) facts.ExprID {
	return b.Narrowest(b.Refer(name, line, b.Member(of, name)))
}

// SelectsAs records the use of a member that the syntax shows to be a field, or a method.
func (b *Builder) SelectsAs(how int32, of facts.ExprID, name string, line int) facts.ExprID {
	return b.Refer(name, line, b.Add(facts.Expr{Op: facts.OpMember, A: of, N: how, Name: name}))
}

// Peek walks a name or a chain of members for the second time, without recording its references again.
func (b *Builder) Peek(walk func() facts.ExprID) facts.ExprID {
	mark := b.Mark()
	value := walk()
	b.Facts.References = b.Facts.References[:mark]
	return value
}

// NarrowMember is Narrow for a field. Walk is to give the field's value.
func (b *Builder) NarrowMember(walk func() facts.ExprID, value facts.ExprID) {
	member := b.Peek(walk)
	if e := b.Expr(member); e.Op != facts.OpName && (e.Op != facts.OpMember || e.A == 0) || value == 0 {
		return
	}
	if b.narrowed == nil {
		b.narrowed = map[facts.ExprID]*Local{}
	}
	l := &Local{Value: value, Typed: true}
	b.narrowed[member] = l
	b.undo = append(b.undo, change{local: l, before: member, narrowing: true})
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

// Export lets other files take value under name.
func (b *Builder) Export(name string, value facts.ExprID) {
	b.Facts.Exports = append(b.Facts.Exports, facts.Binding{Name: name, Value: value, Within: b.Container})
}

// Call is a call whose arguments are being walked.
type Call struct {
	b         *Builder
	ID        facts.ExprID
	Reference int // of the callee's name, or -1
	Args      []facts.ExprID
}

// Mark is taken before walking a callee, for BeginCall to find its reference.
func (b *Builder) Mark() int { return len(b.Facts.References) }

// BeginCall starts a call of callee, which was walked since mark.
func (b *Builder) BeginCall(mark int, callee facts.ExprID) Call {
	c := Call{b: b, ID: b.Slot(facts.Expr{Op: facts.OpCall, A: callee}), Reference: -1}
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

// Subscript takes what stands in the brackets of x[...] as the arguments of no call.
func (b *Builder) Subscript() *Call { return &Call{b: b, Reference: -1} }

// Constructs marks the call as one with "new".
func (c *Call) Constructs() { c.b.Expr(c.ID).N = facts.Construct }

// Expected is the type of the next argument, which types a callback's parameters.
func (c *Call) Expected() facts.ExprID {
	return c.b.Slot(facts.Expr{Op: facts.OpArgument, A: c.ID, N: int32(len(c.Args))})
}

// Positional adds the next argument.
func (c *Call) Positional(value facts.ExprID) { c.Args = append(c.Args, value) }

// Keyword adds a named argument.
func (c *Call) Keyword(name string, value facts.ExprID) { c.Positional(c.b.Entry(name, value)) }

// Spread adds an argument that may stand for any number.
func (c *Call) Spread(value facts.ExprID) { c.Keyword("", value) }

// End returns the call's result.
func (c *Call) End() facts.ExprID {
	b := c.b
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

// CallsWithUnknownArguments makes the reference since mark a call whose arguments cannot be counted.
func (b *Builder) CallsWithUnknownArguments(mark int, callee facts.ExprID) {
	c := b.BeginCall(mark, callee)
	c.Spread(0)
	c.End()
}
