package javalike

import (
	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/code/resolve"
)

// withAdded is membersOf with the members that blocks and wrappers add, where the value's own type has none of the project's.
func (l *Layout) withAdded(x resolve.Expr, v *resolve.Value, name string) resolve.Values {
	members := l.membersOf(v, name)
	if l.rules(x.File).Extensions != BlockExtensions || v.Kind == resolve.ModuleKind || isUntyped(v) || len(members.Filter(inProject)) > 0 {
		return members
	}
	if v.Kind == resolve.UnboundKind {
		v = resolve.ExternalModule(v.Name)[0]
	}
	var sure, likely resolve.Values
	for _, d := range l.Files.Definitions(name, x.File.Family, nil) {
		extended := Extended(d)
		if extended.ID == 0 {
			continue
		}
		switch g := l.match(resolve.Values{v}, extended); {
		case g > mayMatch || g == boxes || g == mayMatch && typeLabel(v) == "[]":
			sure = append(sure, d.Value())
		case g != mismatches && (g != unlikely || !l.Eval.Read(extended).Found() || l.isInterface(extended)):
			likely = append(likely, d.Value())
		}
	}
	switch {
	case len(sure) > 0: // a library's type may have overloads of its own
		return sure.With(members.Filter(func(m *resolve.Value) bool { return !m.Missing() && m.Kind != resolve.UnknownKind }))
	case len(likely) > 0 && !members.Found() && x.Get().Op == facts.OpMember:
		return resolve.Unknown
	}
	return members
}

// Extended is the type that d is added to by the block or the wrapper around it. Its ID is 0 if there is none.
func Extended(d resolve.Def) resolve.Expr {
	switch parent, ok := d.Parent(); {
	case !ok:
	case parent.Get().Is(facts.Convertible) && d.Get().Kind == facts.Method:
		return d.File.At(parent.Get().Type)
	default:
		return d.File.At(parent.Get().Receiver)
	}
	return resolve.Expr{}
}

func (l *Layout) isInterface(t resolve.Expr) bool {
	return len(l.Eval.Read(t).Filter(func(v *resolve.Value) bool {
		return v.Kind == resolve.InstanceKind && v.Def.Get().Kind == facts.Interface
	})) > 0
}
