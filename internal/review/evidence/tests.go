package evidence

import (
	"cmp"
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/base/classify"
	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/code/graph"
	"github.com/dossier/dossier/internal/code/resolve"
	"github.com/dossier/dossier/internal/review/pack"
)

const (
	testsEach   = 2  // for one changed function
	mostTests   = 6  // for the whole change
	longestTest = 25 // shown whole, in lines
	// mostRelays bounds the callers through which a test is looked for, at each of two steps.
	mostRelays = 4
)

// A trial is a test that reaches a changed function.
type trial struct {
	site
	reason string
	fit    float64
	direct bool
}

// addTests offers the few tests that exercise the change, or says that it found none.
func (g *gatherer) addTests() {
	traced, _ := g.traced()
	offered := map[*facts.Definition]bool{}
	var untested []string
	for _, def := range traced {
		if !def.Kind.Callable() || def.file.whole && len(offered) >= mostTests {
			continue
		}
		trials := g.trialsOf(def)
		if len(trials) == 0 && !def.file.whole && !isSpecial(def.Name) {
			untested = append(untested, def.Qualified())
		}
		// A test in the diff counts, and takes the place of one from outside it.
		for i, t := range trials[:min(len(trials), testsEach)] {
			if i > 0 && (!t.direct || def.Kind == facts.Constructor) {
				break
			}
			if !g.testChanged(t.site) && !offered[t.unit] && len(offered) < mostTests {
				offered[t.unit] = true
				g.offerSite(pack.Test, t.site, t.reason, def.urgency()*(0.8-0.2*float64(i)), longestTest)
			}
		}
	}
	if len(untested) > 0 {
		g.note("No test was found that calls " + listed(untested) + ", directly or through near callers." + g.namesakeTests(traced))
	}
}

// trialsOf gives the tests of a function, the most fitting first.
func (g *gatherer) trialsOf(def *focusDef) []trial {
	if def.trials == nil {
		def.trials = append([]trial{}, g.findTrials(def)...)
	}
	return def.trials
}

// findTrials goes through callers only while it has found no test.
func (g *gatherer) findTrials(def *focusDef) []trial {
	visited := map[resolve.Symbol]bool{def.symbol: true}
	reached := []resolve.Symbol{def.symbol}
	// Past a call through an interface, only a test that names the implementing type is likely to reach it.
	implementer := map[resolve.Symbol]string{}
	var trials []trial
	for step := 0; step < 3 && len(trials) == 0; step++ {
		var relays []resolve.Symbol
		for _, symbol := range reached {
			for _, s := range g.sitesOf(g.referencesTo(symbol)) {
				needed := implementer[symbol]
				if s.Kind == graph.KindDispatch {
					needed = cmp.Or(needed, g.graph.Definition(symbol).Owner)
				}
				switch resolved := s.Certainty == resolve.Resolved; {
				case s.unit == nil || s.Kind == graph.KindImport:
				case g.isTest(s.Path, s.Line):
					likely := needed == "" || g.View.File(s.Path).Mentions(needed) || g.testChanged(s) || classify.Subject(s.Path) == classify.Subject(def.file.path)
					if t := g.trial(def, symbol, s); likely && (resolved || step == 0 && t.fit > 0) {
						trials = append(trials, t)
					}
				case resolved && s.unit.Kind.Callable() && len(relays) < mostRelays:
					if relay := (resolve.Symbol{Path: s.Path, Index: unitAt(g.View.Facts(s.Path), s.Line)}); !visited[relay] {
						visited[relay], implementer[relay], relays = true, needed, append(relays, relay)
					}
				}
			}
		}
		reached = relays
	}
	slices.SortStableFunc(trials, func(a, b trial) int { return cmp.Compare(b.fit, a.fit) })
	return trials
}

// trial judges a test that refers to via, which is the changed function or leads to it.
func (g *gatherer) trial(def *focusDef, via resolve.Symbol, s site) trial {
	t := trial{site: s, reason: s.verb() + " " + g.graph.Definition(via).Qualified()}
	if t.direct = via == def.symbol; !t.direct {
		t.reason += ", which leads to " + def.Qualified()
	}
	if s.Certainty != resolve.Resolved {
		t.reason, t.fit = "possibly "+t.reason+" (a name match)", -1
	}
	if classify.Example(s.Path) {
		t.fit -= 3 // a benchmark asserts little
	}
	if g.testChanged(s) {
		t.fit += 8
	}
	if classify.Subject(s.Path) == classify.Subject(def.file.path) {
		t.fit += 2
	}
	title := squash(g.source.File(s.Path).Unmasked(at(s.unit.Line)))
	if name := squash(def.Name); name != "" && strings.Contains(title, name) {
		// The shorter the title, the more it is about this function alone.
		t.fit += 2 + float64(len(name))/float64(len(title))
	}
	if s.unit.Kind == facts.TestCase || strings.Contains(squash(s.unit.Name), "test") {
		t.fit += 0.5 // a test, not a helper
	}
	if s.unit.Span.Len() <= longestTest {
		t.fit += 0.1
	}
	return t
}

func (g *gatherer) testChanged(s site) bool {
	file := g.byPath[s.Path]
	return file != nil && overlaps(file.lines, s.unit.Span)
}

// squash makes snake_case and camelCase compare equal.
func squash(s string) string { return strings.ToLower(strings.ReplaceAll(s, "_", "")) }

// namesakeTests points at the test files named after the changed files, as a sentence.
func (g *gatherer) namesakeTests(defs []*focusDef) string {
	var namesakes []string
	for _, file := range g.View.Files() {
		subject := classify.Subject(file.Path)
		if file.Language == nil || subject == classify.Stem(file.Path) {
			continue
		}
		if slices.ContainsFunc(defs, func(def *focusDef) bool { return isTestOf(file.Path, def.file.path) }) {
			namesakes = append(namesakes, file.Path)
		}
	}
	if len(namesakes) == 0 {
		return ""
	}
	return " By name, see " + listed(namesakes) + "."
}

// isTestOf reports whether test is named after file and lies in its folder or in a tree that mirrors it.
func isTestOf(test, file string) bool {
	if classify.Subject(test) != classify.Stem(file) || !classify.Test(test) {
		return false
	}
	folders := strings.Split(file, "/")
	testFolders := strings.Split(test, "/")
	for _, folder := range testFolders[:len(testFolders)-1] {
		if !slices.Contains(folders, folder) && !classify.Test(folder+"/x") && folder != "unit" {
			return false
		}
	}
	return len(testFolders) > 1 || len(folders) == 1
}
