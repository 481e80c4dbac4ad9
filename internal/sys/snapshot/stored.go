package snapshot

import (
	"context"
	"errors"
	"io/fs"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/sys/git"
	"github.com/dossier/dossier/internal/sys/safefile"
)

// Commit is the snapshot of a revision. Like every snapshot of a repository, it
// can be read for as long as ctx lasts.
func Commit(ctx context.Context, repo *git.Repo, rev string) (*Snapshot, error) {
	id, err := repo.Resolve(ctx, rev)
	if err != nil {
		return nil, err
	}
	return CommitByID(ctx, repo, id)
}

// CommitByID is Commit for a resolved revision. The id "" gives an empty snapshot.
func CommitByID(ctx context.Context, repo *git.Repo, id string) (*Snapshot, error) {
	if id == "" {
		return FromMap(nil), nil
	}
	entries, err := repo.Tree(ctx, id)
	if err != nil {
		return nil, err
	}
	return assemble(convert.All(entries, fileOf), storedReader(ctx, repo), nil).of(ctx, repo), nil
}

// Staged is the snapshot of git's index.
func Staged(ctx context.Context, repo *git.Repo) (*Snapshot, error) {
	entries, err := repo.Index(ctx)
	if err != nil {
		return nil, err
	}
	files := make([]File, 0, len(entries))
	var skipped []Skip
	for _, entry := range entries {
		if entry.Unmerged {
			skipped = append(skipped, Skip{entry.Path, "in conflict; resolve it and run git add"})
		}
		if !entry.IntentToAdd {
			files = append(files, fileOf(entry.Entry))
		}
	}
	return assemble(files, storedReader(ctx, repo), skipped).of(ctx, repo), nil
}

// ModeOf converts a mode in git's octal spelling.
func ModeOf(octal string) Mode {
	switch octal {
	case git.ModeExecutable:
		return Executable
	case git.ModeSymlink:
		return Symlink
	case git.ModeSubmodule:
		return Submodule
	}
	return Regular
}

func fileOf(entry git.Entry) File {
	return File{Path: entry.Path, ID: entry.ID, Mode: ModeOf(entry.Mode)}
}

// SafePath reports whether a path stays below the root and out of git's own
// folder. A forged commit, index or patch can hold one that does not.
func SafePath(path string) bool {
	for part := range strings.SplitSeq(path, "/") {
		if part == "" || part == "." || part == ".." || strings.EqualFold(part, ".git") {
			return false
		}
	}
	return true
}

// assemble makes a snapshot of what git or the disk listed.
func assemble(files []File, read Reader, skipped []Skip) *Snapshot {
	files = slices.DeleteFunc(files, func(file File) bool {
		if !SafePath(file.Path) {
			skipped = append(skipped, Skip{file.Path, "not a path that git would check out"})
			return true
		}
		if file.Mode == Submodule {
			skipped = append(skipped, Skip{file.Path, "submodule"})
		}
		return false
	})
	slices.SortStableFunc(skipped, func(a, b Skip) int { return strings.Compare(a.Path, b.Path) })
	s := New(files, read, skipped)
	s.files = slices.CompactFunc(s.files, func(a, b File) bool { return a.Path == b.Path })
	return s
}

// storedReader reads the working file where that has the very same content, which needs
// no unpacking and works where the clone lacks the blob. Otherwise it asks git.
func storedReader(ctx context.Context, repo *git.Repo) Reader {
	const patience = 32 // a checkout that converts line ends has no such file
	working := &checkout{disk: disk{root: repo.Root, newHash: repo.NewHash}}
	var misses atomic.Int64 // less the hits
	return func(file File, limit int64) ([]byte, error) {
		if misses.Load() < patience && file.Mode.IsFile() && ctx.Err() == nil {
			if content, ok := working.copyOf(file, limit); ok {
				misses.Add(-1)
				return content, nil
			}
			misses.Add(1)
		}
		content, err := repo.Read(ctx, file.ID, limit)
		if !errors.Is(err, ErrMissing) {
			return content, err
		}
		if content, err := working.read(file.Path, limit); err == nil && working.id(content) == file.ID {
			return content, nil
		}
		return nil, ErrMissing
	}
}

// of tells a snapshot that it lacks what is neither in a repository nor in its working tree.
func (s *Snapshot) of(ctx context.Context, repo *git.Repo) *Snapshot {
	working := &checkout{disk: disk{root: repo.Root}}
	holdings := sync.OnceValue(func() git.Holdings { return repo.Holdings(ctx) })
	s.lacks = func(file File) bool {
		if !holdings().Lack(file.ID) {
			return false
		}
		if !working.reaches(folderOf(file.Path)) {
			return true
		}
		_, err := working.lstat(file.Path)
		return errors.Is(err, fs.ErrNotExist)
	}
	return s
}

// reason words an error for a Skip, without the absolute path that it may hold.
func reason(err error) string { return safefile.Cause(err).Error() }
