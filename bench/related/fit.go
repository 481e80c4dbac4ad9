package main

import (
	"context"
	"fmt"
	"maps"
	"math"
	"path/filepath"
	"slices"

	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/review/related"
)

// reportFit gives, for each repository, the weights that were fitted without it.
func reportFit(outcomes []outcome) map[string]related.Model {
	weights := fit(outcomes)
	fmt.Printf("fitted weights, in the order of the clues: %.1f\n", weights)
	byRepo := map[string][]outcome{}
	for _, o := range outcomes {
		byRepo[o.repo] = append(byRepo[o.repo], o)
	}
	others := map[string]related.Model{}
	for _, repo := range slices.Sorted(maps.Keys(byRepo)) {
		others[repo] = fit(slices.DeleteFunc(slices.Clone(outcomes), func(o outcome) bool { return o.repo == repo }))
		fmt.Printf("%-12s fitted: %s  left out: %s\n", filepath.Base(repo), score(byRepo[repo], rankedBy(weights)), score(byRepo[repo], rankedBy(others[repo])))
	}
	fmt.Println("each repository left out:", score(outcomes, func(o outcome) []string { return rankedBy(others[o.repo])(o) }))
	return others
}

// reportQuotedLeftOut packs the dossiers again, since what they quote follows the ranking.
func reportQuotedLeftOut(ctx context.Context, sets []taskSet, others map[string]related.Model) error {
	defer func(shipped related.Model) { related.Weights = shipped }(related.Weights)
	var all []outcome
	for _, set := range sets {
		if !slices.ContainsFunc(set.tasks, func(t task) bool { return t.Lines != nil }) {
			continue
		}
		related.Weights = others[set.dir]
		outcomes, err := runSet(ctx, set, 0)
		if err != nil {
			return fmt.Errorf("%s: %w", set.dir, err)
		}
		all = append(all, outcomes...)
	}
	if all != nil {
		report("left out", all)
	}
	return nil
}

// fit is softmax regression of the hidden file among each task's leads; a task from a file counts
// double. All evidence counts for a file, if only a little, and a penalty keeps the weights small.
func fit(outcomes []outcome) related.Model {
	const steps, rate, momentum, penalty, rivals = 300, 1.0, 0.9, 0.001, 150
	var tasks [][]*related.Lead // the hidden file first
	for _, o := range outcomes {
		if hidden := o.leads[o.Hidden]; hidden != nil {
			leads := []*related.Lead{hidden}
			for _, file := range o.leads.Rank(related.Weights, rivals) {
				if file.Path != o.Hidden {
					leads = append(leads, o.leads[file.Path])
				}
			}
			if tasks = append(tasks, leads); !o.mined {
				tasks = append(tasks, leads)
			}
		}
	}
	var weights, velocity [2]related.Values // by whether a lead is in another language
	for range steps {
		var gradient [2]related.Values
		for _, leads := range tasks {
			addGradient(&gradient, &weights, leads)
		}
		for group := range weights {
			for clue := range related.ClueCount {
				weight, speed := &weights[group][clue], &velocity[group][clue]
				*speed = momentum**speed + rate*(gradient[group][clue]/float64(len(tasks))-penalty**weight)
				if *weight += *speed; clue.Signal() != related.Priors {
					*weight = max(*weight, 0.1)
				}
				if slices.Contains(related.SetByHand, clue) {
					*weight = related.Weights.Same[clue]
				}
			}
		}
	}
	return related.Model{Same: weights[0], Other: weights[1]}
}

func addGradient(gradient, weights *[2]related.Values, leads []*related.Lead) {
	odds, total := make([]float64, len(leads)), 0.0
	for i, lead := range leads {
		for clue, value := range &lead.Values {
			odds[i] += value * weights[convert.Bit(lead.Other)][clue]
		}
		odds[i] = math.Exp(odds[i])
		total += odds[i]
	}
	for i, lead := range leads {
		for clue, value := range &lead.Values {
			gradient[convert.Bit(lead.Other)][clue] += value * (float64(convert.Bit(i == 0)) - odds[i]/total)
		}
	}
}
