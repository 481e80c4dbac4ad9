package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/dossier/dossier"
	"github.com/dossier/dossier/bench/internal/regress"
	"github.com/dossier/dossier/internal/base/convert"
	"github.com/dossier/dossier/internal/harvest"
	"github.com/dossier/dossier/internal/harvest/distill"
)

// A verdict is an entry's label.
type verdict struct {
	label string // keep, useless or misleading
	blind bool   // its labeller had not seen the program
}

// An example is a ranked entry that has a label.
type example struct {
	verdict
	repo    string
	signals distill.Signals
}

// rank fits the ranking's weights to the labelled entries. It then scores each repository by weights fitted to the others.
func rank(labels, dir string) error {
	verdicts := map[string]verdict{}
	for name, blind := range map[string]bool{"entries.tsv": true, "own.tsv": false} {
		found, err := rows(filepath.Join(labels, name))
		if err != nil {
			return err
		}
		for _, row := range found {
			verdicts[row[0]+"/"+row[1]+":"+row[2]] = verdict{row[3], blind}
		}
	}
	var examples []example
	for _, set := range []string{"heldout.tsv", "unseen.tsv", "untuned.tsv", "further.tsv", "checked.tsv"} {
		summaries, err := rows(filepath.Join(labels, set))
		if err != nil {
			return err
		}
		corpora := corporaOf(summaries)
		for _, name := range slices.Sorted(maps.Keys(corpora)) {
			plan, err := corpora[name].plan(filepath.Join(dir, name))
			if err != nil {
				return fmt.Errorf("%s: %w", name, err)
			}
			examples = append(examples, examplesOf(plan, name, verdicts)...)
		}
	}
	weights := fit(examples)
	for _, name := range slices.Sorted(maps.Keys(weights)) {
		fmt.Printf("%-18s %5.2f\n", name, weights[name])
	}
	validate(examples)
	return nil
}

func (c *corpus) plan(repo string) (*harvest.Plan, error) {
	scratch, err := os.MkdirTemp("", "harvest")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch)
	checkout := filepath.Join(scratch, "repo")
	if err := c.checkOut(repo, checkout); err != nil {
		return nil, err
	}
	r, err := dossier.Open(context.Background(), checkout, dossier.Options{})
	if err != nil {
		return nil, err
	}
	plan, err := r.PlanHarvest(context.Background(), harvest.Request{Paths: slices.Sorted(maps.Values(c.paths))})
	return plan, errors.Join(err, r.Close())
}

// examplesOf gives an entry the label of the first of its sources that has one.
func examplesOf(plan *harvest.Plan, repo string, verdicts map[string]verdict) (examples []example) {
	signals := harvest.SignalsOf(plan)
	for _, item := range plan.Items {
		var found verdict
		for _, origin := range append([]harvest.Origin{{Source: item.Source, StartLine: item.StartLine}}, item.Also...) {
			found = cmp.Or(found, verdicts[repo+"/"+origin.Source+":"+strconv.Itoa(origin.StartLine)])
		}
		if found.label != "" && signals[item.ID] != nil && !strings.HasPrefix(item.Skip, "duplicate") {
			examples = append(examples, example{found, repo, signals[item.ID]})
		}
	}
	return examples
}

// fit is a logistic regression with a penalty on large weights, in which a misleading entry counts twice.
func fit(examples []example) distill.Signals {
	var names []string
	for _, e := range examples {
		names = slices.AppendSeq(names, maps.Keys(e.signals))
	}
	names = slices.Compact(slices.Sorted(slices.Values(names)))
	examples = slices.Concat(examples, convert.Filter(examples, func(e example) bool { return e.label == "misleading" }))
	fitted := regress.Logistic(convert.All(examples, func(e example) regress.Example {
		return regress.Example{Signals: convert.All(names, func(name string) float64 { return e.signals[name] }), Holds: e.label == "keep"}
	}))
	weights := distill.Signals{}
	for i, name := range names {
		weights[name] = fitted[i]
	}
	return weights
}

func chance(weights distill.Signals, e example) float64 {
	sum := 0.0
	for name, value := range e.signals {
		sum += weights[name] * value
	}
	return 1 / (1 + math.Exp(-sum))
}

// validate counts only the labels that were given blind.
func validate(examples []example) {
	blind := convert.Filter(examples, func(e example) bool { return e.blind })
	without := map[string]distill.Signals{}
	for _, left := range blind {
		if without[left.repo] == nil {
			without[left.repo] = fit(convert.Filter(examples, func(e example) bool { return e.repo != left.repo }))
		}
	}
	fmt.Printf("\nfitted to %d entries; %d of %d repositories are scored\n", len(examples), len(blind), len(without))
	printShares("all", blind)
	for _, floor := range []float64{0.2, 0.35, 0.5} {
		printShares(fmt.Sprintf("from %.2f", floor), convert.Filter(blind, func(e example) bool { return chance(without[e.repo], e) >= floor }))
	}
}

func printShares(name string, examples []example) {
	share := func(label string) string {
		n := convert.Count(examples, func(e example) bool { return e.label == label })
		return fmt.Sprintf("%s %.2f (%d)", label, float64(n)/float64(max(1, len(examples))), n)
	}
	fmt.Printf("%-40s %3d entries  %s  %s\n", name, len(examples), share("keep"), share("misleading"))
}
