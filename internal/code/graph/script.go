package graph

import (
	"path"
	"strings"

	"github.com/dossier/dossier/internal/code/lang"
)

func init() { dialects["script"] = scriptDialect }

func scriptDialect() *dialect {
	return &dialect{
		newLayout: func(g *Graph) layout {
			return &scriptLayout{Graph: g, resolved: map[[2]string]resolution{}, configs: map[string]*scriptConfig{}}
		},
		prelude: "standard.ts",
		library: func(module, name string) string { return strings.TrimSuffix(module, ".default") + "_" + name },
		list:    "Array",
		index:   []string{"$item"}, each: []string{"$each"}, await: []string{"$await"},
		explicitExports: true, keysAreMembers: true,
	}
}

func isJavaScript(file string) bool {
	switch path.Ext(file) {
	case ".js", ".jsx", ".mjs", ".cjs":
		return true
	}
	return false
}

// scriptLayout resolves modules as TypeScript and Node do. A module is a file.
type scriptLayout struct {
	*Graph
	resolved map[[2]string]resolution
	configs  map[string]*scriptConfig
	packages map[string]*scriptPackage // by name
}

// resolution is where a specifier leads: to a file, or else perhaps to where one should be.
type resolution struct {
	file  string
	local bool
}

func (l *scriptLayout) module(from *file, specifier string) values {
	r := l.resolve(from.path, specifier)
	f := l.file(r.file)
	switch {
	case f != nil:
		return moduleValue(&module{family: from.family, path: r.file}).with(l.listed(f, f.Exports, -1, lang.WholeModule))
	case r.file != "":
		return unknown
	case r.local:
		return gone
	}
	return externalModule(specifier)
}

func (l *scriptLayout) member(m *module, name string) values {
	f := l.file(m.path)
	if name != defaultExport {
		return l.exported(f, name)
	}
	// The default of a CommonJS module or a component is the module itself.
	whole := l.listed(f, f.Exports, -1, lang.WholeModule)
	if found := l.listed(f, f.Exports, -1, name).or(whole); len(found) > 0 {
		return found
	}
	if isJavaScript(f.path) || f.Scripts != nil || f.Partial {
		return moduleValue(m)
	}
	return absent
}

// visible finds a global, which a file that is not a module defines.
func (l *scriptLayout) visible(from *file, name string) values {
	if from.isPrelude || strings.Contains(scriptGlobals, " "+name+" ") {
		return from.standard(name).or(external)
	}
	found := l.topLevel(from.family, name, nil, func(f *file) bool {
		return len(f.Exports) == 0 && len(f.Imports) == 0 && f.Scripts == nil || strings.HasSuffix(f.path, ".d.ts") && len(f.Exports) == 0
	})
	// Nothing says that a script is loaded beside this file, if another has the name too.
	if len(found) > 1 || len(found) == 1 && isJavaScript(found[0].def.file.path) && len(from.Imports) > 0 {
		return unknown
	}
	return found
}

const scriptGlobals = " Array Boolean Buffer Date Error Event File Function Headers JSON Map Math Node Number Object" +
	" Promise Proxy Reflect RegExp Request Response Set String Symbol URL URLSearchParams WeakMap WeakSet afterAll" +
	" afterEach atob beforeAll beforeEach btoa clearInterval clearTimeout console crypto describe document expect exports" +
	" fetch globalThis isFinite isNaN it module navigator parseFloat parseInt performance process queueMicrotask require" +
	" setInterval setTimeout structuredClone test window "

func (l *scriptLayout) extends(file string, owner def) bool {
	return isJavaScript(file) && owner.get().Kind != lang.Module
}

func (l *scriptLayout) reach(d def) func(string) bool {
	if strings.HasPrefix(d.get().Name, "#") {
		return func(file string) bool { return file == d.file.path }
	}
	return nil
}

func (l *scriptLayout) imported(from *file, imp lang.Import) []string {
	if r := l.resolve(from.path, imp.Module); r.file != "" {
		return []string{r.file}
	}
	return nil
}

func (l *scriptLayout) resolve(from, specifier string) resolution {
	key := [2]string{path.Dir(from), specifier}
	r, ok := l.resolved[key]
	if !ok {
		specifier, _, _ = strings.Cut(specifier, "?")
		if specifier == "." || specifier == ".." || strings.HasPrefix(specifier, "./") || strings.HasPrefix(specifier, "../") {
			target := path.Join(key[0], specifier)
			if strings.HasSuffix(specifier, "/") || strings.HasSuffix(specifier, ".") {
				r.file = l.inFolder(target)
			} else {
				r.file = l.fileAt(target)
			}
			r.local = !strings.HasPrefix(target, "..")
		} else {
			r = l.resolveBare(from, specifier)
		}
		l.resolved[key] = r
	}
	return r
}

func (l *scriptLayout) resolveBare(from, specifier string) resolution {
	aliased := l.resolveAlias(from, specifier)
	if aliased.file != "" {
		return aliased
	}
	if file := l.resolvePackage(from, specifier); file != "" {
		return resolution{file: file}
	}
	// Bundlers' usual aliases for the source folder are often set only in their own config.
	for prefix, folder := range map[string]string{"@/": "src", "~/": "src", "$lib/": "src/lib"} {
		if rest, ok := strings.CutPrefix(specifier, prefix); ok {
			for above := range foldersAbove(from) {
				if file := l.fileAt(path.Join(above, folder, rest)); file != "" {
					return resolution{file: file}
				}
			}
		}
	}
	return aliased
}

// fileAt finds the file that a path means, trying extensions and then a folder.
func (l *scriptLayout) fileAt(target string) string {
	if file := l.withExtension(target); file != "" {
		return file
	}
	return l.inFolder(target)
}

func (l *scriptLayout) withExtension(target string) string {
	// TypeScript is imported by the name of what it compiles to.
	stem, extensions := target, []string{"", ".ts", ".tsx", ".js", ".jsx", ".mjs", ".cjs", ".d.ts", ".mts", ".cts", ".vue", ".svelte", ".json"}
	switch extension := path.Ext(target); extension {
	case ".js", ".jsx":
		stem, extensions = strings.TrimSuffix(target, extension), []string{".ts", ".tsx", extension, ".jsx", ".d.ts"}
	case ".mjs", ".cjs":
		stem, extensions = strings.TrimSuffix(target, extension), []string{extension[:2] + "ts", extension}
	}
	for _, extension := range extensions {
		if _, ok := l.view.Snapshot().Lookup(stem + extension); ok {
			return stem + extension
		}
	}
	return ""
}

func (l *scriptLayout) inFolder(folder string) string {
	if file := l.withExtension(path.Join(folder, "index")); file != "" {
		return file
	}
	if p := l.readPackage(path.Join(folder, "package.json")); p != nil {
		return l.entryOf(p, ".")
	}
	return ""
}
