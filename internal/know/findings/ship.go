package findings

import (
	"context"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/sys/git"
)

// Ship marks as shipped the findings that a commit on the default branch says
// it fixes, and returns them. A commit counts once, so a finding that was
// opened again stays open. The repository may be nil.
func (q *Queue) Ship(ctx context.Context, repo *git.Repo) ([]*Finding, error) {
	if repo == nil || len(q.All) == 0 {
		return nil, nil
	}
	tips, err := defaultTips(ctx, repo)
	if err != nil || len(tips) == 0 {
		return nil, err
	}
	commits, err := repo.Grep(ctx, tips, IDPattern)
	if err != nil {
		return nil, err
	}
	shipped := ShipBy(commits, q.All)
	for _, f := range shipped {
		q.Touch(f)
	}
	return shipped, nil
}

// IDPattern is an extended regular expression for an id.
const IDPattern = idPrefix + "[0-9a-f]{12}"

// ShipBy is [Queue.Ship] for the given commits, oldest first.
func ShipBy(commits []git.Match, list []*Finding) []*Finding {
	if len(commits) == 0 {
		return nil
	}
	byID := map[string]*Finding{}
	for _, f := range list {
		byID[strings.ToLower(f.ID)] = f
	}
	id := regexp.MustCompile(`(?i)` + IDPattern)
	closing := regexp.MustCompile(`(?i)\b(?:fix(?:e[sd])?|close[sd]?|resolve[sd]?):?(?:(?:[\s,#&` + "`" + `]|and\b|findings?\b)+` + IDPattern + `\b)+`)
	var shipped []*Finding
	for _, commit := range commits {
		subject, _, _ := strings.Cut(commit.Text, "\n")
		if strings.HasPrefix(subject, `Revert "`) { // it quotes the subject of what it undoes
			continue
		}
		for _, name := range id.FindAllString(strings.Join(closing.FindAllString(commit.Text, -1), " "), -1) {
			f := byID[strings.ToLower(name)]
			if f == nil || slices.ContainsFunc(f.History, func(e Event) bool { return e.Commit == commit.Commit }) {
				continue
			}
			shipped = append(shipped, f)
			f.Record(Event{Status: Shipped, At: time.Unix(commit.Time, 0), Reason: "commit " + git.Short(commit.Commit) + " fixes it", Commit: commit.Commit})
		}
	}
	return convert.Unique(shipped)
}

// defaultTips finds the default branch, here and on the remote: the remote's
// HEAD, else main, else master, else the only branch.
func defaultTips(ctx context.Context, repo *git.Repo) ([]string, error) {
	const local, remote = "refs/heads/", "refs/remotes/origin/"
	refs, err := repo.Refs(ctx, local, remote)
	if err != nil {
		return nil, err
	}
	names := []string{strings.TrimPrefix(refs[remote+"HEAD"].Target, remote), "main", "master", "trunk"}
	if len(refs) == 1 {
		names = append(names, repo.Branch(ctx))
	}
	for _, name := range names {
		var tips []string
		for _, prefix := range []string{local, remote} {
			if ref, ok := refs[prefix+name]; ok {
				tips = append(tips, ref.ID)
			}
		}
		if tips != nil {
			return tips, nil
		}
	}
	return nil, nil
}
