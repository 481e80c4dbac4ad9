// Package admitted takes a project's code and history. It gives the problems that they admit: notes such as TODO,
// tests that are switched off, functions fixed again and again or without a test, fixes that were reverted, and
// flaws that can be proved, such as unused code, stale comments, dead links and tests that are copies.
package admitted

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"path"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/dossier/dossier/internal/base/secrets"
	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/code/index"
	"github.com/dossier/dossier/internal/know/findings"
	"github.com/dossier/dossier/internal/know/history"
	"github.com/dossier/dossier/internal/sys/git"
)

// The categories.
const (
	Note          = "todo"
	SkippedTest   = "skipped_test"
	RepeatedFixes = "repeated_fixes"
	UntestedFix   = "untested_fix"
	RevertedFix   = "reverted_fix"
	UnusedCode    = "unused_code"
	StaleComment  = "stale_comment"
	StaleSetting  = "stale_setting"
	CommentedCode = "commented_code"
	DeadLink      = "dead_link"
	DuplicateTest = "duplicate_test"
	HiddenTest    = "hidden_test"
	EmptyCheck    = "empty_check"
	ObsoleteCode  = "obsolete_code"
	Typo          = "typo"
)

const year = 365 * 24 * time.Hour

// Has reports whether a category is one of these.
func Has(category string) bool {
	return isFlaw(category) || slices.Contains([]string{Note, SkippedTest, RepeatedFixes, UntestedFix, RevertedFix}, category)
}

// Project is what is searched.
type Project struct {
	Name     string
	View     *index.View
	History  *history.History
	Messages []git.Message // oldest first
	Tags     []string

	synced map[string]bool // by commit
}

// Find gives every admission, the best first. The relevance of each says how surely there is something to do.
func Find(ctx context.Context, p Project) ([]*findings.Finding, error) {
	p.synced = p.syncs()
	code := p.read(ctx)
	fixed, err := p.fixedFunctions(ctx, code.tests)
	if err != nil {
		return nil, err
	}
	left, err := p.leftBehind(ctx, code.leftovers)
	if err != nil {
		return nil, err
	}
	found := slices.Concat(p.noteFindings(ctx, code.notes), p.skipFindings(ctx, code.skips), fixed, p.revertedFixes(ctx),
		flawFindings(slices.Concat(left, code.flaws, p.goneFiles(ctx, code.pointers), p.commentedOut(ctx, code.blocks), p.misspellings(code.spellings))))
	for _, f := range found {
		const longestSummary, longestText = 200, 1000
		f.Summary, f.Detail = text.Clip(secrets.Mask("", f.Summary), longestSummary), text.Clip(secrets.Mask("", f.Detail), longestText)
		for i := range f.Evidence {
			f.Evidence[i].Text = text.Clip(secrets.Mask("", f.Evidence[i].Text), longestText)
		}
	}
	return p.spread(found), ctx.Err()
}

// spread ranks the findings, and lowers each by those before it in its function, its file and of its kind, so that the best few differ.
func (p Project) spread(found []*findings.Finding) []*findings.Finding {
	// Above even odds the scale is stretched, so that a sure finding outranks a doubtful one of more impact.
	const stretch, sameFunction, sameFile, sameKind = 2, 0.3, 0.85, 0.95
	best := func(a, b *findings.Finding) int {
		return cmp.Or(cmp.Compare(b.Parts.Relevance, a.Parts.Relevance), strings.Compare(a.ID, b.ID))
	}
	slices.SortStableFunc(found, best)
	seen, inPlace, ofKind := map[string]bool{}, map[string]float64{}, map[string]float64{}
	found = slices.DeleteFunc(found, func(f *findings.Finding) bool {
		repeated := seen[f.ID]
		seen[f.ID] = true
		return repeated
	})
	for _, f := range found {
		const mostCounted = 10 // or a long list of one kind could never be worked through
		file := f.Evidence[0].Path
		function := file + " " + p.around(file, f.Evidence[0].Line)
		if function == file+" "+path.Base(file) { // it is in none
			function = f.ID
		}
		if lead := min(stretch*(f.Parts.Relevance-even), 1-even); lead > 0 {
			f.Parts.Relevance = even + lead*math.Pow(sameFunction, min(inPlace[function], 1))*math.Pow(sameFile, min(inPlace[file], 3))*math.Pow(sameKind, min(ofKind[f.Category], mostCounted))
		}
		inPlace[file]++
		inPlace[function]++
		ofKind[f.Category]++
	}
	slices.SortStableFunc(found, best)
	return found
}

// A clue is words that make it more or less likely that there is something to do.
type clue struct {
	words  func() *regexp.Regexp
	weight float64
}

func weigh(clues []clue, s string) (sum float64) {
	for _, c := range clues {
		if c.words().MatchString(s) {
			sum += c.weight
		}
	}
	return sum
}

// anyOf matches whole words in any letter case.
func anyOf(alternatives string) func() *regexp.Regexp {
	return text.Pattern(`(?i)\b(?:` + alternatives + `)\b`)
}

var grave = anyOf(`crash\w*|panic\w*|segfault\w*|deadlock\w*|hangs?|corrupt\w*|races?|racy|leak\w*|overflow\w*|underflow\w*|infinite|` +
	`vulnerab\w*|security|insecure|unsafe|injection|bypass\w*|data loss|out of bounds|npe|undefined behaviou?r`)

func impactOf(said string, otherwise float64) float64 {
	if grave().MatchString(said) {
		return 0.6
	}
	return otherwise
}

// age is how long before the newest commit a date lies.
func (p Project) age(date time.Time) time.Duration { return max(p.History.Date.Sub(date), 0) }

// standing says since when a line has stood, and gives from 0 to 1 how much its file has been worked on meanwhile.
func (p Project) standing(edits []history.Edit) (said string, busy float64) {
	if len(edits) == 0 {
		return "is not committed yet", 0
	}
	first, later, lately := edits[len(edits)-1], edits[:len(edits)-1], 0
	for _, e := range later {
		if !e.Routine && p.age(e.Date) < year {
			lately++
		}
	}
	said = fmt.Sprintf("has stood since %s (%s)", first.Date.Format(time.DateOnly), git.Short(first.Commit))
	if len(later) > 0 {
		said += fmt.Sprintf(", through %s to the file, %d in the last year", text.Count(len(later), "commit"), lately)
	}
	return said, float64(lately) / float64(lately+3)
}
