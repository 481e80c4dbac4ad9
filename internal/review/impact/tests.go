package impact

import (
	"cmp"
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/base/classify"
	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/code/graph"
	"github.com/dossier/dossier/internal/code/resolve"
)

const (
	// ShortTest is the longest test that is read whole, in lines.
	ShortTest = 25
	// mostRelays bounds the callers through which a test is looked for, at each of two steps.
	mostRelays = 4
)

// A Test reaches a changed function.
type Test struct {
	Site
	Reason string
	Direct bool // it refers to the function itself
	fit    float64
}

// IsAbout reports whether the test is changed too, or is named after the function or its file.
func (t Test) IsAbout() bool { return t.fit >= 2 }

// TestsOf gives the tests of a function, the most fitting first.
func (im *Impact) TestsOf(def *Definition) []Test {
	if def.tests == nil {
		def.tests = append([]Test{}, im.findTests(def)...)
	}
	return def.tests
}

// findTests goes through callers only while it has found no test.
func (im *Impact) findTests(def *Definition) []Test {
	visited := map[resolve.Symbol]bool{def.Symbol: true}
	reached := []resolve.Symbol{def.Symbol}
	// Past a call through an interface, only a test that names the implementing type is likely to reach it.
	implementer := map[resolve.Symbol]string{}
	var tests []Test
	for step := 0; step < 3 && len(tests) == 0; step++ {
		var relays []resolve.Symbol
		for _, symbol := range reached {
			for _, s := range im.New.Sites(im.New.References(symbol)) {
				needed := implementer[symbol]
				if s.Kind == graph.KindDispatch {
					needed = cmp.Or(needed, im.New.Graph.Definition(symbol).Owner)
				}
				switch resolved := s.Certainty == resolve.Resolved; {
				case s.Unit == nil || s.Kind == graph.KindImport:
				case im.New.IsTest(s.Path, s.Line):
					likely := needed == "" || im.New.File(s.Path).Mentions(needed) || im.Edits(s) || classify.Subject(s.Path) == classify.Subject(def.File.Path)
					if t := im.judgeTest(def, symbol, s); likely && (resolved || step == 0 && t.fit > 0) {
						tests = append(tests, t)
					}
				case resolved && s.Unit.Kind.Callable() && len(relays) < mostRelays:
					if relay := (resolve.Symbol{Path: s.Path, Index: im.New.Facts(s.Path).UnitAt(s.Line)}); !visited[relay] {
						visited[relay], implementer[relay], relays = true, needed, append(relays, relay)
					}
				}
			}
		}
		reached = relays
	}
	slices.SortStableFunc(tests, func(a, b Test) int { return cmp.Compare(b.fit, a.fit) })
	return tests
}

// Test judges a test that refers to via, which is the changed function or leads to it.
func (im *Impact) judgeTest(def *Definition, via resolve.Symbol, s Site) Test {
	t := Test{Site: s, Reason: s.Verb() + " " + im.New.Graph.Definition(via).Qualified()}
	if t.Direct = via == def.Symbol; !t.Direct {
		t.Reason += ", which leads to " + def.Qualified()
	}
	if s.Certainty != resolve.Resolved {
		t.Reason, t.fit = "possibly "+t.Reason+" (a name match)", -1
	}
	if classify.Example(s.Path) {
		t.fit -= 3 // a benchmark asserts little
	}
	if im.Edits(s) {
		t.fit += 8
	}
	if classify.Subject(s.Path) == classify.Subject(def.File.Path) {
		t.fit += 2
	}
	title := squash(im.New.Text(s.Path, facts.At(s.Unit.Line)))
	if name := squash(def.Name); name != "" && strings.Contains(title, name) {
		// The shorter the title, the more it is about this function alone.
		t.fit += 2 + float64(len(name))/float64(len(title))
	}
	if s.Unit.Kind == facts.TestCase || strings.Contains(squash(s.Unit.Name), "test") {
		t.fit += 0.5 // a test, not a helper
	}
	if s.Unit.Span.Len() <= ShortTest {
		t.fit += 0.1
	}
	return t
}

// Edits reports whether the change adds a line to the function of a site.
func (im *Impact) Edits(s Site) bool {
	file := im.File(s.Path)
	return file != nil && file.Lines.Overlaps(s.Unit.Span)
}

// squash makes snake_case and camelCase compare equal.
func squash(s string) string { return strings.ToLower(strings.ReplaceAll(s, "_", "")) }
