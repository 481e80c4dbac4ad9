package verify

import (
	"index/suffixarray"
	"slices"
	"sort"
	"strings"

	"github.com/dossier/dossier/internal/base/notebook"
)

// mostScans is about how often a text can be read through for the cost of indexing it.
const mostScans = 200

// A haystack is a text that may be searched once or thousands of times.
type haystack struct {
	text  string
	found map[string][]int
	index *suffixarray.Index
}

// offsets lists, in order, where a piece occurs. The caller must not change the list.
func (h *haystack) offsets(piece string) []int {
	offsets, known := h.found[piece]
	if known {
		return offsets
	}
	if len(h.found) < mostScans {
		for from := 0; ; {
			at := strings.Index(h.text[from:], piece)
			if at < 0 {
				break
			}
			offsets, from = append(offsets, from+at), from+at+1
		}
	} else {
		if h.index == nil {
			h.index = suffixarray.New([]byte(h.text))
		}
		offsets = h.index.Lookup([]byte(piece), -1)
		slices.Sort(offsets)
	}
	if h.found == nil {
		h.found = map[string][]int{}
	}
	h.found[piece] = offsets
	return offsets
}

// rarest is the index of the piece that occurs least often. An empty one is never chosen.
func (h *haystack) rarest(pieces []string) (rarest int) {
	for i, piece := range pieces {
		if piece != "" && len(h.offsets(piece)) < len(h.offsets(pieces[rarest])) {
			rarest = i
		}
	}
	return rarest
}

// A corpus is one side of all the changed files, searched as one text.
type corpus struct {
	haystack
	ends    []int // the offset at which each file ends
	holders map[string][]int
}

type corpusKey struct {
	side   string
	masked bool
}

// mayHold lists, by their index, the changed files that are worth searching for the pieces of a quote.
func (c *checker) mayHold(side string, pieces []string) []int {
	key := corpusKey{side, isMasked(strings.Join(pieces, ""))}
	if c.corpora[key] == nil {
		c.corpora[key] = c.newCorpus(key)
	}
	all := c.corpora[key]
	piece := pieces[all.rarest(pieces)]
	files, known := all.holders[piece]
	if !known {
		for _, offset := range all.offsets(piece) {
			files = append(files, sort.SearchInts(all.ends, offset+1))
		}
		files = slices.Compact(files)
		all.holders[piece] = files
	}
	return files
}

func (c *checker) newCorpus(key corpusKey) *corpus {
	all := &corpus{holders: map[string][]int{}}
	var joined strings.Builder
	for _, file := range c.ChangedFiles() {
		s := c.side(file.Path, key.side)
		if joined.WriteString(s.raw().text); key.masked || notebook.Is(s.file.Path) {
			joined.WriteString(s.masked().text)
		}
		all.ends = append(all.ends, joined.Len())
	}
	all.text = joined.String()
	return all
}
