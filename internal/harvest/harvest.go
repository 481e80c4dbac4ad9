// Package harvest takes the summary files that agents leave behind. It gives the edits that turn them into
// entries of the knowledge folder and put the files away.
//
// [Analyse] makes a plan and [Stage] turns a choice from it into edits. Neither
// writes. A preview and a run show and apply the same staged edits, and only the
// journal touches the tree.
package harvest

import (
	"time"

	"github.com/dossier/dossier/internal/harvest/journal"
	"github.com/dossier/dossier/internal/sys/snapshot"
)

const (
	scratchFolder = ".tmp"
	// ArchiveFolder holds a folder for each day's harvested files.
	ArchiveFolder = scratchFolder + "/archive/harvested"
)

// A workspace is what a harvest reads of the project, as plain values.
type workspace struct {
	journal.Place
	Files     *snapshot.Snapshot // the working tree, without what git ignores
	Committed *snapshot.Snapshot // HEAD; nil outside git
	Knowledge string             // the folder
	// ShowsArchive says that git would list the archive, as files for the next commit.
	ShowsArchive bool
	Governs      func(path string) bool
	Excludes     func(path string) bool
	Now          time.Time
}

func (p workspace) date() string { return p.Now.Format(time.DateOnly) }

// How sure the scan is that a file is an agent's summary.
const (
	Likely   = "likely"
	Possible = "possible"
)

// SkipKind is the kind of an item that is not offered.
const SkipKind = "skip"

// covered reports whether "all" takes in the file.
func (f File) covered() bool { return f.Certainty == Likely || f.Named }
