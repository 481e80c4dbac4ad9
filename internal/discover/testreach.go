package discover

import (
	"path"
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/base/classify"
	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/code/graph"
	"github.com/dossier/dossier/internal/code/index"
	"github.com/dossier/dossier/internal/code/resolve"
)

// mostSteps bounds the definitions that are followed from one file. Where it is reached, nothing is claimed.
const mostSteps = 400

// reach follows references back from a file until it meets a test.
type reach struct {
	view     *index.View
	graph    *graph.Graph
	subjects map[string]bool // what the test files are named after
	loaded   map[string]bool // the units that tests are in or import
}

func newReach(view *index.View) *reach {
	r := &reach{view: view, graph: graph.New(view), subjects: map[string]bool{}, loaded: map[string]bool{}}
	for _, file := range view.Files() {
		if file.Language != nil && classify.Test(file.Path) && !classify.Fixture(file.Path) {
			r.subjects[strings.ToLower(classify.Subject(file.Path))] = true
			r.loaded[unitOf(file.Path)] = true
			for _, imported := range r.graph.Imports(file.Path) {
				r.loaded[unitOf(imported)] = true
			}
		}
	}
	return r
}

// unitOf is what is loaded as one: a file, or in Go its package.
func unitOf(file string) string {
	if path.Ext(file) == ".go" {
		return path.Dir(file)
	}
	return file
}

// runsOnLoad reports whether a test runs the line just by loading it, as happens to what enters a registry.
func (r *reach) runsOnLoad(file string, parsed *facts.File, line int) bool {
	at := parsed.DefinitionAt(line)
	return r.loaded[unitOf(file)] && (at < 0 || path.Ext(file) == ".go" && parsed.Definitions[at].Name == "init")
}

// misses reports whether the file has functions and no test leads to any of them.
// It errs towards silence: a name match counts as a way in, and so does a test that is named after the file.
func (r *reach) misses(file string) bool {
	parsed := r.view.Facts(file)
	if parsed == nil || r.subjects[strings.ToLower(classify.Stem(file))] ||
		!slices.ContainsFunc(parsed.Definitions, func(d facts.Definition) bool { return d.Kind.Callable() && !d.Is(facts.Declaration) }) {
		return false
	}
	var waiting []resolve.Symbol
	seen := map[resolve.Symbol]bool{}
	enter := func(s resolve.Symbol) {
		if !seen[s] {
			seen[s], waiting = true, append(waiting, s)
		}
	}
	for i := range parsed.Definitions {
		if d := &parsed.Definitions[i]; parsed.InTest(d.Line) {
			return false
		} else if d.Kind != facts.Field && d.Kind != facts.Module {
			enter(resolve.Symbol{Path: file, Index: i})
		}
	}
	for step := 0; step < len(waiting); step++ {
		if step == mostSteps {
			return false
		}
		for _, reference := range r.graph.References(waiting[step]) {
			from := r.view.Facts(reference.Path)
			if from == nil {
				continue
			} else if classify.Test(reference.Path) || from.InTest(reference.Line) ||
				reference.Kind != graph.KindImport && r.runsOnLoad(reference.Path, from, reference.Line) {
				return false
			}
			// A class's methods run without being named, once something makes one.
			at := from.DefinitionAt(reference.Line)
			for ; at >= 0 && from.Definitions[at].Kind != facts.Module; at = from.Definitions[at].Parent {
				enter(resolve.Symbol{Path: reference.Path, Index: at})
			}
		}
	}
	return true
}
