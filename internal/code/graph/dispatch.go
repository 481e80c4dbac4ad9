package graph

import (
	"slices"

	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/code/resolve"
)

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
		best = max(best, q.dispatchOn(f, r, receiver, m))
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
			return q.dispatchOn(f, r, owner.Instance(), m)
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

// Overridden lists the methods of interfaces and bases that s implements, nearest first.
func (g *Graph) Overridden(s resolve.Symbol) []resolve.Symbol {
	d, ok := g.resolver.Files.Def(s)
	if !ok || !canOverride(d) {
		return nil
	}
	if !d.File.Structural {
		return resolve.Symbols(g.resolver.Hierarchy.OverriddenByName(d))
	}
	// The methods of an interface stand where its bases do.
	mayDeclare := func(path string) bool { return g.resolver.Source.MayExtend(path, d.Get().Name) }
	return resolve.Symbols(slices.DeleteFunc(g.resolver.Files.Definitions(d.Get().Name, d.File.Family, mayDeclare), func(base resolve.Def) bool {
		return !g.overrides(d, base)
	}))
}

// Implementations lists the methods that implement or override s.
func (g *Graph) Implementations(s resolve.Symbol) []resolve.Symbol {
	base, ok := g.resolver.Files.Def(s)
	if !ok || !base.IsMember() || base.Get().Kind == facts.Constructor {
		return nil
	}
	if declarer, _ := base.Parent(); base.File.Structural && (declarer.Index < 0 || declarer.Get().Kind != facts.Interface) {
		return nil
	}
	return resolve.Symbols(slices.DeleteFunc(g.resolver.Hierarchy.Namesakes(base), func(d resolve.Def) bool {
		return !canOverride(d) || !g.overrides(d, base)
	}))
}

func canOverride(d resolve.Def) bool {
	definition := d.Get()
	return (definition.Kind == facts.Method || definition.Kind == facts.Field && definition.Is(facts.Overriding|facts.Property)) &&
		(!definition.Is(facts.Static) || !d.File.Typed)
}

func (g *Graph) overrides(d, base resolve.Def) bool {
	if !d.File.Structural {
		return slices.Contains(g.resolver.Hierarchy.OverriddenByName(d), base)
	}
	declarer, ok := base.Parent()
	owner, owned := g.resolver.Hierarchy.Owner(d)
	return ok && owned && declarer.Get().Kind == facts.Interface && owner.Get().Kind != facts.Interface && g.resolver.Hierarchy.MayImplement(d, declarer) && g.resolver.Hierarchy.Implements(d, declarer)
}
