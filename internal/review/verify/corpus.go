package verify

import (
	"slices"
	"sort"
	"strings"

	"github.com/dossier/dossier/internal/base/notebook"
	"github.com/dossier/dossier/internal/base/text"
)

// rarest is the index of the piece that occurs least often. An empty one is never chosen.
func rarestIn(h *text.Haystack, pieces []string) (rarest int) {
	for i, piece := range pieces {
		if i > 0 && piece != "" && len(h.Offsets(piece)) < len(h.Offsets(pieces[rarest])) {
			rarest = i
		}
	}
	return rarest
}

// A corpus is one side of all the changed files, searched as one text.
type corpus struct {
	text.Haystack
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
	piece := pieces[rarestIn(&all.Haystack, pieces)]
	files, known := all.holders[piece]
	if !known {
		for _, offset := range all.Offsets(piece) {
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
		if joined.WriteString(s.raw().Text); key.masked || notebook.Is(s.file.Path) {
			joined.WriteString(s.masked().Text)
		}
		all.ends = append(all.ends, joined.Len())
	}
	all.Text = joined.String()
	return all
}
