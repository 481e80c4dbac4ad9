package main

import (
	"fmt"
	"math"
	"path/filepath"
	"slices"

	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/review/task"
)

// A choice is some rivals, and how much each of them was the right one.
type choice struct {
	rivals [][]float64
	right  []float64
}

func reportFit(all []outcome) {
	fmt.Printf("weights of the clues, in order: %.1f\nweights of the signs: %.1f\n", fitFiles(all), fitLines(all))
	others := map[string]task.Values{}
	for _, repo := range convert.Unique(convert.All(all, func(o outcome) string { return o.repo })) {
		others[repo] = fitFiles(convert.Filter(all, func(o outcome) bool { return o.repo != repo }))
	}
	for name, outcomes := range groups(all) {
		leftOut := func(o outcome) float64 { return rankedBy(others[o.repo])(o) }
		fmt.Printf("%s, each repository left out: top 5 %.3f\n", name, mean(outcomes, leftOut))
		for _, repo := range convert.Unique(convert.All(outcomes, func(o outcome) string { return o.repo })) {
			fmt.Printf("  %-14s %.3f\n", filepath.Base(repo), mean(convert.Filter(outcomes, func(o outcome) bool { return o.repo == repo }), leftOut))
		}
	}
}

// fitFiles counts a task from the file double. All evidence counts for a file, if only a little.
func fitFiles(outcomes []outcome) task.Values {
	const rivals = 150
	var choices []choice
	for _, o := range outcomes {
		var c choice
		for _, file := range o.found.Leads.Rank(task.Weights, rivals) {
			right := convert.Bit(slices.Contains(o.Files, file.Path)) * (2 - convert.Bit(o.mined))
			c.rivals, c.right = append(c.rivals, o.found.Leads[file.Path].Values[:]), append(c.right, float64(right)/float64(len(o.Files)))
		}
		choices = append(choices, c)
	}
	return task.Values(softmax(choices, int(task.ClueCount), func(i int, weight float64) float64 {
		switch clue := task.Clue(i); {
		case slices.Contains(task.Unfitted, clue):
			return task.Weights[clue]
		case clue.Signal() != task.Priors:
			return max(weight, 0)
		}
		return weight
	}))
}

func fitLines(outcomes []outcome) []float64 {
	var choices []choice
	for _, o := range outcomes {
		for _, path := range o.Files {
			signs := o.found.Signs[path]
			c := choice{right: make([]float64, len(signs))}
			for i := range signs {
				c.rivals = append(c.rivals, signs[i][:])
			}
			for _, edit := range o.edits[path] {
				if middle := (edit.Start + edit.End) / 2; middle <= len(signs) {
					c.right[middle-1] += 1 / o.editCount()
				}
			}
			choices = append(choices, c)
		}
	}
	return softmax(choices, int(task.SignCount), func(_ int, weight float64) float64 { return weight })
}

// softmax is a regression of the right rivals, with a penalty that keeps the weights small.
func softmax(choices []choice, size int, bound func(i int, weight float64) float64) []float64 {
	const steps, rate, momentum, penalty = 200, 1.0, 0.9, 0.002
	weights, velocity := make([]float64, size), make([]float64, size)
	for range steps {
		gradient, total := make([]float64, size), 0.0
		for _, c := range choices {
			total += c.addGradient(gradient, weights)
		}
		for i := range weights {
			velocity[i] = momentum*velocity[i] + rate*(gradient[i]/total-penalty*weights[i])
			weights[i] = bound(i, weights[i]+velocity[i])
		}
	}
	return weights
}

func (c choice) addGradient(gradient, weights []float64) (right float64) {
	odds, total := make([]float64, len(c.rivals)), 0.0
	for i, values := range c.rivals {
		for j, value := range values {
			odds[i] += value * weights[j]
		}
		odds[i] = math.Exp(odds[i])
		total, right = total+odds[i], right+c.right[i]
	}
	for i, values := range c.rivals {
		miss := c.right[i] - right*odds[i]/total
		for j, value := range values {
			gradient[j] += value * miss
		}
	}
	return right
}
