package review

import (
	"github.com/dossier/dossier/internal/base/classify"
	"github.com/dossier/dossier/internal/base/tokens"
	"github.com/dossier/dossier/internal/sys/change"
)

// lineOverhead is about what a line's mark, number and end take, in tokens.
const lineOverhead = 5

// divideLongHunks cuts each hunk that would take over a third of the budget
// into pieces, so that a large new file is shown in part and not dropped whole.
func divideLongHunks(c *change.Change, budget int) {
	for i := range c.Files {
		if file := &c.Files[i]; file.Status == change.Renamed || !classify.Lockfile(file.Path) && (!c.Old.Vendored(file.Path) || !c.New.Vendored(file.Path)) {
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
	// An empty side starts at the line before it, as in a unified diff.
	oldBefore, newBefore := hunk.OldStart-min(hunk.OldLines, 1), hunk.NewStart-min(hunk.NewLines, 1)
	for rest := hunk.Lines; len(rest) > 0; {
		var piece change.Hunk
		n, changed := 0, false
		for size := 0; n < len(rest); n++ {
			if size += tokens.Count(rest[n].Text) + lineOverhead; size > limit && n > 0 {
				break
			}
			changed = changed || rest[n].Op != change.Keep
			piece.OldLines += min(rest[n].Old, 1)
			piece.NewLines += min(rest[n].New, 1)
		}
		piece.Lines, rest = rest[:n], rest[n:]
		piece.OldStart, piece.NewStart = oldBefore+min(piece.OldLines, 1), newBefore+min(piece.NewLines, 1)
		oldBefore, newBefore = oldBefore+piece.OldLines, newBefore+piece.NewLines
		if changed {
			pieces = append(pieces, piece)
		}
	}
	return pieces
}
