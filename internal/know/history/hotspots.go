package history

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/sys/snapshot"
)

// HotspotOptions choose the files that Hotspots reports.
type HotspotOptions struct {
	Scope
	MinCommits int
	Lines      func(path string) int // a file's present length; 0 if it is not text. It is called concurrently
}

// Hotspot is a file that changes often.
type Hotspot struct {
	Path           string
	Commits        int
	Added, Deleted int
	Lines          int
	Score          float64 // activity times the logarithm of length, as a share of the first file's
}

// Hotspots is the files that change most.
type Hotspots struct {
	Files     []Hotspot // by falling score
	Total     int       // before the limit
	Uncounted int       // edits whose lines are not counted, as the clone lacks their content
	Empty     string    // if there are none, why, as a sentence
}

// Hotspots reports the files that change most. Their order does not depend on
// line counts, which are slow to mine, so only the files reported are counted.
func (h *History) Hotspots(ctx context.Context, opts HotspotOptions) (Hotspots, error) {
	var files []Hotspot
	most := 0
	for path := range h.touches {
		if !opts.holds(path) || !opts.Exists(path) {
			continue
		}
		commits := h.since(path, opts.Since)
		if most = max(most, len(commits)); len(commits) >= max(opts.MinCommits, 1) {
			files = append(files, Hotspot{Path: path, Commits: len(commits), Score: activityOf(path, commits)})
		}
	}
	switch {
	case most == 0:
		return Hotspots{Empty: "No commit touched these files" + opts.period() + "."}, nil
	case len(files) == 0:
		return Hotspots{Empty: fmt.Sprintf("No file reaches --min-commits %d; the busiest has %d.", opts.MinCommits, most)}, nil
	}
	snapshot.InParallel(len(files), func(i int) {
		files[i].Lines = opts.Lines(files[i].Path)
		files[i].Score *= math.Log2(float64(files[i].Lines + 2))
	})
	slices.SortFunc(files, func(a, b Hotspot) int { return cmp.Or(cmp.Compare(b.Score, a.Score), strings.Compare(a.Path, b.Path)) })
	result := Hotspots{Files: limited(files, opts.Limit), Total: len(files)}
	top := files[0].Score
	for i := range result.Files {
		result.Files[i].Score /= top
	}
	var err error
	result.Uncounted, err = h.countLines(ctx, result.Files, opts.Since)
	return result, err
}

func activityOf(path string, commits []*commit) float64 {
	sum := 0.0
	for _, c := range commits {
		sum += c.activity()
	}
	if isBookkeeping(path) {
		return sum * discount
	}
	return sum
}
