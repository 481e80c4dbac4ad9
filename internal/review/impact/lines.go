package impact

import (
	"slices"
	"sort"

	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/sys/change"
)

// LineBefore is where a line of the new side was; its number is 0 if the change added it.
func (im *Impact) LineBefore(path string, line int) (string, int) {
	file := im.File(path)
	if file == nil {
		return path, line
	}
	return file.Change.OldPath, across(file.Change.Hunks, line, func(l change.Line) (int, int) { return l.New, l.Old })
}

// LineAfter is where a line of the old side is now; its number is 0 if the change removed it.
func (im *Impact) LineAfter(oldPath string, line int) (string, int) {
	file := im.OldFile(oldPath)
	switch {
	case file != nil && file.Change.Status != change.Deleted:
		return file.Path, across(file.Change.Hunks, line, func(l change.Line) (int, int) { return l.Old, l.New })
	case file == nil && im.New.File(oldPath) == im.Old.File(oldPath):
		return oldPath, line
	}
	return oldPath, 0 // deleted, or changed but left out of the dossier
}

// across takes a line's number through the hunks; sides gives a hunk line's number here and there.
func across(hunks []change.Hunk, line int, sides func(change.Line) (from, to int)) int {
	// An empty side starts at the line before it.
	starts := func(h change.Hunk) (from, to int) {
		return sides(change.Line{Old: h.OldStart + convert.Bit(h.OldLines == 0), New: h.NewStart + convert.Bit(h.NewLines == 0)})
	}
	after, _ := slices.BinarySearchFunc(hunks, line+1, func(h change.Hunk, line int) int {
		from, _ := starts(h)
		return from - line
	})
	if after == 0 {
		return line
	}
	from, to := starts(hunks[after-1])
	shift := to - from
	for _, l := range hunks[after-1].Lines {
		switch from, to := sides(l); {
		case from == line:
			return to
		case from > line:
			return line + shift
		case from == 0:
			shift++
		case to == 0:
			shift--
		}
	}
	return line + shift
}

// ReferenceBefore finds a reference on the old side, or gives -1 if its line is new.
func (im *Impact) ReferenceBefore(path string, r *facts.Reference) (oldPath string, index int) {
	oldPath, line := im.LineBefore(path, r.Line)
	parsed := im.Old.Facts(oldPath)
	if parsed == nil {
		return oldPath, -1
	}
	// A line may have several references that are alike.
	now := im.New.Facts(path)
	nth := max(slices.IndexFunc(likeOnLine(now, r, r.Line), func(i int) bool { return &now.References[i] == r }), 0)
	if old := likeOnLine(parsed, r, line); nth < len(old) {
		return oldPath, old[nth]
	}
	return oldPath, -1
}

func likeOnLine(parsed *facts.File, r *facts.Reference, line int) (found []int) {
	all := parsed.References
	for i := sort.Search(len(all), func(i int) bool { return all[i].Line >= line }); i < len(all) && all[i].Line == line; i++ {
		if all[i].Name == r.Name && all[i].Use == r.Use && all[i].Args == r.Args {
			found = append(found, i)
		}
	}
	return found
}
