package harvest

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/base/classify"
	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/code/index"
	"github.com/dossier/dossier/internal/harvest/distill"
	"github.com/dossier/dossier/internal/sys/git"
)

// work is the code that was committed with a summary.
type work struct {
	commit string
	lines  []addedLine
	terms  distill.Terms // of all the lines
}

type addedLine struct {
	path  string
	terms distill.Terms
	gone  bool // its file is there today, and it is not
}

// checkWork skips the drafts that their summary's commit tells already, or whose part of it has been rewritten.
func (t *truth) checkWork(ctx context.Context, drafts []*draft) {
	byCommit := map[string][]*draft{}
	for _, d := range drafts {
		byCommit[d.source.commit] = append(byCommit[d.source.commit], d)
	}
	var commits []string
	for _, commit := range t.log {
		if byCommit[commit.ID] != nil && len(commit.Parents) == 1 { // a first commit adds everything, and so tells nothing
			commits = append(commits, commit.ID)
		}
	}
	changes, _ := t.repo.Deltas(ctx, commits) // without them the drafts pass
	for i, deltas := range changes {
		w := t.workOf(ctx, commits[i], deltas)
		for _, d := range byCommit[commits[i]] {
			d.section.Skip = w.objection(d.section)
		}
	}
}

func (t *truth) workOf(ctx context.Context, commit string, deltas []git.Delta) *work {
	w := &work{commit: commit, terms: distill.Terms{}}
	deltas = convert.Filter(deltas, func(d git.Delta) bool {
		return d.NewID != "" && !classify.Prose(d.Path) && !classify.Vendored(d.Path) && t.view.File(d.Path) != nil
	})
	for _, delta := range deltas[:min(len(deltas), maxRead)] {
		var before []byte
		after, err := t.repo.Read(ctx, delta.NewID, index.MaxFileSize)
		if err == nil && delta.OldID != "" {
			before, err = t.repo.Read(ctx, delta.OldID, index.MaxFileSize)
		}
		if err != nil {
			continue // too large, or not in this clone
		}
		today, _ := t.view.Snapshot().Text(delta.Path) // it was just indexed
		w.add(delta.Path, string(before), string(after), squashed(today))
	}
	return w
}

func (w *work) add(path, before, after, today string) {
	const shortest, longest = 13, 300
	seen := map[string]bool{}
	for _, line := range text.Lines(before) {
		seen[squashed(line)] = true
	}
	for _, line := range text.Lines(after) {
		if key, size := squashed(line), len(strings.TrimSpace(line)); !seen[key] && size >= shortest && size < longest {
			added := addedLine{path, distill.TermsOf(line), !strings.Contains(today, key)}
			w.lines = append(w.lines, added)
			for term := range added.terms {
				w.terms[term] = true
			}
		}
	}
}

func (w *work) objection(s *distill.Section) string {
	const retold, short = 0.5, 7
	said := distill.TermsOf(strings.Join(convert.All(s.Claims(), func(c distill.Claim) string { return c.Text }), "\n"))
	if len(said) == 0 {
		said = distill.TermsOf(strings.Join(s.Body, "\n"))
	}
	switch file := w.rewritten(said); {
	case file != "":
		return "the code that it tells of has been rewritten, in " + file
	case s.IsBareFix() && said.Within(w.terms) >= retold:
		return "it gives no cause, and commit " + w.commit[:short] + " shows the fix"
	case s.LacksCure() && len(w.lines) > 0:
		return "it gives no cure, and commit " + w.commit[:short] + " may have mended it"
	}
	return ""
}

// rewritten names a file if most of the lines that are likest to what was said are gone.
func (w *work) rewritten(said distill.Terms) string {
	const likest, most, fewestTerms = 8, 6, 2
	// The constant keeps a line of two words from being the likest.
	likeness := func(l addedLine) float64 { return float64(l.terms.Shared(said)) / math.Sqrt(float64(len(l.terms)+3)) }
	near := convert.Filter(w.lines, func(l addedLine) bool { return l.terms.Shared(said) >= fewestTerms })
	slices.SortStableFunc(near, func(a, b addedLine) int { return cmp.Compare(likeness(b), likeness(a)) })
	if gone := convert.Filter(near[:min(len(near), likest)], func(l addedLine) bool { return l.gone }); len(gone) >= most {
		return gone[0].path
	}
	return ""
}
