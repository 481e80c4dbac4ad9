package graph

import (
	"encoding/json"
	"path"
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/code/lang"
)

func init() { dialects["php"] = phpDialect }

func phpDialect() *dialect {
	return &dialect{
		newLayout: func(g *Graph) layout {
			return &phpLayout{Graph: g, namespaces: map[string]values{}, owned: map[string]bool{}}
		},
		index: []string{"offsetGet"}, call: []string{"__invoke"},
		nominal: true,
	}
}

// phpLayout gives a module for each sort of name in each namespace.
type phpLayout struct {
	plainLayout
	*Graph
	namespaces map[string]values
	owned      map[string]bool
	packages   []composerManifest
}

type composerManifest struct {
	Autoload    composerAutoload
	AutoloadDev composerAutoload `json:"autoload-dev"`
	Require     map[string]any
	RequireDev  map[string]any `json:"require-dev"`
}

type composerAutoload struct {
	Roots map[string]any `json:"psr-4"`
}

func (l *phpLayout) module(from *file, specifier string) values {
	if l.namespaces[specifier] == nil {
		l.namespaces[specifier] = moduleValue(&module{family: from.family, name: specifier})
	}
	return l.namespaces[specifier]
}

func (l *phpLayout) member(m *module, name string) values {
	specifier, orGlobal := strings.CutSuffix(m.name, lang.OrGlobal)
	sort, namespace, _ := strings.Cut(specifier, " ")
	in := func(namespace string) values {
		return namedValues(slices.DeleteFunc(l.definitions(name, m.family, nil), func(d def) bool {
			return phpSortOf(d) != lang.PHPSort(sort+" ") || !strings.EqualFold(phpNamespaceOf(d), namespace)
		}))
	}
	switch found := in(namespace); {
	case len(found) > 0:
		return found
	case orGlobal || namespace == "":
		return in("").or(unbound)
	case l.owns(m.family, namespace) && !l.isNamespace(m.family, namespace+`\`+name):
		return unbound
	}
	return externalModule(namespace + `\` + name)
}

func phpSortOf(d def) lang.PHPSort {
	switch definition := d.get(); {
	case d.isType():
		return lang.PHPClass
	case definition.Kind == lang.Function:
		return lang.PHPFunction
	case definition.Kind == lang.Constant && definition.Owner == "":
		return lang.PHPConstant
	}
	return ""
}

func phpNamespaceOf(d def) string {
	for parent, ok := d.parent(); ok; parent, ok = parent.parent() {
		if parent.get().Kind == lang.Module {
			return parent.get().Name
		}
	}
	return d.file.Package
}

// isNamespace reports whether a file declares the namespace. Those in a folder of its name are tried first.
func (l *phpLayout) isNamespace(fam *family, namespace string) bool {
	const maxTried = 20
	last := lastPart(namespace)
	entries := l.filesMentioning(last)
	for _, inFolder := range []bool{true, false} {
		tried := 0
		for _, entry := range entries {
			if entry.Language == nil || entry.Language.Family != fam.name || (path.Base(path.Dir(entry.Path)) == last) != inFolder {
				continue
			}
			if f := l.file(entry.Path); f != nil && f.Package == namespace {
				return true
			}
			if tried++; tried == maxTried {
				break
			}
		}
	}
	return false
}

// owns reports whether the classes of a namespace are the project's to define.
func (l *phpLayout) owns(fam *family, namespace string) bool {
	owned, ok := l.owned[namespace]
	if !ok {
		owned = slices.ContainsFunc(l.manifests(), func(m composerManifest) bool { return m.autoloads(namespace) }) || l.isNamespace(fam, namespace)
		l.owned[namespace] = owned
	}
	return owned
}

func (l *phpLayout) manifests() []composerManifest {
	if l.packages == nil {
		l.packages = []composerManifest{}
		for _, entry := range l.view.Files() {
			if path.Base(entry.Path) != "composer.json" {
				continue
			}
			var manifest composerManifest
			if content, err := l.view.Snapshot().Text(entry.Path); err == nil && json.Unmarshal([]byte(content), &manifest) == nil {
				l.packages = append(l.packages, manifest)
			}
		}
	}
	return l.packages
}

// autoloads reports whether a namespace lies under one of the package's roots, and
// is not that of a dependency, as Acme\Mail is of acme/mail under the root Acme\.
func (m *composerManifest) autoloads(namespace string) bool {
	for _, roots := range []map[string]any{m.Autoload.Roots, m.AutoloadDev.Roots} {
		for root := range roots {
			if rest, ok := strings.CutPrefix(namespace+`\`, root); ok && root != "" {
				if next, _, _ := strings.Cut(rest, `\`); next == "" || !m.dependsOn(strings.ToLower(next)) {
					return true
				}
			}
		}
	}
	return false
}

func (m *composerManifest) dependsOn(word string) bool {
	for _, list := range []map[string]any{m.Require, m.RequireDev} {
		for name := range list {
			if strings.Contains(strings.ReplaceAll(path.Base(name), "-", ""), word) {
				return true
			}
		}
	}
	return false
}

func (l *phpLayout) imported(from *file, imp lang.Import) []string {
	if imp.Name == "" {
		for folder := range foldersAbove(from.path) {
			if file := path.Join(folder, imp.Module); l.view.File(file) != nil {
				return []string{file}
			}
		}
		return nil
	}
	var paths []string
	for _, d := range l.definitions(imp.Name, from.family, nil) {
		if phpSortOf(d) != "" && phpNamespaceOf(d) == imp.Module {
			paths = append(paths, d.file.path)
		}
	}
	return paths
}

func (l *phpLayout) reach(d def) func(string) bool {
	if parent, ok := d.parent(); d.get().Exported || !ok || parent.get().Kind == lang.Interface {
		return nil
	}
	return func(path string) bool { return path == d.file.path }
}

func (l *phpLayout) evaluate(t thunk) (values, bool) { return l.fieldOrMethod(t) }

func (l *phpLayout) revise(f *file, r *lang.Reference, m *meaning) {
	if e := &f.Exprs[r.Target]; e.Op != lang.OpMember || f.Exprs[e.A].Op != lang.OpModule || len(m.targets) < 2 {
		return
	}
	// Scripts and fixtures may each have their own definition of one name.
	others := len(m.targets)
	m.targets = preferDefs(m.targets, func(d def) bool { return d.file == f || d.isMember() })
	m.ambiguous = len(m.targets) == others && slices.ContainsFunc(m.targets, func(d def) bool { return !d.isMember() && d.file != m.targets[0].file })
}

// excuses arguments beyond the parameters, which PHP ignores.
func (l *phpLayout) excuses(f *file, r *lang.Reference, d def) bool {
	args := l.argumentsAt(f, r)
	args.lenient = true
	return args.misfit(d.get().Params) == ""
}

func (l *phpLayout) unbound(f *file, r *lang.Reference, verdict bool) bool {
	e := &f.Exprs[r.Target]
	if global := f.Exprs[e.A].Name; f.Exprs[e.A].Op == lang.OpModule && (strings.HasSuffix(global, " ") || strings.HasSuffix(global, lang.OrGlobal)) {
		return verdict && !isStandardPHPName(r.Name)
	}
	// Code outside a class can make a property by assigning to it.
	return verdict && (e.N != lang.ReadsField || f.Exprs[e.A].Op == lang.OpSelf || !l.read(thunk{file: f, id: e.A}).has(instanceKind))
}
