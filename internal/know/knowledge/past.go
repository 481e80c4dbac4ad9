package knowledge

import (
	"cmp"
	"context"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/know/history"
	"github.com/dossier/dossier/internal/sys/change"
	"github.com/dossier/dossier/internal/sys/git"
	"github.com/dossier/dossier/internal/sys/snapshot"
)

// Past knows the paths that the project has had.
type Past struct {
	code  *Code
	names map[string]string
	paths *Paths
	// moved confirms that the file at a past path kept its content through each rename. If nil, names is trusted.
	moved func(was string) bool
}

// NewPast takes, for each path that a file has had, what that file was last called.
func NewPast(code *Code, names map[string]string) *Past {
	p := &Past{code: code, names: names, paths: NewPaths()}
	for _, name := range slices.Sorted(maps.Keys(names)) {
		p.paths.Add(name)
	}
	return p
}

// LoadPast knows history up to head, which may be empty, and the uncommitted work too.
// It takes for a rename only what git would: history also pairs files by their names.
func LoadPast(ctx context.Context, code *Code, repo *git.Repo, h *history.History, head string) (*Past, error) {
	names, files := h.Names(), code.view.Snapshot()
	if head == "" {
		return NewPast(code, names), nil
	}
	committed, err := snapshot.CommitByID(ctx, repo, head)
	if err != nil {
		return nil, err
	}
	onlyIn := func(a, b *snapshot.Snapshot) *snapshot.Snapshot {
		return snapshot.New(convert.Filter(a.Files(), func(f snapshot.File) bool { _, both := b.Lookup(f.Path); return !both && f.ID != snapshot.BlobID(nil) }), a.Read, nil)
	}
	gone, uncommitted := onlyIn(committed, files), map[string]string{}
	for _, file := range gone.Files() {
		names[file.Path] = file.Path
	}
	for now, was := range change.Renames(ctx, gone, onlyIn(files, committed)) {
		uncommitted[was] = now
	}
	atHead := maps.Clone(names)
	for name, last := range names {
		names[name] = cmp.Or(uncommitted[last], last)
	}
	p, known := NewPast(code, names), map[string]bool{}
	p.moved = func(was string) bool {
		if _, asked := known[was]; !asked {
			known[was] = was == atHead[was] || keptContent(ctx, repo, h.Versions(atHead[was]), was)
		}
		return known[was]
	}
	return p, nil
}

// keptContent follows a file's versions, newest first, back to a path that it had.
func keptContent(ctx context.Context, repo *git.Repo, versions []history.Version, was string) bool {
	const largest = 1 << 20
	for i, v := range versions {
		before := was // the oldest version that was read may be the rename itself
		if i+1 < len(versions) {
			before = versions[i+1].Path
		}
		if v.Path == was {
			return true
		} else if before == v.Path {
			continue
		}
		parents, _ := repo.Parents(ctx, v.Commit) // what cannot be read is no rename
		if len(parents) == 0 {
			return false
		}
		at := func(commit, name string) *snapshot.Snapshot {
			content, _ := repo.ReadFile(ctx, commit, name, largest)
			if len(content) == 0 {
				return snapshot.New(nil, nil, nil)
			}
			return snapshot.New([]snapshot.File{{Path: name, ID: snapshot.BlobID(content)}}, func(snapshot.File, int64) ([]byte, error) { return content, nil }, nil)
		}
		if len(change.Renames(ctx, at(parents[0], before), at(v.Commit, v.Path))) == 0 {
			return false
		}
	}
	return true
}

// Fate says, of a path that means nothing today, which file or folder it once
// meant, if any, and what that is called now, if it was renamed.
func (p *Past) Fate(written, from string) (was, now string) {
	found := p.paths.Find(written, from)
	if len(found) == 0 {
		return "", ""
	}
	// Several old paths may be one file that moved more than once.
	now = p.today(found[0])
	if slices.ContainsFunc(found[1:], func(name string) bool { return p.today(name) != now }) {
		now = ""
	}
	return found[0], now
}

// today takes a folder to have moved where most of its surviving files went.
func (p *Past) today(was string) string {
	exists := func(name string) bool { _, ok := p.code.view.Snapshot().Lookup(name); return ok }
	if now, isFile := p.names[was]; isFile {
		if !exists(now) || p.moved != nil && !p.moved(was) {
			return ""
		}
		return now
	}
	votes, files, best := map[string][]string{}, 0, ""
	for old, now := range p.names {
		if rest, inside := strings.CutPrefix(old, was+"/"); inside {
			if files++; exists(now) && strings.HasSuffix(now, "/"+rest) {
				folder := path.Clean(strings.TrimSuffix(now, rest))
				votes[folder] = append(votes[folder], old)
			}
		}
	}
	for folder, moved := range votes {
		const sample = 9
		slices.Sort(moved)
		if tried := moved[:min(len(moved), sample)]; 2*len(moved) > files && (p.moved == nil || 2*convert.Count(tried, p.moved) >= len(tried)) {
			best = folder
		}
	}
	return best
}
