// Package harvest turns the summary files that agents leave behind into entries
// of the knowledge folder, and then puts the files away.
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

// Project is where a harvest works.
type Project struct {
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

func (p Project) date() string { return p.Now.Format(time.DateOnly) }

// How sure the scan is that a file is an agent's summary.
const (
	Likely   = "likely"
	Possible = "possible"
)

// SkipKind is the kind of an item that is not offered.
const SkipKind = "skip"

// Plan is what the summaries hold. The root package documents its fields.
type Plan struct {
	Files   []File
	Items   []Item
	Todos   []Todo
	Skipped []snapshot.Skip
}

// File is a summary.
type File struct {
	Path       string
	Size       int64
	Modified   time.Time
	Certainty  string
	Named      bool
	Reasons    []string
	LinkedFrom []string
	SHA256     string
}

// Covered reports whether "all" takes in the file.
func (f File) Covered() bool { return f.Certainty == Likely || f.Named }

// Item is a section of a summary.
type Item struct {
	ID          string
	Source      string
	StartLine   int
	EndLine     int
	Kind        string
	Title       string
	Target      string
	Creates     bool
	Skip        string
	Guess       string
	Topic       string
	Preview     string
	Text        string
	Shortened   bool
	About       []string
	Notes       []string
	Fingerprint string
}

// Todo is a task that a summary leaves open.
type Todo struct {
	Source string
	Line   int
	Text   string
}
