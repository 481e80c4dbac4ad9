package index

import (
	"path"
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/base/classify"
	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/sys/snapshot"
)

// DistinctSkips sorts by path, and keeps the first reason for each.
func DistinctSkips(skips []snapshot.Skip) []snapshot.Skip {
	skips = slices.Clone(skips)
	slices.SortStableFunc(skips, func(a, b snapshot.Skip) int { return strings.Compare(a.Path, b.Path) })
	return slices.CompactFunc(skips, func(a, b snapshot.Skip) bool { return a.Path == b.Path })
}

// FoldSkips lists skipped files by path, with each vendored tree as one entry.
func FoldSkips(skips []Skip) []snapshot.Skip {
	var folded []snapshot.Skip
	trees := map[string]int{}
	for _, skip := range skips {
		if skip.Reason == Finding {
			skip.Path, skip.Reason = classify.FindingsFolder, "stored findings"
		}
		if skip.Reason != Vendored {
			folded = append(folded, snapshot.Skip{Path: skip.Path, Reason: string(skip.Reason)})
			continue
		}
		tree := path.Dir(skip.Path)
		for classify.Vendored(tree) {
			tree = path.Dir(tree)
		}
		trees[tree+"/"]++
	}
	for tree, files := range trees {
		folded = append(folded, snapshot.Skip{Path: tree, Reason: "vendored, " + text.Count(files, "file")})
	}
	return DistinctSkips(folded)
}
