// Package harvest takes the summary files that agents leave behind. It gives the edits that turn them into
// entries of the knowledge folder and put the files away.
//
// [analyse] makes a plan and [stage] turns a choice from it into edits. Neither
// writes. A preview and a run show and apply the same staged edits, and only the
// journal touches the tree.
package harvest

import (
	"time"

	"github.com/dossier/dossier/internal/harvest/distill"
	"github.com/dossier/dossier/internal/harvest/journal"
	"github.com/dossier/dossier/internal/project"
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

// Request says which summaries to harvest. The zero value scans the whole checkout.
type Request struct {
	Paths []string // files, which count as likely, or folders to scan
	// LLM, if set, sorts the sections, and shortens and joins entries. Each sentence of its text must be borne out by the summary.
	LLM *project.LLM
	// Plan, if set, is what was seen earlier. It stands in for the scan, and a source that has changed since is refused.
	Plan *Plan
}

// Plan is what the summaries hold, and where it would go. Its JSON can be saved and applied later.
type Plan struct {
	Schema int `json:"schema"`
	// Text is the plan for a person to choose from.
	Text string `json:"-"`

	Files   []File          `json:"files"` // newest first
	Items   []Item          `json:"items"` // those on offer first, the best first
	Todos   []Todo          `json:"todos"`
	Skipped []snapshot.Skip `json:"skipped"`
	// Interrupted says that a run has not finished. If it has died, the next [Apply] first rolls it back.
	Interrupted bool `json:"interrupted,omitempty"`

	signals map[string]distill.Signals // by ID
}

// File is a summary.
type File struct {
	Path       string    `json:"path"`
	Size       int64     `json:"size"`
	Modified   time.Time `json:"modified"`
	Certainty  string    `json:"certainty"` // "likely" or "possible"
	Named      bool      `json:"named"`     // in the request
	Reasons    []string  `json:"reasons"`
	LinkedFrom []string  `json:"linked_from"`
	SHA256     string    `json:"sha256"`
}

// Item is a section of a summary.
type Item struct {
	ID        string `json:"id"` // A to Z, then AA
	Source    string `json:"source"`
	StartLine int    `json:"start_line"`
	EndLine   int    `json:"end_line"`
	Kind      string `json:"kind"` // concept, example, guide, error, lookup or skip
	Title     string `json:"title"`
	Target    string `json:"target"`  // empty if it is skipped
	Creates   bool   `json:"creates"` // the target does not exist yet
	Skip      string `json:"skip"`    // why it is skipped; empty if it is not
	// Guess is the kind that a skipped item gets if it is approved by its ID all the same.
	Guess       string   `json:"guess,omitempty"`
	Topic       string   `json:"topic"` // the title of a new target
	Preview     string   `json:"preview"`
	Text        string   `json:"text"`      // the entry, in Markdown, with secrets masked
	Shortened   bool     `json:"shortened"` // the section says more
	About       []string `json:"about"`     // each PATH or PATH#SYMBOL
	Notes       []string `json:"notes"`
	Fingerprint string   `json:"fingerprint"`
	// Also is the other sections that were merged into it, or that it takes back.
	Also []Origin `json:"also,omitempty"`
	// Extends is the fingerprint of the entry in the target to which the text is added.
	Extends string `json:"extends,omitempty"`
	// Replaces is the entries that it takes back, each as PATH#FINGERPRINT.
	Replaces []string `json:"replaces,omitempty"`
}

// Origin is a section that an entry comes from.
type Origin struct {
	Source      string `json:"source"`
	StartLine   int    `json:"start_line"`
	EndLine     int    `json:"end_line"`
	Fingerprint string `json:"fingerprint"`
}

func (item *Item) origin() Origin {
	return Origin{item.Source, item.StartLine, item.EndLine, item.Fingerprint}
}

func (item *Item) origins() []Origin { return append([]Origin{item.origin()}, item.Also...) }

// Todo is a fault or a task that a summary leaves open.
type Todo = distill.Todo

// Choice is what a person approved.
type Choice struct {
	// Approve is "none", or any of: IDs, ranges such as "A-F", kinds, summaries' paths, and "all", which is what is
	// not skipped in the likely and the named files. "unlikely" is what only the ranking skips in those.
	// What follows "but" is taken out again.
	Approve string
	// Cleanup is what becomes of the files that were harvested: "archive", "delete" or "keep".
	Cleanup string
	// Unharvested extends Cleanup to the likely and named files from which nothing is taken.
	Unharvested bool
	// NoQueue keeps the open bugs and tasks out of the queue of findings.
	NoQueue bool
	// Edits replaces the text of items, by ID. An empty text withdraws the item.
	Edits map[string]string
}

// Report is what a run did, or would do.
type Report struct {
	Schema int `json:"schema"`
	// Text is the report for a person.
	Text string `json:"-"`

	Applied    bool     `json:"applied"`
	Entries    []Entry  `json:"entries"`
	Navigation []string `json:"navigation"` // the pages that change
	Sources    []Source `json:"sources"`
	Todos      []Todo   `json:"todos"`
	Queued     []Queued `json:"queued"`
	Notes      []string `json:"notes"`
	BytesFreed int64    `json:"bytes_freed"` // in the working tree, so not by archiving
}

// Queued is a finding made of what a summary leaves open.
type Queued struct {
	ID      string `json:"id"`
	Source  string `json:"source"`
	Line    int    `json:"line"`
	Summary string `json:"summary"`
}

// Entry is an item in its knowledge file.
type Entry struct {
	ID          string `json:"id"`
	Title       string `json:"title"`
	Path        string `json:"path"`
	Created     bool   `json:"created"`
	LinesBefore int    `json:"lines_before"`
	LinesAfter  int    `json:"lines_after"`
	Text        string `json:"text"` // the lines that are new
	// Preview is the entry as it is shown for approval.
	Preview string `json:"-"`
}

// Source is what becomes of a summary.
type Source struct {
	Path      string `json:"path"`
	Size      int64  `json:"size"`
	Harvested bool   `json:"harvested"`
	Action    string `json:"action"`       // archive, delete or keep
	To        string `json:"to,omitempty"` // in the archive
}

// Undo is what taking a run back did.
type Undo = journal.Undo
