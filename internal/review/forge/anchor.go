package forge

import (
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/code/excerpt"
	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/review/verify"
	"github.com/dossier/dossier/internal/sys/change"
)

// An anchor knows a remark's lines by their content, wherever later commits move them.
type anchor struct {
	Lines  string `json:"lines,omitempty"`
	Around string `json:"around,omitempty"` // with the line before and the line after
	Twins  int    `json:"twins,omitempty"`  // how often the file had those lines
	Absent bool   `json:"absent,omitempty"` // the remark is on a file that does not exist
}

// code is both sides of a change, with secrets masked.
type code struct {
	*change.Change
	old, now *excerpt.Reader
}

func codeOf(c *change.Change) code {
	return code{c, excerpt.NewReader(c.Old), excerpt.NewReader(c.New)}
}

func (c code) changed(path string) change.File {
	if i := slices.IndexFunc(c.Files, func(f change.File) bool { return f.Path == path }); i >= 0 {
		return c.Files[i]
	}
	return change.File{}
}

func (c code) file(r Remark) *excerpt.File {
	if r.Side == verify.Old {
		return c.old.File(c.changed(r.Path).OldPath)
	}
	return c.now.File(r.Path)
}

func (c code) lines(r Remark) []string {
	if r.Line < 1 {
		return nil
	}
	return c.file(r).Lines(facts.Span{Start: r.Line, End: r.EndLine})
}

// anchors gives one for each place in a remark's file that is as long as the remark, by line. Removed code counts only while it is removed.
func (c code) anchors(r Remark) map[int]anchor {
	file := c.file(r)
	lines := slices.Concat([]string{""}, file.Lines(file.All()), []string{""})
	for i, line := range lines {
		lines[i] = text.Squeeze(line)
	}
	removed := map[int]bool{}
	for _, line := range c.changed(r.Path).Lines() {
		for start := line.Old - (r.EndLine - r.Line); line.Op == change.Remove && start <= line.Old; start++ {
			removed[start] = true
		}
	}
	all := map[int]anchor{}
	for start, end := 1, r.EndLine-r.Line+2; end < len(lines); start, end = start+1, end+1 {
		if r.Side != verify.Old || removed[start] {
			own := digest(strings.Join(lines[start:end], "\n"))
			all[start] = anchor{Lines: own, Around: digest(lines[start-1], own, lines[end])}
		}
	}
	return all
}

func (c code) anchor(r Remark) anchor {
	if r.Line < 1 {
		_, exists := c.New.Lookup(r.Path)
		return anchor{Absent: !exists && c.changed(r.Path).Path == ""}
	}
	all := c.anchors(r)
	own := all[r.Line]
	for _, other := range all {
		if other.Lines == own.Lines {
			own.Twins++
		}
	}
	return own
}

// follow moves an entry to where its lines are now, and reports whether they are still there.
func (c code) follow(e *entry) bool {
	_, exists := c.New.Lookup(e.Path)
	if e.Anchor.Lines == "" {
		return !e.Anchor.Absent || !exists
	}
	paths := []string{e.Path}
	for _, file := range c.Files {
		if !exists && (file.Status == change.Added || file.Status == change.Renamed) {
			paths = append(paths, file.Path)
		}
	}
	for _, path := range paths {
		moved := e.Remark
		moved.Path = path
		if line := e.Anchor.among(c.anchors(moved), e.Line); line > 0 {
			e.Path, e.Line, e.EndLine = path, line, line+e.EndLine-e.Line
			e.Anchor = c.anchor(e.Remark)
			return true
		}
	}
	return false
}

// among finds the anchor's line, or gives 0. If one of several twins has gone, the neighbours tell which.
func (a anchor) among(places map[int]anchor, formerly int) int {
	var twins, same []int
	for line, place := range places {
		if place.Lines == a.Lines {
			twins = append(twins, line)
		}
		if place.Around == a.Around {
			same = append(same, line)
		}
	}
	if same == nil && len(twins) >= a.Twins {
		same = twins
	}
	if same == nil {
		return 0
	}
	slices.Sort(same)
	distance := func(line int) int { return max(line-formerly, formerly-line) }
	return slices.MinFunc(same, func(x, y int) int { return distance(x) - distance(y) })
}
