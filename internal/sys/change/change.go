// Package change takes a request that names a change: revisions, the staged files, a patch or nothing. It gives
// the snapshots before and after, the hunks of each file, and the snapshot whose rules judge them.
package change

import "github.com/dossier/dossier/internal/sys/snapshot"

// Request names a change. The zero value means the working tree against its
// merge base with the target branch or, if that is empty, the last commit.
type Request struct {
	Base      string   // the target; found unasked when empty
	Head      string   // a revision in place of the working tree
	Commit    string   // one commit, against its first parent
	Staged    bool     // git's index against HEAD, or against Base if given
	Patch     []byte   // a unified diff; nil when there is none
	Only      []string // globs that a changed path must match
	Exclude   []string // globs that it must not match
	RulesFrom string   // the revision to take rules from
	// Gate is set when an exit code depends on the answer: an empty change
	// stays empty, and uncommitted edits to rules do not count.
	Gate bool
}

// Change is the difference between two snapshots.
type Change struct {
	Base        string // the commit that Old is or rests on, where history starts; empty if there is none
	Head        string // the commit that New is; empty if New is uncommitted
	Description string // what is compared with what, for a reader

	Old, New *snapshot.Snapshot
	// Rules is where the rules, config and instructions that judge the change come from.
	Rules *snapshot.Snapshot

	Files    []File          // by path, after Only and Exclude
	Touched  []string        // every path that differs, before Only and Exclude
	Messages []Message       // of the change's commits, oldest first
	Notes    []string        // what a reader should know about how the change was chosen
	Skipped  []snapshot.Skip // changed paths whose content cannot be shown
}

// Message is what an author said of one commit.
type Message struct {
	Commit string
	Text   string
}

// Status is what a change did to a file.
type Status string

// The statuses, as JSON spells them.
const (
	Added    Status = "added"
	Modified Status = "modified"
	Deleted  Status = "deleted"
	Renamed  Status = "renamed"
)

// File is one changed file.
type File struct {
	Path    string // for a deleted file, the path that it had
	OldPath string // its path in Old; empty for an added file
	Status  Status
	Hunks   []Hunk
	Note    string // what hunks cannot say: "binary", "made executable", "line ends only"
	// Doubtful is set if either side is not Unicode, so that its letters may be wrong.
	Doubtful bool
}

// Hunk is a run of changed lines with up to three unchanged lines around it.
// Its four numbers are those of a unified diff's header.
type Hunk struct {
	OldStart, OldLines int
	NewStart, NewLines int
	Lines              []Line
}

// Op is a line's mark in a unified diff.
type Op byte

// The three marks.
const (
	Keep   Op = ' '
	Add    Op = '+'
	Remove Op = '-'
)

// Line is one line of a hunk. Old or New is 0 on the side that lacks it.
type Line struct {
	Op       Op
	Old, New int
	Text     string
}
