package resolve

import (
	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/code/facts"
)

// Bounds on the work for one reference. What lies beyond them is unknown.
const (
	MaxNesting = 300
	maxSteps   = 20000
)

// Evaluator says what expressions stand for, lazily and within bounds.
type Evaluator struct {
	*Resolver
	results map[Expr]Values
	members map[MemberKey]Values
	nesting int
	steps   int
}

// Expr is an expression of a file, with the environment in which it is to be evaluated.
type Expr struct {
	File *File
	ID   facts.ExprID
	env  *Env
}

// Get gives the expression's facts.
func (x Expr) Get() *facts.Expr { return &x.File.Exprs[x.ID] }

// At is another expression of the same file, in the same environment.
func (x Expr) At(id facts.ExprID) Expr { return Expr{x.File, id, x.env} }

// At is an expression of the value's file, in its environment.
func (v *Value) At(id facts.ExprID) Expr { return Expr{v.Def.File, id, v.Env} }

// Bounded runs a step that may recurse.
func (ev *Evaluator) Bounded(step func() Values) Values {
	if ev.nesting == 0 {
		ev.steps = 0
	}
	if ev.nesting >= MaxNesting || ev.steps >= maxSteps {
		return Unknown
	}
	ev.nesting++
	ev.steps++
	result := step()
	ev.nesting--
	return result
}

// memoize computes a result once. One that depends on itself sees nothing there, which ends cycles.
func memoize[K comparable](ev *Evaluator, memo map[K]Values, key K, compute func() Values) Values {
	if result, ok := memo[key]; ok {
		return result
	}
	return ev.Bounded(func() Values {
		memo[key] = nil
		memo[key] = compute()
		return memo[key]
	})
}

// Memoize computes a member of a value, or something else that follows from it, once.
func (ev *Evaluator) Memoize(key MemberKey, compute func() Values) Values {
	return memoize(ev, ev.members, key, compute)
}

// Named says what an expression names. A variable stays a variable; see Read.
func (ev *Evaluator) Named(x Expr) Values {
	if x.ID == 0 {
		return Unknown
	}
	if x.env != nil && !x.env.matters(x.File.need(x.ID)) {
		x.env = nil
	}
	return memoize(ev, ev.results, x, func() Values { return ev.compute(x) })
}

// Read says what an expression holds.
func (ev *Evaluator) Read(x Expr) Values { return ev.Contents(ev.Named(x)) }

// Contents replaces variables, fields and properties by what they hold.
func (ev *Evaluator) Contents(vs Values) Values {
	// A property's setter says nothing of what it holds.
	vs = vs.Prefer(func(v *Value) bool {
		return v.Kind != NamedKind || !v.Def.Get().Is(facts.Property) || len(v.Def.Get().Params) == 0
	})
	return vs.FlatMap(func(v *Value) Values {
		if v.Kind != NamedKind || !v.Def.HoldsValue() && !v.Getter {
			return Values{v}
		}
		x := v.At(v.Def.Get().Type)
		return ev.Memoize(MemberKey{Value: *v}, func() Values { return ev.Read(x) })
	})
}

func (ev *Evaluator) compute(x Expr) Values {
	if found, answered := x.File.Layout.Evaluate(x); answered {
		return found
	}
	e := x.Get()
	switch e.Op {
	case facts.OpName:
		return ev.Names.Lookup(x.File, int(e.N), e.Name)
	case facts.OpDef:
		return NamedValues([]Def{{x.File, int(e.N)}})
	case facts.OpModule:
		return x.File.Layout.Module(x.File, e.Name)
	case facts.OpMember:
		return ev.Members.Selected(x.File, ev.Read(x.At(e.A)), e.Name)
	case facts.OpCall:
		return ev.Calls.call(x)
	case facts.OpInstance:
		return ev.Instances(ev.Named(x.At(e.A)), x)
	case facts.OpBuiltin:
		return ev.Instances(x.File.Standard(e.Name), x).Or(Values{{Kind: ExternalKind, Name: e.Name, Concrete: true}})
	case facts.OpCollection, facts.OpTuple, facts.OpFunc, facts.OpRecord:
		return Values{{Kind: structureKind, Def: Def{File: x.File}, id: x.ID, Env: x.env}}
	case facts.OpUnion:
		return ev.NamedAll(x, e.List)
	case facts.OpEntry:
		return ev.Named(x.At(e.A))
	case facts.OpSelf:
		if self := x.env.receiver(); self != nil {
			return Values{self}
		}
		return ev.Read(x.At(e.A))
	case facts.OpTypeParam:
		return ev.Generics.typeArgument(x.env, e.Name).Or(ev.Read(x.At(e.A)))
	case facts.OpArgument:
		return ev.Calls.expected(x.At(e.A), int(e.N))
	case facts.OpPassed:
		return ev.Calls.passedByCallers(Def{x.File, int(e.N)}, e.Name).With(Unknown)
	case facts.OpGuarded:
		return ev.guarded(ev.Read(x.At(e.A)), ev.NamedAll(x, e.List))
	case facts.OpHinted:
		if hinted := ev.Read(x.At(e.A)); hinted.Found() {
			return hinted
		}
		return ev.NamedAll(x, e.List)
	}
	return ev.Read(x.At(e.A)).FlatMap(func(v *Value) Values { return ev.derive(x, v) })
}

// guarded is what a value is once a test, which gave the results, has accepted it.
func (ev *Evaluator) guarded(results, declared Values) Values {
	guards := results.Filter(func(v *Value) bool { return v.Is(facts.OpRecord) })
	shown := ev.Contents(ev.Members.Selected(nil, guards, facts.Guard))
	if !shown.Found() {
		return declared
	}
	// Those of its declared types that pass the test say more than the test does.
	return shown.FlatMap(func(tested *Value) Values {
		return ev.Contents(declared).Filter(func(v *Value) bool {
			return v.Kind == InstanceKind && tested.Kind == InstanceKind && v.Def != tested.Def && ev.Hierarchy.Descends(v.Def, tested.Def)
		}).Or(Values{tested})
	})
}

// derive applies an operation with one operand to one of that operand's values.
func (ev *Evaluator) derive(x Expr, v *Value) Values {
	switch e := x.Get(); e.Op {
	case facts.OpApply:
		if v.Kind != NamedKind {
			return Values{v}
		}
		applied := *v
		applied.Env = bindTypeParams(v.Def, x, v.Env)
		return Values{&applied}
	case facts.OpMeta:
		return Values{{Kind: MetaKind, Of: v}}
	case facts.OpSuper:
		base := *v.WithoutMeta()
		base.Super = true
		return Values{&base}
	case facts.OpIndex, facts.OpEach, facts.OpKey, facts.OpNth:
		return ev.Element(v, e.Op, int(e.N))
	case facts.OpAwait:
		return ev.Await(v)
	case facts.OpParam:
		return ev.Calls.parameter(v, int(e.N))
	}
	return Unknown
}

// NamedAll joins what each of a list of expressions names, in the file and environment of x.
func (ev *Evaluator) NamedAll(x Expr, list []facts.ExprID) Values {
	return Gather(list, func(id facts.ExprID) Values { return ev.Named(x.At(id)) })
}

// Instances returns a value of each of the types, with the type arguments that x lists.
func (ev *Evaluator) Instances(types Values, x Expr) Values {
	return types.Prefer(func(v *Value) bool { return v.Kind == NamedKind && v.Def.IsType() }).FlatMap(func(v *Value) Values {
		switch v.Kind {
		case NamedKind:
			return ev.InstanceOf(v, x)
		case MetaKind:
			return Values{v.Of}
		case ExternalKind, UnboundKind:
			concrete := x.File != nil && x.Get().Op == facts.OpInstance && x.Get().N == facts.Concrete
			// What a library's generic type holds may be the project's.
			generic := x.File != nil && len(x.Get().List) > 0
			return Values{{Kind: ExternalKind, Name: v.Name, Concrete: concrete, Vague: v.Vague || generic}}
		case ModuleKind:
			return nil
		}
		return Unknown
	})
}

// InstanceOf is Instances for one definition, which may be an alias or a variable that holds a type.
func (ev *Evaluator) InstanceOf(v *Value, x Expr) Values {
	d := v.Def.Get()
	switch {
	case v.Def.HoldsValue():
		if held := &v.Def.File.Exprs[d.Type]; held.Op == facts.OpMeta && v.Def.File.Exprs[held.A].Op == facts.OpTypeParam {
			return ev.Read(Expr{v.Def.File, held.A, x.env})
		}
		return ev.Bounded(func() Values { return ev.Instances(ev.Contents(Values{v}), x) })
	case d.Is(facts.Alias):
		return ev.Read(Expr{v.Def.File, d.Type, bindTypeParams(v.Def, x, nil)})
	}
	return Values{{Kind: InstanceKind, Def: v.Def, Env: bindTypeParams(v.Def, x, v.Env.typeArguments())}}
}

// Element takes a part of a container. Only a tuple has a use for the position.
func (ev *Evaluator) Element(v *Value, op facts.Op, position int) Values {
	switch {
	case v.Is(facts.OpTuple):
		if items := v.Expr().List; op == facts.OpNth && position < len(items) {
			return ev.Read(v.At(items[position]))
		}
		return ev.Contents(ev.NamedAll(v.At(0), v.Expr().List))
	case v.Is(facts.OpCollection) && op == facts.OpKey:
		return ev.Contents(ev.NamedAll(v.At(0), v.Expr().List)).Or(External)
	case v.Is(facts.OpCollection):
		return ev.Read(v.At(v.Expr().A))
	case v.Is(facts.OpRecord):
		return ev.Contents(ev.NamedAll(v.At(0), v.Expr().List)).FlatMap(func(part *Value) Values {
			if part.Is(facts.OpCollection) {
				return ev.Read(part.At(part.Expr().A))
			}
			return Values{part}
		}).Or(Unknown)
	case v.Kind == InstanceKind:
		return ev.elementOfInstance(v, op, position)
	case op == facts.OpIndex && (v.Kind == MetaKind || v.Kind == NamedKind):
		return Values{v} // a generic with its type argument
	case v.Is(facts.OpFunc) && (op == facts.OpKey || op == facts.OpEach):
		// An iterator hands its keys and values to a callback.
		return ev.Calls.parameter(v, 0).FlatMap(func(yield *Value) Values { return ev.Calls.parameter(yield, convert.Bit(op == facts.OpEach)) })
	case v.Kind == NamedKind && v.Def.Get().Kind == facts.Enum:
		return ev.InstanceOf(v, Expr{})
	}
	return Opaque(v)
}

func (ev *Evaluator) elementOfInstance(v *Value, op facts.Op, position int) Values {
	chains := [][]string{v.Def.File.Each, v.Def.File.Index}
	if op == facts.OpIndex {
		chains = chains[1:]
	}
	for _, chain := range chains {
		if result := ev.callChain(v, chain); op != facts.OpKey && result.Found() {
			return result
		}
	}
	return ev.Bounded(func() Values {
		parts := ev.Hierarchy.Bases(v).FlatMap(func(base *Value) Values { return ev.Element(base, op, position) })
		return parts.Prefer(func(part *Value) bool { return part.Kind != UnknownKind }).Or(Unknown)
	})
}

// callChain calls methods without arguments, each on the result of the last.
func (ev *Evaluator) callChain(v *Value, methods []string) Values {
	if len(methods) == 0 {
		return nil
	}
	result := Values{v}
	for _, method := range methods {
		result = result.FlatMap(func(v *Value) Values { return ev.Calls.resultsOf(ev.Members.Member(v, method)) })
	}
	return result
}

// Await unwraps a promise, and any inside it. Other values stay as they are.
func (ev *Evaluator) Await(v *Value) Values {
	if v.Kind != InstanceKind || len(v.Def.File.Await) == 0 || !ev.Members.Member(v, v.Def.File.Await[0]).Found() {
		return Values{v}
	}
	return ev.Bounded(func() Values { return ev.callChain(v, v.Def.File.Await).FlatMap(ev.Await) })
}
