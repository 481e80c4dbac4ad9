package php

import (
	"encoding/json"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/code/parse"
	"github.com/dossier/dossier/internal/code/resolve"
)

// Dialect resolves names by namespace, and asks Composer's manifest which namespaces are the project's.
func Dialect() *resolve.Dialect {
	return &resolve.Dialect{
		NewLayout: func(base resolve.BaseLayout) resolve.Layout { return &layout{BaseLayout: base} },
		Index:     []string{"offsetGet"}, Call: []string{"__invoke"},
		Nominal: true, OpenNamespaces: true,
	}
}

// layout gives a module for each kind of name in each namespace.
type layout struct {
	resolve.BaseLayout
	namespaces resolve.Memo[string, resolve.Values]
	owned      resolve.Memo[string, bool]
	models     resolve.Memo[resolve.Def, *resolve.Value]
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

func (l *layout) Module(from *resolve.File, specifier string) resolve.Values {
	return l.namespaces.Get(specifier, func() resolve.Values {
		return resolve.ModuleValue(&resolve.Module{Family: from.Family, Name: specifier})
	})
}

func (l *layout) Member(m *resolve.Module, name string) resolve.Values {
	specifier, orGlobal := strings.CutSuffix(m.Name, orGlobal)
	kind, namespace, _ := strings.Cut(specifier, " ")
	in := func(namespace string) resolve.Values {
		return resolve.NamedValues(slices.DeleteFunc(l.Files.Definitions(name, m.Family, nil), func(d resolve.Def) bool {
			return nameKindOf(d) != nameKind(kind+" ") || !strings.EqualFold(namespaceOf(d), namespace)
		}))
	}
	switch found := in(namespace); {
	case len(found) > 0:
		return found
	case orGlobal || namespace == "":
		return in("").Or(resolve.Unbound)
	case l.owns(m.Family, namespace) && !l.isNamespace(m.Family, namespace+`\`+name):
		return resolve.Unbound
	}
	return resolve.ExternalModule(namespace + `\` + name)
}

func nameKindOf(d resolve.Def) nameKind {
	switch definition := d.Get(); {
	case d.IsType():
		return className
	case definition.Kind == facts.Function:
		return functionName
	case definition.Kind == facts.Constant && definition.Owner == "":
		return constantName
	}
	return ""
}

func namespaceOf(d resolve.Def) string {
	for parent, ok := d.Parent(); ok; parent, ok = parent.Parent() {
		if parent.Get().Kind == facts.Module {
			return parent.Get().Name
		}
	}
	return d.File.Package
}

// isNamespace reports whether a file declares the namespace. Those in a folder of its name are tried first.
func (l *layout) isNamespace(fam *resolve.Family, namespace string) bool {
	const maxTried = 20
	last := resolve.LastPart(namespace)
	entries := l.Files.Mentioning(last)
	for _, inFolder := range []bool{true, false} {
		tried := 0
		for _, entry := range entries {
			if !entry.In(fam) || (path.Base(path.Dir(entry.Path)) == last) != inFolder {
				continue
			}
			if f := l.Files.File(entry.Path); f != nil && f.Package == namespace {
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
func (l *layout) owns(fam *resolve.Family, namespace string) bool {
	return l.owned.Get(namespace, func() bool {
		return slices.ContainsFunc(l.manifests(), func(m composerManifest) bool { return m.autoloads(namespace) }) || l.isNamespace(fam, namespace)
	})
}

func (l *layout) manifests() []composerManifest {
	if l.packages == nil {
		l.packages = []composerManifest{}
		for _, entry := range l.Source.Files() {
			if path.Base(entry.Path) != "composer.json" {
				continue
			}
			var manifest composerManifest
			if content, err := l.Source.Snapshot().Text(entry.Path); err == nil && json.Unmarshal([]byte(content), &manifest) == nil {
				l.packages = append(l.packages, manifest)
			}
		}
	}
	return l.packages
}

// autoloads reports whether a namespace lies under one of the package's roots, and
// is not that of a dependency, as Acme\Mail is of acme/mail under the root Acme\.
func (m *composerManifest) autoloads(namespace string) bool {
	holds := func(root string) bool {
		rest, ok := strings.CutPrefix(namespace+`\`, root)
		next, _, _ := strings.Cut(rest, `\`)
		return ok && root != "" && (next == "" || !m.dependsOn(strings.ToLower(next)))
	}
	return resolve.Any(maps.Keys(m.Autoload.Roots), holds) || resolve.Any(maps.Keys(m.AutoloadDev.Roots), holds)
}

func (m *composerManifest) dependsOn(word string) bool {
	hasWord := func(name string) bool { return strings.Contains(strings.ReplaceAll(path.Base(name), "-", ""), word) }
	return resolve.Any(maps.Keys(m.Require), hasWord) || resolve.Any(maps.Keys(m.RequireDev), hasWord)
}

func (l *layout) Imported(from *resolve.File, imp facts.Import) []string {
	if imp.Name == "" {
		for folder := range resolve.FoldersAbove(from.Path) {
			if file := path.Join(folder, imp.Module); l.Source.Has(file) {
				return []string{file}
			}
		}
		return nil
	}
	var paths []string
	for _, d := range l.Files.Definitions(imp.Name, from.Family, nil) {
		if nameKindOf(d) != "" && namespaceOf(d) == imp.Module {
			paths = append(paths, d.File.Path)
		}
	}
	return paths
}

func (l *layout) Reach(d resolve.Def) func(string) bool {
	if parent, ok := d.Parent(); d.Get().Exported || !ok || parent.Get().Kind == facts.Interface {
		return nil
	}
	return func(path string) bool { return path == d.File.Path }
}

func (l *layout) Evaluate(x resolve.Expr) (resolve.Values, bool) {
	if found, ok := l.eloquent(x); ok {
		return found, true
	}
	return l.Members.FieldOrMethod(x)
}

func (l *layout) Refine(f *resolve.File, r *facts.Reference, found resolve.Values, m *resolve.Resolution) {
	m.Ambiguous = isGuess(found)
	if e := &f.Exprs[r.Target]; e.Op != facts.OpMember || f.Exprs[e.A].Op != facts.OpModule || len(m.Targets) < 2 {
		return
	}
	// Scripts and fixtures may each have their own definition of one name.
	others := len(m.Targets)
	m.Targets = resolve.Prefer(m.Targets, func(d resolve.Def) bool { return d.File == f || d.IsMember() })
	m.Ambiguous = len(m.Targets) == others && slices.ContainsFunc(m.Targets, func(d resolve.Def) bool { return !d.IsMember() && d.File != m.Targets[0].File })
}

// AllowsMisfit accepts arguments beyond the parameters, which PHP ignores.
func (l *layout) AllowsMisfit(f *resolve.File, r *facts.Reference, d resolve.Def) bool {
	args := l.Calls.ArgumentsAt(f, r)
	args.Lenient = true
	if isScope(d) {
		args.Count++ // the query
	}
	return args.Misfit(d.Get().Params) == ""
}

func (l *layout) Unbound(f *resolve.File, r *facts.Reference, unbound bool) bool {
	e := &f.Exprs[r.Target]
	if global := f.Exprs[e.A].Name; f.Exprs[e.A].Op == facts.OpModule && (strings.HasSuffix(global, " ") || strings.HasSuffix(global, orGlobal)) {
		unbound = unbound && !isStandardName(e.Name) && !l.isGlobalOfLibrary(f, e.Name)
	}
	if f.Exprs[e.A].Op == facts.OpModule {
		return unbound && !l.mayBeAliased(f.Family, e.Name)
	}
	// Code outside a class can make a property by assigning to it.
	return unbound && (e.N != facts.ReadsField || f.Exprs[e.A].Op == facts.OpSelf || !l.Eval.Read(f.At(e.A)).Has(resolve.InstanceKind))
}

// mayBeAliased reports whether a file that gives classes second names has this one.
func (l *layout) mayBeAliased(fam *resolve.Family, name string) bool {
	return resolve.Any(l.Files.Parsed(fam, "class_alias", nil), func(f *resolve.File) bool { return l.Source.Mentions(f.Path, name) })
}

// isGlobalOfLibrary reports whether a name starts with that of a required extension or package, as those without namespaces do.
func (l *layout) isGlobalOfLibrary(f *resolve.File, name string) bool {
	prefix, _, prefixed := strings.Cut(name, "_")
	return l.Outside.Required(f, `"ext-`+prefix+`"`) || prefixed && l.Outside.Required(f, "/"+prefix+`"`)
}

// FromLibrary holds for one of PHP's own names, and for a namespace of a required package.
func (l *layout) FromLibrary(f *resolve.File, imp facts.Import) bool {
	if imp.Module == "" {
		return isStandardName(imp.Name) || l.isGlobalOfLibrary(f, imp.Name)
	}
	return imp.Name != "" && (l.mayBeAliased(f.Family, imp.Name) || l.isDependency(f, imp.Module))
}

func (l *layout) isDependency(f *resolve.File, namespace string) bool {
	return !slices.ContainsFunc(l.manifests(), func(m composerManifest) bool { return m.autoloads(namespace) }) &&
		l.Outside.InDependency(f, namespace, f.Package)
}

// NowFromLibrary holds for a name in a namespace of a required package.
func (l *layout) NowFromLibrary(f *resolve.File, r *facts.Reference, _ *resolve.File, _ []string) bool {
	owner := &f.Exprs[f.Exprs[r.Target].A]
	_, namespace, _ := strings.Cut(strings.TrimSuffix(owner.Name, orGlobal), " ")
	return owner.Op == facts.OpModule && l.isDependency(f, namespace)
}

// isStandardName also goes by how PHP names things, since each version adds some.
func isStandardName(name string) bool {
	return builtins.Has(parse.Globals, name) || text.HasAnyPrefix(name, "ctype_", "file_", "filter_", "get_", "http_", "is_", "json_", "PHP_", "JSON_", "CURL", "E_") ||
		text.HasAnySuffix(name, "Exception", "Error", "Iterator") || text.IsListed(name, " empty isset list ")
}
