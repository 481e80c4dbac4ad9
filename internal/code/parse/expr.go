package parse

import (
	"slices"

	"github.com/dossier/dossier/internal/code/facts"
)

// MaxAlternatives bounds a union, and with it the work of evaluating one.
const MaxAlternatives = 12

// exprKey identifies an expression that has no list.
type exprKey struct {
	op   facts.Op
	a    facts.ExprID
	n    int32
	name string
}

// Add stores an expression, sharing an equal one where that is cheap to find.
func (b *Builder) Add(e facts.Expr) facts.ExprID {
	if len(e.List) > 0 {
		return b.Slot(e)
	}
	key := exprKey{e.Op, e.A, e.N, e.Name}
	id, ok := b.interned[key]
	if !ok {
		id = b.Slot(e)
		b.interned[key] = id
	}
	return id
}

// Slot stores an expression that may be changed later through expr.
func (b *Builder) Slot(e facts.Expr) facts.ExprID {
	b.Facts.Exprs = append(b.Facts.Exprs, e)
	return facts.ExprID(len(b.Facts.Exprs) - 1)
}

// Expr is valid until the next expression is stored.
func (b *Builder) Expr(id facts.ExprID) *facts.Expr { return &b.Facts.Exprs[id] }

// Derive applies op to a. What derives from an unknown value is unknown.
func (b *Builder) Derive(op facts.Op, a facts.ExprID) facts.ExprID { return b.DeriveN(op, a, 0) }

func (b *Builder) DeriveN(op facts.Op, a facts.ExprID, n int) facts.ExprID {
	if a == 0 {
		return 0
	}
	return b.Add(facts.Expr{Op: op, A: a, N: int32(n)})
}

func (b *Builder) Member(of facts.ExprID, name string) facts.ExprID {
	return b.Add(facts.Expr{Op: facts.OpMember, A: of, Name: name})
}

// Invoke is the result of a call that the source does not spell out.
func (b *Builder) Invoke(of facts.ExprID, method string) facts.ExprID {
	return b.Derive(facts.OpCall, b.Member(of, method))
}

func (b *Builder) Instance(typeName facts.ExprID, args ...facts.ExprID) facts.ExprID {
	if typeName == 0 {
		return 0
	}
	return b.Add(facts.Expr{Op: facts.OpInstance, A: typeName, List: args})
}

func (b *Builder) Apply(generic facts.ExprID, args []facts.ExprID) facts.ExprID {
	if generic == 0 || len(args) == 0 {
		return generic
	}
	return b.Add(facts.Expr{Op: facts.OpApply, A: generic, List: args})
}

func (b *Builder) Builtin(name string, args ...facts.ExprID) facts.ExprID {
	return b.Add(facts.Expr{Op: facts.OpBuiltin, Name: name, List: args})
}

func (b *Builder) Collection(key, element facts.ExprID) facts.ExprID {
	if key == 0 {
		return b.Add(facts.Expr{Op: facts.OpCollection, A: element})
	}
	return b.Add(facts.Expr{Op: facts.OpCollection, A: element, List: []facts.ExprID{key}})
}

func (b *Builder) Tuple(items []facts.ExprID) facts.ExprID {
	return b.Add(facts.Expr{Op: facts.OpTuple, List: items})
}

func (b *Builder) Entry(name string, value facts.ExprID) facts.ExprID {
	return b.Add(facts.Expr{Op: facts.OpEntry, A: value, Name: name})
}

func (b *Builder) Def(index int) facts.ExprID {
	return b.Add(facts.Expr{Op: facts.OpDef, N: int32(index)})
}

func (b *Builder) Module(specifier string) facts.ExprID {
	return b.Add(facts.Expr{Op: facts.OpModule, Name: specifier})
}

// Null is a value without members, which a union leaves out.
func (b *Builder) Null() facts.ExprID { return b.Add(facts.Expr{Op: facts.OpUnion}) }

// Union is any of the alternatives.
func (b *Builder) Union(alternatives ...facts.ExprID) facts.ExprID {
	var list []facts.ExprID
	for i, id := range alternatives {
		parts := alternatives[i : i+1]
		if e := b.Expr(id); e.Op == facts.OpUnion {
			parts = e.List
		}
		for _, part := range parts {
			if len(list) == MaxAlternatives {
				part = 0
			}
			if len(list) <= MaxAlternatives && !slices.Contains(list, part) {
				list = append(list, part)
			}
		}
	}
	if len(list) == 1 {
		return list[0]
	}
	return b.Add(facts.Expr{Op: facts.OpUnion, List: list})
}

// Guard is the result of a function that tests whether its first argument is a t.
func (b *Builder) Guard(t facts.ExprID) facts.ExprID {
	return b.Add(facts.Expr{Op: facts.OpRecord, List: []facts.ExprID{b.Entry(facts.Guard, t)}})
}

// Guarded is what a value is once the function test has accepted it.
func (b *Builder) Guarded(value, test facts.ExprID) facts.ExprID {
	return b.Add(facts.Expr{Op: facts.OpGuarded, A: b.Add(facts.Expr{Op: facts.OpCall, A: test, List: []facts.ExprID{value}}), List: []facts.ExprID{value}})
}

// FuncType is the type of a function that has no definition.
func (b *Builder) FuncType(params []facts.Param, result facts.ExprID) facts.ExprID {
	e := facts.Expr{Op: facts.OpFunc, A: result}
	for _, p := range params {
		e.List = append(e.List, p.Type)
		if p.Variadic {
			e.Name = facts.Variadic
		} else if !p.Optional {
			e.N++
		}
	}
	return b.Add(e)
}

// AnyOf is a union that is unknown, not null, if there are no alternatives.
func (b *Builder) AnyOf(alternatives []facts.ExprID) facts.ExprID {
	if len(alternatives) == 0 {
		return 0
	}
	return b.Union(alternatives...)
}
