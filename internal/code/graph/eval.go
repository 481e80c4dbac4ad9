package graph

import (
	"github.com/dossier/dossier/internal/code/lang"
)

// Bounds on the work for one reference. What lies beyond them is unknown.
const (
	maxNesting = 300
	maxSteps   = 20000
)

type evaluator struct {
	results  map[thunk]values
	members  map[memberKey]values
	meanings map[*lang.Reference]meaning
	nesting  int
	steps    int
	tracing  int // how many parameters are being traced to their callers
}

func newEvaluator() evaluator {
	return evaluator{results: map[thunk]values{}, members: map[memberKey]values{}, meanings: map[*lang.Reference]meaning{}}
}

// thunk is an expression that has not been evaluated.
type thunk struct {
	file *file
	id   lang.ExprID
	env  *env
}

func (t thunk) expr() *lang.Expr        { return &t.file.Exprs[t.id] }
func (t thunk) at(id lang.ExprID) thunk { return thunk{t.file, id, t.env} }

func (v *value) at(id lang.ExprID) thunk { return thunk{v.def.file, id, v.env} }

// bounded runs a step that may recurse.
func (g *Graph) bounded(step func() values) values {
	if g.nesting == 0 {
		g.steps = 0
	}
	if g.nesting >= maxNesting || g.steps >= maxSteps {
		return unknown
	}
	g.nesting++
	g.steps++
	result := step()
	g.nesting--
	return result
}

// remembered computes a result once. One that depends on itself sees nothing there, which ends cycles.
func remembered[K comparable](g *Graph, memo map[K]values, key K, compute func() values) values {
	if result, ok := memo[key]; ok {
		return result
	}
	return g.bounded(func() values {
		memo[key] = nil
		result := compute()
		memo[key] = result
		return result
	})
}

// eval says what an expression names. A variable stays a variable; see read.
func (g *Graph) eval(t thunk) values {
	if t.id == 0 {
		return unknown
	}
	if t.env != nil && !t.env.matters(t.file.need(t.id)) {
		t.env = nil
	}
	return remembered(g, g.results, t, func() values { return g.compute(t) })
}

// read says what an expression holds.
func (g *Graph) read(t thunk) values { return g.contents(g.eval(t)) }

// contents replaces variables, fields and properties by what they hold.
func (g *Graph) contents(vs values) values {
	// A property's setter says nothing of what it holds.
	vs = vs.prefer(func(v *value) bool {
		return v.kind != namedKind || !v.def.get().Is(lang.Property) || len(v.def.get().Params) == 0
	})
	return vs.flatMap(func(v *value) values {
		if v.kind != namedKind || !v.def.holdsValue() && !v.getter {
			return values{v}
		}
		t := v.at(v.def.get().Type)
		return remembered(g, g.members, memberKey{value: *v}, func() values { return g.read(t) })
	})
}

func (g *Graph) compute(t thunk) values {
	if l, ok := t.file.layout.(evaluating); ok {
		if found, answered := l.evaluate(t); answered {
			return found
		}
	}
	e := t.expr()
	switch e.Op {
	case lang.OpName:
		return g.name(t.file, int(e.N), e.Name)
	case lang.OpDef:
		return namedValues([]def{{t.file, int(e.N)}})
	case lang.OpModule:
		return t.file.layout.module(t.file, e.Name)
	case lang.OpMember:
		return g.selected(t.file, g.read(t.at(e.A)), e.Name)
	case lang.OpCall:
		return g.call(t)
	case lang.OpInstance:
		return g.instances(g.eval(t.at(e.A)), t)
	case lang.OpBuiltin:
		return g.instances(t.file.standard(e.Name), t).or(values{{kind: externalKind, name: e.Name, concrete: true}})
	case lang.OpCollection, lang.OpTuple, lang.OpFunc, lang.OpRecord:
		return values{{kind: structureKind, def: def{file: t.file}, id: t.id, env: t.env}}
	case lang.OpUnion:
		return g.evalAll(t, e.List)
	case lang.OpEntry:
		return g.eval(t.at(e.A))
	case lang.OpSelf:
		if self := t.env.receiver(); self != nil {
			return values{self}
		}
		return g.read(t.at(e.A))
	case lang.OpTypeParam:
		return g.typeArgument(t.env, e.Name).or(g.read(t.at(e.A)))
	case lang.OpArgument:
		return g.expected(t.at(e.A), int(e.N))
	case lang.OpPassed:
		return g.passed(def{t.file, int(e.N)}, e.Name).with(unknown)
	case lang.OpGuarded:
		return g.guarded(g.read(t.at(e.A)), g.evalAll(t, e.List))
	case lang.OpHinted:
		if hinted := g.read(t.at(e.A)); hinted.found() {
			return hinted
		}
		return g.evalAll(t, e.List)
	case lang.OpInjected:
		return g.injected(def{t.file, int(e.N)}, e.Name).flatMap(func(v *value) values {
			return g.read(v.at(v.def.get().Type))
		}).or(unknown)
	}
	return g.read(t.at(e.A)).flatMap(func(v *value) values { return g.derive(t, v) })
}

// guarded is what a value is once a test, which gave the results, has accepted it.
func (g *Graph) guarded(results, declared values) values {
	guards := results.filter(func(v *value) bool { return v.is(lang.OpRecord) })
	shown := g.contents(g.selected(nil, guards, lang.Guard))
	if !shown.found() {
		return declared
	}
	// Those of its declared types that pass the test say more than the test does.
	return shown.flatMap(func(tested *value) values {
		return g.contents(declared).filter(func(v *value) bool {
			return v.kind == instanceKind && tested.kind == instanceKind && v.def != tested.def && g.descends(v.def, tested.def)
		}).or(values{tested})
	})
}

// derive applies an operation with one operand to one of that operand's values.
func (g *Graph) derive(t thunk, v *value) values {
	switch e := t.expr(); e.Op {
	case lang.OpApply:
		if v.kind != namedKind {
			return values{v}
		}
		applied := *v
		applied.env = bindTypeParams(v.def, t, v.env)
		return values{&applied}
	case lang.OpMeta:
		return values{{kind: metaKind, of: v}}
	case lang.OpSuper:
		base := *v
		if v.kind == metaKind {
			base = *v.of
		}
		base.super = true
		return values{&base}
	case lang.OpIndex, lang.OpEach, lang.OpKey, lang.OpNth:
		return g.element(v, e.Op, int(e.N))
	case lang.OpAwait:
		return g.await(v)
	case lang.OpParam:
		return g.parameter(v, int(e.N))
	}
	return unknown
}

func (g *Graph) evalAll(t thunk, list []lang.ExprID) values {
	var all values
	for _, id := range list {
		all = all.with(g.eval(t.at(id)))
	}
	return all
}

// instances returns a value of each of the types, with the type arguments that t lists.
func (g *Graph) instances(types values, t thunk) values {
	return types.prefer(func(v *value) bool { return v.kind == namedKind && v.def.isType() }).flatMap(func(v *value) values {
		switch v.kind {
		case namedKind:
			return g.instanceOf(v, t)
		case metaKind:
			return values{v.of}
		case externalKind, unboundKind:
			concrete := t.file != nil && t.expr().Op == lang.OpInstance && t.expr().N == lang.Concrete
			// What a library's generic type holds may be the project's.
			generic := t.file != nil && len(t.expr().List) > 0
			return values{{kind: externalKind, name: v.name, concrete: concrete, vague: v.vague || generic}}
		case moduleKind:
			return nil
		}
		return unknown
	})
}

func (g *Graph) instanceOf(v *value, t thunk) values {
	d := v.def.get()
	switch {
	case v.def.holdsValue():
		if held := &v.def.file.Exprs[d.Type]; held.Op == lang.OpMeta && v.def.file.Exprs[held.A].Op == lang.OpTypeParam {
			return g.read(thunk{v.def.file, held.A, t.env})
		}
		return g.bounded(func() values { return g.instances(g.contents(values{v}), t) })
	case d.Is(lang.Alias):
		return g.read(thunk{v.def.file, d.Type, bindTypeParams(v.def, t, nil)})
	}
	return values{{kind: instanceKind, def: v.def, env: bindTypeParams(v.def, t, v.env.typeArguments())}}
}

// element takes a part of a container. Only a tuple has a use for the position.
func (g *Graph) element(v *value, op lang.Op, position int) values {
	switch {
	case v.is(lang.OpTuple):
		if items := v.expr().List; op == lang.OpNth && position < len(items) {
			return g.read(v.at(items[position]))
		}
		return g.contents(g.evalAll(v.at(0), v.expr().List))
	case v.is(lang.OpCollection) && op == lang.OpKey:
		return g.contents(g.evalAll(v.at(0), v.expr().List)).or(external)
	case v.is(lang.OpCollection):
		return g.read(v.at(v.expr().A))
	case v.is(lang.OpRecord):
		return g.contents(g.evalAll(v.at(0), v.expr().List)).flatMap(func(part *value) values {
			if part.is(lang.OpCollection) {
				return g.read(part.at(part.expr().A))
			}
			return values{part}
		}).or(unknown)
	case v.kind == instanceKind:
		return g.elementOfInstance(v, op, position)
	case op == lang.OpIndex && (v.kind == metaKind || v.kind == namedKind):
		return values{v} // a generic with its type argument
	case v.is(lang.OpFunc) && (op == lang.OpKey || op == lang.OpEach):
		// An iterator hands its keys and values to a callback.
		return g.parameter(v, 0).flatMap(func(yield *value) values {
			if op == lang.OpKey {
				return g.parameter(yield, 0)
			}
			return g.parameter(yield, 1)
		})
	case v.kind == namedKind && v.def.get().Kind == lang.Enum:
		return g.instanceOf(v, thunk{})
	}
	return opaque(v)
}

func (g *Graph) elementOfInstance(v *value, op lang.Op, position int) values {
	chains := [][]string{v.def.file.each, v.def.file.index}
	if op == lang.OpIndex {
		chains = chains[1:]
	}
	for _, chain := range chains {
		if result := g.callChain(v, chain); op != lang.OpKey && result.found() {
			return result
		}
	}
	return g.bounded(func() values {
		parts := g.bases(v).flatMap(func(base *value) values { return g.element(base, op, position) })
		return parts.prefer(func(part *value) bool { return part.kind != unknownKind }).or(unknown)
	})
}

// callChain calls methods without arguments, each on the result of the last.
func (g *Graph) callChain(v *value, methods []string) values {
	if len(methods) == 0 {
		return nil
	}
	result := values{v}
	for _, method := range methods {
		result = result.flatMap(func(v *value) values { return g.resultsOf(g.member(v, method)) })
	}
	return result
}

func (g *Graph) await(v *value) values {
	if v.kind != instanceKind || len(v.def.file.await) == 0 || !g.member(v, v.def.file.await[0]).found() {
		return values{v}
	}
	return g.bounded(func() values { return g.callChain(v, v.def.file.await).flatMap(g.await) })
}
