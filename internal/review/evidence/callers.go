package evidence

import (
	"fmt"
	"slices"

	"github.com/dossier/dossier/internal/base/classify"
	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/code/graph"
	"github.com/dossier/dossier/internal/code/resolve"
	"github.com/dossier/dossier/internal/review/impact"
	"github.com/dossier/dossier/internal/review/pack"
)

// longestCaller is the longest caller that is shown whole, in lines.
const longestCaller = 16

// offerCallers offers the production code that uses what changed.
func offerCallers(in *Input, out *Offers) {
	traced, passedOver := in.Traced()
	for _, def := range traced {
		offerCallersOf(in, out, def)
	}
	if passedOver > 0 {
		out.note(fmt.Sprintf("Callers and tests were not looked up for %s.", text.Count(passedOver, "further definition")))
	}
}

func offerCallersOf(in *Input, out *Offers, def *impact.Definition) {
	var references []graph.Reference
	for _, r := range in.New.References(def.Symbol) {
		recursive := r.Path == def.File.Path && def.Span.Contains(r.Line)
		if r.Kind != graph.KindImport && !recursive && !classify.Test(r.Path) && !in.Shows(r.Path, r.Line) {
			references = append(references, r)
		}
	}
	sites := slices.DeleteFunc(in.New.Sites(references), func(s impact.Site) bool { return in.New.IsTest(s.Path, s.Line) })
	sites = spread(in.New, sites, def.File.Path, in.Related)
	shown := 0
	for shown < min(len(sites), mostCallers(def)) && worthShowing(in, def, sites[shown], shown) {
		offerCaller(in, out, def, sites[shown], def.Urgency()*(1-0.05*float64(shown)))
		shown++
	}
	if rest := sites[shown:]; len(rest) > 0 && !def.File.Whole {
		noteUnshown(out, def, rest)
	}
}

// worthShowing lets examples and name matches stand in only where better callers are few.
func worthShowing(in *Input, def *impact.Definition, s impact.Site, shown int) bool {
	const distinctive = 10 // letters, from which a name seldom matches by chance
	switch {
	case s.Certainty != resolve.Resolved && (def.SignatureChanged || len(def.Name) >= distinctive):
		return shown < 4
	case s.Certainty != resolve.Resolved:
		return shown < 2 && def.Kind.Callable() && len(in.New.Defining(def.Name)) == 1 || shown == 0
	case classify.Example(s.Path):
		return shown == 0 || def.SignatureChanged
	}
	return true
}

func mostCallers(def *impact.Definition) int {
	switch {
	case def.File.Whole:
		return 1
	case def.SignatureChanged && def.Kind.Callable():
		return 12
	case def.Kind.Callable():
		return 5
	}
	return 3
}

func noteUnshown(out *Offers, def *impact.Definition, rest []impact.Site) {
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
	out.note(fmt.Sprintf("%s is used in %s: dossier refs %s:%d", def.Qualified(), count, def.File.Path, def.Line))
}

func offerCaller(in *Input, out *Offers, def *impact.Definition, s impact.Site, score float64) {
	reason := s.Verb() + " " + def.Qualified()
	if s.Kind == graph.KindDispatch {
		reason += " through an interface or base"
	}
	if def.SignatureChanged {
		reason += ", whose signature changed"
	}
	if s.Certainty != resolve.Resolved {
		reason, score = "possibly "+reason+" (a name match)", score*0.6
	}
	offerSite(in, out, pack.Caller, s, reason, score*(1+0.3*in.Related.Score(s.Path)), longestCaller)
}
