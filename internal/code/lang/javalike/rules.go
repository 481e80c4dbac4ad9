package javalike

import (
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/code/parse"
	"github.com/dossier/dossier/internal/code/resolve"
)

// Rules is how one language differs from the others that a [Layout] serves. The zero value has none of the features.
type Rules struct {
	Extensions ExtensionStyle

	NestedNamespaces      bool // a namespace sees what those around it hold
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
	ArraysAreLists      bool // an array has the interfaces of a list
	InferredIsExact     bool // a type parameter matches as well as its argument's own type, nearly
	VarargsLast         bool // a repeated parameter is tried only if no other overload fits

	TypeSuffix    string // may be left off a type's name
	NullableValue string // the member that gives what a nullable struct holds

	// The functions may be nil.

	// AccessorUsers is the extension of the files that see accessors for a field, or a property for a getter, or "".
	AccessorUsers func(member, owner resolve.Def) string
	// DefaultsFrom lists the declarations from which a function takes the defaults of its parameters.
	DefaultsFrom func(r *resolve.Resolver, function resolve.Def) []resolve.Def
	// TakesLambda tells by its name whether a library's type may be a function's. Without it, any may.
	TakesLambda func(typeName string) bool
}

// ExtensionStyle is how a language finds the functions that are called as members of their first parameter.
type ExtensionStyle uint8

// The styles.
const (
	NoExtensions        ExtensionStyle = iota
	NamespaceExtensions                // static methods, which come with their namespace
	ScopedExtensions                   // looked up as any name is; they need a receiver, which may be implicit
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
