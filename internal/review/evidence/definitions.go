package evidence

import (
	"cmp"
	"slices"

	"github.com/dossier/dossier/internal/base/classify"
	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/code/graph"
	"github.com/dossier/dossier/internal/code/resolve"
	"github.com/dossier/dossier/internal/review/impact"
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

// offerDefinitions offers what the changed lines use, and what changed methods implement.
func offerDefinitions(in *Input, out *Offers) {
	var needs []need
	for _, file := range in.Files {
		for _, span := range file.Lines {
			for _, use := range in.New.Graph.Uses(file.Path, span) {
				if n, ok := needOf(in, file, use); ok && in.New.Facts(file.Path).References[use.Index].Use != facts.Imported {
					needs = append(needs, n)
				}
			}
		}
		needs = append(needs, formerNeeds(in, file)...)
	}
	for _, def := range in.ChangedCode() {
		if def.File.Whole || def.Kind != facts.Method {
			continue
		}
		bases := in.New.Graph.Overridden(def.Symbol)
		for _, base := range bases[:min(len(bases), 2)] {
			needs = append(needs, need{symbol: base, score: def.Urgency(), reason: "implemented by " + def.Qualified()})
		}
	}
	slices.SortStableFunc(needs, func(a, b need) int { return cmp.Compare(b.score, a.score) })
	seen := map[resolve.Symbol]bool{}
	for _, n := range needs {
		if !seen[n.symbol] {
			if seen[n.symbol] = true; len(seen) <= mostDefinitions {
				offerDefinition(in, out, n)
			}
		}
	}
	if len(seen) > mostDefinitions {
		out.note(text.Count(len(seen)-mostDefinitions, "lesser definition") + " that the change uses were not considered.")
	}
}

// needOf weighs one use, or reports that a reviewer can do without it.
func needOf(in *Input, file *impact.File, use graph.Use) (need, bool) {
	def, fromTest, resolved := in.New.Graph.Definition(use.Target), classify.Test(file.Path), use.Certainty == resolve.Resolved
	if def.Kind == facts.Module || in.Adds(use.Target.Path, def.Line) || !use.Call && (fromTest || !resolved) {
		return need{}, false
	}
	if !resolved && (def.Kind == facts.Field || def.Kind == facts.Variable) {
		return need{}, false // what is called by such a name is nearly always a method
	}
	n := need{symbol: use.Target, score: 0.7 * file.Weight, reason: "used", withBody: resolved && !fromTest && !file.Whole}
	if use.Call {
		n.score, n.reason = 1.1+0.3*file.Weight, "called"
	} else if def.Kind == facts.Field {
		n.score = 0.5 * file.Weight
	}
	if file.Change == nil {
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
func formerNeeds(in *Input, file *impact.File) []need {
	var needs []need
	for _, span := range file.OldLines {
		for _, use := range in.Old.Graph.Uses(file.Change.OldPath, span) {
			if !use.Call || use.Certainty != resolve.Resolved {
				continue
			}
			if now, ok := in.SymbolNow(use.Target); ok && !in.Adds(now.Path, in.New.Graph.Definition(now).Line) {
				needs = append(needs, need{symbol: now, score: 0.7 + 0.2*file.Weight, reason: "called by removed lines"})
			}
		}
	}
	return needs
}

func offerDefinition(in *Input, out *Offers, n need) {
	def, source := in.New.Graph.Definition(n.symbol), in.New.Source.File(n.symbol.Path)
	var forms []pack.Form
	if whole := body(source, def); n.withBody && whole.Lines() <= longestBody {
		forms = append(forms, quote(source, whole...))
	}
	if n.withBody || in.File(n.symbol.Path) == nil {
		forms = append(forms, quote(source, summary(source, def), header(source, def)))
	}
	out.add(pack.Candidate{
		Kind: pack.Definition, Path: n.symbol.Path, Symbol: def.Qualified(), Reason: n.reason, Score: n.score,
		Forms: append(forms, quote(source, header(source, def))),
	})
}
