package alerts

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
	"github.com/dossier/dossier/internal/review/impact"
)

// UnchangedTwin is a question.
var UnchangedTwin = Kind{
	Name: "unchanged_twin", Severity: "low", Description: "a copy of the changed code still has its old form",
	check: checkTwins,
}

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
func checkTwins(in *Input, out *Found) {
	edits := smallEdits(in)
	if len(edits) > mostEdits {
		out.note(fmt.Sprintf("Unchanged copies were looked for of only %d of %d edits.", mostEdits, len(edits)))
	}
	asked := map[place]bool{} // by the start of the twin's function
	for _, e := range edits[:min(len(edits), mostEdits)] {
		var twins []graph.Reference
		for _, copied := range copiesOf(in, e) {
			unit := in.New.UnitSpan(copied.path, copied.line)
			if start := (place{copied.path, unit.Start}); !asked[start] && isTwin(in, e, copied, unit) {
				asked[start], twins = true, append(twins, graph.Reference{Path: copied.path, Line: copied.line, Certainty: resolve.Resolved})
				out.raise(copied.path, copied.line,
					fmt.Sprintf("this still reads as %s:%d did before the change; should it change too?", e.file.Path, e.line))
			}
		}
		out.quote(twins, fmt.Sprintf("still has the old form of %s:%d", e.file.Path, e.line), 1.5)
	}
}

// mayHaveTwins leaves out what repeats by design or must keep its old form.
func mayHaveTwins(file *index.File) bool {
	return file != nil && !file.Generated && !classify.Test(file.Path) && !classify.Example(file.Path) &&
		!classify.Migration(file.Path) && !classify.Prose(file.Path) && file.Language != nil
}

// copiesOf finds where an edit's old lines still stand, or nothing if they are common.
func copiesOf(in *Input, e edit) (copies []place) {
	names := slices.Collect(text.Identifiers(strings.Join(e.old, " ")))
	rarest := slices.MaxFunc(names, func(a, b string) int { return len(a) - len(b) })
	family, read := in.New.File(e.file.Path).Language.Family, 0
	for _, file := range in.New.Mentioning(rarest) {
		if !mayHaveTwins(file) || file.Language.Family != family || slices.ContainsFunc(names, func(name string) bool { return !file.Mentions(name) }) {
			continue
		}
		if read++; read > mostTwinFiles {
			return nil
		}
		lines := in.New.Code(file.Path)
		for i := 0; i+len(e.old) <= len(lines); i++ {
			if slices.EqualFunc(lines[i:i+len(e.old)], e.old, func(l impact.CodeLine, old string) bool { return l.Text == old }) {
				copies = append(copies, place{file.Path, lines[i+len(e.old)/2].Number})
			}
		}
	}
	if len(copies) > mostCopies {
		return nil
	}
	return copies
}

// isTwin reports whether a copy stands in code like the edited code, and could take the same edit.
func isTwin(in *Input, e edit, copied place, unit facts.Span) bool {
	edited := in.New.UnitSpan(e.file.Path, e.line)
	// The author has been through a function that the change touches.
	if file := in.File(copied.path); file != nil && (file.Lines.Overlaps(unit) || file == e.file && unit == edited) {
		return false
	}
	twin := in.New.Text(copied.path, unit)
	before := in.Old.Text(e.file.Change.OldPath, in.Old.UnitSpan(e.file.Change.OldPath, e.oldLine))
	if likeness(before, twin) < leastLikeness {
		return false
	}
	// An edit that needs a local name which the twin lacks does not carry over.
	elsewhere := strings.Replace(in.New.Text(e.file.Path, edited), e.added, "", 1)
	references := in.New.Facts(e.file.Path).References
	for name := range text.Identifiers(e.added) {
		isLocal := text.HasIdentifier(elsewhere, name) && !slices.ContainsFunc(references, func(r facts.Reference) bool { return r.Name == name && edited.Contains(r.Line) })
		if isLocal && !text.HasIdentifier(twin, name) {
			return false
		}
	}
	return true
}

// likeness is the share of two texts' code that stands on lines that both have.
func likeness(a, b string) float64 {
	unmatched, all, shared := map[string]int{}, 0, 0
	for _, line := range impact.CodeLines(a, 1) {
		unmatched[line.Text]++
		all += len(line.Text)
	}
	for _, line := range impact.CodeLines(b, 1) {
		if all += len(line.Text); unmatched[line.Text] > 0 {
			unmatched[line.Text]--
			shared += 2 * len(line.Text)
		}
	}
	return float64(shared) / float64(cmp.Or(all, 1))
}
