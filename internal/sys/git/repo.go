// Package git takes a folder, and gives its repository's revisions, trees, blobs and log by running the git
// program. The repository is untrusted: no command here runs a hook, filter, driver or pager, contacts a remote,
// or writes to it.
package git

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/dossier/dossier/internal/sys/safefile"
)

// ErrNotRepository means that no repository holds the folder.
var ErrNotRepository = errors.New("not a git repository")

// Repo is a repository with a working tree. It is safe for concurrent use and
// remembers only where the repository is, so it may live as long as a server.
type Repo struct {
	Root      string // the top of the working tree: absolute, without symbolic links
	CommonDir string // git's folder, shared by all worktrees
	Prefix    string // the opened folder from Root, with forward slashes; empty at the top

	gitDir       string
	indexFile    string
	objectFormat string
	objects      objectReader
}

// Open finds the repository that holds dir.
func Open(ctx context.Context, dir string) (*Repo, error) {
	dir, err := realFolder(dir)
	if err != nil {
		return nil, err
	}
	out, err := output(ctx, command(ctx, dir, nil,
		"rev-parse", "--is-bare-repository", "--show-object-format", "--absolute-git-dir", "--git-common-dir"))
	if err != nil {
		return nil, explainOpen(dir, err)
	}
	lines := strings.Split(strings.TrimSuffix(out, "\n"), "\n")
	if len(lines) != 4 || !strings.HasPrefix(lines[1], "sha") {
		return nil, fmt.Errorf("git gave an unexpected answer about %q; Dossier needs git 2.30 or later and a path without line breaks", dir)
	}
	r := &Repo{objectFormat: lines[1], gitDir: filepath.Clean(lines[2]), CommonDir: filepath.Clean(safefile.From(dir, lines[3]))}
	r.objects.turn = make(chan struct{}, 1)
	if r.Root = findRoot(dir, r.gitDir); r.Root == "" || lines[0] == "true" {
		return nil, bareError(dir)
	}
	r.Prefix = strings.TrimPrefix(filepath.ToSlash(dir[len(r.Root):]), "/")
	if top, _, _ := strings.Cut(r.Prefix, "/"); strings.EqualFold(top, ".git") { // older versions of git refuse it themselves
		return nil, bareError(dir)
	}
	r.indexFile = r.findIndex()
	return r, nil
}

// Close stops the process that serves objects. A later read starts it again.
func (r *Repo) Close() error {
	r.objects.turn <- struct{}{}
	defer func() { <-r.objects.turn }()
	r.objects.stop()
	return nil
}

func realFolder(dir string) (string, error) {
	resolved, err := filepath.Abs(dir)
	if err == nil {
		resolved, err = filepath.EvalSymlinks(resolved)
	}
	if err == nil {
		if info, err := os.Stat(resolved); err == nil && info.IsDir() {
			return resolved, nil
		}
	}
	return "", fmt.Errorf("%q is not a folder that can be opened; check the path", dir)
}

func explainOpen(dir string, err error) error {
	if errors.Is(err, exec.ErrNotFound) {
		return errors.New("the git program was not found; install git 2.30 or later and put it on PATH")
	}
	failed, ok := errors.AsType[*commandError](err)
	switch {
	case !ok:
		return err
	case strings.Contains(failed.stderr, "not a git repository (or any"):
		return fmt.Errorf("%s: %w", dir, ErrNotRepository)
	case strings.Contains(failed.stderr, "cannot use bare repository"):
		return bareError(dir)
	case strings.Contains(failed.stderr, "safe.directory"):
		_, owned, _ := strings.Cut(failed.stderr, "--add safe.directory ")
		owned, _, _ = strings.Cut(owned, "\n")
		return fmt.Errorf("the repository belongs to another user; if you trust it, run: git config --global --add safe.directory %s", owned)
	}
	return fmt.Errorf("%w; repair the repository until `git status` works there", err)
}

func bareError(dir string) error {
	return fmt.Errorf("%s is a bare repository or git's own folder; run in a working tree (git clone or git worktree add makes one)", dir)
}

// findRoot goes by where .git is, since core.worktree could name any folder on the machine.
func findRoot(dir, gitDir string) string {
	want, _ := os.Stat(gitDir) // on failure SameFile says no
	for {
		if info, err := os.Stat(filepath.Join(dir, ".git")); err == nil && (!info.IsDir() || os.SameFile(info, want)) {
			return dir
		}
		parent := filepath.Dir(dir)
		if parent == dir {
			return ""
		}
		dir = parent
	}
}

// findIndex honours GIT_INDEX_FILE, through which a pre-commit hook sees what
// is about to be committed, unless it names another repository's index.
func (r *Repo) findIndex() string {
	own := filepath.Join(r.gitDir, "index")
	named := os.Getenv("GIT_INDEX_FILE")
	if named == "" {
		return own
	}
	named = filepath.Clean(safefile.From(r.Root, named))
	folder, err := filepath.EvalSymlinks(filepath.Dir(named))
	if err != nil {
		return own
	}
	if _, err := os.Stat(filepath.Join(folder, "HEAD")); err == nil && folder != r.gitDir {
		return own
	}
	return named
}

// Worktree is one working tree of a repository.
type Worktree struct {
	Root   string // absolute, without symbolic links
	Branch string // empty if HEAD is detached
}

// Worktrees lists the working trees that git knows of and that are still on disk.
// The list is the repository's own word: open one and compare CommonDir before trusting it.
func (r *Repo) Worktrees(ctx context.Context) ([]Worktree, error) {
	out, err := r.run(ctx, "worktree", "list", "--porcelain")
	if err != nil {
		return nil, err
	}
	var worktrees []Worktree
	for record := range strings.SplitSeq(out, "\n\n") {
		fields := map[string]string{}
		for line := range strings.SplitSeq(record, "\n") {
			name, value, _ := strings.Cut(line, " ")
			fields[name] = value
		}
		if _, bare := fields["bare"]; bare || fields["worktree"] == "" {
			continue
		}
		if root, err := filepath.EvalSymlinks(fields["worktree"]); err == nil {
			worktrees = append(worktrees, Worktree{root, strings.TrimPrefix(fields["branch"], "refs/heads/")})
		}
	}
	return worktrees, nil
}
