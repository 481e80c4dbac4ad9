package forge

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/sys/change"
)

const (
	printSize = 6 // bytes
	// mostPrints is about how many a summary has room for. Beyond it, one stands for several lines.
	mostPrints = 2000
	// contextLines is how many are shown around an edit, as in any diff.
	contextLines = 3
)

type fingerprint [printSize]byte

func printOf(parts ...string) fingerprint {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return fingerprint(sum[:printSize])
}

func digest(parts ...string) string {
	sum := printOf(parts...)
	return hex.EncodeToString(sum[:])
}

// edits is a change by its content alone. It holds no line number and no commit, so it outlasts
// a rebase, a squash and a merge of the target, and needs none of the commits that those discard.
type edits struct {
	Grain int               `json:"grain"` // about how many changed lines a print stands for
	Files map[string][]byte `json:"files"` // the prints, one after another
}

// An edit is some changed lines of a file, by their places in all its hunks' lines.
type edit struct {
	print       fingerprint
	first, last int
}

// editsOf prints each changed line with its neighbours, so that a line which is taken out again or moved is noticed too.
// A group ends where a print says so, and thus stays the same when lines are added elsewhere.
func editsOf(file change.File, grain int) (all []edit) {
	lines := file.Lines()
	textAt := func(i int) string {
		if i < 0 || i >= len(lines) {
			return ""
		}
		return lines[i].Text
	}
	ended := true
	for i, line := range lines {
		if line.Op == change.Keep {
			continue
		}
		if ended {
			all = append(all, edit{first: i})
		}
		own, group := printOf(textAt(i-1), string(line.Op), line.Text, textAt(i+1)), &all[len(all)-1]
		group.print, group.last = printOf(string(group.print[:]), string(own[:])), i
		ended = (int(own[0])<<8|int(own[1]))%grain == 0
	}
	if len(lines) == 0 {
		all = []edit{{print: printOf(string(file.Status), file.OldPath, file.Note), last: -1}}
	}
	return all
}

// record prints a change. The files that were not reviewed keep the prints that they had.
func record(c *change.Change, before edits, unreviewed []string) edits {
	changed := 0
	for _, file := range c.Files {
		changed += len(file.Lines())
	}
	now := edits{Grain: 1, Files: map[string][]byte{}}
	for changed > mostPrints*now.Grain {
		now.Grain *= 2
	}
	for _, file := range c.Files {
		if !slices.Contains(unreviewed, file.Path) {
			for _, e := range editsOf(file, now.Grain) {
				now.Files[file.Path] = append(now.Files[file.Path], e.print[:]...)
			}
		} else if prints, has := before.Files[file.Path]; has && before.Grain == now.Grain {
			now.Files[file.Path] = prints
		}
	}
	return now
}

// since cuts a change down to the edits that are not on record.
func (before edits) since(c *change.Change) []change.File {
	files := []change.File{}
	for _, file := range c.Files {
		known := map[fingerprint]int{}
		prints := before.Files[file.Path]
		for ; len(prints) >= printSize; prints = prints[printSize:] {
			known[fingerprint(prints)]++
		}
		all := editsOf(file, max(before.Grain, 1))
		count := len(all)
		fresh := slices.DeleteFunc(all, func(e edit) bool {
			known[e.print]--
			return known[e.print] >= 0
		})
		switch {
		case len(fresh) > 0:
			file.Hunks = hunksAround(file, fresh)
			files = append(files, file)
		case count*printSize < len(before.Files[file.Path]):
			// An edit was withdrawn, and left no line to show. The others may have relied on it.
			files = append(files, file)
		}
	}
	return files
}

// hunksAround keeps the lines of some edits, and a few on either side. Of those, what was added earlier is context now.
func hunksAround(file change.File, wanted []edit) (hunks []change.Hunk) {
	lines := file.Lines()
	isWanted := make([]bool, len(lines))
	for _, e := range wanted {
		for i := e.first; i <= e.last; i++ {
			isWanted[i] = lines[i].Op != change.Keep
		}
	}
	for _, hunk := range file.Hunks {
		here := isWanted[:len(hunk.Lines)]
		isWanted = isWanted[len(here):]
		hunk.Lines = slices.Clone(hunk.Lines)
		for i, line := range hunk.Lines {
			if line.Op == change.Add && !here[i] {
				hunk.Lines[i].Op = change.Keep
			}
		}
		isShown := func(i int) bool {
			return slices.Contains(here[max(i-contextLines, 0):min(i+contextLines+1, len(here))], true)
		}
		for from, to := 0, 0; from < len(here); from, to = to+1, to+1 {
			for to < len(here) && isShown(to) {
				to++
			}
			if to > from {
				hunks = append(hunks, hunk.Slice(from, to))
			}
		}
	}
	return hunks
}
