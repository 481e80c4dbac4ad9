package discover

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/base/text"
	"github.com/dossier/dossier/internal/code/excerpt"
	"github.com/dossier/dossier/internal/discover/ingest"
	"github.com/dossier/dossier/internal/know/findings"
)

// The ways in which a model judges.
const (
	graphOfThoughts   = "graph_of_thoughts"  // related findings together
	verifiedReasoning = "verified_reasoning" // each alone, against the code that it cites
)

const (
	mostJudged  = 40 // findings of one run's sources, the most relevant first
	largestSet  = 8  // findings in one question
	mostRounds  = 3  // for one question
	atOnce      = 4  // questions
	unconfirmed = 0.5
)

// judge lets the model revise the scores. Whatever goes wrong with it leaves them as they are.
func (r *run) judge(ctx context.Context, candidates []*candidate, excluded func(string) bool) {
	chosen := r.choose(candidates)
	unasked := convert.Filter(chosen, func(c *candidate) bool { return r.verdicts[c.ID] == nil })
	var sets [][]*candidate
	if r.Focus.Text == "" {
		r.Strategy, sets = graphOfThoughts, relatedSets(unasked)
	} else {
		r.Strategy, sets = verifiedReasoning, slices.Collect(slices.Chunk(unasked, 1))
	}
	code := &codeReader{view: r.View, source: excerpt.NewReader(r.View.Snapshot()), excluded: excluded}
	answers := make([][]*verdict, len(sets))
	group, groupCtx := errgroup.WithContext(ctx)
	group.SetLimit(atOnce)
	for i, set := range sets {
		group.Go(func() (err error) {
			answers[i], err = r.ask(groupCtx, set, code)
			return err
		})
	}
	err := group.Wait()
	for _, v := range slices.Concat(answers...) {
		r.verdicts[v.ID] = v
	}
	if unjudged := r.apply(chosen); unjudged > 0 {
		r.note(fmt.Sprintf("%s scored without the model: %v", text.Count(unjudged, "finding"), cmp.Or(err, errNoVerdict)))
	}
}

// choose takes the most relevant candidates. Those that a model has judged in
// an earlier run keep their places, so that a second run asks about no others.
func (r *run) choose(candidates []*candidate) []*candidate {
	var chosen []*candidate
	room := mostJudged
	for _, c := range candidates {
		if c.wanted() && r.Focus.Holds(c.Finding) {
			chosen = append(chosen, c)
		} else if c.Parts.Strategy != "" {
			room--
		}
	}
	slices.SortStableFunc(chosen, func(a, b *candidate) int { return cmp.Compare(b.Parts.Relevance, a.Parts.Relevance) })
	if room = max(room, mostJudged/4); len(chosen) > room {
		r.note(fmt.Sprintf("the model judges the %d most relevant findings; the rest are scored without it", room))
	}
	return chosen[:min(len(chosen), room)]
}

// relatedSets puts findings about the same files together, and fills up with others.
func relatedSets(candidates []*candidate) [][]*candidate {
	var families, sets [][]*candidate
	for _, c := range candidates {
		i := slices.IndexFunc(families, func(family []*candidate) bool {
			return len(family) < largestSet && slices.ContainsFunc(family, func(other *candidate) bool {
				return slices.Contains(c.opposes, other) || convert.Shares(c.Files(), other.Files()...)
			})
		})
		if i < 0 {
			i, families = len(families), append(families, nil)
		}
		families[i] = append(families[i], c)
	}
	for _, family := range families {
		if i := slices.IndexFunc(sets, func(set []*candidate) bool { return len(set)+len(family) <= largestSet }); i >= 0 {
			sets[i] = append(sets[i], family...)
		} else {
			sets = append(sets, family)
		}
	}
	return sets
}

// apply takes the verdicts into the candidates, and counts those that have none.
func (r *run) apply(chosen []*candidate) (unjudged int) {
	byID := map[string]*candidate{}
	for _, c := range chosen {
		byID[c.ID] = c
	}
	for _, c := range chosen {
		v := r.verdicts[c.ID]
		if v == nil {
			unjudged++
			continue
		}
		// The model's word alone lowers a score, but only code that exists can raise it.
		relevance := v.Relevance
		if len(v.cited) == 0 {
			if relevance = min(relevance, c.Parts.Relevance); r.Strategy == verifiedReasoning {
				relevance = min(relevance, unconfirmed)
			}
		}
		c.Parts = findings.Parts{Relevance: relevance, Novelty: min(v.Novelty, c.Parts.Novelty), Impact: v.Impact, Strategy: r.Strategy}
		c.Evidence = joinEvidence(v.cited, c.Evidence)
		for _, relation := range v.Relations {
			switch other := byID[relation.ID]; {
			case other == nil:
			case relation.Kind == ingest.Contradicts:
				c.opposes = append(c.opposes, other)
			case relation.Kind == ingest.Requires:
				c.requires = append(c.requires, other)
			case relation.Kind == ingest.Duplicates:
				defer absorb(other, c) // once both have their scores
			}
		}
		if v.discarded > 0 {
			r.note(fmt.Sprintf("discarded %s of code that does not exist, for %s", text.Count(v.discarded, "citation"), c.ID))
		}
	}
	return unjudged
}
