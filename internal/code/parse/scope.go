package parse

import (
	"slices"

	"github.com/dossier/dossier/internal/code/facts"
)

type scopeKind uint8

const (
	FileScope scopeKind = iota
	containerScope
	functionScope
	BlockScope
)

type Scope struct {
	Outer  *Scope
	Kind   scopeKind
	locals []*Local
	byName map[string]*Local // replaces locals once they are many
}

// Local is a name that a function or block declares.
type Local struct {
	Name  string
	Value facts.ExprID // what it holds at the place that the walk has reached
	Typed bool         // its type is declared, so assignments say nothing new
	Named bool         // it is a definition or an import, so its uses are references
	// IsType is set for type parameters and named locals, which are all that
	// can hide the name of a type.
	IsType bool
}

// pendingName is a use of a name that a later declaration may yet bind.
type pendingName struct {
	id       facts.ExprID
	scope    *Scope
	typeOnly bool
}

// change remembers what a local held before a branch altered it.
type change struct {
	local     *Local
	before    facts.ExprID
	narrowing bool
}

const maxListedLocals = 16

func (s *Scope) Find(name string) *Local {
	if s.byName != nil {
		return s.byName[name]
	}
	for _, l := range slices.Backward(s.locals) {
		if l.Name == name {
			return l
		}
	}
	return nil
}

func (s *Scope) Add(l *Local) {
	if s.byName == nil && len(s.locals) < maxListedLocals {
		s.locals = append(s.locals, l)
		return
	}
	if s.byName == nil {
		s.byName = map[string]*Local{}
		for _, earlier := range s.locals {
			s.byName[earlier.Name] = earlier
		}
	}
	s.byName[l.Name] = l
}

// Lookup finds the local that name means here, and whether the search left a function.
func (s *Scope) Lookup(name string, typeOnly bool) (found *Local, captured bool) {
	for ; s != nil; s = s.Outer {
		if l := s.Find(name); l != nil && (l.IsType || !typeOnly) {
			return l, captured
		}
		captured = captured || s.Kind == functionScope
	}
	return nil, captured
}

func (b *Builder) inScope(kind scopeKind, walk func()) {
	b.Scope = &Scope{Outer: b.Scope, Kind: kind}
	walk()
	b.Scope = b.Scope.Outer
}

func (b *Builder) InBlock(walk func()) { b.inScope(BlockScope, walk) }

func (b *Builder) InLocalScope() bool { return b.Scope.Kind >= functionScope }

// Declare adds a local variable whose type is fixed.
func (b *Builder) Declare(name string, value facts.ExprID) {
	b.Scope.Add(&Local{Name: name, Value: value, Typed: true})
}

// DeclareUntyped adds a local variable that holds whatever is assigned to it.
func (b *Builder) DeclareUntyped(name string, value facts.ExprID) {
	b.Scope.Add(&Local{Name: name, Value: value})
}

// DeclareNamed adds a local definition or import, beside any other of that name.
func (b *Builder) DeclareNamed(name string, value facts.ExprID) {
	if l := b.Scope.Find(name); l != nil && l.Named {
		value = b.Union(l.Value, value)
	}
	b.Scope.Add(&Local{Name: name, Value: value, Typed: true, Named: true, IsType: true})
}

// DeclareTypeParam adds a type parameter and returns it. Its bound is set
// afterwards with bound, since that may mention the parameter.
func (b *Builder) DeclareTypeParam(name string) facts.ExprID {
	id := b.Slot(facts.Expr{Op: facts.OpTypeParam, Name: name})
	b.Scope.Add(&Local{Name: name, Value: b.Derive(facts.OpMeta, id), Typed: true, IsType: true})
	return id
}

func (b *Builder) Bound(typeParam, by facts.ExprID) { b.Expr(typeParam).A = by }

// Assign gives a local variable a new value, and reports whether there is one of that name.
func (b *Builder) Assign(name string, value facts.ExprID) bool {
	l, _ := b.Scope.Lookup(name, false)
	if l != nil && !l.Typed {
		b.trail = append(b.trail, change{local: l, before: l.Value})
		l.Value = value
	}
	return l != nil
}

// Narrow gives a local variable a type that a test has shown, until the present branch ends.
func (b *Builder) Narrow(name string, value facts.ExprID) {
	if l, _ := b.Scope.Lookup(name, false); l != nil && !l.Named && value != 0 {
		b.trail = append(b.trail, change{local: l, before: l.Value, narrowing: true})
		l.Value = value
	}
}

// NarrowMember is narrow for a field. Walk is to give the field's value.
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
	b.trail = append(b.trail, change{local: l, before: member, narrowing: true})
}

// Peek walks a name or a chain of members for the second time, without recording its references again.
func (b *Builder) Peek(walk func() facts.ExprID) facts.ExprID {
	mark := b.Mark()
	value := walk()
	b.Facts.References = b.Facts.References[:mark]
	return value
}

// Branch walks code that may not run. Afterwards, a variable that it assigned
// holds either value.
func (b *Builder) Branch(walk func()) {
	start := len(b.trail)
	walk()
	for _, c := range slices.Backward(b.trail[start:]) {
		if c.narrowing && c.local.Typed {
			c.local.Value = c.before
		} else {
			c.local.Value = b.Union(c.before, c.local.Value)
		}
	}
	b.trail = b.trail[:start]
}

// Use returns the value of an identifier, and records it unless it is a local variable.
func (b *Builder) Use(name string, line int) facts.ExprID { return b.UseName(name, line, false) }

// UseType is use for languages and places where a variable cannot hide a type.
func (b *Builder) UseType(name string, line int) facts.ExprID { return b.UseName(name, line, true) }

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

// Free is the value of a name that is not local, without a reference to it.
func (b *Builder) Free(name string) facts.ExprID {
	return b.Add(facts.Expr{Op: facts.OpName, Name: name, N: int32(b.Visible)})
}

// IsLocal reports whether a function or block around this place has declared name.
func (b *Builder) IsLocal(name string) bool {
	l, _ := b.Scope.Lookup(name, false)
	return l != nil
}
