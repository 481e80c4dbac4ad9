package history

import (
	"context"
	"sort"
	"strings"
	"time"

	"github.com/dossier/dossier/internal/base/text"
)

// largestTraced bounds the files whose past is read, in bytes.
const largestTraced = 1 << 20

// Origin is the commit that wrote a line.
type Origin struct {
	Commit  string
	Date    time.Time
	Message string
}

// Origins finds the commits that added these lines to a file, whatever their spacing; each must occur there once. A line has
// none if it came with the file, or before the commits that were read. Unlike git blame, it reads only a few versions for each.
func (h *History) Origins(ctx context.Context, path string, lines []string) map[string]Origin {
	revisions, origins := h.revisions(path, time.Time{}), map[string]Origin{}
	versions := map[Version]string{}
	read := func(version Version) (content string, known bool) {
		if _, ok := versions[version]; !ok {
			raw, _ := h.repo.ReadFile(ctx, version.Commit, version.Path, largestTraced) // a clone may lack it
			versions[version], _ = text.Decode(raw)
		}
		return versions[version], versions[version] != ""
	}
	for _, line := range lines {
		lacking := sort.Search(len(revisions), func(i int) bool {
			content, _ := read(Version{revisions[i].record.id, revisions[i].path})
			return !holds(content, line)
		})
		if lacking == 0 || len(revisions[lacking-1].record.parents) == 0 {
			continue
		}
		// Where branches took turns at the file, the version before this one need not be its parent's.
		r := revisions[lacking-1]
		if before, known := read(Version{r.record.parents[0], r.path}); known && !holds(before, line) {
			if origin, ok := h.origin(ctx, r.record); ok {
				origins[line] = origin
			}
		}
	}
	return origins
}

func (h *History) origin(ctx context.Context, r *record) (Origin, bool) {
	raw, _ := h.repo.Read(ctx, r.id, largestTraced)
	commit, _ := text.Decode(raw)
	_, message, ok := strings.Cut(commit, "\n\n")
	return Origin{r.id, time.Unix(r.time, 0).UTC(), message}, ok
}

func holds(content, line string) bool {
	words := strings.Fields(line)
	longest := ""
	for _, word := range words {
		if len(word) > len(longest) {
			longest = word
		}
	}
	for other := range strings.Lines(content) {
		if strings.Contains(other, longest) && text.Squeeze(other) == strings.Join(words, " ") {
			return true
		}
	}
	return false
}
