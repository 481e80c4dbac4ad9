package ruby

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/dossier/dossier/internal/base/classify"
	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/code/resolve"
)

// Dialect resolves constants by nesting and methods by ancestry, in whichever file they are.
func Dialect() *resolve.Dialect {
	return &resolve.Dialect{
		NewLayout: func(base resolve.BaseLayout) resolve.Layout { return &layout{BaseLayout: base} },
		Fallback:  "method_missing",
		Nominal:   true, OpenNamespaces: true, ClassSide: true,
	}
}

// layout finds a constant by its whole name, since any file may define it and most are loaded on demand.
type layout struct {
	resolve.BaseLayout
	constants resolve.Memo[string, map[string][]resolve.Def] // by name, then by the whole name of the module around
	models    resolve.Memo[resolve.Def, bool]
	loadPath  []string
	gems      map[string]bool
}

func (*layout) Extends(string, resolve.Def) bool { return true }

func (*layout) Module(from *resolve.File, _ string) resolve.Values {
	return resolve.ModuleValue(&resolve.Module{Family: from.Family})
}

func (l *layout) Member(m *resolve.Module, name string) resolve.Values {
	return l.constant(m.Family, "", name).Or(resolve.Unbound)
}

func (l *layout) Imported(from *resolve.File, imp facts.Import) []string {
	if l.loadPath == nil {
		l.loadPath = []string{"lib"}
		for _, entry := range l.Source.Files() {
			if strings.HasSuffix(entry.Path, ".gemspec") {
				l.loadPath = append(l.loadPath, path.Join(path.Dir(entry.Path), "lib"))
			}
		}
	}
	roots := []string{from.Folder()}
	if !strings.HasPrefix(imp.Module, ".") {
		roots = nil
		for folder := range resolve.FoldersAbove(from.Path) {
			if roots = append(roots, path.Join(folder, "lib")); slices.Contains([]string{"test", "spec"}, path.Base(folder)) {
				roots = append(roots, folder)
			}
		}
		roots = append(roots, l.loadPath...)
	}
	for _, root := range roots {
		if file := path.Join(root, strings.TrimSuffix(imp.Module, ".rb")+".rb"); l.Source.Has(file) {
			return []string{file}
		}
	}
	return nil
}

func (l *layout) Evaluate(x resolve.Expr) (resolve.Values, bool) {
	switch e := x.Get(); {
	case e.Op == facts.OpName && strings.HasPrefix(e.Name, "@"):
		return l.viewVariable(x.File, e.Name), true
	case e.Op == facts.OpName:
		return l.lexical(x.File, int(e.N), e.Name), true
	case e.Op != facts.OpMember:
		return l.queryResult(x)
	case e.N == facts.ReadsField:
		return l.Eval.Read(x.At(e.A)).FlatMap(func(scope *resolve.Value) resolve.Values { return l.scoped(x.File, scope, e.Name) }), true
	default:
		found := l.Eval.Read(x.At(e.A)).FlatMap(func(receiver *resolve.Value) resolve.Values { return l.method(x.File, receiver, e.Name) })
		if e.N == facts.CallsMethod && !found.Found() {
			if e.A == 0 {
				found = l.viewMethod(x.File, e.Name).Or(found)
			}
			found = l.function(x.File, e.Name).Or(found)
		}
		return found.Prefer(func(v *resolve.Value) bool { return !v.Missing() }), true
	}
}

func isModule(d resolve.Def) bool { return d.IsType() || d.Get().Kind == facts.Module }

// constant finds one in a module. Of the parts of a class or module, it gives the main one.
func (l *layout) constant(fam *resolve.Family, scope, name string) resolve.Values {
	found := l.constants.Get(name, func() map[string][]resolve.Def {
		byScope := map[string][]resolve.Def{}
		for _, d := range l.Files.Definitions(name, fam, nil) {
			if isModule(d) || d.Get().Kind == facts.Constant {
				scope := strings.Join(resolve.ScopeNames(d), "::")
				byScope[scope] = append(byScope[scope], d)
			}
		}
		return byScope
	})[scope]
	if len(found) < 2 {
		return resolve.NamedValues(found)
	}
	found = resolve.Prefer(found, func(d resolve.Def) bool { return !classify.Test(d.File.Path) })
	if !isModule(found[0]) {
		return resolve.NamedValues(found[:min(len(found), resolve.MaxValues)])
	}
	found = resolve.Prefer(found, func(d resolve.Def) bool {
		return strings.EqualFold(strings.ReplaceAll(classify.Stem(d.File.Path), "_", ""), name)
	})
	return resolve.NamedValues(found[:1])
}

// lexical finds a constant in the modules around a place, then in the ancestors of the nearest, then at the top.
func (l *layout) lexical(f *resolve.File, container int, name string) resolve.Values {
	for c := container; c >= 0; c = f.Definitions[c].Parent {
		if found := l.constant(f.Family, f.Def(c).FullName("::"), name); len(found) > 0 {
			return found
		}
	}
	if container >= 0 {
		if found := l.inheritedConstant(f.Def(container), name); len(found) > 0 {
			return found
		}
	}
	// Tests and scripts each have their own top-level constants.
	if own := resolve.Filter(f.Declared(-1, name), func(d resolve.Def) bool { return !isModule(d) || classify.Test(f.Path) }); len(own) > 0 {
		return resolve.NamedValues(own[:1])
	}
	return l.constant(f.Family, "", name).Or(resolve.Values{{Kind: resolve.UnboundKind, Name: name}})
}

func (l *layout) inheritedConstant(d resolve.Def, name string) resolve.Values {
	if len(l.Files.MayDefine(name)) == 0 {
		return nil
	}
	// Its bases are named inside it, and must not be needed to find themselves.
	for _, id := range d.Get().Bases {
		for steps := 0; id != 0 && steps < resolve.MaxInheritance; id, steps = d.File.Exprs[id].A, steps+1 {
			if d.File.Exprs[id].Name == name {
				return nil
			}
		}
	}
	for _, ancestor := range l.Hierarchy.Ancestors(d.Instance()) {
		if found := l.constant(d.File.Family, ancestor.Def.FullName("::"), name); len(found) > 0 {
			return found
		}
	}
	return nil
}

// scoped finds scope::name.
func (l *layout) scoped(from *resolve.File, scope *resolve.Value, name string) resolve.Values {
	switch scope = scope.WithoutMeta(); {
	case scope.Kind == resolve.ModuleKind:
		return l.Member(scope.Module, name)
	case scope.Kind == resolve.UnboundKind || scope.Kind == resolve.ExternalKind && scope.Name != "":
		// A folder stands for a module that no file defines.
		return l.constant(from.Family, scope.Name, name).Or(resolve.ExternalModule(scope.Name + "::" + name))
	case scope.Kind != resolve.NamedKind && scope.Kind != resolve.InstanceKind:
		return resolve.Unknown
	}
	whole := scope.Def.FullName("::")
	found := l.constant(from.Family, whole, name).Or(l.inheritedConstant(scope.Def, name)).Or(resolve.NamedValues(l.Members.Attached(scope.Def, name)))
	if len(found) == 0 && l.dependsOn(whole) {
		return resolve.ExternalModule(whole + "::" + name)
	}
	return found.Or(resolve.Values{{Kind: resolve.UnboundKind, Name: whole + "::" + name}})
}

// dependsOn reports whether a module, to which the project may add, is that of a gem which it uses and does not hold.
func (l *layout) dependsOn(module string) bool {
	plain := strings.NewReplacer("_", "", "-", "", "::", "").Replace
	if l.gems == nil {
		l.gems = map[string]bool{}
		var own []string
		for _, entry := range l.Source.Files() {
			if path.Ext(entry.Path) == ".gemspec" {
				own = append(own, classify.Stem(entry.Path))
			} else if path.Base(entry.Path) != "Gemfile" {
				continue
			}
			content, _ := l.Source.Snapshot().Text(entry.Path)
			for line := range strings.Lines(content) {
				words := strings.FieldsFunc(line, func(r rune) bool { return strings.ContainsRune(" \t\n(),'\"", r) })
				if len(words) > 1 && (words[0] == "gem" || strings.HasSuffix(words[0], "_dependency")) {
					l.gems[plain(words[1])] = true
				}
			}
		}
		for _, gem := range own {
			delete(l.gems, plain(gem))
		}
	}
	return l.gems[strings.ToLower(plain(module))]
}

// FromLibrary holds for a file of a gem that the project uses.
func (l *layout) FromLibrary(_ *resolve.File, imp facts.Import) bool {
	top, _, _ := strings.Cut(imp.Module, "/")
	return l.dependsOn(top)
}

// function finds a method that is defined outside any class: in the file, in one that it requires, or else anywhere.
func (l *layout) function(f *resolve.File, name string) resolve.Values {
	found := slices.DeleteFunc(l.Files.Definitions(name, f.Family, nil), func(d resolve.Def) bool {
		return d.Get().Kind != facts.Function || d.File != f && resolve.IsLocal(d)
	})
	for _, near := range []func(resolve.Def) bool{
		func(d resolve.Def) bool { return d.File == f }, func(d resolve.Def) bool { return slices.Contains(l.Files.Imports(f.Path), d.File.Path) },
	} {
		if slices.ContainsFunc(found, near) {
			return resolve.NamedValues(resolve.Prefer(found, near))
		}
	}
	if len(found) == 0 {
		return nil
	}
	return resolve.Unknown
}

func (l *layout) Refine(f *resolve.File, r *facts.Reference, _ resolve.Values, m *resolve.Resolution) {
	// A helper in a group of tests serves that group, and hides one from further out.
	if slices.ContainsFunc(m.Targets, resolve.IsLocal) {
		m.Targets = slices.DeleteFunc(m.Targets, func(d resolve.Def) bool {
			group, ok := d.Parent()
			return ok && !group.Get().Span.Contains(r.Line)
		})
		m.Targets = m.Targets[max(0, len(m.Targets)-1):]
		m.Open = len(m.Targets) == 0
	}
	if len(m.Targets) > 0 && m.Targets[0].IsType() {
		for _, part := range l.Members.Parts(m.Targets[0])[1:] {
			if !classify.Test(part.File.Path) {
				m.Targets = append(m.Targets, part)
			}
		}
	}
	// A block in a class's body may be run on the class or on an instance.
	onClass := func(d resolve.Def) bool { return d.Get().Is(facts.Static) }
	m.Ambiguous = doubtsHelper(f, r, m.Targets) || slices.ContainsFunc(m.Targets, func(d resolve.Def) bool {
		return d.IsMember() && onClass(d) != onClass(m.Targets[0]) && !m.Targets[0].IsType()
	})
	// Neither an instance variable nor "super" leads to an unrelated class.
	m.Open = m.Open && !strings.HasPrefix(r.Name, "@") && f.Exprs[f.Exprs[r.Target].A].Op != facts.OpSuper
}

// AllowsMisfit accepts named arguments that fill a last parameter as a hash, and what a class's own "new" may change.
func (l *layout) AllowsMisfit(f *resolve.File, r *facts.Reference, d resolve.Def) bool {
	if owner, ok := l.Hierarchy.Owner(d); ok && d.Get().Kind == facts.Constructor && l.method(f, owner.Value(), "new").Found() {
		return true
	}
	args, params := l.Calls.ArgumentsAt(f, r), d.Get().Params
	if len(args.Keywords) == 0 || slices.ContainsFunc(params, func(p facts.Param) bool { return p.KeywordOnly }) {
		return false
	}
	args.Count, args.Keywords = args.Count+1, nil
	return args.Misfit(params) == ""
}

func (l *layout) Unbound(f *resolve.File, r *facts.Reference, unbound bool) bool {
	if !unbound || strings.HasPrefix(r.Name, "@") || isObjectMethod(r.Name) || l.Files.Generates(f.Family, strings.TrimRight(r.Name, "=")) {
		return false
	}
	if unicode.IsUpper([]rune(r.Name)[0]) {
		return !isStandardConstant(r.Name) && !l.dependsOn(r.Name) && !l.isGems(f, r)
	}
	// A module's methods may call those of whatever includes it.
	return !slices.ContainsFunc(l.Eval.Read(f.At(f.Exprs[r.Target].A)), func(v *resolve.Value) bool {
		v = v.WithoutMeta()
		return v.Kind == resolve.InstanceKind && (v.Super || v.Def.Get().Kind == facts.Module) && l.Files.Defines(r.Name, f.Family)
	})
}

// isGems reports whether a constant is looked for in a module of Ruby's own or of a gem.
func (l *layout) isGems(f *resolve.File, r *facts.Reference) bool {
	return slices.ContainsFunc(l.Eval.Named(f.At(r.Target)), func(v *resolve.Value) bool {
		top, _, nested := strings.Cut(v.Name, "::")
		return v.Kind == resolve.ExternalKind && nested && (isStandardConstant(top) || l.dependsOn(top))
	})
}
