package main

import (
	"fmt"
	"maps"
	"math"
	"path/filepath"
	"slices"

	"github.com/dossier/dossier/internal/review/related"
)

func reportFit(outcomes []outcome) {
	weights := fit(outcomes)
	fmt.Printf("fitted weights, in the order of the clues: %.1f\n", weights)
	byRepo := map[string][]outcome{}
	for _, o := range outcomes {
		byRepo[o.repo] = append(byRepo[o.repo], o)
	}
	others := map[string]related.Values{}
	for _, repo := range slices.Sorted(maps.Keys(byRepo)) {
		others[repo] = fit(slices.DeleteFunc(slices.Clone(outcomes), func(o outcome) bool { return o.repo == repo }))
		fmt.Printf("%-12s fitted: %s  left out: %s\n", filepath.Base(repo), score(byRepo[repo], rankedBy(weights)), score(byRepo[repo], rankedBy(others[repo])))
	}
	fmt.Println("each repository left out:", score(outcomes, func(o outcome) []string { return rankedBy(others[o.repo])(o) }))
}

// fit is softmax regression of the hidden file among each task's leads. No
// evidence may count against a file, and a penalty keeps the weights small.
func fit(outcomes []outcome) related.Values {
	const steps, rate, momentum, penalty, rivals = 200, 1.0, 0.9, 0.001, 150
	var tasks [][]related.Values // the hidden file first
	for _, o := range outcomes {
		if hidden := o.leads[o.Hidden]; hidden != nil {
			leads := []related.Values{hidden.Values}
			for _, file := range o.leads.Rank(related.Weights, rivals) {
				if file.Path != o.Hidden {
					leads = append(leads, o.leads[file.Path].Values)
				}
			}
			tasks = append(tasks, leads)
		}
	}
	var weights, velocity related.Values
	for range steps {
		var gradient related.Values
		for _, leads := range tasks {
			addGradient(&gradient, &weights, leads)
		}
		for clue := range related.ClueCount {
			velocity[clue] = momentum*velocity[clue] + rate*(gradient[clue]/float64(len(tasks))-penalty*weights[clue])
			if weights[clue] += velocity[clue]; clue.Signal() != related.Priors {
				weights[clue] = max(weights[clue], 0)
			}
		}
	}
	return weights
}

func addGradient(gradient, weights *related.Values, leads []related.Values) {
	var expected related.Values
	total := 0.0
	for i := range leads {
		sum := 0.0
		for clue, value := range &leads[i] {
			sum += value * weights[clue]
		}
		odds := math.Exp(sum)
		total += odds
		for clue, value := range &leads[i] {
			expected[clue] += odds * value
		}
	}
	for clue := range gradient {
		gradient[clue] += leads[0][clue] - expected[clue]/total
	}
}
