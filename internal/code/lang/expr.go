package lang

import "slices"

// ExprID is an index into Facts.Exprs. The zero value is an unknown value.
type ExprID int32

// Expr says where a value comes from, as far as one file can tell. Local
// variables are already replaced by what they hold. A type is written as a
// value of that type, so that one evaluator serves both. Expressions may form
// cycles.
type Expr struct {
	Op   Op
	A    ExprID
	N    int32
	Name string
	List []ExprID
}

// Op is the form of an expression.
type Op uint8

// The forms of expression.
const (
	OpUnknown    Op = iota
	OpName          // Name, not local, used inside the class or module that is definition N (or -1)
	OpDef           // definition N of this file
	OpModule        // the module that the import specifier Name stands for
	OpMember        // A.Name
	OpCall          // A(List...), where named and spread arguments are OpEntry; N is Construct for "new"
	OpApply         // the generic A with the type arguments List
	OpInstance      // a value of the type that A names, with the type arguments List; N may be Concrete
	OpMeta          // the type of A, as a value
	OpSelf          // the receiver, which is an A or of a subtype
	OpSuper         // A, seen as its bases
	OpBuiltin       // a value of the language's own type Name (which may be empty), with the type arguments List
	OpCollection    // an array or map of A, with the key List[0] if that matters
	OpTuple         // List
	OpUnion         // any or all of List
	OpFunc          // a function from List to A that needs N arguments; Name is Variadic if the last repeats
	OpRecord        // an unnamed object whose members are List, each an OpEntry; Name may be Abstract
	OpEntry         // A under the key Name, or spread if there is no name
	OpTypeParam     // the type parameter Name, bounded by A
	OpIndex         // A[...]
	OpEach          // what a loop over A gives
	OpKey           // a key of A
	OpNth           // item N of A
	OpAwait         // await A
	OpArgument      // what the call A expects as its argument N
	OpParam         // parameter N of the function A
	OpInjected      // the result of the Provider called Name, for a parameter of definition N
	OpPassed        // what callers pass to definition N for its parameter Name
	OpGuarded       // the type that the call A, a type guard, shows its argument to have; otherwise List[0]
	OpTypeName      // Name where only a type can stand: in the OpTypeName A, or else as OpName; List has its type arguments
	OpFirst         // the first of List that is not null
	OpHinted        // A, a type from a comment, if it leads anywhere; otherwise List[0]
	opCount
)

// Where methods have names apart from values, an OpName or OpMember that names
// one has a List: its call, or 0 if it is not called there. The A of an OpName
// is then an OpTuple of implicit receivers, if there are any, and the N of both
// is the definition around them.

// Values of Expr.N and Expr.Name with a meaning of their own.
const (
	Construct = 1
	Concrete  = 1 // the type is not an interface
	Variadic  = "..."
	Abstract  = "interface"
	Trailing  = "{}"   // the keyword of a lambda after the parentheses, which goes to the last parameter
	This      = "this" // the implicit receiver, and the member of a function type that has its type
	Guard     = "$is"  // the member of a type guard's result that has the type which it tests for
)

// maxAlternatives bounds a union, and with it the work of evaluating one.
const maxAlternatives = 12

// exprKey identifies an expression that has no list.
type exprKey struct {
	op   Op
	a    ExprID
	n    int32
	name string
}

// add stores an expression, sharing an equal one where that is cheap to find.
func (b *builder) add(e Expr) ExprID {
	if len(e.List) > 0 {
		return b.slot(e)
	}
	key := exprKey{e.Op, e.A, e.N, e.Name}
	id, ok := b.interned[key]
	if !ok {
		id = b.slot(e)
		b.interned[key] = id
	}
	return id
}

// slot stores an expression that may be changed later through expr.
func (b *builder) slot(e Expr) ExprID {
	b.facts.Exprs = append(b.facts.Exprs, e)
	return ExprID(len(b.facts.Exprs) - 1)
}

// expr is valid until the next expression is stored.
func (b *builder) expr(id ExprID) *Expr { return &b.facts.Exprs[id] }

// derive applies op to a. What derives from an unknown value is unknown.
func (b *builder) derive(op Op, a ExprID) ExprID { return b.deriveN(op, a, 0) }

func (b *builder) deriveN(op Op, a ExprID, n int) ExprID {
	if a == 0 {
		return 0
	}
	return b.add(Expr{Op: op, A: a, N: int32(n)})
}

func (b *builder) member(of ExprID, name string) ExprID {
	return b.add(Expr{Op: OpMember, A: of, Name: name})
}

// invoke is the result of a call that the source does not spell out.
func (b *builder) invoke(of ExprID, method string) ExprID {
	return b.derive(OpCall, b.member(of, method))
}

func (b *builder) instance(typeName ExprID, args ...ExprID) ExprID {
	if typeName == 0 {
		return 0
	}
	return b.add(Expr{Op: OpInstance, A: typeName, List: args})
}

func (b *builder) apply(generic ExprID, args []ExprID) ExprID {
	if generic == 0 || len(args) == 0 {
		return generic
	}
	return b.add(Expr{Op: OpApply, A: generic, List: args})
}

func (b *builder) builtin(name string, args ...ExprID) ExprID {
	return b.add(Expr{Op: OpBuiltin, Name: name, List: args})
}

func (b *builder) collection(key, element ExprID) ExprID {
	if key == 0 {
		return b.add(Expr{Op: OpCollection, A: element})
	}
	return b.add(Expr{Op: OpCollection, A: element, List: []ExprID{key}})
}

func (b *builder) tuple(items []ExprID) ExprID { return b.add(Expr{Op: OpTuple, List: items}) }

func (b *builder) entry(name string, value ExprID) ExprID {
	return b.add(Expr{Op: OpEntry, A: value, Name: name})
}

func (b *builder) def(index int) ExprID { return b.add(Expr{Op: OpDef, N: int32(index)}) }

func (b *builder) module(specifier string) ExprID {
	return b.add(Expr{Op: OpModule, Name: specifier})
}

// null is a value without members, which a union leaves out.
func (b *builder) null() ExprID { return b.add(Expr{Op: OpUnion}) }

// union is any of the alternatives.
func (b *builder) union(alternatives ...ExprID) ExprID {
	var list []ExprID
	for i, id := range alternatives {
		parts := alternatives[i : i+1]
		if e := b.expr(id); e.Op == OpUnion {
			parts = e.List
		}
		for _, part := range parts {
			if len(list) == maxAlternatives {
				part = 0
			}
			if len(list) <= maxAlternatives && !slices.Contains(list, part) {
				list = append(list, part)
			}
		}
	}
	if len(list) == 1 {
		return list[0]
	}
	return b.add(Expr{Op: OpUnion, List: list})
}

// guard is the result of a function that tests whether its first argument is a t.
func (b *builder) guard(t ExprID) ExprID {
	return b.add(Expr{Op: OpRecord, List: []ExprID{b.entry(Guard, t)}})
}

// guarded is what a value is once the function test has accepted it.
func (b *builder) guarded(value, test ExprID) ExprID {
	return b.add(Expr{Op: OpGuarded, A: b.add(Expr{Op: OpCall, A: test, List: []ExprID{value}}), List: []ExprID{value}})
}

// funcType is the type of a function that has no definition.
func (b *builder) funcType(params []Param, result ExprID) ExprID {
	e := Expr{Op: OpFunc, A: result}
	for _, p := range params {
		e.List = append(e.List, p.Type)
		if p.Variadic {
			e.Name = Variadic
		} else if !p.Optional {
			e.N++
		}
	}
	return b.add(e)
}

// anyOf is a union that is unknown, not null, if there are no alternatives.
func (b *builder) anyOf(alternatives []ExprID) ExprID {
	if len(alternatives) == 0 {
		return 0
	}
	return b.union(alternatives...)
}
