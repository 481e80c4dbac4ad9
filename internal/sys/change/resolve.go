package change

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/sys/git"
	"github.com/dossier/dossier/internal/sys/snapshot"
)

// maxMessages bounds the commit messages that are read as a change's intent.
const maxMessages = 100

// Resolve works out the change that req names. Outside git, repo is nil and
// only a patch to the folder root can be named. The change's snapshots can be
// read for as long as ctx lasts.
func Resolve(ctx context.Context, repo *git.Repo, root string, req Request) (*Change, error) {
	if err := req.Validate(); err != nil {
		return nil, err
	}
	var c *Change
	var err error
	if repo == nil {
		c, err = patchFolder(ctx, root, req)
	} else {
		c, err = newResolver(ctx, repo, req).resolve()
	}
	if err == nil {
		err = c.compare(ctx, req)
	}
	if err != nil {
		return nil, cmp.Or(ctx.Err(), err)
	}
	if c.Base != "" && slices.ContainsFunc(c.Skipped, func(skip snapshot.Skip) bool { return skip.Reason == snapshot.ErrMissing.Error() }) {
		command := strings.TrimSpace("git diff --stat " + git.Short(c.Base) + " " + git.Short(c.Head))
		c.Notes = append(c.Notes, "This clone lacks the content of some changed files. If it is a partial clone, this fetches it: "+command)
	}
	if err := c.checkFilters(req); err != nil {
		return nil, err
	}
	return c, nil
}

// checkFilters tells a glob that is wrong, since it names no file at all, from one whose files did not change.
// A wrong one in Only would pass for a clean change, so it is an error wherever that is all that the user would see.
func (c *Change) checkFilters(req Request) error {
	namesNothing := func(glob string) bool {
		matches := func(file snapshot.File) bool { return matchesAny([]string{glob}, file.Path) }
		return !slices.ContainsFunc(c.Touched, func(path string) bool { return matches(snapshot.File{Path: path}) }) &&
			!slices.ContainsFunc(c.New.Skipped(), func(skip snapshot.Skip) bool { return matches(snapshot.File{Path: skip.Path}) }) &&
			!slices.ContainsFunc(c.New.Files(), matches)
	}
	const hint = "a glob with a slash starts at the repository's root, or with ./ at the current folder"
	wrong := convert.Filter(req.Only, namesNothing)
	isMisplaced := func(glob string) bool { return !strings.HasPrefix(glob, "*.") } // a project may well have no file of a type
	if len(wrong) > 0 && req.Gate || len(wrong) == len(req.Only) && slices.ContainsFunc(wrong, isMisplaced) {
		return fmt.Errorf("--only %q matches no file, changed or not; %s", wrong[0], hint)
	}
	for _, glob := range wrong {
		c.Notes = append(c.Notes, fmt.Sprintf("--only %q matches no file; %s.", glob, hint))
	}
	for _, glob := range convert.Filter(req.Exclude, namesNothing) {
		c.Notes = append(c.Notes, fmt.Sprintf("--exclude %q matches no file; %s.", glob, hint))
	}
	if len(c.Files) == 0 && len(c.Touched) > 0 && len(wrong) == 0 {
		c.Notes = append(c.Notes, fmt.Sprintf("--only and --exclude leave none of the %s; globs start at the repository's root.", text.Count(len(c.Touched), "changed path")))
	}
	return nil
}

// resolver answers one request. It asks git each question once, and early, so that the processes overlap.
type resolver struct {
	ctx      context.Context
	repo     *git.Repo
	req      Request
	running  sync.WaitGroup
	trees    map[string]func() (*snapshot.Snapshot, error)
	worktree func() (*snapshot.Snapshot, error)
	head     func() (string, error)
	branch   func() (string, error)
	config   func() (git.Config, error)
}

func newResolver(ctx context.Context, repo *git.Repo, req Request) *resolver {
	return &resolver{
		ctx: ctx, repo: repo, req: req,
		trees:    map[string]func() (*snapshot.Snapshot, error){},
		worktree: sync.OnceValues(func() (*snapshot.Snapshot, error) { return snapshot.Worktree(ctx, repo) }),
		head:     sync.OnceValues(func() (string, error) { return repo.Head(ctx) }),
		branch:   sync.OnceValues(func() (string, error) { return repo.Branch(ctx), nil }),
		config:   sync.OnceValues(func() (git.Config, error) { return repo.Config(ctx) }),
	}
}

// prefetch starts on a remembered answer. Whoever needs it later gets its error.
func prefetch[T any](r *resolver, answer func() (T, error)) func() (T, error) {
	r.running.Go(func() { _, _ = answer() })
	return answer
}

// tree begins to list a commit. The id "" is the empty tree.
func (r *resolver) tree(id string) func() (*snapshot.Snapshot, error) {
	if r.trees[id] == nil {
		r.trees[id] = prefetch(r, sync.OnceValues(func() (*snapshot.Snapshot, error) { return snapshot.CommitByID(r.ctx, r.repo, id) }))
	}
	return r.trees[id]
}

func (r *resolver) resolve() (c *Change, err error) {
	defer r.running.Wait()
	switch {
	case r.req.Commit != "":
		c, err = r.namedCommit()
	case r.req.Head != "":
		c, err = r.revision()
	case r.req.Staged:
		c, err = r.staged()
	case r.req.Patch != nil:
		c, err = r.patch()
	default:
		c, err = r.workingTree()
	}
	if err == nil && r.req.RulesFrom != "" {
		if c.Rules, err = snapshot.Commit(r.ctx, r.repo, r.req.RulesFrom); err != nil {
			err = fmt.Errorf("--rules-from: %w", err)
		}
	}
	return c, err
}

func (r *resolver) namedCommit() (*Change, error) {
	id, err := r.repo.Resolve(r.ctx, r.req.Commit)
	if err != nil {
		return nil, fmt.Errorf("--commit: %w", err)
	}
	return r.commit(id)
}

// commit is one commit against its first parent.
func (r *resolver) commit(id string) (*Change, error) {
	after := r.tree(id)
	parent, err := r.firstParent(id)
	if err != nil {
		return nil, err
	}
	description := fmt.Sprintf("commit %s against its parent %s", git.Short(id), git.Short(parent))
	if parent == "" {
		description = fmt.Sprintf("commit %s, which has no parent", git.Short(id))
	}
	c, err := r.assemble(target{tip: parent, base: parent}, id, after)
	if err != nil {
		return nil, err
	}
	c.Head, c.Description = id, description
	return c, nil
}

// firstParent is "" for a root commit, and an error at the edge of a shallow clone.
func (r *resolver) firstParent(id string) (string, error) {
	parents, err := r.repo.Parents(r.ctx, id)
	if err != nil || len(parents) == 0 {
		return "", err
	}
	if slices.Contains(r.repo.ShallowCommits(), id) {
		if _, err := r.repo.Parents(r.ctx, parents[0]); err != nil {
			return "", fmt.Errorf("this shallow clone lacks the parent of commit %s; run: git fetch --depth=2 %s %s", git.Short(id), r.remotes("")[0], id)
		}
	}
	return parents[0], nil
}

// revision is --head against its merge base with the target.
func (r *resolver) revision() (*Change, error) {
	id, err := r.repo.Resolve(r.ctx, r.req.Head)
	if err != nil {
		return nil, fmt.Errorf("--head: %w", err)
	}
	after := r.tree(id)
	t, err := r.findTarget(id, r.req.Head)
	if err != nil {
		return nil, err
	}
	if t.name == "" {
		return nil, fmt.Errorf("found no branch to compare %s with; name one with --base, or use --commit for a single commit", r.req.Head)
	}
	c, err := r.assemble(t, id, after)
	if err != nil {
		return nil, err
	}
	c.Head, c.Description = id, r.req.Head+" against "+t.String()
	if t.base == id {
		c.Notes = append(c.Notes, fmt.Sprintf("%s already holds %s; name an earlier --base, or use --commit.", t.name, r.req.Head))
	}
	return c, nil
}

// workingTree is the default: all that is not yet on the target.
func (r *resolver) workingTree() (*Change, error) {
	prefetch(r, r.worktree)
	t, head, err := r.checkoutTarget()
	if err != nil {
		return nil, err
	}
	c, err := r.uncommitted(t, head, r.worktree)
	if err != nil {
		return nil, err
	}
	c.Description = "working tree against " + t.String()
	if head == "" || r.req.Base != "" || len(snapshot.Differences(c.Old, c.New)) > 0 || slices.ContainsFunc(c.New.Skipped(), c.mayHideEdit) {
		return c, nil
	}
	if r.req.Gate {
		if t.name == "" && len(r.repo.ShallowCommits()) > 0 {
			// To pass would say that a change had been checked.
			return nil, errors.New("this shallow clone has no target branch to compare with; pass --commit HEAD, or fetch the target and name it with --base")
		}
		return c, nil
	}
	if c, err = r.commit(head); err != nil {
		return nil, err
	}
	c.Notes = slices.Concat([]string{fmt.Sprintf("The working tree does not differ from %s, so this is the last commit.", cmp.Or(t.name, "HEAD"))}, t.notes)
	return c, nil
}

// staged is git's index against HEAD, or against its merge base with --base.
func (r *resolver) staged() (*Change, error) {
	index := prefetch(r, sync.OnceValues(func() (*snapshot.Snapshot, error) { return snapshot.Staged(r.ctx, r.repo) }))
	t, head, err := r.rulesTarget()
	if err != nil {
		return nil, err
	}
	if r.req.Base == "" {
		t = target{tip: t.tip, base: head}
	}
	c, err := r.uncommitted(t, head, index)
	if err != nil {
		return nil, err
	}
	c.Description = "staged changes against " + t.String()
	if len(snapshot.Differences(c.Old, c.New)) == 0 {
		c.Notes = append(c.Notes, "Nothing is staged; run git add, or leave out --staged.")
	}
	return c, nil
}

// uncommitted is assemble for a change that ends in the user's own files, whose edits to the rules count.
func (r *resolver) uncommitted(t target, head string, after func() (*snapshot.Snapshot, error)) (*Change, error) {
	if !r.req.Gate {
		r.tree(head)
		prefetch(r, r.worktree)
	}
	c, err := r.assemble(t, head, after)
	if err != nil || r.req.Gate {
		return c, err
	}
	committed, err := r.tree(head)()
	if err != nil {
		return nil, err
	}
	working, err := r.worktree()
	if err != nil {
		return nil, err
	}
	c.Rules = c.Rules.Overlay(working, snapshot.Differences(committed, working))
	return c, nil
}

// assemble gathers the snapshots and messages of a change from t's base, whose last commit is given.
func (r *resolver) assemble(t target, last string, after func() (*snapshot.Snapshot, error)) (*Change, error) {
	before, rules := r.tree(t.base), r.tree(t.tip)
	c := &Change{Base: t.base, Notes: t.notes}
	var errs [4]error
	c.Messages, errs[0] = r.messages(t.base, last)
	c.Old, errs[1] = before()
	c.New, errs[2] = after()
	c.Rules, errs[3] = rules()
	return c, cmp.Or(errs[:]...)
}

// messages leaves out merges, which say nothing of intent, but for one that lands the whole change.
func (r *resolver) messages(base, last string) ([]Message, error) {
	commits, err := r.repo.Messages(r.ctx, base, last, maxMessages)
	var messages []Message
	for _, commit := range commits {
		if commit.Merge {
			if parents, _ := r.repo.Parents(r.ctx, commit.Commit); commit.Commit != last || len(parents) == 0 || parents[0] != base {
				continue
			}
		}
		decoded, _ := text.Decode([]byte(commit.Text))
		if decoded = strings.TrimSpace(decoded); decoded != "" {
			messages = append(messages, Message{Commit: commit.Commit, Text: decoded})
		}
	}
	return messages, err
}
