package alerts

import (
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/base/classify"
	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/code/graph"
	"github.com/dossier/dossier/internal/code/lang"
	"github.com/dossier/dossier/internal/code/resolve"
	"github.com/dossier/dossier/internal/review/impact"
	"github.com/dossier/dossier/internal/sys/change"
)

// orphansOf finds the references that resolved to a removed definition and now
// reach no code of the project's. The resolver cannot call them unbound, since a
// library's base class or a catch-all might serve them, or a declaration remains.
func orphansOf(in *Input, gone resolve.Symbol, formerUses []graph.Reference) (orphans []graph.Reference) {
	before := in.Old.Graph.Definition(gone)
	for _, r := range formerUses {
		if r.Certainty != resolve.Resolved || r.Kind == graph.KindDispatch {
			continue
		}
		path, line := in.LineAfter(r.Path, r.Line)
		parsed := in.New.Facts(path)
		if user := in.File(path); line == 0 || parsed == nil || user != nil && before.Kind.IsType() && addsImport(user, parsed) {
			continue
		}
		i := slices.IndexFunc(parsed.References, func(now facts.Reference) bool { return now.Line == line && now.Name == before.Name })
		served := slices.ContainsFunc(in.New.Graph.Uses(path, facts.At(line)), func(use graph.Use) bool {
			def := in.New.Graph.Definition(use.Target)
			return use.Certainty == resolve.Resolved && def.Name == before.Name &&
				(before.Is(facts.Declaration) || impact.StandsAlone(in.New.Facts(use.Target.Path), use.Target.Index))
		})
		if i >= 0 && !served {
			orphans = append(orphans, graph.Reference{Path: path, Line: line, Index: i, Certainty: resolve.Resolved})
		}
	}
	return orphans
}

// mayBeReplaced looks for any sign that something else takes a removed definition's place.
func mayBeReplaced(in *Input, gone resolve.Symbol) bool {
	def, file := in.Old.Graph.Definition(gone), in.OldFile(gone.Path)
	parsed := in.New.Facts(file.Path)
	isType := def.Kind.IsType() || def.Kind == facts.Module && len(in.New.Defining(def.Name)) == 0
	if !isType && (parsed == nil || !def.Kind.Callable() || def.Kind == facts.Constructor || IsSpecial(def.Name) || def.Owner != "" && def.Parent < 0) {
		return true
	}
	switch {
	case isType: // a library may have taken over
		if slices.ContainsFunc(in.Change.Touched, classify.Manifest) || parsed != nil && addsImport(file, parsed) {
			return true
		}
	case def.Parent >= 0: // its type is gone, or has other bases
		owner := in.Old.Counterpart(resolve.Symbol{Path: gone.Path, Index: def.Parent}, in.New, file.Path)
		if owner < 0 || file.Lines.Covers(parsed.Definitions[owner].Line) {
			return true
		}
	case addsImport(file, parsed):
		return true
	}
	// It overrode what a library has.
	code := in.Old.Text(gone.Path, def.Span)
	heading := in.Old.Text(gone.Path, facts.Span{Start: def.Span.Start, End: def.Line})
	if strings.Contains(code, "super()."+def.Name) || strings.Contains(code, "super."+def.Name) || holds(strings.ToLower(heading), "override") ||
		!isType && strings.HasSuffix(gone.Path, ".rb") && holds(code, "super") {
		return true
	}
	return slices.ContainsFunc(in.Files, func(file *impact.File) bool { return addsName(file, def.Name) })
}

func addsImport(f *impact.File, parsed *facts.File) bool {
	return slices.ContainsFunc(parsed.Imports, func(imported facts.Import) bool { return f.Lines.Overlaps(imported.Span) })
}

func addsName(f *impact.File, name string) bool {
	for _, hunk := range f.Change.Hunks {
		for _, line := range hunk.Lines {
			if line.Op == change.Add && strings.Contains(line.Text, name) && holds(line.Text, strings.TrimRight(name, "?!=")) && lang.Detect(f.Path) != nil {
				return true
			}
		}
	}
	return false
}
