package evidence

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/base/classify"
	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/code/index"
	"github.com/dossier/dossier/internal/review/pack"
	"github.com/dossier/dossier/internal/sys/change"
	"github.com/dossier/dossier/internal/sys/snapshot"
)

// addCoverage says what was not analysed, so that silence never reads as safety.
func (g *gatherer) addCoverage() {
	var unparsed, partial []string
	for _, focus := range g.files {
		switch file := g.View.File(focus.path); {
		case file == nil || focus.machine != "" || classify.Prose(focus.path):
		case file.Language == nil:
			unparsed = append(unparsed, file.Path)
		case file.Partial:
			partial = append(partial, file.Path)
		}
	}
	if len(unparsed) > 0 {
		g.note("Read as plain text, without definitions or callers: " + listed(unparsed) + ".")
	}
	if len(partial) > 0 {
		g.note("Parsed only in part, so definitions and callers may be missing: " + listed(partial) + ".")
	}
	if g.History.Shallow {
		g.note(fmt.Sprintf("This is a shallow clone: related files rest on only %s.", text.Count(g.History.Commits, "commit")))
	}
	for _, note := range g.Search.Notes() {
		g.note(note)
	}
	g.addSkips()
}

// addSkips names the skipped files that bear on the subject, and counts the others.
func (g *gatherer) addSkips() {
	near := slices.Concat(g.View.Snapshot().Skipped(), g.Standards.Skipped())
	if g.Change != nil {
		g.found.Coverage = slices.Concat(g.Change.Notes, g.found.Coverage)
		near = append(near, g.Change.Skipped...)
	}
	var far []index.Skip
	for _, skip := range g.View.Skipped() {
		switch file := g.byPath[skip.Path]; {
		case file != nil && file.machine == "" && (file.change == nil || file.change.Status != change.Deleted):
			near = append(near, snapshot.Skip{Path: skip.Path, Reason: string(skip.Reason)})
		case skip.Reason != index.Binary && skip.Reason != index.Lockfile && skip.Reason != index.Finding:
			far = append(far, skip)
		}
	}
	for _, skip := range distinctSkips(near) {
		g.found.Skipped = append(g.found.Skipped, pack.File{Path: skip.Path, Remark: skip.Reason})
	}
	g.found.AllSkipped = distinctSkips(append(near, FoldSkips(far)...))

	counts := map[index.Reason]int{}
	for _, skip := range far {
		counts[skip.Reason]++
	}
	var parts []string
	for _, reason := range slices.Sorted(maps.Keys(counts)) {
		parts = append(parts, fmt.Sprintf("%s (%d)", reason, counts[reason]))
	}
	if len(parts) > 0 {
		g.note("Other files not indexed: " + strings.Join(parts, "; ") + ".")
	}
}

func distinctSkips(skips []snapshot.Skip) []snapshot.Skip {
	skips = slices.Clone(skips)
	slices.SortStableFunc(skips, func(a, b snapshot.Skip) int { return strings.Compare(a.Path, b.Path) })
	return slices.CompactFunc(skips, func(a, b snapshot.Skip) bool { return a.Path == b.Path })
}

// FoldSkips lists skipped files by path, with each vendored tree as one entry.
func FoldSkips(skips []index.Skip) []snapshot.Skip {
	var folded []snapshot.Skip
	trees := map[string]int{}
	for _, skip := range skips {
		if skip.Reason == index.Finding {
			skip.Path, skip.Reason = classify.FindingsFolder, "stored findings"
		}
		if skip.Reason != index.Vendored {
			folded = append(folded, snapshot.Skip{Path: skip.Path, Reason: string(skip.Reason)})
			continue
		}
		tree := path.Dir(skip.Path)
		for classify.Vendored(tree) {
			tree = path.Dir(tree)
		}
		trees[tree+"/"]++
	}
	for tree, files := range trees {
		folded = append(folded, snapshot.Skip{Path: tree, Reason: "vendored, " + text.Count(files, "file")})
	}
	return distinctSkips(folded)
}

// listed joins a few names for a sentence.
func listed(names []string) string {
	const most = 5
	if len(names) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
	}
	return strings.Join(names, ", ")
}
