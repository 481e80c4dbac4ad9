package graph

import (
	"slices"

	"github.com/dossier/dossier/internal/code/lang"
)

type memberKey struct {
	value value
	name  string // empty for what the value holds
}

// selected finds a member of any of the owners, for code in a file, which may be nil.
func (g *Graph) selected(from *file, owners values, name string) values {
	found := owners.flatMap(func(v *value) values {
		found := g.member(v, name)
		if from == nil || found.found() || v.kind != externalKind && v.kind != instanceKind && v.kind != structureKind {
			return found
		}
		if from.library != nil && v.kind == externalKind && v.name != "" {
			if standard := from.standard(from.library(v.name, name)); len(standard) > 0 {
				return standard
			}
		}
		return g.extensionsOf(from, v, name).or(found)
	})
	return found.prefer(func(v *value) bool { return !v.missing() })
}

// extensionsOf finds the members that the project adds to a type from outside it.
func (g *Graph) extensionsOf(from *file, v *value, name string) values {
	if !from.extensions || v.kind == instanceKind && !v.def.file.isPrelude {
		return nil
	}
	var found values
	for _, d := range g.definitions(name, from.family, nil) {
		if d.receiver() == 0 {
			continue
		}
		for _, r := range g.read(thunk{file: d.file, id: d.receiver()}) {
			switch {
			case r.kind == externalKind && v.kind == externalKind && r.name != "" && lastPart(r.name) == lastPart(v.name),
				r.kind == instanceKind && v.kind == instanceKind && r.def == v.def:
				return namedValues([]def{d})
			case r.kind != instanceKind || r.def.file.isPrelude:
				found = unknown
			}
		}
	}
	return found
}

func (g *Graph) member(v *value, name string) values {
	switch v.kind {
	case unknownKind, absentKind:
		return unknown
	case goneKind:
		return absent
	case unboundKind:
		return external
	case externalKind:
		if v.name == "" {
			return opaque(v)
		}
		return values{{kind: externalKind, name: v.name + "." + name, vague: v.vague}}
	}
	return remembered(g, g.members, memberKey{*v, name}, func() values {
		switch v.kind {
		case moduleKind:
			return v.module.family.layout.member(v.module, name)
		case metaKind:
			return g.member(v.of, name)
		case structureKind:
			return g.structureMember(v, name)
		case instanceKind:
			return g.instanceMember(v, v, name)
		}
		return g.namedMember(v, name)
	})
}

// namedMember finds a static member, or one that was added to a function or an object.
func (g *Graph) namedMember(v *value, name string) values {
	d := v.def.get()
	switch {
	case v.def.isType():
		return g.selected(nil, g.instanceOf(v, thunk{}), name).prefer(func(m *value) bool {
			return m.kind == namedKind && m.def.get().Is(lang.Static)
		})
	case d.Kind == lang.Module:
		var found values
		for _, part := range g.parts(v.def) {
			found = found.with(namedValues(part.file.declared(part.index, name)))
			if part.file.explicitExports {
				found = found.with(g.listed(part.file, part.file.Exports, part.index, name))
			}
		}
		return found.or(g.bound(v.def.file, v.def.index, name)).or(namedValues(g.attached(v.def, name))).
			or(g.wildcards(v.def.file, v.def.file.Bindings, v.def.index, name)).or(absent)
	}
	found := namedValues(g.attached(v.def, name))
	if d.Kind == lang.Function && len(found) == 0 {
		found = g.selected(nil, g.contents(g.evalAll(v.at(0), d.Bases)), name).filter(func(m *value) bool { return m.kind > externalKind })
	}
	return found.or(vague)
}

func (g *Graph) structureMember(v *value, name string) values {
	e, fam := v.expr(), v.def.file.family
	switch {
	case e.Op == lang.OpRecord:
		return g.recordMember(v, name)
	case e.Op == lang.OpCollection && fam.keysAreMembers:
		return g.read(v.at(e.A))
	case e.Op == lang.OpFunc:
		return external
	}
	for _, list := range fam.standard(fam.list) {
		items := &env{names: typeParamNames(list.def), known: []values{g.element(v, lang.OpEach, 0)}}
		return g.member(&value{kind: instanceKind, def: list.def, env: items}, name)
	}
	return external
}

func (g *Graph) recordMember(v *value, name string) values {
	f, entries := v.def.file, v.expr().List
	var found values
	for _, id := range entries {
		if f.Exprs[id].Name == name {
			found = found.with(g.eval(v.at(id)))
		}
	}
	for _, id := range slices.Backward(entries) {
		if f.Exprs[id].Name == "" && !found.found() {
			found = found.with(g.selected(nil, g.read(v.at(id)), name))
		}
	}
	// Code may add to an object after it is made.
	for _, d := range f.named(name) {
		if d.get().Receiver != 0 && !found.found() && !f.typed && slices.ContainsFunc(g.selfOf(d), func(r *value) bool { return *r == *v }) {
			found = namedValues([]def{d})
		}
	}
	return found.filter(func(m *value) bool { return !m.missing() }).or(unknown)
}

// instanceMember finds a member in holder, which is the receiver or one of its bases.
func (g *Graph) instanceMember(receiver, holder *value, name string) values {
	var own values
	if !holder.super {
		for _, d := range g.ownMembers(holder.def, name) {
			own = append(own, &value{kind: namedKind, def: d, env: memberEnv(receiver, holder)})
		}
	}
	// Assigning to a field does not hide where a base declares it.
	if slices.ContainsFunc(own, func(v *value) bool { return !v.def.get().Is(lang.Assigned) }) {
		return own
	}
	inherited := g.inheritedMember(receiver, holder, name)
	switch d, f := holder.def.get(), holder.def.file; {
	case inherited.found():
		return own.with(inherited)
	case len(own) > 0:
		return own
	case f.isPrelude && !f.structural:
		return external
	case inherited.missing() && (f.Partial || d.Is(lang.Open) || f.fallback != "" && len(f.declared(holder.def.index, f.fallback)) > 0):
		return unknown
	}
	return inherited
}

// maxInheritance ends a cycle of types that extend one another.
const maxInheritance = 24

func (g *Graph) inheritedMember(receiver, holder *value, name string) values {
	if slices.Contains(g.climbing, holder.def) || len(g.climbing) > maxInheritance {
		return absent
	}
	bases := g.bases(holder)
	var best, doubt values
	for _, base := range bases {
		var found values
		switch {
		case base.kind == instanceKind:
			g.climbing = append(g.climbing, holder.def)
			found = g.bounded(func() values { return g.instanceMember(receiver, base, name) })
			g.climbing = g.climbing[:len(g.climbing)-1]
		case base.is(lang.OpFunc) || base.is(lang.OpCollection) && !holder.def.file.keysAreMembers:
		case base.kind == externalKind && base.concrete && holder.def.file.structural:
			found = external
		default:
			found = g.member(base, name)
		}
		if !found.found() {
			doubt = doubt.with(found.filter(func(v *value) bool { return !v.missing() }))
		} else if best == nil || g.hides(found[0], best[0]) {
			best = found
		}
	}
	return best.flatMap(func(v *value) values {
		further := *v
		further.depth++
		return values{&further}
	}).or(doubt).or(absent)
}

// hides reports whether a member from a later base wins over one from an earlier base.
func (g *Graph) hides(later, earlier *value) bool {
	switch {
	case later.kind != namedKind || earlier.kind != namedKind:
		return later.kind == namedKind
	case earlier.def.file.isPrelude != later.def.file.isPrelude:
		return earlier.def.file.isPrelude
	case later.def.file.structural:
		return later.depth < earlier.depth
	}
	x, xOK := g.owner(later.def)
	y, yOK := g.owner(earlier.def)
	return xOK && yOK && x != y && g.descends(x, y)
}

// ownMembers lists what a type itself has under a name, in any of its parts or added from outside.
func (g *Graph) ownMembers(owner def, name string) []def {
	var found []def
	for _, part := range g.parts(owner) {
		for _, d := range part.file.declared(part.index, name) {
			// A constructor that is named after its class does not hide the class.
			if d.get().Kind != lang.Constructor || name != owner.get().Name {
				found = append(found, d)
			}
		}
	}
	if owner.get().Kind.Callable() {
		found = nil
	}
	if len(found) > 0 && !owner.file.overloads && owner.file.typed {
		return found
	}
	return append(found, g.attached(owner, name)...)
}

// attached lists the members of a type that are written outside it.
func (g *Graph) attached(owner def, name string) []def {
	candidates := owner.file.named(name)
	elsewhere := func(path string) bool { return path != owner.file.path && owner.file.layout.extends(path, owner) }
	pick := func(candidates []def) (found []def) {
		for _, d := range candidates {
			if d.receiver() != 0 && d.get().Kind != lang.Module {
				if o, ok := g.owner(d); ok && slices.Contains(g.parts(owner), o) {
					found = append(found, d)
				}
			}
		}
		return found
	}
	if owner.file.isPrelude {
		return pick(candidates)
	}
	if found := pick(candidates); len(found) > 0 && !owner.file.overloads {
		return found
	}
	return append(pick(candidates), pick(g.definitions(name, owner.file.family, elsewhere))...)
}

// parts lists the definitions that together make a type or namespace, itself first.
func (g *Graph) parts(d def) []def {
	if parts, ok := g.wholes[d]; ok {
		return parts
	}
	definition, parts := d.get(), []def{d}
	candidates := d.file.named(definition.Name)
	if definition.Is(lang.Reopened) && !d.file.isPrelude {
		candidates = g.definitions(definition.Name, d.file.family, func(path string) bool {
			return path == d.file.path || d.file.layout.extends(path, d)
		})
	}
	for _, other := range candidates {
		merges := other.file == d.file && other.get().Parent == definition.Parent && d.file.explicitExports ||
			definition.Is(lang.Reopened) && other.get().Is(lang.Reopened) && slices.Equal(scopeNames(other), scopeNames(d))
		if other != d && merges && (other.isType() || other.get().Kind == lang.Module) {
			parts = append(parts, other)
		}
	}
	g.wholes[d] = parts
	return parts
}

// constructors finds what runs when an instance is made.
func (g *Graph) constructors(instance *value) values {
	return remembered(g, g.members, memberKey{*instance, "()"}, func() values {
		var found values
		for _, part := range g.parts(instance.def) {
			for _, d := range part.children(lang.Constructor) {
				found = append(found, &value{kind: namedKind, def: d, env: instance.env})
			}
		}
		if instance.def.file.overloads {
			return found.with(namedValues(g.attached(instance.def, instance.def.get().Name)))
		}
		// A decorator may write a constructor of its own.
		if len(found) > 0 || instance.def.get().Is(lang.Wrapped) && !instance.def.file.typed {
			return found
		}
		for _, base := range g.bases(instance) {
			if base.kind != instanceKind {
				break
			}
			if found = g.constructors(base); len(found) > 0 {
				break
			}
		}
		return found
	})
}
