package graph

import (
	"slices"
	"unicode"

	"github.com/dossier/dossier/internal/code/lang"
)

// signature is one way to call a value.
type signature struct {
	file   *file
	params []lang.Param
	result lang.ExprID
	env    *env
	makes  *value // the instance that a constructor gives, in place of result
}

// paramFor is the declared type of the parameter that takes the argument at a position.
func (s *signature) paramFor(position int, arg *lang.Expr) lang.ExprID {
	for i, p := range s.params {
		if arg != nil && arg.Op == lang.OpEntry {
			if p.Name == arg.Name && p.Name != "" || arg.Name == lang.Trailing && i == len(s.params)-1 {
				return p.Type
			}
		} else if !p.KeywordOnly && (i == position || p.Variadic) {
			return p.Type
		}
	}
	return 0
}

// signatures lists the ways to call a value, which is not a variable.
func (g *Graph) signatures(v *value) []*signature {
	var inner values
	switch {
	case isCallable(v):
		d := v.def.get()
		s := &signature{file: v.def.file, params: d.Params, result: d.Type, env: v.env}
		if v.bound != nil {
			s.params = s.params[1:]
		}
		return []*signature{s}
	case v.is(lang.OpFunc):
		return []*signature{funcSignature(v)}
	case v.kind == metaKind || v.kind == namedKind && v.def.isType():
		return g.constructions(g.instances(values{v}, thunk{}))
	case v.is(lang.OpRecord):
		for _, id := range v.expr().List {
			if v.def.file.Exprs[id].Name == "" {
				inner = append(inner, g.read(v.at(id))...)
			}
		}
	case v.kind == instanceKind:
		for _, method := range v.def.file.call {
			inner = g.contents(g.member(v, method))
		}
		if !inner.found() {
			inner = soleMethod(v).or(g.bases(v))
		}
	}
	var all []*signature
	g.bounded(func() values {
		for _, callee := range inner {
			all = append(all, g.signatures(callee)...)
		}
		return nil
	})
	return all
}

// soleMethod is the one that a lambda implements where an instance of an interface is expected.
func soleMethod(v *value) values {
	if !v.def.file.functional || v.def.get().Kind != lang.Interface || v.def.file.isPrelude && v.def.get().Name != "Comparator" {
		return nil
	}
	abstract := slices.DeleteFunc(v.def.children(lang.Method), func(d def) bool { return !d.get().Is(lang.Declaration) })
	if len(abstract) != 1 {
		return nil
	}
	return values{{kind: namedKind, def: abstract[0], env: v.env}}
}

func funcSignature(v *value) *signature {
	e := v.expr()
	s := &signature{file: v.def.file, result: e.A, env: v.env}
	for i, id := range e.List {
		variadic := e.Name == lang.Variadic && i == len(e.List)-1
		s.params = append(s.params, lang.Param{Type: id, Optional: i >= int(e.N), Variadic: variadic})
	}
	return s
}

// constructions lists the ways to make each of the instances.
func (g *Graph) constructions(instances values) []*signature {
	var all []*signature
	for _, made := range instances {
		var constructors values
		if made.kind == instanceKind {
			constructors = g.constructors(made)
		}
		for _, c := range constructors {
			all = append(all, &signature{file: c.def.file, params: c.def.get().Params, env: c.env, makes: made})
		}
		if len(constructors) == 0 {
			all = append(all, &signature{params: []lang.Param{{Variadic: true}}, makes: made})
		}
	}
	return all
}

// chosen lists the signatures that a call may use, and the callees that have none.
func (g *Graph) chosen(call thunk) (chosen []*signature, others values) {
	e := call.expr()
	callees := g.read(call.at(e.A))
	if !call.file.overloads {
		// Overload signatures say more than the one body that serves them all.
		bodies := callees.filter(func(v *value) bool { return !isCallable(v) || v.def.get().Is(lang.Declaration) })
		if slices.ContainsFunc(bodies, isCallable) {
			callees = bodies
		}
	}
	for _, v := range callees {
		signatures := g.signatures(v)
		if e.N == lang.Construct && isCallable(v) && v.def.get().Kind == lang.Function {
			signatures[0].makes = &value{kind: instanceKind, def: v.def}
		}
		if chosen = append(chosen, signatures...); len(signatures) == 0 {
			others = append(others, v)
		}
	}
	if len(chosen) > 1 {
		args := argumentsOf(call.file, e.List)
		fitting := slices.DeleteFunc(slices.Clone(chosen), func(s *signature) bool { return args.misfit(s.params) != "" })
		if len(fitting) > 0 {
			chosen = fitting
		}
	}
	const maxOverloads = 4
	return chosen[:min(len(chosen), maxOverloads)], others
}

// inCall is the environment of a signature for one call.
func (s *signature) inCall(call thunk) *env {
	return &env{outer: s.env, call: call, signature: s}
}

func (g *Graph) call(t thunk) values {
	signatures, others := g.chosen(t)
	results := others.flatMap(func(v *value) values { return g.opaqueResult(t, v) })
	for _, s := range signatures {
		switch {
		case s.makes == nil:
			results = results.with(g.result(s, t))
		case s.makes.kind == instanceKind && s.file != nil && s.makes.env == nil && len(s.makes.def.get().TypeParams) > 0:
			results = results.with(values{{kind: instanceKind, def: s.makes.def, env: s.inCall(t)}})
		default:
			results = results.with(values{s.makes})
		}
	}
	return results
}

// result evaluates what a signature returns. Where type parameters are
// declared apart, as in Python, only the result shows that there is one.
func (g *Graph) result(s *signature, call thunk) values {
	return g.read(thunk{s.file, s.result, s.inCall(call)})
}

// opaqueResult is the result of calling something whose signature is not known.
func (g *Graph) opaqueResult(call thunk, callee *value) values {
	if callee.kind != externalKind && callee.kind != unboundKind {
		return unknown
	}
	name := []rune(call.file.Exprs[call.expr().A].Name + " ")
	constructs := call.expr().N == lang.Construct || unicode.IsUpper(name[0]) && !call.file.typed
	switch {
	case callee.vague:
		return vague
	case constructs:
		return values{{kind: externalKind, name: callee.name, concrete: true}}
	case call.file.structural:
		return externalModule("")
	}
	return vague
}

// resultsOf is what the callees give when nothing is known of the arguments.
func (g *Graph) resultsOf(callees values) values {
	return g.contents(callees).flatMap(func(v *value) values {
		var results values
		signatures := g.signatures(v)
		for _, s := range signatures {
			if s.makes != nil {
				results = results.with(values{s.makes})
			} else {
				results = results.with(g.read(thunk{s.file, s.result, s.env}))
			}
		}
		if len(signatures) == 0 {
			return opaque(v)
		}
		return results
	})
}

// expected is the declared type of a call's argument.
func (g *Graph) expected(call thunk, position int) values {
	if call.expr().Op != lang.OpCall {
		return unknown
	}
	var arg *lang.Expr
	if args := call.expr().List; position < len(args) && call.at(args[position]).expr().Name != "" {
		arg = call.at(args[position]).expr()
	}
	signatures, others := g.chosen(call)
	types := others.flatMap(func(v *value) values { return g.opaqueResult(call, v) })
	for _, s := range signatures {
		if s.file != nil {
			types = types.with(g.read(thunk{s.file, s.paramFor(position, arg), s.inCall(call)}))
		}
	}
	return types.or(unknown)
}

// parameter is the declared type of a function's parameter.
func (g *Graph) parameter(v *value, position int) values {
	signatures := g.signatures(v)
	if len(signatures) == 0 && v.kind <= externalKind && !v.concrete {
		return opaque(v)
	}
	var types values
	for _, s := range signatures {
		if s.file != nil {
			types = types.with(g.read(thunk{s.file, s.paramFor(position, nil), s.env}))
		}
	}
	return types
}
