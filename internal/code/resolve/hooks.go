package resolve

import "github.com/dossier/dossier/internal/code/facts"

// A layout implements these for the rules that no other language shares.
type (
	// evaluating is asked about every expression first, and says whether it has answered.
	evaluating interface {
		Evaluate(t Thunk) (Values, bool)
	}
	// revising corrects what a reference was found to name.
	revising interface {
		Revise(f *File, r *facts.Reference, m *Meaning)
	}
	// Overloading has its own rules for which of the definitions of a name a reference means.
	Overloading interface {
		Choose(f *File, r *facts.Reference, found Values, m *Meaning)
		Admits(f *File, r *facts.Reference, d Def) bool
		Dispatch(f *File, r *facts.Reference, m Meaning, target Def) Certainty
		OtherLeads(d Def) []Lead
	}
	// excusing reports whether a call may be right although its arguments do not fit the parameters of d.
	excusing interface {
		Excuses(f *File, r *facts.Reference, d Def) bool
	}
	// Including makes all that a header declares visible, without naming it.
	Including interface {
		IncludedBy(f *File) map[string]bool
	}
	// Doubting reports whether a module outside the project is one that nothing says exists.
	Doubting interface {
		Undeclared(name string) bool
	}
	// Binding has the last word on whether a reference names nothing.
	Binding interface {
		Unbound(f *File, r *facts.Reference, verdict bool) bool
	}
)

// Lead is a name to look for, in the files that mention a word.
type Lead struct {
	Name, Word string
	Of         Def    // the definition that has the name
	Suffix     string // of the paths of the files that can use the name
}
