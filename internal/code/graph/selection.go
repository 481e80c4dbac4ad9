package graph

import (
	"slices"

	"github.com/dossier/dossier/internal/code/lang"
)

// fieldOrMethod evaluates a member that the syntax shows to be one or the other, and reports whether t is one.
func (g *Graph) fieldOrMethod(t thunk) (values, bool) {
	e := t.expr()
	if e.Op != lang.OpMember || e.N != lang.ReadsField && e.N != lang.CallsMethod {
		return nil, false
	}
	found := g.selected(t.file, g.read(t.at(e.A)), e.Name)
	if len(found) == 0 {
		return nil, true
	}
	return found.filter(func(v *value) bool {
		return v.kind != namedKind || isCallable(v) == (e.N == lang.CallsMethod)
	}).or(unknown), true
}

// selectionFits reports whether the syntax of a member's use, as its N gives it, allows a definition.
func selectionFits(how int32, d def) bool {
	switch definition := d.get(); how {
	case lang.ReadsField:
		return !definition.Kind.Callable() || definition.Is(lang.Property)
	case lang.CallsMethod:
		return definition.Kind != lang.Field && (!d.file.explicitSelf || !definition.Is(lang.Static))
	}
	return true
}

func isStatic(v *value) bool { return v.kind == namedKind && v.def.get().Is(lang.Static) }

// generates reports whether a file exports the name with an unknown value,
// which is how languages with macros say that one may define it.
func (g *Graph) generates(fam *family, name string) bool {
	for _, entry := range g.filesMentioning(name) {
		if entry.Language == nil || entry.Language.Family != fam.name {
			continue
		}
		if f := g.file(entry.Path); f != nil && f.exportsName(name) {
			return true
		}
	}
	return false
}

func (f *file) exportsName(name string) bool {
	return slices.ContainsFunc(f.Exports, func(b lang.Binding) bool { return b.Name == name })
}

// extendsExternal reports whether the type that has a member descends from the one of that name outside the project.
func (g *Graph) extendsExternal(member def, name string) bool {
	owner, ok := g.owner(member)
	return ok && name != "" && !member.file.classSide && slices.ContainsFunc(g.ancestors(&value{kind: instanceKind, def: owner}), func(t *value) bool {
		return slices.ContainsFunc(g.bases(t), func(base *value) bool { return base.kind == externalKind && base.name == name })
	})
}
