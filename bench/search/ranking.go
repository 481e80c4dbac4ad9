package main

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"maps"
	"math"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dossier/dossier/internal/code/index"
	"github.com/dossier/dossier/internal/code/search"
)

const depth = 10

// labels is one repository's part of the truth file.
type labels struct {
	Commit    string  `json:"commit"`
	Root      string  `json:"root"`
	Published float64 `json:"semble_ndcg10"`
	Queries   []query `json:"queries"`
}

type query struct {
	Text      string   `json:"query"`
	Relevant  []target `json:"relevant"`
	Secondary []target `json:"secondary"`
}

// target is a file, or some of its lines.
type target struct {
	Path  string `json:"path"`
	Start int    `json:"start_line"`
	End   int    `json:"end_line"`
}

func (t *target) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		return json.Unmarshal(data, &t.Path)
	}
	type fields target
	return json.Unmarshal(data, (*fields)(t))
}

// ndcg gives each target a gain of 1 at the first hit on it. Two targets in one hit count once.
func (q query) ndcg(hits []search.Hit) float64 {
	var gained, ideal float64
	taken := map[int]bool{}
	for i, t := range slices.Concat(q.Relevant, q.Secondary) {
		if i < depth {
			ideal += 1 / math.Log2(float64(i+2))
		}
		rank := slices.IndexFunc(hits, func(hit search.Hit) bool {
			return hit.Path == t.Path && (t.End == 0 || hit.Span.Start <= t.End && t.Start <= hit.Span.End)
		})
		if rank >= 0 && rank < depth && !taken[rank] {
			gained, taken[rank] = gained+1/math.Log2(float64(rank+2)), true
		}
	}
	return gained / ideal
}

func readTruth(file string) (truth map[string]labels, err error) {
	data, err := os.ReadFile(file)
	if err != nil {
		return nil, err
	}
	return truth, json.Unmarshal(data, &truth)
}

// ranking measures NDCG@10, with the model that the environment chooses, if any.
func ranking(ctx context.Context, args []string) error {
	flags := flag.NewFlagSet("ranking", flag.ExitOnError)
	truthFile := flags.String("truth", "", "the labelled queries")
	repos := flags.String("repos", "", "the folder with a clone of each repository, by its name")
	python := flags.String("semble", "", "a `PYTHON` that has semble, to score that instead; SEMBLE_MODEL_NAME chooses its model")
	verbose := flags.Bool("v", false, "print each query that scores under 0.7")
	_ = flags.Parse(args) // it exits on an error
	truth, err := readTruth(*truthFile)
	if err != nil {
		return err
	}
	var ours, published float64
	fmt.Printf("%-18s %8s %20s\n", "repository", "NDCG@10", "semble, published")
	for _, name := range slices.Sorted(maps.Keys(truth)) {
		l := truth[name]
		var answers [][]search.Hit
		err := withView(ctx, filepath.Join(*repos, path.Base(name)), l.Commit, func(view *index.View) (err error) {
			if *python != "" {
				answers, err = l.askSemble(*python, view)
			} else {
				answers, err = l.ask(ctx, search.Open(view, nil))
			}
			return err
		})
		if err != nil {
			return err
		}
		score := l.score(answers, *verbose)
		fmt.Printf("%-18s %8.3f %20.3f\n", name, score, l.Published)
		ours, published = ours+score, published+l.Published
	}
	fmt.Printf("%-18s %8.3f %20.3f\n", "mean", ours/float64(len(truth)), published/float64(len(truth)))
	return nil
}

func (l labels) covers(file *index.File) bool {
	return l.Root == "." || strings.HasPrefix(file.Path, l.Root+"/")
}

func (l labels) ask(ctx context.Context, searcher *search.Searcher) (answers [][]search.Hit, err error) {
	for _, q := range l.Queries {
		hits, err := searcher.Search(ctx, search.Query{Text: q.Text, Limit: depth, Keep: l.covers})
		if err != nil {
			return nil, err
		}
		answers = append(answers, hits)
	}
	if notes := searcher.Notes(); len(notes) > 0 {
		return nil, errors.New(notes[0])
	}
	return answers, nil
}

func (l labels) score(answers [][]search.Hit, verbose bool) float64 {
	total := 0.0
	for i, q := range l.Queries {
		hits := answers[i]
		total += q.ndcg(hits)
		if verbose && q.ndcg(hits) < 0.7 {
			fmt.Printf("  %.2f %q wants %s, has", q.ndcg(hits), q.Text, q.Relevant[0].Path)
			for _, hit := range hits[:min(len(hits), 3)] {
				fmt.Printf(" %s:%d (%.2f)", strings.TrimPrefix(hit.Path, l.Root+"/"), hit.Span.Start, hit.Score)
			}
			fmt.Println()
		}
	}
	return total / float64(len(l.Queries))
}
