package history

import (
	"cmp"
	"fmt"
	"math"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/dossier/dossier/internal/base/classify"
	"github.com/dossier/dossier/internal/base/text"
)

// CouplingOptions choose the pairs that Coupling reports. At least one file of each is within the scope.
type CouplingOptions struct {
	Scope
	MinShared     int
	MinConfidence float64
	OnlyHidden    bool
	Joined        func(a, b string) bool // whether an import, either way, joins two files
}

// Pair is two files that change together. Its counts leave out sweeps, releases and bots' commits.
type Pair struct {
	A, B               string // A is within the scope
	Shared             int
	CommitsA, CommitsB int
	Weight             float64 // of the shared commits: less for old and wide ones
	Hidden             bool    // no import joins them, and they are not a file and its test

	tier  int
	score float64
}

// Confidences gives the share of A's commits that touched B, and of B's that touched A.
func (p Pair) Confidences() (aToB, bToA float64) {
	return float64(p.Shared) / float64(p.CommitsA), float64(p.Shared) / float64(p.CommitsB)
}

// Coupling is the pairs of files that change together.
type Coupling struct {
	Pairs []Pair // strongest first, and those with tools' files last
	Total int    // before the limit
	Empty string // if there are none, why, as a sentence
}

// Coupling reports which files change together.
func (h *History) Coupling(opts CouplingOptions) Coupling {
	pairs, nearest := h.strongPairs(opts)
	if len(pairs) == 0 {
		return Coupling{Empty: nearest.explain(opts)}
	}
	slices.SortFunc(pairs, func(p, q Pair) int {
		return cmp.Or(cmp.Compare(p.tier, q.tier), cmp.Compare(q.score, p.score), strings.Compare(p.A, q.A), strings.Compare(p.B, q.B))
	})
	total := len(pairs)
	if !opts.OnlyHidden {
		pairs = limited(pairs, opts.Limit) // Joined is slow
	}
	for i, pair := range pairs {
		pairs[i].Hidden = !testOf(pair.A, pair.B) && !opts.Joined(pair.A, pair.B)
	}
	if !opts.OnlyHidden {
		return Coupling{Pairs: pairs, Total: total}
	}
	if pairs = slices.DeleteFunc(pairs, func(pair Pair) bool { return !pair.Hidden }); len(pairs) == 0 {
		return Coupling{Empty: fmt.Sprintf("--hidden left out %s, joined by an import or as a file and its test.", text.Count(total, "pair"))}
	}
	return Coupling{Pairs: limited(pairs, opts.Limit), Total: len(pairs)}
}

// nearMiss is how close any pair came to each threshold.
type nearMiss struct {
	shared     int
	confidence float64 // among those with enough shared commits
}

func (h *History) strongPairs(opts CouplingOptions) (pairs []Pair, nearest nearMiss) {
	counts := map[string]int{}
	for path := range h.touches {
		if opts.Exists(path) {
			counts[path] = len(h.counted(path, opts.Since))
		}
	}
	for path := range counts {
		if !opts.holds(path) {
			continue
		}
		for _, partner := range h.partners(path, opts.Since) {
			if counts[partner.Path] == 0 || partner.Path < path && opts.holds(partner.Path) {
				continue
			}
			if nearest.shared = max(nearest.shared, partner.Shared); partner.Shared < opts.MinShared {
				continue
			}
			pair := Pair{A: path, B: partner.Path, Shared: partner.Shared, CommitsA: partner.Of, CommitsB: counts[partner.Path], Weight: partner.Weight}
			aToB, bToA := pair.Confidences()
			if nearest.confidence = max(nearest.confidence, aToB, bToA); max(aToB, bToA) < opts.MinConfidence {
				continue
			}
			if pair.score = partner.Weight * (aToB + bToA); isBookkeeping(pair.A) || isBookkeeping(pair.B) {
				pair.tier = 1
			}
			pairs = append(pairs, pair)
		}
	}
	return pairs, nearest
}

func (n nearMiss) explain(opts CouplingOptions) string {
	switch {
	case n.confidence > 0:
		return fmt.Sprintf("No pair reaches --min-confidence %g%s; the best has %.2f.", opts.MinConfidence, opts.period(), math.Floor(n.confidence*100)/100)
	case n.shared > 0:
		return fmt.Sprintf("No pair reaches --min-shared %d%s; the best has %s.", opts.MinShared, opts.period(), text.Count(n.shared, "shared commit"))
	}
	return fmt.Sprintf("No two files changed together%s, apart from releases, bots' commits and those of over %d files.", opts.period(), bulkFiles)
}

func (s Scope) period() string {
	if s.Since.IsZero() {
		return ""
	}
	return " within --since (from " + s.Since.Format(time.DateOnly) + ")"
}

// testOf reports whether, by their names, one file is the other's test.
func testOf(a, b string) bool {
	if classify.Subject(a) == "index" && path.Dir(a) != path.Dir(b) { // every folder has one
		return false
	}
	return classify.Test(a) != classify.Test(b) && strings.EqualFold(classify.Subject(a), classify.Subject(b))
}

// Describe says how often the partner changed with the file that it was found for.
func (p Partner) Describe(file string) string {
	return fmt.Sprintf("changed in %d of %d commits to %s", p.Shared, p.Of, file)
}
