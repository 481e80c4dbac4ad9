package resolve

import (
	"slices"

	"github.com/dossier/dossier/internal/code/facts"
)

// Names finds what a bare name means where it stands.
type Names struct{ *Resolver }

// Lookup finds what a name that is not local means inside a container, or in the file if that is -1.
func (n *Names) Lookup(f *File, container int, name string) Values {
	for c := container; c >= 0; c = f.Definitions[c].Parent {
		if found := n.inContainer(Def{f, c}, name); found.Found() {
			return found
		} else if found = n.Bound(f, c, name); len(found) > 0 {
			return found
		}
	}
	if found := n.InFile(f, name); len(found) > 0 {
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
		if imported = imported.With(n.wildcards(f, f.Bindings, c, name)); imported.Found() {
			return imported.Filter(func(v *Value) bool { return v.Kind > ExternalKind })
		}
		if c < 0 {
			break
		}
	}
	return f.Standard(name).Or(imported).Or(n.inherited(f, container, name)).Or(Unbound)
}

// inContainer finds a bare name among the members of a definition around it.
func (n *Names) inContainer(c Def, name string) Values {
	d := c.Get()
	switch {
	case c.File.ImplicitThis && (c.IsType() || d.Receiver != 0):
		return n.Members.Selected(c.File, n.SelfOf(c), name)
	case d.Kind == facts.Module && d.Receiver == 0:
		return n.Members.Member(c.Value(), name)
	case c.File.ClassScope && c.IsType():
		return NamedValues(c.File.Declared(c.Index, name))
	}
	return nil
}

// inherited says whether a bare name could come from a base that is not known.
func (n *Names) inherited(f *File, container int, name string) Values {
	for c := container; c >= 0 && f.ImplicitThis; c = f.Definitions[c].Parent {
		if found := n.inContainer(Def{f, c}, name); len(found) > 0 && !found.Missing() {
			return found
		}
	}
	return nil
}

// SelfOf is the receiver inside a type, or inside a definition that adds to one.
func (n *Names) SelfOf(d Def) Values {
	if d.IsType() {
		return Values{{Kind: InstanceKind, Def: d}}
	}
	return n.Eval.Read(d.File.At(d.Get().Receiver))
}

// InFile finds a name that the file defines or imports at its top level.
func (n *Names) InFile(f *File, name string) Values {
	return NamedValues(f.Declared(-1, name)).With(n.Bound(f, -1, name))
}

// Bound finds a name that an import binds inside a definition, or in the file if within is -1.
func (n *Names) Bound(f *File, within int, name string) Values {
	return n.Listed(f, f.Bindings, within, name)
}

// Listed finds a name among a file's bindings or exports that are made inside a definition, or at the top if within is -1.
func (n *Names) Listed(f *File, list []facts.Binding, within int, name string) Values {
	var found Values
	for _, binding := range list {
		if binding.Name == name && binding.Within == within {
			found = found.With(n.Eval.Named(f.At(binding.Value)))
		}
	}
	return found
}

// wildcards finds a name in the modules whose every member the list takes. It
// gives nothing if they are known to lack it.
func (n *Names) wildcards(f *File, list []facts.Binding, within int, name string) Values {
	var doubt Values
	for _, binding := range slices.Backward(list) {
		if binding.Name != facts.Wildcard || binding.Within != within {
			continue
		}
		found := n.Members.Selected(nil, n.Eval.Read(f.At(binding.Value)), name)
		if found.Found() {
			return found
		}
		doubt = doubt.With(found.Filter(func(v *Value) bool { return !v.Missing() }))
	}
	return doubt
}

// Exported finds a name that other files can take from a file.
func (n *Names) Exported(f *File, name string) Values {
	otherwise := Absent
	if f.Partial {
		otherwise = Unknown
	}
	if f.ExplicitExports {
		return n.Listed(f, f.Exports, -1, name).Or(n.wildcards(f, f.Exports, -1, name)).Or(otherwise)
	}
	return n.InFile(f, name).Or(n.wildcards(f, f.Bindings, -1, name)).Or(otherwise)
}

// TopLevel finds a name among the top-level definitions of the family's files that pass the tests.
func (n *Names) TopLevel(fam *Family, name string, within func(path string) bool, keep func(*File) bool) Values {
	return NamedValues(slices.DeleteFunc(n.Files.Definitions(name, fam, within), func(d Def) bool {
		return !keep(d.File) || !slices.Contains(d.File.Declared(-1, name), d)
	}))
}

// DefaultExport is the name of the export that importers name as they like.
const DefaultExport = "default"
