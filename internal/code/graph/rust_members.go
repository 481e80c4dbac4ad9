package graph

import (
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/code/lang"
)

func (l *rustLayout) evaluate(t thunk) (values, bool) {
	found, ok := l.fieldOrMethod(t)
	if !ok || t.expr().N != lang.CallsMethod || len(found) == 0 {
		return found, ok
	}
	return found.filter(func(v *value) bool { return !isStatic(v) }).or(vague), true
}

func (l *rustLayout) revise(f *file, r *lang.Reference, m *meaning) {
	// A path through a type from outside the project leads to none of the project's own types.
	if e := &f.Exprs[r.Target]; m.open && e.Op == lang.OpMember && e.N == 0 && e.A != 0 {
		m.open = slices.ContainsFunc(l.read(thunk{file: f, id: e.A}), func(v *value) bool {
			return (v.kind != externalKind || v.vague) && (v.kind != namedKind || !v.def.file.isPrelude)
		})
	}
	// A type's own method hides those of its traits.
	inherent := func(d def) bool { return len(d.get().Bases) == 0 }
	if len(m.targets) > 1 && slices.ContainsFunc(m.targets, inherent) {
		// Only a cfg lets one name have several such definitions, and each is meant in its own build.
		m.targets, m.ambiguous = preferDefs(m.targets, inherent), false
	}
}

// excuses a call that may name a method of a trait, of a pointer, or of a variant for another build.
func (l *rustLayout) excuses(f *file, r *lang.Reference, d def) bool {
	if e := &f.Exprs[r.Target]; e.Op == lang.OpMember && e.N == 0 && l.read(thunk{file: f, id: e.A}).has(externalKind) {
		return true
	}
	return isStandardRustMethod(r.Name) && d.isMember() ||
		slices.ContainsFunc(l.eval(thunk{file: f, id: r.Target}).defs(), func(other def) bool { return l.plainMisfit(f, r, other) == "" })
}

func (l *rustLayout) unbound(f *file, r *lang.Reference, verdict bool) bool {
	e := &f.Exprs[r.Target]
	return verdict && (e.Op != lang.OpMember || !isStandardRustMethod(r.Name)) && !l.generates(f.family, r.Name)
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
