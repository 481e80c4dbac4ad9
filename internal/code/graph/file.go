package graph

import (
	"path"

	"github.com/dossier/dossier/internal/code/lang"
)

// file is a parsed file, with tables that are built on first use.
type file struct {
	*lang.Facts
	*family
	path      string
	isPrelude bool

	byName map[string][]def
	usesOf map[string][]int // of the names that were asked for
	needs  []need           // by expression
}

// file returns nil unless the path is that of a parsed file.
func (g *Graph) file(path string) *file {
	f, ok := g.files[path]
	if ok {
		return f
	}
	if entry := g.view.File(path); entry != nil && entry.Language != nil {
		if facts, fam := g.view.Facts(path), g.family(entry.Language.Family); facts != nil && fam != nil {
			f = &file{Facts: facts, family: fam, path: path}
		}
	}
	g.files[path] = f
	return f
}

func (f *file) folder() string { return path.Dir(f.path) }

// named lists the file's definitions of a name, at any depth.
func (f *file) named(name string) []def {
	if f.byName == nil {
		f.byName = make(map[string][]def, len(f.Definitions))
		all := make([]def, len(f.Definitions))
		for i := range f.Definitions {
			all[i] = def{f, i}
			if name := f.Definitions[i].Name; f.byName[name] == nil {
				f.byName[name] = all[i : i+1 : i+1]
			} else {
				f.byName[name] = append(f.byName[name], all[i])
			}
		}
	}
	return f.byName[name]
}

// referencesNamed lists the indexes of the file's references that have a name.
func (f *file) referencesNamed(name string) []int {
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

// declared lists the definitions of a name directly inside a definition, or in the file if parent is -1.
func (f *file) declared(parent int, name string) []def {
	var found []def
	for _, d := range f.named(name) {
		definition := d.get()
		if definition.Parent == parent && definition.Receiver == 0 && definition.Kind != lang.TestCase &&
			(parent >= 0 || !d.isMember()) {
			found = append(found, d)
		}
	}
	return found
}

// def is a definition of the project or of a prelude.
type def struct {
	file  *file
	index int
}

func (d def) get() *lang.Definition { return &d.file.Definitions[d.index] }
func (d def) symbol() Symbol        { return Symbol{d.file.path, d.index} }

func (d def) parent() (def, bool) {
	p := d.get().Parent
	return def{d.file, p}, p >= 0
}

// children lists the definitions of a kind directly inside d.
func (d def) children(kind lang.Kind) []def {
	var found []def
	for i, all := d.index+1, d.file.Definitions; i < len(all) && all[i].Parent >= d.index; i++ {
		if all[i].Kind == kind && all[i].Parent == d.index {
			found = append(found, def{d.file, i})
		}
	}
	return found
}

func (d def) isMember() bool {
	k := d.get().Kind
	return k == lang.Method || k == lang.Constructor || k == lang.Field
}

func (d def) isType() bool { return d.get().Kind.IsType() }

// holdsValue reports whether reading the definition gives its Type.
func (d def) holdsValue() bool {
	k := d.get().Kind
	return k == lang.Variable || k == lang.Constant || k == lang.Field || d.get().Is(lang.Property)
}

// receiver is the type that the definition is added to, by itself or by the block around it.
func (d def) receiver() lang.ExprID {
	if p, ok := d.parent(); ok && d.get().Receiver == 0 && p.get().Kind == lang.Module {
		return p.get().Receiver
	}
	return d.get().Receiver
}

// need is what an expression takes from its environment.
type need uint8

const (
	needsKnown need = 1 << iota
	needsSelf
	needsTypeParams
)

func (f *file) need(id lang.ExprID) need {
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
	case lang.OpSelf:
		n |= needsSelf
	case lang.OpTypeParam:
		n |= needsTypeParams
	case lang.OpInstance:
		if f.typeVariables && f.Exprs[e.A].Op != lang.OpDef {
			n |= needsTypeParams
		}
	}
	f.needs[id] = n
	return n
}
