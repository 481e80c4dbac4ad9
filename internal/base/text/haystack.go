package text

import (
	"index/suffixarray"
	"slices"
	"strings"
	"sync"
)

const (
	// leastIndexed is the size, in bytes, below which reading a text through costs too little to matter.
	leastIndexed = 64 << 10
	// mostScans is about how often a text can be read through for the cost of indexing it.
	mostScans = 200
)

// A Haystack is a text that may be searched once or thousands of times. It is safe for concurrent use.
type Haystack struct {
	Text string

	mu    sync.Mutex
	found map[string][]int
	index *suffixarray.Index
}

// Offsets lists, in order, where a piece occurs; nowhere if it is empty. The caller must not change the list.
func (h *Haystack) Offsets(piece string) []int {
	if len(h.Text) < leastIndexed {
		return h.scan(piece)
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	offsets, known := h.found[piece]
	switch {
	case known:
		return offsets
	case h.found == nil:
		h.found = map[string][]int{}
	case len(h.found) == mostScans:
		h.index = suffixarray.New([]byte(h.Text))
	}
	if h.index == nil {
		offsets = h.scan(piece)
	} else {
		offsets = h.index.Lookup([]byte(piece), -1)
		slices.Sort(offsets)
	}
	h.found[piece] = offsets
	return offsets
}

func (h *Haystack) scan(piece string) (offsets []int) {
	for from := 0; piece != ""; {
		at := strings.Index(h.Text[from:], piece)
		if at < 0 {
			break
		}
		offsets, from = append(offsets, from+at), from+at+1
	}
	return offsets
}
