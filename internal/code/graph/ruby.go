package graph

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/dossier/dossier/internal/base/classify"
	"github.com/dossier/dossier/internal/code/lang"
)

func init() { dialects["ruby"] = rubyDialect }

func rubyDialect() *dialect {
	return &dialect{
		newLayout: func(g *Graph) layout { return &rubyLayout{Graph: g, constants: map[string]map[string][]def{}} },
		nominal:   true, classSide: true,
	}
}

// rubyLayout finds a constant by its whole name, since any file may define it and most are loaded on demand.
type rubyLayout struct {
	plainLayout
	*Graph
	constants map[string]map[string][]def // by name, then by the whole name of the module around
	loadPath  []string
	gems      map[string]bool
}

func (*rubyLayout) extends(string, def) bool { return true }

func (*rubyLayout) module(from *file, _ string) values {
	return moduleValue(&module{family: from.family})
}

func (l *rubyLayout) member(m *module, name string) values {
	return l.constant(m.family, "", name).or(unbound)
}

func (l *rubyLayout) imported(from *file, imp lang.Import) []string {
	if l.loadPath == nil {
		l.loadPath = []string{"lib"}
		for _, entry := range l.view.Files() {
			if strings.HasSuffix(entry.Path, ".gemspec") {
				l.loadPath = append(l.loadPath, path.Join(path.Dir(entry.Path), "lib"))
			}
		}
	}
	roots := []string{from.folder()}
	if !strings.HasPrefix(imp.Module, ".") {
		roots = nil
		for folder := range foldersAbove(from.path) {
			if roots = append(roots, path.Join(folder, "lib")); slices.Contains([]string{"test", "spec"}, path.Base(folder)) {
				roots = append(roots, folder)
			}
		}
		roots = append(roots, l.loadPath...)
	}
	for _, root := range roots {
		if file := path.Join(root, strings.TrimSuffix(imp.Module, ".rb")+".rb"); l.view.File(file) != nil {
			return []string{file}
		}
	}
	return nil
}

func (l *rubyLayout) evaluate(t thunk) (values, bool) {
	switch e := t.expr(); {
	case e.Op == lang.OpName:
		return l.lexical(t.file, int(e.N), e.Name), true
	case e.Op != lang.OpMember:
		return nil, false
	case e.N == lang.ReadsField:
		return l.read(t.at(e.A)).flatMap(func(scope *value) values { return l.scoped(t.file, scope, e.Name) }), true
	default:
		found := l.read(t.at(e.A)).flatMap(func(receiver *value) values { return l.method(t.file, receiver, e.Name) })
		if e.N == lang.CallsMethod && !found.found() {
			found = l.function(t.file, e.Name).or(found)
		}
		return found.prefer(func(v *value) bool { return !v.missing() }), true
	}
}

func wholeName(d def) string { return strings.Join(append(scopeNames(d), d.get().Name), "::") }

func isRubyModule(d def) bool { return d.isType() || d.get().Kind == lang.Module }

// constant finds one in a module. Of the parts of a class or module, it gives the main one.
func (l *rubyLayout) constant(fam *family, scope, name string) values {
	byScope, ok := l.constants[name]
	if !ok {
		byScope = map[string][]def{}
		for _, d := range l.definitions(name, fam, nil) {
			if isRubyModule(d) || d.get().Kind == lang.Constant {
				scope := strings.Join(scopeNames(d), "::")
				byScope[scope] = append(byScope[scope], d)
			}
		}
		l.constants[name] = byScope
	}
	found := slices.Clone(byScope[scope])
	if len(found) < 2 {
		return namedValues(found)
	}
	found = preferDefs(found, func(d def) bool { return !classify.Test(d.file.path) })
	if !isRubyModule(found[0]) {
		return namedValues(found[:min(len(found), maxValues)])
	}
	found = preferDefs(found, func(d def) bool {
		return strings.EqualFold(strings.ReplaceAll(classify.Stem(d.file.path), "_", ""), name)
	})
	return namedValues(found[:1])
}

// lexical finds a constant in the modules around a place, then in the ancestors of the nearest, then at the top.
func (l *rubyLayout) lexical(f *file, container int, name string) values {
	for c := container; c >= 0; c = f.Definitions[c].Parent {
		if found := l.constant(f.family, wholeName(def{f, c}), name); len(found) > 0 {
			return found
		}
	}
	if container >= 0 {
		if found := l.inheritedConstant(def{f, container}, name); len(found) > 0 {
			return found
		}
	}
	// Tests and scripts each have their own top-level constants.
	if own := slices.DeleteFunc(f.declared(-1, name), func(d def) bool { return isRubyModule(d) && !classify.Test(f.path) }); len(own) > 0 {
		return namedValues(own[:1])
	}
	return l.constant(f.family, "", name).or(values{{kind: unboundKind, name: name}})
}

func (l *rubyLayout) inheritedConstant(d def, name string) values {
	if len(l.filesDefining(name)) == 0 {
		return nil
	}
	// Its bases are named inside it, and must not be needed to find themselves.
	for _, id := range d.get().Bases {
		for steps := 0; id != 0 && steps < maxInheritance; id, steps = d.file.Exprs[id].A, steps+1 {
			if d.file.Exprs[id].Name == name {
				return nil
			}
		}
	}
	for _, ancestor := range l.ancestors(&value{kind: instanceKind, def: d}) {
		if found := l.constant(d.file.family, wholeName(ancestor.def), name); len(found) > 0 {
			return found
		}
	}
	return nil
}

// scoped finds scope::name.
func (l *rubyLayout) scoped(from *file, scope *value, name string) values {
	if scope.kind == metaKind {
		scope = scope.of
	}
	switch {
	case scope.kind == moduleKind:
		return l.member(scope.module, name)
	case scope.kind == unboundKind || scope.kind == externalKind && scope.name != "":
		// A folder stands for a module that no file defines.
		return l.constant(from.family, scope.name, name).or(externalModule(scope.name + "::" + name))
	case scope.kind != namedKind && scope.kind != instanceKind:
		return unknown
	}
	whole := wholeName(scope.def)
	found := l.constant(from.family, whole, name).or(l.inheritedConstant(scope.def, name)).or(namedValues(l.attached(scope.def, name)))
	if len(found) == 0 && l.dependsOn(whole) {
		return externalModule(whole + "::" + name)
	}
	return found.or(values{{kind: unboundKind, name: whole + "::" + name}})
}

// dependsOn reports whether a module, to which the project may add, is that of a gem which it uses and does not hold.
func (l *rubyLayout) dependsOn(module string) bool {
	plain := strings.NewReplacer("_", "", "-", "", "::", "").Replace
	if l.gems == nil {
		l.gems = map[string]bool{}
		var own []string
		for _, entry := range l.view.Files() {
			if path.Ext(entry.Path) == ".gemspec" {
				own = append(own, classify.Stem(entry.Path))
			} else if path.Base(entry.Path) != "Gemfile" {
				continue
			}
			content, _ := l.view.Snapshot().Text(entry.Path)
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

// function finds a method that is defined outside any class: in the file, in one that it requires, or else anywhere.
func (l *rubyLayout) function(f *file, name string) values {
	found := slices.DeleteFunc(l.definitions(name, f.family, nil), func(d def) bool {
		return d.get().Kind != lang.Function || d.file != f && isLocal(d)
	})
	for _, near := range []func(def) bool{
		func(d def) bool { return d.file == f }, func(d def) bool { return slices.Contains(l.Imports(f.path), d.file.path) },
	} {
		if slices.ContainsFunc(found, near) {
			return namedValues(preferDefs(found, near))
		}
	}
	if len(found) == 0 {
		return nil
	}
	return unknown
}

func (l *rubyLayout) revise(f *file, r *lang.Reference, m *meaning) {
	// A helper in a group of tests serves that group, and hides one from further out.
	if slices.ContainsFunc(m.targets, isLocal) {
		m.targets = slices.DeleteFunc(m.targets, func(d def) bool {
			group, ok := d.parent()
			return ok && !group.get().Span.Contains(r.Line)
		})
		m.targets = m.targets[max(0, len(m.targets)-1):]
		m.open = len(m.targets) == 0
	}
	if len(m.targets) > 0 && m.targets[0].isType() {
		for _, part := range l.parts(m.targets[0])[1:] {
			if !classify.Test(part.file.path) {
				m.targets = append(m.targets, part)
			}
		}
	}
	// A block in a class's body may be run on the class or on an instance.
	onClass := func(d def) bool { return d.get().Is(lang.Static) }
	m.ambiguous = slices.ContainsFunc(m.targets, func(d def) bool { return d.isMember() && onClass(d) != onClass(m.targets[0]) && !m.targets[0].isType() })
	// Neither an instance variable nor "super" leads to an unrelated class.
	m.open = m.open && !strings.HasPrefix(r.Name, "@") && f.Exprs[f.Exprs[r.Target].A].Op != lang.OpSuper
}

// excuses named arguments that fill a last parameter as a hash, and what a class's own "new" may change.
func (l *rubyLayout) excuses(f *file, r *lang.Reference, d def) bool {
	if owner, ok := l.owner(d); ok && d.get().Kind == lang.Constructor && l.method(f, &value{kind: namedKind, def: owner}, "new").found() {
		return true
	}
	args, params := l.argumentsAt(f, r), d.get().Params
	if len(args.keywords) == 0 || slices.ContainsFunc(params, func(p lang.Param) bool { return p.KeywordOnly }) {
		return false
	}
	args.count, args.keywords = args.count+1, nil
	return args.misfit(params) == ""
}

func (l *rubyLayout) unbound(f *file, r *lang.Reference, verdict bool) bool {
	if !verdict || strings.HasPrefix(r.Name, "@") || isObjectMethod(r.Name) || l.generates(f.family, strings.TrimRight(r.Name, "=")) {
		return false
	}
	if unicode.IsUpper([]rune(r.Name)[0]) {
		return !isStandardRubyConstant(r.Name)
	}
	// A module's methods may call those of whatever includes it.
	for _, receiver := range l.read(thunk{file: f, id: f.Exprs[r.Target].A}) {
		if receiver.kind == metaKind {
			receiver = receiver.of
		}
		if receiver.kind == instanceKind && (receiver.super || receiver.def.get().Kind == lang.Module) && len(l.definitions(r.Name, f.family, nil)) > 0 {
			return false
		}
	}
	return true
}
