package change

import (
	"context"
	"fmt"
	"maps"

	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/sys/git"
	"github.com/dossier/dossier/internal/sys/snapshot"
)

// patchFolder is the only change that can be named outside git.
func patchFolder(ctx context.Context, root string, req Request) (*Change, error) {
	if req.Patch == nil || req.Base != "" || req.RulesFrom != "" {
		return nil, fmt.Errorf("%s is %w, so it has no revisions to compare; name files, pass a patch with --diff, or run git init", root, git.ErrNotRepository)
	}
	folder, err := snapshot.Folder(ctx, root)
	if err != nil {
		return nil, err
	}
	c := &Change{New: folder}
	if err := c.applyPatch(req, place{root: root, name: "the folder"}); err != nil {
		return nil, err
	}
	c.Rules = c.Old
	return c, nil
}

// patch is a patch to the working tree or, with --base, to that revision.
func (r *resolver) patch() (c *Change, err error) {
	at := place{root: r.repo.Root, prefix: r.repo.Prefix, name: "the working tree"}
	if r.req.Base != "" {
		id, err := r.repo.Resolve(r.ctx, r.req.Base)
		if err != nil {
			return nil, fmt.Errorf("--base: %w", err)
		}
		at.name = fmt.Sprintf("%s (%s)", r.req.Base, git.Short(id))
		if c, err = r.assemble(target{tip: id, base: id}, id, r.tree(id)); err != nil {
			return nil, err
		}
	} else {
		prefetch(r, r.worktree)
		t, head, err := r.rulesTarget()
		if err != nil {
			return nil, err
		}
		if c, err = r.uncommitted(target{tip: t.tip, base: head}, head, r.worktree); err != nil {
			return nil, err
		}
	}
	if err := c.applyPatch(r.req, at); err != nil {
		return nil, err
	}
	// A patch that is applied already must not have rewritten what judges it.
	rewritten := convert.Filter(snapshot.Differences(c.Old, c.New), func(path string) bool {
		rule, _ := c.Rules.Lookup(path)
		patched, _ := c.New.Lookup(path)
		return rule == patched
	})
	c.Rules = c.Rules.Overlay(c.Old, rewritten)
	return c, nil
}

// place is where a patch is applied.
type place struct {
	root   string // on disk
	prefix string // the user's folder, from root
	name   string // for a reader
}

// applyPatch turns c.New, the files at hand, into both sides of the patch. Each
// file that has its edits already gives the new side, and any other the old.
func (c *Change) applyPatch(req Request, at place) error {
	files := c.New
	patch, err := parsePatch(req.Patch, at, files)
	if err != nil {
		return err
	}
	if untold := text.Some(patch.untold, 3); len(patch.untold) > 0 && req.Gate {
		return fmt.Errorf("the patch names changed files without their edits (%s); make it with git diff, or with diff -ruNa", untold)
	} else if len(patch.untold) > 0 {
		c.Notes = append(c.Notes, "The patch names changed files without their edits, so they are left out: "+untold+".")
	}
	before, after := newPatchedTree(files), newPatchedTree(files)
	series, undone := groupEdits(patch.edits), 0
	for _, edits := range series {
		forward, backward := newPatchedTree(files), newPatchedTree(files)
		forwardErr, backwardErr := forward.apply(edits), backward.apply(reversed(edits))
		switch {
		case backwardErr == nil && (forwardErr != nil || backward.fitsBetter(forward)):
			maps.Copy(before.files, backward.files)
			undone++
		case forwardErr == nil:
			maps.Copy(after.files, forward.files)
		default:
			return fmt.Errorf("the patch does not fit %s: %w; check out the commit that it was made for, or name that with --base", at.name, forwardErr)
		}
	}
	c.Old, c.New, c.Messages = before.snapshot(), after.snapshot(), patch.messages
	c.Description = "patch applied in memory to " + at.name
	switch {
	case len(series) == 0:
		c.Notes = append(c.Notes, "The patch is empty.")
	case undone == len(series):
		c.Description = "patch already applied to " + at.name
	case undone > 0:
		c.Notes = append(c.Notes, "Part of the patch was applied already.")
	}
	if text.Doubtful(req.Patch) {
		c.Notes = append(c.Notes, "The patch is "+text.NotUnicode+".")
	}
	return nil
}

// groupEdits gathers, in order, the edits that follow one file through a series of patches.
func groupEdits(edits []edit) [][]edit {
	var groups [][]edit
	byPath := map[string]int{}
	for _, e := range edits {
		group, ok := byPath[e.from]
		if !ok || e.copied {
			if group, ok = byPath[e.to]; !ok {
				group, groups = len(groups), append(groups, nil)
			}
		}
		groups[group] = append(groups[group], e)
		if e.to != "" {
			byPath[e.to] = group
		}
		if e.from != "" && !e.copied {
			byPath[e.from] = group
		}
	}
	return groups
}
