package graph

import (
	"path"
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/code/lang"
)

// nominalLayout serves Java, Kotlin and C#. A module is a package or namespace,
// which files declare themselves part of wherever they lie.
type nominalLayout struct {
	*Graph
	// ambient lists the imports that a file has without writing them. It may be nil.
	ambient func(from *file) []imported
	nested  bool // a namespace sees what those around it hold

	scopes     map[def]string
	namespaces map[string][]string // the files of those that were asked for
	folders    map[string][]string // source files, by the lower-case last word of their folder
}

func newNominalLayout(g *Graph) *nominalLayout {
	return &nominalLayout{Graph: g, scopes: map[def]string{}, namespaces: map[string][]string{}}
}

// imported is a binding, with the file that has its value.
type imported struct {
	name  string
	value thunk
}

func isKotlin(f *file) bool {
	return strings.HasSuffix(f.path, ".kt") || strings.HasSuffix(f.path, ".kts")
}

func isJava(f *file) bool { return strings.HasSuffix(f.path, ".java") }

// namespaceAt is the one around a definition, or that of the file if its index is -1.
func (l *nominalLayout) namespaceAt(d def) string {
	for d.index >= 0 && d.get().Kind != lang.Module {
		d, _ = d.parent()
	}
	if d.index < 0 {
		return d.file.Package
	}
	if _, ok := l.scopes[d]; !ok {
		l.scopes[d] = strings.Join(append(scopeNames(d), d.get().Name), ".")
	}
	return l.scopes[d]
}

// namespacesAround lists those whose members need no import at a place, innermost first.
func (l *nominalLayout) namespacesAround(place def) []string {
	list := []string{l.namespaceAt(place)}
	for name := list[0]; l.nested && name != ""; {
		name = name[:max(0, strings.LastIndexByte(name, '.'))]
		list = append(list, name)
	}
	return list
}

// declaredIn lists what a namespace holds under a name.
func (l *nominalLayout) declaredIn(fam *family, namespace, name string) values {
	return remembered(l.Graph, l.members, memberKey{value{kind: moduleKind, name: fam.name + " " + namespace}, name}, func() values {
		return namedValues(slices.DeleteFunc(l.definitions(name, fam, nil), func(d def) bool {
			parent, nested := d.parent()
			return nested && parent.get().Kind != lang.Module || d.get().Kind == lang.Module || l.namespaceAt(d) != namespace
		}))
	})
}

// filesOf lists the files of a namespace that lie in folders named after it, as the convention is.
func (l *nominalLayout) filesOf(fam *family, namespace string) []string {
	if l.folders == nil {
		l.folders = map[string][]string{}
		for _, entry := range l.view.Files() {
			if entry.Language != nil && entry.Language.Family == fam.name {
				word := strings.ToLower(lastPart(path.Dir(entry.Path)))
				l.folders[word] = append(l.folders[word], entry.Path)
			}
		}
	}
	files, ok := l.namespaces[namespace]
	if ok {
		return files
	}
	// One file speaks for its folder.
	declares := map[string]bool{}
	for _, candidate := range l.folders[strings.ToLower(lastPart(namespace))] {
		folder := path.Dir(candidate)
		if _, known := declares[folder]; !known {
			if f := l.file(candidate); f != nil && len(f.Definitions) > 0 {
				declares[folder] = l.namespaceAt(def{f, 0}) == namespace
			}
		}
		if declares[folder] {
			files = append(files, candidate)
		}
	}
	l.namespaces[namespace] = files
	return files
}

// module gives a type if the dotted name is one of the project's, and otherwise a namespace.
func (l *nominalLayout) module(from *file, specifier string) values {
	if found := l.qualified(from.family, specifier); len(found) > 0 {
		return l.nearest(from, found)
	}
	return moduleValue(&module{family: from.family, name: specifier})
}

// qualified finds the project's types of a full name.
func (l *nominalLayout) qualified(fam *family, name string) values {
	last := lastPart(name)
	if len(l.filesDefining(last)) == 0 {
		return nil
	}
	namespace := name[:max(0, len(name)-len(last)-1)]
	found := l.declaredIn(fam, namespace, last)
	if len(found) == 0 && namespace != "" {
		found = l.qualified(fam, namespace).flatMap(func(outer *value) values { return l.membersOf(outer, last) })
	}
	return found.filter(isType)
}

func isType(v *value) bool { return v.kind == namedKind && v.def.isType() }

func (l *nominalLayout) member(m *module, name string) values {
	found := l.declaredIn(m.family, m.name, name)
	switch {
	case len(found) > 0:
		return found
	case isStandardNamespace(m.name) || len(l.filesOf(m.family, m.name)) == 0:
		if standard := m.family.standard(name); len(standard) > 0 && isStandardNamespace(m.name) {
			return standard
		}
		return externalModule(m.name + "." + name)
	case strings.HasSuffix(name, "Kt"): // how Java reaches the top level of a Kotlin file
		return moduleValue(m)
	case l.hiddenByErrors(m.family, name):
		return unknown
	}
	return absent
}

func isStandardNamespace(name string) bool {
	root, _, _ := strings.Cut(name, ".")
	return root == "java" || root == "javax" || root == "kotlin" || root == "System"
}

// nearest drops what is private to other files, and of several modules' copies
// of a type keeps that whose path is most like the user's.
func (l *nominalLayout) nearest(from *file, found values) values {
	found = found.filter(func(v *value) bool {
		return !isNamed(v) || v.def.file == from || !isPrivate(v.def)
	})
	return found.filter(func(v *value) bool {
		return !isType(v) || !slices.ContainsFunc(found, func(other *value) bool {
			return isType(other) && areCopies(v.def, other.def) && sharedFolders(from.path, other.def.file.path) > sharedFolders(from.path, v.def.file.path)
		})
	})
}

// areCopies tells two types of one name from the parts of one, from Kotlin's variants for each platform,
// and from C#'s types that differ in their type parameters.
func areCopies(x, y def) bool {
	return !x.get().Is(lang.Reopened) && !isKotlin(x.file) && len(x.get().TypeParams) == len(y.get().TypeParams)
}

func sharedFolders(x, y string) int {
	count := 0
	for i := 0; i < min(len(x), len(y)) && x[i] == y[i]; i++ {
		if x[i] == '/' {
			count++
		}
	}
	return count
}

// importsAt lists the imports that hold at a place.
func (l *nominalLayout) importsAt(place def, name string) []thunk {
	var list []thunk
	for _, binding := range place.file.Bindings {
		if binding.Name == name && (binding.Within < 0 || place.within(def{place.file, binding.Within})) {
			list = append(list, thunk{file: place.file, id: binding.Value})
		}
	}
	if l.ambient != nil && !place.file.isPrelude {
		for _, imp := range l.ambient(place.file) {
			if imp.name == name {
				list = append(list, imp.value)
			}
		}
	}
	return list
}

// within reports whether d, whose index may be -1, is outer or lies inside it.
func (d def) within(outer def) bool {
	for d.index > outer.index {
		d, _ = d.parent()
	}
	return d == outer
}

func (l *nominalLayout) visible(*file, string) values { return nil }

func (l *nominalLayout) imported(from *file, imp lang.Import) []string {
	found := l.module(from, imp.Module)
	if v := found[0]; v.kind == moduleKind && imp.Name != lang.Wildcard {
		found = l.nearest(from, l.member(v.module, imp.Name))
	} else if v.kind == moduleKind {
		// Of a whole namespace, only the files whose types are named count.
		return slices.DeleteFunc(slices.Clone(l.filesOf(from.family, imp.Module)), func(candidate string) bool {
			return !l.view.File(from.path).Mentions(strings.TrimSuffix(path.Base(candidate), path.Ext(candidate)))
		})
	}
	var paths []string
	for _, s := range symbols(found.defs()) {
		paths = append(paths, s.Path)
	}
	return paths
}

func (l *nominalLayout) extends(_ string, owner def) bool { return owner.get().Is(lang.Reopened) }

func (l *nominalLayout) reach(d def) func(string) bool {
	if !isPrivate(d) {
		return nil
	}
	return func(file string) bool { return file == d.file.path }
}

// isPrivate reports whether only its own file can refer to a definition.
func isPrivate(d def) bool {
	parent, ok := d.parent()
	return !d.get().Exported && !d.file.isPrelude && (!ok || !parent.get().Is(lang.Reopened|lang.Open))
}

// unbound doubts what one of Kotlin's smart casts may explain.
func (l *nominalLayout) unbound(f *file, r *lang.Reference, verdict bool) bool {
	e := &f.Exprs[r.Target]
	if !verdict || !isKotlin(f) || e.Op == lang.OpTypeName || r.Use == lang.Imported {
		return verdict
	}
	receivers := l.read(thunk{file: f, id: e.A})
	return !slices.ContainsFunc(l.definitions(r.Name, f.family, nil), func(d def) bool {
		return d.isMember() && (e.Op == lang.OpName || slices.ContainsFunc(receivers, func(v *value) bool {
			return v.kind == instanceKind && l.anyCarrier(d, func(t def) bool { return l.descends(t, v.def) })
		}))
	})
}
