package javascript

import (
	_ "embed"
	"path"
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/base/classify"
	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/code/resolve"
)

// Dialect serves JavaScript and TypeScript, which can import each other.
func Dialect() *resolve.Dialect {
	return &resolve.Dialect{
		NewLayout: func(base resolve.BaseLayout) resolve.Layout {
			return &layout{BaseLayout: base, configs: map[string]*tsconfig{}}
		},
		Lenient: isJavaScript,
		Prelude: prelude, PreludePath: "prelude.ts",
		Library: func(module, name string) string { return strings.TrimSuffix(module, ".default") + "_" + name },
		List:    "Array",
		Index:   []string{"$item"}, Each: []string{"$each"}, Await: []string{"$await"},
		ExplicitExports: true, KeysAreMembers: true,
	}
}

func isJavaScript(file string) bool { return classify.FormatOf(file).Language() == "javascript" }

// layout resolves modules as TypeScript and Node do. A module is a file.
type layout struct {
	resolve.BaseLayout
	resolved resolve.Memo[[2]string, resolution]
	configs  map[string]*tsconfig
	packages map[string]*packageJSON // by name
	bundlers map[string][]string     // the paths of their configs, by the folder that they serve
	aliases  resolve.Memo[string, []*tsconfig]
	nuxtApps resolve.Memo[string, *nuxtApp]

	madeGlobal resolve.Memo[string, bool]
}

// resolution is where a specifier leads: to a file, or else perhaps to where one should be.
type resolution struct {
	file  string
	local bool
}

func (l *layout) Module(from *resolve.File, specifier string) resolve.Values {
	r := l.resolve(from.Path, specifier)
	f := l.Files.File(r.file)
	switch {
	case strings.Contains(specifier, "?") && r.file != "", text.HasAny(specifier, "/$types", "/+types/"):
		return resolve.Unknown // a bundler or a router makes it, as with "./a.js?raw"
	case f != nil:
		return resolve.ModuleValue(&resolve.Module{Family: from.Family, Path: r.file}).With(l.Names.Listed(f, f.Exports, -1, facts.WholeModule))
	case r.file != "", r.local && strings.HasSuffix(specifier, ".json"): // data that is not there may be written by the build
		return resolve.Unknown
	case r.local:
		return resolve.Gone
	}
	return resolve.ExternalModule(specifier)
}

func (l *layout) Member(m *resolve.Module, name string) resolve.Values {
	f := l.Files.File(m.Path)
	if name != resolve.DefaultExport {
		return l.Names.Exported(f, name)
	}
	// The default of a CommonJS module is the module itself.
	whole := l.Names.Listed(f, f.Exports, -1, facts.WholeModule)
	if found := l.Names.Listed(f, f.Exports, -1, name).Or(whole); len(found) > 0 {
		return found
	}
	if isJavaScript(f.Path) || f.Language.HasTemplate || f.Partial {
		return resolve.ModuleValue(m)
	}
	return resolve.Absent
}

// Visible finds a global, which a file that is not a module defines.
func (l *layout) Visible(from *resolve.File, name string) resolve.Values {
	if from.IsPrelude || text.IsListed(name, globals) {
		return from.Standard(name).Or(resolve.External)
	}
	if found := l.autoImported(from, name); len(found) > 0 {
		return found
	}
	mayBeScript := func(file string) bool {
		return isJavaScript(file) || strings.HasSuffix(file, ".d.ts") || !l.Source.Mentions(file, "import") && !l.Source.Mentions(file, "export")
	}
	found := l.Names.TopLevel(from.Family, name, mayBeScript, func(f *resolve.File) bool {
		return len(f.Exports) == 0 && len(f.Imports) == 0 && !f.Language.HasTemplate || strings.HasSuffix(f.Path, ".d.ts") && len(f.Exports) == 0
	})
	// Nothing says that a script is loaded beside this file, if another has the name too.
	if len(found) > 1 || len(found) == 1 && isJavaScript(found[0].Def.File.Path) && len(from.Imports) > 0 {
		return resolve.Unknown
	}
	return found
}

const globals = " Array Boolean Buffer Date Error Event File Function Headers JSON Map Math Node Number Object" +
	" Promise Proxy Reflect RegExp Request Response Set String Symbol URL URLSearchParams WeakMap WeakSet afterAll" +
	" afterEach atob beforeAll beforeEach btoa clearInterval clearTimeout console crypto describe document expect exports" +
	" fetch globalThis isFinite isNaN it module navigator parseFloat parseInt performance process queueMicrotask require" +
	" setInterval setTimeout structuredClone test window "

// FromLibrary holds for a package that a manifest names.
func (l *layout) FromLibrary(f *resolve.File, imp facts.Import) bool {
	parts := strings.Split(imp.Module, "/")
	name := path.Join(parts[:min(len(parts), 1+convert.Bit(strings.HasPrefix(imp.Module, "@")))]...)
	return l.Module(f, imp.Module).Has(resolve.ExternalKind) && l.Outside.Required(f, `"`+name+`":`)
}

// NowFromLibrary holds for a name that some file makes a global. In a script it holds for any
// that is still defined, since only a page says which scripts are loaded together.
func (l *layout) NowFromLibrary(f *resolve.File, r *facts.Reference, before *resolve.File, _ []string) bool {
	if _, imported := f.ImportOf(r); f.IsBare(r) && !imported && l.isMadeGlobal(f.Family, r.Name) {
		return true
	}
	isScript := func(f *resolve.File) bool { return len(f.Imports) == 0 && isJavaScript(f.Path) }
	return isScript(f) && (before == nil || isScript(before)) &&
		slices.ContainsFunc(l.Files.Definitions(r.Name, f.Family, nil), func(d resolve.Def) bool { return isScript(d.File) && !d.File.ExportsName(r.Name) })
}

func (l *layout) isMadeGlobal(fam *resolve.Family, name string) bool {
	return l.madeGlobal.Get(name, func() bool {
		return resolve.Any(l.Files.Parsed(fam, name, nil), func(f *resolve.File) bool {
			content, _ := l.Source.Snapshot().Text(f.Path) // one that cannot be read makes none
			assignment := "." + name + " = "
			return text.HasAny(content, "window"+assignment, "global"+assignment, "globalThis"+assignment)
		})
	})
}

func (l *layout) Extends(file string, owner resolve.Def) bool {
	return isJavaScript(file) && owner.Get().Kind != facts.Module
}

func (l *layout) Reach(d resolve.Def) func(string) bool {
	if strings.HasPrefix(d.Get().Name, "#") {
		return func(file string) bool { return file == d.File.Path }
	}
	return nil
}

// OtherNames has those that Nuxt gives a definition, and those under which a factory hands it out.
func (l *layout) OtherNames(d resolve.Def) []resolve.SearchTerm {
	names := l.nuxtNames(d)
	if parent, ok := d.Parent(); ok && parent.IsCallable() && d.Get().Exported {
		for _, e := range d.File.Exprs {
			if value := &d.File.Exprs[e.A]; e.Op == facts.OpEntry && e.Name != "" && value.Op == facts.OpDef && int(value.N) == d.Index {
				names = append(names, e.Name)
			}
		}
	}
	return convert.All(names, func(name string) resolve.SearchTerm { return resolve.SearchTerm{Name: name, Word: name, Of: d} })
}

// ImportWords has the name of the file, or for an index that of its folder, which require("..") leaves out too.
func (*layout) ImportWords(f *resolve.File) []string {
	if stem := classify.Stem(f.Path); stem != "index" {
		return []string{stem}
	}
	return []string{"index", path.Base(f.Folder()), "require"}
}

func (l *layout) Imported(from *resolve.File, imp facts.Import) []string {
	if r := l.resolve(from.Path, imp.Module); r.file != "" {
		return []string{r.file}
	}
	return nil
}

func (l *layout) resolve(from, specifier string) resolution {
	return l.resolved.Get([2]string{path.Dir(from), specifier}, func() resolution {
		specifier, _, _ := strings.Cut(specifier, "?")
		if !text.HasAnyPrefix(specifier+"/", "./", "../") {
			return l.resolveBare(from, specifier)
		}
		target, find := path.Join(path.Dir(from), specifier), l.fileAt
		if strings.HasSuffix(specifier, "/") || strings.HasSuffix(specifier, ".") {
			find = l.inFolder
		}
		return resolution{file: find(target), local: !strings.HasPrefix(target, "..")}
	})
}

func (l *layout) resolveBare(from, specifier string) resolution {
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
			for above := range resolve.FoldersAbove(from) {
				if file := l.fileAt(path.Join(above, folder, rest)); file != "" {
					return resolution{file: file}
				}
			}
		}
	}
	return aliased
}

// fileAt finds the file that a path means, trying extensions and then a folder.
func (l *layout) fileAt(target string) string {
	if file := l.withExtension(target); file != "" {
		return file
	}
	return l.inFolder(target)
}

func (l *layout) withExtension(target string) string {
	// TypeScript is imported by the name of what it compiles to.
	stem, extensions := target, []string{"", ".ts", ".tsx", ".js", ".jsx", ".mjs", ".cjs", ".d.ts", ".mts", ".cts", ".vue", ".svelte", ".json"}
	switch extension := path.Ext(target); extension {
	case ".js", ".jsx":
		stem, extensions = strings.TrimSuffix(target, extension), []string{".ts", ".tsx", extension, ".jsx", ".d.ts"}
	case ".mjs", ".cjs":
		stem, extensions = strings.TrimSuffix(target, extension), []string{extension[:2] + "ts", extension, ".d" + extension[:2] + "ts"}
	}
	for _, extension := range extensions {
		if l.Files.Exists(stem + extension) {
			return stem + extension
		}
	}
	return ""
}

func (l *layout) inFolder(folder string) string {
	if file := l.withExtension(path.Join(folder, "index")); file != "" {
		return file
	}
	if p := l.readPackage(path.Join(folder, "package.json")); p != nil {
		return l.entryOf(p, ".")
	}
	return ""
}

//go:embed prelude.ts.txt
var prelude string
