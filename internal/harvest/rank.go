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
	floor = 0.35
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
	{"always", -2.4, ""},
	{"limitations", 1.18, ""},
	{"code", 0.77, ""},
	{"advice", 0.61, ""},
	{"exact fault", 0.51, ""},
	{"living names", 0.48, ""},
	{"proper names", 0.47, ""},
	{"message", 0.38, ""},
	{"words", 0.36, ""},
	{"busy code", 0.18, ""},
	{"rewritten", -0.35, "its code has changed since"},
	{"line numbers", -0.38, "it retells the diff"},
	{"wish", -0.55, "it says what should be"},
	{"guide", -0.58, "steps, which are often of one day or out of date"},
	{"tuning", -0.62, "a change of a figure, which later work may change again"},
	{"repeat", -0.75, "its summary tells it better elsewhere"},
	{"structure only", -0.79, "none of its summary's headings is understood"},
	{"example", -0.84, "a piece of the code"},
	{"appearance", -0.95, "a change of appearance"},
	{"unlabelled", -1.12, "one point of a longer account"},
	{"bare fix", -1.25, "a fix with no cause or message"},
	{"roll-out", -1.72, "steps of one deployment"},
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
		d.signals["always"], d.signals["rewritten"], d.signals["living names"] = 1, d.fate.gone, t.living(d.section.Claims())
		d.signals.Set("tuning", slices.ContainsFunc(d.section.Claims(), func(c distill.Claim) bool { return len(changesIn(c.Text)) > 0 }))
		for j := max(0, i-maxCompared); j < min(len(drafts), i+maxCompared); j++ {
			if drafts[j].section.Kind == knowledge.Error && len(terms[j]) > len(terms[i]) {
				d.signals["repeat"] = max(d.signals["repeat"], terms[i].Within(terms[j]))
			}
		}
		for _, symbol := range t.code.About(d.section.Mentions, d.Source) {
			d.signals["busy code"] = max(d.signals["busy code"], math.Log(float64(max(1, len(t.history.Versions(symbol.Path))))))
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
	return unlikely + ": " + reason
}
