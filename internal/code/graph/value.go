package graph

import (
	"slices"

	"github.com/dossier/dossier/internal/code/lang"
)

// value is one thing that an expression may be.
type value struct {
	kind valueKind
	def  def         // of a named value or an instance; only the file, for a structure
	id   lang.ExprID // of a structure
	env  *env        // the type arguments and receiver that go with def or id
	of   *value      // the instance whose type a meta value is

	bound *value // the receiver that an extension takes as its first argument

	module *module
	name   string // of an external value, as far as it is known

	super    bool // an instance whose own members are skipped
	getter   bool // a method that is called by reading it
	concrete bool // an external value that is not an interface
	vague    bool // an external value that could hand back one of the project's
	depth    int  // how many bases away a member was found
}

type valueKind uint8

const (
	unknownKind   valueKind = iota
	absentKind              // a member that its owner is known to lack
	goneKind                // a module of the project that does not exist
	unboundKind             // a name that nothing binds, which may be one of the language's globals
	externalKind            // anything from outside the project
	moduleKind              // a file, package or namespace
	namedKind               // a definition itself
	instanceKind            // a value of the type def
	metaKind                // a type, as a value
	structureKind           // a collection, tuple, function or record, as its expression describes it
)

// values is what an expression may be. It is empty for null. Lists are shared, and never changed.
type values []*value

var (
	unknown  = values{{kind: unknownKind}}
	absent   = values{{kind: absentKind}}
	gone     = values{{kind: goneKind}}
	unbound  = values{{kind: unboundKind}}
	external = values{{kind: externalKind, concrete: true}}
	vague    = values{{kind: externalKind, vague: true}}
)

// maxValues bounds the alternatives that are followed.
const maxValues = 24

// externalModule is a module from outside the project. With no name, it is a value of any of its types.
func externalModule(name string) values {
	return values{{kind: externalKind, name: name, concrete: name != ""}}
}

func moduleValue(m *module) values { return values{{kind: moduleKind, module: m}} }

func namedValues(defs []def) values {
	var list values
	for _, d := range defs {
		list = append(list, &value{kind: namedKind, def: d})
	}
	return list
}

func (v *value) expr() *lang.Expr { return &v.def.file.Exprs[v.id] }

func (v *value) is(op lang.Op) bool { return v.kind == structureKind && v.expr().Op == op }

// missing reports whether the value says that there is nothing.
func (v *value) missing() bool {
	return v.kind == absentKind || v.kind == goneKind || v.kind == unboundKind
}

// with returns the alternatives of both lists.
func (vs values) with(more values) values {
	if len(vs) == 0 {
		return more
	}
	for _, v := range more {
		if len(vs) == maxValues {
			v = unknown[0]
		}
		if len(vs) <= maxValues && !slices.ContainsFunc(vs, func(have *value) bool { return *have == *v }) {
			vs = append(vs[:len(vs):len(vs)], v)
		}
	}
	return vs
}

// flatMap joins what f gives for each alternative.
func (vs values) flatMap(f func(*value) values) values {
	var all values
	for _, v := range vs {
		all = all.with(f(v))
	}
	return all
}

func (vs values) filter(keep func(*value) bool) values {
	if !slices.ContainsFunc(vs, func(v *value) bool { return !keep(v) }) {
		return vs
	}
	return slices.DeleteFunc(slices.Clone(vs), func(v *value) bool { return !keep(v) })
}

// prefer keeps the alternatives that pass, or all if none does.
func (vs values) prefer(keep func(*value) bool) values {
	if slices.ContainsFunc(vs, keep) {
		return vs.filter(keep)
	}
	return vs
}

func (vs values) has(kind valueKind) bool {
	return slices.ContainsFunc(vs, func(v *value) bool { return v.kind == kind })
}

// found reports whether some alternative is more than unknown, external or missing.
func (vs values) found() bool {
	return slices.ContainsFunc(vs, func(v *value) bool { return v.kind > externalKind })
}

// missing reports whether every alternative says that there is nothing.
func (vs values) missing() bool {
	return len(vs) > 0 && !slices.ContainsFunc(vs, func(v *value) bool { return !v.missing() })
}

// or is vs, or other if vs is empty.
func (vs values) or(other values) values {
	if len(vs) == 0 {
		return other
	}
	return vs
}

// defs lists the definitions that are named.
func (vs values) defs() []def {
	var defs []def
	for _, v := range vs {
		if v.kind == namedKind && !slices.Contains(defs, v.def) {
			defs = append(defs, v.def)
		}
	}
	return defs
}

// opaque is what derives from a value whose insides are not known.
func opaque(v *value) values {
	switch {
	case v.kind == externalKind && v.vague:
		return vague
	case v.kind == externalKind:
		return externalModule("")
	case v.kind == unboundKind:
		return vague
	}
	return unknown
}
