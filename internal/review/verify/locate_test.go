package verify

import (
	"slices"
	"testing"

	"github.com/dossier/dossier/internal/code/excerpt"
)

func TestAccentsMatchHoweverTheyAreComposed(t *testing.T) {
	if got, want := squeeze([]string{"apre\u0300s"}).Text, squeeze([]string{"apr\u00e8s"}).Text; got != want {
		t.Errorf("got %+q, want %+q", got, want)
	}
}

func TestAQuoteThatRecursIsPlacedNearItsLineOrItsRarePiece(t *testing.T) {
	lines := slices.Repeat([]string{"fee += 1", "wait()"}, 1000)
	lines[1501] = "settle()"
	in := squeeze(lines)
	s := &side{name: New, file: &excerpt.File{}, near: map[int]nearness{41: edited, 1901: edited}, raw: func() *squeezed { return in }}
	for _, test := range []struct {
		quote              string
		line, start, rival int
	}{
		{"fee += 1", 1000, 999, 1901},
		{"fee += 1", 70, 41, 1901},
		{"fee += 1", 0, 41, 1901},
		{"fee += 1\n...\nsettle()", 2, 1303, 0},
	} {
		found, rival := locate([]*side{s}, test.quote, test.line, ""), 0
		if found.rival != nil {
			rival = found.rival.span.Start
		}
		if found.span.Start != test.start || rival != test.rival {
			t.Errorf("%+v: placed at %d, with a rival at %d", test, found.span.Start, rival)
		}
	}
}
