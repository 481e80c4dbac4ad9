package parse

import "github.com/dossier/dossier/internal/code/facts"

// SelectsAs records the use of a member that the syntax shows to be a field, or a method.
func (b *Builder) SelectsAs(how int32, of facts.ExprID, name string, line int) facts.ExprID {
	return b.Refer(name, line, b.Add(facts.Expr{Op: facts.OpMember, A: of, N: how, Name: name}))
}

// MayUse records a name that need not be bound, or may be bound by what is not seen, as in a macro.
func (b *Builder) MayUse(name string, line int) facts.ExprID {
	return b.Refer(name, line, b.Union(b.Free(name), 0))
}

// CallsAnyhow makes the reference since mark a call whose arguments cannot be counted.
func (b *Builder) CallsAnyhow(mark int, callee facts.ExprID) {
	c := b.BeginCall(mark, callee)
	c.Spread(0)
	c.End()
}
