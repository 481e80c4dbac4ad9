package evidence

import (
	"cmp"
	"math"
	"slices"

	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/base/words"
	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/code/graph"
	"github.com/dossier/dossier/internal/code/resolve"
	"github.com/dossier/dossier/internal/review/impact"
	"github.com/dossier/dossier/internal/review/pack"
)

const (
	// mostFollowed bounds the called functions whose own calls are followed, at each step.
	mostFollowed = 24
	// mostImplementations is where a call through an interface stops saying which code runs.
	mostImplementations = 12
)

// A callee is a function that the change leads to.
type callee struct {
	resolve.Symbol
	strength float64
}

// offerDefinitions offers what the changed code calls and names, and what that calls in turn.
func offerDefinitions(in *Input, out *Offers) {
	var callees []callee
	for _, use := range in.Uses() {
		def := in.New.Graph.Definition(use.Target)
		fromTest := in.New.IsTestFile(use.File.Path)
		if in.Adds(use.Target.Path, def.Line) || !use.Calls && fromTest || !use.Proven && !isLikely(in.New, use.File.Path, use.Target) ||
			!use.Proven && (use.Calls && holdsState(def) || use.How == impact.Beside && !use.Calls) {
			continue
		}
		t := tieOfUse(in, use, def)
		if aliased := aliasedBy(in.New, use.Target); use.Calls && aliased != use.Target {
			out.tie(tie{kind: t.kind, reason: t.reason, due: t.due}.on(in.New, use.Target))
			use = &impact.Use{Target: aliased, File: use.File, Calls: true}
		}
		if fromTest {
			t.strength = 0 // a signature is enough
		}
		if out.tie(t.on(in.New, use.Target)); !use.Calls || fromTest || use.File.Whole {
			continue
		}
		callees = append(callees, callee{use.Target, t.strength})
		implementations := in.New.Graph.Implementations(use.Target)
		for _, symbol := range implementations[:len(implementations)*convert.Bit(len(implementations) <= mostImplementations)] {
			t := tie{kind: pack.Definition, clue: t.clue, strength: t.strength * rarity(len(implementations)), reason: "implements " + def.Qualified() + ", which the change calls"}
			if !in.New.IsTest(symbol.Path, in.New.Graph.Definition(symbol).Line) {
				out.tie(t.on(in.New, symbol))
				callees = append(callees, callee{symbol, t.strength})
			}
		}
	}
	for range 2 {
		callees = followCalls(in, out, callees)
	}
}

// aliasedBy is the function that a variable is another name for, or else the definition itself.
func aliasedBy(side *impact.Side, symbol resolve.Symbol) resolve.Symbol {
	if def := side.Graph.Definition(symbol); holdsState(def) && def.Span.Len() == 1 {
		for _, use := range side.Graph.Uses(symbol.Path, def.Span) {
			if !use.Call && use.Certainty == resolve.Resolved && side.Graph.Definition(use.Target).Kind.Callable() {
				return use.Target
			}
		}
	}
	return symbol
}

func tieOfUse(in *Input, use *impact.Use, def *facts.Definition) tie {
	by := "the change"
	if in.Task != nil {
		by = "the code to change"
	} else if in.isBrowsing() {
		by = "the named code"
	}
	t := tie{kind: pack.Definition, clue: Named, reason: "used by " + by, due: 0.7 * use.File.Weight}
	// A helper that half the project calls is known to the reviewer, and seldom at fault.
	t.strength = use.Nearness * use.File.Weight * math.Pow(float64(len(in.New.Mentioning(def.Name))+1), -0.25)
	switch {
	case use.How == impact.Beside:
		t.reason, t.due = "used beside the change", 0
		if use.Calls {
			t.clue, t.reason = CalledBeside, "called beside the change"
		}
	case use.How == impact.Stops && use.Calls:
		t.clue, t.reason, t.due = Uncalled, "called by removed lines", 0.7+0.2*use.File.Weight
	case use.How == impact.Stops:
		t.reason, t.due = "used by removed lines", 0
	case use.Calls:
		t.clue, t.reason, t.due = map[bool]Clue{true: Called, false: CalledBeside}[use.How == impact.Starts], "called by "+by, 1.1+0.3*use.File.Weight
	case def.Kind == facts.Field:
		t.due = 0.5 * use.File.Weight
	case def.Kind.IsType() && use.File.Change != nil && len(in.New.Mentioning(def.Name)) > commonName:
		t.due = 0
	}
	if def.Is(facts.Assigned) {
		t.reason = "sets " + def.Name + ", " + t.reason
	}
	if !use.Proven {
		return t.byName()
	}
	return t
}

// followCalls goes one step on from the strongest callees. A thin wrapper hands on nearly all its strength.
func followCalls(in *Input, out *Offers, callees []callee) (next []callee) {
	slices.SortStableFunc(callees, func(a, b callee) int { return cmp.Compare(b.strength, a.strength) })
	for _, from := range callees[:min(len(callees), mostFollowed)] {
		def := in.New.Graph.Definition(from.Symbol)
		if !def.Kind.Callable() {
			continue
		}
		var called []graph.Use
		for _, use := range in.New.Graph.Uses(from.Path, def.Span) {
			isNew := use.Target != from.Symbol && !slices.ContainsFunc(called, func(other graph.Use) bool { return other.Target == use.Target })
			if isNew && use.Call && (use.Certainty == resolve.Resolved || isLikely(in.New, from.Path, use.Target)) {
				called = append(called, use)
			}
		}
		for _, use := range called {
			symbol, target := use.Target, in.New.Graph.Definition(use.Target)
			t := tie{kind: pack.Definition, clue: CalledOnward, reason: "called by " + def.Qualified()}
			t.strength = from.strength * rarity(len(called)) * min(1, 1.5*math.Pow(float64(len(in.New.Mentioning(target.Name))+1), -0.3))
			if isThin(def) {
				t.clue = CalledWrapped
			}
			if use.Certainty != resolve.Resolved {
				t = t.byName()
			}
			if target.Kind.Callable() {
				out.tie(t.on(in.New, symbol))
				next = append(next, callee{symbol, t.strength})
			}
		}
	}
	return next
}

// isLikely reports whether more than its name speaks for a file's meaning a definition:
// the file knows its type or its module, or the name is long and nothing else has it.
func isLikely(side *impact.Side, path string, symbol resolve.Symbol) bool {
	def, file := side.Graph.Definition(symbol), side.File(path)
	if file == nil {
		return false
	}
	isLong, isAlone := len(words.Parts(def.Name)) > 1, !side.DefinedInOver(1, def.Name)
	knows := path == symbol.Path || def.Owner != "" && file.Mentions(def.Owner) || slices.Contains(side.Graph.Imports(path), symbol.Path)
	if holdsState(def) {
		return isLong && isAlone || len(words.Parts(def.Name)) > 2 && !side.DefinedInOver(3, def.Name)
	}
	return isLong && (isAlone || knows) || isAlone && knows
}
