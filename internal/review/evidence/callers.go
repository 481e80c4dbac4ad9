package evidence

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/base/classify"
	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/code/graph"
	"github.com/dossier/dossier/internal/code/resolve"
	"github.com/dossier/dossier/internal/review/impact"
	"github.com/dossier/dossier/internal/review/pack"
	"github.com/dossier/dossier/internal/review/related"
)

// offerCallers offers the production code that uses what changed, and what calls that in turn.
func offerCallers(in *Input, out *Offers) {
	traced, passedOver := in.Traced()
	var relays []tie
	for _, def := range traced {
		relays = append(relays, offerCallersOf(in, out, def)...)
	}
	if passedOver > 0 {
		out.note(fmt.Sprintf("Callers and tests were not looked up for %s.", text.Count(passedOver, "further definition")))
	}
	(&userFinder{in, mostFilesRead / 4}).followCallers(out, relays)
}

// offerCallersOf returns the ties through which the change is sure to reach further callers.
func offerCallersOf(in *Input, out *Offers, def *impact.Definition) (relays []tie) {
	references, all := in.New.ReferencesTo(def)
	sites := sitesOutside(in, slices.DeleteFunc(slices.Clone(references), func(r graph.Reference) bool {
		return r.Path == def.File.Path && def.Span.Contains(r.Line)
	}))
	sites = spread(in.New, sites, def.File.Path, in.Related)
	likely := slices.DeleteFunc(slices.Clone(sites), func(s impact.Site) bool {
		return s.Certainty != resolve.Resolved && !isLikely(in.New, s.Path, def.Symbol) || isMachineMade(in.New, s.Path)
	})
	if def.ReturnChanged && !def.SignatureChanged {
		slices.SortStableFunc(likely, func(a, b impact.Site) int { return callerRank(in, b) - callerRank(in, a) })
	}
	shown := 0
	for i, s := range likely[:min(len(likely), mostUsers)] {
		t := tieOfCaller(in, def, s).at(s)
		if t.strength *= rarity(len(likely)); i < dueCallers(def) && (i == 0 || def.SignatureChanged || !classify.Example(s.Path)) {
			t.due, shown = def.Urgency()*(1-0.05*float64(i))*(1+0.3*in.Related.Score(s.Path)), shown+1
		}
		if out.tie(t); s.Certainty == resolve.Resolved && s.Unit != nil && s.Unit.Kind.Callable() && !def.File.Whole {
			relays = append(relays, t)
		}
	}
	// A wrapper that the diff shows needs no quoting, but its callers do.
	for _, s := range in.New.Sites(references) {
		if s.Certainty == resolve.Resolved && s.Unit != nil && s.Unit != def.Definition && isThin(s.Unit) && in.Shows(s.Path, s.Line) && !in.Edits(s) && !def.File.Whole {
			relays = append(relays, tieOfCaller(in, def, s).at(s))
		}
	}
	if (len(sites) > shown || !all) && !def.File.Whole {
		noteUsers(out, def, sites, all)
	}
	return relays
}

func callerRank(in *Input, s impact.Site) int {
	return 2*convert.Bit(s.Certainty == resolve.Resolved && !classify.Example(s.Path)) + convert.Bit(usesResult(in, s))
}

// usesResult reports whether a call is more than a statement of its own.
func usesResult(in *Input, s impact.Site) bool {
	if s.Index < 0 {
		return false
	}
	before, _, _ := strings.Cut(strings.TrimSpace(in.New.Text(s.Path, facts.At(s.Line))), in.New.Facts(s.Path).References[s.Index].Name)
	return strings.ContainsAny(strings.TrimPrefix(before, "await "), " =(!")
}

// dueCallers is how many callers are shown whatever their worth.
func dueCallers(def *impact.Definition) int {
	switch {
	case def.File.Whole:
		return 1
	case def.SignatureChanged && def.Kind.Callable():
		return 12
	}
	return 2
}

func tieOfCaller(in *Input, def *impact.Definition, s impact.Site) tie {
	t := tie{kind: pack.Caller, clue: Calls, strength: def.File.Weight * in.New.RoleWeight(s.Path), reason: s.Verb() + " " + def.Qualified()}
	if s.Kind == graph.KindDispatch {
		t.reason += " through an interface or base"
	}
	switch {
	case def.File.Whole:
		t.strength = 0
	case def.SignatureChanged:
		t.clue, t.reason = Notices, t.reason+", whose signature changed"
	case def.ReturnChanged && usesResult(in, s):
		t.clue = Notices
	}
	if s.Certainty != resolve.Resolved {
		return t.byName()
	}
	return t
}

func noteUsers(out *Offers, def *impact.Definition, sites []impact.Site, all bool) {
	count, possible := text.Count(len(sites), "place"), 0
	for _, s := range sites {
		possible += convert.Bit(s.Certainty != resolve.Resolved)
	}
	if !all {
		count = "at least " + count
	}
	if possible > 0 {
		count += fmt.Sprintf(" (%d only by name)", possible)
	}
	out.note(fmt.Sprintf("%s is used in %s outside the diff, not all of which may be shown: dossier refs %s:%d", def.Qualified(), count, def.File.Path, def.Line))
}

// spread orders sites so that the first few differ most: certain before
// possible, a file's first before any file's second, related and near files first.
func spread(side *impact.Side, sites []impact.Site, from string, ranking related.Files) []impact.Site {
	ranks, perFile := map[graph.Reference]float64{}, map[string]float64{}
	for _, s := range sites {
		rank := perFile[s.Path] - ranking.Score(s.Path)
		perFile[s.Path]++
		if path.Dir(s.Path) != path.Dir(from) {
			rank += 0.2
		}
		if s.Kind == graph.KindUse {
			rank += 0.5
		}
		if file := side.File(s.Path); classify.Example(s.Path) || file != nil && file.Generated {
			rank += 100
		}
		if s.Certainty != resolve.Resolved {
			rank = 1e6 // they come ranked already
		}
		ranks[s.Reference] = rank
	}
	slices.SortStableFunc(sites, func(a, b impact.Site) int { return cmp.Compare(ranks[a.Reference], ranks[b.Reference]) })
	return sites
}
