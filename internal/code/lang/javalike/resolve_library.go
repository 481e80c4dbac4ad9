package javalike

import (
	"slices"
	"strconv"

	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/code/resolve"
)

// FromLibrary holds for a whole namespace, to which anyone may add, and for a name in one that is a library's.
func (l *Layout) FromLibrary(f *resolve.File, imp facts.Import) bool {
	return imp.Name == facts.Wildcard || l.isLibrarys(f, imp.Module)
}

func (l *Layout) isLibrarys(f *resolve.File, namespace string) bool {
	own := f.Package
	if len(f.Definitions) > 0 {
		own = l.namespaceAt(f.Def(0))
	}
	return l.isStandard(namespace) || len(l.filesOf(f.Family, namespace)) == 0 && l.Outside.InDependency(f, namespace, own)
}

// NowFromLibrary holds for a name that a library's namespace may have, if the file spells that out or imports all of it.
// Where a library's names need no import, it also holds unless the file meant the project's by that name and has no new import.
func (l *Layout) NowFromLibrary(f *resolve.File, r *facts.Reference, before *resolve.File, _ []string) bool {
	if _, imported := f.ImportOf(r); imported {
		return false
	}
	var meant []resolve.Def
	if before != nil {
		meant = before.Meant(f, r)
	}
	if !f.IsBare(r) {
		return slices.ContainsFunc(meant, func(d resolve.Def) bool { return d.IsType() && l.isLibrarys(f, l.namespaceAt(d)) })
	}
	if l.rules(f).OpenGlobals && (len(meant) == 0 || before.Language != f.Language || len(f.NewImports(before)) > 0) {
		return true
	}
	unlisted := false
	for _, namespace := range l.wholeImports(f, f.Def(int(f.Exprs[r.Target].N))) {
		if l.isListed(f, r, namespace) {
			return true
		}
		unlisted = unlisted || !f.Language.Builtins.Knows(namespace) && len(l.filesOf(f.Family, namespace)) == 0 &&
			!slices.ContainsFunc(meant, func(d resolve.Def) bool { return l.namespaceAt(d) == namespace && !l.isLibrarys(f, namespace) })
	}
	return unlisted && (len(meant) == 0 || slices.ContainsFunc(meant, func(d resolve.Def) bool { return l.mayHaveHidden(f, before, d) }))
}

// wholeImports lists the namespaces and library types of which a place sees every name.
func (l *Layout) wholeImports(f *resolve.File, place resolve.Def) []string {
	namespaces := slices.Clone(l.rules(f).DefaultImports)
	for _, x := range l.importsAt(place, facts.Wildcard) {
		for _, source := range l.Eval.Read(x) {
			if source.Kind == resolve.ModuleKind {
				namespaces = append(namespaces, source.Module.Name)
			}
		}
	}
	return namespaces
}

// isListed reports whether a namespace is known to have a name, with as many type parameters where that matters.
func (l *Layout) isListed(f *resolve.File, r *facts.Reference, namespace string) bool {
	name, e := r.Name, &f.Exprs[r.Target]
	if l.rules(f).TypesDifferByArity && e.Op == facts.OpTypeName && len(e.List) > 0 {
		name += "`" + strconv.Itoa(len(e.List))
	}
	isMethod := e.Op == facts.OpName && e.List != nil
	return !isMethod && f.Language.Builtins.Has(namespace, name)
}

// mayHaveHidden reports whether a definition could have hidden a library's of the same name from a file. One that
// came by the same way as the library's would have been ambiguous, unless the library's import is new.
func (l *Layout) mayHaveHidden(f, before *resolve.File, d resolve.Def) bool {
	if len(f.NewImports(before)) > 0 {
		return true
	}
	if _, owned := d.Parent(); owned && d.IsMember() {
		return false
	}
	name, home := d.Get().Name, l.namespaceAt(d)
	return d.File == before || len(l.importsAt(before.Def(-1), name)) > 0 ||
		slices.Contains(l.namespacesAround(before.Def(min(0, len(before.Definitions)-1))), home)
}
