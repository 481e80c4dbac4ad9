package parse

import (
	"cmp"
	"slices"

	"github.com/dossier/dossier/internal/code/facts"
)

// finish binds the names that were left pending and drops the expressions that nothing needs.
func (b *Builder) finish() *facts.File {
	f := b.Facts
	forward, variables := b.bindPending()
	f.References = slices.DeleteFunc(f.References, func(r facts.Reference) bool { return variables[r.Target] })
	slices.SortStableFunc(f.References, func(x, y facts.Reference) int { return cmp.Compare(x.Line, y.Line) })

	c := compactor{old: b.list, forward: forward, moved: make([]facts.ExprID, len(b.list))}
	c.kept = make([]facts.Expr, 1, len(c.old)/2+1)
	f.EachRoot(c.keep)
	for i := 1; i < len(c.kept); i++ {
		e := c.kept[i]
		c.keep(&e.A)
		e.List = append([]facts.ExprID(nil), e.List...) // nil if it is empty, as it is once decoded
		for j := range e.List {
			c.keep(&e.List[j])
		}
		c.kept[i] = e
	}
	f.Exprs = c.kept
	return &f
}

// bindPending returns what each pending name stands for, and those that are local variables.
func (b *Builder) bindPending() (forward map[facts.ExprID]facts.ExprID, variables map[facts.ExprID]bool) {
	forward, variables = make(map[facts.ExprID]facts.ExprID, len(b.pending)), map[facts.ExprID]bool{}
	for _, p := range b.pending {
		e := *b.Expr(p.id)
		l, _ := p.scope.Lookup(e.Name, p.typeOnly)
		if l == nil {
			forward[p.id] = b.Add(e)
			continue
		}
		forward[p.id] = l.Value
		if !l.Named {
			variables[p.id] = true
		}
	}
	return forward, variables
}

// compactor copies the expressions that are in use.
type compactor struct {
	old, kept []facts.Expr
	forward   map[facts.ExprID]facts.ExprID
	moved     []facts.ExprID
}

// maxForwards ends a cycle of variables that hold one another.
const maxForwards = 16

func (c *compactor) keep(id *facts.ExprID) {
	from := *id
	for hops := 0; c.old[from].Op == facts.OpName; hops++ {
		to, ok := c.forward[from]
		if !ok {
			break
		}
		if from = to; hops == maxForwards {
			from = 0
		}
	}
	if from != 0 && c.moved[from] == 0 {
		c.moved[from] = facts.ExprID(len(c.kept))
		c.kept = append(c.kept, c.old[from])
	}
	*id = c.moved[from]
}
