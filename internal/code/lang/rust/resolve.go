package rust

import (
	"cmp"
	_ "embed"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/code/resolve"
)

// Dialect resolves paths through each crate's tree of modules.
func Dialect() *resolve.Dialect {
	return &resolve.Dialect{
		NewLayout: func(base resolve.BaseLayout) resolve.Layout { return &layout{BaseLayout: base} },
		Prelude:   prelude, PreludePath: "prelude.rs",
		Library: preludeName,
		Index:   []string{"index"}, Each: []string{"into_iter", "next", "unwrap"}, Await: []string{"poll", "unwrap"},
		Typed: true, Overloads: true, ExplicitSelf: true, Extensions: true, Blocks: true,
	}
}

func preludeName(module, name string) string {
	if crate, _, _ := strings.Cut(module, "."); crate == "std" && strings.HasSuffix(module, moduleSuffix) || name == "Result" {
		return name
	}
	return ""
}

// layout gives each module as the file that holds it.
type layout struct {
	resolve.BaseLayout
	packages  map[string]*cargoManifest // by folder
	libraries map[string]string         // the root file of each package's library, by the package's name
	parents   resolve.Memo[*resolve.File, resolve.Values]
}

type cargoManifest struct {
	Package struct{ Name string }
	Lib     struct{ Name, Path string }
	cargoDependencies
	Target map[string]cargoDependencies
}

type cargoDependencies struct {
	Dependencies      map[string]any
	DevDependencies   map[string]any `toml:"dev-dependencies"`
	BuildDependencies map[string]any `toml:"build-dependencies"`
}

// dependency returns the entry for a crate, or nil.
func (m *cargoManifest) dependency(crate string) any {
	tables := []cargoDependencies{m.cargoDependencies}
	for _, target := range slices.Sorted(maps.Keys(m.Target)) {
		tables = append(tables, m.Target[target])
	}
	for _, table := range tables {
		for _, entries := range []map[string]any{table.Dependencies, table.DevDependencies, table.BuildDependencies} {
			for _, name := range []string{crate, strings.ReplaceAll(crate, "_", "-")} {
				if entry, ok := entries[name]; ok {
					return entry
				}
			}
		}
	}
	return nil
}

func crateName(name string) string { return strings.ReplaceAll(name, "-", "_") }

func (l *layout) load() {
	l.packages, l.libraries = map[string]*cargoManifest{}, map[string]string{}
	for _, entry := range l.Source.Snapshot().Files() {
		if path.Base(entry.Path) != "Cargo.toml" {
			continue
		}
		// A manifest that cannot be read still marks a package.
		manifest, folder := &cargoManifest{}, path.Dir(entry.Path)
		content, _ := l.Source.Snapshot().Text(entry.Path)
		_ = toml.Unmarshal([]byte(content), manifest)
		l.packages[folder] = manifest
		root := path.Join(folder, cmp.Or(manifest.Lib.Path, "src/lib.rs"))
		for _, name := range []string{manifest.Package.Name, manifest.Lib.Name} {
			if known := l.libraries[crateName(name)]; l.Source.Has(root) && (known == "" || len(root) < len(known)) {
				l.libraries[crateName(name)] = root
			}
		}
	}
}

// packageOf returns the folder and manifest of the package that holds a file.
func (l *layout) packageOf(file string) (string, *cargoManifest) {
	if l.packages == nil {
		l.load()
	}
	for folder := range resolve.FoldersAbove(file) {
		if manifest := l.packages[folder]; manifest != nil {
			return folder, manifest
		}
	}
	return ".", &cargoManifest{}
}

func (l *layout) Extends(path string, owner resolve.Def) bool {
	folder, _ := l.packageOf(owner.File.Path)
	return folder == "." || strings.HasPrefix(path, folder) && path[len(folder)] == '/'
}

func (l *layout) Reach(d resolve.Def) func(string) bool {
	if d.Get().Exported {
		return nil
	}
	return func(path string) bool { return l.Extends(path, d) }
}

func fileModule(f *resolve.File, path string) resolve.Values {
	return resolve.ModuleValue(&resolve.Module{Family: f.Family, Path: path})
}

func (l *layout) Module(from *resolve.File, specifier string) resolve.Values {
	if name, ok := strings.CutSuffix(specifier, macroSuffix); ok {
		return l.macro(from, name)
	}
	switch specifier {
	case "self":
		return fileModule(from, from.Path)
	case "crate":
		return fileModule(from, l.root(from).Path)
	}
	if child := l.child(from, specifier); child != "" {
		return fileModule(from, child)
	}
	return resolve.Gone
}

// child is the file of a "mod" declaration, or "".
func (l *layout) child(from *resolve.File, specifier string) string {
	name, ok := strings.CutPrefix(specifier, childPrefix)
	if !ok {
		return ""
	}
	nested, beside := path.Join(strings.TrimSuffix(from.Path, ".rs"), name), path.Join(from.Folder(), name)
	for _, file := range []string{nested + ".rs", nested + "/mod.rs", beside + ".rs", beside + "/mod.rs", beside, nested} {
		if file != from.Path && l.Source.Has(file) {
			return file
		}
	}
	return ""
}

// parent finds the module that declares a file. A crate's root has none.
func (l *layout) parent(f *resolve.File) resolve.Values {
	return l.parents.Get(f, func() resolve.Values {
		name := strings.TrimSuffix(strings.TrimSuffix(f.Path, ".rs"), "/mod")
		folder := path.Dir(name)
		candidates := []string{path.Join(folder, "mod.rs"), folder + ".rs", path.Join(folder, "lib.rs"), path.Join(folder, "main.rs")}
		if found := l.declarer(f, candidates); found != nil || path.Base(name) == "lib" || path.Base(name) == "main" {
			return found
		}
		candidates = nil
		for _, entry := range l.Files.Mentioning(path.Base(name)) {
			if strings.HasSuffix(entry.Path, ".rs") && l.Extends(entry.Path, resolve.Def{File: f}) {
				candidates = append(candidates, entry.Path)
			}
		}
		return l.declarer(f, candidates)
	})
}

func (l *layout) declarer(child *resolve.File, candidates []string) resolve.Values {
	for _, candidate := range candidates {
		f := l.Files.File(candidate)
		if f == nil {
			continue
		}
		for _, binding := range f.Bindings {
			if e := &f.Exprs[binding.Value]; e.Op != facts.OpModule || l.child(f, e.Name) != child.Path {
				continue
			}
			if binding.Within >= 0 {
				return resolve.NamedValues([]resolve.Def{{File: f, Index: binding.Within}})
			}
			return fileModule(f, f.Path)
		}
	}
	return nil
}

func (l *layout) root(f *resolve.File) *resolve.File {
	const maxModuleDepth = 32
	for range maxModuleDepth {
		parent := l.parent(f)
		if parent == nil {
			break
		}
		f = l.Files.File(pathOf(parent[0]))
	}
	// A file that nothing is seen to declare, as when a macro does it, still belongs to its library.
	folder, manifest := l.packageOf(f.Path)
	if strings.HasPrefix(f.Path, path.Join(folder, "src")+"/") && !strings.Contains(f.Path, "/bin/") && len(f.Declared(-1, "main")) == 0 {
		return cmp.Or(l.Files.File(l.libraries[crateName(manifest.Package.Name)]), f)
	}
	return f
}

// pathOf is the file that holds a module or a definition of the project, or "".
func pathOf(v *resolve.Value) string {
	switch v.Kind {
	case resolve.ModuleKind:
		return v.Module.Path
	case resolve.NamedKind:
		return v.Def.File.Path
	}
	return ""
}

func (l *layout) Member(m *resolve.Module, name string) resolve.Values {
	f := l.Files.File(m.Path)
	switch {
	case f == nil:
		return resolve.Unknown
	case name == "super":
		return l.parent(f).Or(resolve.Unknown)
	}
	found := l.Names.Exported(f, name)
	switch {
	case !found.Missing():
		return found
	case strings.HasSuffix(name, moduleSuffix):
		return l.Visible(f, name).Or(resolve.Gone)
	}
	// An import does not say whether it takes an item, a module or a macro.
	return l.Members.Selected(nil, resolve.ModuleValue(m), name+moduleSuffix).Filter(func(v *resolve.Value) bool { return !v.Missing() }).
		Or(l.macro(f, name).Filter(func(v *resolve.Value) bool { return v.Kind == resolve.NamedKind })).Or(resolve.Absent)
}

// Visible finds the crates that a file can name.
func (l *layout) Visible(from *resolve.File, name string) resolve.Values {
	crate, ok := strings.CutSuffix(name, moduleSuffix)
	switch {
	case !ok || from.IsPrelude:
		return nil
	case crate == "std" || crate == "core" || crate == "alloc":
		return resolve.ExternalModule("std")
	}
	_, manifest := l.packageOf(from.Path)
	dependency := manifest.dependency(crate)
	if details, ok := dependency.(map[string]any); ok {
		if renamed, ok := details["package"].(string); ok {
			crate = crateName(renamed)
		}
	}
	switch root := l.libraries[crate]; {
	case root != "":
		return fileModule(from, root)
	case dependency != nil:
		return resolve.ExternalModule(crate)
	}
	return nil
}

// macro finds a macro_rules macro: in the file, in its crate or the one that its path names, or exported by another.
func (l *layout) macro(from *resolve.File, macroPath string) resolve.Values {
	name := resolve.LastPart(macroPath)
	for _, imp := range from.Imports {
		if imp.Name == macroPath && imp.Module != "" {
			macroPath = imp.Module
		}
	}
	home := l.root(from)
	if crate, _, _ := strings.Cut(macroPath, "::"); macroPath != name {
		switch found := l.Visible(from, crate+moduleSuffix); {
		case found.Has(resolve.ExternalKind):
			return resolve.External
		case len(found) > 0:
			home = l.Files.File(pathOf(found[0]))
		}
	}
	hasMacros := func(path string) bool {
		return l.Source.Mentions(path, "macro_rules") || l.Source.Mentions(path, "macro")
	}
	macros := slices.DeleteFunc(l.Files.Definitions(name, from.Family, hasMacros), func(d resolve.Def) bool {
		return d.Get().Kind != facts.Macro || d.File != from && l.root(d.File) != home && (!d.Get().Exported || isStandardMacro(name))
	})
	macros = resolve.Prefer(macros, func(d resolve.Def) bool { return d.File == from })
	macros = resolve.Prefer(macros, func(d resolve.Def) bool { return l.root(d.File) == home })
	// A procedural macro is a function, and may be re-exported.
	if len(macros) == 0 && (isStandardMacro(name) || l.Files.Defines(name, from.Family)) {
		return resolve.External
	}
	return resolve.NamedValues(macros).Or(resolve.Unbound)
}

func (l *layout) Imported(from *resolve.File, imp facts.Import) []string {
	if child := l.child(from, imp.Module); child != "" {
		return []string{child}
	}
	var paths []string
	for _, binding := range from.Bindings {
		if binding.Name != cmp.Or(imp.Alias, imp.Name, resolve.LastPart(imp.Module)+moduleSuffix) {
			continue
		}
		for _, v := range l.Eval.Named(from.At(binding.Value)) {
			if file := pathOf(v); file != "" {
				paths = append(paths, file)
			}
		}
	}
	return paths
}

//go:embed prelude.rs.txt
var prelude string

func (l *layout) Evaluate(x resolve.Expr) (resolve.Values, bool) {
	found, ok := l.Members.FieldOrMethod(x)
	if !ok || x.Get().N != facts.CallsMethod || len(found) == 0 {
		return found, ok
	}
	return found.Filter(func(v *resolve.Value) bool { return v.Kind != resolve.NamedKind || !v.Def.Get().Is(facts.Static) }).Or(resolve.Vague), true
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
		m.Targets, m.Ambiguous = resolve.Prefer(m.Targets, inherent), false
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
