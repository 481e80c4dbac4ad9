package evidence

import (
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/base/classify"
	"github.com/dossier/dossier/internal/code/graph"
	"github.com/dossier/dossier/internal/code/lang"
	"github.com/dossier/dossier/internal/sys/change"
)

// orphansOf finds the references that resolved to a removed definition and now
// reach no code of the project's. The resolver cannot call them unbound, since a
// library's base class or a catch-all might serve them, or a declaration remains.
func (g *gatherer) orphansOf(gone graph.Symbol, formerUses []graph.Reference) (orphans []graph.Reference) {
	before := g.oldGraph.Definition(gone)
	for _, r := range formerUses {
		if r.Certainty != graph.Resolved || r.Kind == graph.KindDispatch {
			continue
		}
		path, line := g.lineAfter(r.Path, r.Line)
		facts := g.View.Facts(path)
		if user := g.byPath[path]; line == 0 || facts == nil || user != nil && before.Kind.IsType() && user.addsImport(facts) {
			continue
		}
		i := slices.IndexFunc(facts.References, func(now lang.Reference) bool { return now.Line == line && now.Name == before.Name })
		served := slices.ContainsFunc(g.graph.Uses(path, at(line)), func(use graph.Use) bool {
			def := g.graph.Definition(use.Target)
			return use.Certainty == graph.Resolved && def.Name == before.Name &&
				(before.Is(lang.Declaration) || standsAlone(g.View.Facts(use.Target.Path), use.Target.Index))
		})
		if i >= 0 && !served {
			orphans = append(orphans, graph.Reference{Path: path, Line: line, Index: i, Certainty: graph.Resolved})
		}
	}
	return orphans
}

// mayBeReplaced looks for any sign that something else takes a removed definition's place.
func (g *gatherer) mayBeReplaced(gone graph.Symbol) bool {
	def, oldFacts, file := g.oldGraph.Definition(gone), g.OldView.Facts(gone.Path), g.byOldPath[gone.Path]
	facts := g.View.Facts(file.path)
	isType := def.Kind.IsType() || def.Kind == lang.Module && len(g.View.Defining(def.Name)) == 0
	if !isType && (facts == nil || !def.Kind.Callable() || def.Kind == lang.Constructor || isSpecial(def.Name) || def.Owner != "" && def.Parent < 0) {
		return true
	}
	switch {
	case isType: // a library may have taken over
		if slices.ContainsFunc(g.Change.Touched, classify.Manifest) || facts != nil && file.addsImport(facts) {
			return true
		}
	case def.Parent >= 0: // its type is gone, or has other bases
		owner := counterpart(oldFacts, def.Parent, g.oldSource.File(gone.Path), facts, g.source.File(file.path))
		if owner < 0 || covers(file.lines, facts.Definitions[owner].Line) {
			return true
		}
	case file.addsImport(facts):
		return true
	}
	// It overrode what a library has.
	code := g.oldSource.File(gone.Path).Unmasked(def.Span)
	heading := g.oldSource.File(gone.Path).Unmasked(lang.Span{Start: def.Span.Start, End: def.Line})
	if strings.Contains(code, "super()."+def.Name) || strings.Contains(code, "super."+def.Name) || holds(strings.ToLower(heading), "override") ||
		!isType && strings.HasSuffix(gone.Path, ".rb") && holds(code, "super") {
		return true
	}
	return slices.ContainsFunc(g.files, func(file *focusFile) bool { return file.addsName(def.Name) })
}

func (f *focusFile) addsImport(facts *lang.Facts) bool {
	return slices.ContainsFunc(facts.Imports, func(imported lang.Import) bool { return overlaps(f.lines, imported.Span) })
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
func standsAlone(facts *lang.Facts, i int) bool {
	def := &facts.Definitions[i]
	return slices.ContainsFunc(facts.Definitions, func(other lang.Definition) bool {
		if other.Name != def.Name || other.Parent != def.Parent || other.Owner != def.Owner || other.Is(lang.Declaration) {
			return false
		}
		return !other.Is(lang.Property) || !slices.ContainsFunc(facts.References, func(r lang.Reference) bool {
			return r.Name == other.Name && r.Line >= other.Span.Start && r.Line < other.Line
		})
	})
}
