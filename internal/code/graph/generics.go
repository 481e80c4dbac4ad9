package graph

import (
	"slices"

	"github.com/dossier/dossier/internal/code/lang"
)

// env gives the type parameters and the receiver of a definition their values for one use of it.
type env struct {
	outer *env
	self  *value

	names []string
	args  thunk    // an expression that lists the values of names
	known []values // or the values themselves

	// A call, from whose arguments type parameters are inferred on demand.
	call      thunk
	signature *signature
	inferred  map[string]values
}

// matters reports whether the environment has anything that an expression needs.
func (e *env) matters(n need) bool {
	for ; e != nil; e = e.outer {
		if n&needsSelf != 0 && e.self != nil || n&needsTypeParams != 0 && (e.names != nil || e.signature != nil) {
			return true
		}
	}
	return false
}

func (e *env) receiver() *value {
	for ; e != nil; e = e.outer {
		if e.self != nil {
			return e.self
		}
	}
	return nil
}

// typeArguments is the environment if it only applies a generic, and otherwise nil.
func (e *env) typeArguments() *env {
	if e == nil || e.names == nil {
		return nil
	}
	return e
}

// memberEnv is the environment of a member of holder, reached through receiver.
func memberEnv(receiver, holder *value) *env {
	if receiver.def == holder.def && holder.env == nil || receiver.def.file.structural {
		return holder.env
	}
	self := *receiver
	self.super = false
	return &env{outer: holder.env, self: &self}
}

func typeParamNames(d def) []string {
	var names []string
	for _, id := range d.get().TypeParams {
		names = append(names, d.file.Exprs[id].Name)
	}
	return names
}

// bindTypeParams gives a generic definition the type arguments that t lists.
func bindTypeParams(d def, t thunk, outer *env) *env {
	if t.file == nil || len(t.expr().List) == 0 || len(d.get().TypeParams) == 0 {
		return outer
	}
	return &env{outer: outer, names: typeParamNames(d), args: t}
}

// typeArgument finds the value of a type parameter, or nothing.
func (g *Graph) typeArgument(e *env, name string) values {
	if e == nil {
		return nil
	}
	switch i := slices.Index(e.names, name); {
	case i >= 0 && i < len(e.known):
		return e.known[i]
	case i >= 0 && e.args.file != nil && i < len(e.args.expr().List):
		return g.read(e.args.at(e.args.expr().List[i]))
	}
	if found := g.typeArgument(e.outer, name); len(found) > 0 || e.signature == nil {
		return found
	}
	if e.inferred == nil {
		e.inferred = map[string]values{}
	}
	return remembered(g, e.inferred, name, func() values { return g.infer(e, name) })
}

// infer finds a type parameter in the arguments of a call. Callbacks come
// last, since their parameters may depend on the answer.
func (g *Graph) infer(e *env, name string) values {
	s, args := e.signature, e.call.expr().List
	for _, callbacks := range []bool{false, true} {
		for i, arg := range args {
			param := s.paramFor(i, &e.call.file.Exprs[arg])
			if e.call.file.isCallback(arg) != callbacks || !s.file.mentions(param, name, 0) {
				continue
			}
			found := g.unify(thunk{file: s.file, id: param}, g.read(e.call.at(arg)), name)
			if found = found.filter(func(v *value) bool { return v.kind != unknownKind }); len(found) > 0 {
				return found
			}
		}
	}
	return nil
}

func (f *file) isCallback(arg lang.ExprID) bool {
	e := &f.Exprs[arg]
	return e.Op == lang.OpFunc || e.Op == lang.OpEntry && f.Exprs[e.A].Op == lang.OpFunc
}

// mentions reports whether a type is built from the type parameter name.
func (f *file) mentions(id lang.ExprID, name string, depth int) bool {
	const maxTypeDepth = 6
	e := &f.Exprs[id]
	switch {
	case id == 0 || depth > maxTypeDepth:
		return false
	case e.Op == lang.OpTypeParam || e.Op == lang.OpName || e.Op == lang.OpMember:
		return e.Name == name
	}
	return f.mentions(e.A, name, depth+1) ||
		slices.ContainsFunc(e.List, func(part lang.ExprID) bool { return f.mentions(part, name, depth+1) })
}

// unify finds the part of the actual values that stands where a declared type has the parameter name.
func (g *Graph) unify(declared thunk, actual values, name string) values {
	e := declared.expr()
	if len(actual) == 0 || !declared.file.mentions(declared.id, name, 0) {
		return nil
	}
	part := func(id lang.ExprID, take func(*value) values) values {
		if !declared.file.mentions(id, name, 0) {
			return nil
		}
		return g.bounded(func() values { return g.unify(declared.at(id), actual.flatMap(take), name) })
	}
	var found values
	switch e.Op {
	case lang.OpTypeParam:
		return actual
	case lang.OpMeta:
		return part(e.A, func(v *value) values { return g.instances(values{v}, thunk{}) })
	case lang.OpEntry:
		if e.Name == "" {
			return g.unify(declared.at(e.A), actual, name)
		}
		return part(e.A, func(v *value) values { return g.contents(g.member(v, e.Name)) })
	case lang.OpCollection:
		found = part(e.A, func(v *value) values { return g.element(v, lang.OpEach, 0) })
	case lang.OpFunc:
		found = part(e.A, func(v *value) values { return g.resultsOf(values{v}) })
	case lang.OpInstance:
		if len(e.List) == 0 {
			return actual
		}
	}
	for i, id := range e.List {
		if !found.found() {
			found = found.with(part(id, func(v *value) values { return g.listedPart(declared, v, i) }))
		}
	}
	return found
}

// listedPart is what a value has where a declared type has item i of its list.
func (g *Graph) listedPart(declared thunk, v *value, i int) values {
	switch e := declared.expr(); e.Op {
	case lang.OpCollection:
		return g.element(v, lang.OpKey, 0)
	case lang.OpTuple:
		return g.element(v, lang.OpNth, i)
	case lang.OpFunc:
		return g.parameter(v, i)
	case lang.OpBuiltin:
		return declared.file.standard(e.Name).flatMap(func(generic *value) values { return g.argumentOf(generic, v, i) })
	case lang.OpInstance:
		return g.eval(declared.at(e.A)).flatMap(func(generic *value) values { return g.argumentOf(generic, v, i) })
	}
	return values{v}
}

// argumentOf is type argument i of a generic type, as the value v has it.
func (g *Graph) argumentOf(generic, v *value, i int) values {
	if generic.kind != namedKind || i >= len(generic.def.get().TypeParams) {
		return nil
	}
	name, d := typeParamNames(generic.def)[i], generic.def.get()
	if d.Is(lang.Alias) {
		return g.unify(generic.at(d.Type), values{v}, name)
	}
	if method := soleMethod(&value{def: generic.def}); len(method) > 0 && v.kind != instanceKind {
		return g.unify(generic.at(method[0].def.get().Type), g.resultsOf(values{v}), name)
	}
	for _, ancestor := range g.ancestors(v) {
		if ancestor.def == generic.def {
			return g.typeArgument(ancestor.env, name)
		}
	}
	if generic.def.file.isPrelude && len(d.TypeParams) == 1 {
		return g.element(v, lang.OpEach, 0)
	}
	return nil
}
