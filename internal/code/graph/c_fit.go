package graph

import (
	"path"
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/base/classify"
	"github.com/dossier/dossier/internal/code/lang"
)

func (l *cLayout) revise(f *file, r *lang.Reference, m *meaning) {
	found := l.eval(thunk{file: f, id: r.Target})
	if r.Use == lang.Imported {
		l.reviseDeclared(f, r, m)
	}
	l.addBrought(f, r, m)
	// C has no overloads: differing functions of one name are for different builds.
	if path.Ext(f.path) == ".c" {
		m.ambiguous = false
	} else if r.Use == lang.Call {
		m.ambiguous = m.ambiguous || differAsTemplates(m.targets)
	}
	m.open = m.open && len(m.targets) == 0
	if !l.foundByArgument(f, r, m) {
		keepDoubt(found, m)
	}
	// A name that is no member of the classes around it is not one of any other class.
	if e := &f.Exprs[r.Target]; e.Op == lang.OpUnion && len(m.targets) == 0 {
		m.open = false
	}
}

// differAsTemplates reports whether one function takes any type where another takes a certain one.
func differAsTemplates(forms []def) bool {
	forms = slices.DeleteFunc(slices.Clone(forms), func(d def) bool { return !d.get().Kind.Callable() })
	return slices.ContainsFunc(forms, func(d def) bool {
		return !slices.EqualFunc(d.get().Params, forms[0].get().Params, func(p, q lang.Param) bool {
			return (d.file.Exprs[p.Type].Op == lang.OpTypeParam) == (forms[0].file.Exprs[q.Type].Op == lang.OpTypeParam)
		})
	})
}

// addBrought chooses again where "using Base::name" sets a base's overloads beside a class's own.
func (l *cLayout) addBrought(f *file, r *lang.Reference, m *meaning) {
	for _, d := range l.eval(thunk{file: f, id: r.Target}).defs() {
		if owner, ok := l.owner(d); ok && r.Use == lang.Call && d.get().Kind == lang.Method {
			if brought := l.bound(owner.file, owner.index, r.Name); len(brought) > 0 {
				m.targets = l.eval(thunk{file: f, id: r.Target}).with(brought).defs()
				l.chooseOverload(f, r, m)
			}
			return
		}
	}
}

// foundByArgument narrows the functions that a call may mean to those in the namespace of an argument's type, if there are any.
func (l *cLayout) foundByArgument(f *file, r *lang.Reference, m *meaning) bool {
	if f.Exprs[r.Target].Op != lang.OpName || !slices.ContainsFunc(l.eval(thunk{file: f, id: r.Target}), func(v *value) bool { return v.vague }) {
		return false
	}
	var spaces []string
	for _, arg := range l.contents(l.evalAll(thunk{file: f}, f.Exprs[r.Extra].List)) {
		if arg.kind == instanceKind && !arg.def.file.isPrelude {
			space, _ := l.namespaceOf(arg.def)
			spaces = append(spaces, space)
		}
	}
	associated := func(d def) bool {
		space, _ := l.namespaceOf(d)
		return d.get().Kind == lang.Function && space != "" && slices.Contains(spaces, space)
	}
	m.targets = preferDefs(m.targets, associated)
	return slices.ContainsFunc(m.targets, associated)
}

// keepDoubt makes a reference no more than possible if its targets are only guessed.
func keepDoubt(found values, m *meaning) {
	if !slices.ContainsFunc(found, func(v *value) bool { return v.kind == namedKind && v.vague }) {
		return
	}
	m.ambiguous = true
	if slices.ContainsFunc(m.targets, def.isType) {
		m.targets, m.open = nil, true
	}
}

// reviseDeclared lets a prototype refer to its own body, not to itself or to overloads.
func (l *cLayout) reviseDeclared(f *file, r *lang.Reference, m *meaning) {
	for _, prototype := range f.named(r.Name) {
		if prototype.get().Line == r.Line {
			m.targets = slices.DeleteFunc(m.targets, func(d def) bool { return d.get().Is(lang.Declaration) })
			m.targets = preferDefs(m.targets, func(d def) bool { return l.sameParams(d, prototype) })
			return
		}
	}
}

// excuses a call that leaves out what a prototype has defaults for, that may copy an object, or that a macro rewrites.
func (l *cLayout) excuses(f *file, r *lang.Reference, d def) bool {
	forms := l.eval(thunk{file: f, id: r.Target}).defs()
	if owner, ok := l.owner(d); ok && d.get().Kind == lang.Constructor {
		forms = l.constructors(&value{kind: instanceKind, def: owner}).defs()
		if r.Args == 1 && !slices.ContainsFunc(forms, func(form def) bool { return l.plainMisfit(f, r, form) == "" }) {
			return l.mayCopy(f, r, owner)
		}
	}
	return slices.ContainsFunc(forms, func(form def) bool {
		return form.get().Kind == lang.Macro ||
			form.get().Is(lang.Declaration) && len(form.get().Params) == len(d.get().Params) && l.plainMisfit(f, r, form) == ""
	})
}

func (l *cLayout) mayCopy(f *file, r *lang.Reference, class def) bool {
	return slices.ContainsFunc(l.contents(l.evalAll(thunk{file: f}, f.Exprs[r.Extra].List)), func(v *value) bool {
		return v.kind == unknownKind || v.vague || v.kind == instanceKind && l.descends(v.def, class)
	})
}

func (l *cLayout) unbound(f *file, r *lang.Reference, verdict bool) bool {
	found := l.eval(thunk{file: f, id: r.Target})
	lacksBody := len(found) > 0 && !slices.ContainsFunc(found, func(v *value) bool {
		return !isCallable(v) || v.def.file.isPrelude || v.def.get().Flags&(lang.Declaration|lang.Open) != lang.Declaration
	})
	isMember := f.Exprs[r.Target].Op == lang.OpMember || slices.ContainsFunc(found.defs(), def.isMember)
	switch {
	case r.Use == lang.Imported || !verdict && !lacksBody:
		return false
	case !isMember && r.Use != lang.Call && !strings.ContainsFunc(r.Name, func(c rune) bool { return c < 'a' }):
		return false // a macro may declare such a variable
	case !isMember && (isStandardCName(r.Name) || l.mayBeBuilt(r.Name)), lacksBody && l.hiddenByErrors(f.family, r.Name):
		return false
	}
	return !l.generates(f.family, r.Name) && !l.mayBePasted(f, r.Name) && !slices.ContainsFunc(l.definitions(r.Name, f.family, nil), func(d def) bool {
		return d.get().Kind == lang.Macro && !isCSource(d.file.path)
	})
}

// mayBePasted reports whether a macro that the file sees makes names that start or end like this one.
func (l *cLayout) mayBePasted(f *file, name string) bool {
	const shortestPiece = 3
	for path := range l.seenFrom(f) {
		if header := l.file(path); header != nil && slices.ContainsFunc(header.Exports, func(b lang.Binding) bool {
			piece := strings.Trim(b.Name, "#")
			return len(piece) >= shortestPiece && (b.Name == piece+lang.Pasted && strings.HasPrefix(name, piece) ||
				b.Name == lang.Pasted+piece && strings.HasSuffix(name, piece))
		}) {
			return true
		}
	}
	return false
}

// mayBeBuilt reports whether a name may come from what is not parsed: a build's flags, a grammar, assembly or a vendored header.
func (l *cLayout) mayBeBuilt(name string) bool {
	for _, word := range []string{name, "D" + name} {
		for _, entry := range l.filesMentioning(word) {
			if entry.Language == nil && !classify.Prose(entry.Path) && !classify.Changelog(entry.Path) {
				return true
			}
		}
	}
	const maxHeadersRead = 500
	read := 0
	for _, skipped := range l.view.Skipped() {
		if language := lang.Detect(skipped.Path); language == nil || language.Family != "c" || isCSource(skipped.Path) {
			continue
		}
		content, _ := l.view.Snapshot().Text(skipped.Path)
		if read++; read > maxHeadersRead || hasWord(content, name) {
			return true
		}
	}
	return false
}
