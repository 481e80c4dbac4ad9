package evidence

import (
	"cmp"
	"iter"
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/sys/change"
)

const (
	// longestEdit is where a small edit ends and a rewrite begins, in lines a side.
	longestEdit = 8
	// An old form must be this long to identify a copy: one changed line, or the lines around an insertion.
	shortestLine, shortestContext = 16, 90
)

// An edit is a small change that a copy of the code could take too.
type edit struct {
	file          *focusFile
	line, oldLine int
	old           []string // consecutive code lines that a copy still has
	added         string
}

// edits lists the small edits of production code. Moved and reformatted lines are none.
func (g *gatherer) edits() (edits []edit) {
	var added strings.Builder
	for _, file := range g.files {
		for _, span := range file.lines {
			added.WriteString(withoutSpaces(g.source.File(file.path).Unmasked(firstLines(span, 500))))
		}
	}
	for _, file := range g.files {
		if file.change == nil || file.machine != "" || !mayHaveTwins(g.View.File(file.path)) || g.OldView.Facts(file.change.OldPath) == nil {
			continue
		}
		for _, hunk := range file.change.Hunks {
			for from, to := range changedRuns(hunk) {
				if e, ok := g.editOf(file, hunk, from, to); ok && (len(e.old) > 1 || !strings.Contains(added.String(), withoutSpaces(e.old[0]))) {
					edits = append(edits, e)
				}
			}
		}
	}
	return edits
}

// editOf describes a run by its longest removed line, or if it only adds, by the lines around it.
func (g *gatherer) editOf(file *focusFile, hunk change.Hunk, from, to int) (edit, bool) {
	var removed, added []change.Line
	for _, line := range hunk.Lines[from:to] {
		if line.Op == change.Add {
			added = append(added, line)
		} else {
			removed = append(removed, line)
		}
	}
	if len(added) == 0 || len(added) > longestEdit || len(removed) > longestEdit || from == 0 && len(removed) == 0 {
		return edit{}, false
	}
	e := edit{file: file, line: added[0].New}
	e.added = g.source.File(file.path).Unmasked(facts.Span{Start: e.line, End: added[len(added)-1].New})
	oldSource, oldFacts := g.oldSource.File(file.change.OldPath), g.OldView.Facts(file.change.OldPath)
	if len(significant(e.added, 1)) == 0 {
		return e, false
	}
	shortest := shortestContext
	if len(removed) > 0 {
		lines := significant(oldSource.Unmasked(facts.Span{Start: removed[0].Old, End: removed[len(removed)-1].Old}), removed[0].Old)
		if len(lines) == 0 {
			return e, false
		}
		longest := slices.MaxFunc(lines, func(a, b codeLine) int { return cmp.Compare(len(a.text), len(b.text)) })
		e.old, e.oldLine, shortest = []string{longest.text}, longest.number, shortestLine
	} else {
		e.oldLine = hunk.Lines[from-1].Old
		unit := g.unitSpan(g.OldView, place{file.change.OldPath, e.oldLine})
		lines := significant(oldSource.Unmasked(unit), unit.Start)
		next := slices.IndexFunc(lines, func(l codeLine) bool { return l.number > e.oldLine })
		if next < 1 {
			return e, false
		}
		// A copy's first line has another name, so it is left out.
		for _, line := range lines[max(next-2, 1):min(next+3, len(lines))] {
			e.old = append(e.old, line.text)
		}
	}
	unit := unitAt(oldFacts, e.oldLine)
	form := strings.Join(e.old, " ")
	return e, unit >= 0 && !oldFacts.Definitions[unit].Doc.Contains(e.oldLine) && !g.isTest(file.path, e.line) &&
		len(form) >= shortest && len(slices.Collect(text.Identifiers(form))) >= 2
}

func withoutSpaces(s string) string { return strings.Join(strings.Fields(s), "") }

// changedRuns yields each run of changed lines in a hunk, as the bounds of its lines.
func changedRuns(hunk change.Hunk) iter.Seq2[int, int] {
	return func(yield func(int, int) bool) {
		for from := 0; from < len(hunk.Lines); from++ {
			to := from
			for to < len(hunk.Lines) && hunk.Lines[to].Op != change.Keep {
				to++
			}
			if to > from && !yield(from, to) {
				return
			}
			from = to
		}
	}
}
