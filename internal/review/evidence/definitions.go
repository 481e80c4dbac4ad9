package evidence

import (
	"cmp"
	"slices"

	"github.com/dossier/dossier/internal/base/classify"
	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/code/graph"
	"github.com/dossier/dossier/internal/code/resolve"
	"github.com/dossier/dossier/internal/review/pack"
)

const (
	// longestBody is the longest definition that is worth more than its signature, in lines.
	longestBody = 25
	// mostDefinitions is more than any budget in common use can hold.
	mostDefinitions = 400
)

// A need is a definition that the change depends on.
type need struct {
	symbol   resolve.Symbol
	score    float64
	reason   string
	withBody bool
}

// addDefinitions offers what the changed lines use, and what changed methods implement.
func (g *gatherer) addDefinitions() {
	var needs []need
	for _, file := range g.files {
		for _, span := range file.lines {
			for _, use := range g.graph.Uses(file.path, span) {
				if n, ok := g.needOf(file, use); ok && g.View.Facts(file.path).References[use.Index].Use != facts.Imported {
					needs = append(needs, n)
				}
			}
		}
		needs = append(needs, g.formerNeeds(file)...)
	}
	for _, def := range g.changedCode() {
		if def.file.whole || def.Kind != facts.Method {
			continue
		}
		bases := g.graph.Overridden(def.symbol)
		for _, base := range bases[:min(len(bases), 2)] {
			needs = append(needs, need{symbol: base, score: def.urgency(), reason: "implemented by " + def.Qualified()})
		}
	}
	slices.SortStableFunc(needs, func(a, b need) int { return cmp.Compare(b.score, a.score) })
	seen := map[resolve.Symbol]bool{}
	for _, n := range needs {
		if !seen[n.symbol] {
			if seen[n.symbol] = true; len(seen) <= mostDefinitions {
				g.offerDefinition(n)
			}
		}
	}
	if len(seen) > mostDefinitions {
		g.note(text.Count(len(seen)-mostDefinitions, "lesser definition") + " that the change uses were not considered.")
	}
}

// needOf weighs one use, or reports that a reviewer can do without it.
func (g *gatherer) needOf(file *focusFile, use graph.Use) (need, bool) {
	def, fromTest, resolved := g.graph.Definition(use.Target), classify.Test(file.path), use.Certainty == resolve.Resolved
	if def.Kind == facts.Module || g.inChangedLines(use.Target.Path, def.Line) || !use.Call && (fromTest || !resolved) {
		return need{}, false
	}
	if !resolved && (def.Kind == facts.Field || def.Kind == facts.Variable) {
		return need{}, false // what is called by such a name is nearly always a method
	}
	n := need{symbol: use.Target, score: 0.7 * file.weight, reason: "used", withBody: resolved && !fromTest && !file.whole}
	if use.Call {
		n.score, n.reason = 1.1+0.3*file.weight, "called"
	} else if def.Kind == facts.Field {
		n.score = 0.5 * file.weight
	}
	if file.change == nil {
		n.reason += " by the named code"
	} else {
		n.reason += " by the change"
	}
	if !resolved {
		n.score, n.reason = n.score*0.7, "possibly "+n.reason+" (a name match)"
	}
	return n, true
}

// formerNeeds are the functions that removed lines called, as they are now.
func (g *gatherer) formerNeeds(file *focusFile) []need {
	var needs []need
	for _, span := range file.oldLines {
		for _, use := range g.oldGraph.Uses(file.change.OldPath, span) {
			if !use.Call || use.Certainty != resolve.Resolved {
				continue
			}
			if now, ok := g.symbolNow(use.Target); ok && !g.inChangedLines(now.Path, g.graph.Definition(now).Line) {
				needs = append(needs, need{symbol: now, score: 0.7 + 0.2*file.weight, reason: "called by removed lines"})
			}
		}
	}
	return needs
}

// symbolNow finds a definition of the old side on the new one.
func (g *gatherer) symbolNow(old resolve.Symbol) (resolve.Symbol, bool) {
	path := old.Path
	if g.View.File(path) == g.OldView.File(path) {
		return old, true
	}
	if file := g.byOldPath[path]; file != nil {
		path = file.path
	}
	i := counterpart(g.OldView.Facts(old.Path), old.Index, g.oldSource.File(old.Path), g.View.Facts(path), g.source.File(path))
	return resolve.Symbol{Path: path, Index: i}, i >= 0
}

func (g *gatherer) offerDefinition(n need) {
	def, source := g.graph.Definition(n.symbol), g.source.File(n.symbol.Path)
	var forms []pack.Form
	if whole := body(source, def); n.withBody && countLines(whole) <= longestBody {
		forms = append(forms, quote(source, whole...))
	}
	if n.withBody || g.byPath[n.symbol.Path] == nil {
		forms = append(forms, quote(source, summary(source, def), header(source, def)))
	}
	g.offer(pack.Candidate{
		Kind: pack.Definition, Path: n.symbol.Path, Symbol: def.Qualified(), Reason: n.reason, Score: n.score,
		Forms: append(forms, quote(source, header(source, def))),
	})
}
