package resolve

import (
	"path"
	"slices"

	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/code/parse"
)

// Facts lets a File embed its facts under that name.
type Facts = facts.File

// File is a parsed file, with tables that are built on first use.
type File struct {
	*Facts
	*Family
	Path      string
	Language  *parse.Language
	IsPrelude bool

	byName map[string][]Def
	usesOf Memo[string, []int] // of the names that were asked for
	needs  []need              // by expression
}

// Folder is "." for the root.
func (f *File) Folder() string { return path.Dir(f.Path) }

// At is one of the file's expressions, outside any call or generic.
func (f *File) At(id facts.ExprID) Expr { return Expr{File: f, ID: id} }

// Def is one of the file's definitions. With the index -1, it stands for the top level.
func (f *File) Def(index int) Def { return Def{f, index} }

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
	return f.usesOf.Get(name, func() (found []int) {
		for i := range f.References {
			if f.References[i].Name == name {
				found = append(found, i)
			}
		}
		return found
	})
}

// Declared lists the definitions of a name directly inside a definition, or in the file if parent is -1. The list may be shared.
func (f *File) Declared(parent int, name string) []Def {
	return Filter(f.Named(name), func(d Def) bool {
		definition := d.Get()
		return definition.Parent == parent && definition.Receiver == 0 && definition.Kind != facts.TestCase && (parent >= 0 || !d.IsMember())
	})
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

// ExportsName reports whether the name is among the file's exports.
func (f *File) ExportsName(name string) bool {
	return slices.ContainsFunc(f.Exports, func(b facts.Binding) bool { return b.Name == name })
}

// IsCallback reports whether an argument is a function that is written in place.
func (f *File) IsCallback(arg facts.ExprID) bool {
	e := &f.Exprs[arg]
	return e.Op == facts.OpFunc || e.Op == facts.OpEntry && f.Exprs[e.A].Op == facts.OpFunc
}

// IsTypeParam reports whether a type is just a type parameter.
func (f *File) IsTypeParam(id facts.ExprID) bool { return f.Exprs[id].Op == facts.OpTypeParam }
