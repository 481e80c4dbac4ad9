package git

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// ErrUnknownRevision means that a name is not that of a commit in this clone.
var ErrUnknownRevision = errors.New("unknown revision")

// maxCommitSize bounds a commit object, nearly all of which is its message.
const maxCommitSize = 16 << 20

// Short abbreviates an id to a fixed length, so that it does not vary with the clone.
func Short(id string) string { return id[:min(len(id), 7)] }

// Branch names the checked-out branch, or is empty on a detached HEAD.
func (r *Repo) Branch(ctx context.Context) string {
	out, _ := r.run(ctx, "symbolic-ref", "--quiet", "HEAD") // it fails when detached
	return strings.TrimPrefix(strings.TrimSpace(out), "refs/heads/")
}

// Head returns the id of the checked-out commit, or "" before the first one.
func (r *Repo) Head(ctx context.Context) (string, error) {
	id, err := r.Resolve(ctx, "HEAD")
	if errors.Is(err, ErrUnknownRevision) {
		return "", nil
	}
	return id, err
}

// Resolve returns the id of the commit that rev names.
func (r *Repo) Resolve(ctx context.Context, rev string) (string, error) {
	if rev == "" || strings.ContainsAny(rev[:1], "-^") || strings.ContainsAny(rev, "\x00\n") {
		return "", r.unknownRevision(rev)
	}
	peeled := rev + "^{commit}"
	if strings.HasPrefix(rev, ":/") { // the suffix would become part of the text to search for
		peeled = rev
	}
	out, err := r.run(ctx, "rev-parse", "--verify", "--quiet", "--end-of-options", peeled)
	id := strings.TrimSpace(out)
	if _, failed := errors.AsType[*commandError](err); failed || err == nil && !isID(id) {
		return "", r.unknownRevision(rev)
	}
	return id, err
}

func (r *Repo) unknownRevision(rev string) error {
	remedy := "name a commit, branch or tag of this clone, or run git fetch"
	if strings.Contains(rev, "..") {
		remedy = "name the ends of a range apart, with --base and --head"
	} else if len(r.ShallowCommits()) > 0 {
		remedy = "check the name or, as this clone is shallow, run: git fetch --unshallow"
	}
	return fmt.Errorf("%w %q; %s", ErrUnknownRevision, rev, remedy)
}

// ShallowCommits lists, sorted, the commits whose parents a shallow clone lacks.
func (r *Repo) ShallowCommits() []string { return readIDs(filepath.Join(r.CommonDir, "shallow")) }

// Merging lists the commits that an unfinished merge is bringing in.
func (r *Repo) Merging() []string { return readIDs(filepath.Join(r.gitDir, "MERGE_HEAD")) }

func readIDs(path string) []string {
	if info, err := os.Lstat(path); err != nil || !info.Mode().IsRegular() {
		return nil
	}
	content, _ := os.ReadFile(path) // gone since: the same as absent
	ids := slices.DeleteFunc(strings.Fields(string(content)), func(s string) bool { return !isID(s) })
	slices.Sort(ids)
	return ids
}

// Parents returns the parents that a commit records, even those that a shallow clone lacks.
func (r *Repo) Parents(ctx context.Context, commit string) ([]string, error) {
	content, err := r.Read(ctx, commit, maxCommitSize)
	if err != nil {
		return nil, fmt.Errorf("read commit %s: %w; check the clone with git fsck", Short(commit), err)
	}
	header, _, _ := strings.Cut(string(content), "\n\n")
	var parents []string
	for line := range strings.SplitSeq(header, "\n") {
		if id, ok := strings.CutPrefix(line, "parent "); ok && isID(id) {
			parents = append(parents, id)
		}
	}
	return parents, nil
}

// Ref is a local or remote branch.
type Ref struct {
	ID     string
	Target string // the full name that a symbolic ref, such as a remote's HEAD, stands for
}

// Refs looks up branches by their full names, in which * stands for one part.
func (r *Repo) Refs(ctx context.Context, patterns ...string) (map[string]Ref, error) {
	out, err := r.run(ctx, append([]string{"for-each-ref", "--format=%(refname) %(objectname) %(symref)", "--"}, patterns...)...)
	refs := map[string]Ref{}
	for line := range strings.Lines(out) {
		if fields := strings.Split(strings.TrimSuffix(line, "\n"), " "); len(fields) == 3 {
			refs[fields[0]] = Ref{ID: fields[1], Target: fields[2]}
		}
	}
	return refs, err
}

// MergeBase returns the best common ancestor of target and a merge of heads,
// or "" if this clone has none. All are ids.
func (r *Repo) MergeBase(ctx context.Context, target string, heads ...string) (string, error) {
	if slices.Contains(heads, target) {
		return target, nil
	}
	out, err := r.run(ctx, append([]string{"merge-base", "--end-of-options", target}, heads...)...)
	if answeredNo(err) {
		return "", nil
	}
	return strings.TrimSpace(out), err
}

// IsAncestor reports whether the commit newer is older or descends from it.
func (r *Repo) IsAncestor(ctx context.Context, older, newer string) (bool, error) {
	base, err := r.MergeBase(ctx, older, newer)
	return base == older, err
}

// Message is a commit's message.
type Message struct {
	Commit string
	Text   string
	Merge  bool
}

// Messages returns the newest limit commits that head has and base lacks,
// oldest first. Both are ids, and base may be empty.
func (r *Repo) Messages(ctx context.Context, base, head string, limit int) ([]Message, error) {
	if base == head {
		return nil, nil
	}
	args := []string{"rev-list", "--topo-order", "--max-count=" + strconv.Itoa(limit), "--encoding=UTF-8", "--format=%x00%H %P%x00%B%x00", head}
	if base != "" {
		args = append(args, "^"+base)
	}
	out, err := r.run(ctx, append(args, "--")...)
	var messages []Message
	for fields := splitNUL(out); len(fields) >= 3; fields = fields[3:] {
		id, parents, _ := strings.Cut(fields[1], " ")
		messages = append(messages, Message{Commit: id, Text: fields[2], Merge: strings.Contains(parents, " ")})
	}
	slices.Reverse(messages)
	return messages, err
}
