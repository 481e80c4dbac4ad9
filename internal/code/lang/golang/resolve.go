package golang

import (
	_ "embed"
	"go/token"
	"path"
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/code/resolve"
)

// Dialect resolves packages by folder, and interfaces by their methods.
func Dialect() *resolve.Dialect {
	return &resolve.Dialect{
		NewLayout:            func(base resolve.BaseLayout) resolve.Layout { return &layout{BaseLayout: base} },
		MayImplementExternal: mayImplement,
		Prelude:              prelude, PreludePath: "prelude.go",
		Library: func(module, name string) string { return path.Base(module) + "_" + name },
		Typed:   true, Structural: true, ExplicitSelf: true,
	}
}

// layout finds packages through every go.mod of the repository, which covers
// workspaces and local replacements alike.
type layout struct {
	resolve.BaseLayout
	modules  []module // longest path first; nil until they are read
	packages resolve.Memo[string, resolve.Values]
}

type module struct{ path, folder string }

func (l *layout) load() {
	l.modules = []module{}
	for _, entry := range l.Source.Snapshot().Files() {
		if entry.Path != "go.mod" && !strings.HasSuffix(entry.Path, "/go.mod") {
			continue
		}
		content, _ := l.Source.Snapshot().Text(entry.Path)
		for line := range strings.Lines(content) {
			line, _, _ = strings.Cut(line, "//")
			switch fields := strings.Fields(strings.TrimPrefix(strings.TrimSpace(line), "replace ")); {
			case len(fields) == 2 && fields[0] == "module":
				l.modules = append(l.modules, module{strings.Trim(fields[1], "\"`"), path.Dir(entry.Path)})
			case len(fields) >= 3 && fields[len(fields)-2] == "=>" && strings.HasPrefix(fields[len(fields)-1], "."):
				l.modules = append(l.modules, module{fields[0], path.Join(path.Dir(entry.Path), fields[len(fields)-1])})
			}
		}
	}
	slices.SortStableFunc(l.modules, func(x, y module) int { return len(y.path) - len(x.path) })
}

func (l *layout) Module(from *resolve.File, specifier string) resolve.Values {
	return l.packages.Get(specifier, func() resolve.Values { return l.findPackage(from, specifier) })
}

func (l *layout) findPackage(from *resolve.File, specifier string) resolve.Values {
	if l.modules == nil {
		l.load()
	}
	result := resolve.ExternalModule(specifier)
	for _, m := range l.modules {
		rest, ok := strings.CutPrefix(specifier+"/", m.path+"/")
		if !ok {
			continue
		}
		folder := path.Join(m.folder, rest)
		if len(l.filesOf(folder)) > 0 {
			return resolve.ModuleValue(&resolve.Module{Family: from.Family, Path: folder})
		}
		// Another major version, or a sibling module, may share the prefix.
		if manifest, _ := l.Source.Snapshot().Text(path.Join(m.folder, "go.mod")); !strings.Contains(manifest, m.path+"/") && manifest != "" {
			result = resolve.Gone
		}
	}
	// Without a go.mod, the end of an import path is its folder.
	if first, rest, _ := strings.Cut(specifier, "/"); len(l.modules) == 0 && strings.Contains(first, ".") {
		for ; rest != ""; _, rest, _ = strings.Cut(rest, "/") {
			if len(l.filesOf(rest)) > 0 {
				return resolve.ModuleValue(&resolve.Module{Family: from.Family, Path: rest})
			}
		}
	}
	return result
}

// filesOf lists the files of the package in a folder, without its tests.
func (l *layout) filesOf(folder string) []string {
	var paths []string
	for _, entry := range l.Source.Snapshot().Under(folder) {
		if strings.HasSuffix(entry.Path, ".go") && !strings.HasSuffix(entry.Path, "_test.go") && inFolder(entry.Path, folder) {
			paths = append(paths, entry.Path)
		}
	}
	return paths
}

// inFolder reports whether a file lies directly in a folder.
func inFolder(file, folder string) bool {
	slash := strings.LastIndexByte(file, '/')
	return slash < 0 && folder == "." || slash >= 0 && file[:slash] == folder
}

func (l *layout) Member(m *resolve.Module, name string) resolve.Values {
	inPackage := func(file string) bool { return inFolder(file, m.Path) }
	return l.Names.TopLevel(m.Family, name, inPackage, func(f *resolve.File) bool {
		return !strings.HasSuffix(f.Package, "_test") && f.Package != "main"
	}).Or(resolve.Absent)
}

func (l *layout) Visible(from *resolve.File, name string) resolve.Values {
	if from.IsPrelude {
		return nil
	}
	folder := from.Folder()
	inPackage := func(file string) bool { return inFolder(file, folder) }
	if found := l.Names.TopLevel(from.Family, name, inPackage, func(f *resolve.File) bool { return f.Package == from.Package }); len(found) > 0 {
		return found
	}
	switch name {
	case "error":
		return nil
	case "min", "max", "copy", "delete", "close", "clear", "recover", "print", "println", "real", "imag", "complex":
		return resolve.External
	}
	// A package need not be named after its folder.
	for _, imp := range from.Imports {
		if files := l.Imported(from, imp); imp.Alias == "" && len(files) > 0 {
			if f := l.Files.File(files[0]); f != nil && f.Package == name {
				return l.Module(from, imp.Module)
			}
		}
	}
	return nil
}

func (l *layout) Imported(from *resolve.File, imp facts.Import) []string {
	if v := l.Module(from, imp.Module)[0]; v.Kind == resolve.ModuleKind {
		return l.filesOf(v.Module.Path)
	}
	return nil
}

func (l *layout) Extends(path string, owner resolve.Def) bool {
	return inFolder(path, owner.File.Folder())
}

func (l *layout) Reach(d resolve.Def) func(string) bool {
	folder := d.File.Folder()
	if !token.IsExported(d.Get().Name) {
		return func(file string) bool { return inFolder(file, folder) }
	}
	if d.IsMember() || folder == "." || l.Files.Exists(path.Join(folder, "go.mod")) {
		return nil
	}
	// An importer spells out the folder's name.
	importers := map[string]bool{}
	for _, entry := range l.Files.Mentioning(path.Base(folder)) {
		importers[entry.Path] = true
	}
	return func(file string) bool { return importers[file] || inFolder(file, folder) }
}

// mayImplement reports whether a method could implement a type from outside
// the project, whose name follows its import path. That takes a sign: the
// method's file knows the package, or the method's name is telling. The prelude
// has the standard library's usual interfaces.
func mayImplement(method resolve.Def, typeName string) bool {
	if typeName == "" {
		return resolve.IsDistinctive(method.Get().Name)
	}
	host, _, _ := strings.Cut(typeName, "/")
	return (strings.Contains(host, ".") && host != typeName || resolve.IsDistinctive(method.Get().Name)) &&
		slices.ContainsFunc(method.File.Imports, func(imp facts.Import) bool { return strings.HasPrefix(typeName, imp.Module+".") })
}

//go:embed prelude.go.txt
var prelude string
