package graph

import (
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/base/classify"
	"github.com/dossier/dossier/internal/code/lang"
)

func init() { dialects["c"] = cDialect }

func cDialect() *dialect {
	return &dialect{
		newLayout: func(g *Graph) layout {
			return &cLayout{
				Graph: g, namespaces: map[module]values{},
				includes: includes{direct: map[string][]string{}, closures: map[*file]map[string]bool{}},
			}
		},
		prelude: "standard.cc",
		library: func(_, name string) string { return name },
		index:   []string{"operator[]"}, each: []string{"begin", "operator*"}, await: []string{"operator->"}, call: []string{"operator()"},
		typed: true, implicitThis: true, overloads: true, nominal: true, prototypes: true,
	}
}

// cLayout gives each namespace as a module: its name is the whole one, and its path that of the file that looks into it.
type cLayout struct {
	plainLayout
	*Graph
	includes
	namespaces map[module]values
}

func (*cLayout) extends(string, def) bool { return true }

func (l *cLayout) module(from *file, _ string) values { return l.namespace(from, "") }

func (l *cLayout) namespace(from *file, name string) values {
	key := module{family: from.family, name: name, path: from.path}
	if l.namespaces[key] == nil {
		l.namespaces[key] = moduleValue(&key)
	}
	return l.namespaces[key]
}

func (l *cLayout) member(m *module, name string) values {
	from := l.file(m.path)
	if from == nil {
		return unknown
	}
	found := l.inNamespace(from, m.name, name, false)
	// What follows a macro that opens a namespace seems to be outside it.
	if head, rest, _ := strings.Cut(m.name, "::"); len(found) == 0 && m.name != "" && l.opensByMacro(from, head) {
		found = l.inNamespace(from, rest, name, false)
	}
	if len(found) == 0 {
		found = l.guessed(from, name, false, func(space string) bool { return space == m.name })
	}
	if len(found) == 0 && m.name == "" {
		return unbound
	}
	return found.or(absent)
}

func (l *cLayout) opensByMacro(from *file, namespace string) bool {
	for _, entry := range l.filesMentioning(namespace) {
		if l.seenFrom(from)[entry.Path] && l.file(entry.Path) != nil && l.file(entry.Path).exportsName(lang.OpenedNamespace+namespace) {
			return true
		}
	}
	return false
}

func (l *cLayout) evaluate(t thunk) (values, bool) {
	switch e := t.expr(); e.Op {
	case lang.OpName:
		name, isType := strings.CutSuffix(e.Name, lang.TypeSuffix)
		if t.file.isPrelude {
			return l.name(t.file, int(e.N), name), true
		}
		return l.unqualified(t.file, int(e.N), name, isType), true
	case lang.OpInstance:
		// A macro may stand for a type.
		for _, d := range l.eval(t.at(e.A)).defs() {
			if d.get().Kind == lang.Macro && d.get().Type != 0 {
				return l.read(thunk{file: d.file, id: d.get().Type}), true
			}
		}
	case lang.OpIndex, lang.OpAwait:
		// A pointer counts as what it points to, and an array is a pointer.
		return l.read(t.at(e.A)).flatMap(func(v *value) values {
			switch {
			case v.is(lang.OpCollection), e.Op == lang.OpIndex && v.kind == instanceKind && l.Graph.member(v, "operator[]").found():
				return l.element(v, lang.OpIndex, 0)
			case v.kind == externalKind && strings.HasPrefix(v.name, "std."):
				return opaque(v)
			case e.Op == lang.OpAwait:
				return l.await(v)
			}
			return values{v}
		}), true
	}
	return nil, false
}

// unqualified finds a name in the classes around a place, then in the namespaces.
func (l *cLayout) unqualified(f *file, container int, name string, isType bool) values {
	var doubt values
	space := ""
	for c, ok := (def{f, container}), container >= 0; ok; c, ok = l.around(c) {
		if c.get().Kind == lang.Module {
			space = l.namespaceIn(c)
			break
		}
		found := l.inClass(c, name).filter(func(v *value) bool {
			return v.kind != namedKind || v.def.get().Kind != lang.Constructor && (!isType || v.def.isType())
		})
		if found.found() {
			return found
		}
		if !isType {
			doubt = doubt.with(found.filter(func(v *value) bool { return v.kind == unknownKind }))
		}
		if named := l.qualifyingNamespace(c); named != "" {
			space = named
			break
		}
	}
	for ; ; space = space[:max(0, strings.LastIndex(space, "::"))] {
		if found := l.inNamespace(f, space, name, isType); len(found) > 0 {
			return found
		}
		if space == "" {
			break
		}
	}
	if isType && l.opensByMacro(f, name) {
		return l.namespace(f, name)
	}
	return l.usedNamespaces(f, name).or(l.guessed(f, name, isType, nil)).or(doubt).or(unbound)
}

// around is the scope in which a name is looked for next. For a member that is defined outside its class, that is the class.
func (l *cLayout) around(d def) (def, bool) {
	if d.get().Receiver != 0 {
		if owner, ok := l.owner(d); ok {
			return owner, true
		}
	}
	return d.parent()
}

func (l *cLayout) inClass(c def, name string) values {
	switch d := c.get(); {
	case c.isType() && d.Name == name:
		return namedValues([]def{c})
	case c.isType():
		return l.selected(c.file, l.selfOf(c), name)
	case d.Kind == lang.TestCase && len(d.Bases) > 0:
		return l.selected(c.file, l.read(thunk{file: c.file, id: d.Bases[0]}).filter(func(v *value) bool { return v.kind == instanceKind }), name)
	case d.Receiver != 0 && l.qualifyingNamespace(c) == "":
		if _, ok := l.owner(c); !ok {
			return unknown
		}
	}
	return nil
}

// qualifyingNamespace is the ns of a definition that is written as ns::name, or "".
func (l *cLayout) qualifyingNamespace(d def) string {
	if receiver := d.get().Receiver; receiver != 0 {
		for _, v := range l.eval(thunk{file: d.file, id: d.file.Exprs[receiver].A}) {
			if v.kind == moduleKind {
				return v.module.name
			}
		}
	}
	return ""
}

// namespaceIn is the whole name of the namespace that a definition opens.
func (*cLayout) namespaceIn(d def) string {
	return strings.Join(append(scopeNames(d), d.get().Name), "::")
}

// namespaceOf says which namespace has d as a member, if one does.
func (l *cLayout) namespaceOf(d def) (string, bool) {
	definition := d.get()
	parent, nested := d.parent()
	switch {
	case definition.Kind == lang.TestCase || definition.Kind == lang.Constructor:
		return "", false
	case definition.Receiver != 0:
		space := l.qualifyingNamespace(d)
		return space, space != ""
	case definition.Kind == lang.Macro || !nested:
		return "", true
	case parent.get().Kind == lang.Module:
		return l.namespaceIn(parent), true
	case parent.isType() && !d.isMember() && !definition.Is(lang.Static):
		return l.namespaceOf(parent)
	}
	return "", false
}

// candidates lists the members of the namespaces that pass a test, in the files that pass another.
func (l *cLayout) candidates(f *file, name string, isType bool, within func(path string) bool, inSpace func(string) bool) []def {
	return slices.DeleteFunc(l.definitions(name, f.family, within), func(d def) bool {
		if kind := d.get().Kind; isType && !d.isType() && kind != lang.Module && kind != lang.Macro {
			return true
		}
		space, ok := l.namespaceOf(d)
		return !ok || inSpace != nil && !inSpace(space)
	})
}

// maxForms bounds the overloads, and the variants for other builds, among which one is chosen.
const maxForms = 100

// inNamespace finds what a file sees under a name in one namespace, with the bodies that the linker adds.
func (l *cLayout) inNamespace(f *file, space, name string, isType bool) values {
	switch {
	case name == "std" && space == "":
		return externalModule(name) // though the project may add a specialization to it
	case len(l.filesDefining(name)) == 0:
		return l.boundIn(f, space, name)
	}
	seen, inSpace := l.seenFrom(f), func(other string) bool { return other == space }
	found := l.candidates(f, name, isType, func(path string) bool { return seen[path] }, inSpace)
	if i := slices.IndexFunc(found, func(d def) bool { return d.get().Kind == lang.Module }); i >= 0 {
		return l.namespace(f, l.namespaceIn(found[i]))
	}
	// A specialization of a template is known by the template's name.
	found = preferDefs(found, func(d def) bool { return !d.isType() || !d.get().Is(lang.Wrapped) })
	if !isType {
		found = preferDefs(found, func(d def) bool { return !d.isType() })
	}
	declares := func(d def) bool { return d.get().Is(lang.Declaration) && d.get().Exported }
	switch {
	case len(found) > maxForms:
		return unknown
	case slices.ContainsFunc(found, declares):
		return append(namedValues(found), l.linked(f, found, inSpace)...)
	case len(found) > 0:
		return namedValues(found)
	}
	if bound := l.boundIn(f, space, name); len(bound) > 0 {
		return bound
	}
	return l.announced(f, name, inSpace)
}

// linked finds the bodies of prototypes in the files that f does not include.
func (l *cLayout) linked(f *file, seen []def, inSpace func(string) bool) values {
	bodies := l.candidates(f, seen[0].get().Name, false, func(path string) bool { return !l.seenFrom(f)[path] }, inSpace)
	bodies = slices.DeleteFunc(bodies, func(body def) bool {
		d := body.get()
		matches := func(other def) bool { return len(other.get().Params) == len(d.Params) }
		return d.Is(lang.Declaration) || !d.Exported || body.isType() || d.Kind == lang.Macro ||
			slices.ContainsFunc(seen, func(other def) bool {
				return !other.get().Is(lang.Declaration) && other.get().Kind != lang.Macro && matches(other) && l.sameParams(other, body)
			})
	})
	if len(bodies) < 2 {
		return namedValues(bodies)
	}
	bodies = preferDefs(bodies[:min(len(bodies), maxForms)], func(d def) bool { return !classify.Test(d.file.path) || classify.Test(f.path) })
	// Several bodies that include the prototype are for different builds, and each is meant.
	implements := func(d def) bool {
		return slices.ContainsFunc(seen, func(prototype def) bool { return l.seenFrom(d.file)[prototype.file.path] })
	}
	if slices.ContainsFunc(bodies, implements) {
		return namedValues(preferDefs(bodies, implements))
	}
	return doubted(bodies)
}

// announced finds a type of which a file sees only a forward declaration.
func (l *cLayout) announced(f *file, name string, inSpace func(string) bool) values {
	for _, entry := range l.filesMentioning(name) {
		if !l.seenFrom(f)[entry.Path] || l.file(entry.Path) == nil {
			continue
		}
		header := l.file(entry.Path)
		if slices.ContainsFunc(header.References, func(r lang.Reference) bool {
			return r.Use == lang.Imported && r.Name == name && header.Exprs[r.Target].Name == name+lang.TypeSuffix
		}) {
			types := slices.DeleteFunc(l.candidates(f, name, true, nil, inSpace), func(d def) bool { return !d.isType() || !d.get().Exported })
			types = preferDefs(types, func(d def) bool { return !d.get().Is(lang.Wrapped) })
			if types = preferDefs(types, func(d def) bool { return l.seenFrom(d.file)[header.path] }); len(types) > 1 {
				return doubted(types)
			}
			return namedValues(types)
		}
	}
	return nil
}

// boundIn finds a name that a using-declaration or an alias brings into a namespace.
func (l *cLayout) boundIn(f *file, space, name string) values {
	for _, entry := range l.filesMentioning(name) {
		if !l.seenFrom(f)[entry.Path] || l.file(entry.Path) == nil {
			continue
		}
		header := l.file(entry.Path)
		for _, binding := range header.Bindings {
			within := def{header, binding.Within}
			if binding.Name == name && (within.index < 0 && space == "" || within.index >= 0 && l.namespaceIn(within) == space) {
				return l.seenAgain(f, l.eval(thunk{file: header, id: binding.Value}))
			}
		}
	}
	return nil
}

// seenAgain gives the namespaces among the values as f sees them.
func (l *cLayout) seenAgain(f *file, vs values) values {
	return vs.flatMap(func(v *value) values {
		if v.kind == moduleKind {
			return l.namespace(f, v.module.name)
		}
		return values{v}
	})
}

// usedNamespaces finds a name through the file's using-directives.
func (l *cLayout) usedNamespaces(f *file, name string) values {
	for _, binding := range f.Bindings {
		if binding.Name != lang.Wildcard {
			continue
		}
		if found := l.selected(f, l.eval(thunk{file: f, id: binding.Value}), name); found.found() {
			return found
		}
	}
	return nil
}

// guessed lists what a name could mean although no include or scope is seen to
// lead there: builds add headers, and arguments add namespaces.
func (l *cLayout) guessed(f *file, name string, isType bool, inSpace func(string) bool) values {
	found := slices.DeleteFunc(l.candidates(f, name, isType, nil, inSpace), func(d def) bool {
		reach := l.reach(d)
		return d.get().Kind == lang.Module || reach != nil && !reach(f.path) ||
			isCSource(d.file.path) && isCSource(f.path) && d.file != f && !d.get().Kind.Callable()
	})
	seen := slices.DeleteFunc(slices.Clone(found), func(d def) bool { return !l.seenFrom(f)[d.file.path] })
	if len(seen) > 0 && !slices.ContainsFunc(seen, func(d def) bool { return d.get().Is(lang.Declaration) }) {
		return doubted(seen)
	}
	return doubted(found)
}

// doubted gives definitions that a name may mean, without evidence that it does.
func doubted(defs []def) values {
	found := namedValues(defs[:min(len(defs), maxValues)])
	for _, v := range found {
		v.vague = true
	}
	return found
}
