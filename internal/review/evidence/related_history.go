package evidence

import (
	"cmp"
	"fmt"
	"math"
	"time"

	"github.com/dossier/dossier/internal/know/history"
	"github.com/dossier/dossier/internal/review/related"
)

// pastPath is the name under which history knows a file.
func (f *focusFile) pastPath() string {
	if f.change == nil {
		return f.path
	}
	return cmp.Or(f.change.OldPath, f.path)
}

func sharedCommits(partner history.Partner, file *focusFile) string {
	return fmt.Sprintf("changed in %d of %d commits to %s", partner.Shared, partner.Of, file.path)
}

// freshness fades within weeks, as the memory of a piece of work does.
func freshness(commit history.Commit) float64 {
	const halfLife = 30 * 24 * time.Hour
	return math.Sqrt(commit.Weight) * math.Exp2(-float64(commit.Age)/float64(halfLife))
}

// followHistory leads to the files that have changed together with these.
func (g *gatherer) followHistory(files []*focusFile) {
	coChange, strongest, reasons := map[string]float64{}, map[string]float64{}, map[string]string{}
	for _, file := range files {
		// A file that changes all the time says less about any one partner.
		scale := 1 / math.Sqrt(1+g.History.Activity(file.pastPath()))
		for _, partner := range g.History.Partners(file.pastPath(), g.isOpen) {
			reason := sharedCommits(partner, file)
			coChange[partner.Path] += partner.Weight * scale
			if weight := partner.Weight * scale; weight > strongest[partner.Path] {
				strongest[partner.Path], reasons[partner.Path] = weight, reason
			}
			g.lead(partner.Path, related.Confidence, partner.Confidence*float64(partner.Of)/float64(partner.Of+2), reason)
			g.lead(partner.Path, related.Loyalty, float64(partner.Shared)/float64(partner.PartnerCommits+3), reason)
		}
	}
	for path, weight := range coChange {
		coChange[path] = math.Sqrt(weight)
	}
	g.leadRelative(coChange, related.CoChange, func(path string) string { return reasons[path] })
}
