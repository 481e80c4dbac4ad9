package text

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

func TestAnIndexedHaystackFindsWhatAScanDoes(t *testing.T) {
	var all strings.Builder
	for i := 0; all.Len() < leastIndexed; i++ {
		fmt.Fprintf(&all, "row %d;", i)
	}
	h := &Haystack{Text: all.String()}
	for i := range 2 * mostScans {
		if piece := fmt.Sprint(i * 37); !slices.Equal(h.Offsets(piece), h.scan(piece)) {
			t.Errorf("%q is at %v, want %v", piece, h.Offsets(piece), h.scan(piece))
		}
	}
	if h.index == nil || h.Offsets("") != nil || !slices.Equal(h.Offsets("row 1;"), []int{6}) {
		t.Errorf("indexed: %v; row 1 is at %v", h.index != nil, h.Offsets("row 1;"))
	}
}
