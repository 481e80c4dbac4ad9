package resolve

import (
	"slices"

	"github.com/dossier/dossier/internal/code/facts"
)

// Generics binds and infers type arguments.
type Generics struct{ *Resolver }

// Env gives the type parameters and the receiver of a definition their values for one use of it.
type Env struct {
	Outer *Env
	self  *Value

	Names []string
	args  Thunk    // an expression that lists the values of names
	Known []Values // or the values themselves

	// A call, from whose arguments type parameters are inferred on demand.
	call      Thunk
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

// MemberEnv is the environment of a member of holder, reached through receiver.
func MemberEnv(receiver, holder *Value) *Env {
	if receiver.Def == holder.Def && holder.Env == nil || receiver.Def.File.Structural {
		return holder.Env
	}
	self := *receiver
	self.Super = false
	return &Env{Outer: holder.Env, self: &self}
}

func TypeParamNames(d Def) []string {
	var names []string
	for _, id := range d.Get().TypeParams {
		names = append(names, d.File.Exprs[id].Name)
	}
	return names
}

// bindTypeParams gives a generic definition the type arguments that t lists.
func bindTypeParams(d Def, t Thunk, outer *Env) *Env {
	if t.File == nil || len(t.Expr().List) == 0 || len(d.Get().TypeParams) == 0 {
		return outer
	}
	return &Env{Outer: outer, Names: TypeParamNames(d), args: t}
}

// typeArgument finds the value of a type parameter, or nothing.
func (gs *Generics) typeArgument(e *Env, name string) Values {
	if e == nil {
		return nil
	}
	switch i := slices.Index(e.Names, name); {
	case i >= 0 && i < len(e.Known):
		return e.Known[i]
	case i >= 0 && e.args.File != nil && i < len(e.args.Expr().List):
		return gs.Eval.Read(e.args.At(e.args.Expr().List[i]))
	}
	if found := gs.typeArgument(e.Outer, name); len(found) > 0 || e.signature == nil {
		return found
	}
	if e.inferred == nil {
		e.inferred = map[string]Values{}
	}
	return remembered(gs.Eval, e.inferred, name, func() Values { return gs.infer(e, name) })
}

// infer finds a type parameter in the arguments of a call. Callbacks come
// last, since their parameters may depend on the answer.
func (gs *Generics) infer(e *Env, name string) Values {
	s, args := e.signature, e.call.Expr().List
	for _, callbacks := range []bool{false, true} {
		for i, arg := range args {
			param := s.ParamFor(i, &e.call.File.Exprs[arg])
			if e.call.File.IsCallback(arg) != callbacks || !s.file.mentions(param, name, 0) {
				continue
			}
			found := gs.Unify(Thunk{File: s.file, ID: param}, gs.Eval.Read(e.call.At(arg)), name)
			if found = found.Filter(func(v *Value) bool { return v.Kind != UnknownKind }); len(found) > 0 {
				return found
			}
		}
	}
	return nil
}

func (f *File) IsCallback(arg facts.ExprID) bool {
	e := &f.Exprs[arg]
	return e.Op == facts.OpFunc || e.Op == facts.OpEntry && f.Exprs[e.A].Op == facts.OpFunc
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
func (gs *Generics) Unify(declared Thunk, actual Values, name string) Values {
	e := declared.Expr()
	if len(actual) == 0 || !declared.File.mentions(declared.ID, name, 0) {
		return nil
	}
	part := func(id facts.ExprID, take func(*Value) Values) Values {
		if !declared.File.mentions(id, name, 0) {
			return nil
		}
		return gs.Eval.Bounded(func() Values { return gs.Unify(declared.At(id), actual.FlatMap(take), name) })
	}
	var found Values
	switch e.Op {
	case facts.OpTypeParam:
		return actual
	case facts.OpMeta:
		return part(e.A, func(v *Value) Values { return gs.Eval.Instances(Values{v}, Thunk{}) })
	case facts.OpEntry:
		if e.Name == "" {
			return gs.Unify(declared.At(e.A), actual, name)
		}
		return part(e.A, func(v *Value) Values { return gs.Eval.Contents(gs.Members.Member(v, e.Name)) })
	case facts.OpCollection:
		found = part(e.A, func(v *Value) Values { return gs.Eval.Element(v, facts.OpEach, 0) })
	case facts.OpFunc:
		found = part(e.A, func(v *Value) Values { return gs.Calls.resultsOf(Values{v}) })
	case facts.OpInstance:
		if len(e.List) == 0 {
			return actual
		}
	}
	for i, id := range e.List {
		if !found.Found() {
			found = found.With(part(id, func(v *Value) Values { return gs.listedPart(declared, v, i) }))
		}
	}
	return found
}

// listedPart is what a value has where a declared type has item i of its list.
func (gs *Generics) listedPart(declared Thunk, v *Value, i int) Values {
	switch e := declared.Expr(); e.Op {
	case facts.OpCollection:
		return gs.Eval.Element(v, facts.OpKey, 0)
	case facts.OpTuple:
		return gs.Eval.Element(v, facts.OpNth, i)
	case facts.OpFunc:
		return gs.Calls.parameter(v, i)
	case facts.OpBuiltin:
		return declared.File.Standard(e.Name).FlatMap(func(generic *Value) Values { return gs.argumentOf(generic, v, i) })
	case facts.OpInstance:
		return gs.Eval.Named(declared.At(e.A)).FlatMap(func(generic *Value) Values { return gs.argumentOf(generic, v, i) })
	}
	return Values{v}
}

// argumentOf is type argument i of a generic type, as the value v has it.
func (gs *Generics) argumentOf(generic, v *Value, i int) Values {
	if generic.Kind != NamedKind || i >= len(generic.Def.Get().TypeParams) {
		return nil
	}
	name, d := TypeParamNames(generic.Def)[i], generic.Def.Get()
	if d.Is(facts.Alias) {
		return gs.Unify(generic.At(d.Type), Values{v}, name)
	}
	if method := soleMethod(&Value{Def: generic.Def}); len(method) > 0 && v.Kind != InstanceKind {
		return gs.Unify(generic.At(method[0].Def.Get().Type), gs.Calls.resultsOf(Values{v}), name)
	}
	for _, ancestor := range gs.Hierarchy.Ancestors(v) {
		if ancestor.Def == generic.Def {
			return gs.typeArgument(ancestor.Env, name)
		}
	}
	if generic.Def.File.IsPrelude && len(d.TypeParams) == 1 {
		return gs.Eval.Element(v, facts.OpEach, 0)
	}
	return nil
}
