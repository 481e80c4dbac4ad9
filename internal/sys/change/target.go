package change

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/sys/git"
)

// target is what a change will be merged into.
type target struct {
	name  string // for a reader; empty if none was found, and the change is against HEAD
	tip   string // where the rules come from
	base  string // where the change begins; empty if nothing precedes it
	notes []string
}

func (t target) String() string {
	switch {
	case t.base == "":
		return "an empty repository"
	case t.name == "":
		return fmt.Sprintf("HEAD (%s)", git.Short(t.base))
	}
	return fmt.Sprintf("%s (merge base %s)", t.name, git.Short(t.base))
}

// unreachableError is a target that the clone lacks, or lacks the history to reach.
type unreachableError struct{ error }

// checkoutTarget finds the target of what is checked out, and HEAD's id.
func (r *resolver) checkoutTarget() (t target, head string, err error) {
	prefetch(r, r.config)
	prefetch(r, r.branch)
	if head, err = r.head(); err != nil || head == "" && r.req.Base == "" {
		return target{}, "", err
	}
	if head == "" {
		return target{}, "", fmt.Errorf("there is no commit yet to compare with %q; leave out --base", r.req.Base)
	}
	r.tree(head)
	t, err = r.findTarget(head, "")
	return t, head, err
}

// rulesTarget is checkoutTarget for a change that needs the target only for its rules, and can do without.
func (r *resolver) rulesTarget() (target, string, error) {
	t, head, err := r.checkoutTarget()
	if _, unreachable := errors.AsType[unreachableError](err); unreachable && r.req.Base == "" {
		return target{tip: cmp.Or(t.tip, head), base: head}, head, nil
	}
	return t, head, err
}

// findTarget finds the target of the commit head, which the user named rev, or which is checked out if rev is empty.
func (r *resolver) findTarget(head, rev string) (target, error) {
	checkedOut := rev == "" || rev == "HEAD"
	branch, heads := rev, []string{head}
	if checkedOut {
		branch, _ = r.branch()
	}
	if rev == "" {
		// During a merge, what is being merged in is not the user's change.
		heads = append(heads, r.repo.Merging()...)
	}
	config, err := r.config()
	if err != nil {
		return target{}, err
	}
	configured := "branch." + branch + ".dossierbase"
	source, name := "--base", r.req.Base
	if name == "" {
		source, name = "git config branch."+branch+".dossierBase", config[configured]
	}
	chosen := name != ""
	if !chosen {
		source, name = "GITHUB_BASE_REF", os.Getenv("GITHUB_BASE_REF")
	}
	t, err := r.reachableTarget(name, source, heads)
	_, unreachable := errors.AsType[unreachableError](err)
	if !chosen && checkedOut && branch == "" && (unreachable && name != "" || err == nil && t.tip == "") {
		if merged, ok, err := r.pullRequest(head, name); ok || err != nil {
			return merged, err
		}
	}
	if err == nil && t.base == "" {
		note := "No target branch shares history with this one; name one with --base."
		t = target{tip: head, base: head, notes: []string{note}}
	}
	return t, err
}

// pullRequest takes a detached merge commit for the trial merge that CI checks
// out, whose first parent is the target.
func (r *resolver) pullRequest(head, name string) (t target, ok bool, err error) {
	if trial := os.Getenv("GITHUB_SHA"); name != "" && trial != "" && trial != head {
		return target{}, false, nil
	}
	parents, err := r.repo.Parents(r.ctx, head)
	if err != nil || len(parents) < 2 {
		return target{}, false, err
	}
	if _, err := r.firstParent(head); err != nil {
		return target{}, false, unreachableError{err}
	}
	return target{name: cmp.Or(name, "the merge's first parent"), tip: parents[0], base: parents[0]}, true, nil
}

// reachableTarget finds the target of the given name, or the usual one if name is empty.
// Without a name, finding none or an unrelated one is not an error.
func (r *resolver) reachableTarget(name, source string, heads []string) (target, error) {
	branch, candidates, err := r.branchesNamed(name)
	if err != nil || len(candidates) == 0 && name == "" {
		return target{}, err
	}
	if len(candidates) == 0 {
		id, err := r.repo.Resolve(r.ctx, name)
		if errors.Is(err, git.ErrUnknownRevision) && plainName(name) {
			err = unreachableError{fmt.Errorf("%s: %w %q; check the name or, if it is a remote branch, run: %s", source, git.ErrUnknownRevision, name, r.fetchCommand(name))}
		} else if err != nil {
			err = fmt.Errorf("%s: %w", source, err)
		}
		if err != nil {
			return target{}, err
		}
		candidates = []target{{name: name, tip: id}}
	}
	best, err := r.nearest(candidates, heads)
	switch {
	case err != nil || best.base != "":
		return best, err
	case len(r.repo.ShallowCommits()) > 0:
		return best, unreachableError{fmt.Errorf("this shallow clone lacks the merge base with %s; run: %s", best.name, r.fetchCommand(branch))}
	case name != "":
		return best, unreachableError{fmt.Errorf("%s shares no history with this change; name another target with --base", best.name)}
	}
	return best, nil
}

// branchesNamed lists the remote and local branches that a name may mean. The
// empty name means the remote's default branch, else main, else master.
func (r *resolver) branchesNamed(name string) (branch string, candidates []target, err error) {
	names := []string{name}
	if name == "" {
		names = []string{"main", "master"}
	} else if name == "HEAD" || !plainName(name) {
		return name, nil, nil
	}
	patterns := []string{"refs/remotes/*/HEAD"}
	for _, name := range names {
		patterns = append(patterns, "refs/heads/"+name, "refs/remotes/*/"+name)
	}
	refs, err := r.repo.Refs(r.ctx, patterns...)
	if err != nil {
		return "", nil, err
	}
	for _, remote := range r.remotes("") {
		prefix := "refs/remotes/" + remote + "/"
		if usual, ok := strings.CutPrefix(refs[prefix+"HEAD"].Target, prefix); ok && name == "" && usual != "HEAD" {
			if !slices.Contains(names, usual) {
				return r.branchesNamed(usual)
			}
			names = []string{usual}
			break
		}
	}
	for _, branch := range names {
		for _, remote := range r.remotes(branch) {
			if ref, ok := refs["refs/remotes/"+remote+"/"+branch]; ok {
				candidates = append(candidates, target{name: remote + "/" + branch, tip: ref.ID})
			}
		}
		if ref, ok := refs["refs/heads/"+branch]; ok {
			candidates = append(candidates, target{name: branch, tip: ref.ID})
		}
		if len(candidates) > 0 {
			return branch, candidates, nil
		}
	}
	return name, nil, nil
}

// nearest picks the candidate with the latest merge base; of those, the latest tip; of those, the first.
func (r *resolver) nearest(candidates []target, heads []string) (target, error) {
	var best target
	for i, next := range candidates {
		if next.tip == best.tip {
			continue
		}
		var err error
		if next.base, err = r.repo.MergeBase(r.ctx, next.tip, heads...); err != nil {
			return target{}, err
		}
		better := i == 0 || best.base == "" && next.base != ""
		switch {
		case better || next.base == "":
		case next.base == best.base:
			better, err = r.repo.IsAncestor(r.ctx, best.tip, next.tip)
		default:
			better, err = r.repo.IsAncestor(r.ctx, best.base, next.base)
			if branch, _ := r.branch(); next.name == branch && next.tip == heads[0] {
				next.notes = []string{fmt.Sprintf("%s has commits that %s lacks; --base %[2]s shows them all.", next.name, best.name)}
			}
		}
		if err != nil {
			return target{}, err
		}
		if better {
			best = next
		}
	}
	return best, nil
}

// remotes lists those that may hold the target, of which there is at least one:
// the one that branch tracks, origin and upstream, or else whichever there are.
func (r *resolver) remotes(branch string) []string {
	config, _ := r.config() // findTarget reports a failure
	var all []string
	for _, key := range slices.Sorted(maps.Keys(config)) {
		if rest, ok := strings.CutPrefix(key, "remote."); ok && strings.HasSuffix(rest, ".url") && plainName(rest) {
			all = append(all, strings.TrimSuffix(rest, ".url"))
		}
	}
	usual := convert.Filter([]string{config["branch."+branch+".remote"], "origin", "upstream"}, func(remote string) bool { return slices.Contains(all, remote) })
	switch {
	case len(usual) > 0:
		return convert.Unique(usual)
	case len(all) > 0:
		return all
	}
	return []string{"origin"}
}

// fetchCommand brings a branch and, in a shallow clone, all history.
func (r *resolver) fetchCommand(name string) string {
	remotes := r.remotes(name)
	remote := remotes[0]
	if first, rest, ok := strings.Cut(name, "/"); ok && slices.Contains(remotes, first) {
		remote, name = first, rest
	}
	command := "git fetch "
	if len(r.repo.ShallowCommits()) > 0 {
		command += "--unshallow "
	}
	if !plainName(name) || len(name) >= 7 && strings.Trim(name, "0123456789abcdef") == "" {
		return command + remote
	}
	return fmt.Sprintf("%s%s +%s:refs/remotes/%[2]s/%[3]s", command, remote, name)
}

// plainName reports whether name could be a branch's, and is safe to paste into a shell.
func plainName(name string) bool {
	return name != "" && name[0] != '-' && !strings.Contains(name, "..") && !strings.ContainsFunc(name, func(r rune) bool {
		return r <= ' ' || strings.ContainsRune("~^:?*[]\\{}$`'\"();&|<>!\x7f", r)
	})
}
