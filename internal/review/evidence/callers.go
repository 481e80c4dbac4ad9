package evidence

import (
	"fmt"
	"slices"

	"github.com/dossier/dossier/internal/base/classify"
	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/code/graph"
	"github.com/dossier/dossier/internal/code/resolve"
	"github.com/dossier/dossier/internal/review/pack"
)

const (
	// mostTraced bounds the definitions whose references are looked up.
	mostTraced = 60
	// longestCaller is the longest caller that is shown whole, in lines.
	longestCaller = 16
)

// traced lists the changed definitions whose references are looked up: functions,
// and what else had a value or a signature that others may have relied on.
func (g *gatherer) traced() (traced []*focusDef, passedOver int) {
	traced = slices.DeleteFunc(g.changedCode(), func(def *focusDef) bool {
		switch {
		case def.Kind.Callable():
			return false
		case def.file.change == nil:
			return def.file.whole
		}
		return def.old == nil || !def.signature && def.Kind != facts.Constant && def.Kind != facts.Variable && def.Kind != facts.Macro
	})
	return traced[:min(len(traced), mostTraced)], max(len(traced)-mostTraced, 0)
}

// addCallers offers the production code that uses what changed.
func (g *gatherer) addCallers() {
	traced, passedOver := g.traced()
	for _, def := range traced {
		g.addCallersOf(def)
	}
	if passedOver > 0 {
		g.note(fmt.Sprintf("Callers and tests were not looked up for %s.", text.Count(passedOver, "further definition")))
	}
}

func (g *gatherer) addCallersOf(def *focusDef) {
	var references []graph.Reference
	for _, r := range g.referencesTo(def.symbol) {
		recursive := r.Path == def.file.path && def.Span.Contains(r.Line)
		if r.Kind != graph.KindImport && !recursive && !classify.Test(r.Path) && !g.inFocus(r.Path, r.Line) {
			references = append(references, r)
		}
	}
	sites := slices.DeleteFunc(g.sitesOf(references), func(s site) bool { return g.isTest(s.Path, s.Line) })
	sites = g.spread(sites, def.file.path)
	shown := 0
	for shown < min(len(sites), mostCallers(def)) && g.worthShowing(def, sites[shown], shown) {
		g.offerCaller(def, sites[shown], def.urgency()*(1-0.05*float64(shown)))
		shown++
	}
	if rest := sites[shown:]; len(rest) > 0 && !def.file.whole {
		g.noteUnshown(def, rest)
	}
}

// worthShowing lets examples and name matches stand in only where better callers are few.
func (g *gatherer) worthShowing(def *focusDef, s site, shown int) bool {
	const distinctive = 10 // letters, from which a name seldom matches by chance
	switch {
	case s.Certainty != resolve.Resolved && (def.signature || len(def.Name) >= distinctive):
		return shown < 4
	case s.Certainty != resolve.Resolved:
		return shown < 2 && def.Kind.Callable() && len(g.View.Defining(def.Name)) == 1 || shown == 0
	case classify.Example(s.Path):
		return shown == 0 || def.signature
	}
	return true
}

func mostCallers(def *focusDef) int {
	switch {
	case def.file.whole:
		return 1
	case def.signature && def.Kind.Callable():
		return 12
	case def.Kind.Callable():
		return 5
	}
	return 3
}

func (g *gatherer) noteUnshown(def *focusDef, rest []site) {
	possible := 0
	for _, s := range rest {
		if s.Certainty != resolve.Resolved {
			possible++
		}
	}
	count := text.Count(len(rest), "more place")
	if possible > 0 {
		count += fmt.Sprintf(" (%d only by name)", possible)
	}
	g.note(fmt.Sprintf("%s is used in %s: dossier refs %s:%d", def.Qualified(), count, def.file.path, def.Line))
}

func (g *gatherer) offerCaller(def *focusDef, s site, score float64) {
	reason := s.verb() + " " + def.Qualified()
	if s.Kind == graph.KindDispatch {
		reason += " through an interface or base"
	}
	if def.signature {
		reason += ", whose signature changed"
	}
	if s.Certainty != resolve.Resolved {
		reason, score = "possibly "+reason+" (a name match)", score*0.6
	}
	g.offerSite(pack.Caller, s, reason, score*(1+0.3*g.relatedness(s.Path)), longestCaller)
}
