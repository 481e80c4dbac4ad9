package findings

import (
	"maps"
	"math"
	"slices"
	"strings"
	"time"
)

const (
	// HalfLifeDays is how long a pattern takes to lose half its strength.
	HalfLifeDays = 30
	// Stage is discovery's place in the pipeline.
	Stage = 1
	// MaxNudge bounds what experience adds to a score or takes from it.
	MaxNudge = 0.1

	nudgeEach     = 0.03 // for a fresh pattern that was seen once
	leastStrength = 0.1  // below it a pattern has faded
	ownPrefix     = "dossier-"
	success       = "success"
	failure       = "failure"
)

// Uncategorized is the category of a finding that has none, and so teaches nothing.
const Uncategorized = "general"

// Pattern is what past decisions say about findings with a tag.
type Pattern struct {
	ID           string    `json:"pattern_id"`
	Type         string    `json:"pattern_type"`
	Description  string    `json:"description"`
	Stage        int       `json:"stage_id"`
	Initial      float64   `json:"initial_relevance"`
	HalfLifeDays float64   `json:"half_life_days"`
	Count        int       `json:"occurrence_count"`
	CreatedAt    time.Time `json:"created_at"`
	LastSeenAt   time.Time `json:"last_seen_at"`
	Tags         []string  `json:"tags"`
}

// Derived reports whether the pattern is one that [Queue.Patterns] makes.
func (p Pattern) Derived() bool { return strings.HasPrefix(p.ID, ownPrefix) }

func (p Pattern) strength(now time.Time) float64 {
	days := max(now.Sub(p.LastSeenAt).Hours()/24, 0)
	return min(p.Initial, 1) * math.Pow(0.5, days/max(p.HalfLifeDays, 1))
}

func (f *Finding) tags() []string {
	var tags []string
	if f.Category != Uncategorized {
		tags = append(tags, "category:"+f.Category)
	}
	for _, file := range f.Files() {
		tags = append(tags, "file:"+file)
	}
	return append(tags, "source:"+f.Source)
}

// Patterns derives, by id, what the decisions so far have in common: accepting
// or shipping a finding speaks for its category, files and source, and rejecting it against.
func (q *Queue) Patterns() []Pattern {
	patterns := map[string]Pattern{}
	for _, f := range q.All {
		if f.Status == New || f.Status == Gone || len(f.History) == 0 {
			continue
		}
		kind, verb, at := success, "accepted or shipped", f.History[len(f.History)-1].At
		if f.Status == Rejected {
			kind, verb = failure, "rejected"
		}
		for _, tag := range f.tags() {
			id := ownPrefix + kind + "-" + strings.TrimPrefix(ID(tag), idPrefix)
			p, ok := patterns[id]
			if !ok {
				p = Pattern{id, kind, "Findings with " + tag + " were " + verb, Stage, 1, HalfLifeDays, 0, at, at, []string{tag}}
			}
			if p.Count++; at.Before(p.CreatedAt) {
				p.CreatedAt = at
			} else if at.After(p.LastSeenAt) {
				p.LastSeenAt = at
			}
			patterns[id] = p
		}
	}
	return slices.SortedFunc(maps.Values(patterns), func(a, b Pattern) int { return strings.Compare(a.ID, b.ID) })
}

// Experience is the nudge for each tag.
type Experience map[string]float64

// Recall weighs the patterns of this stage that have not faded.
func Recall(patterns []Pattern, now time.Time) Experience {
	experience := Experience{}
	for _, p := range patterns {
		sign := map[string]float64{success: 1, "optimization": 1, failure: -1, "regression": -1}[p.Type]
		if strength := p.strength(now); p.Stage == Stage && strength >= leastStrength {
			for _, tag := range p.Tags {
				experience[tag] += sign * nudgeEach * strength * (1 + math.Log(float64(max(p.Count, 1))))
			}
		}
	}
	return experience
}

// Nudge is what experience adds to a finding's score. Other tools' tags are bare categories or paths.
func (e Experience) Nudge(f *Finding) float64 {
	sum := 0.0
	for _, tag := range f.tags() {
		kind, bare, _ := strings.Cut(tag, ":")
		if nudge := e[tag] + e[bare]; kind == "source" {
			sum += nudge / 2 // one source holds good findings and bad
		} else {
			sum += nudge
		}
	}
	return min(max(sum, -MaxNudge), MaxNudge)
}
