package snapshot

import (
	"context"
	"errors"
	"io/fs"
	"strings"
	"syscall"

	"golang.org/x/sync/errgroup"

	"github.com/dossier/dossier/internal/sys/git"
)

// Worktree is the snapshot of the working tree: the tracked files as they are
// on disk, and the untracked ones that are not ignored.
//
// It compares files with the index itself. Asking git would run the
// repository's clean filters, and let its config and index flags hide an edit.
func Worktree(ctx context.Context, repo *git.Repo) (*Snapshot, error) {
	w := &worktree{repo: repo, diskBlobs: diskBlobs{disk: disk{root: repo.Root, newHash: repo.NewHash}}}
	w.folders.disk = w.disk
	var tracked, untracked []workingFile
	var group errgroup.Group
	group.Go(func() (err error) { tracked, err = w.listTracked(ctx); return err })
	group.Go(func() (err error) { untracked, err = w.listUntracked(ctx); return err })
	group.Go(func() (err error) { w.config, err = repo.Config(ctx); return err })
	if err := group.Wait(); err != nil {
		return nil, err
	}
	all := append(tracked, untracked...)
	if err := w.identify(ctx, all); err != nil {
		return nil, err
	}
	files := make([]File, 0, len(all))
	var skipped []Skip
	for _, file := range all {
		if file.ID != "" {
			files = append(files, file.File)
		}
		if file.skip != "" {
			skipped = append(skipped, Skip{file.Path, file.skip})
		}
	}
	return assemble(files, w.reader(storedReader(ctx, repo)), skipped).of(ctx, repo), nil
}

// NestedRepository is the reason for skipping a clone inside the working tree.
const NestedRepository = "a repository of its own"

type worktree struct {
	diskBlobs
	repo    *git.Repo
	config  git.Config
	folders checkout
}

// workingFile is a path on its way into the snapshot.
type workingFile struct {
	File                // as the index has it, until shown otherwise; without an ID it is left out
	suspect fs.FileInfo // set while its content has yet to be hashed
	skip    string
}

func (w *worktree) listTracked(ctx context.Context) ([]workingFile, error) {
	entries, err := w.repo.Index(ctx)
	if err != nil {
		return nil, err
	}
	files := make([]workingFile, len(entries))
	InParallel(len(entries), func(i int) {
		files[i] = w.compare(entries[i], w.folders.reaches(folderOf(entries[i].Path)))
	})
	return files, nil
}

// folderOf is path.Dir without the cleaning, which costs more than the rest in a large tree.
func folderOf(file string) string {
	if slash := strings.LastIndexByte(file, '/'); slash > 0 {
		return file[:slash]
	}
	return "."
}

// compare settles an index entry by its file's metadata, or marks it as suspect.
func (w *worktree) compare(entry git.IndexEntry, reachable bool) workingFile {
	file := workingFile{File: fileOf(entry.Entry)}
	if file.Mode == Submodule || !SafePath(file.Path) {
		return file
	}
	info, err := fs.FileInfo(nil), fs.ErrNotExist
	if reachable {
		info, err = w.lstat(file.Path)
	}
	switch {
	case errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) || err == nil && info.IsDir():
		if !entry.Sparse {
			file.ID = ""
		}
	case err != nil:
		file.skip = reason(err)
	case entry.IntentToAdd || !untouched(entry.Stat, info):
		file.suspect = info
	}
	return file
}

// untouched reports whether a file is just as git last saw it. Git marks an
// entry that it doubts by a size of 0.
func untouched(seen git.Stat, info fs.FileInfo) bool {
	sameTime := func(seen, now git.Timestamp) bool {
		return seen == now || seen.Nanos == 0 && seen.Seconds == now.Seconds
	}
	if seen.Size == 0 || seen.Size != uint32(info.Size()) || !sameTime(seen.Modified, git.TimestampOf(info.ModTime())) {
		return false
	}
	changed, inode, ok := inodeInfo(info)
	return !ok || sameTime(seen.Changed, git.TimestampOf(changed)) && seen.Inode == uint32(inode)
}

func (w *worktree) listUntracked(ctx context.Context) ([]workingFile, error) {
	paths, err := w.repo.Untracked(ctx)
	var files []workingFile
	for _, name := range paths {
		if folder, nested := strings.CutSuffix(name, "/"); nested {
			// Where .git is a file this is a worktree, whose files are no loss.
			if info, err := w.lstat(folder + "/.git"); err == nil && info.IsDir() {
				files = append(files, workingFile{File: File{Path: folder}, skip: NestedRepository})
			}
		} else if info, err := w.lstat(name); err == nil {
			files = append(files, workingFile{File: File{Path: name}, suspect: info})
		} else if !errors.Is(err, fs.ErrNotExist) {
			files = append(files, workingFile{File: File{Path: name}, skip: reason(err)})
		}
	}
	return files, err
}

// identify gives each suspect file its id. Most were only touched, and are
// settled by their bytes; only the rest need git's attributes.
func (w *worktree) identify(ctx context.Context, files []workingFile) error {
	InParallel(len(files), func(i int) {
		if file := &files[i]; file.suspect != nil && file.ID != "" && ctx.Err() == nil && w.isAsIndexed(file) {
			file.Mode, file.suspect = w.mode(file), nil
		}
	})
	var edited []*workingFile
	var paths []string
	for i := range files {
		if files[i].suspect != nil {
			edited, paths = append(edited, &files[i]), append(paths, files[i].Path)
		}
	}
	attributes, err := w.repo.Attributes(ctx, paths, "filter", "text", "crlf", "eol", "ident", "working-tree-encoding")
	if err != nil {
		return err
	}
	w.dropIdleFilters(ctx, files, attributes)
	InParallel(len(edited), func(i int) {
		if ctx.Err() != nil {
			return
		}
		if err := w.take(ctx, edited[i], attributes[paths[i]]); errors.Is(err, fs.ErrNotExist) {
			edited[i].ID = ""
		} else if err != nil {
			edited[i].skip = reason(err)
		}
	})
	return ctx.Err()
}

func (w *worktree) isAsIndexed(file *workingFile) bool {
	if file.suspect.Mode().IsRegular() && file.suspect.Size() <= MaxTextSize {
		_, same := w.folders.copyOf(file.File, MaxTextSize)
		return same
	}
	id, err := w.streamID(file.Path)
	return err == nil && id == file.ID
}

// take replaces a file's entry with what `git add` would store.
func (w *worktree) take(ctx context.Context, file *workingFile, attributes map[string]string) error {
	indexed, mode := file.File, w.mode(file)
	load := func() ([]byte, error) {
		if mode == Symlink {
			return w.read(indexed.Path, MaxTextSize)
		}
		return w.clean(ctx, indexed, attributes)
	}
	content, err := load()
	switch {
	case errors.Is(err, ErrTooLarge):
		file.ID = w.addOversize(file.Path, file.suspect.Size())
	case err != nil:
		return err
	default:
		file.ID = w.add(file.Path, content, load)
	}
	file.Mode = mode
	return nil
}

// mode is the mode that git would record, on a file system that may lack links or the executable bit.
func (w *worktree) mode(file *workingFile) Mode {
	onDisk := modeOnDisk(file.suspect)
	switch {
	case onDisk == Symlink:
		return Symlink
	case file.Mode == Symlink && !w.config.Enabled("core.symlinks", true):
		return Symlink
	case w.config.Enabled("core.filemode", true):
		return onDisk
	case file.Mode == Executable:
		return Executable
	}
	return Regular
}
