package graph

import (
	"path"
	"slices"

	"github.com/dossier/dossier/internal/code/lang"
)

// name finds what a name that is not local means inside a container, or in the file if that is -1.
func (g *Graph) name(f *file, container int, name string) values {
	for c := container; c >= 0; c = f.Definitions[c].Parent {
		if found := g.inContainer(def{f, c}, name); found.found() {
			return found
		} else if found = g.bound(f, c, name); len(found) > 0 {
			return found
		}
	}
	if found := g.inFile(f, name); len(found) > 0 {
		if len(found.defs()) > 0 && f.overloads {
			return found.with(f.layout.visible(f, name).filter(isCallable))
		}
		return found
	}
	if found := f.layout.visible(f, name); len(found) > 0 {
		return found
	}
	var imported values
	for c := container; ; c = f.Definitions[c].Parent {
		if imported = imported.with(g.wildcards(f, f.Bindings, c, name)); imported.found() {
			return imported.filter(func(v *value) bool { return v.kind > externalKind })
		}
		if c < 0 {
			break
		}
	}
	return f.standard(name).or(imported).or(g.inherited(f, container, name)).or(unbound)
}

func isCallable(v *value) bool { return v.kind == namedKind && v.def.get().Kind.Callable() }

// inContainer finds a bare name among the members of a definition around it.
func (g *Graph) inContainer(c def, name string) values {
	d := c.get()
	switch {
	case c.file.implicitThis && (c.isType() || d.Receiver != 0):
		return g.selected(c.file, g.selfOf(c), name)
	case d.Kind == lang.Module && d.Receiver == 0:
		return g.member(&value{kind: namedKind, def: c}, name)
	case c.file.classScope && c.isType():
		return namedValues(c.file.declared(c.index, name))
	}
	return nil
}

// inherited says whether a bare name could come from a base that is not known.
func (g *Graph) inherited(f *file, container int, name string) values {
	for c := container; c >= 0 && f.implicitThis; c = f.Definitions[c].Parent {
		if found := g.inContainer(def{f, c}, name); len(found) > 0 && !found.missing() {
			return found
		}
	}
	return nil
}

// selfOf is the receiver inside a type, or inside a definition that adds to one.
func (g *Graph) selfOf(d def) values {
	if d.isType() {
		return values{{kind: instanceKind, def: d}}
	}
	return g.read(thunk{file: d.file, id: d.get().Receiver})
}

// inFile finds a name that the file defines or imports at its top level.
func (g *Graph) inFile(f *file, name string) values {
	return namedValues(f.declared(-1, name)).with(g.bound(f, -1, name))
}

// bound finds a name that an import binds inside a definition, or in the file if within is -1.
func (g *Graph) bound(f *file, within int, name string) values {
	return g.listed(f, f.Bindings, within, name)
}

func (g *Graph) listed(f *file, list []lang.Binding, within int, name string) values {
	var found values
	for _, binding := range list {
		if binding.Name == name && binding.Within == within {
			found = found.with(g.eval(thunk{file: f, id: binding.Value}))
		}
	}
	return found
}

// wildcards finds a name in the modules whose every member the list takes. It
// gives nothing if they are known to lack it.
func (g *Graph) wildcards(f *file, list []lang.Binding, within int, name string) values {
	var doubt values
	for _, binding := range slices.Backward(list) {
		if binding.Name != lang.Wildcard || binding.Within != within {
			continue
		}
		found := g.selected(nil, g.read(thunk{file: f, id: binding.Value}), name)
		if found.found() {
			return found
		}
		doubt = doubt.with(found.filter(func(v *value) bool { return !v.missing() }))
	}
	return doubt
}

// exported finds a name that other files can take from a file.
func (g *Graph) exported(f *file, name string) values {
	var found values
	if f.explicitExports {
		found = g.listed(f, f.Exports, -1, name).or(g.wildcards(f, f.Exports, -1, name))
	} else {
		found = g.inFile(f, name).or(g.wildcards(f, f.Bindings, -1, name))
	}
	if f.Partial {
		return found.or(unknown)
	}
	return found.or(absent)
}

// topLevel finds a name among the top-level definitions of the family's files that pass the tests.
func (g *Graph) topLevel(fam *family, name string, within func(path string) bool, keep func(*file) bool) values {
	var found []def
	for _, d := range g.definitions(name, fam, within) {
		if (keep == nil || keep(d.file)) && slices.Contains(d.file.declared(-1, name), d) {
			found = append(found, d)
		}
	}
	return namedValues(found)
}

// injected finds the provider of a function's parameter: in its class, its
// file, or the nearest conftest.py above.
func (g *Graph) injected(user def, name string) values {
	providers := func(vs values) values {
		return vs.filter(func(v *value) bool {
			return v.kind == namedKind && v.def != user && v.def.get().Is(lang.Provider)
		})
	}
	var found values
	if class, ok := user.parent(); ok && class.isType() {
		found = providers(g.member(g.selfOf(class)[0], name))
	}
	found = found.or(providers(g.exported(user.file, name)))
	for folder := range foldersAbove(user.file.path) {
		if shared := g.file(path.Join(folder, "conftest.py")); shared != nil && len(found) == 0 {
			found = providers(g.exported(shared, name))
		}
	}
	return found
}
