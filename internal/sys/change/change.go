// Package change takes a request that names a change: revisions, the staged files, a patch or nothing. It gives
// the snapshots before and after, the hunks of each file, and the snapshot whose rules judge them.
package change

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/dossier/dossier/internal/sys/snapshot"
)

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

// Lines lists those of all hunks, in order.
func (f File) Lines() (lines []Line) {
	for _, hunk := range f.Hunks {
		lines = append(lines, hunk.Lines...)
	}
	return lines
}

// Hunk is a run of changed lines with up to three unchanged lines around it.
// Its four numbers are those of a unified diff's header.
type Hunk struct {
	OldStart, OldLines int
	NewStart, NewLines int
	Lines              []Line
}

// Slice is the hunk that some of the lines make.
func (h Hunk) Slice(from, to int) Hunk {
	// An empty side starts at the line before it, as in a unified diff.
	part := Hunk{OldStart: h.OldStart - min(h.OldLines, 1), NewStart: h.NewStart - min(h.NewLines, 1), Lines: h.Lines[from:to]}
	for _, line := range h.Lines[:from] {
		part.OldStart, part.NewStart = max(part.OldStart, line.Old), max(part.NewStart, line.New)
	}
	for _, line := range part.Lines {
		part.OldLines, part.NewLines = part.OldLines+min(line.Old, 1), part.NewLines+min(line.New, 1)
	}
	part.OldStart, part.NewStart = part.OldStart+min(part.OldLines, 1), part.NewStart+min(part.NewLines, 1)
	return part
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

// Validate reports options that contradict each other and malformed globs.
func (r Request) Validate() error {
	given := map[string]bool{
		"--base": r.Base != "", "--head": r.Head != "", "--commit": r.Commit != "", "--staged": r.Staged, "--diff": r.Patch != nil,
	}
	for _, pair := range [][2]string{
		{"--commit", "--base"}, {"--commit", "--head"}, {"--commit", "--staged"}, {"--commit", "--diff"},
		{"--staged", "--head"}, {"--staged", "--diff"}, {"--diff", "--head"},
	} {
		if given[pair[0]] && given[pair[1]] {
			return fmt.Errorf("%s and %s name different changes; give only one of them", pair[0], pair[1])
		}
	}
	for _, glob := range slices.Concat(r.Only, r.Exclude) {
		if glob == "" || !doublestar.ValidatePattern(glob) {
			return fmt.Errorf("%q is not a valid glob; write one like 'src/**/*.go', and close every [ and {", glob)
		}
	}
	return nil
}

// selects reports whether Only and Exclude keep a file. Only may name either end of a rename.
func (r Request) selects(file File) bool {
	return (len(r.Only) == 0 || matchesAny(r.Only, file.Path) || matchesAny(r.Only, file.OldPath)) && !matchesAny(r.Exclude, file.Path)
}

// matchesAny reads globs as .gitignore does: one without a slash matches at any
// depth, and one that matches a folder matches all below it.
func matchesAny(globs []string, file string) bool {
	for _, glob := range globs {
		anchored := strings.Contains(strings.TrimSuffix(glob, "/"), "/")
		if glob = strings.TrimPrefix(path.Clean(glob), "/"); glob == "." {
			return true
		}
		for name := file; name != "" && name != "." && name != "/"; name = path.Dir(name) {
			// A path such as app/[id]/page.tsx also names itself, at the start of a glob too.
			rest, inFolder := strings.CutPrefix(glob, name+"/")
			if name == glob || inFolder && name != file && matchesAny([]string{"./" + rest}, file[len(name)+1:]) || doublestar.MatchUnvalidated(glob, name) || !anchored && doublestar.MatchUnvalidated(glob, path.Base(name)) {
				return true
			}
		}
	}
	return false
}
