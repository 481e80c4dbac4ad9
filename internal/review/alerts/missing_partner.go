package alerts

import (
	"fmt"
	"slices"

	"github.com/dossier/dossier/internal/base/classify"
	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/review/impact"
	"github.com/dossier/dossier/internal/sys/change"
)

// MissingPartner is a question.
var MissingPartner = Kind{
	Name: "missing_partner", Severity: "low", Description: "a file that usually changes with these did not",
	check: checkPartners, afterRanking: true,
}

// A usual partner has been in enough of a file's commits: by count, by share, and by share of the recent ones.
const (
	leastShared      = 3
	leastShare       = 0.4
	leastRecentShare = 0.6
	// leastPartnerScore asks for more than habit: the ranking must point at the file too.
	leastPartnerScore = 0.5
	// A file that has changed with another this often, and in this share of its commits, needs less from the ranking.
	firmShared, firmShare, firmPartnerScore = 5, 0.8, 0.15
)

// checkPartners asks about the best related file, if it nearly always changes with a changed one.
func checkPartners(in *Input, out *Found) {
	if in.Change == nil || in.BestRelatedScore < firmPartnerScore || classify.Manifest(in.BestRelated) {
		return
	}
	edited := slices.DeleteFunc(slices.Clone(in.Files), func(file *impact.File) bool { return file.MachineWritten != "" || !changesCode(file) })
	sourceEdited := slices.ContainsFunc(edited, func(file *impact.File) bool { return len(file.Definitions) > 0 && !classify.Test(file.Path) })
	for _, file := range edited {
		// A test that follows other code is no sign that its own subject was forgotten.
		if sourceEdited && classify.Test(file.Path) && !classify.Test(in.BestRelated) {
			continue
		}
		for _, partner := range in.History.Partners(file.PastPath(), func(path string) bool { return path == in.BestRelated }) {
			share := float64(partner.Shared) / float64(partner.Of)
			isUsual := partner.Shared >= leastShared && share >= leastShare && in.BestRelatedScore >= leastPartnerScore
			if (isUsual || partner.Shared >= firmShared && share >= firmShare) && partner.Confidence >= leastRecentShare && !catchesUp(in, file) {
				out.raise(in.BestRelated, 1, fmt.Sprintf("this file %s, but not now; should it have?", partner.Describe(file.Path)))
				return
			}
		}
	}
}

// catchesUp reports whether the partner is already as the change makes the file: it has every added line, and no removed one.
func catchesUp(in *Input, file *impact.File) bool {
	linesOf := func(path string) map[string]bool {
		lines := map[string]bool{}
		for _, line := range in.New.Code(path) {
			lines[line.Text] = true
		}
		return lines
	}
	has, stays := linesOf(in.BestRelated), linesOf(file.Path)
	added := 0
	for _, line := range file.Change.Lines() {
		for _, code := range impact.CodeLines(line.Text, 1) {
			if line.Op == change.Add && !has[code.Text] || line.Op == change.Remove && has[code.Text] && !stays[code.Text] {
				return false
			}
			added += convert.Bit(line.Op == change.Add)
		}
	}
	return added > 0
}

// changesCode reports whether more than a file's comments and blank lines changed.
func changesCode(file *impact.File) bool {
	for _, line := range file.Change.Lines() {
		if line.Op != change.Keep && !impact.IsBlankOrComment(line.Text) {
			return len(file.Definitions) == 0 || slices.ContainsFunc(file.Definitions, func(def *impact.Definition) bool { return def.CodeChanged })
		}
	}
	return false
}
