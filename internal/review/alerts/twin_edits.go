package alerts

import (
	"cmp"
	"iter"
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/review/impact"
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
	file          *impact.File
	line, oldLine int
	old           []string // consecutive code lines that a copy still has
	added         string
}

// smallEdits lists the small edits of production code. Moved and reformatted lines are none.
func smallEdits(in *Input) (edits []edit) {
	var added strings.Builder
	for _, file := range in.Files {
		for _, span := range file.Lines {
			added.WriteString(withoutSpaces(in.New.Text(file.Path, span.First(500))))
		}
	}
	kept := &text.Haystack{Text: added.String()}
	for _, file := range in.Files {
		if file.Change == nil || file.MachineWritten != "" || !mayHaveTwins(in.New.File(file.Path)) || in.Old.Facts(file.Change.OldPath) == nil {
			continue
		}
		for _, hunk := range file.Change.Hunks {
			for from, to := range changedRuns(hunk) {
				if e, ok := editOf(in, file, hunk, from, to); ok && (len(e.old) > 1 || len(kept.Offsets(withoutSpaces(e.old[0]))) == 0) {
					edits = append(edits, e)
				}
			}
		}
	}
	return edits
}

// editOf describes a run by its longest removed line, or if it only adds, by the lines around it.
func editOf(in *Input, file *impact.File, hunk change.Hunk, from, to int) (edit, bool) {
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
	e.added = in.New.Text(file.Path, facts.Span{Start: e.line, End: added[len(added)-1].New})
	oldSource, oldFacts := in.Old.Source.File(file.Change.OldPath), in.Old.Facts(file.Change.OldPath)
	if len(impact.CodeLines(e.added, 1)) == 0 {
		return e, false
	}
	shortest := shortestContext
	if len(removed) > 0 {
		lines := impact.CodeLines(oldSource.Unmasked(facts.Span{Start: removed[0].Old, End: removed[len(removed)-1].Old}), removed[0].Old)
		if len(lines) == 0 {
			return e, false
		}
		longest := slices.MaxFunc(lines, func(a, b impact.CodeLine) int { return cmp.Compare(len(a.Text), len(b.Text)) })
		e.old, e.oldLine, shortest = []string{longest.Text}, longest.Number, shortestLine
	} else {
		e.oldLine = hunk.Lines[from-1].Old
		unit := in.Old.UnitSpan(file.Change.OldPath, e.oldLine)
		lines := impact.CodeLines(oldSource.Unmasked(unit), unit.Start)
		next := slices.IndexFunc(lines, func(l impact.CodeLine) bool { return l.Number > e.oldLine })
		if next < 1 {
			return e, false
		}
		// A copy's first line has another name, so it is left out.
		for _, line := range lines[max(next-2, 1):min(next+3, len(lines))] {
			e.old = append(e.old, line.Text)
		}
	}
	unit := oldFacts.UnitAt(e.oldLine)
	form := strings.Join(e.old, " ")
	return e, unit >= 0 && !oldFacts.Definitions[unit].Doc.Contains(e.oldLine) && !in.New.IsTest(file.Path, e.line) &&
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
