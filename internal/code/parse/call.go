package parse

import (
	"math"

	"github.com/dossier/dossier/internal/code/facts"
)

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
