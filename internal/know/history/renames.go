package history

import (
	"context"
	"errors"
	"maps"
	"path"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/dossier/dossier/internal/sys/change"
	"github.com/dossier/dossier/internal/sys/git"
	"github.com/dossier/dossier/internal/sys/snapshot"
)

const (
	// maxCompared bounds the files of one commit that are read to find renames. Past it, names decide.
	maxCompared = 12
	// maxComparedSize bounds each of them.
	maxComparedSize = 256 << 10
)

// setEdits fills in a record from what git says its commit did.
func (r *record) setEdits(ctx context.Context, repo *git.Repo, deltas []git.Delta) {
	moves := newMoves(deltas)
	if !moves.find(ctx, repo) {
		r.flags |= guessed
	}
	r.flags |= mined | onlyPlumbing
	for _, delta := range deltas {
		if moves.moved[delta.Path] {
			continue
		}
		r.edits = append(r.edits, edit{path: delta.Path, from: moves.from[delta.Path], added: delta.OldID == ""})
		if !isToolFile(delta.Path) {
			r.flags &^= onlyPlumbing
		}
	}
}

// moves finds the renames of one commit.
type moves struct {
	deleted, added []snapshot.File   // those not yet paired
	from           map[string]string // old path by new path
	moved          map[string]bool   // the old paths
}

func newMoves(deltas []git.Delta) *moves {
	m := &moves{from: map[string]string{}, moved: map[string]bool{}}
	for _, delta := range deltas {
		if delta.OldID == "" {
			m.added = append(m.added, snapshot.File{Path: delta.Path, ID: delta.NewID})
		} else if delta.NewID == "" {
			m.deleted = append(m.deleted, snapshot.File{Path: delta.Path, ID: delta.OldID})
		}
	}
	return m
}

// find pairs files by id, then by content if they are few, else by name. It
// reports false if it wanted content that the clone lacks.
func (m *moves) find(ctx context.Context, repo *git.Repo) (sure bool) {
	m.pairByContent(ctx, func(snapshot.File, int64) ([]byte, error) { return nil, snapshot.ErrTooLarge })
	var lacking, unread atomic.Bool
	few := len(m.deleted)+len(m.added) <= maxCompared
	if few {
		m.pairByContent(ctx, func(file snapshot.File, _ int64) ([]byte, error) {
			content, err := repo.Read(ctx, file.ID, maxComparedSize)
			if errors.Is(err, git.ErrTooLarge) {
				unread.Store(true)
			} else if err != nil {
				lacking.Store(true)
			}
			return content, err
		})
	}
	if !few || lacking.Load() || unread.Load() {
		m.pairByName(func(name string) string { return path.Join(path.Base(path.Dir(name)), path.Base(name)) })
		m.pairByName(path.Base)
		m.pairByName(func(name string) string { return strings.TrimSuffix(name, path.Ext(name)) })
	}
	return !lacking.Load()
}

func (m *moves) pairByContent(ctx context.Context, read snapshot.Reader) {
	if len(m.deleted) > 0 && len(m.added) > 0 {
		m.accept(change.Renames(ctx, snapshot.New(m.deleted, read, nil), snapshot.New(m.added, read, nil)))
	}
}

// pairByName pairs a deleted and an added file that alone have some key.
func (m *moves) pairByName(key func(path string) string) {
	group := func(files []snapshot.File) map[string][]string {
		groups := map[string][]string{}
		for _, file := range files {
			groups[key(file.Path)] = append(groups[key(file.Path)], file.Path)
		}
		return groups
	}
	olds, from := group(m.deleted), map[string]string{}
	for key, news := range group(m.added) {
		if len(news) == 1 && len(olds[key]) == 1 {
			from[news[0]] = olds[key][0]
		}
	}
	m.accept(from)
}

func (m *moves) accept(from map[string]string) {
	maps.Copy(m.from, from)
	for _, old := range from {
		m.moved[old] = true
	}
	m.deleted = slices.DeleteFunc(m.deleted, func(file snapshot.File) bool { return m.moved[file.Path] })
	m.added = slices.DeleteFunc(m.added, func(file snapshot.File) bool { return m.from[file.Path] != "" })
}

// lineage is one file through all its names.
type lineage struct {
	today   string
	created bool     // a commit that has been passed put a file at its path
	same    *lineage // set once it proves to be another
}

func (l *lineage) resolve() *lineage {
	for l.same != nil {
		l = l.same
	}
	return l
}

// presentPaths gives, for each edit of each record, what its file is called after the first record, the newest.
func presentPaths(records []*record) [][]string {
	widest, edits := sizeOf(records)
	byPath, lineages := make(map[string]*lineage, widest), make([]*lineage, 0, edits)
	for _, r := range records {
		first := len(lineages)
		for _, e := range r.edits {
			l := byPath[e.path]
			if l == nil {
				l = &lineage{today: e.path}
				byPath[e.path] = l
			}
			l.created = l.created || e.added
			lineages = append(lineages, l)
		}
		for i, e := range r.edits {
			if e.from == "" {
				continue
			}
			renamed := lineages[first+i].resolve()
			// Later edits under the old name, where nothing was created since, were made on a parallel branch.
			if parallel := byPath[e.from]; parallel != nil && !parallel.created && parallel.same == nil && parallel != renamed {
				parallel.same = renamed
			}
			byPath[e.from] = &lineage{same: renamed}
		}
	}
	names := make([]string, len(lineages))
	for i, l := range lineages {
		names[i] = l.resolve().today
	}
	paths := make([][]string, len(records))
	for i, r := range records {
		paths[i], names = names[:len(r.edits):len(r.edits)], names[len(r.edits):]
	}
	return paths
}

// sizeOf counts the edits of the widest commit, which may have added the whole tree, and of all.
func sizeOf(records []*record) (widest, all int) {
	for _, r := range records {
		widest, all = max(widest, len(r.edits)), all+len(r.edits)
	}
	return widest, all
}
