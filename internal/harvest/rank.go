package harvest

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/base/mention"
	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/harvest/distill"
	"github.com/dossier/dossier/internal/know/knowledge"
)

const (
	// floor is the chance of being worth keeping from which an entry is offered.
	floor = 0.2
	// terse is the bytes under which a summary has no padding to sift out, and all its entries are offered.
	terse = 1600
	// unlikely starts the reason for skipping an entry under the floor.
	unlikely = "unlikely to last"
)

// weights are a logistic regression's, fitted by bench/harvest. A signal that speaks against an entry has the words for it.
var weights = []struct {
	signal string
	weight float64
	reason string
}{
	{"always", -1.81, ""},
	{"limitations", 1.45, ""},
	{"message", 0.55, ""},
	{"exact fault", 0.49, ""},
	{"living names", 0.45, ""},
	{"advice", 0.42, ""},
	{"proper names", 0.42, ""},
	{"code", 0.26, ""},
	{"words", 0.16, ""},
	{"guide", -0.24, "steps, which are often of one day or out of date"},
	{"line numbers", -0.26, "it retells the diff"},
	{"appearance", -0.49, "a change of appearance"},
	{"wish", -0.53, "it says what should be"},
	{"unlabelled", -0.6, "one point of a longer account"},
	{"example", -0.69, "a piece of the code"},
	{"bare fix", -0.83, "a fix with no cause or message"},
	{"repeat", -0.97, "its summary tells it better elsewhere"},
	{"structure only", -1.11, "none of its summary's headings is understood"},
	{"roll-out", -1.55, "steps of one deployment"},
}

// SignalsOf gives, by ID, what was measured of the items of a new plan that were ranked.
func SignalsOf(plan *Plan) map[string]distill.Signals { return maps.Clone(plan.signals) }

// rank gives each draft its chance of being worth keeping, and notes those that are under the floor.
// It looks at no knowledge, so that a second run decides as the first did.
func (t *truth) rank(drafts []*draft) {
	for start, end := 0, 0; start < len(drafts); start = end {
		for end < len(drafts) && drafts[end].source == drafts[start].source {
			end++
		}
		t.measure(drafts[start:end])
	}
	for _, d := range drafts {
		sum := 0.0
		for _, w := range weights {
			sum += w.weight * d.signals[w.signal]
		}
		d.chance = 1 / (1 + math.Exp(-sum))
		d.low = d.chance < floor && !d.section.Chosen && !d.section.Decides() && d.source.Size >= terse
	}
}

// compareChance puts first what "all" takes, and then the likelier. Less than a tenth is no reason to leave the summary's order.
func compareChance(a, b *draft) int {
	const tenths = 10
	return cmp.Or(convert.Bit(b.source.covered())-convert.Bit(a.source.covered()), int(tenths*b.chance)-int(tenths*a.chance))
}

// measure takes the drafts of one summary.
func (t *truth) measure(drafts []*draft) {
	terms := convert.All(drafts, func(d *draft) distill.Terms {
		return distill.TermsOf(d.Title + "\n" + strings.Join(d.section.Body, "\n"))
	})
	for i, d := range drafts {
		d.signals = d.section.Signals()
		d.signals["always"], d.signals["living names"] = 1, t.living(d.section.Claims())
		for j := max(0, i-maxCompared); j < min(len(drafts), i+maxCompared); j++ {
			if drafts[j].section.Kind == knowledge.Error && len(terms[j]) > len(terms[i]) {
				d.signals["repeat"] = max(d.signals["repeat"], terms[i].Within(terms[j]))
			}
		}
	}
}

// living is about the share of the claims' code names that today's code has.
func (t *truth) living(claims []distill.Claim) float64 {
	var names []string
	for _, c := range claims {
		names = slices.AppendSeq(names, text.Identifiers(c.Text))
	}
	names = convert.Filter(convert.Unique(names), mention.Compound)
	return float64(convert.Count(names, func(name string) bool { return len(t.view.Mentioning(name)) > 0 })) / float64(len(names)+1)
}

// whyLow names what speaks most against the draft.
func (d *draft) whyLow() string {
	reason, worst := "it says little that the code does not", -0.4
	for _, w := range weights {
		if share := w.weight * d.signals[w.signal]; share < worst && w.reason != "" {
			reason, worst = w.reason, share
		}
	}
	return reason
}
