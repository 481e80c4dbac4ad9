package resolve

import (
	"slices"
	"unicode"

	"github.com/dossier/dossier/internal/code/facts"
)

// Calls says what a call gives, what it expects, and whether its arguments fit.
type Calls struct {
	*Resolver
	tracing int // how many parameters are being traced to their callers
}

// Signature is one way to call a value.
type Signature struct {
	file   *File
	Params []facts.Param
	result facts.ExprID
	env    *Env
	makes  *Value // the instance that a constructor gives, in place of result
}

// ParamFor is the declared type of the parameter that takes the argument at a position.
func (s *Signature) ParamFor(position int, arg *facts.Expr) facts.ExprID {
	for i, p := range s.Params {
		if arg != nil && arg.Op == facts.OpEntry {
			if p.Name == arg.Name && p.Name != "" || arg.Name == facts.Trailing && i == len(s.Params)-1 {
				return p.Type
			}
		} else if !p.KeywordOnly && (i == position || p.Variadic) {
			return p.Type
		}
	}
	return 0
}

// Signatures lists the ways to call a value, which is not a variable.
func (c *Calls) Signatures(v *Value) []*Signature {
	var inner Values
	switch {
	case IsCallable(v):
		d := v.Def.Get()
		s := &Signature{file: v.Def.File, Params: d.Params, result: d.Type, env: v.Env}
		if v.Bound != nil {
			s.Params = s.Params[1:]
		}
		return []*Signature{s}
	case v.Is(facts.OpFunc):
		return []*Signature{funcSignature(v)}
	case v.Kind == MetaKind || v.Kind == NamedKind && v.Def.IsType():
		return c.constructions(c.Eval.Instances(Values{v}, Expr{}))
	case v.Is(facts.OpRecord):
		for _, id := range v.Expr().List {
			if v.Def.File.Exprs[id].Name == "" {
				inner = append(inner, c.Eval.Read(v.At(id))...)
			}
		}
	case v.Kind == InstanceKind:
		for _, method := range v.Def.File.Call {
			inner = c.Eval.Contents(c.Members.Member(v, method))
		}
		if !inner.Found() {
			inner = soleMethod(v).Or(c.Hierarchy.Bases(v))
		}
	}
	var all []*Signature
	c.Eval.Bounded(func() Values {
		for _, callee := range inner {
			all = append(all, c.Signatures(callee)...)
		}
		return nil
	})
	return all
}

// soleMethod is the one that a lambda implements where an instance of an interface is expected.
func soleMethod(v *Value) Values {
	if functional := v.Def.File.Functional; functional == nil || v.Def.Get().Kind != facts.Interface || !functional(v.Def) {
		return nil
	}
	abstract := slices.DeleteFunc(v.Def.Children(facts.Method), func(d Def) bool { return !d.Get().Is(facts.Declaration) })
	if len(abstract) != 1 {
		return nil
	}
	return Values{{Kind: NamedKind, Def: abstract[0], Env: v.Env}}
}

func funcSignature(v *Value) *Signature {
	e := v.Expr()
	s := &Signature{file: v.Def.File, result: e.A, env: v.Env}
	for i, id := range e.List {
		variadic := e.Name == facts.Variadic && i == len(e.List)-1
		s.Params = append(s.Params, facts.Param{Type: id, Optional: i >= int(e.N), Variadic: variadic})
	}
	return s
}

// constructions lists the ways to make each of the instances.
func (c *Calls) constructions(instances Values) []*Signature {
	var all []*Signature
	for _, made := range instances {
		var constructors Values
		if made.Kind == InstanceKind {
			constructors = c.Members.Constructors(made)
		}
		for _, c := range constructors {
			all = append(all, &Signature{file: c.Def.File, Params: c.Def.Get().Params, env: c.Env, makes: made})
		}
		if len(constructors) == 0 {
			all = append(all, &Signature{Params: []facts.Param{{Variadic: true}}, makes: made})
		}
	}
	return all
}

// chosen lists the signatures that a call may use, and the callees that have none.
func (c *Calls) chosen(call Expr) (chosen []*Signature, others Values) {
	e := call.Get()
	callees := c.Eval.Read(call.At(e.A))
	if !call.File.Overloads {
		// Overload signatures say more than the one body that serves them all.
		if slices.ContainsFunc(callees, isDeclaration) {
			callees = callees.Filter(func(v *Value) bool { return !IsCallable(v) || isDeclaration(v) })
		}
	}
	for _, v := range callees {
		signatures := c.Signatures(v)
		if e.N == facts.Construct && IsCallable(v) && v.Def.Get().Kind == facts.Function {
			signatures[0].makes = v.Def.Instance()
		}
		if chosen = append(chosen, signatures...); len(signatures) == 0 {
			others = append(others, v)
		}
	}
	if len(chosen) > 1 {
		args := ArgumentsOf(call.File, e.List)
		chosen = Prefer(chosen, func(s *Signature) bool { return args.Misfit(s.Params) == "" })
	}
	const maxOverloads = 4
	return chosen[:min(len(chosen), maxOverloads)], others
}

func isDeclaration(v *Value) bool { return IsCallable(v) && v.Def.Get().Is(facts.Declaration) }

// inCall is the environment of a signature for one call.
func (s *Signature) inCall(call Expr) *Env {
	return &Env{Outer: s.env, call: call, signature: s}
}

func (c *Calls) call(x Expr) Values {
	signatures, others := c.chosen(x)
	results := others.FlatMap(func(v *Value) Values { return c.opaqueResult(x, v) })
	for _, s := range signatures {
		switch {
		case s.makes == nil:
			// Where type parameters are declared apart, as in Python, only the result shows that there is one.
			results = results.With(c.Eval.Read(Expr{s.file, s.result, s.inCall(x)}))
		case s.makes.Kind == InstanceKind && s.file != nil && s.makes.Env == nil && len(s.makes.Def.Get().TypeParams) > 0:
			results = results.With(Values{{Kind: InstanceKind, Def: s.makes.Def, Env: s.inCall(x)}})
		default:
			results = results.With(Values{s.makes})
		}
	}
	return results
}

// opaqueResult is the result of calling something whose signature is not known.
func (c *Calls) opaqueResult(call Expr, callee *Value) Values {
	if callee.Kind != ExternalKind && callee.Kind != UnboundKind {
		return Unknown
	}
	name := []rune(call.File.Exprs[call.Get().A].Name + " ")
	constructs := call.Get().N == facts.Construct || unicode.IsUpper(name[0]) && !call.File.Typed
	switch {
	case callee.Vague:
		return Vague
	case constructs:
		return Values{{Kind: ExternalKind, Name: callee.Name, Concrete: true}}
	case call.File.Structural:
		return ExternalModule("")
	}
	return Vague
}

// resultsOf is what the callees give when nothing is known of the arguments.
func (c *Calls) resultsOf(callees Values) Values {
	return c.Eval.Contents(callees).FlatMap(func(v *Value) Values {
		signatures := c.Signatures(v)
		if len(signatures) == 0 {
			return Opaque(v)
		}
		return Gather(signatures, func(s *Signature) Values {
			if s.makes != nil {
				return Values{s.makes}
			}
			return c.Eval.Read(Expr{s.file, s.result, s.env})
		})
	})
}

// expected is the declared type of a call's argument.
func (c *Calls) expected(call Expr, position int) Values {
	if call.Get().Op != facts.OpCall {
		return Unknown
	}
	var arg *facts.Expr
	if args := call.Get().List; position < len(args) && call.At(args[position]).Get().Name != "" {
		arg = call.At(args[position]).Get()
	}
	signatures, others := c.chosen(call)
	types := others.FlatMap(func(v *Value) Values { return c.opaqueResult(call, v) })
	for _, s := range signatures {
		if s.file != nil {
			types = types.With(c.Eval.Read(Expr{s.file, s.ParamFor(position, arg), s.inCall(call)}))
		}
	}
	return types.Or(Unknown)
}

// parameter is the declared type of a function's parameter.
func (c *Calls) parameter(v *Value, position int) Values {
	signatures := c.Signatures(v)
	if len(signatures) == 0 && v.Kind <= ExternalKind && !v.Concrete {
		return Opaque(v)
	}
	return Gather(Filter(signatures, func(s *Signature) bool { return s.file != nil }), func(s *Signature) Values {
		return c.Eval.Read(Expr{s.file, s.ParamFor(position, nil), s.env})
	})
}
