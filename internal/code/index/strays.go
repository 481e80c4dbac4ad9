package index

import (
	"slices"
	"sort"
	"sync"
	"sync/atomic"

	"github.com/dossier/dossier/internal/code/chunk"
)

// mostSingleAsks is, for each list, about how many hashes can be looked up file by file for the cost of a table of them all.
var mostSingleAsks = [lists]int64{definedList: 500, mentionedList: 500, termList: 5000}

// strayTable does in memory for the files that no catalog has what a catalog does for
// the others. Only a large change asks enough to need one. Its slots are places in the view.
type strayTable struct {
	asks  atomic.Int64
	build sync.Once
	piles [1 << pileBits][]posting
}

// tabulates counts a question about some hashes, and reports whether the list's table is there to answer for the asked files.
func (v *View) tabulates(list int, asked []int32, hashes int) bool {
	table := &v.strays[list]
	if len(asked) != len(v.all.strays) || len(v.files) > mostSlots || table.asks.Add(int64(hashes)) <= mostSingleAsks[list] {
		return false
	}
	table.build.Do(func() {
		files, chunks := filesAt(v.files, asked), []chunk.Table(nil)
		if list == termList {
			chunks = v.Chunks(files)
		}
		for i, pile := range invert(list, files, chunks).piles {
			for j, p := range pile {
				pile[j].holder = holder(int(asked[p.slot()])<<8 | p.count())
			}
			table.piles[i] = sortByHash(pile)
		}
	})
	return true
}

func (t *strayTable) holding(hash uint32) []posting {
	pile := t.piles[hash>>(32-pileBits)]
	pile = pile[sort.Search(len(pile), func(i int) bool { return pile[i].hash >= hash }):]
	return pile[:sort.Search(len(pile), func(i int) bool { return pile[i].hash > hash })]
}

func (t *strayTable) appendCounts(counts []Count, set *chunk.TermSet) []Count {
	postings, total := make([][]posting, len(set.Terms)), 0
	for i, term := range set.Terms {
		postings[i] = t.holding(uint32(term))
		total += len(postings[i])
	}
	counts = slices.Grow(counts, total)
	for term, list := range postings {
		for _, p := range list {
			counts = append(counts, Count{int32(p.slot()), int32(term), int32(p.count())})
		}
	}
	return counts
}
