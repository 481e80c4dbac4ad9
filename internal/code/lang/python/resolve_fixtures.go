package python

import (
	"path"

	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/code/resolve"
)

// Evaluate gives a test's parameter the result of the pytest fixture that has its name.
func (l *layout) Evaluate(x resolve.Expr) (resolve.Values, bool) {
	e := x.Get()
	if e.Op != facts.OpInjected {
		return nil, false
	}
	return l.fixtures(x.File.Def(int(e.N)), e.Name).FlatMap(func(v *resolve.Value) resolve.Values {
		return l.Eval.Read(v.At(v.Def.Get().Type))
	}).Or(resolve.Unknown), true
}

// fixtures looks in the class of the function that uses one, in its file, and then in the nearest conftest.py above.
func (l *layout) fixtures(user resolve.Def, name string) resolve.Values {
	isFixture := func(v *resolve.Value) bool {
		return v.Kind == resolve.NamedKind && v.Def != user && v.Def.Get().Is(facts.Provider)
	}
	var found resolve.Values
	if class, ok := user.Parent(); ok && class.IsType() {
		found = l.Members.Member(class.Instance(), name).Filter(isFixture)
	}
	found = found.Or(l.Names.Exported(user.File, name).Filter(isFixture))
	for folder := range resolve.FoldersAbove(user.File.Path) {
		if shared := l.Files.File(path.Join(folder, "conftest.py")); shared != nil && len(found) == 0 {
			found = l.Names.Exported(shared, name).Filter(isFixture)
		}
	}
	return found
}
