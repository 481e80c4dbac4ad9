package alerts

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/code/graph"
	"github.com/dossier/dossier/internal/code/lang"
	"github.com/dossier/dossier/internal/code/resolve"
	"github.com/dossier/dossier/internal/review/impact"
)

// StaleCall is a proven fault.
var StaleCall = Kind{
	Name: "stale_call", Severity: "high", Description: "a call no longer fits a changed signature",
	check: checkStaleCalls,
}

// checkStaleCalls alerts on calls that no longer fit a function whose signature changed.
func checkStaleCalls(in *Input, out *Found) {
	reported := map[place]bool{} // a prototype and its body, or two overloads, share their calls
	for _, file := range in.Files {
		for _, def := range file.Definitions {
			if def.SignatureChanged && def.Kind.Callable() {
				checkCallsOf(in, out, def, reported)
			}
		}
	}
}

// resolvedBefore reports whether a call was the function's before the change. One that now fits no overload resolves to none.
func resolvedBefore(in *Input, def *impact.Definition, r graph.Reference) bool {
	return slices.Contains(formerTargets(in, r), def.OldSymbol)
}

// formerTargets lists what a reference was resolved to before the change.
func formerTargets(in *Input, r graph.Reference) (targets []resolve.Symbol) {
	oldPath, old := in.ReferenceBefore(r.Path, &in.New.Facts(r.Path).References[r.Index])
	if old < 0 {
		return nil
	}
	for _, use := range in.Old.Graph.Uses(oldPath, facts.At(in.Old.Facts(oldPath).References[old].Line)) {
		if use.Index == old && use.Certainty == resolve.Resolved {
			targets = append(targets, use.Target)
		}
	}
	return targets
}

func checkCallsOf(in *Input, out *Found, def *impact.Definition, reported map[place]bool) {
	var stale, doubted []graph.Reference
	sameWrapping := keepsItsWrapping(in, def)
	references, _ := in.New.ReferencesTo(def)
	for _, r := range references {
		if r.Kind != graph.KindCall || in.New.Facts(r.Path) == nil || reported[place{r.Path, r.Line}] {
			continue
		}
		misfit := newMisfit(in, def, r, (*graph.Graph).Misfit)
		if misfit == "" && !in.Adds(r.Path, r.Line) && sameWrapping {
			misfit = newMisfit(in, def, r, (*graph.Graph).MisfitAsWritten)
		}
		if misfit == "" || expectsError(in, r) || r.Certainty != resolve.Resolved && !resolvedBefore(in, def, r) {
			continue
		}
		if in.New.Graph.MayMeanLibrary(r.Path, r.Index, def.Symbol, resolvedBefore(in, def, r)) {
			doubted = append(doubted, r)
			continue
		}
		stale, reported[place{r.Path, r.Line}] = append(stale, r), true
		out.raiseFor(def.File.Path+" "+def.Qualified(), r.Path, r.Line, fmt.Sprintf("the call of %s %s (%s:%d)", def.Qualified(), misfit, def.File.Path, def.Line))
	}
	out.quote(stale, "no longer fits "+def.Qualified(), 2)
	out.quote(doubted, "no longer fits "+def.Qualified()+", and possibly means a library's", 1)
}

// newMisfit passes over a call that never fitted, as in a test of the error: that is not the change's doing.
func newMisfit(in *Input, def *impact.Definition, r graph.Reference, judge func(*graph.Graph, string, int, resolve.Symbol) string) string {
	misfit := judge(in.New.Graph, r.Path, r.Index, def.Symbol)
	if misfit == "" {
		return ""
	}
	oldPath, old := in.ReferenceBefore(r.Path, &in.New.Facts(r.Path).References[r.Index])
	if old >= 0 && judge(in.Old.Graph, oldPath, old, def.OldSymbol) != "" {
		return ""
	}
	return misfit
}

// expectsError reports whether a test means the call to be wrong.
func expectsError(in *Input, r graph.Reference) bool {
	near := in.New.Text(r.Path, facts.Span{Start: max(r.Line-1, 1), End: r.Line})
	return in.New.IsTest(r.Path, r.Line) && slices.ContainsFunc(lang.ConventionsOf(r.Path).WrongCallSigns, func(sign string) bool {
		return strings.Contains(near, sign)
	})
}

// keepsItsWrapping reports whether a function has the same decorators or declared
// type as before, so that a call which fitted its written parameters should still.
func keepsItsWrapping(in *Input, def *impact.Definition) bool {
	if !def.Is(facts.Wrapped) || !def.Old.Is(facts.Wrapped) || def.Line-def.Span.Start != def.Old.Line-def.Old.Span.Start {
		return false
	}
	if slices.ContainsFunc(def.Old.Params, func(p facts.Param) bool { return p.Variadic }) {
		return false // any call fitted, so that proves nothing
	}
	if def.Span.Start < def.Line && def.File.Lines.Overlaps(facts.Span{Start: def.Span.Start, End: def.Line - 1}) {
		return false
	}
	heading := in.New.Text(def.File.Path, facts.Span{Start: def.Span.Start, End: def.Line})
	for name := range text.Identifiers(heading) {
		if slices.ContainsFunc(in.ChangedCodeNamed(name), func(other *impact.Definition) bool { return other != def }) {
			return false
		}
	}
	return true
}
