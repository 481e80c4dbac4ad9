package evidence

import (
	"strings"
	"testing"

	"github.com/dossier/dossier/internal/code/excerpt"
	"github.com/dossier/dossier/internal/code/facts"
	"github.com/dossier/dossier/internal/sys/snapshot"
)

func TestBlockAround(t *testing.T) {
	code := "class Limits\n  read = lambda do\n    if set\n\n      value\n    end\n  end\n  TABLE = [\n" + strings.Repeat("    1,\n", 60) + "  ]\nend\n"
	source := excerpt.NewReader(snapshot.FromMap(map[string]string{"limits.rb": code})).File("limits.rb")
	for line, want := range map[int]facts.Span{5: {Start: 2, End: 7}, 2: facts.At(2), 12: facts.At(12)} {
		if got := blockAround(source, line, source.All()); got != want {
			t.Errorf("around line %d: %v, want %v", line, got, want)
		}
	}
}
