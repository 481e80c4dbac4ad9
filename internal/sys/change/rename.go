package change

import (
	"cmp"
	"context"
	"hash/fnv"
	"path"
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/sys/snapshot"
)

const (
	// minSimilarity is the share of its text that a renamed file keeps, as in git.
	minSimilarity = 0.5
	// maxRenamePairs bounds the comparisons. Past it, only files of the same name are compared.
	maxRenamePairs = 250_000
)

// renames pairs deleted files with added ones.
type renames struct {
	from  map[string]string // old path by new path
	moved map[string]bool   // the old paths
}

func (r renames) pair(deleted, added string) {
	if _, taken := r.from[added]; !taken && !r.moved[deleted] {
		r.from[added], r.moved[deleted] = deleted, true
	}
}

// Renames pairs deleted files with the added ones that they became, and returns
// the old paths by new path. Files that cannot be read pair only by id.
func Renames(ctx context.Context, deleted, added *snapshot.Snapshot) map[string]string {
	return findRenames(ctx, deleted, added, deleted.Files(), added.Files()).from
}

func findRenames(ctx context.Context, before, after *snapshot.Snapshot, deleted, added []snapshot.File) renames {
	r := renames{from: map[string]string{}, moved: map[string]bool{}}
	// Among identical files, those that keep their name pair first.
	r.pairBy(deleted, added, func(file snapshot.File) string { return file.ID + path.Base(file.Path) })
	r.pairBy(deleted, added, func(file snapshot.File) string {
		if file.ID == snapshot.BlobID(nil) { // one empty file is no sign of another
			return file.Path
		}
		return file.ID
	})
	deleted = slices.DeleteFunc(slices.Clone(deleted), func(file snapshot.File) bool { return r.moved[file.Path] })
	added = slices.DeleteFunc(slices.Clone(added), func(file snapshot.File) bool { return r.from[file.Path] != "" })
	pairs := candidatePairs(deleted, added)
	if len(pairs) == 0 {
		return r
	}
	olds, news := fingerprints(ctx, before, deleted), fingerprints(ctx, after, added)
	snapshot.InParallel(len(pairs), func(i int) {
		pairs[i].similarity = olds[pairs[i].deleted].similarity(news[pairs[i].added])
	})
	pairs = slices.DeleteFunc(pairs, func(p candidatePair) bool { return p.similarity < minSimilarity })
	slices.SortStableFunc(pairs, func(a, b candidatePair) int { return cmp.Compare(b.similarity+b.bonus, a.similarity+a.bonus) })
	for _, p := range pairs {
		r.pair(deleted[p.deleted].Path, added[p.added].Path)
	}
	return r
}

func (r renames) pairBy(deleted, added []snapshot.File, key func(snapshot.File) string) {
	waiting := map[string][]string{}
	for _, file := range deleted {
		if !r.moved[file.Path] {
			waiting[key(file)] = append(waiting[key(file)], file.Path)
		}
	}
	for _, file := range added {
		if paths := waiting[key(file)]; len(paths) > 0 && r.from[file.Path] == "" {
			r.pair(paths[0], file.Path)
			waiting[key(file)] = paths[1:]
		}
	}
}

type candidatePair struct {
	deleted, added    int
	similarity, bonus float64
}

func candidatePairs(deleted, added []snapshot.File) []candidatePair {
	const sameNameBonus = 0.1
	byName := len(deleted)*len(added) > maxRenamePairs
	key := func(file snapshot.File) string {
		if byName {
			return path.Base(file.Path)
		}
		return ""
	}
	groups := map[string][]int{}
	for i, file := range deleted {
		groups[key(file)] = append(groups[key(file)], i)
	}
	var pairs []candidatePair
	for j, file := range added {
		if len(pairs) > maxRenamePairs {
			break
		}
		for _, i := range groups[key(file)] {
			pair := candidatePair{deleted: i, added: j}
			if path.Base(deleted[i].Path) == path.Base(file.Path) {
				pair.bonus = sameNameBonus
			}
			pairs = append(pairs, pair)
		}
	}
	return pairs
}

func fingerprints(ctx context.Context, from *snapshot.Snapshot, files []snapshot.File) []fingerprint {
	prints := make([]fingerprint, len(files))
	snapshot.InParallel(len(files), func(i int) {
		if ctx.Err() != nil {
			return
		}
		// What cannot be read is like nothing, and LFS pointers are all alike.
		if content, err := from.Text(files[i].Path); err == nil && !strings.HasPrefix(content, snapshot.LFSPointerPrefix) {
			prints[i] = fingerprintOf(content)
		}
	})
	return prints
}

// fingerprint is a text's lines without their order or indentation.
type fingerprint struct {
	lines []uint64 // sorted: a hash in the high half, a length in the low
	size  int
}

func fingerprintOf(content string) fingerprint {
	var f fingerprint
	sum := fnv.New32a()
	for line := range strings.Lines(content) {
		if line = strings.TrimSpace(line); line != "" {
			sum.Reset()
			sum.Write([]byte(line))
			f.lines = append(f.lines, uint64(sum.Sum32())<<32|uint64(len(line)))
			f.size += len(line)
		}
	}
	slices.Sort(f.lines)
	return f
}

// similarity is the share of the larger text that the other has too, from 0 to 1.
func (f fingerprint) similarity(g fingerprint) float64 {
	shared := 0
	for x, y := f.lines, g.lines; len(x) > 0 && len(y) > 0; {
		switch {
		case x[0] < y[0]:
			x = x[1:]
		case y[0] < x[0]:
			y = y[1:]
		default:
			shared += int(uint32(x[0]))
			x, y = x[1:], y[1:]
		}
	}
	return float64(shared) / float64(max(f.size, g.size, 1))
}
