package project

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/dossier/dossier/internal/sys/git"
	"github.com/dossier/dossier/internal/sys/safefile"
)

// Options adjusts how a checkout is read. The zero value suits most programs.
type Options struct {
	// Workers is the number of files parsed at once; 0 picks by the number of cores.
	Workers int
	// Progress is called as files that the cache lacks are parsed.
	Progress func(done, total int)
	// Notify receives warnings and tips that are no part of a result.
	Notify func(message string)
}

// Checkout is a git checkout or a plain folder. It keeps nothing that could go stale, and is safe for concurrent use.
type Checkout struct {
	Root    string
	Prefix  string    // the opened folder, from Root
	Git     *git.Repo // nil for a plain folder
	Options Options

	alertKinds []string
}

// Open finds the checkout that holds dir. Outside git, dir itself is the project.
// The alert kinds are those that its config may silence.
func Open(ctx context.Context, dir string, options Options, alertKinds []string) (*Checkout, error) {
	repo, err := git.Open(ctx, dir)
	if err == nil {
		return &Checkout{repo.Root, repo.Prefix, repo, options, alertKinds}, nil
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
	return &Checkout{Root: root, Options: options, alertKinds: alertKinds}, nil
}

// Close ends the git processes that the checkout started.
func (c *Checkout) Close() error {
	if c.Git == nil {
		return nil
	}
	return c.Git.Close()
}

// Notify passes on warnings and tips.
func (c *Checkout) Notify(messages ...string) {
	for _, message := range messages {
		if c.Options.Notify != nil {
			c.Options.Notify(message)
		}
	}
}

// CommonDir is the git folder that all worktrees share; empty for a plain folder.
func (c *Checkout) CommonDir() string {
	if c.Git == nil {
		return ""
	}
	return c.Git.CommonDir
}

// Worktree opens a working tree of the same repository, named by its branch or
// by a folder in it, and refuses any other folder. The caller closes it.
func (c *Checkout) Worktree(ctx context.Context, name string) (*Checkout, error) {
	known := []git.Worktree{{Root: c.Root}}
	if c.Git != nil {
		listed, err := c.Git.Worktrees(ctx)
		if err != nil {
			return nil, err
		}
		known = append(known, listed...)
	}
	folder, _ := filepath.EvalSymlinks(safefile.From(c.Root, name)) // empty, and so in no worktree, if it is not there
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
		opened, err := Open(ctx, root, c.Options, c.alertKinds)
		if err != nil {
			return nil, err
		}
		if opened.Root == c.Root || opened.Root == root && opened.Git != nil && sameFile(opened.Git.CommonDir, c.Git.CommonDir) {
			return opened, nil
		}
	}
	return nil, fmt.Errorf("%q is no worktree of %s; name a folder or a branch that \"git worktree list\" shows", name, c.Root)
}

func sameFile(a, b string) bool {
	first, _ := os.Stat(a) // on failure SameFile says no
	second, _ := os.Stat(b)
	return os.SameFile(first, second)
}
