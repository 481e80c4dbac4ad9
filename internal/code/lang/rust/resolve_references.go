package rust

import (
	"slices"

	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/code/resolve"
)

func (l *layout) Evaluate(x resolve.Expr) (resolve.Values, bool) {
	found, ok := l.Members.FieldOrMethod(x)
	if !ok || x.Get().N != facts.CallsMethod || len(found) == 0 {
		return found, ok
	}
	return found.Filter(func(v *resolve.Value) bool { return !resolve.IsStatic(v) }).Or(resolve.Vague), true
}

func (l *layout) Refine(f *resolve.File, r *facts.Reference, _ resolve.Values, m *resolve.Resolution) {
	l.ChooseOverload(f, r, m)
	// A path through a type from outside the project leads to none of the project's own types.
	if e := &f.Exprs[r.Target]; m.Open && e.Op == facts.OpMember && e.N == 0 && e.A != 0 {
		m.Open = slices.ContainsFunc(l.Eval.Read(f.At(e.A)), func(v *resolve.Value) bool {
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

// AllowsMisfit accepts a call that may name a method of a trait, of a pointer, or of a variant for another build.
func (l *layout) AllowsMisfit(f *resolve.File, r *facts.Reference, d resolve.Def) bool {
	if e := &f.Exprs[r.Target]; e.Op == facts.OpMember && e.N == 0 && l.Eval.Read(f.At(e.A)).Has(resolve.ExternalKind) {
		return true
	}
	return isStandardMethod(r.Name) && d.IsMember() ||
		slices.ContainsFunc(l.Eval.Named(f.At(r.Target)).Defs(), func(other resolve.Def) bool { return l.Calls.MisfitAsDeclared(f, r, other) == "" })
}

func (l *layout) Unbound(f *resolve.File, r *facts.Reference, unbound bool) bool {
	e := &f.Exprs[r.Target]
	return unbound && (e.Op != facts.OpMember || !isStandardMethod(r.Name)) && !l.Files.Generates(f.Family, r.Name)
}

// isStandardMethod reports whether a derive, a blanket impl or a pointer can give any type the method.
func isStandardMethod(name string) bool {
	return text.IsListed(name, " add as_mut as_ptr as_ref borrow borrow_mut cast clone clone_from cmp default deref deref_mut eq fmt from"+
		" get_mut get_ref get_unchecked_mut hash into into_iter is_null max min ne partial_cmp project to_owned to_string try_from"+
		" try_into type_id ")
}

func isStandardMacro(name string) bool {
	return text.IsListed(name, " assert assert_eq assert_ne cfg compile_error concat dbg debug_assert debug_assert_eq debug_assert_ne env"+
		" eprint eprintln file format format_args include include_bytes include_str line matches option_env panic print println"+
		" stringify thread_local todo unimplemented unreachable vec write writeln ")
}
