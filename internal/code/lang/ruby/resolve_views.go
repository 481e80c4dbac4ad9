package ruby

import (
	"path"
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/base/classify"
	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/code/resolve"
)

// viewLocal names what a view has from Rails or from its caller. It is no method of the project's, but may hold any value.
const viewLocal = "(local)"

// viewFolder is the folder of a Rails view below app/views, such as admin/users.
func viewFolder(f *resolve.File) (string, bool) {
	_, rest, ok := strings.Cut("/"+f.Path, "/app/views/")
	return path.Dir(rest), ok
}

// classAt finds the class that Rails would load from a path such as admin/users_controller.
func (l *layout) classAt(fam *resolve.Family, file string) resolve.Values {
	scope := ""
	if folder := path.Dir(file); folder != "." {
		scope = camelize(folder)
	}
	return l.Eval.Instances(l.constant(fam, scope, camelize(path.Base(file))), resolve.Expr{})
}

// renderer is what a template is rendered for: its controller or mailer, or the component beside it.
func (l *layout) renderer(f *resolve.File) resolve.Values {
	if folder, ok := viewFolder(f); ok {
		return l.classAt(f.Family, folder+"_controller").Or(l.classAt(f.Family, folder))
	}
	if _, rest, ok := strings.Cut("/"+f.Path, "/app/components/"); ok {
		name, _, _ := strings.Cut(rest, ".")
		return l.classAt(f.Family, name).Or(l.classAt(f.Family, path.Dir(name)))
	}
	return nil
}

// viewVariable finds an instance variable that is read outside any class.
func (l *layout) viewVariable(f *resolve.File, name string) resolve.Values {
	assigned := l.renderer(f).FlatMap(func(v *resolve.Value) resolve.Values { return l.method(f, v, name) })
	if _, isView := viewFolder(f); isView && !l.Eval.Contents(assigned).Found() {
		assigned = assigned.With(l.modelNamed(f.Family, name[1:]))
	}
	return assigned.Filter(func(v *resolve.Value) bool { return !v.Missing() }).Or(resolve.Unknown)
}

// viewMethod finds what a template calls without a receiver. It returns nil if nothing says what the template is run on.
func (l *layout) viewMethod(f *resolve.File, name string) resolve.Values {
	folder, isView := viewFolder(f)
	if !isView {
		return l.renderer(f).FlatMap(func(v *resolve.Value) resolve.Values { return l.method(f, v, name) }).Filter(resolve.IsCallable)
	}
	var helpers []resolve.Def
	otherwise := resolve.Values{{Kind: resolve.ExternalKind, Name: viewLocal}}
	for _, d := range l.Files.Definitions(name, f.Family, nil) {
		owner, ok := d.Parent()
		switch {
		case !ok || d.Get().Kind != facts.Method || d.Get().Is(facts.Static) || classify.Test(d.File.Path):
		case strings.Contains("/"+d.File.Path, "/app/helpers/") && owner.Get().Kind == facts.Module,
			strings.Contains("/"+d.File.Path, "/app/controllers/") && len(l.Names.Bound(d.File, owner.Index, helperBinding+name)) > 0:
			helpers = append(helpers, d)
		case owner.Get().Kind == facts.Module || strings.HasSuffix(owner.Get().Name, "Controller") && resolve.IsDistinctive(name):
			otherwise = resolve.Unknown // a helper may include it
		}
	}
	helpers = resolve.Prefer(helpers, func(d resolve.Def) bool {
		return strings.HasSuffix(d.File.Path, "/"+folder+"_helper.rb") || strings.HasSuffix(d.File.Path, "/"+folder+"_controller.rb")
	})
	return resolve.NamedValues(helpers).Or(otherwise)
}

// doubtsHelper reports whether a call in a view may mean another of its targets, or a local that the partial is given.
func doubtsHelper(f *resolve.File, r *facts.Reference, targets []resolve.Def) bool {
	e := &f.Exprs[r.Target]
	if _, isView := viewFolder(f); !isView || e.Op != facts.OpMember || e.N != facts.CallsMethod || e.A != 0 {
		return false
	}
	mayBeLocal := r.Extra == 0 && strings.HasPrefix(path.Base(f.Path), "_") && !strings.HasSuffix(r.Name, "?")
	return len(targets) > 1 || mayBeLocal && (!resolve.IsDistinctive(r.Name) || slices.ContainsFunc(targets, func(d resolve.Def) bool {
		return len(d.Get().Params) > 0 && !d.Get().Params[0].Optional
	}))
}

func (l *layout) isViewLocal(callee resolve.Expr) bool {
	e := callee.Get()
	return e.Op == facts.OpMember && e.A == 0 && slices.ContainsFunc(l.Eval.Named(callee), func(v *resolve.Value) bool { return v.Name == viewLocal })
}
