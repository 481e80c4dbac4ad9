// Package dossier gives an AI reviewer or coding agent what a maintainer would
// know about a change, within a hard token budget.
//
// [Open] a checkout, then call a method per job; [Repo.Context] is the main
// one. Every call looks at the checkout anew, and none of the reading ones
// writes to the work tree or git's index. Results marshal to the JSON that the
// command prints. Paths in results are relative to the repository's root, and
// lines count from 1.
package dossier

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"

	"github.com/dossier/dossier/internal/code/index"
	"github.com/dossier/dossier/internal/sys/cache"
	"github.com/dossier/dossier/internal/sys/config"
	"github.com/dossier/dossier/internal/sys/git"
	"github.com/dossier/dossier/internal/sys/snapshot"
)

// Schema is the version of the results' JSON shapes.
const Schema = 1

// ErrUsage matches, through [errors.Is], a request that is wrong in any repository.
var ErrUsage = errors.New("wrong usage")

type usageError struct{ error }

func (usageError) Is(target error) bool { return target == ErrUsage }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

// Options adjusts a [Repo]. The zero value suits most programs.
type Options struct {
	// Workers is the number of files parsed at once; 0 picks by the number of cores.
	Workers int
	// Progress is called as files that the cache lacks are parsed.
	Progress func(done, total int)
	// Notify receives warnings and tips that are no part of a result.
	Notify func(message string)
}

// Repo is a git checkout or a plain folder. It is safe for concurrent use.
type Repo struct {
	root    string
	prefix  string    // the opened folder, from root
	git     *git.Repo // nil for a plain folder
	options Options
}

// Open finds the checkout that holds dir. Outside git, dir itself is the project.
// Paths in requests are taken from dir.
func Open(ctx context.Context, dir string, options Options) (*Repo, error) {
	repo, err := git.Open(ctx, dir)
	if err == nil {
		return &Repo{root: repo.Root, prefix: repo.Prefix, git: repo, options: options}, nil
	}
	if !errors.Is(err, git.ErrNotRepository) {
		return nil, err
	}
	root, err := filepath.Abs(dir)
	if err == nil {
		root, err = filepath.EvalSymlinks(root)
	}
	if err != nil {
		return nil, fmt.Errorf("open %s: %w", dir, err)
	}
	return &Repo{root: root, options: options}, nil
}

// Root is the absolute path that results' paths are relative to.
func (r *Repo) Root() string { return r.root }

// Close ends the git processes that the Repo started.
func (r *Repo) Close() error {
	if r.git == nil {
		return nil
	}
	return r.git.Close()
}

func (r *Repo) notify(messages ...string) {
	for _, message := range messages {
		if r.options.Notify != nil {
			r.options.Notify(message)
		}
	}
}

// worktree lists the files as they stand now.
func (r *Repo) worktree(ctx context.Context) (*snapshot.Snapshot, error) {
	if r.git == nil {
		return snapshot.Folder(ctx, r.root)
	}
	return snapshot.Worktree(ctx, r.git)
}

// head is the commit that is checked out; empty if there is none.
func (r *Repo) head(ctx context.Context) (string, error) {
	if r.git == nil {
		return "", nil
	}
	return r.git.Head(ctx)
}

// openCache gives one call's cache and the function that closes it.
func (r *Repo) openCache() (*cache.Cache, func(), error) {
	commonDir := ""
	if r.git != nil {
		commonDir = r.git.CommonDir
	}
	dir, err := cache.Locate(commonDir, r.root)
	if err != nil {
		return nil, nil, err
	}
	if dir == "" {
		r.notify("no cache folder can be written, so every call starts cold; set DOSSIER_CACHE_DIR")
	}
	store := cache.Open(dir)
	return store, func() {
		if err := store.Close(); err != nil {
			r.notify(fmt.Sprintf("the cache was not saved, so the next call will be slower: %v", err))
		}
	}, nil
}

func (r *Repo) indexOptions() index.Options {
	return index.Options{Workers: r.options.Workers, Progress: r.options.Progress}
}

// view indexes the working tree. The view is valid until done is called.
func (r *Repo) view(ctx context.Context) (view *index.View, done func(), err error) {
	files, err := r.worktree(ctx)
	if err != nil {
		return nil, nil, err
	}
	cfg, err := config.Load(files)
	if err != nil {
		return nil, nil, err
	}
	r.notify(cfg.Warnings...)
	store, done, err := r.openCache()
	if err != nil {
		return nil, nil, err
	}
	options := r.indexOptions()
	options.Exclude = cfg.Excludes
	if view, err = index.Open(ctx, store, files, options); err != nil {
		done()
		return nil, nil, err
	}
	return view, done, nil
}

// mapAll converts a list, giving an empty one for nil so that JSON has [] and never null.
func mapAll[From, To any](list []From, convert func(From) To) []To {
	converted := make([]To, len(list))
	for i, element := range list {
		converted[i] = convert(element)
	}
	return converted
}

// orEmpty gives an empty list for nil, so that JSON has [] and never null.
func orEmpty[T any](list []T) []T {
	if list == nil {
		return []T{}
	}
	return list
}
