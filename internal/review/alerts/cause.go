package alerts

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/review/impact"
	"github.com/dossier/dossier/internal/sys/change"
)

// mostCauses bounds the alerts that are traced, since each reads a file's diff.
const mostCauses = 1000

// traceCauses finds the changed line behind each alert on an untouched one, as a pull request shows only those.
// Every kind's message names the changed file for its reader, so no kind has to say it twice.
func traceCauses(in *Input, alerts []Alert) {
	for i := range alerts[:min(len(alerts), mostCauses)] {
		a := &alerts[i]
		if a.CausePath != "" || in.Adds(a.Path, a.Line) {
			continue
		}
		if file, line := namedIn(in, a.Message); file != nil && file.Change.Status != change.Deleted && len(file.Change.Hunks) > 0 {
			a.CausePath, a.CauseLine = file.Path, shownLine(file.Change.Hunks, causeTest(in, file, line, *a))
		}
	}
}

// namedIn gives the changed file with the longest path that a message names, and the line if it names one.
func namedIn(in *Input, message string) (named *impact.File, line int) {
	message = " " + message
	for _, file := range in.Files {
		for _, before := range []string{" ", "("} {
			if _, rest, ok := strings.Cut(message, before+file.Path); ok && file.Change != nil && (named == nil || len(file.Path) > len(named.Path)) {
				named, line = file, 0
				_, _ = fmt.Sscanf(rest, ":%d", &line) // most name no line
			}
		}
	}
	return named, line
}

// causeTest recognises the line of the diff that an alert is about.
func causeTest(in *Input, file *impact.File, line int, a Alert) func(change.Line) bool {
	if line > 0 {
		return func(l change.Line) bool { return l.New >= line }
	}
	use, name := in.New.Text(a.Path, facts.At(a.Line)), ""
	for _, word := range strings.FieldsFunc(a.Message, func(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		if len(word) > len(name) && text.HasIdentifier(use, word) && !strings.Contains(file.Path, word) {
			name = word
		}
	}
	for _, symbol := range file.Removed {
		if def := in.Old.Graph.Definition(symbol); strings.HasPrefix(a.Message, def.Name+" ") {
			return func(l change.Line) bool { return l.Old >= def.Line }
		}
	}
	return func(l change.Line) bool { return l.Op != change.Keep && name != "" && text.HasIdentifier(l.Text, name) }
}

// shownLine is the first added line from the cause on, or else from the start of the diff. Where lines were only removed, it is the one next to them.
func shownLine(hunks []change.Hunk, isCause func(change.Line) bool) int {
	hunk := hunks[max(slices.IndexFunc(hunks, func(h change.Hunk) bool { return slices.ContainsFunc(h.Lines, isCause) }), 0)]
	removed, next := false, 0
	for _, l := range hunk.Lines[max(slices.IndexFunc(hunk.Lines, isCause), 0):] {
		switch {
		case l.Op == change.Add:
			return l.New
		case l.Op == change.Remove:
			removed = true
		case removed:
			next = cmp.Or(next, l.New)
		}
	}
	return cmp.Or(next, max(hunk.NewStart+hunk.NewLines-1, 1))
}
