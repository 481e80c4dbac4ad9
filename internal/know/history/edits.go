package history

import (
	"cmp"
	"context"
	"slices"
	"sort"
	"time"

	"github.com/dossier/dossier/internal/base/text"
)

// Edit is what one commit did to one file.
type Edit struct {
	Version
	Before  Version // the file in the commit's parent; zero if there is no parent
	Date    time.Time
	Files   []string // all that the commit touched, by today's paths; the caller must not change the list
	Routine bool     // a sweep, a release or a bot's commit
}

// Edits lists, newest first, the edits to the file with this path today.
func (h *History) Edits(path string) []Edit {
	var edits []Edit
	for _, at := range h.touches[path] {
		c := &h.commits[at]
		own := c.record.edits[slices.Index(c.present, path)]
		e := Edit{Version: Version{c.record.id, own.path}, Date: time.Unix(c.record.time, 0).UTC(), Files: c.Files, Routine: !c.counted}
		if len(c.record.parents) > 0 {
			e.Before = Version{c.record.parents[0], cmp.Or(own.from, own.path)}
		}
		edits = append(edits, e)
	}
	return edits
}

// Text is a version's content, or "" if it is absent, too large or not in this clone.
func (h *History) Text(ctx context.Context, version Version) string {
	if version.Commit == "" {
		return ""
	}
	raw, _ := h.repo.ReadFile(ctx, version.Commit, version.Path, largestTraced)
	content, _ := text.Decode(raw)
	return content
}

// EditsWith gives the edits from the newest back to the one that brought a line, whatever its spacing.
// There are none for a line that is not committed.
func (h *History) EditsWith(ctx context.Context, path, line string) []Edit {
	edits := h.Edits(path)
	return edits[:sort.Search(len(edits), func(i int) bool { return !holds(h.Text(ctx, edits[i].Version), line) })]
}
