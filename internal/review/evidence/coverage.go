package evidence

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/dossier/dossier/internal/base/classify"
	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/code/index"
	"github.com/dossier/dossier/internal/review/pack"
	"github.com/dossier/dossier/internal/sys/change"
	"github.com/dossier/dossier/internal/sys/snapshot"
)

// mostNamed is how many files or functions a note names.
const mostNamed = 5

// describeCoverage says what was not analysed, so that silence never reads as safety.
func describeCoverage(in *Input, out *Offers) {
	var unparsed, partial []string
	for _, focus := range in.Files {
		switch file := in.New.File(focus.Path); {
		case file == nil || focus.MachineWritten != "" || classify.Prose(focus.Path):
		case file.Language == nil:
			unparsed = append(unparsed, file.Path)
		case file.Partial():
			partial = append(partial, file.Path)
		}
	}
	if len(unparsed) > 0 {
		out.note("Read as plain text, without definitions or callers: " + text.Some(unparsed, mostNamed) + ".")
	}
	if len(partial) > 0 {
		out.note("Parsed only in part, so definitions and callers may be missing: " + text.Some(partial, mostNamed) + ".")
	}
	if files := notUnicode(in, out.Candidates); len(files) > 0 {
		out.note("These files are " + text.NotUnicode + ": " + text.Some(files, mostNamed) + ".")
	}
	if in.History.Shallow {
		out.note(fmt.Sprintf("This is a shallow clone: related files rest on only %s.", text.Count(in.History.Commits, "commit")))
	}
	out.Coverage = append(out.Coverage, in.SearchNotes...)
	listSkips(in, out)
}

// notUnicode lists the files whose letters may be wrong: the changed ones, then those that are quoted with such letters.
func notUnicode(in *Input, candidates []pack.Candidate) (files []string) {
	seen := map[string]bool{}
	for _, focus := range in.Files {
		if focus.Change != nil && focus.Change.Doubtful {
			files, seen[focus.Path] = append(files, focus.Path), true
		}
	}
	beyondASCII := func(line pack.Line) bool { return len(line.Text) != utf8.RuneCountInString(line.Text) }
	for _, c := range candidates {
		if seen[c.Path] || !slices.ContainsFunc(c.Forms[0], beyondASCII) {
			continue
		}
		if seen[c.Path] = true; in.New.Snapshot().Doubtful(c.Path) || in.Rules.Doubtful(c.Path) {
			files = append(files, c.Path)
		}
	}
	return files
}

// listSkips names the skipped files that bear on the subject, and counts the others.
func listSkips(in *Input, out *Offers) {
	near := slices.Concat(in.New.Snapshot().Skipped(), in.Standards.Skipped())
	if in.Change != nil {
		near = append(near, in.Change.Skipped...)
	}
	var far []index.Skip
	for _, skip := range in.New.Skipped() {
		switch file := in.File(skip.Path); {
		case file != nil && file.MachineWritten == "" && (file.Change == nil || file.Change.Status != change.Deleted):
			near = append(near, snapshot.Skip{Path: skip.Path, Reason: string(skip.Reason)})
		case skip.Reason != index.Binary && skip.Reason != index.Lockfile && skip.Reason != index.Finding:
			far = append(far, skip)
		}
	}
	for _, skip := range index.DistinctSkips(near) {
		out.Skipped = append(out.Skipped, pack.File{Path: skip.Path, Remark: skip.Reason})
	}
	out.AllSkipped = index.DistinctSkips(append(near, index.FoldSkips(far)...))

	counts := map[index.Reason]int{}
	for _, skip := range far {
		counts[skip.Reason]++
	}
	var parts []string
	for _, reason := range slices.Sorted(maps.Keys(counts)) {
		parts = append(parts, fmt.Sprintf("%s (%d)", reason, counts[reason]))
	}
	if len(parts) > 0 {
		out.note("Other files not indexed: " + strings.Join(parts, "; ") + ".")
	}
}
