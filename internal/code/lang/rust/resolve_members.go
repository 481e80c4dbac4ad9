package rust

import (
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/code/resolve"
)

func (l *layout) Evaluate(t resolve.Thunk) (resolve.Values, bool) {
	found, ok := l.Members.FieldOrMethod(t)
	if !ok || t.Expr().N != facts.CallsMethod || len(found) == 0 {
		return found, ok
	}
	return found.Filter(func(v *resolve.Value) bool { return !resolve.IsStatic(v) }).Or(resolve.Vague), true
}

func (l *layout) Revise(f *resolve.File, r *facts.Reference, m *resolve.Meaning) {
	// A path through a type from outside the project leads to none of the project's own types.
	if e := &f.Exprs[r.Target]; m.Open && e.Op == facts.OpMember && e.N == 0 && e.A != 0 {
		m.Open = slices.ContainsFunc(l.Eval.Read(resolve.Thunk{File: f, ID: e.A}), func(v *resolve.Value) bool {
			return (v.Kind != resolve.ExternalKind || v.Vague) && (v.Kind != resolve.NamedKind || !v.Def.File.IsPrelude)
		})
	}
	// A type's own method hides those of its traits.
	inherent := func(d resolve.Def) bool { return len(d.Get().Bases) == 0 }
	if len(m.Targets) > 1 && slices.ContainsFunc(m.Targets, inherent) {
		// Only a cfg lets one name have several such definitions, and each is meant in its own build.
		m.Targets, m.Ambiguous = resolve.PreferDefs(m.Targets, inherent), false
	}
}

// Excuses a call that may name a method of a trait, of a pointer, or of a variant for another build.
func (l *layout) Excuses(f *resolve.File, r *facts.Reference, d resolve.Def) bool {
	if e := &f.Exprs[r.Target]; e.Op == facts.OpMember && e.N == 0 && l.Eval.Read(resolve.Thunk{File: f, ID: e.A}).Has(resolve.ExternalKind) {
		return true
	}
	return isStandardRustMethod(r.Name) && d.IsMember() ||
		slices.ContainsFunc(l.Eval.Named(resolve.Thunk{File: f, ID: r.Target}).Defs(), func(other resolve.Def) bool { return l.Calls.PlainMisfit(f, r, other) == "" })
}

func (l *layout) Unbound(f *resolve.File, r *facts.Reference, verdict bool) bool {
	e := &f.Exprs[r.Target]
	return verdict && (e.Op != facts.OpMember || !isStandardRustMethod(r.Name)) && !l.Files.Generates(f.Family, r.Name)
}

// isStandardRustMethod reports whether a derive, a blanket impl or a pointer can give any type the method.
func isStandardRustMethod(name string) bool {
	return strings.Contains(" add as_mut as_ptr as_ref borrow borrow_mut cast clone clone_from cmp default deref deref_mut eq fmt from"+
		" get_mut get_ref get_unchecked_mut hash into into_iter is_null max min ne partial_cmp project to_owned to_string try_from"+
		" try_into type_id ", " "+name+" ")
}

func isStandardRustMacro(name string) bool {
	return strings.Contains(" assert assert_eq assert_ne cfg compile_error concat dbg debug_assert debug_assert_eq debug_assert_ne env"+
		" eprint eprintln file format format_args include include_bytes include_str line matches option_env panic print println"+
		" stringify thread_local todo unimplemented unreachable vec write writeln ", " "+name+" ")
}
