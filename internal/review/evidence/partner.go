package evidence

import (
	"fmt"
	"slices"

	"github.com/dossier/dossier/internal/base/classify"
	"github.com/dossier/dossier/internal/sys/change"
)

// A usual partner has been in enough of a file's commits: by count, by share, and by share of the recent ones.
const (
	leastShared      = 3
	leastShare       = 0.4
	leastRecentShare = 0.6
	// leastPartnerScore asks for more than habit: the ranking must point at the file too.
	leastPartnerScore = 0.5
)

// checkPartners asks about the best related file, if it nearly always changes with a changed one.
func (g *gatherer) checkPartners() {
	if g.Change == nil || len(g.found.RelatedFiles) == 0 {
		return
	}
	best := g.found.RelatedFiles[0]
	if best.Score < leastPartnerScore || classify.Manifest(best.Path) {
		return
	}
	edited := slices.DeleteFunc(slices.Clone(g.files), func(file *focusFile) bool { return file.machine != "" || !g.changesCode(file) })
	sourceEdited := slices.ContainsFunc(edited, func(file *focusFile) bool { return len(file.defs) > 0 && !classify.Test(file.path) })
	for _, file := range edited {
		// A test that follows other code is no sign that its own subject was forgotten.
		if sourceEdited && classify.Test(file.path) && !classify.Test(best.Path) {
			continue
		}
		for _, partner := range g.History.Partners(file.pastPath(), func(path string) bool { return path == best.Path }) {
			if partner.Shared >= leastShared && float64(partner.Shared) >= leastShare*float64(partner.Of) && partner.Confidence >= leastRecentShare {
				g.alert(MissingPartner, best.Path, 1, fmt.Sprintf("this file %s, but not now; should it have?", sharedCommits(partner, file)))
				return
			}
		}
	}
}

// changesCode reports whether more than a file's comments and blank lines changed.
func (g *gatherer) changesCode(file *focusFile) bool {
	for _, hunk := range file.change.Hunks {
		for _, line := range hunk.Lines {
			if line.Op != change.Keep && !isBlankOrComment(line.Text) {
				return len(file.defs) == 0 || slices.ContainsFunc(file.defs, func(def *focusDef) bool { return def.code })
			}
		}
	}
	return false
}
