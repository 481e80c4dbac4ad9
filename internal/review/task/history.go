package task

import (
	"cmp"
	"context"
	"math"
	"slices"
	"time"

	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/code/search"
	"github.com/dossier/dossier/internal/know/history"
	"github.com/dossier/dossier/internal/review/related"
	"github.com/dossier/dossier/internal/sys/git"
)

// mostLikes bounds the past commits that speak for their files.
const mostLikes = 60

// A like is a past commit whose subject resembles the task.
type like struct {
	history.Worded
	likeness float64 // from 0 to 1
	weight   float64 // less for an old one
}

// Precedent is the past commit most like the task.
type Precedent struct {
	history.Origin
	Files []string // those that are still there, by today's paths
	Added []string // of those, the ones that it created
}

// fading is what is left of a commit's say after some time. It never falls to nothing, since some things are seldom done.
func fading(age time.Duration) float64 {
	const halfLife = 120 * 24 * time.Hour
	return 0.25 + 0.75*float64(halfLife)/float64(halfLife+age)
}

// likeCommits compares subjects with the task's terms, before those are weighed by the code.
func (f *finder) likeCommits() []like {
	worth, total := make([]float64, len(f.terms)), 1e-9
	for i, t := range f.terms {
		rarity := search.Rarity(max(t.inHistory, 1), f.subjects+1)
		worth[i] = rarity * max(t.title, min(t.all, 2)/5)
		switch {
		case t.inHistory > 0:
			total += rarity * t.title
		case t.spelling != "":
			total += rarity * t.title / 2 // each task has some words of its own, and most of its pairs
		}
	}
	likes := make([]like, len(f.worded))
	for i, w := range f.worded {
		shared := 0.0
		for _, place := range w.Has {
			shared += worth[place]
		}
		likeness := min(shared/total, 1) * math.Pow(float64(len(w.Has))/float64(w.Length), 0.3)
		likes[i] = like{w, likeness, likeness * likeness * fading(w.Age)}
	}
	slices.SortStableFunc(likes, func(a, b like) int { return cmp.Compare(b.weight, a.weight) })
	return likes[:min(len(likes), mostLikes)]
}

// followHistory leads to what commits with the task's words touched.
func (f *finder) followHistory() {
	alike, reasons := map[string]float64{}, map[string]string{}
	for _, l := range slices.Backward(f.likes) {
		reason := "changed by " + git.Short(l.ID) + ", a like commit"
		for _, path := range l.Files {
			alike[path], reasons[path] = alike[path]+l.weight/math.Sqrt(float64(len(l.Files))), reason
		}
	}
	for path, score := range alike {
		alike[path] = math.Sqrt(score)
	}
	f.leadRelative(alike, Alike, reasons)
	f.followIssues()

	totals, associated := make([]float64, len(f.terms)), map[string]float64{}
	for _, w := range f.worded {
		for _, place := range w.Has {
			totals[place] += fading(w.Age)
		}
	}
	for _, w := range f.worded {
		share := 0.0
		for _, place := range w.Has {
			share += fading(w.Age) / (totals[place] + 1) * f.terms[place].all / f.allWorth
		}
		for _, path := range w.Files {
			associated[path] += share / math.Sqrt(float64(len(w.Files)))
		}
	}
	for path := range f.leads {
		f.lead(path, Associated, 2*math.Sqrt(associated[path]), "")
	}
}

var issueNumber = text.Pattern(`(?:#|\b[A-Z]{2,}-)(\d{3,})`)

// followIssues leads to what was done for the same issue, and to the commits that the task names.
func (f *finder) followIssues() {
	lead := func(c history.Commit, rivals int, reason string) {
		for _, path := range c.Files {
			f.lead(path, SameIssue, math.Pow(float64(len(c.Files)*rivals), -0.3), reason)
		}
	}
	for _, groups := range issueNumber().FindAllStringSubmatch(f.Title, -1) {
		for _, hash := range history.TermsOf(groups[1]) {
			place := f.set.Index(hash)
			for _, w := range convert.Filter(f.worded, func(w history.Worded) bool { return slices.Contains(w.Has, place) }) {
				lead(w.Commit, f.terms[place].inHistory, "changed by "+git.Short(w.ID)+", also for "+groups[0])
			}
		}
	}
	for _, id := range f.commits {
		commit, _ := f.History.Starting(id)
		lead(commit, 1, "changed by "+id+", which the task names")
	}
}

// precedent is the like commit that agrees best with the ranking, if any is like enough.
func (f *finder) precedent(ctx context.Context, ranking related.Files) *Precedent {
	const leastLikeness, leastWorth, usualWidth = 0.2, 0.08, 4
	var best like
	bestWorth := leastWorth
	for _, l := range f.likes {
		agreement := 0.0
		for _, path := range l.Files {
			agreement += ranking.Score(path)
		}
		// One that touched several files shows what such a change needs.
		width := math.Pow(float64(min(len(l.Files), usualWidth))/usualWidth, 0.3)
		if worth := l.likeness * math.Sqrt(fading(l.Age)*min(agreement, 1)) * width; worth > bestWorth && l.likeness >= leastLikeness {
			best, bestWorth = l, worth
		}
	}
	if best.ID == "" {
		return nil
	}
	origin, added, ok := f.History.Describe(ctx, best.Worded)
	if !ok {
		return nil
	}
	isGone := func(path string) bool {
		_, exists := f.Code.Snapshot().Lookup(path)
		return !exists
	}
	return &Precedent{origin, slices.DeleteFunc(slices.Clone(best.Files), isGone), added}
}
