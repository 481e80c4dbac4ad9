package graph

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/base/classify"
	"github.com/dossier/dossier/internal/code/lang"
)

func init() { dialects["python"] = pythonDialect }

func pythonDialect() *dialect {
	return &dialect{
		newLayout: func(g *Graph) layout { return &pythonLayout{Graph: g, modules: map[[2]string]values{}} },
		prelude:   "standard.py",
		library:   pythonLibrary,
		list:      "list",
		index:     []string{"__getitem__"}, each: []string{"__iter__", "__next__"},
		await: []string{"__await__"}, call: []string{"__call__"},
		fallback:   "__getattr__",
		classScope: true, typeVariables: true, explicitSelf: true,
	}
}

func pythonLibrary(module, name string) string {
	switch top, _, _ := strings.Cut(module, "."); top {
	case "typing", "typing_extensions", "collections", "contextvars", "copy", "functools", "itertools", "weakref", "queue", "contextlib":
		return name
	}
	return ""
}

// pythonLayout gives each module as its path without an extension.
type pythonLayout struct {
	plainLayout
	*Graph
	roots     []string // the folders that an installed project would have on its path
	manifests []string
	modules   map[[2]string]values
}

func (l *pythonLayout) exists(file string) bool {
	_, ok := l.view.Snapshot().Lookup(file)
	return ok
}

// source is the file that holds a module's code, or "".
func (l *pythonLayout) source(module string) string {
	for _, file := range []string{
		path.Join(module, "__init__.py"), module + ".py", path.Join(module, "__init__.pyi"), module + ".pyi",
	} {
		if l.exists(file) {
			return file
		}
	}
	return ""
}

// isNamespace reports whether a folder is a package without an __init__.py.
func (l *pythonLayout) isNamespace(folder string) bool {
	for _, entry := range l.view.Snapshot().Under(folder) {
		if strings.HasSuffix(entry.Path, ".py") {
			return true
		}
	}
	return false
}

// inPackage reports whether a folder is a package or lies in one.
func (l *pythonLayout) inPackage(folder string) bool {
	for above := range foldersAbove(path.Join(folder, "x")) {
		if above != "." && l.exists(path.Join(above, "__init__.py")) {
			return true
		}
	}
	return false
}

func (l *pythonLayout) findRoots() {
	l.roots = []string{".", "src", "lib"}
	for _, entry := range l.view.Snapshot().Files() {
		switch folder, name := path.Dir(entry.Path), path.Base(entry.Path); {
		case name == "pyproject.toml" || name == "setup.py" || name == "setup.cfg":
			l.roots = append(l.roots, folder, path.Join(folder, "src"))
			l.manifests = append(l.manifests, entry.Path)
		case name == "Pipfile" || strings.HasSuffix(name, ".txt") && strings.Contains(entry.Path, "requirements"):
			l.manifests = append(l.manifests, entry.Path)
		case name == "__init__.py" && !l.inPackage(path.Dir(folder)) && !classify.Vendored(entry.Path):
			l.roots = append(l.roots, path.Dir(folder))
		}
	}
	slices.SortFunc(l.roots, func(x, y string) int {
		return cmp.Or(compareBools(classify.Test(x+"/x"), classify.Test(y+"/x")), len(x)-len(y), cmp.Compare(x, y))
	})
	l.roots = slices.Compact(l.roots)
}

func (l *pythonLayout) module(from *file, specifier string) values {
	key := [2]string{from.folder(), specifier}
	if _, ok := l.modules[key]; !ok {
		l.modules[key] = l.findModule(from, specifier)
	}
	return l.modules[key]
}

func (l *pythonLayout) findModule(from *file, specifier string) values {
	name := strings.TrimLeft(specifier, ".")
	relative := strings.ReplaceAll(name, ".", "/")
	if dots := len(specifier) - len(name); dots > 0 {
		return l.moduleAt(from.family, path.Join(from.folder(), strings.Repeat("../", dots-1), relative)).or(gone)
	}
	top, _, _ := strings.Cut(name, ".")
	if from.isPrelude || isStandardPython(top) {
		return externalModule(name)
	}
	if l.roots == nil {
		l.findRoots()
	}
	// A script or a test has its own folder on the path.
	roots := slices.DeleteFunc(slices.Collect(foldersAbove(from.path)), l.inPackage)
	roots = append(roots, l.roots...)
	result := externalModule(name)
	for _, root := range roots {
		if l.source(path.Join(root, relative)) != "" {
			return l.moduleAt(from.family, path.Join(root, relative))
		}
		if l.source(path.Join(root, top)) != "" {
			result = gone
		}
	}
	for _, root := range roots {
		if found := l.moduleAt(from.family, path.Join(root, relative)); found != nil {
			return found
		}
	}
	return result
}

func (l *pythonLayout) moduleAt(fam *family, at string) values {
	if l.source(at) == "" && !l.isNamespace(at) {
		return nil
	}
	return moduleValue(&module{family: fam, path: at})
}

func (l *pythonLayout) member(m *module, name string) values {
	source := l.source(m.path)
	f := l.file(source)
	found := unknown
	if f != nil {
		if found = l.exported(f, name); found.missing() && len(f.declared(-1, f.fallback)) > 0 {
			found = unknown
		}
	} else if source == "" {
		found = absent
	}
	if found.found() || source == m.path+".py" {
		return found
	}
	return l.moduleAt(m.family, path.Join(m.path, name)).or(found)
}

func (l *pythonLayout) visible(_ *file, name string) values {
	if strings.Contains(pythonBuiltins, " "+name+" ") {
		return external
	}
	return nil
}

func (l *pythonLayout) imported(from *file, imp lang.Import) []string {
	v := l.module(from, imp.Module)[0]
	if v.kind != moduleKind {
		return nil
	}
	if inner := l.source(path.Join(v.module.path, imp.Name)); inner != "" {
		return []string{inner}
	}
	if source := l.source(v.module.path); source != "" {
		return []string{source}
	}
	return nil
}

// undeclared reports whether a dotted name is from a top-level module that is
// neither standard nor a dependency, and so can only have been the project's.
func (l *pythonLayout) undeclared(name string) bool {
	top, _, qualified := strings.Cut(name, ".")
	if !qualified || isStandardPython(top) {
		return false
	}
	plain := strings.NewReplacer("-", "", "_", "")
	return !slices.ContainsFunc(l.manifests, func(manifest string) bool {
		content, _ := l.view.Snapshot().Text(manifest)
		return strings.Contains(plain.Replace(strings.ToLower(content)), plain.Replace(strings.ToLower(top)))
	})
}

func isStandardPython(module string) bool { return strings.Contains(pythonModules, " "+module+" ") }

// pythonBuiltins are those that the prelude does not declare.
const pythonBuiltins = " abs all any ascii bin bool breakpoint bytearray bytes callable chr classmethod compile complex" +
	" delattr dir divmod eval exec exit float format getattr globals hasattr hash help hex id input int isinstance" +
	" issubclass len locals memoryview object oct open ord pow print property range repr round setattr slice" +
	" staticmethod sum type vars Exception BaseException ValueError TypeError KeyError RuntimeError OSError" +
	" TimeoutError ConnectionError PermissionError FileNotFoundError NotImplementedError Warning "

// pythonModules are the standard modules that a project's own file could be mistaken for.
const pythonModules = " __future__ abc argparse array ast asyncio atexit base64 binascii bisect builtins bz2 calendar" +
	" cmd codecs collections concurrent configparser contextlib contextvars copy csv ctypes dataclasses datetime decimal" +
	" difflib dis email encodings enum errno fcntl fnmatch fractions functools gc getpass gettext glob graphlib gzip" +
	" hashlib heapq hmac html http importlib inspect io ipaddress itertools json keyword linecache locale logging lzma" +
	" math mimetypes mmap multiprocessing numbers operator optparse os pathlib pickle pkgutil platform posixpath pprint" +
	" queue random re runpy secrets select selectors shlex shutil signal smtplib socket socketserver sqlite3 ssl stat" +
	" statistics string struct subprocess sys sysconfig tarfile tempfile textwrap threading time timeit tokenize tomllib" +
	" traceback types typing typing_extensions unicodedata unittest urllib uuid warnings weakref webbrowser wsgiref xml" +
	" zipfile zlib zoneinfo "
