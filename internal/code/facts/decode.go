package facts

import (
	"encoding/binary"
	"errors"
	"math"
)

var errDamaged = errors.New("the stored facts are damaged")

// Decode unpacks what Encode wrote. Every index in the result is in range. It
// keeps no reference to data.
func Decode(data []byte) (*File, error) {
	r := reader{data: data}
	r.stringTable()
	f := Complete(File{})
	r.exprs, r.definitions = max(1, r.count()), r.count()
	f.Partial, f.TestOnly, f.Package = r.number() != 0, r.number() != 0, r.string()
	f.Exprs = make([]Expr, r.exprs)
	for i := 1; i < r.exprs; i++ {
		r.expr(&f.Exprs[i])
	}
	f.Definitions = listOf[Definition](r.definitions)
	for i := range f.Definitions {
		r.definition(&f.Definitions[i], i)
	}
	f.Imports = listOf[Import](r.count())
	for i := range f.Imports {
		f.Imports[i] = Import{Module: r.string(), Name: r.string(), Alias: r.string(), Span: r.span(), Flags: ImportFlags(r.number())}
	}
	r.references(f)
	f.Bindings, f.Exports = r.bindings(), r.bindings()
	if r.failed || r.at != len(data) {
		return nil, errDamaged
	}
	return f, nil
}

// reader gives zeros once it has failed, so that its user checks only at the end.
type reader struct {
	data               []byte
	at                 int
	failed             bool
	strings            []string
	exprs, definitions int
	slab               []ExprID
}

func listOf[T any](n int) []T {
	if n == 0 {
		return nil
	}
	return make([]T, n)
}

func (r *reader) fail() int {
	r.failed, r.at = true, len(r.data)
	return 0
}

func (r *reader) number() int {
	if r.at < len(r.data) && r.data[r.at] < 0x80 {
		r.at++
		return int(r.data[r.at-1])
	}
	n, size := binary.Uvarint(r.data[r.at:])
	if size <= 0 || n > math.MaxInt32 {
		return r.fail()
	}
	r.at += size
	return int(n)
}

func (r *reader) below(limit int) int {
	if n := r.number(); n < limit {
		return n
	}
	return r.fail()
}

// count is the length of a list, whose items take a byte or more each.
func (r *reader) count() int { return r.below(len(r.data) - r.at) }

func (r *reader) id() ExprID { return ExprID(r.below(r.exprs)) }

func (r *reader) span() Span { return Span{r.number(), r.number()} }

func (r *reader) string() string {
	if i := r.below(len(r.strings)); !r.failed {
		return r.strings[i]
	}
	return ""
}

func (r *reader) stringTable() {
	size := r.count()
	if size > len(r.data)-r.at {
		size = r.fail()
	}
	text := string(r.data[r.at : r.at+size])
	r.at += size
	r.strings = make([]string, r.count())
	for i := range r.strings {
		n := r.below(len(text) + 1)
		r.strings[i], text = text[:n], text[n:]
	}
}

func (r *reader) ids() []ExprID {
	n := r.count()
	if n == 0 {
		return nil
	}
	if n > len(r.slab) {
		r.slab = make([]ExprID, max(n, r.exprs/4))
	}
	list := r.slab[:n:n]
	r.slab = r.slab[n:]
	for i := range list {
		list[i] = r.id()
	}
	return list
}

func (r *reader) expr(e *Expr) {
	head := r.below(int(opCount) << exprParts)
	e.Op = Op(head >> exprParts)
	if head&hasA != 0 {
		e.A = r.id()
	}
	if head&hasN != 0 {
		e.N = int32(r.number() - 1)
	}
	if head&hasName != 0 {
		e.Name = r.string()
	}
	if head&hasList != 0 {
		e.List = r.ids()
	}
	placed := e.Op == OpName || e.Op == OpTypeName || e.Op == OpMember // its N may be -1 for the top level
	if e.N < 0 && !placed || (e.Op == OpName || e.Op == OpTypeName || e.Op == OpDef || e.Op == OpInjected || e.Op == OpPassed) && int(e.N) >= r.definitions {
		r.fail()
	}
}

func (r *reader) definition(d *Definition, index int) {
	d.Name, d.Owner, d.Kind = r.string(), r.string(), Kind(r.below(len(kindNames)))
	d.Parent, d.Line, d.Span, d.Doc = r.below(index+1)-1, r.number(), r.span(), r.span()
	d.Signature.From = r.number()
	d.Signature.To = d.Signature.From + r.number()
	d.Exported, d.Flags, d.Type, d.Receiver = r.number() != 0, Flags(r.number()), r.id(), r.id()
	d.Params = listOf[Param](r.count())
	for i := range d.Params {
		name, bits := r.string(), r.number()
		d.Params[i] = Param{Name: name, Optional: bits&1 != 0, Variadic: bits&2 != 0, KeywordOnly: bits&4 != 0, Type: r.id()}
	}
	d.Bases, d.TypeParams = r.ids(), r.ids()
}

func (r *reader) references(f *File) {
	f.References = listOf[Reference](r.count())
	line := 0
	for i := range f.References {
		ref := &f.References[i]
		head := r.number()
		line += r.number()
		ref.Line, ref.Target = line, r.id()
		ref.Use, ref.Spread, ref.Args = Use(head&useMask), head&isSpread != 0, uint16(head>>argsShift)
		if ref.Name = f.Exprs[ref.Target].Name; head&hasOwnName != 0 {
			ref.Name = r.string()
		}
		if head&hasExtra != 0 {
			ref.Extra = r.id()
		}
	}
}

func (r *reader) bindings() []Binding {
	list := listOf[Binding](r.count())
	for i := range list {
		list[i] = Binding{Name: r.string(), Value: r.id(), Within: r.below(r.definitions+1) - 1}
	}
	return list
}
