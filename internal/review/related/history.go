package related

import (
	"math"
	"time"

	"github.com/dossier/dossier/internal/know/history"
	"github.com/dossier/dossier/internal/review/impact"
)

// freshness fades within weeks, as the memory of a piece of work does.
func freshness(commit history.Commit) float64 {
	const halfLife = 30 * 24 * time.Hour
	return math.Sqrt(commit.Weight) * math.Exp2(-float64(commit.Age)/float64(halfLife))
}

// followHistory leads to the files that have changed together with these.
func followHistory(in *Input, out *collector, files []*impact.File) {
	coChange, strongest, reasons := map[string]float64{}, map[string]float64{}, map[string]string{}
	for _, file := range files {
		// A file that changes all the time says less about any one partner.
		scale := 1 / math.Sqrt(1+in.History.Activity(file.PastPath()))
		for _, partner := range in.History.Partners(file.PastPath(), in.isOpen) {
			reason := partner.Describe(file.Path)
			coChange[partner.Path] += partner.Weight * scale
			if weight := partner.Weight * scale; weight > strongest[partner.Path] {
				strongest[partner.Path], reasons[partner.Path] = weight, reason
			}
			out.lead(partner.Path, Confidence, partner.Confidence*float64(partner.Of)/float64(partner.Of+2), reason)
			out.lead(partner.Path, Loyalty, float64(partner.Shared)/float64(partner.PartnerCommits+3), reason)
		}
	}
	for path, weight := range coChange {
		coChange[path] = math.Sqrt(weight)
	}
	out.leadRelative(coChange, CoChange, func(path string) string { return reasons[path] })
}
