package forge

import (
	"slices"
	"strconv"
	"strings"

	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/review/verify"
	"github.com/dossier/dossier/internal/sys/change"
)

// A diffFile is the lines of a file that a pull request shows.
type diffFile struct {
	oldPath string
	hunks   [][]change.Line
}

var hunkHeader = text.Pattern(`^@@ -(\d+)(?:,\d+)? \+(\d+)`)

// parseHunks numbers the lines of one file's patch.
func parseHunks(patch string) (hunks [][]change.Line) {
	var old, now int
	for row := range strings.Lines(patch) {
		if starts := hunkHeader().FindStringSubmatch(row); starts != nil {
			old, _ = strconv.Atoi(starts[1])
			now, _ = strconv.Atoi(starts[2])
			hunks = append(hunks, nil)
		}
		line := change.Line{Op: change.Op(row[0])}
		if line.Op == change.Keep || line.Op == change.Remove {
			line.Old, old = old, old+1
		}
		if line.Op == change.Keep || line.Op == change.Add {
			line.New, now = now, now+1
		}
		if hunks != nil && line.Old+line.New > 0 {
			hunks[len(hunks)-1] = append(hunks[len(hunks)-1], line)
		}
	}
	return hunks
}

// Inline is a comment on a line of the diff.
type Inline struct {
	Path string `json:"path"`
	Line int    `json:"line"` // the last of those that it is about
	Side string `json:"side"`
	Body string `json:"body"`
}

// A draft is an inline comment with all that any forge wants to know of its place.
type draft struct {
	Inline
	id      string // of its entry
	oldPath string
	first   int
	last    change.Line
}

func (d draft) onOldSide() bool { return d.Side == verify.Old }

// place puts a remark on those of its lines that one hunk shows, if there are any.
func (f diffFile) place(r Remark) (d draft, shown bool) {
	number := func(line change.Line) int { return line.New }
	if r.Side == verify.Old {
		number = func(line change.Line) int { return line.Old * convert.Bit(line.Op == change.Remove) }
	}
	for _, hunk := range slices.Backward(f.hunks) {
		lines := convert.Filter(hunk, func(line change.Line) bool { return number(line) >= max(r.Line, 1) && number(line) <= r.EndLine })
		if lines != nil {
			last := lines[len(lines)-1]
			return draft{Inline: Inline{Path: r.Path, Line: number(last), Side: r.Side}, oldPath: f.oldPath, first: number(lines[0]), last: last}, true
		}
	}
	return draft{}, false
}
