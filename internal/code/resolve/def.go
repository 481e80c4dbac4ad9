package resolve

import (
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/code/facts"
)

// Def is a definition of the project or of a prelude.
type Def struct {
	File  *File
	Index int
}

// Get gives the definition's facts.
func (d Def) Get() *facts.Definition { return &d.File.Definitions[d.Index] }

// Value is the definition itself, as what a name may stand for.
func (d Def) Value() *Value { return &Value{Kind: NamedKind, Def: d} }

// Instance is a value of the type d.
func (d Def) Instance() *Value { return &Value{Kind: InstanceKind, Def: d} }

// Parent is the definition around d, if there is one.
func (d Def) Parent() (Def, bool) {
	p := d.Get().Parent
	return Def{d.File, p}, p >= 0
}

// Children lists the definitions of a kind directly inside d.
func (d Def) Children(kind facts.Kind) []Def {
	var found []Def
	for i, all := d.Index+1, d.File.Definitions; i < len(all) && all[i].Parent >= d.Index; i++ {
		if all[i].Kind == kind && all[i].Parent == d.Index {
			found = append(found, Def{d.File, i})
		}
	}
	return found
}

// IsMember reports whether d is a method, constructor or field.
func (d Def) IsMember() bool {
	k := d.Get().Kind
	return k == facts.Method || k == facts.Constructor || k == facts.Field
}

// IsCallable reports whether d is a function, method or constructor.
func (d Def) IsCallable() bool { return d.Get().Kind.Callable() }

// IsType reports whether values can be of d.
func (d Def) IsType() bool { return d.Get().Kind.IsType() }

// HoldsValue reports whether reading the definition gives its Type.
func (d Def) HoldsValue() bool {
	k := d.Get().Kind
	return k == facts.Variable || k == facts.Constant || k == facts.Field || d.Get().Is(facts.Property)
}

// receiver is the type that the definition is added to, by itself or by the block around it.
func (d Def) receiver() facts.ExprID {
	if p, ok := d.Parent(); ok && d.Get().Receiver == 0 && p.Get().Kind == facts.Module {
		return p.Get().Receiver
	}
	return d.Get().Receiver
}

// Within reports whether d, whose index may be -1, is outer or lies inside it.
func (d Def) Within(outer Def) bool {
	for d.Index > outer.Index {
		d, _ = d.Parent()
	}
	return d == outer
}

// IsLocal reports whether a definition can only be named inside the function around it.
func IsLocal(d Def) bool {
	parent, ok := d.Parent()
	return ok && !d.IsMember() && !d.File.KeysAreMembers && (parent.Get().Kind.Callable() || parent.Get().Kind == facts.TestCase)
}

// Symbol is a definition, by its index in the facts of a file.
type Symbol struct {
	Path  string
	Index int
}

// Symbols lists each of the project's definitions once, and none of a prelude's.
func Symbols(defs []Def) []Symbol {
	var list []Symbol
	for _, d := range defs {
		if s := (Symbol{d.File.Path, d.Index}); !d.File.IsPrelude && !slices.Contains(list, s) {
			list = append(list, s)
		}
	}
	return list
}

// FullName joins the names of d's scopes and its own.
func (d Def) FullName(separator string) string {
	return strings.Join(append(ScopeNames(d), d.Get().Name), separator)
}

// ScopeNames lists the package and the definitions around d, outermost first.
func ScopeNames(d Def) []string {
	var names []string
	if (d.Get().Receiver != 0 || d.Get().Parent < 0) && d.Get().Owner != "" {
		names = SplitName(d.Get().Owner)
	}
	for p, ok := d.Parent(); ok; p, ok = p.Parent() {
		if names = append(SplitName(p.Get().Name), names...); p.Get().Receiver != 0 && !p.Get().Kind.Callable() {
			names = append(SplitName(p.Get().Owner), names...)
		}
	}
	return append(SplitName(d.File.Package), names...)
}
