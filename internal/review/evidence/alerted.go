package evidence

import (
	"slices"

	"github.com/dossier/dossier/internal/code/graph"
	"github.com/dossier/dossier/internal/review/pack"
)

const (
	// mostAlertSites is how many sites of one alerted name are quoted.
	mostAlertSites = 4
	// alertDue puts them before all other code.
	alertDue = 2
)

// offerAlerted quotes the first few places that each alert is about.
func offerAlerted(in *Input, out *Offers) {
	for _, quote := range in.Alerted {
		references := slices.DeleteFunc(slices.Clone(quote.References), func(r graph.Reference) bool { return in.Shows(r.Path, r.Line) })
		sites := spread(in.New, in.New.Sites(references), "", nil)
		for _, s := range sites[:min(len(sites), mostAlertSites)] {
			kind := map[bool]pack.Kind{true: pack.Link, false: pack.Caller}[quote.Link]
			out.tie(tie{kind: kind, reason: quote.Reason, due: alertDue + quote.Score*in.New.RoleWeight(s.Path)}.at(s))
		}
	}
}
