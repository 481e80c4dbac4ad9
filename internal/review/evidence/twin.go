package evidence

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/base/classify"
	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/code/graph"
	"github.com/dossier/dossier/internal/code/index"
	"github.com/dossier/dossier/internal/code/resolve"
)

const (
	// mostCopies is where a line stops being a copy and becomes an idiom.
	mostCopies = 3
	// leastLikeness is the share of their lines that two functions must have in common.
	leastLikeness = 0.5
	// mostEdits and mostTwinFiles bound the search.
	mostEdits     = 150
	mostTwinFiles = 25
)

// A place is a line of a file.
type place struct {
	path string
	line int
}

// checkTwins asks about copies of the changed code that still have its old form.
func (g *gatherer) checkTwins() {
	edits := g.edits()
	if len(edits) > mostEdits {
		g.note(fmt.Sprintf("Unchanged copies were looked for of only %d of %d edits.", mostEdits, len(edits)))
	}
	asked := map[place]bool{} // by the start of the twin's function
	for _, e := range edits[:min(len(edits), mostEdits)] {
		var twins []graph.Reference
		for _, copied := range g.copiesOf(e) {
			unit := g.unitSpan(g.View, copied)
			if start := (place{copied.path, unit.Start}); !asked[start] && g.isTwin(e, copied, unit) {
				asked[start], twins = true, append(twins, graph.Reference{Path: copied.path, Line: copied.line, Certainty: resolve.Resolved})
				g.alert(UnchangedTwin, copied.path, copied.line,
					fmt.Sprintf("this still reads as %s:%d did before the change; should it change too?", e.file.path, e.line))
			}
		}
		g.offerAlertSites(twins, fmt.Sprintf("still has the old form of %s:%d", e.file.path, e.line), 1.5)
	}
}

// mayHaveTwins leaves out what repeats by design or must keep its old form.
func mayHaveTwins(file *index.File) bool {
	return file != nil && !file.Generated && !classify.Test(file.Path) && !classify.Example(file.Path) &&
		!classify.Migration(file.Path) && !classify.Prose(file.Path) && file.Language != nil
}

// copiesOf finds where an edit's old lines still stand, or nothing if they are common.
func (g *gatherer) copiesOf(e edit) (copies []place) {
	names := slices.Collect(text.Identifiers(strings.Join(e.old, " ")))
	rarest := slices.MaxFunc(names, func(a, b string) int { return len(a) - len(b) })
	family, read := g.View.File(e.file.path).Language.Family, 0
	for _, file := range g.mentioning(rarest) {
		if !mayHaveTwins(file) || file.Language.Family != family || slices.ContainsFunc(names, func(name string) bool { return !file.Mentions(name) }) {
			continue
		}
		if read++; read > mostTwinFiles {
			return nil
		}
		lines := g.codeLines(file.Path)
		for i := 0; i+len(e.old) <= len(lines); i++ {
			if slices.EqualFunc(lines[i:i+len(e.old)], e.old, func(l codeLine, old string) bool { return l.text == old }) {
				copies = append(copies, place{file.Path, lines[i+len(e.old)/2].number})
			}
		}
	}
	if len(copies) > mostCopies {
		return nil
	}
	return copies
}

// isTwin reports whether a copy stands in code like the edited code, and could take the same edit.
func (g *gatherer) isTwin(e edit, copied place, unit facts.Span) bool {
	edited := g.unitSpan(g.View, place{e.file.path, e.line})
	// The author has been through a function that the change touches.
	if file := g.byPath[copied.path]; file != nil && (overlaps(file.lines, unit) || file == e.file && unit == edited) {
		return false
	}
	twin := g.source.File(copied.path).Unmasked(unit)
	before := g.oldSource.File(e.file.change.OldPath).Unmasked(g.unitSpan(g.OldView, place{e.file.change.OldPath, e.oldLine}))
	if likeness(before, twin) < leastLikeness {
		return false
	}
	// An edit that needs a local name which the twin lacks does not carry over.
	elsewhere := strings.Replace(g.source.File(e.file.path).Unmasked(edited), e.added, "", 1)
	references := g.View.Facts(e.file.path).References
	for name := range text.Identifiers(e.added) {
		isLocal := holds(elsewhere, name) && !slices.ContainsFunc(references, func(r facts.Reference) bool { return r.Name == name && edited.Contains(r.Line) })
		if isLocal && !holds(twin, name) {
			return false
		}
	}
	return true
}

func holds(code, name string) bool {
	return slices.Contains(slices.Collect(text.Identifiers(code)), name)
}

// unitSpan is the definition around a line, or else the line.
func (g *gatherer) unitSpan(view *index.View, p place) facts.Span {
	parsed := view.Facts(p.path)
	if i := unitAt(parsed, p.line); i >= 0 {
		return parsed.Definitions[i].Span
	}
	return at(p.line)
}

// likeness is the share of two texts' code that stands on lines that both have.
func likeness(a, b string) float64 {
	unmatched, all, shared := map[string]int{}, 0, 0
	for _, line := range significant(a, 1) {
		unmatched[line.text]++
		all += len(line.text)
	}
	for _, line := range significant(b, 1) {
		if all += len(line.text); unmatched[line.text] > 0 {
			unmatched[line.text]--
			shared += 2 * len(line.text)
		}
	}
	return float64(shared) / float64(cmp.Or(all, 1))
}

// A codeLine is a line that says something, with its spacing evened out.
type codeLine struct {
	number int
	text   string
}

func significant(code string, first int) (lines []codeLine) {
	for i, line := range text.Lines(code) {
		if !isBlankOrComment(line) && strings.Trim(line, " \t{}()[];,") != "" {
			lines = append(lines, codeLine{first + i, strings.Join(strings.Fields(line), " ")})
		}
	}
	return lines
}

func (g *gatherer) codeLines(path string) []codeLine {
	if _, ok := g.evened[path]; !ok {
		source := g.source.File(path)
		g.evened[path] = significant(source.Unmasked(source.All()), 1)
	}
	return g.evened[path]
}
