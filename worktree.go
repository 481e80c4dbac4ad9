package dossier

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/dossier/dossier/internal/review/verify"
	"github.com/dossier/dossier/internal/sys/git"
)

// Worktree opens a working tree of the same repository, named by its branch or
// by a folder in it, and refuses any other folder. The caller closes it.
func (r *Repo) Worktree(ctx context.Context, name string) (*Repo, error) {
	known := []git.Worktree{{Root: r.root}}
	if r.git != nil {
		listed, err := r.git.Worktrees(ctx)
		if err != nil {
			return nil, err
		}
		known = append(known, listed...)
	}
	folder := name
	if !filepath.IsAbs(name) {
		folder = filepath.Join(r.root, name)
	}
	folder, _ = filepath.EvalSymlinks(folder) // empty, and so in no worktree, if it is not there
	root := ""
	for _, worktree := range known {
		if worktree.Branch == name {
			root = worktree.Root
			break
		}
		// One worktree may lie inside another.
		if within, err := filepath.Rel(worktree.Root, folder); err == nil && filepath.IsLocal(within) && len(worktree.Root) > len(root) {
			root = worktree.Root
		}
	}
	if root != "" {
		opened, err := Open(ctx, root, r.options)
		if err != nil {
			return nil, err
		}
		if opened.root == r.root || opened.root == root && opened.git != nil && sameFolder(opened.git.CommonDir, r.git.CommonDir) {
			return opened, nil
		}
	}
	return nil, fmt.Errorf("%q is no worktree of %s; name a folder or a branch that \"git worktree list\" shows", name, r.root)
}

func sameFolder(a, b string) bool {
	first, _ := os.Stat(a) // on failure SameFile says no
	second, _ := os.Stat(b)
	return os.SameFile(first, second)
}

// Snapshot names the working tree by its content, as [Change.Snapshot] does.
// It differs after any edit, and suits [VerifyRequest.Snapshot].
func (r *Repo) Snapshot(ctx context.Context) (string, error) {
	files, err := r.worktree(ctx)
	if err != nil {
		return "", err
	}
	store, done, err := r.openCache()
	if err != nil {
		return "", err
	}
	defer done()
	verify.Remember(store, files)
	return files.ID(), nil
}
