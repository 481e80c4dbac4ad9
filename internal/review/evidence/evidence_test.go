package evidence

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/code/graph"
	"github.com/dossier/dossier/internal/review/alerts"
	"github.com/dossier/dossier/internal/review/impact/impacttest"
	"github.com/dossier/dossier/internal/review/pack"
)

type kind = func(*Input, *Offers)

func gathered(in *Input, kinds ...kind) *Offers {
	out := newOffers(in)
	for _, offer := range kinds {
		offer(in, out)
	}
	weigh(in, out)
	return out
}

func offered(in *Input, kinds ...kind) []string {
	return convert.All(gathered(in, kinds...).Candidates, func(c pack.Candidate) string { return fmt.Sprintf("%s %s: %s", c.Kind, c.Path, c.Reason) })
}

// quoted is the text that some kinds put in a dossier with the usual budget, after one replacement in the one file that allows it.
func quoted(t *testing.T, files map[string]string, old, replacement string, kinds ...kind) string {
	t.Helper()
	edits := map[string]string{}
	for path, content := range files {
		if strings.Contains(content, old) {
			edits[path] = strings.Replace(content, old, replacement, 1)
		}
	}
	if len(edits) != 1 {
		t.Fatalf("%d files hold %q", len(edits), old)
	}
	in := &Input{Impact: impacttest.Of(t, files, edits), Floor: pack.DefaultFloor}
	return pack.Pack(gathered(in, kinds...).Input, pack.Options{Budget: 30000, Floor: in.Floor}).Text
}

// holds wants each piece in the text, but none that starts with an exclamation mark.
func holds(t *testing.T, text string, pieces ...string) {
	t.Helper()
	for _, piece := range pieces {
		if piece, unwanted := strings.CutPrefix(piece, "!"); strings.Contains(text, piece) == unwanted {
			t.Errorf("wanted %q: %v, in:\n%s", piece, !unwanted, text)
		}
	}
}

// apart stands for each ~ in the files, and keeps what follows it out of the diff's context.
func apart(files map[string]string) map[string]string {
	for path, content := range files {
		files[path] = strings.ReplaceAll(content, "~", strings.Repeat("\n", 8))
	}
	return files
}

func TestEachKindStandsAlone(t *testing.T) {
	in := &Input{Impact: impacttest.Of(t, impacttest.Shop(), impacttest.NewParameter())}
	for want, kind := range map[string]kind{
		"diff tax.py: modified":                                   offerDiff,
		"enclosing tax.py: around the change":                     offerEnclosing,
		"caller cart.py: calls with_tax, whose signature changed": offerCallers,
		"test test_tax.py: calls with_tax":                        offerTests,
	} {
		if got := offered(in, kind); !slices.Equal(got, []string{want}) {
			t.Errorf("%q, want %q", got, want)
		}
	}
}

func TestAFunctionIsOneItemWhateverItsReasons(t *testing.T) {
	in := &Input{Impact: impacttest.Of(t, impacttest.Shop(), impacttest.NewParameter())}
	in.Alerted = []alerts.Quote{{References: []graph.Reference{{Path: "cart.py", Line: 4}}, Reason: "is suspect", Score: 2}}
	want := []string{"caller cart.py: is suspect; calls with_tax, whose signature changed"}
	if got := offered(in, offerAlerted, offerCallers); !slices.Equal(got, want) {
		t.Errorf("%q, want %q", got, want)
	}
}
