package evidence

import (
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/base/classify"
	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/code/graph"
	"github.com/dossier/dossier/internal/code/lang"
	"github.com/dossier/dossier/internal/code/resolve"
	"github.com/dossier/dossier/internal/sys/change"
)

// orphansOf finds the references that resolved to a removed definition and now
// reach no code of the project's. The resolver cannot call them unbound, since a
// library's base class or a catch-all might serve them, or a declaration remains.
func (g *gatherer) orphansOf(gone resolve.Symbol, formerUses []graph.Reference) (orphans []graph.Reference) {
	before := g.oldGraph.Definition(gone)
	for _, r := range formerUses {
		if r.Certainty != resolve.Resolved || r.Kind == graph.KindDispatch {
			continue
		}
		path, line := g.lineAfter(r.Path, r.Line)
		parsed := g.View.Facts(path)
		if user := g.byPath[path]; line == 0 || parsed == nil || user != nil && before.Kind.IsType() && user.addsImport(parsed) {
			continue
		}
		i := slices.IndexFunc(parsed.References, func(now facts.Reference) bool { return now.Line == line && now.Name == before.Name })
		served := slices.ContainsFunc(g.graph.Uses(path, at(line)), func(use graph.Use) bool {
			def := g.graph.Definition(use.Target)
			return use.Certainty == resolve.Resolved && def.Name == before.Name &&
				(before.Is(facts.Declaration) || standsAlone(g.View.Facts(use.Target.Path), use.Target.Index))
		})
		if i >= 0 && !served {
			orphans = append(orphans, graph.Reference{Path: path, Line: line, Index: i, Certainty: resolve.Resolved})
		}
	}
	return orphans
}

// mayBeReplaced looks for any sign that something else takes a removed definition's place.
func (g *gatherer) mayBeReplaced(gone resolve.Symbol) bool {
	def, oldFacts, file := g.oldGraph.Definition(gone), g.OldView.Facts(gone.Path), g.byOldPath[gone.Path]
	parsed := g.View.Facts(file.path)
	isType := def.Kind.IsType() || def.Kind == facts.Module && len(g.View.Defining(def.Name)) == 0
	if !isType && (parsed == nil || !def.Kind.Callable() || def.Kind == facts.Constructor || isSpecial(def.Name) || def.Owner != "" && def.Parent < 0) {
		return true
	}
	switch {
	case isType: // a library may have taken over
		if slices.ContainsFunc(g.Change.Touched, classify.Manifest) || parsed != nil && file.addsImport(parsed) {
			return true
		}
	case def.Parent >= 0: // its type is gone, or has other bases
		owner := counterpart(oldFacts, def.Parent, g.oldSource.File(gone.Path), parsed, g.source.File(file.path))
		if owner < 0 || covers(file.lines, parsed.Definitions[owner].Line) {
			return true
		}
	case file.addsImport(parsed):
		return true
	}
	// It overrode what a library has.
	code := g.oldSource.File(gone.Path).Unmasked(def.Span)
	heading := g.oldSource.File(gone.Path).Unmasked(facts.Span{Start: def.Span.Start, End: def.Line})
	if strings.Contains(code, "super()."+def.Name) || strings.Contains(code, "super."+def.Name) || holds(strings.ToLower(heading), "override") ||
		!isType && strings.HasSuffix(gone.Path, ".rb") && holds(code, "super") {
		return true
	}
	return slices.ContainsFunc(g.files, func(file *focusFile) bool { return file.addsName(def.Name) })
}

func (f *focusFile) addsImport(parsed *facts.File) bool {
	return slices.ContainsFunc(parsed.Imports, func(imported facts.Import) bool { return overlaps(f.lines, imported.Span) })
}

func (f *focusFile) addsName(name string) bool {
	for _, hunk := range f.change.Hunks {
		for _, line := range hunk.Lines {
			if line.Op == change.Add && strings.Contains(line.Text, name) && holds(line.Text, strings.TrimRight(name, "?!=")) && lang.Detect(f.path) != nil {
				return true
			}
		}
	}
	return false
}

// standsAlone reports whether a definition, or another of its name beside it, is
// more than a declaration or a setter that is made from its getter.
func standsAlone(parsed *facts.File, i int) bool {
	def := &parsed.Definitions[i]
	return slices.ContainsFunc(parsed.Definitions, func(other facts.Definition) bool {
		if other.Name != def.Name || other.Parent != def.Parent || other.Owner != def.Owner || other.Is(facts.Declaration) {
			return false
		}
		return !other.Is(facts.Property) || !slices.ContainsFunc(parsed.References, func(r facts.Reference) bool {
			return r.Name == other.Name && r.Line >= other.Span.Start && r.Line < other.Line
		})
	})
}
