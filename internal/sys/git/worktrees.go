package git

import (
	"context"
	"path/filepath"
	"strings"
)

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
