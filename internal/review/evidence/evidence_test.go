package evidence

import (
	"fmt"
	"slices"
	"testing"

	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/code/graph"
	"github.com/dossier/dossier/internal/review/alerts"
	"github.com/dossier/dossier/internal/review/impact/impacttest"
	"github.com/dossier/dossier/internal/review/pack"
)

func offered(in *Input, kinds ...func(*Input, *Offers)) []string {
	out := newOffers()
	for _, offer := range kinds {
		offer(in, out)
	}
	return convert.All(out.Candidates, func(c pack.Candidate) string { return fmt.Sprintf("%s %s: %s", c.Kind, c.Path, c.Reason) })
}

func TestEachKindStandsAlone(t *testing.T) {
	in := &Input{Impact: impacttest.Of(t, impacttest.Shop(), impacttest.NewParameter())}
	for want, kind := range map[string]func(*Input, *Offers){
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
