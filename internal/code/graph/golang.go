package graph

import (
	"go/token"
	"path"
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/code/lang"
)

func init() { dialects["go"] = goDialect }

func goDialect() *dialect {
	return &dialect{
		newLayout: func(g *Graph) layout { return &goLayout{Graph: g, packages: map[string]values{}} },
		prelude:   "standard.go",
		library:   func(module, name string) string { return path.Base(module) + "_" + name },
		typed:     true, structural: true, explicitSelf: true,
	}
}

// goLayout finds packages through every go.mod of the repository, which covers
// workspaces and local replacements alike.
type goLayout struct {
	*Graph
	modules  []goModule // longest path first
	loaded   bool
	packages map[string]values
}

type goModule struct{ path, folder string }

func (l *goLayout) load() {
	l.loaded = true
	for _, entry := range l.view.Snapshot().Files() {
		if path.Base(entry.Path) != "go.mod" {
			continue
		}
		content, _ := l.view.Snapshot().Text(entry.Path)
		for line := range strings.Lines(content) {
			line, _, _ = strings.Cut(line, "//")
			switch fields := strings.Fields(strings.TrimPrefix(strings.TrimSpace(line), "replace ")); {
			case len(fields) == 2 && fields[0] == "module":
				l.modules = append(l.modules, goModule{strings.Trim(fields[1], "\"`"), path.Dir(entry.Path)})
			case len(fields) >= 3 && fields[len(fields)-2] == "=>" && strings.HasPrefix(fields[len(fields)-1], "."):
				l.modules = append(l.modules, goModule{fields[0], path.Join(path.Dir(entry.Path), fields[len(fields)-1])})
			}
		}
	}
	slices.SortStableFunc(l.modules, func(x, y goModule) int { return len(y.path) - len(x.path) })
}

func (l *goLayout) module(from *file, specifier string) values {
	found, ok := l.packages[specifier]
	if !ok {
		found = l.findPackage(from, specifier)
		l.packages[specifier] = found
	}
	return found
}

func (l *goLayout) findPackage(from *file, specifier string) values {
	if !l.loaded {
		l.load()
	}
	result := externalModule(specifier)
	for _, m := range l.modules {
		rest, ok := strings.CutPrefix(specifier+"/", m.path+"/")
		if !ok {
			continue
		}
		folder := path.Join(m.folder, rest)
		if len(l.filesOf(folder)) > 0 {
			return moduleValue(&module{family: from.family, path: folder})
		}
		// Another major version, or a sibling module, may share the prefix.
		if manifest, _ := l.view.Snapshot().Text(path.Join(m.folder, "go.mod")); !strings.Contains(manifest, m.path+"/") && manifest != "" {
			result = gone
		}
	}
	// Without a go.mod, the end of an import path is its folder.
	if first, rest, _ := strings.Cut(specifier, "/"); len(l.modules) == 0 && strings.Contains(first, ".") {
		for ; rest != ""; _, rest, _ = strings.Cut(rest, "/") {
			if len(l.filesOf(rest)) > 0 {
				return moduleValue(&module{family: from.family, path: rest})
			}
		}
	}
	return result
}

// filesOf lists the files of the package in a folder, without its tests.
func (l *goLayout) filesOf(folder string) []string {
	var paths []string
	for _, entry := range l.view.Snapshot().Under(folder) {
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

func (l *goLayout) member(m *module, name string) values {
	inPackage := func(file string) bool { return inFolder(file, m.path) }
	return l.topLevel(m.family, name, inPackage, func(f *file) bool {
		return !strings.HasSuffix(f.Package, "_test") && f.Package != "main"
	}).or(absent)
}

func (l *goLayout) visible(from *file, name string) values {
	if from.isPrelude {
		return nil
	}
	folder := from.folder()
	inPackage := func(file string) bool { return inFolder(file, folder) }
	if found := l.topLevel(from.family, name, inPackage, func(f *file) bool { return f.Package == from.Package }); len(found) > 0 {
		return found
	}
	switch name {
	case "error":
		return nil
	case "min", "max", "copy", "delete", "close", "clear", "recover", "print", "println", "real", "imag", "complex":
		return external
	}
	// A package need not be named after its folder.
	for _, imp := range from.Imports {
		if files := l.imported(from, imp); imp.Alias == "" && len(files) > 0 {
			if f := l.file(files[0]); f != nil && f.Package == name {
				return l.module(from, imp.Module)
			}
		}
	}
	return nil
}

func (l *goLayout) imported(from *file, imp lang.Import) []string {
	if v := l.module(from, imp.Module)[0]; v.kind == moduleKind {
		return l.filesOf(v.module.path)
	}
	return nil
}

func (l *goLayout) extends(path string, owner def) bool { return inFolder(path, owner.file.folder()) }

func (l *goLayout) reach(d def) func(string) bool {
	folder := d.file.folder()
	if !token.IsExported(d.get().Name) {
		return func(file string) bool { return inFolder(file, folder) }
	}
	if d.isMember() || folder == "." {
		return nil
	}
	if _, isRoot := l.view.Snapshot().Lookup(path.Join(folder, "go.mod")); isRoot {
		return nil
	}
	// An importer spells out the folder's name.
	importers := map[string]bool{}
	for _, entry := range l.filesMentioning(path.Base(folder)) {
		importers[entry.Path] = true
	}
	return func(file string) bool { return importers[file] || inFolder(file, folder) }
}

// mayImplement reports whether a method could implement a type from outside
// the project, whose name follows its import path. That takes a sign: the
// method's file knows the package, or the method's name is telling. The prelude
// has the standard library's usual interfaces.
func mayImplement(method def, typeName string) bool {
	if typeName == "" {
		return isDistinctive(method.get().Name)
	}
	host, _, _ := strings.Cut(typeName, "/")
	return (strings.Contains(host, ".") && host != typeName || isDistinctive(method.get().Name)) &&
		slices.ContainsFunc(method.file.Imports, func(imp lang.Import) bool { return strings.HasPrefix(typeName, imp.Module+".") })
}
