package graph

import "github.com/dossier/dossier/internal/code/lang"

// A layout implements these for the rules that no other language shares.
type (
	// evaluating is asked about every expression first, and says whether it has answered.
	evaluating interface {
		evaluate(t thunk) (values, bool)
	}
	// revising corrects what a reference was found to name.
	revising interface {
		revise(f *file, r *lang.Reference, m *meaning)
	}
	// overloading has its own rules for which of the definitions of a name a reference means.
	overloading interface {
		choose(f *file, r *lang.Reference, found values, m *meaning)
		admits(f *file, r *lang.Reference, d def) bool
		dispatch(f *file, r *lang.Reference, m meaning, target def) Certainty
		otherLeads(d def) []lead
	}
	// excusing reports whether a call may be right although its arguments do not fit the parameters of d.
	excusing interface {
		excuses(f *file, r *lang.Reference, d def) bool
	}
	// binding has the last word on whether a reference names nothing.
	binding interface {
		unbound(f *file, r *lang.Reference, verdict bool) bool
	}
)
