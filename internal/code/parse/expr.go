package parse

import (
	"slices"

	"github.com/dossier/dossier/internal/code/facts"
)

// MaxAlternatives bounds a union, and with it the work of evaluating one.
const MaxAlternatives = 12

// Exprs stores the expressions of one file, and has a method for each common form.
type Exprs struct {
	list     []facts.Expr
	interned map[exprKey]facts.ExprID
}

// exprKey identifies an expression that has no list.
type exprKey struct {
	op   facts.Op
	a    facts.ExprID
	n    int32
	name string
}

// Add stores an expression, sharing an equal one where that is cheap to find.
func (x *Exprs) Add(e facts.Expr) facts.ExprID {
	if len(e.List) > 0 {
		return x.Slot(e)
	}
	key := exprKey{e.Op, e.A, e.N, e.Name}
	id, ok := x.interned[key]
	if !ok {
		id = x.Slot(e)
		x.interned[key] = id
	}
	return id
}

// Slot stores an expression that may be changed later through Expr.
func (x *Exprs) Slot(e facts.Expr) facts.ExprID {
	x.list = append(x.list, e)
	return facts.ExprID(len(x.list) - 1)
}

// Expr is valid until the next expression is stored.
func (x *Exprs) Expr(id facts.ExprID) *facts.Expr { return &x.list[id] }

// Derive applies op to a. What derives from an unknown value is unknown.
func (x *Exprs) Derive(op facts.Op, a facts.ExprID) facts.ExprID { return x.DeriveN(op, a, 0) }

// DeriveN is Derive for the operations that take a position.
func (x *Exprs) DeriveN(op facts.Op, a facts.ExprID, n int) facts.ExprID {
	if a == 0 {
		return 0
	}
	return x.Add(facts.Expr{Op: op, A: a, N: int32(n)})
}

// Member is of.name, without a reference to it.
func (x *Exprs) Member(of facts.ExprID, name string) facts.ExprID {
	return x.Add(facts.Expr{Op: facts.OpMember, A: of, Name: name})
}

// Invoke is the result of a call that the source does not spell out.
func (x *Exprs) Invoke(of facts.ExprID, method string) facts.ExprID {
	return x.Derive(facts.OpCall, x.Member(of, method))
}

// Instance is a value of the type that typeName names, with the type arguments.
func (x *Exprs) Instance(typeName facts.ExprID, args ...facts.ExprID) facts.ExprID {
	if typeName == 0 {
		return 0
	}
	return x.Add(facts.Expr{Op: facts.OpInstance, A: typeName, List: args})
}

// Concrete notes that an instance's type is no interface, which matters when a library declares it.
func (x *Exprs) Concrete(instance facts.ExprID) facts.ExprID {
	e := *x.Expr(instance)
	if e.Op != facts.OpInstance {
		return instance
	}
	e.N = facts.Concrete
	return x.Add(e)
}

// Apply gives a generic its type arguments.
func (x *Exprs) Apply(generic facts.ExprID, args []facts.ExprID) facts.ExprID {
	if generic == 0 || len(args) == 0 {
		return generic
	}
	return x.Add(facts.Expr{Op: facts.OpApply, A: generic, List: args})
}

// Builtin is a value of one of the language's own types.
func (x *Exprs) Builtin(name string, args ...facts.ExprID) facts.ExprID {
	return x.Add(facts.Expr{Op: facts.OpBuiltin, Name: name, List: args})
}

// Collection is an array, or a map if key is not zero.
func (x *Exprs) Collection(key, element facts.ExprID) facts.ExprID {
	if key == 0 {
		return x.Add(facts.Expr{Op: facts.OpCollection, A: element})
	}
	return x.Add(facts.Expr{Op: facts.OpCollection, A: element, List: []facts.ExprID{key}})
}

// Tuple is a list whose items each have a type of their own.
func (x *Exprs) Tuple(items []facts.ExprID) facts.ExprID {
	return x.Add(facts.Expr{Op: facts.OpTuple, List: items})
}

// Entry is a named argument or a member of a record. Without a name, it is spread.
func (x *Exprs) Entry(name string, value facts.ExprID) facts.ExprID {
	return x.Add(facts.Expr{Op: facts.OpEntry, A: value, Name: name})
}

// Def is one of the file's definitions.
func (x *Exprs) Def(index int) facts.ExprID {
	return x.Add(facts.Expr{Op: facts.OpDef, N: int32(index)})
}

// Module is what an import specifier stands for.
func (x *Exprs) Module(specifier string) facts.ExprID {
	return x.Add(facts.Expr{Op: facts.OpModule, Name: specifier})
}

// Null is a value without members, which a union leaves out.
func (x *Exprs) Null() facts.ExprID { return x.Add(facts.Expr{Op: facts.OpUnion}) }

// Union is any of the alternatives.
func (x *Exprs) Union(alternatives ...facts.ExprID) facts.ExprID {
	var list []facts.ExprID
	for i, id := range alternatives {
		parts := alternatives[i : i+1]
		if e := x.Expr(id); e.Op == facts.OpUnion {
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
	return x.Add(facts.Expr{Op: facts.OpUnion, List: list})
}

// Guard is the result of a function that tests whether its first argument is a t.
func (x *Exprs) Guard(t facts.ExprID) facts.ExprID {
	return x.Add(facts.Expr{Op: facts.OpRecord, List: []facts.ExprID{x.Entry(facts.Guard, t)}})
}

// Guarded is what a value is once the function test has accepted it.
func (x *Exprs) Guarded(value, test facts.ExprID) facts.ExprID {
	return x.Add(facts.Expr{Op: facts.OpGuarded, A: x.Add(facts.Expr{Op: facts.OpCall, A: test, List: []facts.ExprID{value}}), List: []facts.ExprID{value}})
}

// FuncType is the type of a function that has no definition.
func (x *Exprs) FuncType(params []facts.Param, result facts.ExprID) facts.ExprID {
	e := facts.Expr{Op: facts.OpFunc, A: result}
	for _, p := range params {
		e.List = append(e.List, p.Type)
		if p.Variadic {
			e.Name = facts.Variadic
		} else if !p.Optional {
			e.N++
		}
	}
	return x.Add(e)
}

// AnyOf is a union that is unknown, not null, if there are no alternatives.
func (x *Exprs) AnyOf(alternatives []facts.ExprID) facts.ExprID {
	if len(alternatives) == 0 {
		return 0
	}
	return x.Union(alternatives...)
}

// SetBound says what a type parameter must be a subtype of.
func (x *Exprs) SetBound(typeParam, by facts.ExprID) { x.Expr(typeParam).A = by }
