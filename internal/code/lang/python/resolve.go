package python

import (
	"cmp"
	_ "embed"
	"path"
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/base/classify"
	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/code/parse"
	"github.com/dossier/dossier/internal/code/resolve"
	"github.com/dossier/dossier/internal/sys/snapshot"
)

// Dialect resolves modules by path, and operators through their special methods.
func Dialect() *resolve.Dialect {
	return &resolve.Dialect{
		NewLayout: func(base resolve.BaseLayout) resolve.Layout { return &layout{BaseLayout: base} },
		Prelude:   prelude, PreludePath: "prelude.py",
		Library: preludeName,
		List:    "list",
		Index:   []string{"__getitem__"}, Each: []string{"__iter__", "__next__"},
		Await: []string{"__await__"}, Call: []string{"__call__"},
		Fallback:   "__getattr__",
		ClassScope: true, TypeVariables: true, ExplicitSelf: true,
	}
}

func preludeName(module, name string) string {
	switch top, _, _ := strings.Cut(module, "."); top {
	case "typing", "typing_extensions", "collections", "contextvars", "copy", "functools", "itertools", "weakref", "queue", "contextlib":
		return name
	}
	return ""
}

// layout gives each module as its path without an extension.
type layout struct {
	resolve.BaseLayout
	roots     []string // the folders that an installed project would have on its path
	manifests []string
	modules   resolve.Memo[[2]string, resolve.Values]
}

// sourceOf is the file that holds a module's code, or "".
func (l *layout) sourceOf(module string) string {
	for _, file := range []string{path.Join(module, "__init__.py"), module + ".py", path.Join(module, "__init__.pyi"), module + ".pyi"} {
		if l.Files.Exists(file) {
			return file
		}
	}
	return ""
}

// isNamespace reports whether a folder is a package without an __init__.py.
func (l *layout) isNamespace(folder string) bool {
	return slices.ContainsFunc(l.Source.Snapshot().Under(folder), func(entry snapshot.File) bool { return strings.HasSuffix(entry.Path, ".py") })
}

// inPackage reports whether a folder is a package or lies in one.
func (l *layout) inPackage(folder string) bool {
	return resolve.Any(resolve.FoldersAbove(path.Join(folder, "x")), func(above string) bool {
		return above != "." && l.Files.Exists(path.Join(above, "__init__.py"))
	})
}

func (l *layout) findRoots() {
	l.roots = []string{".", "src", "lib"}
	for _, entry := range l.Source.Snapshot().Files() {
		switch folder, name := path.Dir(entry.Path), path.Base(entry.Path); {
		case name == "pyproject.toml" || name == "setup.py" || name == "setup.cfg":
			l.roots = append(l.roots, folder, path.Join(folder, "src"))
			l.manifests = append(l.manifests, entry.Path)
		case name == "Pipfile" || strings.HasSuffix(name, ".txt") && strings.Contains(entry.Path, "requirements"):
			l.manifests = append(l.manifests, entry.Path)
		case name == "__init__.py" && !l.inPackage(path.Dir(folder)) && !l.Source.Snapshot().Vendored(entry.Path):
			l.roots = append(l.roots, path.Dir(folder))
		}
	}
	slices.SortFunc(l.roots, func(x, y string) int {
		return cmp.Or(convert.Bit(classify.Test(x+"/x"))-convert.Bit(classify.Test(y+"/x")), len(x)-len(y), cmp.Compare(x, y))
	})
	l.roots = slices.Compact(l.roots)
}

func (l *layout) Module(from *resolve.File, specifier string) resolve.Values {
	return l.modules.Get([2]string{from.Folder(), specifier}, func() resolve.Values { return l.findModule(from, specifier) })
}

func (l *layout) findModule(from *resolve.File, specifier string) resolve.Values {
	name := strings.TrimLeft(specifier, ".")
	relative := strings.ReplaceAll(name, ".", "/")
	if dots := len(specifier) - len(name); dots > 0 {
		return l.moduleAt(from.Family, path.Join(from.Folder(), strings.Repeat("../", dots-1), relative)).Or(resolve.Gone)
	}
	top, _, _ := strings.Cut(name, ".")
	if from.IsPrelude || isStandardModule(top) {
		return resolve.ExternalModule(name)
	}
	if l.roots == nil {
		l.findRoots()
	}
	// A script or a test has its own folder on the path.
	roots := append(slices.DeleteFunc(slices.Collect(resolve.FoldersAbove(from.Path)), l.inPackage), l.roots...)
	result := resolve.ExternalModule(name)
	for _, root := range roots {
		if l.sourceOf(path.Join(root, relative)) != "" {
			return l.moduleAt(from.Family, path.Join(root, relative))
		}
		if l.sourceOf(path.Join(root, top)) != "" {
			result = resolve.Gone
		}
	}
	for _, root := range roots {
		if found := l.moduleAt(from.Family, path.Join(root, relative)); found != nil {
			return found
		}
	}
	return result
}

func (l *layout) moduleAt(fam *resolve.Family, at string) resolve.Values {
	if l.sourceOf(at) == "" && !l.isNamespace(at) {
		return nil
	}
	return resolve.ModuleValue(&resolve.Module{Family: fam, Path: at})
}

func (l *layout) Member(m *resolve.Module, name string) resolve.Values {
	source := l.sourceOf(m.Path)
	f := l.Files.File(source)
	found := resolve.Unknown
	if f != nil {
		if found = l.Names.Exported(f, name); found.Missing() && len(f.Declared(-1, f.Fallback)) > 0 {
			found = resolve.Unknown
		}
	} else if source == "" {
		found = resolve.Absent
	}
	if found.Found() || source == m.Path+".py" {
		return found
	}
	return l.moduleAt(m.Family, path.Join(m.Path, name)).Or(found)
}

func (l *layout) Visible(from *resolve.File, name string) resolve.Values {
	if builtins.Has(parse.Globals, name) && len(from.Standard(name)) == 0 {
		return resolve.External
	}
	return nil
}

func (l *layout) Imported(from *resolve.File, imp facts.Import) []string {
	v := l.Module(from, imp.Module)[0]
	if v.Kind != resolve.ModuleKind {
		return nil
	}
	if source := cmp.Or(l.sourceOf(path.Join(v.Module.Path, imp.Name)), l.sourceOf(v.Module.Path)); source != "" {
		return []string{source}
	}
	return nil
}

// Unbound also holds for a name from a top-level module that is neither
// standard nor a dependency, and so can only have been the project's.
func (l *layout) Unbound(f *resolve.File, r *facts.Reference, unbound bool) bool {
	top, _, qualified := strings.Cut(l.externalName(f, r), ".")
	if !qualified {
		return unbound
	}
	return !builtins.Has(parse.StandardModule, top) && !l.isRequired(top)
}

func (l *layout) isRequired(module string) bool {
	plain := strings.NewReplacer("-", "", "_", "")
	return slices.ContainsFunc(l.manifests, func(manifest string) bool {
		content, _ := l.Source.Snapshot().Text(manifest)
		return strings.Contains(plain.Replace(strings.ToLower(content)), plain.Replace(strings.ToLower(module)))
	})
}

// FromLibrary holds for a top-level module that the project lacks and a manifest names.
func (l *layout) FromLibrary(f *resolve.File, imp facts.Import) bool {
	top, _, _ := strings.Cut(imp.Module, ".")
	return l.Module(f, imp.Module).Has(resolve.ExternalKind) && l.isRequired(top)
}

// NowFromLibrary holds for such a module unless the change removed it, since it may be an optional dependency.
func (l *layout) NowFromLibrary(f *resolve.File, r *facts.Reference, _ *resolve.File, removed []string) bool {
	top, _, _ := strings.Cut(l.externalName(f, r), ".")
	return top != "" && !slices.ContainsFunc(removed, func(file string) bool {
		return classify.Stem(file) == top || strings.Contains("/"+file, "/"+top+"/")
	})
}

// externalName is the dotted name outside the project that a reference leads to, or "".
func (l *layout) externalName(f *resolve.File, r *facts.Reference) string {
	if e := &f.Exprs[r.Target]; e.Op == facts.OpMember && l.Eval.Read(f.At(e.A)).Found() && !l.Outside.SelectsFromModule(f, r) {
		return "" // a member that a library's base may have
	}
	if found := l.Eval.Named(f.At(r.Target)); len(found) == 1 && found[0].Kind == resolve.ExternalKind {
		return found[0].Name
	}
	return ""
}

func isStandardModule(module string) bool { return text.IsListed(module, standardModules) }

// standardModules are the standard modules that a project's own file could be mistaken for.
const standardModules = " __future__ abc argparse array ast asyncio atexit base64 binascii bisect builtins bz2 calendar" +
	" cmd codecs collections concurrent configparser contextlib contextvars copy csv ctypes dataclasses datetime decimal" +
	" difflib dis email encodings enum errno fcntl fnmatch fractions functools gc getpass gettext glob graphlib gzip" +
	" hashlib heapq hmac html http importlib inspect io ipaddress itertools json keyword linecache locale logging lzma" +
	" math mimetypes mmap multiprocessing numbers operator optparse os pathlib pickle pkgutil platform posixpath pprint" +
	" queue random re runpy secrets select selectors shlex shutil signal smtplib socket socketserver sqlite3 ssl stat" +
	" statistics string struct subprocess sys sysconfig tarfile tempfile textwrap threading time timeit tokenize tomllib" +
	" traceback types typing typing_extensions unicodedata unittest urllib uuid warnings weakref webbrowser wsgiref xml" +
	" zipfile zlib zoneinfo "

//go:embed prelude.py.txt
var prelude string

// Evaluate gives a test's parameter the result of the pytest fixture that has its name.
func (l *layout) Evaluate(x resolve.Expr) (resolve.Values, bool) {
	e := x.Get()
	if e.Op != facts.OpInjected {
		return nil, false
	}
	return l.fixtures(x.File.Def(int(e.N)), e.Name).FlatMap(func(v *resolve.Value) resolve.Values {
		return l.Eval.Read(v.At(v.Def.Get().Type))
	}).Or(resolve.Unknown), true
}

// fixtures looks in the class of the function that uses one, in its file, and then in the nearest conftest.py above.
func (l *layout) fixtures(user resolve.Def, name string) resolve.Values {
	isFixture := func(v *resolve.Value) bool {
		return v.Kind == resolve.NamedKind && v.Def != user && v.Def.Get().Is(facts.Provider)
	}
	var found resolve.Values
	if class, ok := user.Parent(); ok && class.IsType() {
		found = l.Members.Member(class.Instance(), name).Filter(isFixture)
	}
	found = found.Or(l.Names.Exported(user.File, name).Filter(isFixture))
	for folder := range resolve.FoldersAbove(user.File.Path) {
		if shared := l.Files.File(path.Join(folder, "conftest.py")); shared != nil && len(found) == 0 {
			found = l.Names.Exported(shared, name).Filter(isFixture)
		}
	}
	return found
}
