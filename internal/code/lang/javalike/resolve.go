package javalike

import (
	"path"
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/code/parse"
	"github.com/dossier/dossier/internal/code/resolve"
)

// Layout serves the languages of a [Platform]. A module is a package or namespace,
// which files declare themselves part of wherever they lie.
type Layout struct {
	resolve.BaseLayout
	Platform

	scopes     resolve.Memo[resolve.Def, string]
	namespaces resolve.Memo[string, []string] // the files of those that were asked for
	folders    map[string][]string            // source files, by the lower-case last word of their folder
}

// Import is a binding, with the file that has its value.
type Import struct {
	Name  string
	Value resolve.Expr
}

// namespaceAt is the one around a definition, or that of the file if its index is -1.
func (l *Layout) namespaceAt(d resolve.Def) string {
	for d.Index >= 0 && !isNamespace(d) {
		d, _ = d.Parent()
	}
	if d.Index < 0 {
		return d.File.Package
	}
	return l.scopes.Get(d, func() string { return d.FullName(".") })
}

func isNamespace(d resolve.Def) bool { return d.Get().Kind == facts.Module && d.Get().Receiver == 0 }

// namespacesAround lists those whose members need no import at a place, innermost first.
func (l *Layout) namespacesAround(place resolve.Def) []string {
	list := []string{l.namespaceAt(place)}
	for name := list[0]; l.rules(place.File).NestedNamespaces && name != ""; {
		name = name[:max(0, strings.LastIndexByte(name, '.'))]
		list = append(list, name)
	}
	return list
}

// declaredIn lists what a namespace holds under a name.
func (l *Layout) declaredIn(fam *resolve.Family, namespace, name string) resolve.Values {
	return l.Eval.Memoize(resolve.MemberKey{Value: resolve.Value{Kind: resolve.ModuleKind, Name: fam.Name + " " + namespace}, Name: name}, func() resolve.Values {
		declares := func(path string) bool {
			return namespace == "" || fam.Package != nil || l.Source.Mentions(path, resolve.LastPart(namespace))
		}
		return resolve.NamedValues(slices.DeleteFunc(l.Files.Definitions(name, fam, declares), func(d resolve.Def) bool {
			parent, nested := d.Parent()
			return nested && !isNamespace(parent) || d.Get().Kind == facts.Module || l.namespaceAt(d) != namespace
		}))
	})
}

// filesOf lists the files of a namespace that lie in folders named after it, as the convention is.
func (l *Layout) filesOf(fam *resolve.Family, namespace string) []string {
	if l.folders == nil {
		l.folders = map[string][]string{}
		for _, entry := range l.Source.Files() {
			if entry.In(fam) {
				word := strings.ToLower(resolve.LastPart(path.Dir(entry.Path)))
				l.folders[word] = append(l.folders[word], entry.Path)
			}
		}
	}
	return l.namespaces.Get(namespace, func() (files []string) {
		// One file speaks for its folder.
		declares := map[string]bool{}
		for _, candidate := range l.folders[strings.ToLower(resolve.LastPart(namespace))] {
			folder := path.Dir(candidate)
			if _, known := declares[folder]; !known {
				if f := l.Files.File(candidate); f != nil && len(f.Definitions) > 0 {
					declares[folder] = l.namespaceAt(f.Def(0)) == namespace
				}
			}
			if declares[folder] {
				files = append(files, candidate)
			}
		}
		return files
	})
}

// Module gives a type if the dotted name is one of the project's, and otherwise a namespace.
func (l *Layout) Module(from *resolve.File, specifier string) resolve.Values {
	for outer := from.Package; l.rules(from).RelativeImports && outer != ""; outer = outer[:max(0, strings.LastIndexByte(outer, '.'))] {
		if full := outer + "." + specifier; len(l.qualified(from.Family, full)) > 0 || len(l.filesOf(from.Family, full)) > 0 {
			specifier = full
			break
		}
	}
	if found := l.qualified(from.Family, specifier); len(found) > 0 {
		return l.nearest(from, found)
	}
	return resolve.ModuleValue(&resolve.Module{Family: from.Family, Name: specifier})
}

// qualified finds the project's types of a full name.
func (l *Layout) qualified(fam *resolve.Family, name string) resolve.Values {
	last := resolve.LastPart(name)
	if len(l.Files.MayDefine(last)) == 0 {
		return nil
	}
	namespace := name[:max(0, len(name)-len(last)-1)]
	found := l.declaredIn(fam, namespace, last)
	if len(found) == 0 && namespace != "" {
		found = l.qualified(fam, namespace).FlatMap(func(outer *resolve.Value) resolve.Values { return l.membersOf(outer, last) })
	}
	return found.Filter(isType)
}

func isType(v *resolve.Value) bool { return v.Kind == resolve.NamedKind && v.Def.IsType() }

// Member finds a name in a namespace, which is a library's if the project has no files in it.
func (l *Layout) Member(m *resolve.Module, name string) resolve.Values {
	found := l.declaredIn(m.Family, m.Name, name)
	switch {
	case len(found) > 0:
		return found
	case !isCapitalized(name) && len(l.filesOf(m.Family, m.Name+"."+name)) > 0:
		return resolve.ModuleValue(&resolve.Module{Family: m.Family, Name: m.Name + "." + name})
	case l.isStandard(m.Name) || len(l.filesOf(m.Family, m.Name)) == 0:
		if standard := m.Family.Standard(name); len(standard) > 0 && l.isStandard(m.Name) {
			return standard
		}
		return resolve.ExternalModule(m.Name + "." + name)
	case l.isFileClass(name):
		return resolve.ModuleValue(m)
	case l.Files.HiddenBySyntaxErrors(m.Family, name):
		return resolve.Unknown
	}
	return resolve.Absent
}

// nearest drops what is private to other files, and of several modules' copies
// of a type keeps that whose path is most like the user's.
func (l *Layout) nearest(from *resolve.File, found resolve.Values) resolve.Values {
	found = found.Filter(func(v *resolve.Value) bool {
		return !isNamed(v) || v.Def.File == from || !isPrivate(v.Def)
	})
	return found.Filter(func(v *resolve.Value) bool {
		return !isType(v) || !slices.ContainsFunc(found, func(other *resolve.Value) bool {
			return isType(other) && l.areCopies(v.Def, other.Def) && resolve.SharedFolders(from.Path, other.Def.File.Path) > resolve.SharedFolders(from.Path, v.Def.File.Path)
		})
	})
}

// areCopies tells two types of one name from the parts of one, from variants for each platform,
// and from types that differ in their type parameters.
func (l *Layout) areCopies(x, y resolve.Def) bool {
	return !x.Get().Is(facts.Reopened) && !l.rules(x.File).PlatformVariants && len(x.Get().TypeParams) == len(y.Get().TypeParams)
}

// importsAt lists the imports that hold at a place.
func (l *Layout) importsAt(place resolve.Def, name string) []resolve.Expr {
	var list []resolve.Expr
	for _, binding := range place.File.Bindings {
		if binding.Name == name && (binding.Within < 0 || place.Within(place.File.Def(binding.Within))) {
			list = append(list, place.File.At(binding.Value))
		}
	}
	if l.GlobalImports != nil && !place.File.IsPrelude {
		for _, imp := range l.GlobalImports(place.File) {
			if imp.Name == name {
				list = append(list, imp.Value)
			}
		}
	}
	return list
}

// Imported lists the files that define what an import names.
func (l *Layout) Imported(from *resolve.File, imp facts.Import) []string {
	found := l.Module(from, imp.Module)
	if v := found[0]; v.Kind == resolve.ModuleKind && imp.Name != facts.Wildcard {
		found = l.nearest(from, l.Member(v.Module, imp.Name))
	} else if v.Kind == resolve.ModuleKind {
		// Of a whole namespace, only the files whose types are named count.
		return slices.DeleteFunc(slices.Clone(l.filesOf(from.Family, imp.Module)), func(candidate string) bool {
			name := strings.TrimSuffix(path.Base(candidate), path.Ext(candidate))
			return !parse.StartsUpper(name) || !l.Source.Mentions(from.Path, name)
		})
	}
	return convert.All(resolve.Symbols(found.Defs()), func(s resolve.Symbol) string { return s.Path })
}

// Extends lets any file hold a part of a partial class, or a block of members.
func (l *Layout) Extends(_ string, owner resolve.Def) bool {
	return owner.Get().Is(facts.Reopened) || l.rules(owner.File).Extensions == BlockExtensions
}

// Reach keeps what is private to its file.
func (l *Layout) Reach(d resolve.Def) func(string) bool {
	if !isPrivate(d) {
		return nil
	}
	return func(file string) bool { return file == d.File.Path }
}

// isPrivate reports whether only its own file can refer to a definition.
func isPrivate(d resolve.Def) bool {
	parent, ok := d.Parent()
	return !d.Get().Exported && !d.File.IsPrelude && (!ok || !parent.Get().Is(facts.Reopened|facts.Open))
}

// Rules is how one language differs from the others that a [Layout] serves. The zero value has none of the features.
type Rules struct {
	Extensions ExtensionStyle

	NestedNamespaces      bool // a namespace sees what those around it hold
	OpenGlobals           bool // many of a library's names are used without being imported one by one
	RelativeImports       bool // an import may start from a package around the file
	ImportsOnlyNamespaces bool // a library's names are never imported one by one, so a wildcard puts none in doubt
	TypesDifferByArity    bool // types of one name may differ in the number of their type parameters
	PlatformVariants      bool // a type or member may be written once for each platform
	Companions            bool // a type's name is also a value: its companion object, or its only instance
	ConstructsByCall      bool // a call of a type's name makes an instance, without "new"
	BasesLookAlike        bool // nothing tells a library's class from its interface, so either may bring any member
	LambdaReceivers       bool // a bare name in a lambda may be a member of a receiver that a library gives it

	CapitalizedMembers bool // a capital does not mark a name as a type's
	MethodGroups       bool // a method's name is a value
	CallsOnlyMethods   bool // a call never means a field that holds a function
	ReadsGetters       bool // reading x may call getX

	Primitives          bool // a number or a boolean cannot be null
	NarrowsLiterals     bool // an int literal fits a smaller type
	ImplicitConversions bool // a library's type may take a number or a string
	Adapts              bool // a conversion or a conformance that is declared apart may make any value pass for one of the project's types
	ArraysAreLists      bool // an array has the interfaces of a list
	InferredIsExact     bool // a type parameter matches as well as its argument's own type, nearly
	VarargsLast         bool // a repeated parameter is tried only if no other overload fits

	DefaultImports []string // the namespaces that a build may import for every file

	TypeSuffix    string // may be left off a type's name
	Applier       string // the method that runs when an object or an instance is called
	NullableValue string // the member that gives what a nullable struct holds

	// The functions may be nil.

	// AccessorUsers is the extension of the files that see accessors for a field, or a property for a getter, or "".
	AccessorUsers func(member, owner resolve.Def) string
	// DefaultsFrom lists the declarations from which a function takes the defaults of its parameters.
	DefaultsFrom func(r *resolve.Resolver, function resolve.Def) []resolve.Def
	// TakesLambda tells by its name whether a library's type may be a function's. Without it, any may.
	TakesLambda func(typeName string) bool
}

// ExtensionStyle is how a language finds the members that are added to a type from outside it.
type ExtensionStyle uint8

// The styles.
const (
	NoExtensions        ExtensionStyle = iota
	NamespaceExtensions                // static methods, which come with their namespace
	ScopedExtensions                   // looked up as any name is; they need a receiver, which may be implicit
	BlockExtensions                    // members of a block or a wrapper for the type, which hold in every file
)

// Platform is what a family of languages runs on, with its standard library.
type Platform struct {
	Rules      map[*parse.Language]*Rules
	Namespaces []string // the roots of the standard library
	// Invokers are the methods that call a function.
	Invokers []string
	// Results has the type that a library's method of a name gives everywhere.
	Results map[string]string
	// FileClassSuffix ends the name of the class that holds a file's top-level definitions. It may be empty.
	FileClassSuffix string
	// GlobalImports lists the imports that a file has without writing them. It may be nil.
	GlobalImports func(from *resolve.File) []Import
}

func (p *Platform) rules(f *resolve.File) *Rules { return p.Rules[f.Language] }

func (p *Platform) isStandard(namespace string) bool {
	root, _, _ := strings.Cut(namespace, ".")
	return slices.Contains(p.Namespaces, root)
}

func (p *Platform) isFileClass(name string) bool {
	return p.FileClassSuffix != "" && strings.HasSuffix(name, p.FileClassSuffix)
}
