package alerts

import (
	"fmt"
	"slices"

	"github.com/dossier/dossier/internal/base/classify"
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
)

// checkPartners asks about the best related file, if it nearly always changes with a changed one.
func checkPartners(in *Input, out *Found) {
	if in.Change == nil || in.BestRelatedScore < leastPartnerScore || classify.Manifest(in.BestRelated) {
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
			if partner.Shared >= leastShared && float64(partner.Shared) >= leastShare*float64(partner.Of) && partner.Confidence >= leastRecentShare {
				out.raise(in.BestRelated, 1, fmt.Sprintf("this file %s, but not now; should it have?", partner.Describe(file.Path)))
				return
			}
		}
	}
}

// changesCode reports whether more than a file's comments and blank lines changed.
func changesCode(file *impact.File) bool {
	for _, hunk := range file.Change.Hunks {
		for _, line := range hunk.Lines {
			if line.Op != change.Keep && !impact.IsBlankOrComment(line.Text) {
				return len(file.Definitions) == 0 || slices.ContainsFunc(file.Definitions, func(def *impact.Definition) bool { return def.CodeChanged })
			}
		}
	}
	return false
}
