package harvest

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/base/classify"
	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/base/markdown"
	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/code/index"
	"github.com/dossier/dossier/internal/harvest/distill"
	"github.com/dossier/dossier/internal/know/knowledge"
	"github.com/dossier/dossier/internal/sys/git"
)

// work is the code that was committed with a summary.
type work struct {
	commit string
	today  map[string]string // its files, without comments
	lines  []addedLine
}

type addedLine struct {
	path  string
	code  string // without its comment
	terms distill.Terms
	gone  bool // its file is there today, and it is not
}

// A fate is what history says of the work that an entry tells of.
type fate struct {
	commit    string // that did it
	rewritten string // the file, if its line that is likest the entry is gone, or the next two are
	cureless  bool   // the entry has a fault but not its cure
}

// shortID is how much of a commit's ID is shown.
const shortID = 7

// remark is what a reader must know, lest a mended fault pass for open or an old cure for today's.
func (d *draft) remark() string {
	switch f := d.fate; {
	case d.section.Kind != knowledge.Error && d.section.Kind != knowledge.Concept:
	case d.lostCure:
		return "Its cure is left out, as later work has overtaken it"
	case f.cureless:
		return "This is how things were before commit " + f.commit[:shortID] + ", which may have mended it"
	case f.rewritten != "":
		return "This is how things were at commit " + f.commit[:shortID] + ". The code in " + markdown.CodeSpan(f.rewritten) + " has changed since"
	}
	return ""
}

// checkWork gives the drafts their fates, and takes out the claims whose part of the work has been rewritten.
func (t *truth) checkWork(ctx context.Context, drafts []*draft) {
	byCommit := map[string][]*draft{}
	for _, d := range drafts {
		byCommit[d.source.commit] = append(byCommit[d.source.commit], d)
	}
	// A summary is often committed just after its work. A first commit adds everything, and so tells nothing.
	const reach = 3
	var commits []string
	var starts []int // of the commits in which each summary's work is sought
	for i, commit := range t.log {
		if byCommit[commit.ID] == nil || len(commit.Parents) != 1 {
			continue
		}
		starts = append(starts, len(commits))
		for j := i; j < min(i+reach, len(t.log)) && len(t.log[j].Parents) == 1; j++ {
			commits = append(commits, t.log[j].ID)
		}
	}
	changes, err := t.repo.Deltas(ctx, commits)
	if err != nil {
		return // without them the drafts pass
	}
	starts = append(starts, len(commits))
	for i, start := range starts[:len(starts)-1] {
		w := &work{}
		for j := start; j < starts[i+1] && len(w.lines) == 0; j++ {
			w = t.workOf(ctx, commits[j], changes[j])
		}
		for _, d := range byCommit[commits[start]] {
			w.judge(d, w.commit == commits[start])
		}
	}
}

func (t *truth) workOf(ctx context.Context, commit string, deltas []git.Delta) *work {
	w := &work{commit: commit, today: map[string]string{}}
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
		w.add(delta.Path, string(before), string(after), today)
	}
	return w
}

// uncommented lets code that was commented out count as gone, and a figure in a remark count for nothing.
func uncommented(line string) string {
	line = " " + line
	for _, mark := range []string{" //", "\t//", " # ", "\t# ", " -- "} {
		line, _, _ = strings.Cut(line, mark)
	}
	return strings.TrimSpace(line)
}

func (w *work) add(path, before, after, today string) {
	const shortest, longest = 13, 300
	w.today[path] = strings.Join(convert.All(text.Lines(today), uncommented), "\n")
	whole, live := squashed(today), squashed(w.today[path])
	seen := map[string]bool{}
	for _, line := range text.Lines(before) {
		seen[squashed(line)] = true
	}
	for _, line := range text.Lines(after) {
		if key, size := squashed(line), len(strings.TrimSpace(line)); !seen[key] && size >= shortest && size < longest {
			added := addedLine{path: path, code: uncommented(line), terms: distill.TermsOf(line), gone: !strings.Contains(whole, key)}
			if added.code != "" {
				added.gone = !strings.Contains(live, squashed(added.code))
			}
			w.lines = append(w.lines, added)
		}
	}
}

// judge takes own for whether the work is in the summary's own commit. Only then is it sure enough to take out a claim.
func (w *work) judge(d *draft, own bool) {
	const few, many, most = 3, 8, 6
	if len(w.lines) == 0 {
		return
	}
	d.withdraw(w.retuned)
	said := distill.TermsOf(strings.Join(convert.All(d.section.Claims(), func(c distill.Claim) string { return c.Text }), "\n"))
	if len(said) == 0 {
		said = distill.TermsOf(strings.Join(d.section.Body, "\n"))
	}
	near := w.likest(said)
	goneOf := func(n int) []addedLine {
		return convert.Filter(near[:min(len(near), n)], func(l addedLine) bool { return l.gone })
	}
	if gone := goneOf(many); own && len(gone) >= most {
		d.withdraw(func(distill.Claim) string { return "the code that it tells of has been rewritten, in " + gone[0].path })
	}
	d.fate = fate{commit: w.commit, cureless: d.section.LacksCure()}
	if gone := goneOf(few); len(gone) > 1 || len(goneOf(1)) > 0 {
		d.fate.rewritten = gone[0].path
	}
	if d.section.Skip == "" && d.fate.cureless && !d.section.ExplainsMessage() {
		d.section.Skip = "it gives no cure, and commit " + w.commit[:shortID] + " may have mended it"
	}
}

// retuned objects to a claim that raises or lowers a figure, if the line in which the work did so now has another.
func (w *work) retuned(c distill.Claim) string {
	if c.Code {
		return ""
	}
	near := w.likest(distill.TermsOf(c.Text))
	for _, change := range changesIn(c.Text) {
		has := func(code string) bool { return slices.Contains(number().FindAllString(code, -1), change.to) }
		i := slices.IndexFunc(near, func(l addedLine) bool { return has(l.code) })
		if i < 0 || !near[i].gone {
			continue
		}
		form := func(code string) string { return number().ReplaceAllString(squashed(code), "0") }
		set := form(near[i].code)
		same := convert.Filter(text.Lines(w.today[near[i].path]), func(code string) bool { return form(code) == set })
		if len(same) > 0 && !slices.ContainsFunc(same, has) {
			return near[i].path + " now has " + text.Clip(same[0], quoteLength)
		}
	}
	return ""
}

// likest lists the added lines that share words with what was said, the likest first.
func (w *work) likest(said distill.Terms) []addedLine {
	const fewestTerms = 2
	// The constant keeps a line of two words from being the likest.
	likeness := func(l addedLine) float64 { return float64(l.terms.Shared(said)) / math.Sqrt(float64(len(l.terms)+3)) }
	near := convert.Filter(w.lines, func(l addedLine) bool { return l.terms.Shared(said) >= fewestTerms })
	slices.SortStableFunc(near, func(a, b addedLine) int { return cmp.Compare(likeness(b), likeness(a)) })
	return near
}
