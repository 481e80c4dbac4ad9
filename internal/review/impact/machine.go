package impact

import (
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/base/classify"
	"github.com/dossier/dossier/internal/code/index"
	"github.com/dossier/dossier/internal/sys/change"
)

// machineWritten says why a changed file's lines are not worth reading, if they are not.
// A change cannot hide a written file by giving it a header, a long line, a new name or a licence beside it.
func (im *Impact) machineWritten(changed *change.File) string {
	if changed.Status == change.Deleted {
		return im.Old.machineWritten(changed.Path)
	}
	switch reason := im.New.machineWritten(changed.Path); {
	case changed.Status != change.Added && im.Old.machineWritten(changed.OldPath) == "",
		changed.Status == change.Added && reason == "vendored" && !im.Old.Snapshot().Vendored(changed.Path):
		return ""
	default:
		return reason
	}
}

func (s *Side) machineWritten(path string) string {
	switch file := s.File(path); {
	case classify.Lockfile(path):
		return "lockfile"
	case s.Snapshot().Vendored(path):
		return "vendored"
	case classify.Generated(path), classify.Finding(path), file != nil && file.Generated:
		return "generated"
	case s.whySkipped(path) == index.Minified:
		return "minified"
	}
	return ""
}

// whySkipped is "" for a file that is indexed or absent.
func (s *Side) whySkipped(path string) index.Reason {
	if i, found := slices.BinarySearchFunc(s.Skipped(), path, func(skip index.Skip, path string) int { return strings.Compare(skip.Path, path) }); found {
		return s.Skipped()[i].Reason
	}
	return ""
}
