package related

import (
	"math"
	"slices"
	"time"

	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/code/links"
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

// habitsOf gives the share of the changed files' latest commits that touched each language, and any other than their own.
func habitsOf(in *Input, out *collector, files []*impact.File) (byMedium map[string]float64, mixed float64) {
	const mostFiles, mostCommits, widest = 5, 60, 30
	byMedium, total := map[string]float64{}, 2.0
	for _, file := range files[:min(len(files), mostFiles)] {
		commits := convert.Filter(in.History.Touching(file.PastPath()), func(c history.Commit) bool { return len(c.Files) <= widest })
		for _, commit := range commits[:min(len(commits), mostCommits)] {
			others := convert.Filter(commit.Files, func(path string) bool { return path != file.PastPath() && impact.RoleWeight(path) > 0.7 })
			for _, medium := range convert.Unique(convert.All(others, links.Medium)) {
				byMedium[medium]++
			}
			total, mixed = total+1, mixed+float64(convert.Bit(slices.ContainsFunc(others, func(path string) bool {
				return out.isOther(path) && !links.IsSetup(path)
			})))
		}
	}
	for medium := range byMedium {
		byMedium[medium] /= total
	}
	return byMedium, mixed / total
}
