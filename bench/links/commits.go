package main

import (
	"context"
	"fmt"

	"github.com/dossier/dossier/bench/internal/replay"
)

// replayed is what the dossier made of one merged commit.
type replayed struct {
	repository string
	alerted    bool
}

// replay prints each broken_link of the latest commits, for a reader to judge.
func (b *benchmark) replay(ctx context.Context, repo *replay.Repo, name string) error {
	if b.commits <= 0 {
		return nil
	}
	commits, err := repo.Log(0, b.commits)
	if err != nil {
		return err
	}
	for _, commit := range commits {
		c, err := repo.Change(ctx, commit.Parent, commit.ID, nil)
		if err != nil {
			return fmt.Errorf("commit %s: %w", commit.ID, err)
		}
		part, err := repo.Dossier(ctx, c, 0)
		if err != nil {
			return fmt.Errorf("commit %s: %w", commit.ID, err)
		}
		result := replayed{repository: name}
		for _, alert := range part.Alerts {
			if alert.Kind == brokenLink {
				result.alerted = true
				fmt.Printf("%s %.8s %s:%d %s\n", name, commit.ID, alert.Path, alert.Line, alert.Message)
			}
		}
		b.replayed = append(b.replayed, result)
	}
	return nil
}
