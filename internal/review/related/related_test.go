package related

import (
	"slices"
	"testing"

	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/code/search"
	"github.com/dossier/dossier/internal/know/history"
	"github.com/dossier/dossier/internal/review/alerts"
	"github.com/dossier/dossier/internal/review/impact/impacttest"
)

func TestRanksTheUsersOfAChangeFirst(t *testing.T) {
	im := impacttest.Of(t, impacttest.Shop(), impacttest.NewParameter())
	past, err := history.Load(t.Context(), nil, nil, "", history.Options{})
	if err != nil {
		t.Fatal(err)
	}
	searcher := search.New(im.New.View)
	rank := func(raised ...alerts.Alert) Files {
		similar := StartSimilar(t.Context(), im, searcher, 5, 0.5)
		return Find(&Input{Impact: im, Alerts: raised, Similar: similar, History: past, Search: searcher}).Rank(Weights, Most)
	}
	plain := rank()
	if got := convert.All(plain, func(f File) string { return f.Path }); !slices.Equal(got, []string{"test_tax.py", "cart.py", "banner.py"}) {
		t.Errorf("ranking: %+v", plain)
	}
	if alerted := rank(alerts.Alert{Kind: alerts.StaleCall.Name, Path: "cart.py"}); alerted.Score("cart.py") <= plain.Score("cart.py") {
		t.Errorf("an alert adds nothing: %+v", alerted)
	}
}
