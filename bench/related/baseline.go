package main

import (
	"cmp"
	"context"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/dossier/dossier/bench/internal/replay"
	"github.com/dossier/dossier/internal/base/classify"
	"github.com/dossier/dossier/internal/code/search"
	"github.com/dossier/dossier/internal/sys/change"
)

// fusedBaseline ranks source files by three simple means, fused by reciprocal
// rank: same stem then same folder, BM25 of the diff, and decayed co-change.
func fusedBaseline(ctx context.Context, repo *replay.Repo, c *change.Change) ([]string, error) {
	view, err := repo.Last.View(ctx)
	if err != nil {
		return nil, err
	}
	past, err := repo.Last.RecentHistory(ctx)
	if err != nil {
		return nil, err
	}
	open := func(path string) bool {
		return view.File(path) != nil && view.File(path).Language != nil && !slices.Contains(c.Touched, path)
	}
	naming, coChange := map[string]float64{}, map[string]float64{}
	var diff strings.Builder
	for _, changed := range c.Files {
		for _, file := range view.Files() {
			if classify.Subject(file.Path) == classify.Subject(changed.Path) {
				naming[file.Path] += 100
			}
			if path.Dir(file.Path) == path.Dir(changed.Path) {
				naming[file.Path]++
			}
		}
		for _, partner := range past.Partners(changed.Path, open) {
			coChange[partner.Path] += partner.Weight
		}
		for _, hunk := range changed.Hunks {
			for _, line := range hunk.Lines {
				if line.Op != change.Keep {
					diff.WriteString(line.Text + "\n")
				}
			}
		}
	}
	fused := map[string]float64{}
	for _, scores := range []map[string]float64{naming, coChange, search.New(view).FileScores(diff.String())} {
		maps.DeleteFunc(scores, func(path string, _ float64) bool { return !open(path) })
		for rank, path := range best(scores, len(scores)) {
			fused[path] += 1 / float64(61+rank)
		}
	}
	return best(fused, 20), nil
}

func best(scores map[string]float64, limit int) []string {
	paths := slices.SortedFunc(maps.Keys(scores), func(a, b string) int { return cmp.Or(cmp.Compare(scores[b], scores[a]), cmp.Compare(a, b)) })
	return paths[:min(len(paths), limit)]
}
