package graph

import (
	"path"
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/base/classify"
	"github.com/dossier/dossier/internal/code/lang"
)

// meaning is what a reference is found to name.
type meaning struct {
	targets   []def
	ambiguous bool // the targets are overloads, of which it names one
	open      bool // it may name something else that is not known
}

// meaningOf resolves a reference. A call of a class names its constructor too.
func (g *Graph) meaningOf(f *file, r *lang.Reference) meaning {
	m, ok := g.meanings[r]
	if !ok {
		// In the middle of an evaluation, a cycle may hide a part of the answer.
		if m = g.findMeaning(f, r); g.nesting == 0 {
			g.meanings[r] = m
		}
	}
	return m
}

func (g *Graph) findMeaning(f *file, r *lang.Reference) meaning {
	found := g.eval(thunk{file: f, id: r.Target})
	m := meaning{open: len(found) == 0 || slices.ContainsFunc(found, func(v *value) bool {
		return v.kind == unknownKind || v.kind == absentKind || v.vague
	})}
	for _, v := range found {
		if r.Use == lang.Call && v.kind == namedKind && v.def.isType() {
			for _, made := range g.instanceOf(v, thunk{}) {
				if made.kind == instanceKind {
					found = found.with(g.constructors(made))
				}
			}
		}
	}
	m.targets = found.defs()
	if l, ok := f.layout.(overloading); ok {
		l.choose(f, r, found, &m)
	} else if f.overloads {
		g.chooseOverload(f, r, &m)
	}
	if l, ok := f.layout.(revising); ok {
		l.revise(f, r, &m)
	}
	return m
}

func (g *Graph) chooseOverload(f *file, r *lang.Reference, m *meaning) {
	callable := func(d def) bool { return d.get().Kind.Callable() && !d.get().Is(lang.Property) }
	fitting := slices.DeleteFunc(slices.Clone(m.targets), func(d def) bool { return g.misfit(f, r, d) != "" })
	if slices.ContainsFunc(fitting, callable) {
		m.targets = g.closestOverloads(thunk{file: f, id: r.Extra}, fitting)
	}
	// A field and a method may share a name.
	if sort := slices.DeleteFunc(slices.Clone(m.targets), func(d def) bool {
		return !d.isType() && r.Use != lang.Imported && callable(d) != (r.Use == lang.Call)
	}); len(sort) > 0 {
		m.targets = sort
	}
	if first := slices.IndexFunc(m.targets, callable); first >= 0 && r.Use != lang.Imported {
		m.ambiguous = slices.ContainsFunc(m.targets, func(d def) bool { return callable(d) && !g.sameParams(d, m.targets[first]) })
	}
}

func kindOf(r *lang.Reference) Kind {
	switch r.Use {
	case lang.Call:
		return KindCall
	case lang.Imported:
		return KindImport
	}
	return KindUse
}

// judge adds a reference to what was found, unless it is ruled out.
func (q *search) judge(f *file, index int) {
	r := &f.References[index]
	m := q.meaningOf(f, r)
	h := hit{Reference: Reference{f.path, r.Line, index, kindOf(r), Possible}}
	definition := q.target.get()
	if slices.Contains(m.targets, q.target) {
		if f == q.target.file && r.Line == definition.Line && definition.Is(lang.Assigned) {
			return
		}
		if !m.ambiguous || q.target.isType() {
			h.Certainty = Resolved
		}
	} else if r.Name != definition.Name {
		return
	} else if certainty := q.dispatch(f, r, m); certainty != "" {
		h.Kind, h.Certainty = KindDispatch, certainty
	} else if !m.open || !q.couldName(f, r) {
		return
	}
	if h.test = classify.Test(f.path) || f.InTest(r.Line); h.Certainty == Possible {
		h.likelihood = q.likelihood(f, r, m)
	}
	q.found = append(q.found, h)
}

// couldName reports whether a reference that leads nowhere known has a form that fits the target.
func (q *search) couldName(f *file, r *lang.Reference) bool {
	definition, e := q.target.get(), &f.Exprs[r.Target]
	own, overloading := f.layout.(overloading)
	switch {
	case overloading:
		return definition.Kind != lang.Constructor && !isLocal(q.target) && own.admits(f, r, q.target)
	case f.structural && (q.misfit(f, r, q.target) != "" || !q.eval(thunk{file: f, id: r.Target}).has(unknownKind) && !q.target.file.Partial && r.Use != lang.Call):
		return false
	case definition.Kind == lang.Constructor || isLocal(q.target):
		return false
	case e.Op == lang.OpMember && !selectionFits(e.N, q.target):
		return false
	case e.Op != lang.OpMember:
		return !q.target.isMember() || f.implicitThis
	case q.target.isMember() || definition.Owner != "":
		return true
	}
	// Only a module has the top-level definitions as members.
	switch owner := &f.Exprs[e.A]; {
	case owner.Op == lang.OpModule:
		return true
	case f.typed && !f.keysAreMembers:
		return false
	}
	return isDistinctive(definition.Name) && q.misfit(f, r, q.target) == ""
}

// dispatch says how certain it is that a reference to another type's member can reach the target, or "".
func (q *search) dispatch(f *file, r *lang.Reference, m meaning) Certainty {
	if !canOverride(q.target) {
		return ""
	}
	if l, ok := f.layout.(overloading); ok {
		return l.dispatch(f, r, m, q.target)
	}
	e := &f.Exprs[r.Target]
	var receivers values
	switch {
	case e.Op == lang.OpMember:
		receivers = q.read(thunk{file: f, id: e.A})
	case e.Op == lang.OpName && f.implicitThis:
		for _, d := range m.targets {
			if owner, ok := q.owner(d); ok {
				receivers = receivers.with(q.implicitReceiver(def{f, int(e.N)}, owner))
			}
		}
	}
	var best Certainty
	for _, receiver := range receivers {
		if f.classSide && (receiver.kind == metaKind) != q.target.get().Is(lang.Static) {
			continue
		}
		if receiver.kind == metaKind && !f.typed {
			receiver = receiver.of
		}
		if certainty := q.dispatchOn(f, r, receiver, m); certainty > best {
			best = certainty
		}
	}
	if best == Resolved && m.ambiguous {
		return Possible
	}
	return best
}

// implicitReceiver is the instance around a place that has the members of owner.
func (g *Graph) implicitReceiver(around, owner def) values {
	for ok := around.index >= 0; ok; around, ok = around.parent() {
		if around.isType() || around.get().Receiver != 0 {
			if self := g.selfOf(around).filter(func(v *value) bool { return v.kind == instanceKind && g.descends(v.def, owner) }); len(self) > 0 {
				return self
			}
		}
	}
	return nil
}

func (q *search) dispatchOn(f *file, r *lang.Reference, receiver *value, m meaning) Certainty {
	switch {
	case receiver.is(lang.OpRecord) && receiver.expr().Name == lang.Abstract,
		receiver.kind == externalKind && f.structural && !receiver.concrete && mayImplement(q.target, receiver.name):
		if r.Use == lang.Call && q.misfit(f, r, q.target) == "" {
			return Possible
		}
		return ""
	case receiver.is(lang.OpRecord) && len(m.targets) > 0:
		if owner, ok := q.owner(m.targets[0]); ok && owner.get().Kind == lang.Interface {
			return q.dispatchOn(f, r, q.selfOf(owner)[0], m)
		}
		return ""
	case receiver.kind == externalKind && f.nominal && f.Exprs[f.Exprs[r.Target].A].Op != lang.OpSuper && q.extendsExternal(q.target, receiver.name):
		return Resolved
	case receiver.kind != instanceKind || receiver.super:
		return ""
	case f.structural:
		return q.dispatchByShape(f, r, receiver)
	}
	bases := q.overriddenByName(q.target)
	related := slices.ContainsFunc(m.targets, func(d def) bool { return slices.Contains(bases, d) })
	_, owned := q.owner(q.target)
	switch {
	case related && !owned:
		return Resolved
	case receiver.def.file.isPrelude && !f.typed:
		return "" // the prelude does not tell a dict or an array from the abstract types that a class can extend
	case (related || !f.overloads && !receiver.def.file.isPrelude) && q.anyCarrier(q.target, func(t def) bool { return q.descends(t, receiver.def) }):
		if len(m.targets) == 0 && f.typed {
			return Possible
		}
		return Resolved
	case receiver.def.get().Kind == lang.Interface && !f.overloads && !f.extensions && !f.nominal && !receiver.def.file.isPrelude &&
		len(m.targets) > 0 && (r.Use == lang.Call || m.targets[0].get().Kind.Callable()) && q.serves(q.target, receiver.def):
		return Possible
	}
	return ""
}

// dispatchByShape finds the interface that a call goes through, which a struct may embed.
func (q *search) dispatchByShape(f *file, r *lang.Reference, receiver *value) Certainty {
	if owner, ok := q.owner(q.target); !ok || owner.get().Kind == lang.Interface {
		return ""
	}
	for _, iface := range q.ancestors(receiver) {
		member := q.member(iface, r.Name)
		if iface.def.get().Kind != lang.Interface || member.missing() {
			continue
		}
		switch {
		case !slices.Equal(member.defs(), q.member(receiver, r.Name).defs()):
		case q.misfit(f, r, q.target) != "" && !member.found() || !q.serves(q.target, iface.def):
			return ""
		case iface.def.file.isPrelude || !q.surelyServes(q.target, iface.def):
			return Possible
		default:
			return Resolved
		}
	}
	if member := q.member(receiver, r.Name); !member.found() && len(member) > 0 && member[0].kind == externalKind && !member[0].concrete &&
		mayImplement(q.target, member[0].name) &&
		r.Use == lang.Call && q.misfit(f, r, q.target) == "" {
		return Possible
	}
	return ""
}

// likelihood ranks a possible reference.
func (q *search) likelihood(f *file, r *lang.Reference, m meaning) int {
	definition, home := q.target.get(), q.target.file
	score := 0
	add := func(points int, holds bool) {
		if holds {
			score += points
		}
	}
	owner := strings.ToLower(definition.Owner)
	receiver := strings.ToLower(strings.Trim(f.Exprs[f.Exprs[r.Target].A].Name, "_#"))
	add(8, m.ambiguous)
	add(4, q.misfit(f, r, q.target) == "" && (r.Use == lang.Call) == definition.Kind.Callable())
	add(3, owner != "" && receiver != "" && (strings.Contains(owner, receiver) || strings.Contains(receiver, owner)))
	add(2, f == home || owner != "" && len(f.referencesNamed(definition.Owner)) > 0)
	add(2, !q.eval(thunk{file: f, id: r.Target}).has(externalKind))
	add(1, path.Dir(f.path) == path.Dir(home.path))
	return score
}
