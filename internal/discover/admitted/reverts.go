package admitted

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/code/chunk"
	"github.com/dossier/dossier/internal/discover/keywords"
	"github.com/dossier/dossier/internal/know/findings"
	"github.com/dossier/dossier/internal/know/history"
	"github.com/dossier/dossier/internal/sys/git"
)

var (
	revertLine = text.Pattern(`(?i)This reverts commit ([0-9a-f]{40,64})\.?`)
	// settled knows a revert that leaves nothing open.
	settled = anyOf(`no longer|not needed|unnecessary|not necessary|superseded|instead|in favou?r|better (?:fix|way|solution)|(?:next|following|previous|parent) commit|already|fixed (?:in|by)`)
)

func revertedBy(message string) string {
	if m := revertLine().FindStringSubmatch(message); m != nil {
		return m[1]
	}
	return ""
}

// revertedFixes finds the fixes that were taken back and not made again, so that their bugs are likely there.
func (p Project) revertedFixes(ctx context.Context) []*findings.Finding {
	messages, reverted := map[string]string{}, map[string]string{}
	for _, m := range p.Messages {
		messages[m.Commit] = m.Text
		if fixed := messages[revertedBy(m.Text)]; isFix(fixed) && saysFix().MatchString(subjectOf(fixed)) && !settled().MatchString(m.Text) {
			reverted[m.Commit] = revertedBy(m.Text)
		}
	}
	var found []*findings.Finding
	retried := map[string]bool{}
	for _, file := range p.View.Files() {
		if len(reverted) == 0 || !p.isProduct(file.Path) {
			continue
		}
		edits := p.History.Edits(file.Path)
		for i, e := range edits {
			if reverted[e.Commit] == "" || p.age(e.Date) > window {
				continue
			}
			subject := subjectOf(messages[reverted[e.Commit]])
			id := findings.ID(RevertedFix, subject)
			line, open := p.stillReverted(ctx, file.Path, e)
			if !open || slices.ContainsFunc(edits[:i], func(later history.Edit) bool {
				return alike(subject, subjectOf(messages[later.Commit])) || isFix(messages[later.Commit]) && later.Date.Sub(e.Date) < 7*24*time.Hour
			}) {
				retried[id] = true
				continue
			}
			_, reason, _ := strings.Cut(revertLine().ReplaceAllString(messages[e.Commit], ""), "\n")
			found = append(found, &findings.Finding{
				ID: id, Category: RevertedFix, Summary: "A fix was reverted and not made again: " + subject,
				Detail: strings.TrimSpace("The bug that it mended is likely back. " + text.Squeeze(reason)),
				Evidence: []findings.Evidence{{Kind: findings.History, Path: file.Path, Line: line, Text: fmt.Sprintf(
					"is as it was before %s, which %s reverted on %s", git.Short(reverted[e.Commit]), git.Short(e.Commit), e.Date.Format(time.DateOnly))}},
				Parts: findings.Parts{Relevance: atMost(ceilingOf(RevertedFix), 0.9-0.12*float64(p.age(e.Date))/float64(year)), Impact: impactOf(subject, 0.6)},
			})
		}
	}
	return slices.DeleteFunc(found, func(f *findings.Finding) bool { return retried[f.ID] })
}

// stillReverted reports whether a file has the lines that a revert put back and lacks most that it took out, and where.
func (p Project) stillReverted(ctx context.Context, path string, revert history.Edit) (line int, still bool) {
	content, _ := p.View.Snapshot().Text(path)
	today, after := convert.All(text.Lines(content), text.Squeeze), p.History.Text(ctx, revert.Version)
	left := convert.All(text.Lines(after), text.Squeeze)
	var restored, removed []string
	for _, changed := range changedLines(ctx, p.History.Text(ctx, revert.Before), after) {
		if changed.Old == 0 {
			restored = append(restored, changed.Text)
		} else if !slices.Contains(left, changed.Text) {
			removed = append(removed, changed.Text)
		}
		for at := min(changed.New, len(left)) - 1; line == 0 && at >= 0; at-- {
			if len(telling(left[at:at+1])) > 0 {
				line = slices.Index(today, left[at]) + 1
			}
		}
	}
	stands := func(line string) bool { return slices.Contains(today, line) }
	restored, removed = telling(restored), telling(removed)
	return line, line > 0 && convert.Count(restored, stands) == len(restored) && 2*convert.Count(removed, stands) < max(len(removed), 1)
}

func termsOf(s string) []chunk.Term {
	return convert.All(keywords.Of(s), func(word keywords.Word) chunk.Term { return word.Term })
}

// alike reports whether a subject has half of another's words.
func alike(subject, other string) bool {
	own, others := termsOf(subject), termsOf(other)
	return 2*convert.Count(own, func(term chunk.Term) bool { return slices.Contains(others, term) }) >= len(own)
}
