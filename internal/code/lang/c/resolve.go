package c

import (
	_ "embed"
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/base/classify"
	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/code/resolve"
)

// Dialect lets C and C++ share headers, and finds what a file sees through its includes.
func Dialect() *resolve.Dialect {
	return &resolve.Dialect{
		NewLayout: func(base resolve.BaseLayout) resolve.Layout { return &layout{BaseLayout: base} },
		Prelude:   prelude, PreludePath: "prelude.cc",
		Library: func(_, name string) string { return name },
		Index:   []string{"operator[]"}, Each: []string{"begin", "operator*"}, Await: []string{"operator->"}, Call: []string{"operator()"},
		Typed: true, ImplicitThis: true, Overloads: true, Nominal: true, Prototypes: true,
	}
}

// layout gives each namespace as a module: its name is the whole one, and its path that of the file that looks into it.
type layout struct {
	resolve.BaseLayout
	includes
	namespaces resolve.Memo[resolve.Module, resolve.Values]
}

func (*layout) Extends(string, resolve.Def) bool { return true }

func (l *layout) Module(from *resolve.File, _ string) resolve.Values { return l.namespace(from, "") }

func (l *layout) namespace(from *resolve.File, name string) resolve.Values {
	key := resolve.Module{Family: from.Family, Name: name, Path: from.Path}
	return l.namespaces.Get(key, func() resolve.Values { return resolve.ModuleValue(&key) })
}

func (l *layout) Member(m *resolve.Module, name string) resolve.Values {
	from := l.Files.File(m.Path)
	if from == nil {
		return resolve.Unknown
	}
	found := l.inNamespace(from, m.Name, name, false)
	// What follows a macro that opens a namespace seems to be outside it.
	if head, rest, _ := strings.Cut(m.Name, "::"); len(found) == 0 && m.Name != "" && l.opensByMacro(from, head) {
		found = l.inNamespace(from, rest, name, false)
	}
	if len(found) == 0 {
		found = l.guessed(from, name, false, func(space string) bool { return space == m.Name })
	}
	if len(found) == 0 && m.Name == "" {
		return resolve.Unbound
	}
	return found.Or(resolve.Absent)
}

func (l *layout) opensByMacro(from *resolve.File, namespace string) bool {
	return resolve.Any(l.seenWith(from, namespace), func(header *resolve.File) bool { return header.ExportsName(namespaceMark + namespace) })
}

func (l *layout) Evaluate(x resolve.Expr) (resolve.Values, bool) {
	switch e := x.Get(); e.Op {
	case facts.OpName:
		name, isType := strings.CutSuffix(e.Name, typeSuffix)
		if x.File.IsPrelude {
			return l.Names.Lookup(x.File, int(e.N), name), true
		}
		return l.unqualified(x.File, int(e.N), name, isType), true
	case facts.OpInstance:
		// A macro may stand for a type.
		for _, d := range l.Eval.Named(x.At(e.A)).Defs() {
			if d.Get().Kind == facts.Macro && d.Get().Type != 0 {
				return l.Eval.Read(d.File.At(d.Get().Type)), true
			}
		}
	case facts.OpIndex, facts.OpAwait:
		// A pointer counts as what it points to, and an array is a pointer.
		return l.Eval.Read(x.At(e.A)).FlatMap(func(v *resolve.Value) resolve.Values {
			switch {
			case v.Is(facts.OpCollection), e.Op == facts.OpIndex && v.Kind == resolve.InstanceKind && l.Members.Member(v, "operator[]").Found():
				return l.Eval.Element(v, facts.OpIndex, 0)
			case v.Kind == resolve.ExternalKind && strings.HasPrefix(v.Name, "std."):
				return resolve.Opaque(v)
			case e.Op == facts.OpAwait:
				return l.Eval.Await(v)
			}
			return resolve.Values{v}
		}), true
	}
	return nil, false
}

// unqualified finds a name in the classes around a place, then in the namespaces.
func (l *layout) unqualified(f *resolve.File, container int, name string, isType bool) resolve.Values {
	var doubt resolve.Values
	space := ""
	for c, ok := (f.Def(container)), container >= 0; ok; c, ok = l.around(c) {
		if c.Get().Kind == facts.Module {
			space = c.FullName("::")
			break
		}
		found := l.inClass(c, name).Filter(func(v *resolve.Value) bool {
			return v.Kind != resolve.NamedKind || v.Def.Get().Kind != facts.Constructor && (!isType || v.Def.IsType())
		})
		if found.Found() {
			return found
		}
		if !isType {
			doubt = doubt.With(found.Filter(func(v *resolve.Value) bool { return v.Kind == resolve.UnknownKind }))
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
	return l.usedNamespaces(f, name).Or(l.guessed(f, name, isType, nil)).Or(doubt).Or(resolve.Unbound)
}

// around is the scope in which a name is looked for next. For a member that is defined outside its class, that is the class.
func (l *layout) around(d resolve.Def) (resolve.Def, bool) {
	if d.Get().Receiver != 0 {
		if owner, ok := l.Hierarchy.Owner(d); ok {
			return owner, true
		}
	}
	return d.Parent()
}

func (l *layout) inClass(c resolve.Def, name string) resolve.Values {
	switch d := c.Get(); {
	case c.IsType() && d.Name == name:
		return resolve.NamedValues([]resolve.Def{c})
	case c.IsType():
		return l.Members.Selected(c.File, l.Names.SelfOf(c), name)
	case d.Kind == facts.TestCase && len(d.Bases) > 0:
		return l.Members.Selected(c.File, l.Eval.Read(c.File.At(d.Bases[0])).Filter(func(v *resolve.Value) bool { return v.Kind == resolve.InstanceKind }), name)
	case d.Receiver != 0 && l.qualifyingNamespace(c) == "":
		if _, ok := l.Hierarchy.Owner(c); !ok {
			return resolve.Unknown
		}
	}
	return nil
}

// qualifyingNamespace is the ns of a definition that is written as ns::name, or "".
func (l *layout) qualifyingNamespace(d resolve.Def) string {
	if receiver := d.Get().Receiver; receiver != 0 {
		for _, v := range l.Eval.Named(d.File.At(d.File.Exprs[receiver].A)) {
			if v.Kind == resolve.ModuleKind {
				return v.Module.Name
			}
		}
	}
	return ""
}

// namespaceOf says which namespace has d as a member, if one does.
func (l *layout) namespaceOf(d resolve.Def) (string, bool) {
	definition := d.Get()
	parent, nested := d.Parent()
	switch {
	case definition.Kind == facts.TestCase || definition.Kind == facts.Constructor:
		return "", false
	case definition.Receiver != 0:
		space := l.qualifyingNamespace(d)
		return space, space != ""
	case definition.Kind == facts.Macro || !nested:
		return "", true
	case parent.Get().Kind == facts.Module:
		return parent.FullName("::"), true
	case parent.IsType() && !d.IsMember() && !definition.Is(facts.Static):
		return l.namespaceOf(parent)
	}
	return "", false
}

// candidates lists the members of the namespaces that pass a test, in the files that pass another.
func (l *layout) candidates(f *resolve.File, name string, isType bool, within func(path string) bool, inSpace func(string) bool) []resolve.Def {
	return slices.DeleteFunc(l.Files.Definitions(name, f.Family, within), func(d resolve.Def) bool {
		if kind := d.Get().Kind; isType && !d.IsType() && kind != facts.Module && kind != facts.Macro {
			return true
		}
		space, ok := l.namespaceOf(d)
		return !ok || inSpace != nil && !inSpace(space)
	})
}

// maxOverloads bounds the overloads, and the variants for other builds, among which one is chosen.
const maxOverloads = 100

// inNamespace finds what a file sees under a name in one namespace, with the bodies that the linker adds.
func (l *layout) inNamespace(f *resolve.File, space, name string, isType bool) resolve.Values {
	switch {
	case name == "std" && space == "":
		return resolve.ExternalModule(name) // though the project may add a specialization to it
	case len(l.Files.MayDefine(name)) == 0:
		return l.boundIn(f, space, name)
	}
	seen, inSpace := l.seenFrom(f), func(other string) bool { return other == space }
	found := l.candidates(f, name, isType, func(path string) bool { return seen[path] }, inSpace)
	if i := slices.IndexFunc(found, func(d resolve.Def) bool { return d.Get().Kind == facts.Module }); i >= 0 {
		return l.namespace(f, found[i].FullName("::"))
	}
	// A specialization of a template is known by the template's name.
	found = resolve.Prefer(found, func(d resolve.Def) bool { return !d.IsType() || !d.Get().Is(facts.Wrapped) })
	if !isType {
		found = resolve.Prefer(found, func(d resolve.Def) bool { return !d.IsType() })
	}
	declares := func(d resolve.Def) bool { return d.Get().Is(facts.Declaration) && d.Get().Exported }
	switch {
	case len(found) > maxOverloads:
		return resolve.Unknown
	case slices.ContainsFunc(found, declares):
		return append(resolve.NamedValues(found), l.linked(f, found, inSpace)...)
	case len(found) > 0:
		return resolve.NamedValues(found)
	}
	if bound := l.boundIn(f, space, name); len(bound) > 0 {
		return bound
	}
	return l.forwardDeclared(f, name, inSpace)
}

// linked finds the bodies of prototypes in the files that f does not include.
func (l *layout) linked(f *resolve.File, seen []resolve.Def, inSpace func(string) bool) resolve.Values {
	bodies := l.candidates(f, seen[0].Get().Name, false, func(path string) bool { return !l.seenFrom(f)[path] }, inSpace)
	bodies = slices.DeleteFunc(bodies, func(body resolve.Def) bool {
		d := body.Get()
		matches := func(other resolve.Def) bool { return len(other.Get().Params) == len(d.Params) }
		return d.Is(facts.Declaration) || !d.Exported || body.IsType() || d.Kind == facts.Macro ||
			slices.ContainsFunc(seen, func(other resolve.Def) bool {
				return !other.Get().Is(facts.Declaration) && other.Get().Kind != facts.Macro && matches(other) && l.Hierarchy.SameParams(other, body)
			})
	})
	if len(bodies) < 2 {
		return resolve.NamedValues(bodies)
	}
	bodies = resolve.Prefer(bodies[:min(len(bodies), maxOverloads)], func(d resolve.Def) bool { return !classify.Test(d.File.Path) || classify.Test(f.Path) })
	// Several bodies that include the prototype are for different builds, and each is meant.
	implements := func(d resolve.Def) bool {
		return slices.ContainsFunc(seen, func(prototype resolve.Def) bool { return l.seenFrom(d.File)[prototype.File.Path] })
	}
	if slices.ContainsFunc(bodies, implements) {
		return resolve.NamedValues(resolve.Filter(bodies, implements))
	}
	return uncertain(bodies)
}

// forwardDeclared finds a type of which a file sees only a forward declaration.
func (l *layout) forwardDeclared(f *resolve.File, name string, inSpace func(string) bool) resolve.Values {
	for header := range l.seenWith(f, name) {
		if slices.ContainsFunc(header.References, func(r facts.Reference) bool {
			return r.Use == facts.Imported && r.Name == name && header.Exprs[r.Target].Name == name+typeSuffix
		}) {
			types := slices.DeleteFunc(l.candidates(f, name, true, nil, inSpace), func(d resolve.Def) bool { return !d.IsType() || !d.Get().Exported })
			types = resolve.Prefer(types, func(d resolve.Def) bool { return !d.Get().Is(facts.Wrapped) })
			if types = resolve.Prefer(types, func(d resolve.Def) bool { return l.seenFrom(d.File)[header.Path] }); len(types) > 1 {
				return uncertain(types)
			}
			return resolve.NamedValues(types)
		}
	}
	return nil
}

// boundIn finds a name that a using-declaration or an alias brings into a namespace.
func (l *layout) boundIn(f *resolve.File, space, name string) resolve.Values {
	for header := range l.seenWith(f, name) {
		for _, binding := range header.Bindings {
			within := header.Def(binding.Within)
			if binding.Name == name && (within.Index < 0 && space == "" || within.Index >= 0 && within.FullName("::") == space) {
				return l.seenAgain(f, l.Eval.Named(header.At(binding.Value)))
			}
		}
	}
	return nil
}

// seenAgain gives the namespaces among the values as f sees them.
func (l *layout) seenAgain(f *resolve.File, vs resolve.Values) resolve.Values {
	return vs.FlatMap(func(v *resolve.Value) resolve.Values {
		if v.Kind == resolve.ModuleKind {
			return l.namespace(f, v.Module.Name)
		}
		return resolve.Values{v}
	})
}

// usedNamespaces finds a name through the file's using-directives.
func (l *layout) usedNamespaces(f *resolve.File, name string) resolve.Values {
	for _, binding := range f.Bindings {
		if binding.Name != facts.Wildcard {
			continue
		}
		if found := l.Members.Selected(f, l.Eval.Named(f.At(binding.Value)), name); found.Found() {
			return found
		}
	}
	return nil
}

// guessed lists what a name could mean although no include or scope is seen to
// lead there: builds add headers, and arguments add namespaces.
func (l *layout) guessed(f *resolve.File, name string, isType bool, inSpace func(string) bool) resolve.Values {
	found := slices.DeleteFunc(l.candidates(f, name, isType, nil, inSpace), func(d resolve.Def) bool {
		reach := l.Reach(d)
		return d.Get().Kind == facts.Module || reach != nil && !reach(f.Path) ||
			isSourceFile(d.File.Path) && isSourceFile(f.Path) && d.File != f && !d.Get().Kind.Callable()
	})
	seen := slices.DeleteFunc(slices.Clone(found), func(d resolve.Def) bool { return !l.seenFrom(f)[d.File.Path] })
	if len(seen) > 0 && !slices.ContainsFunc(seen, func(d resolve.Def) bool { return d.Get().Is(facts.Declaration) }) {
		return uncertain(seen)
	}
	return uncertain(found)
}

// uncertain gives definitions that a name may mean, without evidence that it does.
func uncertain(defs []resolve.Def) resolve.Values {
	found := resolve.NamedValues(defs[:min(len(defs), resolve.MaxValues)])
	for _, v := range found {
		v.Vague = true
	}
	return found
}

//go:embed prelude.cc.txt
var prelude string
