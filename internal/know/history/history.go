// Package history takes a repository and a base commit, and reads backwards from it, following renames. It gives
// the files that change together and those that change most, with ages counted from the base's date, never the
// clock.
package history

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/dossier/dossier/internal/base/classify"
	"github.com/dossier/dossier/internal/sys/git"
)

const (
	// halfLife is the age at which a commit counts half.
	halfLife = 365 * 24 * time.Hour
	// bulkFiles is the width past which a commit is a sweep, and no sign that its files belong together.
	bulkFiles = 30
	// discount is what is left of the weight of bots, sweeps, releases and lockfiles.
	discount = 0.1
)

// Store keeps what was mined. It may lose anything at any time.
type Store interface {
	Get(key string) []byte
	Put(key string, value []byte)
}

// Options bound what Load reads.
type Options struct {
	MaxCommits int // 0 means all
}

// History is the commits that lead to a base. It is safe for concurrent use.
type History struct {
	Shallow bool      // the clone lacks commits that would have been read
	Commits int       // how many were read, merges included
	Date    time.Time // the base's, from which ages count

	repo    *git.Repo
	base    string
	store   Store
	commits []commit         // newest first; none is empty
	touches map[string][]int // by today's path, places in commits
}

// Commit is a commit as evidence.
type Commit struct {
	Files  []string // by today's paths, gone ones included; the caller must not change the list
	Weight float64  // at most 1; less for an old or wide commit, a bot's or a release
	Age    time.Duration
}

type commit struct {
	Commit
	record  *record
	present []string // today's path for each of the record's edits
	recency float64
	counted bool // as a sign of coupling: it is no sweep, no release and no bot's
}

// Load reads the history of base, a commit id; "" gives an empty history. Only
// commits that store does not know are mined. The store may be nil.
func Load(ctx context.Context, repo *git.Repo, store Store, base string, opts Options) (*History, error) {
	if store == nil {
		store = noStore{}
	}
	h := &History{repo: repo, base: base, store: store}
	if base == "" {
		return h, nil
	}
	records, short, err := mine(ctx, repo, store, base, opts.MaxCommits)
	if err != nil {
		return nil, err
	}
	h.Shallow, h.Commits = short, len(records)
	if len(records) > 0 {
		h.Date = time.Unix(records[0].time, 0).UTC()
	}
	h.index(records)
	return h, nil
}

type noStore struct{}

func (noStore) Get(string) []byte  { return nil }
func (noStore) Put(string, []byte) {}

// index weighs each commit and lists it under its files' present names.
func (h *History) index(records []*record) {
	records = slices.DeleteFunc(records, func(r *record) bool { return len(r.edits) == 0 })
	h.commits = make([]commit, len(records))
	widest, _ := sizeOf(records)
	h.touches = make(map[string][]int, widest)
	for i, files := range presentPaths(records) {
		h.commits[i] = h.weigh(records[i], files)
		for _, path := range h.commits[i].Files {
			h.touches[path] = append(h.touches[path], i)
		}
	}
}

func (h *History) weigh(r *record, files []string) commit {
	c := commit{Commit: Commit{Files: files, Age: max(0, h.Date.Sub(time.Unix(r.time, 0)))}, record: r, present: files}
	for i := 1; i < len(files); i++ {
		if files[i-1] >= files[i] { // renames upset git's order, and two files of then may be one today
			c.Files = slices.Compact(slices.Sorted(slices.Values(files)))
			break
		}
	}
	c.recency = math.Exp2(-float64(c.Age) / float64(halfLife))
	c.counted = len(c.Files) <= bulkFiles && r.flags&routine == 0
	c.Weight = c.recency * 2 / float64(max(len(c.Files), 2))
	if !c.counted || r.flags&onlyPlumbing != 0 {
		c.Weight *= discount
	}
	return c
}

// activity is what the commit adds to how busy each of its files is.
func (c *commit) activity() float64 {
	if c.counted {
		return c.recency
	}
	return c.recency * discount
}

// Saying lists, oldest first, the commits whose message fits an extended regular expression, however far back.
func (h *History) Saying(ctx context.Context, pattern string) ([]git.Match, error) {
	if h.base == "" {
		return nil, nil
	}
	return h.repo.Grep(ctx, []string{h.base}, pattern)
}

// Touching lists the commits that touched a file, newest first.
func (h *History) Touching(path string) []Commit {
	commits := make([]Commit, len(h.touches[path]))
	for i, at := range h.touches[path] {
		commits[i] = h.commits[at].Commit
	}
	return commits
}

// Activity is a file's number of commits, with old and routine ones counting less.
func (h *History) Activity(path string) float64 {
	sum := 0.0
	for _, at := range h.touches[path] {
		sum += h.commits[at].activity()
	}
	return sum
}

// Lately is how much the last few commits worked on a file.
func (h *History) Lately(path string) (sum float64) {
	const few = 5.0
	for _, at := range h.touches[path] {
		sum += h.commits[at].Weight * math.Pow(few/(few+float64(at)), 1.5)
	}
	return sum
}

// Partner is a file that has changed together with another. Its counts leave
// out sweeps, releases and bots' commits.
type Partner struct {
	Path           string
	Shared         int     // commits that touched both
	Of             int     // commits that touched the file asked about
	PartnerCommits int     // commits that touched this one
	Weight         float64 // the shared commits' weights, discounted for a lockfile
	Confidence     float64 // Shared out of Of, with recent commits counting more
}

// Partners lists the existing files that have changed together with path, best first.
func (h *History) Partners(path string, exists func(path string) bool) []Partner {
	partners := slices.DeleteFunc(h.partners(path, time.Time{}), func(p Partner) bool { return !exists(p.Path) })
	for i, partner := range partners {
		partners[i].PartnerCommits = len(h.counted(partner.Path, time.Time{}))
		if classify.Lockfile(partner.Path) {
			partners[i].Weight *= discount
		}
	}
	slices.SortFunc(partners, func(a, b Partner) int {
		return cmp.Or(cmp.Compare(b.Weight, a.Weight), strings.Compare(a.Path, b.Path))
	})
	return partners
}

// partners tallies the files of path's commits, in the order met, without PartnerCommits.
func (h *History) partners(path string, since time.Time) []Partner {
	commits := h.counted(path, since)
	var partners []Partner
	places, total := map[string]int{}, 0.0
	for _, c := range commits {
		total += c.recency
		for _, other := range c.Files {
			if other == path {
				continue
			}
			at, ok := places[other]
			if !ok {
				at, places[other] = len(partners), len(partners)
				partners = append(partners, Partner{Path: other, Of: len(commits)})
			}
			partners[at].Shared++
			partners[at].Weight += c.Weight
			partners[at].Confidence += c.recency
		}
	}
	for i := range partners {
		partners[i].Confidence /= total
	}
	return partners
}

// since lists the commits that touched path at or after a time.
func (h *History) since(path string, since time.Time) []*commit {
	var commits []*commit
	for _, at := range h.touches[path] {
		if c := &h.commits[at]; c.record.time >= since.Unix() {
			commits = append(commits, c)
		}
	}
	return commits
}

func (h *History) counted(path string, since time.Time) []*commit {
	return slices.DeleteFunc(h.since(path, since), func(c *commit) bool { return !c.counted })
}

// Scope narrows a report.
type Scope struct {
	Path   string                 // a file or folder; "" or "." for all
	Since  time.Time              // the zero time for all
	Limit  int                    // on rows; 0 for all
	Exists func(path string) bool // whether a file is still there
}

func (s Scope) holds(path string) bool {
	return s.Path == "" || s.Path == "." || path == s.Path || strings.HasPrefix(path, s.Path+"/")
}

func limited[T any](rows []T, limit int) []T {
	if limit > 0 && len(rows) > limit {
		return rows[:limit]
	}
	return rows
}

// isToolFile reports whether a file is one that tools and releases keep up.
func isToolFile(path string) bool {
	return classify.Lockfile(path) || classify.Manifest(path) || classify.Changelog(path)
}

// isBookkeeping reports whether a file's changes say little about a project's design.
func isBookkeeping(path string) bool {
	return isToolFile(path) || classify.Generated(path) || classify.Vendored(path)
}
