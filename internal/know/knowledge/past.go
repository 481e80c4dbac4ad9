package knowledge

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"
)

// Past knows the paths that the project has had.
type Past struct {
	code  *Code
	names map[string]string
	paths *Paths
}

// NewPast takes, for each path that a file has had, what that file was last called.
func NewPast(code *Code, names map[string]string) *Past {
	p := &Past{code, names, NewPaths()}
	for _, name := range slices.Sorted(maps.Keys(names)) {
		p.paths.Add(name)
	}
	return p
}

// Fate says, of a path that means nothing today, which file or folder it once
// meant, if any, and what that is called now, if it was renamed.
func (p *Past) Fate(written, from string) (was, now string) {
	found := p.paths.Find(written, from)
	if len(found) == 0 {
		return "", ""
	}
	// Several old paths may be one file that moved more than once.
	for _, name := range found {
		if next := p.today(name); now != "" && next != "" && next != now {
			return found[0], ""
		} else if next != "" {
			was, now = name, next
		}
	}
	return cmp.Or(was, found[0]), now
}

// today takes a folder to have moved where most of its surviving files went.
func (p *Past) today(was string) string {
	exists := func(name string) bool { _, ok := p.code.view.Snapshot().Lookup(name); return ok }
	if now, isFile := p.names[was]; isFile {
		if !exists(now) {
			return ""
		}
		return now
	}
	votes, files, best := map[string]int{}, 0, ""
	for old, now := range p.names {
		if rest, inside := strings.CutPrefix(old, was+"/"); inside {
			if files++; exists(now) && strings.HasSuffix(now, "/"+rest) {
				votes[path.Clean(strings.TrimSuffix(now, rest))]++
			}
		}
	}
	for folder, n := range votes {
		if 2*n > files {
			best = folder
		}
	}
	return best
}
