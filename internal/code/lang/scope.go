package lang

import "slices"

type scopeKind uint8

const (
	fileScope scopeKind = iota
	containerScope
	functionScope
	blockScope
)

type scope struct {
	outer  *scope
	kind   scopeKind
	locals []*local
	byName map[string]*local // replaces locals once they are many
}

// local is a name that a function or block declares.
type local struct {
	name  string
	value ExprID // what it holds at the place that the walk has reached
	typed bool   // its type is declared, so assignments say nothing new
	named bool   // it is a definition or an import, so its uses are references
	// isType is set for type parameters and named locals, which are all that
	// can hide the name of a type.
	isType bool
}

// pendingName is a use of a name that a later declaration may yet bind.
type pendingName struct {
	id       ExprID
	scope    *scope
	typeOnly bool
}

// change remembers what a local held before a branch altered it.
type change struct {
	local     *local
	before    ExprID
	narrowing bool
}

const maxListedLocals = 16

func (s *scope) find(name string) *local {
	if s.byName != nil {
		return s.byName[name]
	}
	for _, l := range slices.Backward(s.locals) {
		if l.name == name {
			return l
		}
	}
	return nil
}

func (s *scope) add(l *local) {
	if s.byName == nil && len(s.locals) < maxListedLocals {
		s.locals = append(s.locals, l)
		return
	}
	if s.byName == nil {
		s.byName = map[string]*local{}
		for _, earlier := range s.locals {
			s.byName[earlier.name] = earlier
		}
	}
	s.byName[l.name] = l
}

// lookup finds the local that name means here, and whether the search left a function.
func (s *scope) lookup(name string, typeOnly bool) (found *local, captured bool) {
	for ; s != nil; s = s.outer {
		if l := s.find(name); l != nil && (l.isType || !typeOnly) {
			return l, captured
		}
		captured = captured || s.kind == functionScope
	}
	return nil, captured
}

func (b *builder) inScope(kind scopeKind, walk func()) {
	b.scope = &scope{outer: b.scope, kind: kind}
	walk()
	b.scope = b.scope.outer
}

func (b *builder) inBlock(walk func()) { b.inScope(blockScope, walk) }

func (b *builder) inLocalScope() bool { return b.scope.kind >= functionScope }

// declare adds a local variable whose type is fixed.
func (b *builder) declare(name string, value ExprID) {
	b.scope.add(&local{name: name, value: value, typed: true})
}

// declareUntyped adds a local variable that holds whatever is assigned to it.
func (b *builder) declareUntyped(name string, value ExprID) {
	b.scope.add(&local{name: name, value: value})
}

// declareNamed adds a local definition or import, beside any other of that name.
func (b *builder) declareNamed(name string, value ExprID) {
	if l := b.scope.find(name); l != nil && l.named {
		value = b.union(l.value, value)
	}
	b.scope.add(&local{name: name, value: value, typed: true, named: true, isType: true})
}

// declareTypeParam adds a type parameter and returns it. Its bound is set
// afterwards with bound, since that may mention the parameter.
func (b *builder) declareTypeParam(name string) ExprID {
	id := b.slot(Expr{Op: OpTypeParam, Name: name})
	b.scope.add(&local{name: name, value: b.derive(OpMeta, id), typed: true, isType: true})
	return id
}

func (b *builder) bound(typeParam, by ExprID) { b.expr(typeParam).A = by }

// assign gives a local variable a new value, and reports whether there is one of that name.
func (b *builder) assign(name string, value ExprID) bool {
	l, _ := b.scope.lookup(name, false)
	if l != nil && !l.typed {
		b.trail = append(b.trail, change{local: l, before: l.value})
		l.value = value
	}
	return l != nil
}

// narrow gives a local variable a type that a test has shown, until the present branch ends.
func (b *builder) narrow(name string, value ExprID) {
	if l, _ := b.scope.lookup(name, false); l != nil && !l.named && value != 0 {
		b.trail = append(b.trail, change{local: l, before: l.value, narrowing: true})
		l.value = value
	}
}

// narrowMember is narrow for a field. Walk is to give the field's value.
func (b *builder) narrowMember(walk func() ExprID, value ExprID) {
	member := b.peek(walk)
	if e := b.expr(member); e.Op != OpName && (e.Op != OpMember || e.A == 0) || value == 0 {
		return
	}
	if b.narrowed == nil {
		b.narrowed = map[ExprID]*local{}
	}
	l := &local{value: value, typed: true}
	b.narrowed[member] = l
	b.trail = append(b.trail, change{local: l, before: member, narrowing: true})
}

// peek walks a name or a chain of members for the second time, without recording its references again.
func (b *builder) peek(walk func() ExprID) ExprID {
	mark := b.mark()
	value := walk()
	b.facts.References = b.facts.References[:mark]
	return value
}

// branch walks code that may not run. Afterwards, a variable that it assigned
// holds either value.
func (b *builder) branch(walk func()) {
	start := len(b.trail)
	walk()
	for _, c := range slices.Backward(b.trail[start:]) {
		if c.narrowing && c.local.typed {
			c.local.value = c.before
		} else {
			c.local.value = b.union(c.before, c.local.value)
		}
	}
	b.trail = b.trail[:start]
}

// use returns the value of an identifier, and records it unless it is a local variable.
func (b *builder) use(name string, line int) ExprID { return b.useName(name, line, false) }

// useType is use for languages and places where a variable cannot hide a type.
func (b *builder) useType(name string, line int) ExprID { return b.useName(name, line, true) }

func (b *builder) useName(name string, line int, typeOnly bool) ExprID {
	l, captured := b.scope.lookup(name, typeOnly)
	switch {
	case b.hoists && b.scope.kind != fileScope && (l == nil || captured):
		id := b.slot(Expr{Op: OpName, Name: name, N: int32(b.visible)})
		b.pending = append(b.pending, pendingName{id, b.scope, typeOnly})
		return b.refer(name, line, id)
	case l == nil:
		return b.refer(name, line, b.free(name))
	case l.named:
		return b.refer(name, line, l.value)
	}
	return l.value
}

// free is the value of a name that is not local, without a reference to it.
func (b *builder) free(name string) ExprID {
	return b.add(Expr{Op: OpName, Name: name, N: int32(b.visible)})
}

// isLocal reports whether a function or block around this place has declared name.
func (b *builder) isLocal(name string) bool {
	l, _ := b.scope.lookup(name, false)
	return l != nil
}
