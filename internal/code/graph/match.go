package graph

import (
	"path"
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/base/classify"
	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/code/resolve"
)

func kindOf(r *facts.Reference) Kind {
	switch r.Use {
	case facts.Call:
		return KindCall
	case facts.Imported:
		return KindImport
	}
	return KindUse
}

// consider adds a reference to what was found, unless it is ruled out.
func (q *search) consider(f *resolve.File, index int) {
	r := &f.References[index]
	m := q.Resolve(f, r)
	h := hit{Reference: Reference{f.Path, r.Line, index, kindOf(r), resolve.Possible}}
	definition := q.target.Get()
	if slices.Contains(m.Targets, q.target) {
		if f == q.target.File && r.Line == definition.Line && definition.Is(facts.Assigned) {
			return
		}
		if !m.Ambiguous || q.target.IsType() {
			h.Certainty = resolve.Resolved
		}
	} else if r.Name != definition.Name {
		return
	} else if certainty := q.dispatch(f, r, m); certainty != "" {
		h.Kind, h.Certainty = KindDispatch, certainty
	} else if !m.Open || !q.couldName(f, r) {
		return
	}
	if h.test = classify.Test(f.Path) || f.InTest(r.Line); h.Certainty == resolve.Possible {
		h.likelihood = q.likelihood(f, r, m)
	}
	q.found = append(q.found, h)
}

// couldName reports whether a reference that leads nowhere known has a form that fits the target.
func (q *search) couldName(f *resolve.File, r *facts.Reference) bool {
	definition, e := q.target.Get(), &f.Exprs[r.Target]
	own, overloading := f.Layout.(resolve.Overloading)
	switch {
	case overloading:
		return definition.Kind != facts.Constructor && !resolve.IsLocal(q.target) && own.CouldName(f, r, q.target)
	case f.Structural && (q.Calls.Misfit(f, r, q.target) != "" || !q.Eval.Named(f.At(r.Target)).Has(resolve.UnknownKind) && !q.target.File.Partial && r.Use != facts.Call):
		return false
	case definition.Kind == facts.Constructor || resolve.IsLocal(q.target):
		return false
	case e.Op == facts.OpMember && !selectionFits(e.N, q.target):
		return false
	case e.Op != facts.OpMember:
		return !q.target.IsMember() || f.ImplicitThis
	case q.target.IsMember() || definition.Owner != "":
		return true
	}
	// Only a module has the top-level definitions as members.
	switch owner := &f.Exprs[e.A]; {
	case owner.Op == facts.OpModule:
		return true
	case f.Typed && !f.KeysAreMembers:
		return false
	}
	return resolve.IsDistinctive(definition.Name) && q.Calls.Misfit(f, r, q.target) == ""
}

// dispatch says how certain it is that a reference to another type's member can reach the target, or "".
func (q *search) dispatch(f *resolve.File, r *facts.Reference, m resolve.Resolution) resolve.Certainty {
	if !canOverride(q.target) {
		return ""
	}
	if l, ok := f.Layout.(resolve.Overloading); ok {
		return l.Dispatch(f, r, m, q.target)
	}
	e := &f.Exprs[r.Target]
	var receivers resolve.Values
	switch {
	case e.Op == facts.OpMember:
		receivers = q.Eval.Read(f.At(e.A))
	case e.Op == facts.OpName && f.ImplicitThis:
		for _, d := range m.Targets {
			if owner, ok := q.Hierarchy.Owner(d); ok {
				receivers = receivers.With(q.implicitReceiver(f.Def(int(e.N)), owner))
			}
		}
	}
	var best resolve.Certainty
	for _, receiver := range receivers {
		if f.ClassSide && (receiver.Kind == resolve.MetaKind) != q.target.Get().Is(facts.Static) {
			continue
		}
		if receiver.Kind == resolve.MetaKind && !f.Typed {
			receiver = receiver.Of
		}
		if certainty := q.dispatchOn(f, r, receiver, m); certainty > best {
			best = certainty
		}
	}
	if best == resolve.Resolved && m.Ambiguous {
		return resolve.Possible
	}
	return best
}

// implicitReceiver is the instance around a place that has the members of owner.
func (q *search) implicitReceiver(around, owner resolve.Def) resolve.Values {
	for ok := around.Index >= 0; ok; around, ok = around.Parent() {
		if around.IsType() || around.Get().Receiver != 0 {
			if self := q.Names.SelfOf(around).Filter(func(v *resolve.Value) bool {
				return v.Kind == resolve.InstanceKind && q.Hierarchy.Descends(v.Def, owner)
			}); len(self) > 0 {
				return self
			}
		}
	}
	return nil
}

func (q *search) dispatchOn(f *resolve.File, r *facts.Reference, receiver *resolve.Value, m resolve.Resolution) resolve.Certainty {
	switch {
	case receiver.Is(facts.OpRecord) && receiver.Expr().Name == facts.Abstract,
		receiver.Kind == resolve.ExternalKind && f.Structural && !receiver.Concrete && f.MayImplementExternal(q.target, receiver.Name):
		if r.Use == facts.Call && q.Calls.Misfit(f, r, q.target) == "" {
			return resolve.Possible
		}
		return ""
	case receiver.Is(facts.OpRecord) && len(m.Targets) > 0:
		if owner, ok := q.Hierarchy.Owner(m.Targets[0]); ok && owner.Get().Kind == facts.Interface {
			return q.dispatchOn(f, r, q.Names.SelfOf(owner)[0], m)
		}
		return ""
	case receiver.Kind == resolve.ExternalKind && f.Nominal && f.Exprs[f.Exprs[r.Target].A].Op != facts.OpSuper && q.Hierarchy.ExtendsExternal(q.target, receiver.Name):
		return resolve.Resolved
	case receiver.Kind != resolve.InstanceKind || receiver.Super:
		return ""
	case f.Structural:
		return q.dispatchByShape(f, r, receiver)
	}
	bases := q.Hierarchy.OverriddenByName(q.target)
	related := slices.ContainsFunc(m.Targets, func(d resolve.Def) bool { return slices.Contains(bases, d) })
	_, owned := q.Hierarchy.Owner(q.target)
	switch {
	case related && !owned:
		return resolve.Resolved
	case receiver.Def.File.IsPrelude && !f.Typed:
		return "" // the prelude does not tell a dict or an array from the abstract types that a class can extend
	case (related || !f.Overloads && !receiver.Def.File.IsPrelude) && q.Hierarchy.InSubtype(q.target, receiver.Def):
		if len(m.Targets) == 0 && f.Typed {
			return resolve.Possible
		}
		return resolve.Resolved
	case receiver.Def.Get().Kind == facts.Interface && !f.Overloads && !f.Extensions && !f.Nominal && !receiver.Def.File.IsPrelude &&
		len(m.Targets) > 0 && (r.Use == facts.Call || m.Targets[0].Get().Kind.Callable()) && q.Hierarchy.MayImplement(q.target, receiver.Def):
		return resolve.Possible
	}
	return ""
}

// dispatchByShape finds the interface that a call goes through, which a struct may embed.
func (q *search) dispatchByShape(f *resolve.File, r *facts.Reference, receiver *resolve.Value) resolve.Certainty {
	if owner, ok := q.Hierarchy.Owner(q.target); !ok || owner.Get().Kind == facts.Interface {
		return ""
	}
	for _, iface := range q.Hierarchy.Ancestors(receiver) {
		member := q.Members.Member(iface, r.Name)
		if iface.Def.Get().Kind != facts.Interface || member.Missing() {
			continue
		}
		switch {
		case !slices.Equal(member.Defs(), q.Members.Member(receiver, r.Name).Defs()):
		case q.Calls.Misfit(f, r, q.target) != "" && !member.Found() || !q.Hierarchy.MayImplement(q.target, iface.Def):
			return ""
		case iface.Def.File.IsPrelude || !q.Hierarchy.Implements(q.target, iface.Def):
			return resolve.Possible
		default:
			return resolve.Resolved
		}
	}
	if member := q.Members.Member(receiver, r.Name); !member.Found() && len(member) > 0 && member[0].Kind == resolve.ExternalKind && !member[0].Concrete &&
		f.MayImplementExternal(q.target, member[0].Name) &&
		r.Use == facts.Call && q.Calls.Misfit(f, r, q.target) == "" {
		return resolve.Possible
	}
	return ""
}

// likelihood ranks a possible reference.
func (q *search) likelihood(f *resolve.File, r *facts.Reference, m resolve.Resolution) int {
	definition, home := q.target.Get(), q.target.File
	score := 0
	add := func(points int, holds bool) {
		if holds {
			score += points
		}
	}
	owner := strings.ToLower(definition.Owner)
	receiver := strings.ToLower(strings.Trim(f.Exprs[f.Exprs[r.Target].A].Name, "_#"))
	add(8, m.Ambiguous)
	add(4, q.Calls.Misfit(f, r, q.target) == "" && (r.Use == facts.Call) == definition.Kind.Callable())
	add(3, owner != "" && receiver != "" && (strings.Contains(owner, receiver) || strings.Contains(receiver, owner)))
	add(2, f == home || owner != "" && len(f.ReferencesNamed(definition.Owner)) > 0)
	add(2, !q.Eval.Named(f.At(r.Target)).Has(resolve.ExternalKind))
	add(1, path.Dir(f.Path) == path.Dir(home.Path))
	return score
}

// selectionFits reports whether the syntax of a member's use, as its N gives it, allows a definition.
func selectionFits(how int32, d resolve.Def) bool {
	switch definition := d.Get(); how {
	case facts.ReadsField:
		return !definition.Kind.Callable() || definition.Is(facts.Property)
	case facts.CallsMethod:
		return definition.Kind != facts.Field && (!d.File.ExplicitSelf || !definition.Is(facts.Static))
	}
	return true
}
