package lang

import (
	"cmp"
	"slices"
)

// finish binds the names that were left pending and drops the expressions that nothing needs.
func (b *builder) finish() *Facts {
	f := b.facts
	forward, variables := b.settlePending()
	f.References = slices.DeleteFunc(f.References, func(r Reference) bool { return variables[r.Target] })
	slices.SortStableFunc(f.References, func(x, y Reference) int { return cmp.Compare(x.Line, y.Line) })

	c := compactor{old: b.facts.Exprs, forward: forward, moved: make([]ExprID, len(b.facts.Exprs))}
	c.kept = make([]Expr, 1, len(c.old)/2+1)
	f.eachRoot(c.keep)
	for i := 1; i < len(c.kept); i++ {
		e := c.kept[i]
		c.keep(&e.A)
		e.List = c.keepAll(e.List)
		c.kept[i] = e
	}
	f.Exprs = c.kept
	return &f
}

// settlePending returns what each pending name stands for, and those that are local variables.
func (b *builder) settlePending() (forward map[ExprID]ExprID, variables map[ExprID]bool) {
	forward, variables = make(map[ExprID]ExprID, len(b.pending)), map[ExprID]bool{}
	for _, p := range b.pending {
		e := *b.expr(p.id)
		l, _ := p.scope.lookup(e.Name, p.typeOnly)
		if l == nil {
			forward[p.id] = b.add(e)
			continue
		}
		forward[p.id] = l.value
		if !l.named {
			variables[p.id] = true
		}
	}
	return forward, variables
}

// eachRoot visits every expression that is not part of another.
func (f *Facts) eachRoot(visit func(*ExprID)) {
	for i := range f.Definitions {
		d := &f.Definitions[i]
		visit(&d.Type)
		visit(&d.Receiver)
		d.Params, d.Bases, d.TypeParams = slices.Clone(d.Params), slices.Clone(d.Bases), slices.Clone(d.TypeParams)
		for j := range d.Params {
			visit(&d.Params[j].Type)
		}
		for _, list := range [][]ExprID{d.Bases, d.TypeParams} {
			for j := range list {
				visit(&list[j])
			}
		}
	}
	for i := range f.References {
		visit(&f.References[i].Target)
		visit(&f.References[i].Extra)
	}
	for _, list := range [][]Binding{f.Bindings, f.Exports} {
		for i := range list {
			visit(&list[i].Value)
		}
	}
}

// compactor copies the expressions that are in use.
type compactor struct {
	old, kept []Expr
	forward   map[ExprID]ExprID
	moved     []ExprID
}

// maxForwards ends a cycle of variables that hold one another.
const maxForwards = 16

func (c *compactor) keep(id *ExprID) {
	from := *id
	for hops := 0; c.old[from].Op == OpName; hops++ {
		to, ok := c.forward[from]
		if !ok {
			break
		}
		if from = to; hops == maxForwards {
			from = 0
		}
	}
	if from != 0 && c.moved[from] == 0 {
		c.moved[from] = ExprID(len(c.kept))
		c.kept = append(c.kept, c.old[from])
	}
	*id = c.moved[from]
}

func (c *compactor) keepAll(list []ExprID) []ExprID {
	if len(list) == 0 {
		return nil
	}
	list = slices.Clone(list)
	for i := range list {
		c.keep(&list[i])
	}
	return list
}
