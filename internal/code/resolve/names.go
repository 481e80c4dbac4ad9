package resolve

import (
	"path"
	"slices"

	"github.com/dossier/dossier/internal/code/facts"
)

// Names finds what a bare name means where it stands.
type Names struct{ *Resolver }

// Lookup finds what a name that is not local means inside a container, or in the file if that is -1.
func (ns *Names) Lookup(f *File, container int, name string) Values {
	for c := container; c >= 0; c = f.Definitions[c].Parent {
		if found := ns.inContainer(Def{f, c}, name); found.Found() {
			return found
		} else if found = ns.Bound(f, c, name); len(found) > 0 {
			return found
		}
	}
	if found := ns.InFile(f, name); len(found) > 0 {
		if len(found.Defs()) > 0 && f.Overloads {
			return found.With(f.Layout.Visible(f, name).Filter(IsCallable))
		}
		return found
	}
	if found := f.Layout.Visible(f, name); len(found) > 0 {
		return found
	}
	var imported Values
	for c := container; ; c = f.Definitions[c].Parent {
		if imported = imported.With(ns.wildcards(f, f.Bindings, c, name)); imported.Found() {
			return imported.Filter(func(v *Value) bool { return v.Kind > ExternalKind })
		}
		if c < 0 {
			break
		}
	}
	return f.Standard(name).Or(imported).Or(ns.inherited(f, container, name)).Or(Unbound)
}

func IsCallable(v *Value) bool { return v.Kind == NamedKind && v.Def.Get().Kind.Callable() }

// inContainer finds a bare name among the members of a definition around it.
func (ns *Names) inContainer(c Def, name string) Values {
	d := c.Get()
	switch {
	case c.File.ImplicitThis && (c.IsType() || d.Receiver != 0):
		return ns.Members.Selected(c.File, ns.SelfOf(c), name)
	case d.Kind == facts.Module && d.Receiver == 0:
		return ns.Members.Member(&Value{Kind: NamedKind, Def: c}, name)
	case c.File.ClassScope && c.IsType():
		return NamedValues(c.File.Declared(c.Index, name))
	}
	return nil
}

// inherited says whether a bare name could come from a base that is not known.
func (ns *Names) inherited(f *File, container int, name string) Values {
	for c := container; c >= 0 && f.ImplicitThis; c = f.Definitions[c].Parent {
		if found := ns.inContainer(Def{f, c}, name); len(found) > 0 && !found.Missing() {
			return found
		}
	}
	return nil
}

// SelfOf is the receiver inside a type, or inside a definition that adds to one.
func (ns *Names) SelfOf(d Def) Values {
	if d.IsType() {
		return Values{{Kind: InstanceKind, Def: d}}
	}
	return ns.Eval.Read(Thunk{File: d.File, ID: d.Get().Receiver})
}

// InFile finds a name that the file defines or imports at its top level.
func (ns *Names) InFile(f *File, name string) Values {
	return NamedValues(f.Declared(-1, name)).With(ns.Bound(f, -1, name))
}

// Bound finds a name that an import binds inside a definition, or in the file if within is -1.
func (ns *Names) Bound(f *File, within int, name string) Values {
	return ns.Listed(f, f.Bindings, within, name)
}

func (ns *Names) Listed(f *File, list []facts.Binding, within int, name string) Values {
	var found Values
	for _, binding := range list {
		if binding.Name == name && binding.Within == within {
			found = found.With(ns.Eval.Named(Thunk{File: f, ID: binding.Value}))
		}
	}
	return found
}

// wildcards finds a name in the modules whose every member the list takes. It
// gives nothing if they are known to lack it.
func (ns *Names) wildcards(f *File, list []facts.Binding, within int, name string) Values {
	var doubt Values
	for _, binding := range slices.Backward(list) {
		if binding.Name != facts.Wildcard || binding.Within != within {
			continue
		}
		found := ns.Members.Selected(nil, ns.Eval.Read(Thunk{File: f, ID: binding.Value}), name)
		if found.Found() {
			return found
		}
		doubt = doubt.With(found.Filter(func(v *Value) bool { return !v.Missing() }))
	}
	return doubt
}

// Exported finds a name that other files can take from a file.
func (ns *Names) Exported(f *File, name string) Values {
	var found Values
	if f.ExplicitExports {
		found = ns.Listed(f, f.Exports, -1, name).Or(ns.wildcards(f, f.Exports, -1, name))
	} else {
		found = ns.InFile(f, name).Or(ns.wildcards(f, f.Bindings, -1, name))
	}
	if f.Partial {
		return found.Or(Unknown)
	}
	return found.Or(Absent)
}

// TopLevel finds a name among the top-level definitions of the family's files that pass the tests.
func (ns *Names) TopLevel(fam *Family, name string, within func(path string) bool, keep func(*File) bool) Values {
	var found []Def
	for _, d := range ns.Files.Definitions(name, fam, within) {
		if (keep == nil || keep(d.File)) && slices.Contains(d.File.Declared(-1, name), d) {
			found = append(found, d)
		}
	}
	return NamedValues(found)
}

// injected finds the provider of a function's parameter: in its class, its
// file, or the nearest conftest.py above.
func (ns *Names) injected(user Def, name string) Values {
	providers := func(vs Values) Values {
		return vs.Filter(func(v *Value) bool {
			return v.Kind == NamedKind && v.Def != user && v.Def.Get().Is(facts.Provider)
		})
	}
	var found Values
	if class, ok := user.Parent(); ok && class.IsType() {
		found = providers(ns.Members.Member(ns.SelfOf(class)[0], name))
	}
	found = found.Or(providers(ns.Exported(user.File, name)))
	for folder := range FoldersAbove(user.File.Path) {
		if shared := ns.Files.File(path.Join(folder, "conftest.py")); shared != nil && len(found) == 0 {
			found = providers(ns.Exported(shared, name))
		}
	}
	return found
}

const DefaultExport = "default"
