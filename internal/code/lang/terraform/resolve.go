package terraform

import (
	"path"

	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/code/resolve"
)

// Dialect takes a folder as a module, and each owner in it, such as var, as a module inside that.
func Dialect() *resolve.Dialect {
	return &resolve.Dialect{NewLayout: func(base resolve.BaseLayout) resolve.Layout { return layout{base} }, Typed: true}
}

type layout struct{ resolve.BaseLayout }

// Module is the folder that a relative path names.
func (l layout) Module(from *resolve.File, specifier string) resolve.Values {
	return resolve.ModuleValue(&resolve.Module{Family: from.Family, Path: path.Join(from.Folder(), specifier)})
}

// Member finds an owner in a folder, or a definition of an owner.
func (l layout) Member(m *resolve.Module, name string) resolve.Values {
	if m.Name == "" {
		return resolve.ModuleValue(&resolve.Module{Family: m.Family, Path: m.Path, Name: name})
	}
	inFolder := l.Files.Definitions(name, m.Family, func(file string) bool { return path.Dir(file) == m.Path })
	found := resolve.NamedValues(resolve.Filter(inFolder, func(d resolve.Def) bool { return d.Get().Owner == m.Name }))
	if l.Files.HiddenBySyntaxErrors(m.Family, name) {
		return found.Or(resolve.External)
	}
	return found.Or(resolve.Gone)
}

// Refine rules out all that was not found: every name is spelled with its owner.
func (layout) Refine(_ *resolve.File, _ *facts.Reference, _ resolve.Values, m *resolve.Resolution) {
	m.Open = false
}

// Imported lists the files of a module's folder.
func (l layout) Imported(from *resolve.File, imp facts.Import) (files []string) {
	for _, entry := range l.Source.Files() {
		if entry.In(from.Family) && path.Dir(entry.Path) == path.Join(from.Folder(), imp.Module) {
			files = append(files, entry.Path)
		}
	}
	return files
}

// Unbound holds for Terraform's own owners and the types of resources. A plain word before a dot may be a loop's variable.
func (layout) Unbound(f *resolve.File, r *facts.Reference, unbound bool) bool {
	owner := f.Exprs[f.Exprs[r.Target].A].Name
	return unbound && path.Ext(f.Path) == ".tf" && (owner == inputs || owner == locals || owner == modules || owner == outputs || resolve.IsDistinctive(owner))
}
