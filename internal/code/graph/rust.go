package graph

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/dossier/dossier/internal/code/lang"
)

func init() { dialects["rust"] = rustDialect }

func rustDialect() *dialect {
	return &dialect{
		newLayout: func(g *Graph) layout { return &rustLayout{Graph: g, parents: map[*file]values{}} },
		prelude:   "standard.rs",
		library:   rustLibrary,
		index:     []string{"index"}, each: []string{"into_iter", "next", "unwrap"}, await: []string{"poll", "unwrap"},
		typed: true, overloads: true, explicitSelf: true, extensions: true,
	}
}

func rustLibrary(module, name string) string {
	if crate, _, _ := strings.Cut(module, "."); crate == "std" && strings.HasSuffix(module, lang.ModuleSuffix) || name == "Result" {
		return name
	}
	return ""
}

// rustLayout gives each module as the file that holds it.
type rustLayout struct {
	*Graph
	packages  map[string]*cargoManifest // by folder
	libraries map[string]string         // the root file of each package's library, by the package's name
	parents   map[*file]values
}

type cargoManifest struct {
	Package struct{ Name string }
	Lib     struct{ Name, Path string }
	cargoDependencies
	Target map[string]cargoDependencies
}

type cargoDependencies struct {
	Dependencies      map[string]any
	DevDependencies   map[string]any `toml:"dev-dependencies"`
	BuildDependencies map[string]any `toml:"build-dependencies"`
}

// dependency returns the entry for a crate, or nil.
func (m *cargoManifest) dependency(crate string) any {
	tables := []cargoDependencies{m.cargoDependencies}
	for _, target := range slices.Sorted(maps.Keys(m.Target)) {
		tables = append(tables, m.Target[target])
	}
	for _, table := range tables {
		for _, entries := range []map[string]any{table.Dependencies, table.DevDependencies, table.BuildDependencies} {
			for _, name := range []string{crate, strings.ReplaceAll(crate, "_", "-")} {
				if entry, ok := entries[name]; ok {
					return entry
				}
			}
		}
	}
	return nil
}

func crateName(name string) string { return strings.ReplaceAll(name, "-", "_") }

func (l *rustLayout) load() {
	l.packages, l.libraries = map[string]*cargoManifest{}, map[string]string{}
	for _, entry := range l.view.Snapshot().Files() {
		if path.Base(entry.Path) != "Cargo.toml" {
			continue
		}
		// A manifest that cannot be read still marks a package.
		manifest, folder := &cargoManifest{}, path.Dir(entry.Path)
		content, _ := l.view.Snapshot().Text(entry.Path)
		_ = toml.Unmarshal([]byte(content), manifest)
		l.packages[folder] = manifest
		root := path.Join(folder, cmp.Or(manifest.Lib.Path, "src/lib.rs"))
		for _, name := range []string{manifest.Package.Name, manifest.Lib.Name} {
			if known := l.libraries[crateName(name)]; l.view.File(root) != nil && (known == "" || len(root) < len(known)) {
				l.libraries[crateName(name)] = root
			}
		}
	}
}

// packageOf returns the folder and manifest of the package that holds a file.
func (l *rustLayout) packageOf(file string) (string, *cargoManifest) {
	if l.packages == nil {
		l.load()
	}
	for folder := range foldersAbove(file) {
		if manifest := l.packages[folder]; manifest != nil {
			return folder, manifest
		}
	}
	return ".", &cargoManifest{}
}

func (l *rustLayout) extends(path string, owner def) bool {
	folder, _ := l.packageOf(owner.file.path)
	return folder == "." || strings.HasPrefix(path, folder) && path[len(folder)] == '/'
}

func (l *rustLayout) reach(d def) func(string) bool {
	if d.get().Exported {
		return nil
	}
	return func(path string) bool { return l.extends(path, d) }
}

func fileModule(f *file, path string) values {
	return moduleValue(&module{family: f.family, path: path})
}

func (l *rustLayout) module(from *file, specifier string) values {
	if name, ok := strings.CutSuffix(specifier, lang.MacroSuffix); ok {
		return l.macro(from, name)
	}
	switch specifier {
	case "self":
		return fileModule(from, from.path)
	case "crate":
		return fileModule(from, l.root(from).path)
	}
	if child := l.child(from, specifier); child != "" {
		return fileModule(from, child)
	}
	return gone
}

// child is the file of a "mod" declaration, or "".
func (l *rustLayout) child(from *file, specifier string) string {
	name, ok := strings.CutPrefix(specifier, lang.ChildPrefix)
	if !ok {
		return ""
	}
	nested, beside := path.Join(strings.TrimSuffix(from.path, ".rs"), name), path.Join(from.folder(), name)
	for _, file := range []string{nested + ".rs", nested + "/mod.rs", beside + ".rs", beside + "/mod.rs", beside, nested} {
		if file != from.path && l.view.File(file) != nil {
			return file
		}
	}
	return ""
}

// parent finds the module that declares a file. A crate's root has none.
func (l *rustLayout) parent(f *file) values {
	found, ok := l.parents[f]
	if ok {
		return found
	}
	name := strings.TrimSuffix(strings.TrimSuffix(f.path, ".rs"), "/mod")
	folder := path.Dir(name)
	candidates := []string{path.Join(folder, "mod.rs"), folder + ".rs", path.Join(folder, "lib.rs"), path.Join(folder, "main.rs")}
	if found = l.declarer(f, candidates); found == nil && path.Base(name) != "lib" && path.Base(name) != "main" {
		candidates = nil
		for _, entry := range l.filesMentioning(path.Base(name)) {
			if strings.HasSuffix(entry.Path, ".rs") && l.extends(entry.Path, def{file: f}) {
				candidates = append(candidates, entry.Path)
			}
		}
		found = l.declarer(f, candidates)
	}
	l.parents[f] = found
	return found
}

func (l *rustLayout) declarer(child *file, candidates []string) values {
	for _, candidate := range candidates {
		f := l.file(candidate)
		if f == nil {
			continue
		}
		for _, binding := range f.Bindings {
			if e := &f.Exprs[binding.Value]; e.Op != lang.OpModule || l.child(f, e.Name) != child.path {
				continue
			}
			if binding.Within >= 0 {
				return namedValues([]def{{f, binding.Within}})
			}
			return fileModule(f, f.path)
		}
	}
	return nil
}

func (l *rustLayout) root(f *file) *file {
	const maxModuleDepth = 32
	for range maxModuleDepth {
		parent := l.parent(f)
		if parent == nil {
			break
		}
		f = l.file(pathOf(parent[0]))
	}
	// A file that nothing is seen to declare, as when a macro does it, still belongs to its library.
	folder, manifest := l.packageOf(f.path)
	if strings.HasPrefix(f.path, path.Join(folder, "src")+"/") && !strings.Contains(f.path, "/bin/") && len(f.declared(-1, "main")) == 0 {
		return cmp.Or(l.file(l.libraries[crateName(manifest.Package.Name)]), f)
	}
	return f
}

// pathOf is the file that holds a module or a definition of the project, or "".
func pathOf(v *value) string {
	switch v.kind {
	case moduleKind:
		return v.module.path
	case namedKind:
		return v.def.file.path
	}
	return ""
}

func (l *rustLayout) member(m *module, name string) values {
	f := l.file(m.path)
	switch {
	case f == nil:
		return unknown
	case name == "super":
		return l.parent(f).or(unknown)
	}
	found := l.exported(f, name)
	switch {
	case !found.missing():
		return found
	case strings.HasSuffix(name, lang.ModuleSuffix):
		return l.visible(f, name).or(gone)
	}
	// An import does not say whether it takes an item, a module or a macro.
	return l.selected(nil, moduleValue(m), name+lang.ModuleSuffix).filter(func(v *value) bool { return !v.missing() }).
		or(l.macro(f, name).filter(func(v *value) bool { return v.kind == namedKind })).or(absent)
}

// visible finds the crates that a file can name.
func (l *rustLayout) visible(from *file, name string) values {
	crate, ok := strings.CutSuffix(name, lang.ModuleSuffix)
	switch {
	case !ok || from.isPrelude:
		return nil
	case crate == "std" || crate == "core" || crate == "alloc":
		return externalModule("std")
	}
	_, manifest := l.packageOf(from.path)
	dependency := manifest.dependency(crate)
	if details, ok := dependency.(map[string]any); ok {
		if renamed, ok := details["package"].(string); ok {
			crate = crateName(renamed)
		}
	}
	switch root := l.libraries[crate]; {
	case root != "":
		return fileModule(from, root)
	case dependency != nil:
		return externalModule(crate)
	}
	return nil
}

// macro finds a macro_rules macro: in the file, in its crate or the one that its path names, or exported by another.
func (l *rustLayout) macro(from *file, macroPath string) values {
	name := lastPart(macroPath)
	for _, imp := range from.Imports {
		if imp.Name == macroPath && imp.Module != "" {
			macroPath = imp.Module
		}
	}
	home := l.root(from)
	if crate, _, _ := strings.Cut(macroPath, "::"); macroPath != name {
		switch found := l.visible(from, crate+lang.ModuleSuffix); {
		case found.has(externalKind):
			return external
		case len(found) > 0:
			home = l.file(pathOf(found[0]))
		}
	}
	macros := slices.DeleteFunc(l.definitions(name, from.family, nil), func(d def) bool {
		return d.get().Kind != lang.Macro || d.file != from && l.root(d.file) != home && (!d.get().Exported || isStandardRustMacro(name))
	})
	macros = preferDefs(macros, func(d def) bool { return d.file == from })
	macros = preferDefs(macros, func(d def) bool { return l.root(d.file) == home })
	// A procedural macro is a function, and may be re-exported.
	if len(macros) == 0 && (isStandardRustMacro(name) || len(l.definitions(name, from.family, nil)) > 0) {
		return external
	}
	return namedValues(macros).or(unbound)
}

func (l *rustLayout) imported(from *file, imp lang.Import) []string {
	if child := l.child(from, imp.Module); child != "" {
		return []string{child}
	}
	var paths []string
	for _, binding := range from.Bindings {
		if binding.Name != cmp.Or(imp.Alias, imp.Name, lastPart(imp.Module)+lang.ModuleSuffix) {
			continue
		}
		for _, v := range l.eval(thunk{file: from, id: binding.Value}) {
			if file := pathOf(v); file != "" {
				paths = append(paths, file)
			}
		}
	}
	return paths
}
