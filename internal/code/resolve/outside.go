package resolve

import (
	"cmp"
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/code/parse"
)

// Outside says what may answer to a name where no source of the project does: the language, a library or a catch-all.
type Outside struct {
	*Resolver
	buildFiles Memo[*parse.Language, string]
}

// Answers reports whether the language, or a library that is imported by that name, may serve a reference.
func (o *Outside) Answers(f *File, r *facts.Reference) bool {
	if imp, ok := f.ImportOf(r); ok {
		return o.Serves(f, imp)
	}
	builtins := f.Language.Builtins
	if f.IsBare(r) && builtins.Has(parse.Globals, r.Name) {
		return true
	}
	found := o.Eval.Named(f.At(r.Target))
	if f.IsBare(r) && !f.ImplicitThis || found.Found() || o.SelectsFromModule(f, r) {
		return false
	}
	return builtins.Has(parse.DerivedMember, r.Name) || !found.Missing() && builtins.Has(parse.StandardMember, r.Name)
}

// SelectsFromModule reports whether a reference takes its name from a module, or from one that is gone.
func (o *Outside) SelectsFromModule(f *File, r *facts.Reference) bool {
	e := &f.Exprs[r.Target]
	if e.Op != facts.OpMember || e.A == 0 {
		return false
	}
	owners := o.Eval.Read(f.At(e.A))
	return owners.Has(ModuleKind) || owners.Has(goneKind)
}

// Serves reports whether an import that leads to no file of the project's may lead to a library.
func (o *Outside) Serves(f *File, imp facts.Import) bool {
	module, builtins := strings.Trim(imp.Module, "<>"), f.Language.Builtins
	top := module[:strings.IndexAny(module+"/", "./")]
	return len(f.Layout.Imported(f, imp)) == 0 &&
		(builtins.Has(parse.StandardModule, module) || builtins.Has(parse.StandardModule, top) || f.Layout.FromLibrary(f, imp))
}

// IsOpen reports whether a type, by itself or through a base, has members that no source declares.
func (o *Outside) IsOpen(t Def) bool {
	return slices.ContainsFunc(o.Hierarchy.Ancestors(t.Instance()), func(holder *Value) bool {
		return slices.ContainsFunc(o.Members.Parts(holder.Def), func(part Def) bool {
			return !part.File.IsPrelude && (part.Get().Is(facts.Open) || part.File.Fallback != "" && len(part.File.Declared(part.Index, part.File.Fallback)) > 0)
		})
	})
}

// Required reports whether a build file of a file's language has a word, in any case and with any hyphens or underscores.
func (o *Outside) Required(f *File, word string) bool {
	plain := func(s string) string { return strings.NewReplacer("-", "", "_", "").Replace(strings.ToLower(s)) }
	return word != "" && strings.Contains(o.buildFiles.Get(f.Language, func() string {
		var all strings.Builder
		for _, file := range o.Source.Snapshot().Files() {
			if text.HasAnySuffix(file.Path, f.Language.BuildFiles...) {
				content, _ := o.Source.Snapshot().Text(file.Path) // one that cannot be read requires nothing
				all.WriteString(plain(content) + "\n")
			}
		}
		return all.String()
	}), plain(word))
}

// InDependency reports whether a namespace has another root than the file's own, which is given, and one that the build names.
func (o *Outside) InDependency(f *File, namespace, own string) bool {
	root := rootOf(namespace)
	return root != rootOf(own) && o.Required(f, root)
}

// rootOf is the word that says whose a namespace is: the first, or that after a domain's ending such as "org".
func rootOf(namespace string) string {
	parts := append(SplitName(namespace), "")
	if len(parts) > 2 && len(parts[0]) <= len("org") && !parse.StartsUpper(parts[0]) {
		return parts[1]
	}
	return parts[0]
}

// IsBare reports whether a reference is a name with nothing before it.
func (f *File) IsBare(r *facts.Reference) bool {
	e := &f.Exprs[r.Target]
	return e.Op == facts.OpName || e.Op == facts.OpTypeName && e.A == 0
}

// ImportOf finds the import that a reference is part of, or that brings in its name.
func (f *File) ImportOf(r *facts.Reference) (facts.Import, bool) {
	for _, imp := range f.Imports {
		if r.Use == facts.Imported && imp.Span.Contains(r.Line) && imp.Name == r.Name || f.IsBare(r) && cmp.Or(imp.Alias, imp.Name) == r.Name {
			return imp, true
		}
	}
	return facts.Import{}, false
}

// ImportsWildcard reports whether the file takes every name of some module.
func (f *File) ImportsWildcard() bool {
	return slices.ContainsFunc(f.Bindings, func(b facts.Binding) bool { return b.Name == facts.Wildcard })
}

// Meant lists the project's definitions for which the file uses a name in the way that a reference of another file does.
func (f *File) Meant(other *File, r *facts.Reference) (defs []Def) {
	for _, i := range f.ReferencesNamed(r.Name) {
		if f.IsBare(&f.References[i]) == other.IsBare(r) {
			defs = append(defs, f.OwnTargets(i)...)
		}
	}
	return defs
}

// OwnTargets lists what a reference names that only the project defines.
func (f *File) OwnTargets(reference int) []Def {
	return Filter(f.Resolve(reference).Targets, Def.IsOwn)
}

// IsOwn is false for a prelude's definition, a block that adds to a type, and a namespace that anyone may add to.
func (d Def) IsOwn() bool {
	return !d.File.IsPrelude && (d.Get().Kind != facts.Module || d.Get().Receiver == 0 && (!d.File.OpenNamespaces || d.File.ClassSide))
}
