package resolve

import (
	"path"
	"slices"

	"github.com/dossier/dossier/internal/code/facts"
)

// File is a parsed file, with tables that are built on first use.
type File struct {
	*facts.File
	*Family
	Path      string
	IsPrelude bool

	byName map[string][]Def
	usesOf map[string][]int // of the names that were asked for
	needs  []need           // by expression
}

func (f *File) Folder() string { return path.Dir(f.Path) }

// Named lists the file's definitions of a name, at any depth.
func (f *File) Named(name string) []Def {
	if f.byName == nil {
		f.byName = make(map[string][]Def, len(f.Definitions))
		all := make([]Def, len(f.Definitions))
		for i := range f.Definitions {
			all[i] = Def{f, i}
			if name := f.Definitions[i].Name; f.byName[name] == nil {
				f.byName[name] = all[i : i+1 : i+1]
			} else {
				f.byName[name] = append(f.byName[name], all[i])
			}
		}
	}
	return f.byName[name]
}

// ReferencesNamed lists the indexes of the file's references that have a name.
func (f *File) ReferencesNamed(name string) []int {
	found, ok := f.usesOf[name]
	if ok {
		return found
	}
	for i := range f.References {
		if f.References[i].Name == name {
			found = append(found, i)
		}
	}
	if f.usesOf == nil {
		f.usesOf = map[string][]int{}
	}
	f.usesOf[name] = found
	return found
}

// Declared lists the definitions of a name directly inside a definition, or in the file if parent is -1.
func (f *File) Declared(parent int, name string) []Def {
	var found []Def
	for _, d := range f.Named(name) {
		definition := d.Get()
		if definition.Parent == parent && definition.Receiver == 0 && definition.Kind != facts.TestCase &&
			(parent >= 0 || !d.IsMember()) {
			found = append(found, d)
		}
	}
	return found
}

// Def is a definition of the project or of a prelude.
type Def struct {
	File  *File
	Index int
}

func (d Def) Get() *facts.Definition { return &d.File.Definitions[d.Index] }
func (d Def) symbol() Symbol         { return Symbol{d.File.Path, d.Index} }

func (d Def) Parent() (Def, bool) {
	p := d.Get().Parent
	return Def{d.File, p}, p >= 0
}

// Children lists the definitions of a kind directly inside d.
func (d Def) Children(kind facts.Kind) []Def {
	var found []Def
	for i, all := d.Index+1, d.File.Definitions; i < len(all) && all[i].Parent >= d.Index; i++ {
		if all[i].Kind == kind && all[i].Parent == d.Index {
			found = append(found, Def{d.File, i})
		}
	}
	return found
}

func (d Def) IsMember() bool {
	k := d.Get().Kind
	return k == facts.Method || k == facts.Constructor || k == facts.Field
}

func (d Def) IsType() bool { return d.Get().Kind.IsType() }

// HoldsValue reports whether reading the definition gives its Type.
func (d Def) HoldsValue() bool {
	k := d.Get().Kind
	return k == facts.Variable || k == facts.Constant || k == facts.Field || d.Get().Is(facts.Property)
}

// receiver is the type that the definition is added to, by itself or by the block around it.
func (d Def) receiver() facts.ExprID {
	if p, ok := d.Parent(); ok && d.Get().Receiver == 0 && p.Get().Kind == facts.Module {
		return p.Get().Receiver
	}
	return d.Get().Receiver
}

// need is what an expression takes from its environment.
type need uint8

const (
	needsKnown need = 1 << iota
	needsSelf
	needsTypeParams
)

func (f *File) need(id facts.ExprID) need {
	if f.needs == nil {
		f.needs = make([]need, len(f.Exprs))
	}
	if f.needs[id] != 0 {
		return f.needs[id]
	}
	f.needs[id] = needsKnown
	e := &f.Exprs[id]
	n := f.need(e.A)
	for _, part := range e.List {
		n |= f.need(part)
	}
	switch e.Op {
	case facts.OpSelf:
		n |= needsSelf
	case facts.OpTypeParam:
		n |= needsTypeParams
	case facts.OpInstance:
		if f.TypeVariables && f.Exprs[e.A].Op != facts.OpDef {
			n |= needsTypeParams
		}
	}
	f.needs[id] = n
	return n
}

// Within reports whether d, whose index may be -1, is outer or lies inside it.
func (d Def) Within(outer Def) bool {
	for d.Index > outer.Index {
		d, _ = d.Parent()
	}
	return d == outer
}

// PreferDefs keeps the definitions that pass, or all if none does.
func PreferDefs(defs []Def, keep func(Def) bool) []Def {
	if !slices.ContainsFunc(defs, keep) {
		return defs
	}
	return slices.DeleteFunc(defs, func(d Def) bool { return !keep(d) })
}

// IsLocal reports whether a definition can only be named inside the function around it.
func IsLocal(d Def) bool {
	parent, ok := d.Parent()
	return ok && !d.IsMember() && !d.File.KeysAreMembers && (parent.Get().Kind.Callable() || parent.Get().Kind == facts.TestCase)
}

func (f *File) ExportsName(name string) bool {
	return slices.ContainsFunc(f.Exports, func(b facts.Binding) bool { return b.Name == name })
}

// Symbol is a definition, by its index in the facts of a file.
type Symbol struct {
	Path  string
	Index int
}

func Symbols(defs []Def) []Symbol {
	var list []Symbol
	for _, d := range defs {
		if !d.File.IsPrelude && !slices.Contains(list, d.symbol()) {
			list = append(list, d.symbol())
		}
	}
	return list
}
