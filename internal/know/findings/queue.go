package findings

import (
	"context"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/sys/git"
	"github.com/dossier/dossier/internal/sys/safefile"
	"github.com/dossier/dossier/internal/sys/snapshot"
)

const (
	lockPath   = ".dossier/findings.lock"
	ignorePath = ".dossier/.gitignore"
	// writers is how many files are saved at once; each mostly waits for the disk.
	writers = 16
)

// Queue is the stored findings of one project.
type Queue struct {
	All []*Finding // by id
	// Unreadable holds, by id, why a file could not be read. Such a file is
	// never overwritten, and its finding is not reported again.
	Unreadable map[string]error

	root    string
	changed map[*Finding]bool
}

// Lock keeps other processes from changing the queue. Whoever saves must hold it from before Load.
func Lock(ctx context.Context, root string, waiting func()) (unlock func(), err error) {
	if unlock, err = safefile.Lock(ctx, root, lockPath, waiting); err != nil {
		return nil, err
	}
	if err := safefile.EnsureLines(root, ignorePath, "*.lock", ".dossier-*.tmp"); err != nil {
		unlock()
		return nil, err
	}
	safefile.Sweep(root, Folder)
	return unlock, nil
}

// Load reads the files on disk, whether or not git ignores them.
func Load(root string) (*Queue, error) {
	names, err := safefile.List(root, Folder)
	if err != nil {
		return nil, err
	}
	names = slices.DeleteFunc(names, func(name string) bool { return IDOf(Folder+"/"+name) == "" })
	read, faults := make([]*Finding, len(names)), make([]error, len(names))
	snapshot.InParallel(len(names), func(i int) {
		var raw []byte
		if raw, faults[i] = safefile.Read(root, Folder+"/"+names[i]); faults[i] == nil {
			read[i], faults[i] = Decode(Folder+"/"+names[i], raw)
		}
	})
	q := &Queue{root: root, Unreadable: map[string]error{}, changed: map[*Finding]bool{}}
	for i, f := range read {
		if faults[i] != nil {
			q.Unreadable[IDOf(Folder+"/"+names[i])] = faults[i]
		} else {
			q.All = append(q.All, f)
		}
	}
	return q, nil
}

// About reads the waiting findings that a snapshot holds about any of the files, ranked.
func About(snap *snapshot.Snapshot, files []string) (about []*Finding, faults []error) {
	for _, entry := range snap.Under(Folder) {
		if IDOf(entry.Path) == "" {
			continue
		}
		content, err := snap.Text(entry.Path)
		if err != nil {
			faults = append(faults, fmt.Errorf("%s: %w", entry.Path, err))
			continue
		}
		// Looking is much cheaper than decoding. JSON may spell a path with escapes.
		if !slices.ContainsFunc(files, func(file string) bool { return strings.Contains(content, file) || strings.ContainsAny(file, `"\`) }) {
			continue
		}
		if f, err := Decode(entry.Path, []byte(content)); err != nil {
			faults = append(faults, err)
		} else if f.Status.Active() && convert.Shares(f.Files(), files...) {
			about = append(about, f)
		}
	}
	Rank(about)
	return about, faults
}

// Warnings names the files that could not be read, in order.
func (q *Queue) Warnings() []string {
	return slices.Sorted(slices.Values(convert.All(slices.Collect(maps.Values(q.Unreadable)), error.Error)))
}

// Find takes an id, the start of one, or the id that a source gave, in any letter case.
func (q *Queue) Find(name string) (*Finding, error) {
	const leastDigits = 4
	start := idPrefix + strings.TrimPrefix(strings.ToLower(name), strings.ToLower(idPrefix))
	if err := q.Unreadable[start]; err != nil {
		return nil, err
	}
	var matches []*Finding
	for _, f := range q.All {
		if f.ID == start {
			return f, nil
		}
		stated := slices.ContainsFunc(f.Sources, func(m Mention) bool { return m.StatedID != "" && strings.EqualFold(m.StatedID, name) })
		if stated || len(start) >= len(idPrefix)+leastDigits && strings.HasPrefix(f.ID, start) {
			matches = append(matches, f)
		}
	}
	switch len(matches) {
	case 0:
		return nil, fmt.Errorf("no finding has the id %q; see them with: dossier findings list --status all", name)
	case 1:
		return matches[0], nil
	}
	return nil, fmt.Errorf("%q fits %d findings, such as %s and %s; give a whole id", name, len(matches), matches[0].ID, matches[1].ID)
}

// Add puts a finding that the queue lacks into it.
func (q *Queue) Add(f *Finding) {
	q.All = append(q.All, f)
	q.Touch(f)
}

// Touch marks a finding as changed.
func (q *Queue) Touch(f *Finding) { q.changed[f] = true }

// Save writes the changed findings. Each file appears whole or not at all.
func (q *Queue) Save() error {
	var group errgroup.Group
	group.SetLimit(writers)
	for f := range q.changed {
		group.Go(func() error {
			data, err := Encode(f)
			if err != nil {
				return err
			}
			return safefile.Write(q.root, Path(f.ID), data)
		})
	}
	clear(q.changed)
	if err := group.Wait(); err != nil {
		return fmt.Errorf("save the findings: %w", err)
	}
	return nil
}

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
