package review

import (
	"github.com/dossier/dossier/internal/base/classify"
	"github.com/dossier/dossier/internal/base/tokens"
	"github.com/dossier/dossier/internal/sys/change"
)

// lineOverhead is about what a line's mark, number and end take, in tokens.
const lineOverhead = 5

// divideLongHunks cuts each hunk of some files that would take over a third of the budget
// into pieces, so that a large new file is shown in part and not dropped whole.
func divideLongHunks(c *change.Change, files []change.File, budget int) {
	for i := range files {
		if file := &files[i]; file.Status == change.Renamed || !classify.Lockfile(file.Path) && (!c.Old.Vendored(file.Path) || !c.New.Vendored(file.Path)) {
			var pieces []change.Hunk
			for _, hunk := range file.Hunks {
				pieces = append(pieces, divide(hunk, budget/3)...)
			}
			file.Hunks = pieces
		}
	}
}

func divide(hunk change.Hunk, limit int) []change.Hunk {
	bytes := 0
	for _, line := range hunk.Lines {
		bytes += len(line.Text) + lineOverhead
	}
	if bytes <= limit { // a token is at least a byte
		return []change.Hunk{hunk}
	}
	var pieces []change.Hunk
	for from, to := 0, 0; from < len(hunk.Lines); from = to {
		changed := false
		for size := 0; to < len(hunk.Lines); to++ {
			if size += tokens.Count(hunk.Lines[to].Text) + lineOverhead; size > limit && to > from {
				break
			}
			changed = changed || hunk.Lines[to].Op != change.Keep
		}
		if changed {
			pieces = append(pieces, hunk.Slice(from, to))
		}
	}
	return pieces
}
