package resolve

import (
	"slices"

	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/code/facts"
)

// Generics binds and infers type arguments.
type Generics struct{ *Resolver }

// Env gives the type parameters and the receiver of a definition their values for one use of it.
type Env struct {
	Outer *Env
	self  *Value

	Names []string
	args  Expr     // an expression that lists the values of Names
	Known []Values // or the values themselves

	// A call, from whose arguments type parameters are inferred on demand.
	call      Expr
	signature *Signature
	inferred  map[string]Values
}

// matters reports whether the environment has anything that an expression needs.
func (e *Env) matters(n need) bool {
	for ; e != nil; e = e.Outer {
		if n&needsSelf != 0 && e.self != nil || n&needsTypeParams != 0 && (e.Names != nil || e.signature != nil) {
			return true
		}
	}
	return false
}

func (e *Env) receiver() *Value {
	for ; e != nil; e = e.Outer {
		if e.self != nil {
			return e.self
		}
	}
	return nil
}

// typeArguments is the environment if it only applies a generic, and otherwise nil.
func (e *Env) typeArguments() *Env {
	if e == nil || e.Names == nil {
		return nil
	}
	return e
}

// Inherited gives members of holder as they are reached through receiver.
func Inherited(members []Def, receiver, holder *Value) Values {
	return convert.All(members, func(d Def) *Value { return &Value{Kind: NamedKind, Def: d, Env: memberEnv(receiver, holder)} })
}

func memberEnv(receiver, holder *Value) *Env {
	if receiver.Def == holder.Def && holder.Env == nil || receiver.Def.File.Structural {
		return holder.Env
	}
	self := *receiver
	self.Super = false
	return &Env{Outer: holder.Env, self: &self}
}

// TypeParamNames lists those of a generic definition, in order.
func TypeParamNames(d Def) []string {
	var names []string
	for _, id := range d.Get().TypeParams {
		names = append(names, d.File.Exprs[id].Name)
	}
	return names
}

// bindTypeParams gives a generic definition the type arguments that x lists.
func bindTypeParams(d Def, x Expr, outer *Env) *Env {
	if x.File == nil || len(x.Get().List) == 0 || len(d.Get().TypeParams) == 0 {
		return outer
	}
	return &Env{Outer: outer, Names: TypeParamNames(d), args: x}
}

// typeArgument finds the value of a type parameter, or nothing.
func (g *Generics) typeArgument(e *Env, name string) Values {
	if e == nil {
		return nil
	}
	switch i := slices.Index(e.Names, name); {
	case i >= 0 && i < len(e.Known):
		return e.Known[i]
	case i >= 0 && e.args.File != nil && i < len(e.args.Get().List):
		return g.Eval.Read(e.args.At(e.args.Get().List[i]))
	}
	if found := g.typeArgument(e.Outer, name); len(found) > 0 || e.signature == nil {
		return found
	}
	if e.inferred == nil {
		e.inferred = map[string]Values{}
	}
	return memoize(g.Eval, e.inferred, name, func() Values { return g.infer(e, name) })
}

// infer finds a type parameter in the arguments of a call. Callbacks come
// last, since their parameters may depend on the answer.
func (g *Generics) infer(e *Env, name string) Values {
	s, args := e.signature, e.call.Get().List
	for _, callbacks := range []bool{false, true} {
		for i, arg := range args {
			param := s.ParamFor(i, &e.call.File.Exprs[arg])
			if e.call.File.IsCallback(arg) != callbacks || !s.file.mentions(param, name, 0) {
				continue
			}
			found := g.Unify(s.file.At(param), g.Eval.Read(e.call.At(arg)), name)
			if found = found.Filter(func(v *Value) bool { return v.Kind != UnknownKind }); len(found) > 0 {
				return found
			}
		}
	}
	return nil
}

// mentions reports whether a type is built from the type parameter name.
func (f *File) mentions(id facts.ExprID, name string, depth int) bool {
	const maxTypeDepth = 6
	e := &f.Exprs[id]
	switch {
	case id == 0 || depth > maxTypeDepth:
		return false
	case e.Op == facts.OpTypeParam || e.Op == facts.OpName || e.Op == facts.OpMember:
		return e.Name == name
	}
	return f.mentions(e.A, name, depth+1) ||
		slices.ContainsFunc(e.List, func(part facts.ExprID) bool { return f.mentions(part, name, depth+1) })
}

// Unify finds the part of the actual values that stands where a declared type has the parameter name.
func (g *Generics) Unify(declared Expr, actual Values, name string) Values {
	e := declared.Get()
	if len(actual) == 0 || !declared.File.mentions(declared.ID, name, 0) {
		return nil
	}
	part := func(id facts.ExprID, take func(*Value) Values) Values {
		if !declared.File.mentions(id, name, 0) {
			return nil
		}
		return g.Eval.Bounded(func() Values { return g.Unify(declared.At(id), actual.FlatMap(take), name) })
	}
	var found Values
	switch e.Op {
	case facts.OpTypeParam:
		return actual
	case facts.OpMeta:
		return part(e.A, func(v *Value) Values { return g.Eval.Instances(Values{v}, Expr{}) })
	case facts.OpEntry:
		if e.Name == "" {
			return g.Unify(declared.At(e.A), actual, name)
		}
		return part(e.A, func(v *Value) Values { return g.Eval.Contents(g.Members.Member(v, e.Name)) })
	case facts.OpCollection:
		found = part(e.A, func(v *Value) Values { return g.Eval.Element(v, facts.OpEach, 0) })
	case facts.OpFunc:
		found = part(e.A, func(v *Value) Values { return g.Calls.resultsOf(Values{v}) })
	case facts.OpInstance:
		if len(e.List) == 0 {
			return actual
		}
	}
	for i, id := range e.List {
		if !found.Found() {
			found = found.With(part(id, func(v *Value) Values { return g.listedPart(declared, v, i) }))
		}
	}
	return found
}

// listedPart is what a value has where a declared type has item i of its list.
func (g *Generics) listedPart(declared Expr, v *Value, i int) Values {
	switch e := declared.Get(); e.Op {
	case facts.OpCollection:
		return g.Eval.Element(v, facts.OpKey, 0)
	case facts.OpTuple:
		return g.Eval.Element(v, facts.OpNth, i)
	case facts.OpFunc:
		return g.Calls.parameter(v, i)
	case facts.OpBuiltin:
		return declared.File.Standard(e.Name).FlatMap(func(generic *Value) Values { return g.argumentOf(generic, v, i) })
	case facts.OpInstance:
		return g.Eval.Named(declared.At(e.A)).FlatMap(func(generic *Value) Values { return g.argumentOf(generic, v, i) })
	}
	return Values{v}
}

// argumentOf is type argument i of a generic type, as the value v has it.
func (g *Generics) argumentOf(generic, v *Value, i int) Values {
	if generic.Kind != NamedKind || i >= len(generic.Def.Get().TypeParams) {
		return nil
	}
	name, d := TypeParamNames(generic.Def)[i], generic.Def.Get()
	if d.Is(facts.Alias) {
		return g.Unify(generic.At(d.Type), Values{v}, name)
	}
	if method := soleMethod(&Value{Def: generic.Def}); len(method) > 0 && v.Kind != InstanceKind {
		return g.Unify(generic.At(method[0].Def.Get().Type), g.Calls.resultsOf(Values{v}), name)
	}
	for _, ancestor := range g.Hierarchy.Ancestors(v) {
		if ancestor.Def == generic.Def {
			return g.typeArgument(ancestor.Env, name)
		}
	}
	if generic.Def.File.IsPrelude && len(d.TypeParams) == 1 {
		return g.Eval.Element(v, facts.OpEach, 0)
	}
	return nil
}
