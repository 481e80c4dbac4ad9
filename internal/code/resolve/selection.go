package resolve

import "github.com/dossier/dossier/internal/code/facts"

// FieldOrMethod evaluates a member that the syntax shows to be one or the other, and reports whether t is one.
func (ms *Members) FieldOrMethod(t Thunk) (Values, bool) {
	e := t.Expr()
	if e.Op != facts.OpMember || e.N != facts.ReadsField && e.N != facts.CallsMethod {
		return nil, false
	}
	found := ms.Selected(t.File, ms.Eval.Read(t.At(e.A)), e.Name)
	if len(found) == 0 {
		return nil, true
	}
	return found.Filter(func(v *Value) bool {
		return v.Kind != NamedKind || IsCallable(v) == (e.N == facts.CallsMethod)
	}).Or(Unknown), true
}

func IsStatic(v *Value) bool { return v.Kind == NamedKind && v.Def.Get().Is(facts.Static) }
