package history

import (
	"cmp"
	"container/heap"
	"context"
	"fmt"
	"hash/crc32"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/sys/git"
)

const (
	// ledgerKey changes with the format, and with every rule that decides a record's flags or edits.
	ledgerKey = "history/commits/2/"
	// otherBranchRecords is how many commits of other branches the cache keeps.
	otherBranchRecords = 3000
	// firstListing is how many commits are asked for when some are known: most calls find few new ones.
	firstListing = 128
	// batchSize bounds the commits in one git process, and so the output held at once.
	batchSize = 2500
)

// miner gathers records from the cache and from git.
type miner struct {
	repo    *git.Repo
	known   map[string]*record
	edge    []string // of a shallow clone: commits whose parents, and so whose edits, are unknown
	limit   int
	listing int
	queue   newestFirst // reached, but not yet taken
}

// mine returns the records of base and its ancestors, newest first, and whether
// the clone cut them short. Their order depends on the commits alone, never on
// which of them were cached.
func mine(ctx context.Context, repo *git.Repo, store Store, base string, limit int) (records []*record, short bool, err error) {
	key := fmt.Sprint(ledgerKey, limit)
	cached := decodeCachedLog(store.Get(key))
	packs := fmt.Sprint(crc32.ChecksumIEEE([]byte(strings.Join(repo.Packs(), " "))))
	if cached.packs != packs {
		cached.records = slices.DeleteFunc(cached.records, func(r *record) bool { return r.flags&guessed != 0 })
	}
	m := &miner{repo: repo, known: make(map[string]*record, len(cached.records)), edge: repo.ShallowCommits(), limit: limit}
	for _, r := range cached.records {
		m.known[r.id] = r
	}
	if records, short, err = m.walk(ctx, base); err != nil {
		return nil, false, err
	}
	if len(records) == 0 && len(m.edge) == 0 {
		return nil, false, fmt.Errorf("cannot read the history of %s; check the clone with git fsck", git.Short(base))
	}
	fresh := slices.DeleteFunc(slices.Clone(records), func(r *record) bool { return r.flags&mined != 0 })
	if err := m.fill(ctx, fresh); err != nil {
		return nil, false, err
	}
	if lacking := slices.IndexFunc(records, func(r *record) bool { return r.flags&mined == 0 }); lacking >= 0 {
		records, short = records[:lacking], true
	}
	if m.listing > 0 || len(fresh) > 0 && fresh[0].flags&mined != 0 {
		// The next walk will need the dates of those in the queue, to pass over them again.
		others := slices.DeleteFunc(cached.records, func(r *record) bool { return r.reached })
		store.Put(key, cachedLog{packs, slices.Concat(records, m.queue, limited(others, otherBranchRecords))}.encode())
	}
	return records, short, nil
}

// walk goes from base through parents, always taking the newest commit in reach.
func (m *miner) walk(ctx context.Context, base string) (records []*record, short bool, err error) {
	for next := []string{base}; m.limit == 0 || len(records) < m.limit; {
		for _, id := range next {
			r, err := m.find(ctx, id)
			switch {
			case err != nil:
				return nil, false, err
			case r == nil:
				short = true
			case !r.reached:
				r.reached = true
				heap.Push(&m.queue, r)
			}
		}
		if len(m.queue) == 0 {
			break
		}
		newest := heap.Pop(&m.queue).(*record)
		records, next = append(records, newest), newest.parents
	}
	return records, short, nil
}

// find returns a commit's record, or nil if the clone lacks the commit or its parents.
func (m *miner) find(ctx context.Context, id string) (*record, error) {
	if _, atEdge := slices.BinarySearch(m.edge, id); atEdge {
		return nil, nil
	}
	if r := m.known[id]; r != nil {
		return r, nil
	}
	m.list(ctx, id)
	return m.known[id], ctx.Err()
}

// list learns of a commit, and of those that the walk is likely to need after
// it. Each listing is longer than the last, so that few processes are needed.
func (m *miner) list(ctx context.Context, id string) {
	size := m.limit
	if len(m.known) > 0 {
		m.listing = max(firstListing, 2*m.listing)
		size = min(m.listing, cmp.Or(m.limit, m.listing))
	}
	tips := []string{id}
	for _, r := range m.queue {
		tips = append(tips, slices.DeleteFunc(slices.Clone(r.parents), func(parent string) bool { return m.known[parent] != nil })...)
	}
	m.learn(ctx, tips, size)
	if m.known[id] == nil { // newer tips crowded it out, or one of them is damaged
		m.learn(ctx, tips[:1], 1)
	}
}

func (m *miner) learn(ctx context.Context, tips []string, size int) {
	commits, _ := m.repo.Log(ctx, tips, size) // history ends where git can read no further
	for _, c := range commits {
		if m.known[c.ID] == nil {
			m.known[c.ID] = &record{id: c.ID, parents: c.Parents, time: c.Time, flags: flagsOf(c), terms: termsOf(c.Subject)}
		}
	}
}

// fill mines the edits of records. Those whose trees the clone lacks stay unmined.
func (m *miner) fill(ctx context.Context, records []*record) error {
	var plain []*record
	for _, r := range records {
		if len(r.parents) > 1 {
			r.flags |= mined // what it brings in is counted where it was made
		} else {
			plain = append(plain, r)
		}
	}
	return forEachDiff(ctx, m.repo, plain, func(r *record, deltas []git.Delta) { r.setEdits(ctx, m.repo, deltas) })
}

// forEachDiff gives use, concurrently, what each commit did. It passes over
// some that follow a commit whose trees the clone lacks.
func forEachDiff(ctx context.Context, repo *git.Repo, records []*record, use func(*record, []git.Delta)) error {
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for batch := range slices.Chunk(records, batchSize) {
		group.Go(func() error {
			ids := make([]string, len(batch))
			for i, r := range batch {
				ids[i] = r.id
			}
			all, err := repo.Deltas(ctx, ids)
			for i, deltas := range all {
				use(batch[i], deltas)
			}
			return cmp.Or(err, ctx.Err())
		})
	}
	return group.Wait()
}

var (
	botName = text.Pattern(`\[bot\]$|[a-z]Bot$|(?i:(^|[ _-])(bot|robot)$|^(dependabot|renovate|github[ -]actions))`)
	// Coding agents commit as bots, but their changes are designed as a person's are.
	agentName      = text.Pattern(`(?i)copilot|claude|codex|cursor|devin|jules|agent`)
	releaseSubject = sync.OnceValue(func() *regexp.Regexp {
		const words = `(release|prepare|cut|bump|start|tag|publish|version|for|to|the)`
		return regexp.MustCompile(`(?i)^(\w+\(release\):|([\w*]+(\([^)]*\))?: )?(` + words + `:? )*v?\d+\.\d+\S*( release| \(#\d+\))*$|(chore: )?(bump version|version packages)\b)`)
	})
)

func flagsOf(c git.Commit) flags {
	if len(c.Parents) < 2 && (releaseSubject().MatchString(c.Subject) || botName().MatchString(c.Author) && !agentName().MatchString(c.Author)) {
		return routine
	}
	return 0
}

// newestFirst is a heap of commits. Ids break ties.
type newestFirst []*record

func (q newestFirst) Len() int      { return len(q) }
func (q newestFirst) Swap(i, j int) { q[i], q[j] = q[j], q[i] }
func (q newestFirst) Less(i, j int) bool {
	return q[i].time > q[j].time || q[i].time == q[j].time && q[i].id < q[j].id
}
func (q *newestFirst) Push(r any) { *q = append(*q, r.(*record)) }
func (q *newestFirst) Pop() any {
	last := (*q)[len(*q)-1]
	*q = (*q)[:len(*q)-1]
	return last
}
