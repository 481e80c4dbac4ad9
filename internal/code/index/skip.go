package index

import (
	"errors"
	"path"
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/base/classify"
	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/sys/snapshot"
)

// MaxFileSize bounds an indexed file. Beyond it lie data and bundles, not code that people write.
const MaxFileSize = 1 << 20

// Reason is why a file is not indexed.
type Reason string

// The reasons, as a user reads them.
const (
	Binary     Reason = "binary"
	Excluded   Reason = "excluded by the config"
	Finding    Reason = "a stored finding"
	Lockfile   Reason = "lockfile"
	Minified   Reason = "minified"
	Missing    Reason = "content is missing from this clone"
	Submodule  Reason = "submodule"
	Symlink    Reason = "symbolic link, not followed"
	TooLarge   Reason = "over 1 MiB"
	Unreadable Reason = "could not be read or parsed"
	Vendored   Reason = "vendored"
)

// Skip is a file that is not indexed.
type Skip struct {
	Path   string
	Reason Reason
}

// skipByPath gives the reason, if any, not to read an entry at all.
func skipByPath(snap *snapshot.Snapshot, entry snapshot.File, exclude func(string) bool) Reason {
	switch {
	case entry.Mode == snapshot.Submodule:
		return Submodule
	case exclude != nil && exclude(entry.Path):
		return Excluded
	case snap.Vendored(entry.Path):
		return Vendored
	case entry.Mode == snapshot.Symlink:
		return Symlink
	case classify.Finding(entry.Path):
		return Finding
	case classify.Lockfile(entry.Path):
		return Lockfile
	case classify.FormatOf(entry.Path).Kind == classify.Binary:
		return Binary
	}
	return ""
}

func skipByError(err error) Reason {
	if errors.Is(err, snapshot.ErrMissing) {
		return Missing
	}
	return Unreadable
}

// skipByContent gives the reason, if any, not to index a file that was read.
func skipByContent(s *header) Reason {
	switch {
	case s.has(flagBinary):
		return Binary
	case s.has(flagMinified):
		return Minified
	case s.has(flagTooLarge):
		return TooLarge
	}
	return ""
}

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
