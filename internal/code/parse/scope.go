package parse

import (
	"slices"

	"github.com/dossier/dossier/internal/code/facts"
)

// Locals follows the local variables of a walk: their scopes, and what each holds on the path that has been taken.
type Locals struct {
	Scope    *Scope // the innermost
	exprs    *Exprs
	narrowed map[facts.ExprID]*Local // members that a test has shown more about
	undo     []change
}

// ScopeKind is what opens a scope.
type ScopeKind uint8

// The kinds of scope, of which the last two are local.
const (
	FileScope ScopeKind = iota
	containerScope
	functionScope
	BlockScope
)

// Scope holds the locals of one file, class, function or block.
type Scope struct {
	Outer  *Scope
	Kind   ScopeKind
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

// change remembers what a local held before a branch altered it.
type change struct {
	local     *Local
	before    facts.ExprID
	narrowing bool
}

const maxListedLocals = 16

// Find looks in this scope only.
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

// Add declares a local, which hides any other of its name.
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

func (ls *Locals) inScope(kind ScopeKind, walk func()) {
	ls.Scope = &Scope{Outer: ls.Scope, Kind: kind}
	walk()
	ls.Scope = ls.Scope.Outer
}

// InBlock walks code that has a scope of its own.
func (ls *Locals) InBlock(walk func()) { ls.inScope(BlockScope, walk) }

// InLocalScope reports whether what is declared here is local to a function or block.
func (ls *Locals) InLocalScope() bool { return ls.Scope.Kind >= functionScope }

// Declare adds a local variable whose type is fixed.
func (ls *Locals) Declare(name string, value facts.ExprID) {
	ls.Scope.Add(&Local{Name: name, Value: value, Typed: true})
}

// DeclareUntyped adds a local variable that holds whatever is assigned to it.
func (ls *Locals) DeclareUntyped(name string, value facts.ExprID) {
	ls.Scope.Add(&Local{Name: name, Value: value})
}

// DeclareNamed adds a local definition or import, beside any other of that name.
func (ls *Locals) DeclareNamed(name string, value facts.ExprID) {
	if l := ls.Scope.Find(name); l != nil && l.Named {
		value = ls.exprs.Union(l.Value, value)
	}
	ls.Scope.Add(&Local{Name: name, Value: value, Typed: true, Named: true, IsType: true})
}

// DeclareTypeParam adds a type parameter and returns it. Its bound is set
// afterwards with SetBound, since that may mention the parameter.
func (ls *Locals) DeclareTypeParam(name string) facts.ExprID {
	id := ls.exprs.Slot(facts.Expr{Op: facts.OpTypeParam, Name: name})
	ls.Scope.Add(&Local{Name: name, Value: ls.exprs.Derive(facts.OpMeta, id), Typed: true, IsType: true})
	return id
}

// Assign gives a local variable a new value, and reports whether there is one of that name.
func (ls *Locals) Assign(name string, value facts.ExprID) bool {
	l, _ := ls.Scope.Lookup(name, false)
	if l != nil && !l.Typed {
		ls.undo = append(ls.undo, change{local: l, before: l.Value})
		l.Value = value
	}
	return l != nil
}

// AssignOrDeclare is Assign for languages where the first assignment makes the variable.
func (ls *Locals) AssignOrDeclare(name string, value facts.ExprID) {
	if !ls.Assign(name, value) {
		ls.DeclareUntyped(name, value)
	}
}

// Narrow gives a local variable a type that a test has shown, until the present branch ends.
func (ls *Locals) Narrow(name string, value facts.ExprID) {
	if l, _ := ls.Scope.Lookup(name, false); l != nil && !l.Named && value != 0 {
		ls.undo = append(ls.undo, change{local: l, before: l.Value, narrowing: true})
		l.Value = value
	}
}

// Branch walks code that may not run. Afterwards, a variable that it assigned
// holds either value.
func (ls *Locals) Branch(walk func()) {
	start := len(ls.undo)
	walk()
	for _, c := range slices.Backward(ls.undo[start:]) {
		if c.narrowing && c.local.Typed {
			c.local.Value = c.before
		} else {
			c.local.Value = ls.exprs.Union(c.before, c.local.Value)
		}
	}
	ls.undo = ls.undo[:start]
}

// IsLocal reports whether a function or block around this place has declared name.
func (ls *Locals) IsLocal(name string) bool {
	l, _ := ls.Scope.Lookup(name, false)
	return l != nil
}

// Narrowest is a member's value, with what tests have shown of it.
func (ls *Locals) Narrowest(member facts.ExprID) facts.ExprID {
	if l := ls.narrowed[member]; l != nil {
		return l.Value
	}
	return member
}
