package lang

// Values of an OpMember's N, in languages where a field and a method can share a name.
const (
	ReadsField  = 1
	CallsMethod = 2
)

// selectsAs records the use of a member that the syntax shows to be a field, or a method.
func (b *builder) selectsAs(how int32, of ExprID, name string, line int) ExprID {
	return b.refer(name, line, b.add(Expr{Op: OpMember, A: of, N: how, Name: name}))
}

// mayUse records a name that need not be bound, or may be bound by what is not seen, as in a macro.
func (b *builder) mayUse(name string, line int) ExprID {
	return b.refer(name, line, b.union(b.free(name), 0))
}

// callsAnyhow makes the reference since mark a call whose arguments cannot be counted.
func (b *builder) callsAnyhow(mark int, callee ExprID) {
	c := b.beginCall(mark, callee)
	c.spread(0)
	c.end()
}
