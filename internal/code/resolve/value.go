package resolve

import (
	"slices"

	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/code/facts"
)

// Value is one thing that an expression may be.
type Value struct {
	Kind ValueKind
	Def  Def          // of a named value or an instance; only the file, for a structure
	id   facts.ExprID // of a structure
	Env  *Env         // the type arguments and receiver that go with Def or id
	Of   *Value       // the instance whose type a meta value is

	Bound *Value // the receiver that an extension takes as its first argument

	Module *Module
	Name   string // of an external value, as far as it is known

	Super    bool // an instance whose own members are skipped
	Getter   bool // a method that is called by reading it
	Concrete bool // an external value that is not an interface
	Vague    bool // an external value that could hand back one of the project's
	depth    int  // how many bases away a member was found
}

// ValueKind says what a value is. The kinds after ExternalKind are those that were found.
type ValueKind uint8

// The kinds of value.
const (
	UnknownKind   ValueKind = iota
	AbsentKind              // a member that its owner is known to lack
	goneKind                // a module of the project that does not exist
	UnboundKind             // a name that nothing binds, which may be one of the language's globals
	ExternalKind            // anything from outside the project
	ModuleKind              // a file, package or namespace
	NamedKind               // a definition itself
	InstanceKind            // a value of the type Def
	MetaKind                // a type, as a value
	structureKind           // a collection, tuple, function or record, as its expression describes it
)

// Values is what an expression may be. It is empty for null. Lists are shared, and never changed.
type Values []*Value

// The values that are no more than their kind.
var (
	Unknown  = Values{{Kind: UnknownKind}}
	Absent   = Values{{Kind: AbsentKind}}
	Gone     = Values{{Kind: goneKind}}
	Unbound  = Values{{Kind: UnboundKind}}
	External = Values{{Kind: ExternalKind, Concrete: true}}
	Vague    = Values{{Kind: ExternalKind, Vague: true}}
)

// MaxValues bounds the alternatives that are followed.
const MaxValues = 24

// ExternalModule is a module from outside the project. With no name, it is a value of any of its types.
func ExternalModule(name string) Values {
	return Values{{Kind: ExternalKind, Name: name, Concrete: name != ""}}
}

// ModuleValue is a module of the project.
func ModuleValue(m *Module) Values { return Values{{Kind: ModuleKind, Module: m}} }

// NamedValues is any of the definitions.
func NamedValues(defs []Def) Values { return convert.All(defs, Def.Value) }

// Expr describes a structure.
func (v *Value) Expr() *facts.Expr { return &v.Def.File.Exprs[v.id] }

// Is reports whether the value is a structure of the given form.
func (v *Value) Is(op facts.Op) bool { return v.Kind == structureKind && v.Expr().Op == op }

// WithoutMeta is the instance whose type a meta value is, or else the value itself.
func (v *Value) WithoutMeta() *Value {
	if v.Kind == MetaKind {
		return v.Of
	}
	return v
}

// Missing reports whether the value says that there is nothing.
func (v *Value) Missing() bool {
	return v.Kind == AbsentKind || v.Kind == goneKind || v.Kind == UnboundKind
}

// With returns the alternatives of both lists.
func (vs Values) With(more Values) Values {
	if len(vs) == 0 {
		return more
	}
	for _, v := range more {
		if len(vs) == MaxValues {
			v = Unknown[0]
		}
		if len(vs) <= MaxValues && !slices.ContainsFunc(vs, func(have *Value) bool { return *have == *v }) {
			vs = append(vs[:len(vs):len(vs)], v)
		}
	}
	return vs
}

// FlatMap joins what f gives for each alternative.
func (vs Values) FlatMap(f func(*Value) Values) Values { return Gather(vs, f) }

// Filter keeps the alternatives that pass.
func (vs Values) Filter(keep func(*Value) bool) Values { return Filter(vs, keep) }

// Prefer keeps the alternatives that pass, or all if none does.
func (vs Values) Prefer(keep func(*Value) bool) Values { return Prefer(vs, keep) }

// Has reports whether an alternative is of the kind.
func (vs Values) Has(kind ValueKind) bool {
	return slices.ContainsFunc(vs, func(v *Value) bool { return v.Kind == kind })
}

// Found reports whether some alternative is more than unknown, external or missing.
func (vs Values) Found() bool {
	return slices.ContainsFunc(vs, func(v *Value) bool { return v.Kind > ExternalKind })
}

// Missing reports whether every alternative says that there is nothing.
func (vs Values) Missing() bool {
	return len(vs) > 0 && !slices.ContainsFunc(vs, func(v *Value) bool { return !v.Missing() })
}

// Or is vs, or other if vs is empty.
func (vs Values) Or(other Values) Values {
	if len(vs) == 0 {
		return other
	}
	return vs
}

// Defs lists the definitions that are named.
func (vs Values) Defs() []Def {
	var defs []Def
	for _, v := range vs {
		if v.Kind == NamedKind && !slices.Contains(defs, v.Def) {
			defs = append(defs, v.Def)
		}
	}
	return defs
}

// Opaque is what derives from a value whose insides are not known.
func Opaque(v *Value) Values {
	switch {
	case v.Kind == ExternalKind && v.Vague:
		return Vague
	case v.Kind == ExternalKind:
		return ExternalModule("")
	case v.Kind == UnboundKind:
		return Vague
	}
	return Unknown
}

// IsCallable reports whether the value is a function, method or constructor itself.
func IsCallable(v *Value) bool { return v.Kind == NamedKind && v.Def.Get().Kind.Callable() }
