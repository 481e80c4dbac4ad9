package c

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/base/classify"
	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/code/parse"
	"github.com/dossier/dossier/internal/code/resolve"
)

func (l *layout) Refine(f *resolve.File, r *facts.Reference, _ resolve.Values, m *resolve.Resolution) {
	l.ChooseOverload(f, r, m)
	found := l.Eval.Named(f.At(r.Target))
	if r.Use == facts.Imported {
		l.refinePrototype(f, r, m)
	}
	l.addUsingOverloads(f, r, m)
	// C has no overloads: differing functions of one name are for different builds.
	if path.Ext(f.Path) == ".c" {
		m.Ambiguous = false
	} else if r.Use == facts.Call {
		m.Ambiguous = m.Ambiguous || differAsTemplates(m.Targets)
	}
	m.Open = m.Open && len(m.Targets) == 0
	if !l.foundByArgument(f, r, m) {
		keepUncertain(found, m)
	}
	// A name that is no member of the classes around it is not one of any other class.
	m.Open = m.Open && f.Exprs[r.Target].Op != facts.OpUnion
}

// differAsTemplates reports whether one function takes any type where another takes a certain one.
func differAsTemplates(forms []resolve.Def) bool {
	forms = resolve.Filter(forms, resolve.Def.IsCallable)
	return slices.ContainsFunc(forms, func(d resolve.Def) bool {
		return !slices.EqualFunc(d.Get().Params, forms[0].Get().Params, func(p, q facts.Param) bool {
			return d.File.IsTypeParam(p.Type) == forms[0].File.IsTypeParam(q.Type)
		})
	})
}

// addUsingOverloads chooses again where "using Base::name" sets a base's overloads beside a class's own.
func (l *layout) addUsingOverloads(f *resolve.File, r *facts.Reference, m *resolve.Resolution) {
	for _, d := range l.Eval.Named(f.At(r.Target)).Defs() {
		if owner, ok := l.Hierarchy.Owner(d); ok && r.Use == facts.Call && d.Get().Kind == facts.Method {
			if brought := l.Names.Bound(owner.File, owner.Index, r.Name); len(brought) > 0 {
				m.Targets = l.Eval.Named(f.At(r.Target)).With(brought).Defs()
				l.ChooseOverload(f, r, m)
			}
			return
		}
	}
}

// foundByArgument narrows the functions that a call may mean to those in the namespace of an argument's type, if there are any.
func (l *layout) foundByArgument(f *resolve.File, r *facts.Reference, m *resolve.Resolution) bool {
	if f.Exprs[r.Target].Op != facts.OpName || !slices.ContainsFunc(l.Eval.Named(f.At(r.Target)), func(v *resolve.Value) bool { return v.Vague }) {
		return false
	}
	var spaces []string
	for _, arg := range l.Eval.Contents(l.Eval.NamedAll(f.At(0), f.Exprs[r.Extra].List)) {
		if arg.Kind == resolve.InstanceKind && !arg.Def.File.IsPrelude {
			space, _ := l.namespaceOf(arg.Def)
			spaces = append(spaces, space)
		}
	}
	associated := func(d resolve.Def) bool {
		space, _ := l.namespaceOf(d)
		return d.Get().Kind == facts.Function && space != "" && slices.Contains(spaces, space)
	}
	m.Targets = resolve.Prefer(m.Targets, associated)
	return slices.ContainsFunc(m.Targets, associated)
}

// keepUncertain makes a reference no more than possible if its targets are only guessed.
func keepUncertain(found resolve.Values, m *resolve.Resolution) {
	if !slices.ContainsFunc(found, func(v *resolve.Value) bool { return v.Kind == resolve.NamedKind && v.Vague }) {
		return
	}
	m.Ambiguous = true
	if slices.ContainsFunc(m.Targets, resolve.Def.IsType) {
		m.Targets, m.Open = nil, true
	}
}

// refinePrototype lets a prototype refer to its own body, not to itself or to overloads.
func (l *layout) refinePrototype(f *resolve.File, r *facts.Reference, m *resolve.Resolution) {
	for _, prototype := range f.Named(r.Name) {
		if prototype.Get().Line == r.Line {
			m.Targets = slices.DeleteFunc(m.Targets, func(d resolve.Def) bool { return d.Get().Is(facts.Declaration) })
			m.Targets = resolve.Prefer(m.Targets, func(d resolve.Def) bool { return l.Hierarchy.SameParams(d, prototype) })
			return
		}
	}
}

// AllowsMisfit accepts a call that leaves out what a prototype has defaults for, that may copy an object, or that a macro rewrites.
func (l *layout) AllowsMisfit(f *resolve.File, r *facts.Reference, d resolve.Def) bool {
	forms := l.Eval.Named(f.At(r.Target)).Defs()
	if owner, ok := l.Hierarchy.Owner(d); ok && d.Get().Kind == facts.Constructor {
		forms = l.Members.Constructors(owner.Instance()).Defs()
		if r.Args == 1 && !slices.ContainsFunc(forms, func(form resolve.Def) bool { return l.Calls.MisfitAsDeclared(f, r, form) == "" }) {
			return l.mayCopy(f, r, owner)
		}
	}
	return slices.ContainsFunc(forms, func(form resolve.Def) bool {
		return form.Get().Kind == facts.Macro ||
			form.Get().Is(facts.Declaration) && len(form.Get().Params) == len(d.Get().Params) && l.Calls.MisfitAsDeclared(f, r, form) == ""
	})
}

func (l *layout) mayCopy(f *resolve.File, r *facts.Reference, class resolve.Def) bool {
	return slices.ContainsFunc(l.Eval.Contents(l.Eval.NamedAll(f.At(0), f.Exprs[r.Extra].List)), func(v *resolve.Value) bool {
		return v.Kind == resolve.UnknownKind || v.Vague || v.Kind == resolve.InstanceKind && l.Hierarchy.Descends(v.Def, class)
	})
}

func (l *layout) Unbound(f *resolve.File, r *facts.Reference, unbound bool) bool {
	found := l.Eval.Named(f.At(r.Target))
	lacksBody := len(found) > 0 && !slices.ContainsFunc(found, func(v *resolve.Value) bool {
		return !resolve.IsCallable(v) || v.Def.File.IsPrelude || v.Def.Get().Flags&(facts.Declaration|facts.Open) != facts.Declaration
	})
	isMember := f.Exprs[r.Target].Op == facts.OpMember || slices.ContainsFunc(found.Defs(), resolve.Def.IsMember)
	switch {
	case r.Use == facts.Imported || !unbound && !lacksBody, isMember && f.Exprs[f.Exprs[r.Target].A].Name == "std"+typeSuffix:
		return false
	case !isMember && r.Use != facts.Call && !strings.ContainsFunc(r.Name, func(c rune) bool { return c < 'a' }):
		return false // a macro may declare such a variable
	case !isMember && (isStandardName(r.Name) || l.mayBeInStd(f, r) || l.mayComeFromBuild(f.Family, r.Name)), lacksBody && l.Files.HiddenBySyntaxErrors(f.Family, r.Name):
		return false
	}
	return !l.Files.Generates(f.Family, r.Name) && !l.mayBePasted(f, r.Name) && !slices.ContainsFunc(l.Files.Definitions(r.Name, f.Family, nil), func(d resolve.Def) bool {
		return d.Get().Kind == facts.Macro && !isSourceFile(d.File.Path)
	})
}

// mayBeInStd reports whether namespace std has a name, and the file sees a "using namespace".
func (l *layout) mayBeInStd(f *resolve.File, r *facts.Reference) bool {
	return builtins.Has("std", r.Name) && resolve.Any(l.seenWith(f, "std"), (*resolve.File).ImportsWildcard)
}

// mayBePasted reports whether a macro that the file sees makes names that start or end like this one.
func (l *layout) mayBePasted(f *resolve.File, name string) bool {
	const shortestPiece = 3
	return resolve.Any(maps.Keys(l.seenFrom(f)), func(path string) bool {
		header := l.Files.File(path)
		return header != nil && slices.ContainsFunc(header.Exports, func(b facts.Binding) bool {
			piece := strings.Trim(b.Name, "#")
			return len(piece) >= shortestPiece && (b.Name == piece+pasteMark && strings.HasPrefix(name, piece) ||
				b.Name == pasteMark+piece && strings.HasSuffix(name, piece))
		})
	})
}

// mayComeFromBuild reports whether a name may come from what is not parsed: a build's flags, a grammar, assembly or a vendored header.
func (l *layout) mayComeFromBuild(fam *resolve.Family, name string) bool {
	isUnparsedCode := func(entry resolve.Entry) bool {
		return entry.Language == nil && !classify.Prose(entry.Path) && !classify.Changelog(entry.Path)
	}
	if slices.ContainsFunc(l.Files.Mentioning(name), isUnparsedCode) || slices.ContainsFunc(l.Files.Mentioning("D"+name), isUnparsedCode) {
		return true
	}
	const maxHeadersRead = 500
	read := 0
	for _, skipped := range l.Source.Skipped() {
		if !skipped.In(fam) || isSourceFile(skipped.Path) {
			continue
		}
		content, _ := l.Source.Snapshot().Text(skipped.Path)
		if read++; read > maxHeadersRead || resolve.HasWord(content, name) {
			return true
		}
	}
	return false
}

func isSystemHeader(name string) bool {
	return text.IsListed(strings.TrimSuffix(name, ".h"), " assert ctype endian errno error fcntl features float limits link locale malloc"+
		" math memory poll regex sched search signal stdarg stdbool stddef stdint stdio stdlib string strings syslog threads time unistd wchar ")
}

// isStandardName knows the names of the C and POSIX libraries that projects also give to members, or define where a system lacks them.
func isStandardName(name string) bool {
	return text.HasAnyPrefix(name, "_", "PRI", "O_", "S_I", "SIG", "pthread_", "atomic_", "va_", "INT", "UINT") ||
		strings.HasSuffix(name, "_t") && strings.Count(name, "_") == 1 && len(name) <= len("ptrdiff_t") ||
		builtins.Has(parse.Globals, name) ||
		text.IsListed(name, " EOF MAX MIN PATH_MAX SIZE_MAX SSIZE_MAX LONG_MAX LLONG_MAX assert ceil exp fabs floor isfinite isinf isnan log max min"+
			" offsetof pow round sqrt swap ")
}
