package resolve

import (
	"slices"

	"github.com/dossier/dossier/internal/code/facts"
)

// Meaning is what a reference is found to name.
type Meaning struct {
	Targets   []Def
	Ambiguous bool // the targets are overloads, of which it names one
	Open      bool // it may name something else that is not known
}

// MeaningOf resolves a reference. A call of a class names its constructor too.
func (rs *Resolver) MeaningOf(f *File, r *facts.Reference) Meaning {
	m, ok := rs.meanings[r]
	if !ok {
		// In the middle of an evaluation, a cycle may hide a part of the answer.
		if m = rs.findMeaning(f, r); rs.Eval.nesting == 0 {
			rs.meanings[r] = m
		}
	}
	return m
}

func (rs *Resolver) findMeaning(f *File, r *facts.Reference) Meaning {
	found := rs.Eval.Named(Thunk{File: f, ID: r.Target})
	m := Meaning{Open: len(found) == 0 || slices.ContainsFunc(found, func(v *Value) bool {
		return v.Kind == UnknownKind || v.Kind == AbsentKind || v.Vague
	})}
	for _, v := range found {
		if r.Use == facts.Call && v.Kind == NamedKind && v.Def.IsType() {
			for _, made := range rs.Eval.InstanceOf(v, Thunk{}) {
				if made.Kind == InstanceKind {
					found = found.With(rs.Members.Constructors(made))
				}
			}
		}
	}
	m.Targets = found.Defs()
	if l, ok := f.Layout.(Overloading); ok {
		l.Choose(f, r, found, &m)
	} else if f.Overloads {
		rs.ChooseOverload(f, r, &m)
	}
	if l, ok := f.Layout.(revising); ok {
		l.Revise(f, r, &m)
	}
	return m
}

func (rs *Resolver) ChooseOverload(f *File, r *facts.Reference, m *Meaning) {
	callable := func(d Def) bool { return d.Get().Kind.Callable() && !d.Get().Is(facts.Property) }
	fitting := slices.DeleteFunc(slices.Clone(m.Targets), func(d Def) bool { return rs.Calls.Misfit(f, r, d) != "" })
	if slices.ContainsFunc(fitting, callable) {
		m.Targets = rs.Calls.closestOverloads(Thunk{File: f, ID: r.Extra}, fitting)
	}
	// A field and a method may share a name.
	if sort := slices.DeleteFunc(slices.Clone(m.Targets), func(d Def) bool {
		return !d.IsType() && r.Use != facts.Imported && callable(d) != (r.Use == facts.Call)
	}); len(sort) > 0 {
		m.Targets = sort
	}
	if first := slices.IndexFunc(m.Targets, callable); first >= 0 && r.Use != facts.Imported {
		m.Ambiguous = slices.ContainsFunc(m.Targets, func(d Def) bool { return callable(d) && !rs.Hierarchy.SameParams(d, m.Targets[first]) })
	}
}
