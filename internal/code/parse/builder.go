package parse

import (
	"cmp"
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/code/facts"
)

// Builder collects the definitions and references of one file while a language walks it
// in source order. It knows nothing of any syntax.
type Builder struct {
	Facts  facts.File
	Source string
	// Written is the file from which Source was cut, and Unit the name of the component that it is, if any.
	Written, Unit string
	// Unmended is Source before a grammar's gaps were filled.
	Unmended string
	*Exprs
	Locals
	Frame

	// Hoists is set by languages where a function can use a local name that is declared after it.
	Hoists bool
	// KeepsArguments is set by languages where the values of arguments are needed
	// later: to choose an overload, or to type a parameter that declares no type.
	KeepsArguments bool
	pending        []pendingName
}

// Frame is the place that the walk has reached.
type Frame struct {
	Parent    int          // the definition around it, or -1
	Container int          // the class or module around it, or -1
	Visible   int          // the container whose members bare names can mean, or -1
	Self      facts.ExprID // the receiver
	Function  *Function    // nil outside any function
}

// Function gathers what a function's body gives back.
type Function struct {
	Declared        facts.ExprID // the result that its signature promises
	Returns, Yields []facts.ExprID
}

func newBuilder(source string) *Builder {
	exprs := &Exprs{list: make([]facts.Expr, 1, 16+len(source)/24), interned: make(map[exprKey]facts.ExprID, len(source)/64)}
	return &Builder{
		Source: source, Exprs: exprs, Locals: Locals{exprs: exprs, Scope: &Scope{Kind: FileScope}},
		Frame: Frame{Parent: -1, Container: -1, Visible: -1},
	}
}

// Define adds a definition at the present place and returns its index. Inside
// a function or block, it also becomes a local name.
func (b *Builder) Define(d facts.Definition) int {
	d.Parent = b.Parent
	member := d.Kind == facts.Method || d.Kind == facts.Constructor || d.Kind == facts.Field
	if d.Owner == "" && d.Receiver == 0 && b.InType() {
		d.Owner = b.Definition(b.Parent).Name
	}
	signature := strings.TrimRight(b.Source[d.Signature.From:max(d.Signature.From, d.Signature.To)], " \t\n=:")
	d.Signature.To = d.Signature.From + len(signature)
	index := len(b.Facts.Definitions)
	b.Facts.Definitions = append(b.Facts.Definitions, d)
	if b.InLocalScope() && !member && d.Kind != facts.TestCase && d.Receiver == 0 {
		b.DeclareNamed(d.Name, b.Def(index))
	}
	return index
}

// Definition is valid until the next call of Define.
func (b *Builder) Definition(index int) *facts.Definition { return &b.Facts.Definitions[index] }

// NameOf is the name in an expression, or that of the definition which it is.
func (b *Builder) NameOf(id facts.ExprID) string {
	if e := b.Expr(id); e.Op == facts.OpDef {
		return b.Definition(int(e.N)).Name
	}
	return b.Expr(id).Name
}

// SetType says what a definition holds or gives.
func (b *Builder) SetType(index int, t facts.ExprID) { b.Definition(index).Type = t }

// Widen adds to the values that a variable or field may hold.
func (b *Builder) Widen(index int, value facts.ExprID) {
	b.SetType(index, b.Union(b.Definition(index).Type, value))
}

// AddBase adds to what a definition extends.
func (b *Builder) AddBase(index int, base facts.ExprID) {
	b.Definition(index).Bases = append(b.Definition(index).Bases, base)
}

// DefineCallable adds a function whose parameters and result walk fills in.
func (b *Builder) DefineCallable(d facts.Definition, walk func(*facts.Definition)) {
	index := b.Define(d)
	d = *b.Definition(index)
	b.InFunction(index, func() { walk(&d) })
	*b.Definition(index) = d
}

// InType reports whether the walk is directly in the body of a type.
func (b *Builder) InType() bool {
	if b.Parent < 0 || b.Parent != b.Container || b.Scope.Kind != containerScope {
		return false
	}
	d := b.Definition(b.Parent)
	return d.Kind != facts.Module || d.Receiver != 0
}

// InContainer walks the body of a class, interface, enum or module. The names
// that it defines are found at query time, since some may be inherited.
func (b *Builder) InContainer(index int, walk func()) {
	outer := b.Frame
	b.Frame = Frame{Parent: index, Container: index, Visible: index, Self: outer.Self}
	switch d := b.Definition(index); {
	case d.Receiver != 0:
		b.Self = b.Derive(facts.OpSelf, d.Receiver)
	case d.Kind != facts.Module:
		b.Self = b.Derive(facts.OpSelf, b.Instance(b.Def(index)))
	}
	b.inScope(containerScope, walk)
	b.Frame = outer
}

// InFunction walks the signature and body of a function: definition index, or
// -1 if it has none. It returns what the body gave back.
func (b *Builder) InFunction(index int, walk func()) *Function {
	outer, body := b.Frame, &Function{}
	b.Function = body
	if index >= 0 {
		b.Parent = index
	}
	b.Branch(func() { b.inScope(functionScope, walk) })
	b.Frame = outer
	return body
}

// InLambda walks a function without a name, and returns its type. Walk gives its parameters and its result.
func (b *Builder) InLambda(walk func() ([]facts.Param, facts.ExprID)) (t facts.ExprID) {
	b.InFunction(-1, func() { t = b.FuncType(walk()) })
	return t
}

// InDefinition makes index the parent of what walk defines.
func (b *Builder) InDefinition(index int, walk func()) {
	outer := b.Parent
	b.Parent = index
	walk()
	b.Parent = outer
}

// Returns notes a value that the present function may give back.
func (b *Builder) Returns(value facts.ExprID) {
	if b.Function != nil {
		b.Function.Returns = append(b.Function.Returns, value)
	}
}

// Yields notes a value that the present generator may give.
func (b *Builder) Yields(value facts.ExprID) {
	if b.Function != nil {
		b.Function.Yields = append(b.Function.Yields, value)
	}
}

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
	return facts.Complete(f)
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
