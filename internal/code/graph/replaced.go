package graph

import (
	"path"
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/base/classify"
	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/code/parse"
	"github.com/dossier/dossier/internal/code/resolve"
	"github.com/dossier/dossier/internal/sys/change"
)

// mayBeAnswered looks for any sign that something serves a reference in place of the definitions that it meant.
func (d *Dangling) mayBeAnswered(f *resolve.File, r *facts.Reference, before *resolve.File, meant []resolve.Def) bool {
	return d.now.resolver.Outside.Answers(f, r) || f.Layout.NowFromLibrary(f, r, before, d.removed) || d.usesRelease(f) ||
		slices.ContainsFunc(meant, func(gone resolve.Def) bool {
			return d.comesFromElsewhere(gone.File) && (!gone.IsMember() || gone.Get().Is(facts.Extension)) || d.madeAtRunTime(gone.File) ||
				d.implementedLibrary(gone) || d.mayBeMisread(gone)
		})
}

// mayBeMisread reports whether a definition's file still has one of its name, which a syntax error may have put in the wrong place.
func (d *Dangling) mayBeMisread(gone resolve.Def) bool {
	now := d.now.resolver.Files.File(gone.File.Path)
	return now != nil && now.Partial && slices.ContainsFunc(now.Named(gone.Get().Name), func(d resolve.Def) bool { return !d.Get().Is(facts.Declaration) })
}

// implementedLibrary reports whether a method seems to have overridden something, in a type with a base from outside the project.
func (d *Dangling) implementedLibrary(gone resolve.Def) bool {
	hierarchy := d.old.resolver.Hierarchy
	owner, ok := hierarchy.Owner(gone)
	if !ok || gone.Get().Kind != facts.Method {
		return false
	}
	overrode := gone.File.Language.Builtins.Has(parse.StandardMember, gone.Get().Name) || d.overrodeLibrary(gone)
	return overrode && slices.ContainsFunc(hierarchy.Ancestors(owner.Instance()), func(t *resolve.Value) bool {
		return hierarchy.Bases(t).Has(resolve.ExternalKind)
	})
}

// usesRelease reports whether a file is in an example with a build of its own, which may take a published version of the project.
func (d *Dangling) usesRelease(f *resolve.File) bool {
	if !classify.Example(f.Path) {
		return false
	}
	for folder := range resolve.FoldersAbove(f.Path) {
		if !classify.Example(folder + "/_") {
			break
		}
		for _, file := range d.now.view.Snapshot().Under(folder) {
			if path.Dir(file.Path) == folder && classify.Manifest(file.Path) {
				return !slices.ContainsFunc(d.change.Touched, func(touched string) bool { return strings.HasPrefix(touched, folder+"/") })
			}
		}
	}
	return false
}

// comesFromElsewhere reports whether a file of the old side is deleted, and the build now writes it or takes a library that could have its names.
func (d *Dangling) comesFromElsewhere(old *resolve.File) bool {
	return d.elsewhere.Get(old.Path, func() bool {
		return d.deleted[old.Path] && slices.ContainsFunc(d.change.Files, func(file change.File) bool {
			if path.Base(file.Path) == ".gitignore" {
				return addsLine(file, func(line string) bool { return ignores(path.Dir(file.Path), line, old.Path) })
			}
			return old.OpenNamespaces && text.HasAnySuffix(file.Path, old.Language.BuildFiles...) && addsLine(file, func(string) bool { return true })
		})
	})
}

// ignores reports whether a line of the .gitignore in a folder covers a file.
func ignores(folder, line, file string) bool {
	pattern := strings.Trim(strings.TrimPrefix(strings.TrimSpace(line), "**/"), "/")
	for rest := file; rest != folder && rest != "."; rest = path.Dir(rest) {
		whole, _ := path.Match(path.Join(folder, pattern), rest)
		if last, _ := path.Match(pattern, path.Base(rest)); whole || last && (folder == "." || strings.HasPrefix(file, folder+"/")) {
			return true
		}
	}
	return false
}

// madeAtRunTime reports whether a file of the old side gains code that defines names as it runs.
func (d *Dangling) madeAtRunTime(old *resolve.File) bool {
	return len(old.Language.DynamicSigns) > 0 && d.dynamic.Get(old.Path, func() bool {
		return slices.ContainsFunc(d.change.Files, func(file change.File) bool {
			return file.OldPath == old.Path && addsLine(file, func(line string) bool { return text.HasAny(line, old.Language.DynamicSigns...) })
		})
	})
}

func addsLine(file change.File, test func(string) bool) bool {
	return slices.ContainsFunc(file.Hunks, func(hunk change.Hunk) bool {
		return slices.ContainsFunc(hunk.Lines, func(line change.Line) bool { return line.Op == change.Add && test(line.Text) })
	})
}

// mayBeReplaced looks for any sign that something else takes a removed definition's place.
func (d *Dangling) mayBeReplaced(gone resolve.Def) bool {
	def := gone.Get()
	path, _ := d.edits.LineAfter(gone.File.Path, def.Line)
	switch {
	case def.Kind.IsType() || def.Kind == facts.Module && !d.now.view.DefinedInOver(0, def.Name):
		// A library may have taken over.
		return slices.ContainsFunc(d.change.Touched, classify.Manifest) || d.addsImport(path) || d.addsName(def.Name)
	case d.now.view.Facts(path) == nil || !def.Kind.Callable() || def.Kind == facts.Constructor,
		gone.File.Language.IsSpecial(def.Name), def.Owner != "" && def.Parent < 0:
		return true
	case def.Parent >= 0:
		if d.holderMayGive(gone) {
			return true
		}
	case d.addsImport(path):
		return true
	}
	layout, generates := gone.File.Layout.(resolve.Generating)
	return generates && layout.Shadows(gone) || d.overrodeLibrary(gone) || d.addsName(def.Name)
}

// holderMayGive reports whether what held a removed member is gone, or may have it still:
// from new bases or annotations, as a component in its heading, or by a catch-all.
func (d *Dangling) holderMayGive(gone resolve.Def) bool {
	parent, _ := gone.Parent()
	holders := []resolve.Def{parent}
	if owner, ok := d.old.resolver.Hierarchy.Owner(gone); ok && owner != parent && !owner.File.IsPrelude {
		holders = append(holders, owner)
	}
	return slices.ContainsFunc(holders, func(was resolve.Def) bool {
		symbol, kept := d.edits.SymbolNow(resolve.Symbol{Path: was.File.Path, Index: was.Index})
		now, ok := d.now.resolver.Files.Def(symbol)
		if !kept || !ok {
			return true
		}
		heading := facts.Span{Start: was.Get().Span.Start, End: was.Get().Line}
		// Where a compiler checks, what a type always derived could not have stood beside a member of the same name.
		opened := d.now.resolver.Outside.IsOpen(now) && (!now.File.Typed || !d.old.resolver.Outside.IsOpen(was))
		return opened || d.addsAny(symbol.Path, facts.Span{Start: now.Get().Span.Start, End: now.Get().Line}) || len(now.Get().Bases) > len(was.Get().Bases) ||
			gone.Get().Line > heading.End && text.HasIdentifier(d.oldSource.File(was.File.Path).Unmasked(heading), gone.Get().Name)
	})
}

// overrodeLibrary goes by a method's text, since the bases outside the project are not known.
func (d *Dangling) overrodeLibrary(method resolve.Def) bool {
	def, language, source := method.Get(), method.File.Language, d.oldSource.File(method.File.Path)
	code, heading := source.Unmasked(def.Span), source.Unmasked(facts.Span{Start: def.Span.Start, End: def.Line})
	return language.SuperPrefix != "" && strings.Contains(code, language.SuperPrefix+def.Name) ||
		text.HasIdentifier(code, language.SuperWord) || text.HasIdentifier(strings.ToLower(heading), language.OverrideWord)
}

func (d *Dangling) addsImport(path string) bool {
	parsed := d.now.view.Facts(path)
	return parsed != nil && slices.ContainsFunc(parsed.Imports, func(imp facts.Import) bool { return d.addsAny(path, imp.Span) })
}

func (d *Dangling) addsAny(path string, span facts.Span) bool {
	for line := span.Start; line <= span.End; line++ {
		if d.edits.Adds(path, line) {
			return true
		}
	}
	return false
}

// addsName reports whether any added line of code holds the name.
func (d *Dangling) addsName(name string) bool {
	return slices.ContainsFunc(d.change.Files, func(file change.File) bool {
		language := d.now.view.Language(file.Path)
		return language != nil && addsLine(file, func(line string) bool {
			return strings.Contains(line, name) && text.HasIdentifier(line, strings.TrimRight(name, language.NameEndings))
		})
	})
}
