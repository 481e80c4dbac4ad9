package resolve

import (
	"slices"

	"github.com/dossier/dossier/internal/code/facts"
)

// Resolution is what a reference is found to name.
type Resolution struct {
	Targets   []Def
	Ambiguous bool // the targets are overloads, of which it names one
	Open      bool // it may name something else that is not known
}

// Resolve says what a reference names. A call of a class names its constructor too.
func (res *Resolver) Resolve(f *File, r *facts.Reference) Resolution {
	m, ok := res.resolutions[r]
	if !ok {
		// In the middle of an evaluation, a cycle may hide a part of the answer.
		if m = res.findTargets(f, r); res.Eval.nesting == 0 {
			res.resolutions[r] = m
		}
	}
	return m
}

func (res *Resolver) findTargets(f *File, r *facts.Reference) Resolution {
	found := res.Eval.Named(f.At(r.Target))
	m := Resolution{Open: len(found) == 0 || slices.ContainsFunc(found, func(v *Value) bool {
		return v.Kind == UnknownKind || v.Kind == AbsentKind || v.Vague
	})}
	for _, v := range found {
		if r.Use == facts.Call && v.Kind == NamedKind && v.Def.IsType() {
			for _, made := range res.Eval.InstanceOf(v, Expr{}) {
				if made.Kind == InstanceKind {
					found = found.With(res.Members.Constructors(made))
				}
			}
		}
	}
	m.Targets = found.Defs()
	f.Layout.Refine(f, r, found, &m)
	return m
}

// ChooseOverload keeps the targets that best fit a call's arguments, and notes whether several remain.
func (res *Resolver) ChooseOverload(f *File, r *facts.Reference, m *Resolution) {
	callable := func(d Def) bool { return d.Get().Kind.Callable() && !d.Get().Is(facts.Property) }
	fitting := slices.DeleteFunc(slices.Clone(m.Targets), func(d Def) bool { return res.Calls.Misfit(f, r, d) != "" })
	if slices.ContainsFunc(fitting, callable) {
		m.Targets = res.Calls.closestOverloads(f.At(r.Extra), fitting)
	}
	// A field and a method may share a name.
	if sameKind := slices.DeleteFunc(slices.Clone(m.Targets), func(d Def) bool {
		return !d.IsType() && r.Use != facts.Imported && callable(d) != (r.Use == facts.Call)
	}); len(sameKind) > 0 {
		m.Targets = sameKind
	}
	if first := slices.IndexFunc(m.Targets, callable); first >= 0 && r.Use != facts.Imported {
		m.Ambiguous = slices.ContainsFunc(m.Targets, func(d Def) bool { return callable(d) && !res.Hierarchy.SameParams(d, m.Targets[first]) })
	}
}

// Certainty is how much is known of a reference.
type Certainty string

// The certainties.
const (
	Resolved Certainty = "resolved" // scopes, imports and types lead to the definition
	Possible Certainty = "possible" // the name matches, and nothing rules it out
)
