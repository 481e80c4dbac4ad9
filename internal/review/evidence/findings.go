package evidence

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/know/findings"
	"github.com/dossier/dossier/internal/review/pack"
)

// mostFindings keeps a long queue from crowding out the rules.
const mostFindings = 3

// offerFindings offers the best of the waiting findings that are about the subject's files.
func offerFindings(in *Input, out *Offers) {
	paths := in.Paths()
	about, faults := findings.About(in.Rules, paths)
	if len(faults) > 0 {
		out.note(fmt.Sprintf("%s could not be read: %v.", text.Count(len(faults), "finding"), faults[0]))
	}
	if len(about) > 0 {
		// A commit ships a finding before its file says so. Where git fails, the file's word stands.
		commits, _ := in.History.Saying(context.Background(), findings.IDPattern)
		findings.ShipBy(commits, about)
		about = slices.DeleteFunc(about, func(f *findings.Finding) bool { return !f.Status.Active() })
	}
	for _, f := range about[:min(len(about), mostFindings)] {
		files := f.Files()
		reason := "a known problem in "
		if !slices.ContainsFunc(f.Evidence, findings.IsFirm) {
			reason = "a known problem that possibly concerns "
		}
		brief := fmt.Sprintf("%s (%s, score %.2f, from %s)", text.Clip(f.Summary, 240), f.Status, f.Score, text.Clip(f.Source, 80))
		out.add(pack.Candidate{
			Kind: pack.Finding, Path: findings.Path(f.ID), Symbol: f.ID, Language: "text", Score: 50 * f.Score,
			Reason: reason + files[slices.IndexFunc(files, func(file string) bool { return slices.Contains(paths, file) })],
			Forms:  []pack.Form{prose("", strings.Join(strings.Fields(brief), " "), 0)},
		})
	}
	if more := len(about) - mostFindings; more > 0 {
		out.note(fmt.Sprintf("The queue has %s about these files; `dossier findings list --focus FILE` shows them.", text.Count(more, "more finding")))
	}
}
