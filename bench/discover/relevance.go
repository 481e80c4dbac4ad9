package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/dossier/dossier"
	"github.com/dossier/dossier/bench/internal/measure"
)

// entry is a finding as a source states it.
type entry struct {
	ID     string `json:"id"`
	Title  string `json:"title"`
	Detail string `json:"description,omitempty"`
}

// project is a repository as it was, and what people did to it next.
type project struct {
	dir, base string
	later     []commit
}

func readProjects(repos []string) ([]project, error) {
	if len(repos) < 2 {
		return nil, errors.New("name two repositories or more")
	}
	projects := make([]project, len(repos))
	for i, dir := range repos {
		base, later, err := laterThanBase(dir)
		if err != nil {
			return nil, err
		}
		projects[i] = project{dir, base, later}
	}
	return projects, nil
}

// forms are the ways in which a commit stands in for a report. An empty title leaves it out.
var forms = []struct {
	name string
	of   func(commit) entry
}{
	{"whole messages of commits that change code", func(c commit) entry { return onlyIf(c.changesCode, entry{Title: c.subject, Detail: c.body}) }},
	{"their subjects alone", func(c commit) entry { return onlyIf(c.changesCode, entry{Title: c.subject}) }},
	{"subjects of all commits, those to documents, tests and CI too", func(c commit) entry { return entry{Title: c.subject} }},
}

func onlyIf(wanted bool, e entry) entry {
	if wanted {
		return e
	}
	return entry{}
}

// relevanceOf runs the whole command in each repository at its base, once for each project's later commits.
func relevanceOf(ctx context.Context, repos []string) error {
	projects, err := readProjects(repos)
	if err != nil {
		return err
	}
	scratch, err := os.MkdirTemp("", "dossier-bench-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	for i, p := range projects {
		dir := filepath.Join(scratch, strconv.Itoa(i))
		if _, err := measure.Git("", "clone", "--quiet", "--shared", "--no-checkout", p.dir, dir); err != nil {
			return err
		}
		if err := measure.Checkout(dir, p.base); err != nil {
			return err
		}
	}
	for _, form := range forms {
		fmt.Printf("%s\n%-14s %6s %11s %14s\n", form.name, "", "AUC", "own passed", "others passed")
		var sums [3]float64
		for i, p := range projects {
			var own, others []float64
			for j, other := range projects {
				scores, err := score(ctx, filepath.Join(scratch, strconv.Itoa(i)), filepath.Join(scratch, "source.json"), entriesOf(other.later, form.of))
				if err != nil {
					return err
				} else if i == j {
					own = scores
				} else {
					others = append(others, scores...)
				}
			}
			row := [3]float64{auc(own, others), passed(own), passed(others)}
			fmt.Printf("%-14s %6.3f %11.3f %14.3f   of %d and %d\n", filepath.Base(p.dir), row[0], row[1], row[2], len(own), len(others))
			for k, figure := range row {
				sums[k] += figure / float64(len(projects))
			}
		}
		fmt.Printf("%-14s %6.3f %11.3f %14.3f\n\n", "mean", sums[0], sums[1], sums[2])
	}
	return nil
}

func entriesOf(commits []commit, form func(commit) entry) []entry {
	var entries []entry
	for i, c := range commits {
		if e := form(c); e.Title != "" && !slices.ContainsFunc(entries, func(known entry) bool { return known.Title == e.Title }) {
			e.ID = strconv.Itoa(i)
			entries = append(entries, e)
		}
	}
	return entries
}

func writeSource(name string, entries []entry) error {
	data, err := json.Marshal(map[string]any{"findings": entries})
	if err != nil {
		return err
	}
	return os.WriteFile(name, data, 0o644)
}

// score gives each entry the score of the finding that it became, or 0 if it became none.
func score(ctx context.Context, dir, source string, entries []entry) ([]float64, error) {
	if err := writeSource(source, entries); err != nil {
		return nil, err
	}
	repo, err := dossier.Open(ctx, dir, dossier.Options{})
	if err != nil {
		return nil, err
	}
	defer repo.Close()
	found, err := repo.Discover(ctx, dossier.DiscoverRequest{Sources: []string{source}, DryRun: true, Max: math.MaxInt, DoctorRequest: dossier.DoctorRequest{NoModel: true}})
	if err != nil {
		return nil, err
	} else if found.Outcome == dossier.OutcomeBlocked {
		return nil, errors.New(found.Reason)
	}
	byID := map[string]float64{}
	for _, f := range slices.Concat(found.Findings, found.Below) {
		for _, s := range f.Sources {
			byID[s.StatedID] = f.Score
		}
	}
	scores := make([]float64, len(entries))
	for i, e := range entries {
		scores[i] = byID[e.ID]
	}
	return scores, nil
}

// auc is the chance that one of own scores above one of others; a tie counts half.
func auc(own, others []float64) float64 {
	wins := 0.0
	for _, a := range own {
		for _, b := range others {
			if a > b {
				wins++
			} else if a == b {
				wins += 0.5
			}
		}
	}
	return wins / float64(len(own)*len(others))
}

func passed(scores []float64) float64 {
	return float64(len(slices.DeleteFunc(slices.Clone(scores), func(s float64) bool { return s < 0.6 }))) / float64(len(scores))
}
