package evidence

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/code/graph"
	"github.com/dossier/dossier/internal/code/resolve"
)

// checkStaleCalls alerts on calls that no longer fit a function whose signature changed.
func (g *gatherer) checkStaleCalls() {
	reported := map[place]bool{} // a prototype and its body, or two overloads, share their calls
	for _, file := range g.files {
		for _, def := range file.defs {
			if def.signature && def.Kind.Callable() {
				g.checkCallsOf(def, reported)
			}
		}
	}
}

// resolvedBefore reports whether a call was the function's before the change. One that now fits no overload resolves to none.
func (g *gatherer) resolvedBefore(def *focusDef, r graph.Reference) bool {
	oldPath, old := g.referenceBefore(r.Path, &g.View.Facts(r.Path).References[r.Index])
	return old >= 0 && slices.ContainsFunc(g.oldGraph.Uses(oldPath, at(g.OldView.Facts(oldPath).References[old].Line)), func(use graph.Use) bool {
		return use.Index == old && use.Target == def.oldSymbol && use.Certainty == resolve.Resolved
	})
}

func (g *gatherer) checkCallsOf(def *focusDef, reported map[place]bool) {
	var stale []graph.Reference
	sameWrapping := g.keepsItsWrapping(def)
	for _, r := range g.referencesTo(def.symbol) {
		if r.Kind != graph.KindCall || g.View.Facts(r.Path) == nil || reported[place{r.Path, r.Line}] {
			continue
		}
		misfit := g.newMisfit(def, r, (*graph.Graph).Misfit)
		if misfit == "" && !g.inChangedLines(r.Path, r.Line) && sameWrapping {
			misfit = g.newMisfit(def, r, (*graph.Graph).MisfitAsWritten)
		}
		if misfit == "" || g.expectsError(r) || r.Certainty != resolve.Resolved && !g.resolvedBefore(def, r) {
			continue
		}
		stale, reported[place{r.Path, r.Line}] = append(stale, r), true
		g.alert(StaleCall, r.Path, r.Line, fmt.Sprintf("the call of %s %s (%s:%d)", def.Qualified(), misfit, def.file.path, def.Line))
	}
	g.offerAlertSites(stale, "no longer fits "+def.Qualified(), 2)
}

// newMisfit passes over a call that never fitted, as in a test of the error: that is not the change's doing.
func (g *gatherer) newMisfit(def *focusDef, r graph.Reference, judge func(*graph.Graph, string, int, resolve.Symbol) string) string {
	misfit := judge(g.graph, r.Path, r.Index, def.symbol)
	if misfit == "" {
		return ""
	}
	oldPath, old := g.referenceBefore(r.Path, &g.View.Facts(r.Path).References[r.Index])
	if old >= 0 && judge(g.oldGraph, oldPath, old, def.oldSymbol) != "" {
		return ""
	}
	return misfit
}

// expectsError reports whether a test means the call to be wrong.
func (g *gatherer) expectsError(r graph.Reference) bool {
	near := g.source.File(r.Path).Unmasked(facts.Span{Start: max(r.Line-1, 1), End: r.Line})
	return g.isTest(r.Path, r.Line) && slices.ContainsFunc([]string{"TypeError", "ArgumentError", "@ts-expect-error"}, func(sign string) bool {
		return strings.Contains(near, sign)
	})
}

// keepsItsWrapping reports whether a function has the same decorators or declared
// type as before, so that a call which fitted its written parameters should still.
func (g *gatherer) keepsItsWrapping(def *focusDef) bool {
	if !def.Is(facts.Wrapped) || !def.old.Is(facts.Wrapped) || def.Line-def.Span.Start != def.old.Line-def.old.Span.Start {
		return false
	}
	if slices.ContainsFunc(def.old.Params, func(p facts.Param) bool { return p.Variadic }) {
		return false // any call fitted, so that proves nothing
	}
	if def.Span.Start < def.Line && overlaps(def.file.lines, facts.Span{Start: def.Span.Start, End: def.Line - 1}) {
		return false
	}
	heading := g.source.File(def.file.path).Unmasked(facts.Span{Start: def.Span.Start, End: def.Line})
	return !slices.ContainsFunc(g.changedCode(), func(other *focusDef) bool {
		return other != def && (holds(heading, other.Name) || other.Owner != "" && holds(heading, other.Owner))
	})
}
