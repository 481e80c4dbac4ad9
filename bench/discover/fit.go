package main

import (
	"context"
	"fmt"

	"github.com/dossier/dossier/bench/internal/regress"
	"github.com/dossier/dossier/internal/code/index"
	"github.com/dossier/dossier/internal/discover/relevance"
	"github.com/dossier/dossier/internal/know/history"
	"github.com/dossier/dossier/internal/sys/git"
	"github.com/dossier/dossier/internal/sys/snapshot"
)

// fit prints the weights of a logistic regression that tells a project's later commits from as many of the others'.
func fit(ctx context.Context, repos []string) error {
	projects, err := readProjects(repos)
	if err != nil {
		return err
	}
	var examples []regress.Example
	for i, p := range projects {
		var reports []relevance.Report
		var labels []bool
		for j, other := range projects {
			for k, c := range other.later {
				if !c.changesCode || i != j && (k+i)%(len(projects)-1) != 0 {
					continue
				}
				if reports = append(reports, relevance.Report{Summary: c.subject}); c.body != "" {
					reports = append(reports, relevance.Report{Summary: c.subject, Detail: c.body})
				}
				for len(labels) < len(reports) {
					labels = append(labels, i == j)
				}
			}
		}
		scores, err := weigh(ctx, p, reports)
		if err != nil {
			return err
		}
		for k, scored := range scores {
			examples = append(examples, regress.Example{Signals: scored.Signals[:], Holds: labels[k]})
		}
	}
	fmt.Printf("%.2f\n", regress.Logistic(examples))
	return nil
}

func weigh(ctx context.Context, p project, reports []relevance.Report) ([]relevance.Score, error) {
	repo, err := git.Open(ctx, p.dir)
	if err != nil {
		return nil, err
	}
	defer repo.Close()
	snap, err := snapshot.Commit(ctx, repo, p.base)
	if err != nil {
		return nil, err
	}
	var known relevance.Corpus
	if known.View, err = index.InMemory(ctx, snap); err != nil {
		return nil, err
	}
	if known.History, err = history.Load(ctx, repo, nil, p.base, history.Options{}); err != nil {
		return nil, err
	}
	if known.Messages, err = relevance.Messages(ctx, repo, p.base); err != nil {
		return nil, err
	}
	return relevance.Weigh(ctx, known, reports)
}
