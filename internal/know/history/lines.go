package history

import (
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"hash/fnv"
	"maps"
	"slices"
	"sort"
	"time"

	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/sys/change"
	"github.com/dossier/dossier/internal/sys/git"
	"github.com/dossier/dossier/internal/sys/snapshot"
)

const (
	churnKey = "history/lines/2"
	// maxChurns bounds the cached line counts. Past it, only those in use are kept.
	maxChurns = 500_000
)

// churn is the lines that one commit added to one file and deleted from it.
type churn struct{ added, deleted int64 }

// revision is one commit's edit to one file.
type revision struct {
	record       *record
	path, from   string
	key          int64
	oldID, newID string
	churn
	known bool
}

// countLines fills in the files' added and deleted lines, and returns how many edits it could not count.
func (h *History) countLines(ctx context.Context, files []Hotspot, since time.Time) (uncounted int, err error) {
	cached := decodeChurns(h.store.Get(churnKey))
	byFile := make([][]*revision, len(files))
	var unknown []*revision
	for i, file := range files {
		byFile[i] = h.revisions(file.Path, since)
		for _, r := range byFile[i] {
			if r.churn, r.known = cached[r.key]; !r.known {
				unknown = append(unknown, r)
			}
		}
	}
	if err := h.findBlobs(ctx, unknown); err != nil {
		return 0, err
	}
	snapshot.InParallel(len(files), func(i int) { h.diffRevisions(ctx, byFile[i]) })
	if ctx.Err() != nil {
		return 0, ctx.Err()
	}
	if len(cached) > maxChurns {
		clear(cached)
	}
	for i, revisions := range byFile {
		for _, r := range revisions {
			if r.known {
				cached[r.key] = r.churn
				files[i].Added += int(r.added)
				files[i].Deleted += int(r.deleted)
			} else {
				uncounted++
			}
		}
	}
	if uncounted < len(unknown) {
		h.store.Put(churnKey, encodeChurns(cached))
	}
	return uncounted, nil
}

// revisions lists the edits to a file under any of its names, newest first.
func (h *History) revisions(path string, since time.Time) []*revision {
	var revisions []*revision
	for _, c := range h.since(path, since) {
		for i, e := range c.record.edits {
			if c.present[i] == path {
				sum := fnv.New64a()
				sum.Write([]byte(c.record.id + e.path + "\x00" + e.from))
				revisions = append(revisions, &revision{record: c.record, path: e.path, from: e.from, key: int64(sum.Sum64())})
			}
		}
	}
	return revisions
}

// findBlobs asks git again for the blob ids, which would triple the size of every record.
func (h *History) findBlobs(ctx context.Context, revisions []*revision) error {
	byCommit := map[*record][]*revision{}
	for _, r := range revisions {
		byCommit[r.record] = append(byCommit[r.record], r)
	}
	// Neighbours in time share most of their trees.
	records := newestFirst(slices.Collect(maps.Keys(byCommit)))
	sort.Sort(records)
	return forEachDiff(ctx, h.repo, records, func(commit *record, deltas []git.Delta) {
		for _, r := range byCommit[commit] {
			for _, delta := range deltas {
				if delta.Path == r.path {
					r.newID = delta.NewID
				}
				if delta.Path == cmp.Or(r.from, r.path) {
					r.oldID = delta.OldID
				}
			}
		}
	})
}

// diffRevisions counts the lines of one file's unknown revisions. Git's own
// count would die at the first blob that the clone lacks.
func (h *History) diffRevisions(ctx context.Context, revisions []*revision) {
	var lastID, lastText string // one revision's old side is most often the next one's new side
	read := func(id string) (string, error) {
		if id == lastID {
			return lastText, nil
		}
		if id == "" {
			return "", nil
		}
		raw, err := h.repo.Read(ctx, id, snapshot.MaxTextSize)
		if err != nil {
			return "", err
		}
		content, ok := text.Decode(raw)
		if !ok {
			return "", snapshot.ErrBinary
		}
		lastID, lastText = id, content
		return content, nil
	}
	for _, r := range revisions {
		if r.known || r.oldID == r.newID {
			r.known = r.known || r.newID != ""
			continue
		}
		after, err := read(r.newID)
		var before string
		if err == nil {
			before, err = read(r.oldID)
		}
		if err == nil {
			added, deleted := change.CountLines(before, after)
			r.churn = churn{int64(added), int64(deleted)}
		}
		r.known = err == nil || errors.Is(err, snapshot.ErrBinary) || errors.Is(err, snapshot.ErrTooLarge)
	}
}

func encodeChurns(churns map[int64]churn) []byte {
	var out []byte
	for key, c := range churns {
		out = binary.AppendVarint(binary.AppendVarint(binary.AppendVarint(out, key), c.added), c.deleted)
	}
	return addChecksum(out)
}

func decodeChurns(value []byte) map[int64]churn {
	churns := map[int64]churn{}
	for d := (decoder{rest: checkChecksum(value)}); len(d.rest) > 0; {
		key, c := d.number(), churn{d.number(), d.number()}
		if d.failed {
			break
		}
		churns[key] = c
	}
	return churns
}
