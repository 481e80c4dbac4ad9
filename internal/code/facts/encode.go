package facts

import (
	"encoding/binary"

	"github.com/dossier/dossier/internal/base/convert"
)

// Encode packs the facts. The format is a table of strings, then each list as
// its length and its items, with every number a varint. Version covers it.
func (f *File) Encode() []byte {
	w := writer{index: make(map[string]int, len(f.Exprs)/2), body: make([]byte, 0, 6*(len(f.Exprs)+len(f.References)))}
	w.numbers(len(f.Exprs), len(f.Definitions), convert.Bit(f.Partial), convert.Bit(f.TestOnly))
	w.string(f.Package)
	for i := 1; i < len(f.Exprs); i++ {
		w.expr(&f.Exprs[i])
	}
	for i := range f.Definitions {
		w.definition(&f.Definitions[i])
	}
	w.number(len(f.Imports))
	for _, imp := range f.Imports {
		w.string(imp.Module)
		w.string(imp.Name)
		w.string(imp.Alias)
		w.span(imp.Span)
		w.number(int(imp.Flags))
	}
	w.references(f)
	w.bindings(f.Bindings)
	w.bindings(f.Exports)
	return w.bytes()
}

// The parts of an expression that are present, stored with its form.
const (
	hasA = 1 << iota
	hasN
	hasName
	hasList
	exprParts = iota
)

// What a reference stores beside its use.
const (
	useMask    = 3
	isSpread   = 1 << 2
	hasExtra   = 1 << 3
	hasOwnName = 1 << 4 // its name is not that of its target
	argsShift  = 5
)

type writer struct {
	body    []byte
	strings []string
	index   map[string]int
}

func (w *writer) number(n int) { w.body = binary.AppendUvarint(w.body, uint64(n)) }

func (w *writer) numbers(list ...int) {
	for _, n := range list {
		w.number(n)
	}
}

func (w *writer) string(s string) {
	i, ok := w.index[s]
	if !ok {
		i = len(w.strings)
		w.index[s] = i
		w.strings = append(w.strings, s)
	}
	w.number(i)
}

func (w *writer) span(s Span) { w.numbers(s.Start, s.End) }

func (w *writer) ids(list []ExprID) {
	w.number(len(list))
	for _, id := range list {
		w.number(int(id))
	}
}

func (w *writer) expr(e *Expr) {
	parts := convert.Bit(e.A != 0)*hasA | convert.Bit(e.N != 0)*hasN | convert.Bit(e.Name != "")*hasName | convert.Bit(len(e.List) > 0)*hasList
	w.number(int(e.Op)<<exprParts | parts)
	if e.A != 0 {
		w.number(int(e.A))
	}
	if e.N != 0 {
		w.number(int(e.N) + 1)
	}
	if e.Name != "" {
		w.string(e.Name)
	}
	if len(e.List) > 0 {
		w.ids(e.List)
	}
}

func (w *writer) definition(d *Definition) {
	w.string(d.Name)
	w.string(d.Owner)
	w.numbers(int(d.Kind), d.Parent+1, d.Line, d.Span.Start, d.Span.End, d.Doc.Start, d.Doc.End)
	w.numbers(d.Signature.From, d.Signature.To-d.Signature.From, convert.Bit(d.Exported), int(d.Flags))
	w.numbers(int(d.Type), int(d.Receiver), len(d.Params))
	for _, p := range d.Params {
		w.string(p.Name)
		w.numbers(convert.Bit(p.Optional)|convert.Bit(p.Variadic)<<1|convert.Bit(p.KeywordOnly)<<2, int(p.Type))
	}
	w.ids(d.Bases)
	w.ids(d.TypeParams)
}

func (w *writer) references(f *File) {
	w.number(len(f.References))
	line := 0
	for i := range f.References {
		r := &f.References[i]
		ownName := r.Target == 0 || f.Exprs[r.Target].Name != r.Name
		head := int(r.Use) | convert.Bit(r.Spread)*isSpread | convert.Bit(r.Extra != 0)*hasExtra | convert.Bit(ownName)*hasOwnName
		w.numbers(head|int(r.Args)<<argsShift, r.Line-line, int(r.Target))
		line = r.Line
		if ownName {
			w.string(r.Name)
		}
		if r.Extra != 0 {
			w.number(int(r.Extra))
		}
	}
}

func (w *writer) bindings(list []Binding) {
	w.number(len(list))
	for _, binding := range list {
		w.string(binding.Name)
		w.numbers(int(binding.Value), binding.Within+1)
	}
}

// bytes puts the table of strings, as their text and then their lengths, before the body.
func (w *writer) bytes() []byte {
	size := 0
	for _, s := range w.strings {
		size += len(s)
	}
	out := make([]byte, 0, 16+len(w.strings)+size+len(w.body))
	out = binary.AppendUvarint(out, uint64(size))
	for _, s := range w.strings {
		out = append(out, s...)
	}
	out = binary.AppendUvarint(out, uint64(len(w.strings)))
	for _, s := range w.strings {
		out = binary.AppendUvarint(out, uint64(len(s)))
	}
	return append(out, w.body...)
}

// Version changes whenever the same facts would give other bytes, or code that
// all languages share would give other facts. It is part of the cache's key.
const Version = 7
